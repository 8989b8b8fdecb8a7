//! The stage of `rate`, and the CSV that it makes.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{Job, Stage};
use crate::corpus::{Id, Metadata};
use crate::engines::Auto;
use crate::error::{Result, bail};
use crate::grid::{AnyPuzzle, Canoniser};
use crate::search::{Difficulty, Grader};
use crate::solver::{AnySolver, Limits};

const ADDED: [&str; 6] = ["clues", "solutions", "level", "nodes", "guesses", "canonical"];
/// For an added column whose name the table has already.
const PREFIX: &str = "dokubench_";
const LONGEST_JOB: usize = 256;

pub struct Ratings {
    /// A built-in variant.
    pub spec: String,
    pub limits: Limits,
    pub levels: RangeInclusive<Difficulty>,
    pub canonical: bool,
    pub isomorphs: Option<u32>,
    pub seed: u64,
}

pub struct Rater<'a> {
    ratings: &'a Ratings,
    solver: Box<dyn AnySolver>,
    counter: Auto,
    grader: Grader,
    canoniser: Canoniser,
}

/// The names of a table's columns. `None` for other input.
type Names = Option<Arc<[String]>>;

#[derive(Default)]
pub struct Rated {
    rows: Vec<u8>,
    /// Each change of names, with the line of its first puzzle.
    names: Vec<(u64, Names)>,
    capped: u64,
}

impl<'a> Rater<'a> {
    pub fn new(ratings: &'a Ratings) -> Self {
        let solver = crate::variant::any_solver(&ratings.spec).expect("the variant is built in");
        let (counter, grader, canoniser) = Default::default();
        Self { ratings, solver, counter, grader, canoniser }
    }

    /// The cells of the added columns, and whether a search was capped.
    fn rate(&mut self, puzzle: &AnyPuzzle, index: u64, level: Difficulty) -> (Vec<String>, bool) {
        let Ratings { limits, isomorphs, seed, .. } = self.ratings;
        let mut solve =
            |isomorph| self.solver.solve(&Id { index, isomorph }.applied_to(puzzle, *seed), limits);
        let outcomes: Vec<_> = isomorphs.map_or(0..=0, |count| 1..=count).map(&mut solve).collect();
        let is_capped = outcomes.iter().any(|outcome| outcome.is_capped());
        let solutions = match outcomes.iter().find(|outcome| !outcome.is_capped()) {
            Some(outcome) => outcome.solutions(),
            None => self.counter.solve(puzzle, &limits.clone().with_max_nodes(0)).solutions(),
        };
        // Guesses can be zero, so their mean is taken of one more than each.
        let mean = |count: fn(&crate::Outcome) -> Option<u64>, shift: f64| match &outcomes[..] {
            _ if is_capped => String::new(),
            [only] => count(only).unwrap_or(0).to_string(),
            all => {
                let logs =
                    all.iter().map(|outcome| (count(outcome).unwrap_or(0) as f64 + shift).ln());
                format!("{:.2}", (logs.sum::<f64>() / all.len() as f64).exp() - shift)
            }
        };
        let mut cells = vec![
            puzzle.clues().to_string(),
            solutions.to_string(),
            level.name().to_owned(),
            mean(crate::Outcome::nodes, 0.0),
            mean(crate::Outcome::guesses, 1.0),
        ];
        let classic = puzzle.classic().filter(|_| self.ratings.canonical);
        cells.extend(classic.map(|classic| self.canoniser.canonical(classic).to_string()));
        (cells, is_capped)
    }
}

impl Stage for Rater<'_> {
    type Output = Rated;

    fn job_length(&self, rest: &Job) -> usize {
        if rest.kind().is_classic() { LONGEST_JOB } else { LONGEST_JOB / 32 }
    }

    fn work(&mut self, job: Job) -> Rated {
        let (mut rated, mut rows) = (Rated::default(), Vec::new());
        for ((puzzle, id), Metadata { line, fields, .. }) in
            job.puzzles().iter().zip(job.ids()).zip(job.metadata())
        {
            let table = fields.as_ref().filter(|fields| fields.are_columns);
            let names = table.map(|fields| fields.names.clone());
            if rated.names.last().is_none_or(|(_, last)| *last != names) {
                rated.names.push((*line, names));
            }
            let level = self.grader.difficulty(puzzle);
            if !self.ratings.levels.contains(&level) {
                continue;
            }
            let (added, is_capped) = self.rate(puzzle, id.index, level);
            rated.capped += u64::from(is_capped);
            let mut row = table.map_or_else(
                || vec![line.to_string(), puzzle.to_string()],
                |fields| fields.values.clone(),
            );
            // Fields beyond the header go last, where they shift no column.
            let width = table.map_or(row.len(), |fields| fields.names.len());
            row.resize(row.len().max(width), String::new());
            while row.len() > width && row.last().is_some_and(String::is_empty) {
                row.pop();
            }
            row.splice(width..width, added);
            rows.push(row);
        }
        Rated { rows: to_csv(&rows), ..rated }
    }
}

fn to_csv(rows: &[Vec<String>]) -> Vec<u8> {
    const IN_MEMORY: &str = "rows of any length can be written to memory";
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    rows.iter().try_for_each(|row| writer.write_record(row)).expect(IN_MEMORY);
    writer.into_inner().expect(IN_MEMORY)
}

/// Puts the header before the first rows.
pub struct RatingsCsv {
    added: &'static [&'static str],
    location: String,
    names: Option<Names>,
    pub capped: u64,
}

impl RatingsCsv {
    pub fn new(ratings: &Ratings, location: String) -> Self {
        let added = &ADDED[..ADDED.len() - usize::from(!ratings.canonical)];
        Self { added, location, names: None, capped: 0 }
    }

    pub fn text(&mut self, rated: Rated) -> Result<Vec<u8>> {
        let mut header = Vec::new();
        for (line, names) in rated.names {
            match &self.names {
                None => header = to_csv(&[self.header(&names)]),
                Some(first) if *first == names => {}
                Some(_) => bail!(
                    "{}:{line}: the columns change here, so the rows would not fit one header; rate each table by itself",
                    self.location
                ),
            }
            self.names = Some(names);
        }
        self.capped += rated.capped;
        Ok([header, rated.rows].concat())
    }

    fn header(&self, names: &Names) -> Vec<String> {
        let mut header =
            names.as_deref().map_or_else(|| vec!["line".into(), "puzzle".into()], <[_]>::to_vec);
        for name in self.added {
            let mut name = name.to_string();
            while header.iter().any(|taken| taken.trim().eq_ignore_ascii_case(&name)) {
                name.insert_str(0, PREFIX);
            }
            header.push(name);
        }
        header
    }
}
