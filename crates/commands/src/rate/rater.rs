//! The stage of `rate`, and the CSV that it makes.

use std::cell::LazyCell;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use corpus::{Id, Metadata};
use harness::checking::MIN_NODES;
use harness::flow::{Job, Stage};
use harness::timing::{BuiltIn, until_timeout};
use harness::variant::Variant;
use messages::error::{Result, bail};
use results::tables::rows::{defuse, to_csv, unused_name, with_columns};
use solver::engines::Auto;
use solver::grid::{Canoniser, Kind, Part, Puzzle};
use solver::search::{BraidRater, BraidRating, Difficulty, Grader};
use solver::{Limits, Solver};

use crate::Workload;
use crate::classes::{Classes, class_of_form};

const ADDED: [&str; 5] = ["clues", "solutions", "level", "nodes", "guesses"];
const LONGEST_JOB: usize = 256;

pub struct Ratings {
    /// A built-in variant.
    pub variant: Variant,
    pub limits: Limits,
    /// With these, only puzzles that have one solution are kept.
    pub levels: Option<RangeInclusive<Difficulty>>,
    pub seen_in: Option<Classes>,
    pub canonical: bool,
    pub braids: bool,
    /// For the braids of one puzzle, and for a variant whose time the node cap does not bound.
    pub timeout: Duration,
    pub isomorphs: Option<u32>,
    pub seed: u64,
}

pub struct Rater<'a> {
    ratings: &'a Ratings,
    solver: BuiltIn,
    counter: Auto,
    grader: Grader,
    braid_rater: LazyCell<BraidRater>,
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
    improper: u64,
    timed_out: u64,
}

pub struct Rating {
    /// `None` if they could not be counted within the node cap.
    pub solutions: Option<u64>,
    pub level: Difficulty,
    /// The nodes and the guesses, unless the search was capped. With isomorphs, they are geometric means.
    pub counts: Option<[f64; 2]>,
    pub braids: Option<BraidRating>,
    /// Whether the time-out left a part of `braids` unknown.
    pub has_timed_out: bool,
}

impl Ratings {
    /// The plain ratings of a dataset's puzzles.
    pub fn new(
        variant: Option<&Variant>,
        dataset: &str,
        kind: Kind,
        workload: &Workload,
    ) -> Result<Self> {
        let usual = match kind.side() {
            _ if kind.parts().has(Part::Cages) => {
                "mrv+singles+locked+bounds+combinations+required+innies"
            }
            ..=9 => "mrv+singles+locked",
            _ => "degree+singles+locked+alldiff",
        };
        let variant = variant.cloned().map_or_else(|| Variant::parse(usual), Ok)?;
        variant.check_takes_kind(dataset, kind)?;
        let (limits, seed) =
            (workload.settings_for(&[kind], &[]).limits(), workload.settings.selection.seed);
        Ok(Self {
            variant,
            limits,
            levels: None,
            seen_in: None,
            canonical: false,
            braids: false,
            timeout: workload.settings.timeout(),
            isomorphs: None,
            seed,
        })
    }
}

impl<'a> Rater<'a> {
    pub fn new(ratings: &'a Ratings) -> Self {
        let solver = ratings.variant.built_in_runner().expect("the variant is built in");
        let solver = solver.with_timeout(ratings.timeout);
        Self {
            ratings,
            solver,
            counter: Auto::default(),
            grader: Grader::default(),
            braid_rater: LazyCell::new(BraidRater::default),
            canoniser: Canoniser::default(),
        }
    }

    /// `None` if its level is not wanted. `index` is its place in its dataset, from 1.
    pub fn rate(&mut self, puzzle: &Puzzle, index: u64) -> Option<Rating> {
        let level = Some(self.grader.difficulty(puzzle)).filter(|level| {
            self.ratings.levels.as_ref().is_none_or(|levels| levels.contains(level))
        })?;
        let Ratings { limits, isomorphs, seed, .. } = self.ratings;
        let (mut solutions, mut is_capped, mut log_nodes, mut log_guesses) =
            (None, false, 0.0, 0.0);
        for isomorph in isomorphs.map_or(0..=0, |count| 1..=count) {
            let answer =
                self.solver.solve(&Id { index, isomorph }.applied_to(puzzle, *seed), limits);
            solutions = solutions.or(Some(answer.solutions).filter(|_| !answer.was_cut_short()));
            is_capped = answer.was_cut_short();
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
        let mean = |logs: f64| (logs / f64::from(isomorphs.unwrap_or(1))).exp();
        let (braids, has_timed_out) = match solutions {
            _ if !self.ratings.braids => (None, false),
            // No rule can choose between two solutions.
            Some(2..) => (Some(BraidRating { braid: None, trial_depth: Some(3) }), false),
            _ => {
                let stop = until_timeout(limits, self.ratings.timeout).stop;
                let braids = self.braid_rater.rate(puzzle, &stop);
                let is_partial =
                    matches!((braids.braid, braids.trial_depth), (None, None | Some(1)));
                (Some(braids), is_partial && stop.requested())
            }
        };
        let counts = (!is_capped).then(|| [mean(log_nodes), mean(log_guesses) - 1.0]);
        Some(Rating { solutions, level, counts, braids, has_timed_out })
    }

    /// Whether it is known to have no solution, or several.
    fn is_improper(&mut self, puzzle: &Puzzle, rating: &Rating) -> bool {
        let limits = &self.ratings.limits;
        match rating.solutions {
            Some(1) if limits.max_solutions() == 1 => {
                self.counter.solve(puzzle, &limits.clone().with_max_solutions(2)).solutions > 1
            }
            count => count.is_some_and(|count| count != 1),
        }
    }

    fn added_cells(
        &mut self,
        puzzle: &Puzzle,
        Rating { solutions, level, counts, braids, .. }: Rating,
    ) -> Vec<String> {
        let Ratings { isomorphs, canonical, seen_in, .. } = self.ratings;
        let decimals = if isomorphs.unwrap_or(1) == 1 { 0 } else { 2 };
        let mut cells = vec![
            puzzle.clues().to_string(),
            solutions.map(|count| count.to_string()).unwrap_or_default(),
            level.name().to_owned(),
        ];
        let counts = counts.map(|counts| counts.map(|count| format!("{count:.decimals$}")));
        cells.extend(counts.unwrap_or_default());
        let form =
            (*canonical || seen_in.is_some()).then(|| self.canoniser.canonical(puzzle)).flatten();
        cells.extend(canonical.then(|| form.as_ref().map(Puzzle::to_string).unwrap_or_default()));
        let line_in = |seen: &Classes| seen.get(&class_of_form(form.as_ref()?)).map(u64::to_string);
        cells.extend(seen_in.as_ref().map(|seen| line_in(seen).unwrap_or_default()));
        let scales = braids.into_iter().flat_map(|rating| [rating.braid, rating.trial_depth]);
        cells.extend(
            scales.map(|number| number.map(|number| number.to_string()).unwrap_or_default()),
        );
        cells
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
            let Some(rating) = self.rate(puzzle, id.index) else { continue };
            if self.ratings.levels.is_some() && self.is_improper(puzzle, &rating) {
                rated.improper += 1;
                continue;
            }
            rated.timed_out += u64::from(rating.has_timed_out);
            rated.capped += u64::from(rating.counts.is_none());
            let own = table.map_or_else(
                || vec![line.to_string(), puzzle.to_string()],
                |fields| fields.values.clone(),
            );
            let width = table.map_or(own.len(), |fields| fields.names.len());
            rows.push(with_columns(own, width, self.added_cells(puzzle, rating)));
        }
        Rated { rows: to_csv(rows), ..rated }
    }
}

/// Puts the header before the first rows.
pub struct RatingsCsv {
    added: Vec<&'static str>,
    location: String,
    names: Option<Names>,
    pub capped: u64,
    /// How many were left out of a level, as they do not have one solution.
    pub improper: u64,
    pub timed_out: u64,
}

impl RatingsCsv {
    pub fn new(ratings: &Ratings, location: String) -> Self {
        let added = ADDED
            .into_iter()
            .chain(ratings.canonical.then_some("canonical"))
            .chain(ratings.seen_in.is_some().then_some("seen_in"))
            .chain(["braid", "trial_depth"].into_iter().filter(|_| ratings.braids))
            .collect();
        Self { added, location, names: None, capped: 0, improper: 0, timed_out: 0 }
    }

    pub fn text(&mut self, rated: Rated) -> Result<Vec<u8>> {
        let mut header = Vec::new();
        for (line, names) in rated.names {
            match &self.names {
                None => header = to_csv([self.header(&names)]),
                Some(first) if *first == names => {}
                Some(_) => bail!(
                    "{}:{line}: the columns change here, so the rows would not fit one header; rate each table by itself",
                    self.location
                ),
            }
            self.names = Some(names);
        }
        self.capped += rated.capped;
        self.timed_out += rated.timed_out;
        self.improper += rated.improper;
        Ok([header, rated.rows].concat())
    }

    fn header(&self, names: &Names) -> Vec<String> {
        let mut header =
            names.as_deref().map_or_else(|| vec!["line".into(), "puzzle".into()], <[_]>::to_vec);
        for &name in &self.added {
            header.push(unused_name(name.to_owned(), &header));
        }
        header.iter_mut().for_each(defuse);
        header
    }
}
