//! One sitting of a run: from where the record stands until it is done, stopped or broken off.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::checkpoint::{Checkpoints, RejectedCsv};
use super::feed::{Feed, News, Survey};
use super::measure::{Bench, Measured};
use super::pipeline::lock;
use super::{Pipeline, Plan, read_options};
use crate::corpus::ReadOptions;
use crate::error::Result;
use crate::grid::CELLS;
use crate::record::{Folder, Run};

const BETWEEN_CHECKPOINTS: Duration = Duration::from_secs(2);

/// In puzzles, each done by every variant.
pub struct Progress<'a> {
    pub dataset: &'a str,
    pub done: u64,
    /// Unknown for a pipe, and an estimate for a large file that has not been surveyed yet.
    pub total: Option<u64>,
}

pub trait Monitor: Sync {
    fn note(&self, _text: &str) {}
    fn progress(&self, _progress: Progress) {}
}

impl Monitor for () {}

pub struct Sitting<'a> {
    plan: &'a Plan,
    monitor: &'a dyn Monitor,
    options: ReadOptions,
    survey: Survey,
    /// How many puzzles each dataset would have if it were plain lines.
    estimates: Vec<Option<u64>>,
}

impl<'a> Sitting<'a> {
    pub fn new(plan: &'a Plan, monitor: &'a dyn Monitor) -> Self {
        let estimates =
            plan.sources.iter().map(|source| Some(source.size()? / (CELLS as u64 + 1))).collect();
        let options = read_options(&plan.settings, &plan.stop);
        Self { plan, monitor, options, survey: Survey::new(&plan.sources), estimates }
    }

    /// Finds what can be found wrong before anything is written: damage, and solvers that cannot start.
    pub fn prepare(&mut self, run: &mut Run) -> Result<()> {
        for news in self.survey.read_if_due(&self.plan.sources, 0, &self.options)? {
            hear(run, news);
        }
        for (variant, stored) in self.plan.variants.iter().zip(&mut run.plan.variants) {
            if let Some(outside) = variant.outside() {
                stored.startup_ns =
                    outside.probe(self.plan.settings.timeout())?.map(|time| time.as_nanos() as u64);
            }
        }
        Ok(())
    }

    /// Whatever happens, `run` ends up with the results so far, and `folder` with a checkpoint that
    /// is marked incomplete: the run is complete on disk only once its reports are.
    pub fn execute(&mut self, run: &mut Run, folder: Option<&Folder>) -> Result<()> {
        let (plan, monitor) = (self.plan, self.monitor);
        let checkpoints = folder.map(|folder| Checkpoints::start(folder, run)).transpose()?;
        let rejected_csv =
            folder.filter(|_| plan.settings.skip_bad).map(RejectedCsv::create).transpose()?;
        let done = run.datasets.iter().map(|dataset| dataset.results.puzzles).collect();
        let (pairs, wall_before, start) = (run.plan.pairs.clone(), run.wall_ns, Instant::now());
        let snapshot = |run: &mut Run| {
            run.wall_ns = wall_before + start.elapsed().as_nanos() as u64;
            run.clone()
        };

        let shared = Mutex::new(run);
        let tell = |news| hear(&mut lock(&shared), news);
        let (options, survey) = (&self.options, &mut self.survey);
        let mut feed = Feed {
            plan,
            options,
            monitor,
            survey,
            done,
            rejected_csv,
            tell: &tell,
            dataset: 0,
            open: None,
        };
        let next = || {
            let (start, job) = (Instant::now(), feed.next_job());
            lock(&shared).serial_ns += start.elapsed().as_nanos() as u64;
            job
        };
        let deliver = |measured: Measured| {
            let start = Instant::now();
            let written =
                checkpoints.as_ref().map_or(Ok(0), |files| files.append(&measured.puzzles_csv))?;
            let mut run = lock(&shared);
            run.puzzles_csv_bytes += written;
            run.waited_ns += measured.waited.as_nanos() as u64;
            let dataset = &mut run.datasets[measured.dataset];
            dataset.results.merge(&measured.results);
            if !dataset.read_all && measured.read.puzzles > dataset.contents.puzzles {
                dataset.contents = measured.read;
            }
            run.serial_ns += start.elapsed().as_nanos() as u64;
            Ok(())
        };
        let mut saved = Instant::now();
        let tick = || {
            report_progress(&lock(&shared), &self.estimates, monitor);
            if let Some(checkpoints) =
                checkpoints.as_ref().filter(|_| saved.elapsed() >= BETWEEN_CHECKPOINTS)
            {
                saved = Instant::now();
                let run = snapshot(&mut lock(&shared));
                checkpoints.save(&run)?;
            }
            Ok(())
        };
        let pipeline =
            Pipeline { threads: plan.threads, stop: &plan.stop, helper: &options.helper };
        let result = pipeline.run(next, || Bench::new(plan, &pairs), deliver, tick);

        let mut run = lock(&shared);
        let last = snapshot(&mut run);
        let saved = checkpoints.iter().try_for_each(|checkpoints| checkpoints.save(&last));
        run.complete = result.is_ok() && !plan.stop.requested();
        result.and(saved)
    }
}

fn hear(run: &mut Run, news: News) {
    let (at, contents) = match news {
        News::Surveyed(dataset, contents) => (dataset, contents),
        News::Finished { dataset, contents, rejected } => {
            run.datasets[dataset].rejected = rejected;
            (dataset, contents)
        }
    };
    (run.datasets[at].contents, run.datasets[at].read_all) = (contents, true);
}

fn report_progress(run: &Run, estimates: &[Option<u64>], monitor: &dyn Monitor) {
    let mut progress = Progress { dataset: "", done: 0, total: Some(0) };
    for (dataset, &estimate) in run.datasets.iter().zip(estimates).rev() {
        let puzzles = if dataset.read_all { Some(dataset.contents.puzzles) } else { estimate };
        let (done, total) =
            (dataset.results.puzzles, puzzles.map(|n| run.plan.settings.selection.count(n)));
        if total != Some(done) {
            progress.dataset = &dataset.name;
        }
        progress.done += done;
        progress.total =
            progress.total.zip(total).map(|(others, total)| others.saturating_add(total.max(done)));
    }
    monitor.progress(progress);
}
