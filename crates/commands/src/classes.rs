//! Classes of isomorphs, by which repeats and leaks between datasets are found.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;

use corpus::Source;
use harness::flow::{Job, Stage};
use messages::error::{Result, bail};
use solver::grid::{Canoniser, Kind, Puzzle};
use xxhash_rust::xxh3::xxh3_128;

use crate::stream::Stream;
use crate::{Observer, Workload};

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

    /// Puzzles of different kinds are never isomorphs, so a search among them would find no leak.
    pub fn check_alike(name: &str, kind: Kind, wanted: &[Kind]) -> Result<()> {
        if !wanted.contains(&kind) {
            bail!(
                "{name} is read as {kind} puzzles, so none can be an isomorph of a {} puzzle; if they are of that kind, write their parts beside them, as `convert --constraints` does",
                wanted[0]
            );
        }
        Ok(())
    }

    pub fn class_of(&mut self, puzzle: &Puzzle) -> Option<Class> {
        self.0.canonical(puzzle).as_ref().map(class_of_form)
    }
}

/// The classes in all of some other datasets, which are read as those of `workload` are, and must
/// be of one of its `kinds`. With `flag_for_lines`, there must be one dataset, and its lines are kept.
pub fn classes_in(
    datasets: &[OsString],
    workload: &Workload,
    kinds: &[Kind],
    flag_for_lines: Option<&str>,
    observer: &dyn Observer,
) -> Result<Classes> {
    let mut classes = Classes::new();
    if datasets.is_empty() {
        return Ok(classes);
    }
    let mut stream = Stream::of_whole(datasets, workload, observer)?;
    flag_for_lines.into_iter().try_for_each(|flag| stream.check_single(flag))?;
    (stream.reading.keeps_rows, stream.needs_right_boxes) = (flag_for_lines.is_some(), true);
    let boxes = kinds[0].boxes();
    stream.reading.boxes =
        stream.reading.boxes.or(Some(boxes).filter(|boxes| boxes.is_real() && !boxes.is_usual()));
    // A dataset may mix plain puzzles with others, and then it is enough that some are alike.
    let (own_kinds, mut alike) = (stream.kinds()?, HashSet::new());
    let check =
        |(source, &kind): (&Source, &Kind)| Classifier::check_alike(&source.name, kind, kinds);
    let all = || stream.sources.iter().zip(&own_kinds);
    all().filter(|(_, kind)| kind.parts().is_empty()).try_for_each(check)?;
    stream.run(Classifier::default, |(dataset, found)| {
        for (class, kind, line) in found {
            classes.entry(class).or_insert(line);
            alike.extend(kinds.contains(&kind).then_some(dataset));
        }
        Ok(())
    })?;
    all()
        .enumerate()
        .filter(|(at, _)| !alike.contains(at))
        .try_for_each(|(_, both)| check(both))?;
    Ok(classes)
}

pub fn class_of_form(form: &Puzzle) -> Class {
    xxh3_128(&[form.values(), form.parts().to_string().as_bytes()].concat())
}

impl Stage for Classifier {
    /// The dataset, and the class, kind and line of each puzzle.
    type Output = (usize, Vec<(Class, Kind, u64)>);

    fn job_length(&self, _: &Job) -> usize {
        Self::JOB
    }

    fn work(&mut self, job: Job) -> Self::Output {
        let lines = job.metadata().map(|metadata| metadata.line).chain(std::iter::repeat(0));
        let each = job.puzzles().iter().zip(lines);
        let found =
            each.filter_map(|(puzzle, line)| Some((self.class_of(puzzle)?, puzzle.kind(), line)));
        (job.dataset, found.collect())
    }
}
