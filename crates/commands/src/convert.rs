//! `convert`: the puzzles as they were read, in a plain form.

use std::collections::HashSet;
use std::ffi::OsString;
use std::io::Write;

use harness::flow::{Job, Stage};
use harness::outside::{Encoding, formula};
use messages::error::Result;
use messages::words::{counted, those_that_apply};
use solver::grid::{Puzzle, TextForm};

use crate::classes::{Class, Classifier, classes_in};
use crate::stream::{StreamOptions, emit};
use crate::{Label, Observer};

pub struct Options {
    pub stream: StreamOptions,
    pub form: OutputForm,
    /// Whether only the first of each class of isomorphs is kept.
    pub unique: bool,
    /// A puzzle that has an isomorph in one of these datasets is dropped.
    pub without: Vec<OsString>,
}

#[derive(Clone, Copy)]
pub enum OutputForm {
    Text(TextForm),
    Dimacs(Encoding),
}

pub fn convert(
    options: &Options,
    out: &mut (dyn Write + Send),
    observer: &dyn Observer,
) -> Result<()> {
    let Options { stream: StreamOptions { workload, .. }, form, unique, without } = options;
    let (stream, needs_classes) =
        (options.stream.open(without, observer)?, *unique || !without.is_empty());
    // This also refuses a flag that fits no dataset.
    let needs_kinds =
        needs_classes || stream.reading.boxes.is_some() || stream.reading.symbols.is_some();
    let kinds = if needs_kinds { stream.kinds()? } else { Vec::new() };
    if needs_classes {
        Classifier::check("finding isomorphs", &kinds)?;
    }
    let (banned, mut seen) =
        (classes_in(without, workload, &kinds, None, observer)?, HashSet::new());
    let (mut dropped, mut repeats) = (0, 0);
    let writer = || Writer { form: *form, classifier: needs_classes.then(Classifier::default) };
    stream.run(writer, |pieces| {
        let mut kept = Vec::new();
        for (class, text) in pieces {
            match class {
                Some(class) if banned.contains_key(&class) => dropped += 1,
                Some(class) if *unique && !seen.insert(class) => repeats += 1,
                _ if kept.is_empty() => kept = text,
                _ => kept.extend(text),
            }
        }
        emit(out, kept)
    })?;
    let notes = [
        (!without.is_empty(), (dropped, "one of the other dataset")),
        (*unique, (repeats, "an earlier one")),
    ];
    for (count, what) in those_that_apply(notes) {
        let puzzles = counted(count, "puzzle");
        observer.tell(Label::Note, &format!("dropped {puzzles} isomorphic to {what}"));
    }
    Ok(())
}

/// With `classifier`, it gives each puzzle's text apart, with its class.
struct Writer {
    form: OutputForm,
    classifier: Option<Classifier>,
}

impl Stage for Writer {
    type Output = Vec<(Option<Class>, Vec<u8>)>;

    fn job_length(&self, rest: &Job) -> usize {
        match self.form {
            // A formula is thousands of times the size of a line.
            OutputForm::Dimacs(_) => 2,
            OutputForm::Text(_) if self.classifier.is_some() => Classifier::JOB,
            OutputForm::Text(_) => rest.range.len(),
        }
    }

    fn work(&mut self, job: Job) -> Self::Output {
        let write = |puzzles: &[Puzzle]| match self.form {
            OutputForm::Text(form) => form.write(puzzles),
            OutputForm::Dimacs(encoding) => {
                puzzles.iter().flat_map(|puzzle| formula(puzzle, encoding, &[])).collect()
            }
        };
        let Some(classifier) = &mut self.classifier else {
            return vec![(None, write(job.puzzles()))];
        };
        job.puzzles().chunks(1).map(|one| (classifier.class_of(&one[0]), write(one))).collect()
    }
}
