//! Classes of isomorphs, by which repeats and leaks between datasets are found.

use std::collections::HashMap;

use corpus::error::{Result, bail};
use solver::grid::{Canoniser, Kind, Puzzle};
use xxhash_rust::xxh3::xxh3_128;

use super::{Job, Stage};

/// A hash of a canonical form. Among a billion, two are equal by chance once in 10^20 times.
pub type Class = u128;
/// The classes of a dataset, each with the line of its first puzzle if lines were kept.
pub type Classes = HashMap<Class, u64>;

#[derive(Default)]
pub struct Classifier(Canoniser);

impl Classifier {
    pub const JOB: usize = 256;

    pub fn check(feature: &str, kinds: &[Kind]) -> Result<()> {
        match kinds.iter().find(|&&kind| !Canoniser::takes(kind)) {
            Some(kind) => bail!(
                "{feature} is for classic 9x9 puzzles, for 4x4 and 6x6, and for those with regions, extra units or cages, and these are {kind} puzzles"
            ),
            None => Ok(()),
        }
    }

    pub fn class_of(&mut self, puzzle: &Puzzle) -> Option<Class> {
        self.0.canonical(puzzle).as_ref().map(class_of_form)
    }
}

pub(super) fn class_of_form(form: &Puzzle) -> Class {
    xxh3_128(&[form.values(), form.parts().to_string().as_bytes()].concat())
}

impl Stage for Classifier {
    type Output = Vec<(Class, u64)>;

    fn job_length(&self, _: &Job) -> usize {
        Self::JOB
    }

    fn work(&mut self, job: Job) -> Self::Output {
        let lines = job.metadata().map(|metadata| metadata.line).chain(std::iter::repeat(0));
        job.puzzles()
            .iter()
            .zip(lines)
            .filter_map(|(puzzle, line)| Some((self.class_of(puzzle)?, line)))
            .collect()
    }
}
