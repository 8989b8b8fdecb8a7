//! One session of a run: from where the record stands until it is done, stopped or broken off.

use std::time::Instant;

use corpus::error::Result;
use results::record::{Folder, Run};
use solver::Stop;
use solver::grid::Kind;

use super::bench::Bench;
use super::checkpoint::Checkpoints;
use super::grouping::Grouping;
use super::recorder::Recorder;
use super::{Feed, Plan, ProgressDisplay, read_options};
use crate::timing::{Budget, Policy, Scheduler, ThisThread};

pub struct Session<'a> {
    plan: &'a Plan,
    stop: &'a Stop,
    feed: Feed<'a>,
}

impl<'a> Session<'a> {
    /// Finds what can be found wrong before anything is written: damage, and solvers that cannot start.
    pub fn prepare(plan: &'a Plan, run: &mut Run, stop: &'a Stop) -> Result<Self> {
        let done = run.datasets.iter().map(|dataset| dataset.results.puzzles).collect();
        let options = read_options(&plan.settings, stop);
        let feed = Feed::new(&plan.sources, options, plan.settings.selection);
        let kinds: Vec<Kind> = run.datasets.iter().map(|dataset| dataset.kind).collect();
        plan.variants.iter().try_for_each(|variant| variant.check_takes(&plan.sources, &kinds))?;
        let feed = feed.after(done).with_survey(&kinds)?;
        Grouping::check(plan, stop)?;
        let is_new = run.measured().is_empty();
        for (variant, stored) in plan.variants.iter().zip(&mut run.plan.variants) {
            variant.prepare(&kinds, plan.settings.timeout(), stop)?;
            if is_new {
                stored.abilities = variant.abilities();
            }
        }
        Ok(Self { plan, stop, feed })
    }

    /// Whatever happens, `run` ends up with the results so far, and `folder` with a checkpoint that
    /// is marked incomplete: the run is complete on disk only once its reports are.
    pub fn measure(
        self,
        run: &mut Run,
        folder: Option<&Folder>,
        display: &dyn ProgressDisplay,
    ) -> Result<()> {
        let Self { plan, stop, feed } = self;
        let pairs = run.plan.pairs.clone();
        let policy = Policy::of_run(plan.settings.repeat);
        let budget = Budget::new(&policy);
        let mut recorder = Recorder {
            checkpoints: folder.map(|folder| Checkpoints::start(folder, run)).transpose()?,
            run,
            display,
            estimates: feed.estimates(),
            counted_until: Instant::now(),
        };
        let serial = feed.run(
            plan.threads,
            || Bench::new(plan, &pairs, Scheduler::new(&policy, &budget, &ThisThread), stop),
            &mut recorder,
        );
        let mut variants = plan.variants.iter().zip(&mut recorder.run.plan.variants);
        let observed = variants.try_for_each(|(variant, stored)| {
            variant.observed().map(|seen| stored.observed.merge(&seen))
        });
        let saved = recorder.save();
        observed?;
        run.serial_ns += serial?.as_nanos() as u64;
        run.complete = !stop.requested();
        saved
    }
}
