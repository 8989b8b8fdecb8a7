//! All that is known about earlier releases: how their runs load, and what such a run lacks.

use corpus::words::duration;
use serde_json::{Value, json};
use solver::search::{Rule, RuleSet};

use super::{FORMAT_VERSION, Run, Summary, Tally};

/// A quiet machine spends well under this percentage of its time waiting for a core.
const MAX_WAITING: f64 = 5.0;
/// Less than one time slice of waiting can happen on any machine.
const HARMLESS_WAIT_NS: u64 = 3_000_000;

/// Adds the fields that the first release did not store. False if the run has them already.
pub fn migrate(run: &mut Value) -> bool {
    if run["format_version"] != 1 || run["plan"]["settings"].get("on_timeout").is_some() {
        return false;
    }
    if let Some(settings) = run.pointer_mut("/plan/settings") {
        add_missing(settings, json!({"warmup_ms": 0, "on_timeout": "failed"}));
    }
    for variant in items(run, "/plan/variants") {
        // Only `cmd:` solvers were timed by batch, and those do not count solutions.
        let counts = variant["timing"] != "batch";
        add_missing(variant, json!({"counts_solutions": counts, "gives_grid": true}));
    }
    for results in items(run, "/datasets").filter_map(|dataset| dataset.get_mut("results")) {
        add_missing(results, json!({"puzzles_by_block": [], "sample": []}));
        for tally in items(results, "/variants") {
            add_missing(tally, json!({"timed_out": 0}));
        }
    }
    true
}

fn items<'a>(value: &'a mut Value, pointer: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    value.pointer_mut(pointer).and_then(Value::as_array_mut).into_iter().flatten()
}

fn add_missing(object: &mut Value, defaults: Value) {
    if let (Value::Object(object), Value::Object(defaults)) = (object, defaults) {
        for (key, value) in defaults {
            object.entry(key).or_insert(value);
        }
    }
}

/// Rows of `puzzles.csv` as the first release wrote them, to go on with one of its files.
pub fn without_line_column(rows: &str) -> String {
    rows.lines().filter_map(|row| row.rsplit_once(',')).flat_map(|(rest, _)| [rest, "\n"]).collect()
}

impl Run {
    /// The oldest version that can hold it, so that older builds open it too.
    pub fn oldest_format(&self) -> u64 {
        let settings = &self.plan.settings;
        let is_classic = self.datasets.iter().all(|dataset| dataset.kind.is_classic());
        let has_switches =
            self.plan.ablation.as_ref().is_some_and(|ablation| ablation.has_switches);
        let has_builds = self
            .plan
            .variants
            .iter()
            .any(|variant| variant.build().is_some() || !variant.user_rules.is_empty());
        let has_parts = self.datasets.iter().any(|dataset| !dataset.kind.parts().is_empty());
        let newer_words = RuleSet::FOR_PARTS | RuleSet::of(&[Rule::Forward, Rule::Lcv]);
        let mut models = self.plan.variants.iter().filter_map(|variant| variant.model());
        if has_switches
            || has_parts
            || models.any(|model| model.general || model.rules.overlaps(newer_words))
            || has_builds
            || self.plan.tuning.is_some()
            || settings.count_dead_ends
            || settings.count_misses
            || !self.plan.mixes.is_empty()
        {
            FORMAT_VERSION
        } else if is_classic && settings.symbols.is_none() && settings.by.is_none() {
            1
        } else {
            2
        }
    }

    /// If not, its times are plain wall times, start-up included.
    pub fn leaves_out_waiting(&self) -> bool {
        self.measured().is_empty()
            || self.summaries().any(|summary| summary.tally.interference.is_some())
    }

    /// What is in the times of the first release that should not be.
    pub fn warnings_about_plain_times(&self) -> Vec<String> {
        let mut all = Vec::new();
        let timed: f64 = self.summaries().map(|summary| summary.tally.time.total as f64).sum();
        let waited = 100.0 * self.waited_ns as f64 / timed.max(1.0);
        if waited >= MAX_WAITING && self.waited_ns > HARMLESS_WAIT_NS {
            all.push(format!(
                "The machine was busy: {waited:.0}% of the time measured was spent waiting for a core. Counts are exact, but times are not to be trusted."
            ));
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
                engine.counts_alike([own, other], self.tally.nodes.max)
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
