//! The selected puzzles of some datasets, as one stream of jobs and of events of the reading.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::task::Poll;
use std::time::{Duration, Instant};

use corpus::{
    BATCH, Batch, Contents, Damage, Degenerate, Id, Metadata, ReadOptions, Reader, Selection,
    Selector, Source,
};
use messages::error::{Result, bail};
use results::record::Settings;
use solver::Stop;
use solver::grid::{Kind, Puzzle};

use super::Sink;
use super::pipeline::poll_in_parallel;

/// Some puzzles in a row, for one thread.
#[derive(Clone)]
pub struct Job {
    pub dataset: usize,
    pub batch: Arc<Batch>,
    pub range: Range<usize>,
    /// What had been read of the dataset by then.
    pub read: Contents,
    /// How many puzzles will be selected from the dataset, as far as is known by then.
    pub expected: u64,
}

/// It reaches the sink in the order of the input. `T` is first a job, and then its output.
pub enum Event<T> {
    /// The dataset was read through ahead of its turn.
    Surveyed {
        dataset: usize,
        contents: Contents,
    },
    Skipped {
        dataset: usize,
        lines: Vec<Damage>,
    },
    Work(T),
    Finished {
        dataset: usize,
        contents: Contents,
        skipped: u64,
        notes: Vec<String>,
        kind: Kind,
        degenerate: Option<Degenerate>,
    },
}

/// One thread's part.
pub trait Stage {
    type Output: Send;

    /// Whether it is ready for a job from `rest`. If not, it is asked again later.
    fn accepts(&mut self, _rest: &Job) -> bool {
        true
    }

    /// How many puzzles it takes as its next job, when `rest` is left of a batch.
    fn job_length(&self, rest: &Job) -> usize {
        rest.range.len()
    }

    fn work(&mut self, job: Job) -> Self::Output;
}

pub struct Feed<'a> {
    sources: &'a [Source],
    options: ReadOptions,
    selection: Selection,
    batch_length: usize,
    /// For each dataset: how many selected puzzles to pass over, and what a survey found.
    done: Vec<u64>,
    surveyed: Vec<Option<Contents>>,
    /// How many puzzles each dataset would have if it were plain lines. A pipe has no estimate.
    pub estimates: Vec<Option<u64>>,
    survey_due: Option<Instant>,
    /// The dataset being read.
    dataset: usize,
    selector: Option<Selector>,
    events: VecDeque<Event<Job>>,
}

pub fn read_options(settings: &Settings, stop: &Stop) -> ReadOptions {
    ReadOptions {
        column: settings.column.clone(),
        ignored: settings.ignored.clone(),
        boxes: settings.boxes,
        symbols: settings.symbols,
        constraints: settings.constraints,
        skip_bad: settings.skip_bad,
        take: settings.selection.take,
        digest: true,
        keeps_rows: settings.per_puzzle || settings.is_by_column(),
        stop: stop.clone(),
        ..ReadOptions::default()
    }
}

impl Job {
    pub fn puzzles(&self) -> &[Puzzle] {
        &self.batch.puzzles()[self.range.clone()]
    }

    pub fn kind(&self) -> Kind {
        self.batch.originals[0].kind()
    }

    pub fn ids(&self) -> &[Id] {
        &self.batch.ids[self.range.clone()]
    }

    /// Of each puzzle, if the reader keeps rows.
    pub fn metadata(&self) -> impl Iterator<Item = &Metadata> {
        let all = Some(&self.batch.metadata).filter(|all| all.len() == self.batch.ids.len());
        all.into_iter().flat_map(|all| &all[self.range.clone()]).map(|(_, metadata)| metadata)
    }

    /// How many selected puzzles of the dataset come before these.
    pub fn first(&self) -> u64 {
        self.batch.first + self.range.start as u64
    }
}

impl<'a> Feed<'a> {
    pub fn new(sources: &'a [Source], options: ReadOptions, selection: Selection) -> Self {
        Self {
            sources,
            options,
            selection,
            batch_length: BATCH,
            done: vec![0; sources.len()],
            surveyed: vec![None; sources.len()],
            estimates: vec![None; sources.len()],
            survey_due: None,
            dataset: 0,
            selector: None,
            events: VecDeque::new(),
        }
    }

    pub fn in_batches_of(self, batch_length: usize) -> Self {
        Self { batch_length, ..self }
    }

    /// Passes over this many selected puzzles of each dataset.
    pub fn after(self, done: Vec<u64>) -> Self {
        Self { done, ..self }
    }

    /// Reads the datasets through once, which finds damage early and gives their sizes. For large
    /// files that is put off until the work has shown that it is long enough not to notice.
    pub fn with_survey(mut self, kinds: &[Kind]) -> Result<Self> {
        const FREE_BYTES: u64 = 64 << 20;
        const WAIT_PER_BYTE_NS: u64 = 24;
        const LONGEST_WAIT: Duration = Duration::from_secs(10);
        let sizes: Vec<Option<u64>> = self.sources.iter().map(Source::size).collect();
        self.estimates = sizes
            .iter()
            .zip(kinds)
            .map(|(size, kind)| Some((*size)? / (kind.width() as u64 + 1)))
            .collect();
        let bytes = sizes.into_iter().flatten().fold(0, u64::saturating_add);
        let wait_ns = bytes.saturating_sub(FREE_BYTES).saturating_mul(WAIT_PER_BYTE_NS);
        self.survey_due = Some(Instant::now() + Duration::from_nanos(wait_ns).min(LONGEST_WAIT));
        self.survey_if_due()?;
        Ok(self)
    }

    /// Runs every job through a stage, and every event into the sink. It returns the serial time.
    pub fn run<S: Stage>(
        mut self,
        threads: usize,
        new_stage: impl Fn() -> S + Sync,
        sink: &mut impl Sink<Event<S::Output>>,
    ) -> Result<Duration> {
        let stop = self.options.stop.clone();
        let work = |stage: &mut S, event: Event<Job>| event.map(|job| stage.work(job));
        poll_in_parallel(threads, &stop, new_stage, |stage| self.next(stage), work, sink)
    }

    fn next(&mut self, stage: &mut impl Stage) -> Result<Poll<Option<Event<Job>>>> {
        self.survey_if_due()?;
        while self.events.is_empty() && self.dataset < self.sources.len() {
            self.read_more()?;
        }
        if let Some(Event::Work(rest)) = self.events.front_mut() {
            if !stage.accepts(rest) {
                return Ok(Poll::Pending);
            }
            let end = rest.range.start.saturating_add(stage.job_length(rest).max(1));
            if end < rest.range.end {
                let job = Job { range: rest.range.start..end, ..rest.clone() };
                rest.range.start = end;
                return Ok(Poll::Ready(Some(Event::Work(job))));
            }
        }
        Ok(Poll::Ready(self.events.pop_front()))
    }

    fn survey_if_due(&mut self) -> Result<()> {
        if self.survey_due.take_if(|due| *due <= Instant::now()).is_none() {
            return Ok(());
        }
        let unfinished = self.sources.iter().enumerate().skip(self.dataset);
        for (dataset, source) in unfinished.filter(|(_, source)| !source.is_pipe()) {
            let contents = Reader::survey(source, &self.options)?;
            self.surveyed[dataset] = Some(contents);
            self.events.push_back(Event::Surveyed { dataset, contents });
        }
        Ok(())
    }

    fn read_more(&mut self) -> Result<()> {
        let (dataset, source) = (self.dataset, &self.sources[self.dataset]);
        let selector = match &mut self.selector {
            Some(selector) => selector,
            slot => {
                let surveyed = &mut self.surveyed[dataset];
                if self.selection.has_large_sample() && surveyed.is_none() && !source.is_pipe() {
                    *surveyed = Some(Reader::survey(source, &self.options)?);
                }
                let reader = Reader::open(source, &self.options)?;
                let total = surveyed.map(|contents| contents.puzzles);
                let done = self.done[dataset];
                slot.insert(Selector::new(reader, self.selection, total, done, self.batch_length))
            }
        };
        let step = selector.step()?;
        let (reader, surveyed) = (&selector.reader, self.surveyed[dataset]);
        let read = reader.contents();
        let Some((batch, lines)) = step else {
            if surveyed.is_some_and(|surveyed| surveyed != read) {
                bail!("{} changed while it was being read", source.location());
            }
            let (skipped, notes, degenerate) =
                (reader.skipped(), reader.notes(), reader.degenerate());
            self.events.push_back(Event::Finished {
                dataset,
                contents: read,
                skipped,
                notes,
                kind: reader.kind(),
                degenerate,
            });
            (self.dataset, self.selector) = (dataset + 1, None);
            return Ok(());
        };
        if !lines.is_empty() {
            self.events.push_back(Event::Skipped { dataset, lines });
        }
        if let Some(batch) = batch {
            let known = surveyed.map(|contents| contents.puzzles).or(self.estimates[dataset]);
            let expected = self.selection.count(known.unwrap_or(0).max(read.puzzles));
            let (range, batch) = (0..batch.ids.len(), Arc::new(batch));
            self.events.push_back(Event::Work(Job { dataset, batch, range, read, expected }));
        }
        Ok(())
    }
}

impl<T> Event<T> {
    fn map<U>(self, work: impl FnOnce(T) -> U) -> Event<U> {
        match self {
            Self::Surveyed { dataset, contents } => Event::Surveyed { dataset, contents },
            Self::Skipped { dataset, lines } => Event::Skipped { dataset, lines },
            Self::Work(job) => Event::Work(work(job)),
            Self::Finished { dataset, contents, skipped, notes, kind, degenerate } => {
                Event::Finished { dataset, contents, skipped, notes, kind, degenerate }
            }
        }
    }
}
