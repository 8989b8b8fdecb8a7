//! The stage of `rate`, and the CSV that it makes.

use std::ops::RangeInclusive;
use std::sync::Arc;

use corpus::error::{Result, bail};
use corpus::{Id, Metadata};
use solver::engines::Auto;
use solver::grid::{Canoniser, Puzzle};
use solver::search::{Difficulty, Grader};
use solver::{Limits, Solver};

use super::referee::MIN_NODES;
use super::{Job, Stage};
use crate::timing::BuiltIn;
use crate::variant::Variant;

const ADDED: [&str; 6] = ["clues", "solutions", "level", "nodes", "guesses", "canonical"];
/// For an added column whose name the table has already.
const PREFIX: &str = "dokubench_";
const LONGEST_JOB: usize = 256;

pub struct Ratings {
    /// A built-in variant.
    pub variant: Variant,
    pub limits: Limits,
    pub levels: RangeInclusive<Difficulty>,
    pub canonical: bool,
    pub isomorphs: Option<u32>,
    pub seed: u64,
}

pub struct Rater<'a> {
    ratings: &'a Ratings,
    solver: BuiltIn,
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
        let solver = ratings.variant.built_in_runner().expect("the variant is built in");
        Self {
            ratings,
            solver,
            counter: Auto::default(),
            grader: Grader::default(),
            canoniser: Canoniser::default(),
        }
    }

    /// The cells of the added columns, and whether a search was capped.
    fn rate(&mut self, puzzle: &Puzzle, index: u64, level: Difficulty) -> (Vec<String>, bool) {
        let Ratings { limits, isomorphs, seed, .. } = self.ratings;
        let (mut solutions, mut is_capped, mut log_nodes, mut log_guesses) =
            (None, false, 0.0, 0.0);
        for isomorph in isomorphs.map_or(0..=0, |count| 1..=count) {
            let answer =
                self.solver.solve(&Id { index, isomorph }.applied_to(puzzle, *seed), limits);
            solutions = solutions.or(Some(answer.solutions).filter(|_| !answer.is_capped()));
            is_capped = answer.is_capped();
            if is_capped {
                break;
            }
            log_nodes += (answer.nodes.unwrap_or(1) as f64).ln();
            // Guesses can be zero, so their mean is taken of one more than each.
            log_guesses += (answer.guesses.unwrap_or(0) as f64 + 1.0).ln();
        }
        let solutions = solutions.or_else(|| {
            let cap = limits.max_nodes().map_or(0, |cap| cap.max(MIN_NODES));
            let answer = self.counter.solve(puzzle, &limits.clone().with_max_nodes(cap));
            (!answer.is_capped()).then_some(answer.solutions)
        });
        let copies = isomorphs.unwrap_or(1);
        let mean = |logs: f64, shift: f64| match (logs / f64::from(copies)).exp() - shift {
            _ if is_capped => String::new(),
            count if copies == 1 => format!("{count:.0}"),
            mean => format!("{mean:.2}"),
        };
        let mut cells = vec![
            puzzle.clues().to_string(),
            solutions.map(|count| count.to_string()).unwrap_or_default(),
            level.name().to_owned(),
            mean(log_nodes, 0.0),
            mean(log_guesses, 1.0),
        ];
        if self.ratings.canonical {
            cells.push(
                self.canoniser.canonical(puzzle).map(|form| form.to_string()).unwrap_or_default(),
            );
        }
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
