//! `dokubench convert`.

use std::collections::HashSet;
use std::ffi::OsString;

use corpus::error::{Result, bail};
use corpus::words::{counted, those_that_apply};
use harness::driver::{Class, Classifier, Job, Stage};
use harness::outside::{Encoding, formula};
use solver::grid::{Puzzle, TextForm};

use super::flags::{Threads, one_of};
use super::{Exit, console, stream};

/// Print the puzzles as read: one a line, with 1-9 and A-P for digits and . for a blank
#[derive(clap::Args)]
#[command(after_help = "\
With no dataset it reads standard input.

Examples:
  dokubench convert kaggle.csv.gz > puzzles.txt
  dokubench convert puzzles.txt --sample 100 --isomorphs 10
  dokubench convert test.csv --unique --without train.csv
  dokubench convert puzzles.txt --take 1 --to dimacs > first.cnf")]
pub struct Args {
    #[command(flatten)]
    stream: stream::Args,
    /// Another form, as outside solvers get it; zeros,grids is both
    #[arg(long, value_name = "FORM", value_delimiter = ',')]
    to: Vec<Target>,
    /// The clauses of --to dimacs [default: extended]
    #[arg(long, value_parser = one_of(&Encoding::ALL, |encoding| (encoding.name(), encoding.summary())))]
    encoding: Option<Encoding>,
    /// Keep only the first of each class of isomorphs
    #[arg(long)]
    unique: bool,
    /// Drop the puzzles that have an isomorph in this dataset; repeatable
    #[arg(long, value_name = "DATASET")]
    without: Vec<OsString>,
    #[command(flatten)]
    threads: Threads,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Target {
    /// 0 for a blank
    Zeros,
    /// Each row on a line of its own
    Grids,
    /// A formula for each puzzle, for a SAT solver
    Dimacs,
}

#[derive(Clone, Copy)]
enum OutputForm {
    Text(TextForm),
    Dimacs(Encoding),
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

impl Args {
    pub fn run(self) -> Result<Exit> {
        corpus::check_stdin_once(
            &[self.stream.input.datasets_or_stdin(), self.without.clone()].concat(),
        )?;
        let (form, stream) = (self.form()?, self.stream.open()?);
        let needs_classes = self.unique || !self.without.is_empty();
        if needs_classes {
            Classifier::check("finding isomorphs", &stream.kinds()?)?;
        } else if stream.settings.boxes.is_some() || stream.settings.symbols.is_some() {
            // This refuses a flag that fits no dataset.
            stream.kinds()?;
        }
        let banned = stream::Stream::banned(&self.without, &stream.settings, self.threads.count())?;
        let (banned, mut seen) = (banned.unwrap_or_default(), HashSet::new());
        let (mut dropped, mut repeats) = (0, 0);
        let print = |mut pieces: Vec<(Option<Class>, Vec<u8>)>| {
            pieces.retain(|&(class, _)| {
                let is_banned = class.is_some_and(|class| banned.contains_key(&class));
                let is_repeat =
                    !is_banned && self.unique && class.is_some_and(|class| !seen.insert(class));
                dropped += u64::from(is_banned);
                repeats += u64::from(is_repeat);
                !is_banned && !is_repeat
            });
            let text = pieces.into_iter().map(|(_, text)| text).reduce(|mut all, more| {
                all.extend(more);
                all
            });
            console::print(text.unwrap_or_default())
        };
        let writer = || Writer { form, classifier: needs_classes.then(Classifier::default) };
        stream.feed().run(self.threads.count(), writer, &mut stream.sink(print)?)?;
        let notes = [
            (!self.without.is_empty(), (dropped, "one of the other dataset")),
            (self.unique, (repeats, "an earlier one")),
        ];
        for (count, what) in those_that_apply(notes) {
            console::say(
                "note",
                &format!("dropped {} isomorphic to {what}", counted(count, "puzzle")),
            );
        }
        Ok(Exit::Done)
    }

    fn form(&self) -> Result<OutputForm> {
        let has = |form| self.to.contains(&form);
        let text = TextForm { zeros: has(Target::Zeros), grids: has(Target::Grids), spaces: false };
        match has(Target::Dimacs) {
            true if text != TextForm::default() => bail!("--to dimacs goes with no other form"),
            true => Ok(OutputForm::Dimacs(self.encoding.unwrap_or_default())),
            false if self.encoding.is_some() => bail!("--encoding is for --to dimacs"),
            false => Ok(OutputForm::Text(text)),
        }
    }
}
