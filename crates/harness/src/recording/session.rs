//! One session of a run: from where the record stands until it is done, stopped or broken off.

use std::sync::Arc;
use std::time::Instant;

use corpus::BATCH;
use messages::error::Result;
use results::record::Run;
use solver::Stop;
use solver::grid::Kind;

use super::Plan;
use super::checkpoint::Checkpoints;
use super::grouping::Grouping;
use super::pace::Sharing;
use super::recorder::Recorder;
use super::run_stage::RunStage;
use crate::files::Folder;
use crate::flow::{Feed, read_options};
use crate::observer::Observer;
use crate::timing::{Budget, Policy, Scheduler};
use crate::variant::Variant;

pub struct Session<'a> {
    /// By section.
    feeds: Vec<(&'a Plan, Feed<'a>)>,
    stop: &'a Stop,
}

impl<'a> Session<'a> {
    /// Finds what can be found wrong before anything is written: damage, and solvers that cannot start.
    pub fn prepare(plans: &'a [Plan], run: &mut Run, stop: &'a Stop) -> Result<Self> {
        let mut feeds = Vec::new();
        for (section, plan) in plans.iter().enumerate() {
            let (stored_plan, datasets) = run.plan_mut(section);
            let done: Vec<u64> = datasets.iter().map(|dataset| dataset.results.puzzles).collect();
            let kinds: Vec<Kind> = datasets.iter().map(|dataset| dataset.kind).collect();
            plan.variants
                .iter()
                .try_for_each(|variant| variant.check_takes(&plan.sources, &kinds))?;
            let is_new = done.iter().all(|&puzzles| puzzles == 0);
            let reading = read_options(&plan.settings, stop);
            let feed = Feed::new(&plan.sources, reading, plan.settings.selection).after(done);
            feeds.push((plan, feed.in_batches_of(batch_length(plan, &kinds)).with_survey(&kinds)?));
            Grouping::check(plan, stop)?;
            for (variant, stored) in plan.variants.iter().zip(&mut stored_plan.variants) {
                variant.prepare(&kinds, plan.settings.timeout(), stop)?;
                if is_new {
                    stored.abilities = variant.abilities();
                }
            }
        }
        Ok(Self { feeds, stop })
    }

    /// Whatever happens, `run` ends up with the results so far, and `folder` with a checkpoint that
    /// is marked incomplete: the run is complete on disk only once its reports are.
    pub fn measure(
        self,
        run: &mut Run,
        folder: Option<&Folder>,
        observer: &dyn Observer,
    ) -> Result<()> {
        let policy = Policy::of_run(run.plan.settings.repeat);
        let budget = Arc::new(Budget::new(&policy));
        let mut recorder = Recorder {
            checkpoints: folder.map(|folder| Checkpoints::start(folder, run)).transpose()?,
            run,
            section: 0,
            observer,
            estimates: Vec::new(),
            counted_until: Instant::now(),
        };
        let measured =
            self.feeds.into_iter().enumerate().try_for_each(|(section, (plan, feed))| {
                (recorder.section, recorder.estimates) = (section, feed.estimates.clone());
                let (pairs, sharing) =
                    (recorder.run.plan_mut(section).0.pairs.clone(), Sharing::default());
                let scheduler = || Scheduler::new(policy.clone(), budget.clone());
                let stage = || RunStage::new(plan, &pairs, scheduler(), &sharing, self.stop);
                let serial = feed.run(plan.threads, stage, &mut recorder);
                for (variant, stored) in
                    plan.variants.iter().zip(&mut recorder.run.plan_mut(section).0.variants)
                {
                    stored.observed.merge(&variant.observed()?);
                }
                recorder.run.serial_ns += serial?.as_nanos() as u64;
                Ok(())
            });
        let saved = recorder.save();
        measured?;
        run.complete = !self.stop.requested();
        saved
    }
}

/// A program is started for each batch, and may have to warm up each time. So it gets as many puzzles as
/// some hundred megabytes can hold.
fn batch_length(plan: &Plan, kinds: &[Kind]) -> usize {
    const MAX_CELLS: usize = 81 << 19;
    let width = kinds.iter().map(|kind| kind.width()).fold(81, usize::max);
    let length = MAX_CELLS / width / (plan.variants.len() + 3);
    if plan.variants.iter().any(Variant::is_program) { length.max(BATCH) } else { BATCH }
}
