//! Trying a program on trivial puzzles before a run, to learn how it reads and writes, or what it needs.

use std::time::{Duration, Instant};

use solver::Stop;
use solver::grid::{Kind, Puzzle};

use super::CommandSolver;
use super::dialogue::Conversation;
use super::matching::Answers;
use crate::outside::call::{Call, INPUT, OUTPUT, PUZZLE, Startup};
use crate::outside::observations::{Log, Topic};
use crate::outside::spec::CommandOptions;
use crate::outside::{transcript, trial_time_limit};
use crate::process::{ProcessError, Program};

/// A program that has answered in a whole call gets this much longer to answer without an end of input.
const GRACE: Duration = Duration::from_millis(500);
/// For a program whose pace is not known, and for the whole search for options that work.
const TIME_LIMIT_WITH_OPTIONS: Duration = Duration::from_millis(1500);
const SEARCH_FOR_OPTIONS: Duration = Duration::from_secs(10);

struct Trial {
    kind: Kind,
    sent: Vec<u8>,
    call: Call,
    has_passed: bool,
}

impl Trial {
    fn of(
        program: &Program,
        options: CommandOptions,
        kind: Kind,
        time_limit: Duration,
        stop: &Stop,
    ) -> Result<Self, ProcessError> {
        let puzzles: Vec<Puzzle> = (1..=if options.each { 1 } else { 2 })
            .map(|number| Puzzle::trivial(kind, number))
            .collect();
        let sent = options.input(&puzzles);
        let call = program.call(&sent, time_limit, stop)?;
        let grids = Answers::of(&puzzles, &call.lines).grids;
        let right = grids
            .iter()
            .zip(&puzzles)
            .filter(|(grid, puzzle)| grid.as_ref().is_some_and(|grid| grid.solves(puzzle)));
        let has_passed = call.ending.is_ok() && right.count() == puzzles.len();
        Ok(Self { kind, sent, call, has_passed })
    }

    fn time_limit(&self) -> Duration {
        if self.call.ending.is_ok() {
            3 * self.call.whole.time + GRACE
        } else {
            TIME_LIMIT_WITH_OPTIONS
        }
    }
}

impl CommandSolver {
    /// An error means that it could not be started. Whatever else goes wrong is its failure.
    pub fn prepare(
        program: Program,
        options: CommandOptions,
        kind: Kind,
        timeout: Duration,
        log: &Log,
        stop: &Stop,
    ) -> Result<Self, ProcessError> {
        let time_limit = trial_time_limit(timeout);
        let trial = Trial::of(&program, options, kind, time_limit, stop)?;
        let mut command = Self {
            program,
            options,
            timeout,
            log: log.clone(),
            answers_each_line: false,
            has_passed_trial: trial.has_passed,
            startup: Startup::default(),
        };
        command.answers_each_line = command.answers_line_by_line(kind, trial.time_limit(), stop)?;
        if command.answers_each_line && !trial.has_passed {
            if !options.end && trial.call.ending.is_err() {
                let remark = "it does not stop at the end of its input; if it waits for `end`, add that option, as in `cmd,end:`";
                log.remark(Topic::Trial, remark.to_owned());
            }
            return Ok(command);
        }
        // A call for one puzzle has no marker, and is all start-up only if it has no puzzle.
        let marker = (trial.has_passed && !options.each).then(|| Puzzle::trivial(kind, 0));
        let (input, time_limit) =
            (options.input(marker.as_slice()), trial.time_limit().min(time_limit));
        let mut startup = Startup::measure(&command.program, &input, time_limit, stop)?;
        startup.time = startup.time.min(trial.call.whole.time);
        if !startup.time.is_zero() {
            log.started_in(startup.time);
        }
        command.startup = startup;
        if !trial.has_passed {
            command.explain(&trial, stop)?;
        }
        Ok(command)
    }

    fn has_files(&self) -> bool {
        self.program.mentions(INPUT) || self.program.mentions(OUTPUT)
    }

    fn answers_line_by_line(
        &self,
        kind: Kind,
        time_limit: Duration,
        stop: &Stop,
    ) -> Result<bool, ProcessError> {
        let CommandOptions { count_first, each, batch, .. } = self.options;
        if count_first || each || batch || self.has_files() {
            return Ok(false);
        }
        match Conversation::start(self, kind, time_limit, stop) {
            Err(error @ ProcessError::Ours(_)) => Err(error),
            conversation => Ok(matches!(conversation, Ok(Some(_)))),
        }
    }

    /// If another spec works, this one is not worth running.
    fn explain(&self, trial: &Trial, stop: &Stop) -> Result<(), ProcessError> {
        let mut remark = transcript(&trial.sent, &trial.call);
        if let Some(spec) = self.spec_that_works(trial.kind, trial.time_limit(), stop)? {
            remark += &format!(" It works as `{spec}`.");
            self.log.give_up(ProcessError::Broken(format!("it needs to be given as `{spec}`")));
        }
        self.log.remark(Topic::Trial, remark);
        Ok(())
    }

    fn spec_that_works(
        &self,
        kind: Kind,
        time_limit: Duration,
        stop: &Stop,
    ) -> Result<Option<String>, ProcessError> {
        let with = |files: &[&str]| {
            let words = self.program.words.iter().cloned().chain(files.iter().map(Into::into));
            Program { words: words.collect(), ..self.program.clone() }
        };
        let mut candidates: Vec<(CommandOptions, &[&str])> =
            CommandOptions::all().into_iter().map(|options| (options, &[][..])).collect();
        if !self.has_files() {
            // After the single options, and before their combinations.
            let at = candidates.partition_point(|(options, _)| options.words().len() <= 1);
            let with_placeholders = [
                (self.options, &[INPUT][..]),
                (self.options, &[INPUT, OUTPUT][..]),
                (CommandOptions { each: true, batch: false, ..self.options }, &[PUZZLE][..]),
            ];
            candidates.splice(at..at, with_placeholders);
        }
        // Whoever gives a long time-out expects the program, or the machine, to be slow.
        let (start, longest) = (Instant::now(), SEARCH_FOR_OPTIONS.max(self.timeout));
        let time_limit = time_limit.max(longest / 20);
        for (options, files) in candidates {
            let is_tried = options == self.options && files.is_empty();
            if !is_tried
                && start.elapsed() < longest
                && Trial::of(&with(files), options, kind, time_limit, stop)?.has_passed
            {
                let prefix = [&["cmd"], &options.words()[..]].concat().join(",");
                let command = [&[self.program.shown().as_str()], files].concat().join(" ");
                return Ok(Some(format!("{prefix}:{command}")));
            }
        }
        Ok(None)
    }
}
