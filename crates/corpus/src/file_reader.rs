//! One file as batches of puzzles, whatever its format.

use std::io;

use solver::grid::{Kind, Puzzle, Symbols};

use super::collector::{Collector, Damage};
use super::detect::{Arrival, detect};
use super::format::Format;
use super::input::Input;
use super::notation::Notation;
use super::read_ahead::ReadAhead;
use super::text::margins;
use super::{BATCH, Contents, Metadata, Origin, ReadOptions, Source, decode::decode};
use crate::error::{Error, Result, bail};
use crate::words::{counted, excerpt, grouped};

/// Up to a batch of puzzles, as the dataset has them.
#[derive(Default)]
pub struct Parsed {
    pub puzzles: Vec<Puzzle>,
    /// By position in `puzzles`, ascending.
    pub metadata: Vec<(usize, Metadata)>,
    pub rejected: Vec<Damage>,
}

pub struct FileReader {
    pub kind: Kind,
    pub symbols: Symbols,
    pub location: String,
    /// What has been handed on so far.
    pub contents: Contents,
    /// How many damaged lines have been gone past.
    pub skipped: u64,
    /// Its first line with any text, for saying what it holds in place of puzzles.
    start: String,
    options: ReadOptions,
    format: Format,
    collector: Collector,
    read_ahead: Option<ReadAhead>,
    may_pause: bool,
    exhausted: bool,
    /// Raised once the puzzles before it have been handed on.
    error: Option<Error>,
}

impl FileReader {
    /// It leaves a pipe to be read from its start.
    pub fn kind_of(source: &Source, options: &ReadOptions) -> Result<Kind> {
        if let Some(notation) = source.notation.get() {
            return Ok(notation.dataset_kind());
        }
        let (input, notation) = recognise(source, options)?;
        source.put_back(input);
        Ok(notation.dataset_kind())
    }

    pub fn open(source: &Source, options: &ReadOptions) -> Result<Self> {
        let (location, arrival) = (source.location(), arrival_of(source, options));
        let (input, notation) = recognise(source, options)?;
        let mut lines =
            input.buffered().split_inclusive(|&byte| byte == b'\n').map(String::from_utf8_lossy);
        let start = lines
            .find_map(|line| line.trim_start().lines().next().map(excerpt))
            .unwrap_or_default();
        let format = Format::of(input, &notation, arrival.terminal);
        let mut collector = Collector::new(notation.dataset_kind(), options.constraints);
        (collector.keeps_rows, collector.checks_fields) = (options.keeps_rows, true);
        if notation.is_margin_in_doubt {
            collector.notes.push(format!("read from the first column, but {}", margins::IN_DOUBT));
        }
        Ok(Self {
            format: format.map_err(|cause| Error::new(format_args!("{location}: {cause}")))?,
            kind: notation.dataset_kind(),
            symbols: notation.symbols,
            location,
            start,
            options: options.clone(),
            collector,
            read_ahead: None,
            contents: Contents::default(),
            skipped: 0,
            may_pause: arrival.may_pause,
            exhausted: false,
            error: None,
        })
    }

    /// Up to `most` puzzles, or `None` at the end. A file with no puzzles is an error.
    pub fn next_batch(&mut self, most: usize) -> Result<Option<Parsed>> {
        let left = self.options.take.unwrap_or(u64::MAX) - self.contents.puzzles;
        let wanted = left.min(most as u64) as usize;
        if wanted == 0 {
            return Ok(None);
        }
        match self.batch_read_ahead(wanted) {
            Ok(Some(puzzles)) => return Ok(Some(Parsed { puzzles, ..Parsed::default() })),
            Ok(None) => self.fill(wanted),
            Err(cause) => bail!("{}: {cause}", self.location),
        }
        let batch = self.cut_batch(wanted);
        if !batch.puzzles.is_empty() || !batch.rejected.is_empty() {
            return Ok(Some(batch));
        }
        if self.error.is_some() || self.contents.puzzles > 0 {
            return self.error.clone().map_or(Ok(None), Err);
        }
        let Self { location, start, .. } = self;
        let found = match (self.skipped, self.collector.titles) {
            (bad @ 1.., _) => {
                bail!("{location}: no puzzles, only {}", counted(bad, "damaged line"))
            }
            _ if start.is_empty() => bail!("{location}: no puzzles: it is empty"),
            (_, 0) => self.format.without_puzzles().to_owned(),
            (_, lines) => format!("{} of other text", counted(lines, "line")),
        };
        bail!("{location}: no puzzles, only {found}; it starts with `{start}`")
    }

    /// What the user should know about how the dataset was read.
    pub fn notes(&self) -> Vec<String> {
        let Collector { titles, first_title, notes, .. } = &self.collector;
        let titles = (*titles > 0).then(|| match titles {
            1 => format!("skipped 1 line as a title (line {first_title})"),
            _ => format!(
                "skipped {} lines as titles (the first is line {first_title})",
                grouped(*titles)
            ),
        });
        let rejected = (self.skipped > 0)
            .then(|| format!("skipped {}", counted(self.skipped, "damaged line")));
        let all = titles.into_iter().chain(rejected).chain(notes.iter().cloned());
        all.map(|note| format!("{}: {note}", self.location)).collect()
    }

    /// A whole batch of plain lines that other threads may have parsed already.
    fn batch_read_ahead(&mut self, wanted: usize) -> io::Result<Option<Vec<Puzzle>>> {
        let Format::Text(text) = &mut self.format else { return Ok(None) };
        if self.read_ahead.is_none() && self.collector.puzzles.is_empty() && !self.exhausted {
            self.read_ahead =
                text.plain_run().map(|run| ReadAhead::start(run, self.options.digest));
        }
        let Some(read_ahead) = &mut self.read_ahead else { return Ok(None) };
        if wanted == BATCH
            && !self.options.stop.requested()
            && let Some(plain) = read_ahead.next_batch()
        {
            self.contents.append(plain.contents);
            self.collector.handed_on += plain.contents.puzzles;
            return Ok(Some(plain.puzzles));
        }
        text.skip_plain_lines(read_ahead.lines_taken())?;
        self.read_ahead = None;
        Ok(None)
    }

    fn fill(&mut self, wanted: usize) {
        let collector = &mut self.collector;
        while !self.exhausted && collector.damage.len() < BATCH {
            let last_is_open = collector.awaits_answer() && !self.options.promptly;
            let paused =
                self.may_pause && !collector.puzzles.is_empty() && self.format.would_wait();
            if paused || collector.puzzles.len() >= wanted + usize::from(last_is_open) {
                break;
            }
            let step = match self.options.stop.requested() {
                true => Err(io::Error::other("interrupted")),
                false => self.format.step(collector, wanted),
            };
            let first_damage = collector.damage.first().filter(|_| !self.options.skip_bad).cloned();
            if let Some((position, _)) = first_damage {
                collector.puzzles.truncate((position - collector.handed_on) as usize);
                collector.damage.clear();
            }
            let cause =
                match (first_damage.map(|(_, damage)| damage).or(collector.fatal.take()), &step) {
                    (Some(Damage { line, cause }), _) => Some(format!(":{line}: {cause}")),
                    (None, Err(cause)) => Some(format!(": {cause}")),
                    (None, Ok(_)) => None,
                };
            self.error = cause.map(|cause| Error::new(format_args!("{}{cause}", self.location)));
            self.exhausted = self.error.is_some() || !matches!(step, Ok(true));
        }
    }

    fn cut_batch(&mut self, wanted: usize) -> Parsed {
        let collector = &mut self.collector;
        let rest = collector.puzzles.split_off(wanted.min(collector.puzzles.len()));
        let puzzles = std::mem::replace(&mut collector.puzzles, rest);
        collector.last_handed_on = puzzles.last().cloned();
        let first = collector.handed_on;
        collector.handed_on += puzzles.len() as u64;
        self.contents.append(Contents::of(&puzzles, self.options.digest));

        let metadata =
            collector.metadata.extract_if(.., |(position, _)| *position < collector.handed_on);
        let metadata =
            metadata.filter_map(|(at, stated)| Some((at.checked_sub(first)? as usize, stated)));
        let take = self.options.take.unwrap_or(u64::MAX);
        let rejected = collector.damage.drain(..).filter(|(position, _)| *position < take);
        let rejected: Vec<Damage> = rejected.map(|(_, damage)| damage).collect();
        self.skipped += rejected.len() as u64;
        Parsed { metadata: metadata.collect(), puzzles, rejected }
    }
}

/// The text of a file, with nothing of it consumed, and its notation, which is found only once.
fn recognise(source: &Source, options: &ReadOptions) -> Result<(Input, Notation)> {
    let recognised = source.open().and_then(decode).and_then(|mut input| {
        let notation = match source.notation.get() {
            Some(notation) => notation.clone(),
            None => detect(&mut input, options, arrival_of(source, options))?,
        };
        Ok((input, source.notation.get_or_init(|| notation).clone()))
    });
    recognised.map_err(|cause| Error::new(format_args!("{}: {cause}", source.location())))
}

fn arrival_of(source: &Source, options: &ReadOptions) -> Arrival {
    Arrival {
        may_pause: options.promptly && source.is_pipe(),
        terminal: matches!(source.origin, Origin::Pipe { terminal: true, .. }),
    }
}
