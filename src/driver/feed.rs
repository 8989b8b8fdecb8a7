//! Cutting the datasets into jobs of about equal time.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::checkpoint::RejectedCsv;
use super::{Monitor, Plan};
use crate::corpus::{BATCH, Chunk, Contents, ReadOptions, Reader, Selector, Source};
use crate::error::{Result, bail};
use crate::solver::{Outcome, Timing};

/// Long enough for every variant to get a fair turn, short enough to lose little in a crash.
const JOB_TIME: Duration = Duration::from_millis(400);
/// Jobs shorter than this are not split to keep the threads level.
const SHORT_JOB: Duration = Duration::from_millis(20);
const FIRST_JOB: usize = 32;
/// This bounds the memory of a job with hundreds of variants.
const MOST_OUTCOMES: usize = 1 << 16;

/// A chunk, with the outcomes of the variants that need a whole one to fill their lanes.
pub struct Shared {
    pub chunk: Chunk,
    pub outcomes: OnceLock<Vec<Vec<Outcome>>>,
}

pub struct Job {
    pub dataset: usize,
    pub shared: Arc<Shared>,
    pub range: Range<usize>,
    /// The dataset's latest cost for one puzzle, in nanoseconds, which the job updates.
    pub cost: Arc<AtomicU64>,
    /// What had been read of the dataset by then.
    pub read: Contents,
}

/// What has been learned by reading a dataset to its end.
pub enum News {
    Surveyed(usize, Contents),
    Finished { dataset: usize, contents: Contents, rejected: u64 },
}

/// Reading the datasets through once finds damage early, and gives the bar its total. For large
/// files it is put off until the run has shown that it is long enough not to notice.
pub struct Survey {
    pub contents: Vec<Option<Contents>>,
    due: Option<Instant>,
}

impl Survey {
    pub fn new(sources: &[Source]) -> Self {
        const FREE_BYTES: u64 = 64 << 20;
        const WAIT_PER_BYTE_NS: u64 = 8;
        let bytes: u64 = sources.iter().filter_map(Source::size).fold(0, u64::saturating_add);
        let wait =
            Duration::from_nanos(bytes.saturating_sub(FREE_BYTES).saturating_mul(WAIT_PER_BYTE_NS));
        Self {
            contents: vec![None; sources.len()],
            due: Some(Instant::now() + wait.min(Duration::from_secs(10))),
        }
    }

    /// Reads the datasets from `first` on, if it is time to.
    pub fn read_if_due(
        &mut self,
        sources: &[Source],
        first: usize,
        options: &ReadOptions,
    ) -> Result<Vec<News>> {
        let mut news = Vec::new();
        if self.due.take_if(|due| *due <= Instant::now()).is_some() {
            for (at, source) in
                sources.iter().enumerate().skip(first).filter(|(_, source)| !source.is_pipe())
            {
                news.push(News::Surveyed(
                    at,
                    *self.contents[at].insert(Reader::survey(source, options)?),
                ));
            }
        }
        Ok(news)
    }
}

pub struct Feed<'a> {
    pub plan: &'a Plan,
    pub options: &'a ReadOptions,
    pub monitor: &'a dyn Monitor,
    pub survey: &'a mut Survey,
    /// How many puzzles of each dataset an earlier sitting did.
    pub done: Vec<u64>,
    pub rejected_csv: Option<RejectedCsv>,
    pub tell: &'a (dyn Fn(News) + Sync),
    pub dataset: usize,
    pub open: Option<Open>,
}

/// The dataset being read.
pub struct Open {
    selector: Selector,
    rest: Option<(Arc<Shared>, usize)>,
    cost: Arc<AtomicU64>,
    last_length: usize,
    rejected: u64,
}

impl Feed<'_> {
    pub fn next_job(&mut self) -> Result<Option<Job>> {
        let Plan { sources, settings, .. } = self.plan;
        self.survey
            .read_if_due(sources, self.dataset, self.options)?
            .into_iter()
            .for_each(self.tell);
        while let Some(source) = sources.get(self.dataset) {
            let open = match &mut self.open {
                Some(open) => open,
                slot => {
                    let selector = Selector::new(
                        Reader::open(source, self.options)?,
                        settings.selection,
                        self.done[self.dataset],
                    );
                    slot.insert(Open {
                        selector,
                        rest: None,
                        cost: Arc::default(),
                        last_length: 0,
                        rejected: 0,
                    })
                }
            };
            if open.rest.is_none() {
                let chunk = open.selector.next_chunk(&mut |damage| {
                    open.rejected += 1;
                    self.rejected_csv.as_mut().map_or(Ok(()), |csv| csv.add(&source.name, &damage))
                })?;
                open.rest =
                    chunk.map(|chunk| (Arc::new(Shared { chunk, outcomes: OnceLock::new() }), 0));
            }
            let (read, surveyed) =
                (open.selector.reader.contents(), self.survey.contents[self.dataset]);
            if let Some((shared, start)) = open.rest.take() {
                let total = surveyed.map(|contents| settings.selection.count(contents.puzzles));
                let left =
                    total.map(|total| total.saturating_sub(shared.chunk.first + start as u64));
                let end = shared.chunk.ids.len().min(start + open.job_length(self.plan, left));
                open.rest = (end < shared.chunk.ids.len()).then(|| (shared.clone(), end));
                return Ok(Some(Job {
                    dataset: self.dataset,
                    shared,
                    range: start..end,
                    cost: open.cost.clone(),
                    read,
                }));
            }
            if surveyed.is_some_and(|surveyed| surveyed != read) {
                bail!("{} changed while it was being read", source.location());
            }
            open.selector.reader.notes().iter().for_each(|note| self.monitor.note(note));
            self.rejected_csv.iter_mut().try_for_each(RejectedCsv::flush)?;
            (self.tell)(News::Finished {
                dataset: self.dataset,
                contents: read,
                rejected: open.rejected,
            });
            (self.dataset, self.open) = (self.dataset + 1, None);
        }
        Ok(None)
    }
}

impl Open {
    fn job_length(&mut self, plan: &Plan, left: Option<u64>) -> usize {
        let most = (MOST_OUTCOMES / plan.variants.len()).max(1);
        if plan.variants.iter().all(|variant| variant.timing() == Timing::Shared) {
            return BATCH;
        }
        let level_share =
            left.map_or(usize::MAX, |left| left.div_ceil(plan.threads as u64) as usize);
        let length = match self.cost.load(Ordering::Relaxed) {
            0 => FIRST_JOB.min(level_share),
            cost => {
                let within = |time: Duration| (time.as_nanos() as u64 / cost) as usize;
                within(JOB_TIME).min(level_share.max(within(SHORT_JOB))).min(self.last_length * 8)
            }
        };
        // Whole blocks keep the variants' turns even.
        self.last_length = if length > 8 { length / 8 * 8 } else { length }.clamp(1, most);
        self.last_length
    }
}
