//! All that is known about earlier releases: how their runs load, and what such a run lacks.

use messages::words::duration;

use super::{Run, Summary, Tally};

/// A quiet machine spends well under this percentage of its time waiting for a core.
const MAX_WAITING: f64 = 5.0;
/// Less than one time slice of waiting can happen on any machine.
const HARMLESS_WAIT_NS: u64 = 3_000_000;

impl Run {
    /// Says what earlier releases left unsaid. Their other missing fields have their defaults.
    pub(super) fn migrate(&mut self) {
        for variant in &mut self.plan.variants {
            // The first release did not store that a program counts no solutions.
            variant.abilities.counts_solutions &=
                self.format_version > 1 || !variant.spec.starts_with("cmd:");
            // Up to version 3, a plain `sat:` had the extended encoding. Later runs always name theirs.
            if let Some(launch) = &mut variant.launch
                && let Some(command) = launch.spec.strip_prefix("sat:")
            {
                launch.spec = format!("sat,encoding=extended:{command}");
            }
        }
    }

    /// If not, its times are plain wall times, start-up included.
    pub fn leaves_out_waiting(&self) -> bool {
        self.measured().is_empty()
            || self.summaries().any(|summary| summary.tally.interference.is_some())
    }

    /// What is wrong with the times of an earlier release.
    pub fn warnings_about_old_times(&self) -> Vec<String> {
        let mut all = Vec::new();
        let timed: f64 = self.summaries().map(|summary| summary.tally.time.total as f64).sum();
        let waited = 100.0 * self.waited_ns as f64 / timed.max(1.0);
        if waited >= MAX_WAITING && self.waited_ns > HARMLESS_WAIT_NS {
            all.push(format!(
                "The machine was busy: {waited:.0}% of the time measured was spent waiting for a core. Counts are exact, but times are not to be trusted."
            ));
        }
        let kept_least_times = |summary: Summary| {
            let is_built_in =
                summary.variant.model().is_some() || summary.variant.engine().is_some();
            !is_built_in && summary.tally.interference.is_some_and(|each| each.retimed > 0)
        };
        if self.format_version < 4 && self.summaries().any(kept_least_times) {
            all.push("An earlier release kept each puzzle's least time, which flatters a solver that pauses, remembers puzzles or searches at random.".to_owned());
        }
        if !self.leaves_out_waiting() {
            all.extend(self.plan.variants.iter().filter_map(|variant| {
                let startup = duration(variant.observed.startup_ns? as f64);
                Some(format!(
                    "The times of {} include a start-up of {startup} for each batch.",
                    variant.name
                ))
            }));
        }
        all
    }
}

impl Summary<'_> {
    /// Whether its counts are those that this revision of its engine would have given.
    pub fn holds_for(&self, revision: Option<u32>) -> bool {
        match (self.variant.engine(), self.variant.revision.zip(revision)) {
            (Some(engine), Some((own, other))) => {
                engine.counts_alike([own, other], self.dataset.kind, self.tally.nodes.max)
            }
            _ => self.variant.revision == revision,
        }
    }
}

impl Tally {
    /// Groups of times that no turn of any variant crossed.
    pub fn time_by_whole_turns(&self) -> &Vec<u64> {
        if self.time_by_batch.is_empty() { &self.time_by_block } else { &self.time_by_batch }
    }
}
