//! Several timings of one turn, boiled down to one time for each puzzle.
//!
//! Interference only ever adds time, so a pure solver keeps its least. Any other solver may have costs
//! that come and go, and those are part of its time. It keeps the times of its first pass, fitted to
//! the mean total of its passes.

use std::time::Duration;

use results::record::{Interference, Timing};

use super::{Outcome, RunReport};

/// An estimated wait is taken to be right to within this part of it.
const ERROR_OF_ESTIMATE: u64 = 4;
/// Doubt is ignored below this, and below a tenth of the turn's time.
const SMALL_DOUBT_NS: u64 = 100_000;

#[derive(Clone, Default)]
pub struct TurnTimes {
    /// The first answers, with the times that are kept.
    pub outcomes: Vec<Outcome>,
    is_pure: bool,
    /// The total of each timing, less the wait that is suspected in it.
    totals_ns: Vec<u64>,
    /// The sum of the times in `outcomes`.
    kept_ns: u64,
    /// How much the latest timing lowered `kept_ns`.
    fall_ns: u64,
    has_failure: bool,
    /// Of the first timing.
    report: RunReport,
}

impl TurnTimes {
    pub fn first(outcomes: Vec<Outcome>, report: RunReport, is_pure: bool) -> Self {
        let kept_ns = total_of(&outcomes);
        Self {
            is_pure,
            totals_ns: vec![less_suspected(kept_ns, report)],
            kept_ns,
            fall_ns: 0,
            has_failure: outcomes.iter().any(Outcome::has_failed),
            report,
            outcomes,
        }
    }

    pub fn add(&mut self, again: &[Outcome], report: RunReport, timing: Timing) {
        self.has_failure |= again.iter().any(Outcome::has_failed);
        if self.has_failure {
            return;
        }
        let total_ns = total_of(again);
        self.totals_ns.push(less_suspected(total_ns, report));
        if self.is_pure {
            for (kept, again) in self.outcomes.iter_mut().zip(again) {
                kept.time_ns = match timing {
                    Timing::Each => kept.time_ns.min(again.time_ns),
                    // A share of a batch means nothing apart from the other shares.
                    _ if total_ns < self.kept_ns => again.time_ns,
                    _ => kept.time_ns,
                };
            }
            let before = std::mem::replace(&mut self.kept_ns, total_of(&self.outcomes));
            self.fall_ns = before - self.kept_ns;
        }
    }

    /// Takes the answers and the times of a dialogue with a program. Those times all include passing
    /// lines to and fro, and the calls have shown how much that is.
    pub fn take_latencies(&mut self, latencies: Vec<Outcome>) {
        self.outcomes = latencies;
        let excess_ns = total_of(&self.outcomes).saturating_sub(self.total_ns());
        let passing_ns = excess_ns / self.outcomes.len() as u64;
        for time in self.outcomes.iter_mut().filter_map(|outcome| outcome.time_ns.as_mut()) {
            *time = time.saturating_sub(passing_ns).max(*time / 10);
        }
        self.kept_ns = total_of(&self.outcomes);
    }

    pub fn totals_ns(&self) -> &[u64] {
        &self.totals_ns
    }

    pub fn count(&self) -> u32 {
        self.totals_ns.len() as u32
    }

    /// The turn's time as it will be reported.
    pub fn total_ns(&self) -> u64 {
        let totals = self.totals_ns.iter().copied();
        match self.is_pure {
            true => totals.fold(self.kept_ns, u64::min),
            false => totals.fold(0, u64::saturating_add) / u64::from(self.count().max(1)),
        }
    }

    /// A crash or a time-out is not brought on again.
    pub fn has_failure(&self) -> bool {
        self.has_failure
    }

    /// Makes the times add up to the total, and says what it took to time the turn.
    pub fn finish(&mut self) -> Interference {
        let total_ns = self.total_ns();
        if total_ns != self.kept_ns && !self.outcomes.iter().any(Outcome::has_failed) {
            let factor = total_ns as f64 / self.kept_ns.max(1) as f64;
            for time in self.outcomes.iter_mut().filter_map(|outcome| outcome.time_ns.as_mut()) {
                *time = (*time as f64 * factor).round() as u64;
            }
        }
        let nanoseconds = |time: Duration| time.as_nanos() as u64;
        let suspected_ns = nanoseconds(self.report.suspected_wait);
        let doubt_ns = self.fall_ns.max(suspected_ns / ERROR_OF_ESTIMATE);
        let is_large = doubt_ns > SMALL_DOUBT_NS.max(total_ns / 10);
        Interference {
            retimed: u64::from(self.count().saturating_sub(1)) * self.outcomes.len() as u64,
            waited_ns: nanoseconds(self.report.removed_wait) + suspected_ns,
            doubt_ns: nanoseconds(self.report.uncertainty) + if is_large { doubt_ns } else { 0 },
        }
    }
}

/// An estimate cannot tell a wait of under a fiftieth of the time from none.
fn less_suspected(total_ns: u64, report: RunReport) -> u64 {
    let suspected_ns = report.suspected_wait.as_nanos() as u64;
    total_ns.saturating_sub(if suspected_ns > total_ns / 50 { suspected_ns } else { 0 })
}

fn total_of(outcomes: &[Outcome]) -> u64 {
    outcomes.iter().filter_map(|outcome| outcome.time_ns).fold(0, u64::saturating_add)
}
