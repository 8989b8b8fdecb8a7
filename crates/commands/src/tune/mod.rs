//! `tune`: searching for the best variant on half of the puzzles, and measuring it on the others.

mod search;

use std::time::{Duration, Instant};

use corpus::{Reader, Selection, Source};
use harness::flow::read_options;
use harness::recording::Plan;
use harness::variant::OwnSolver;
use messages::error::{Result, bail};
use messages::words::duration;
use results::record::Settings;
use solver::Stop;

use crate::run::{Storage, StoredRun};
use crate::workload::Datasets;
use crate::{Label, Observer, Workload};
use search::{CostMeter, Space, Tuner, WithStop};

/// Of each dataset. They are held in memory.
const MAX_PUZZLES: u64 = 10_000;
/// The final run is planned to end within the budget. It is stopped at this share of it.
const LATEST_END: f64 = 1.1;

pub struct Options {
    pub workload: Workload,
    /// With no solver in it, our branchings and rules are tuned.
    pub own: OwnSolver,
    pub goal: Goal,
    pub budget: Duration,
    pub storage: Storage,
}

/// What is minimised.
#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    Time,
    Nodes,
}

pub fn tune(options: &Options, observer: &dyn Observer) -> Result<StoredRun> {
    let (&Options { ref workload, ref own, goal, budget, ref storage }, start, stop) =
        (options, Instant::now(), &observer.stop());
    if own.is_given() && own.switches.is_empty() && own.mixes.count() == 1 {
        bail!("your solver has nothing to tune; give it --switch NAME=TEXT or --with NAME=A,B");
    }
    let datasets = workload.open(stop)?;
    let folder = storage.open(workload.permission(&datasets.sources, &[]))?;
    let mine = own.is_given().then(|| own.whole()).transpose()?;
    let settings = workload.settings_for(&datasets.kinds, mine.as_slice());
    let (tuned_on, available) = split(&datasets.sources, &settings, stop)?;
    let sampled = |sample, tuned_on| Settings {
        selection: Selection { sample: Some(sample), tuned_on, ..settings.selection },
        ..settings.clone()
    };
    let held = datasets.hold(&sampled(tuned_on, 0), Datasets::FEW_PUZZLES, stop)?;
    let puzzles = Vec::from_iter(held.into_iter().map(|held| held.puzzles));

    observer.tell(Label::Tuning, &format!("for up to {}", duration(budget.as_nanos() as f64)));
    let meter = CostMeter {
        datasets: &puzzles,
        settings: &settings,
        is_for_nodes: goal == Goal::Nodes,
        start,
        budget,
        stop,
    };
    let (late, threads) = (WithStop(observer, meter.stop_at(LATEST_END)), workload.threads());
    let space = Space::new(own, &datasets.kinds, settings.max_solutions);
    let tuned = Tuner { space, meter, threads, observer }.tune()?;
    if goal == Goal::Nodes && tuned.was_hurried {
        observer.tell(Label::Note, "time ran short, so the result may not repeat; raise --budget");
    }

    let winner = tuned.variants[0].name.clone();
    let plan = Plan {
        sources: datasets.sources,
        variants: tuned.variants,
        settings: sampled(available.min(tuned_on.saturating_add(tuned.affordable)), tuned_on),
        reference: Some(0),
        tuning: Some(tuned.tuning),
        threads,
        ..Plan::default()
    };
    let stored = storage.measure(&[plan], &folder, None, &late);
    let is_measured = stored.as_ref().is_ok_and(|stored| !stored.run.measured().is_empty());
    if !is_measured && late.1.requested() && !stop.requested() {
        bail!(
            "the winner is {winner}, but there was no time to measure it on other puzzles; raise --budget"
        );
    }
    stored
}

/// How many puzzles of each dataset are tuned on, and how many may be used in all.
fn split(sources: &[Source], settings: &Settings, stop: &Stop) -> Result<(u64, u64)> {
    if sources.iter().any(Source::is_pipe) {
        bail!("tune reads its puzzles more than once, so it takes no pipe; save them to a file");
    }
    let most = settings.selection.sample.unwrap_or(u64::MAX).min(2 * MAX_PUZZLES);
    let size =
        |source| Ok(Reader::survey(source, &read_options(settings, stop))?.puzzles.min(most));
    let sizes: Vec<u64> = sources.iter().map(size).collect::<Result<_>>()?;
    match (sizes.iter().min(), sizes.iter().max()) {
        (Some(&least @ 2..), Some(&largest)) => Ok((least / 2, largest)),
        _ => bail!(
            "tune needs two puzzles or more in each dataset: some to tune on, and others to measure on"
        ),
    }
}
