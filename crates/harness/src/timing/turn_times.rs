//! Several timings of one turn, boiled down to one time for each puzzle.
//!
//! Interference only ever adds time, so the least is kept. A puzzle that is truly slow is slow each
//! time.

use std::time::Duration;

use results::record::{Interference, Timing};

use super::{Outcome, RunReport};

/// An estimated wait is taken to be right to within this part of it.
const ERROR_OF_ESTIMATE: u64 = 4;
/// Doubt is ignored below this, and below a tenth of the turn's time.
const SMALL_DOUBT_NS: u64 = 100_000;

#[derive(Clone, Debug, Default)]
pub struct TurnTimes {
    count: u32,
    /// The sum of the times kept.
    kept_ns: u64,
    /// The least that any timing came to, less the wait suspected in it. `None` once one had no wait.
    cleanest_ns: Option<u64>,
    /// How much the latest timing lowered `kept_ns`.
    fall_ns: u64,
    /// Times that repeat exactly are not from a clock, and hold no wait.
    have_varied: bool,
    has_failure: bool,
    removed: Duration,
    uncertainty: Duration,
}

impl TurnTimes {
    pub fn first(outcomes: &[Outcome], report: RunReport) -> Self {
        let kept_ns = outcomes.iter().map(time_of).sum();
        Self {
            count: 1,
            kept_ns,
            cleanest_ns: less_suspected(kept_ns, report),
            has_failure: outcomes.iter().any(Outcome::has_failed),
            removed: report.removed_wait,
            uncertainty: report.uncertainty,
            ..Self::default()
        }
    }

    /// Lowers the times of `kept` where those of `again` are less.
    pub fn add(
        &mut self,
        kept: &mut [Outcome],
        again: &[Outcome],
        report: RunReport,
        timing: Timing,
    ) {
        self.count += 1;
        self.has_failure |= again.iter().any(Outcome::has_failed);
        if self.has_failure {
            return;
        }
        let total: u64 = again.iter().map(time_of).sum();
        self.have_varied |= total != self.kept_ns;
        // A share of a batch means nothing apart from the other shares.
        let is_less = |kept: &Outcome, again: &Outcome| match timing {
            Timing::Each => again.time_ns < kept.time_ns,
            Timing::Shared | Timing::Batch => total < self.kept_ns,
        };
        for (kept, again) in kept.iter_mut().zip(again) {
            // A solver that searches at random must not be credited with its luckiest search.
            if (kept.nodes, kept.guesses) == (again.nodes, again.guesses) && is_less(kept, again) {
                kept.time_ns = again.time_ns;
            }
        }
        let before = std::mem::replace(&mut self.kept_ns, kept.iter().map(time_of).sum());
        self.fall_ns = before.saturating_sub(self.kept_ns);
        self.cleanest_ns =
            self.cleanest_ns.zip(less_suspected(total, report)).map(|(a, b)| a.min(b));
    }

    pub fn count(&self) -> u32 {
        self.count
    }

    /// The turn's time as it will be reported.
    pub fn total_ns(&self) -> u64 {
        self.kept_ns - self.suspected_ns()
    }

    /// A crash or a time-out is not brought on again.
    pub fn has_failure(&self) -> bool {
        self.has_failure
    }

    /// Takes out the wait that no timing escaped, and says what it took to time the turn.
    pub fn finish(&self, kept: &mut [Outcome]) -> Interference {
        let suspected = self.suspected_ns();
        if suspected > 0 {
            let share = 1.0 - suspected as f64 / self.kept_ns as f64;
            for time in kept.iter_mut().filter_map(|outcome| outcome.time_ns.as_mut()) {
                *time = (*time as f64 * share).round() as u64;
            }
        }
        let doubt = self.fall_ns.max(suspected / ERROR_OF_ESTIMATE);
        let is_large = doubt > SMALL_DOUBT_NS.max(self.kept_ns / 10);
        Interference {
            retimed: u64::from(self.count.saturating_sub(1)) * kept.len() as u64,
            waited_ns: self.removed.as_nanos() as u64 + suspected,
            doubt_ns: self.uncertainty.as_nanos() as u64 + if is_large { doubt } else { 0 },
        }
    }

    fn suspected_ns(&self) -> u64 {
        let repeats_exactly = self.count > 1 && !self.have_varied;
        let cleanest = self.cleanest_ns.filter(|_| !repeats_exactly && !self.has_failure);
        cleanest.map_or(0, |cleanest| self.kept_ns.saturating_sub(cleanest))
    }
}

/// `None` if the wait is under a fiftieth of the time, which an estimate cannot tell from none.
fn less_suspected(total_ns: u64, report: RunReport) -> Option<u64> {
    let suspected = report.suspected_wait.as_nanos() as u64;
    (suspected > total_ns / 50).then(|| total_ns.saturating_sub(suspected))
}

fn time_of(outcome: &Outcome) -> u64 {
    outcome.time_ns.unwrap_or(0)
}
