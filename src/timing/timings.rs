//! Several timings of one turn, boiled down to one time for each puzzle.
//!
//! Interference only ever adds time, so the least is kept. A puzzle that is truly slow is slow each
//! time.

use std::time::Duration;

use super::Waits;
use crate::solver::{Outcome, Timing};

/// Doubt beyond this many timings stays, and is reported.
const MOST_TIMINGS: u32 = 5;
const TIMINGS_IF_WAITED: u32 = 3;
/// An estimated wait is taken to be right to within this part of it.
const ERROR_OF_ESTIMATE: u64 = 4;
/// A turn that took longer is not worth repeating: a stall is a small part of it.
const LONG_TURN_NS: u64 = 1_000_000_000;
/// Doubt is ignored below this, and below a tenth of the turn's time.
const SMALL_DOUBT_NS: u64 = 100_000;
/// A puzzle that takes this long, and more than all others of its turn, may have met a stall.
const SPIKE_NS: u64 = 1_000_000;

#[derive(Clone, Debug, Default)]
pub struct Timings {
    count: u32,
    /// The sum of the times kept.
    kept_ns: u64,
    /// The least that any timing came to, less the wait suspected in it. `None` once one had no wait.
    cleanest_ns: Option<u64>,
    /// How much the latest timing lowered `kept_ns`.
    fall_ns: u64,
    /// Times that repeat exactly are not from a clock, and hold no wait.
    have_varied: bool,
    has_spike: bool,
    has_failure: bool,
    removed: Duration,
    unsure: Duration,
}

impl Timings {
    pub fn first(outcomes: &[Outcome], waits: Waits) -> Self {
        let (mut kept_ns, mut longest, mut has_failure) = (0, 0, false);
        for outcome in outcomes {
            kept_ns += time_of(outcome);
            longest = longest.max(time_of(outcome));
            has_failure |= outcome.has_failed();
        }
        Self {
            count: 1,
            kept_ns,
            cleanest_ns: less_suspected(kept_ns, waits),
            has_spike: outcomes.len() > 1 && longest > SPIKE_NS.max(kept_ns / 2),
            has_failure,
            removed: waits.removed,
            unsure: waits.unsure,
            ..Self::default()
        }
    }

    /// Lowers the times of `kept` where those of `again` are less.
    pub fn add(&mut self, kept: &mut [Outcome], again: &[Outcome], waits: Waits, timing: Timing) {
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
            self.cleanest_ns.zip(less_suspected(total, waits)).map(|(a, b)| a.min(b));
        self.has_spike = false;
    }

    pub fn count(&self) -> u32 {
        self.count
    }

    pub fn kept_ns(&self) -> u64 {
        self.kept_ns
    }

    /// Whether the turn is due another timing, if `planned` were planned.
    pub fn wants_another(&self, planned: u32) -> bool {
        let wanted = if self.has_spike || self.is_large(self.fall_ns) {
            MOST_TIMINGS
        } else if self.is_large(self.suspected_ns()) {
            TIMINGS_IF_WAITED
        } else {
            1
        };
        let wanted = wanted.max(planned);
        self.can_repeat() && self.count < wanted && self.kept_ns < LONG_TURN_NS
    }

    /// A crash or a time-out is not brought on again.
    pub fn can_repeat(&self) -> bool {
        !self.has_failure
    }

    /// How much of the time kept may be wrong.
    pub fn doubt_ns(&self) -> u64 {
        let doubt = self.fall_ns.max(self.suspected_ns() / ERROR_OF_ESTIMATE);
        self.unsure.as_nanos() as u64 + if self.is_large(doubt) { doubt } else { 0 }
    }

    fn is_large(&self, part_ns: u64) -> bool {
        part_ns > SMALL_DOUBT_NS.max(self.kept_ns / 10)
    }

    /// Takes out the wait that no timing escaped, and returns all that was taken out of the turn.
    pub fn settle(&self, kept: &mut [Outcome]) -> Duration {
        let is_from_a_clock = self.have_varied || self.kept_ns >= LONG_TURN_NS;
        let suspected = self.suspected_ns();
        if suspected == 0 || !is_from_a_clock || self.has_failure {
            return self.removed;
        }
        let share = 1.0 - suspected as f64 / self.kept_ns as f64;
        for time in kept.iter_mut().filter_map(|outcome| outcome.time_ns.as_mut()) {
            *time = (*time as f64 * share).round() as u64;
        }
        self.removed + Duration::from_nanos(suspected)
    }

    fn suspected_ns(&self) -> u64 {
        let repeats_exactly = self.count > 1 && !self.have_varied;
        let cleanest = self.cleanest_ns.filter(|_| !repeats_exactly);
        cleanest.map_or(0, |cleanest| self.kept_ns.saturating_sub(cleanest))
    }
}

/// `None` if the wait is under a fiftieth of the time, which an estimate cannot tell from none.
fn less_suspected(total_ns: u64, waits: Waits) -> Option<u64> {
    let suspected = waits.suspected.as_nanos() as u64;
    (suspected > total_ns / 50).then(|| total_ns.saturating_sub(suspected))
}

fn time_of(outcome: &Outcome) -> u64 {
    outcome.time_ns.unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each timing is the puzzles' milliseconds and the suspected wait. It gives the final times
    /// and doubt, and whether another timing was wanted after each.
    fn boil(timing: Timing, timings: &[(&[u64], u64)]) -> (Vec<u64>, u64, Vec<bool>) {
        let timed = |&ms: &u64| Outcome::new(0, None).with_time(Duration::from_millis(ms));
        let mut each = timings.iter().map(|&(times, wait)| {
            let waits = Waits { suspected: Duration::from_millis(wait), ..Waits::default() };
            (times.iter().map(timed).collect::<Vec<_>>(), waits)
        });
        let (mut kept, waits) = each.next().unwrap();
        let mut all = Timings::first(&kept, waits);
        let mut wanted = vec![all.wants_another(1)];
        for (again, waits) in each {
            all.add(&mut kept, &again, waits, timing);
            wanted.push(all.wants_another(1));
        }
        all.settle(&mut kept);
        let times = kept.iter().map(|outcome| time_of(outcome) / 1_000_000).collect();
        (times, all.doubt_ns() / 1_000_000, wanted)
    }

    #[test]
    fn a_stall_drops_out_and_a_slow_puzzle_stays() {
        let stalled = boil(Timing::Each, &[(&[1, 50, 1], 0), (&[9, 1, 1], 0), (&[1, 1, 1], 0)]);
        assert_eq!(stalled, (vec![1, 1, 1], 0, vec![true, true, false]));
        let slow = boil(Timing::Each, &[(&[1, 50, 1], 0), (&[1, 51, 1], 0)]);
        assert_eq!(slow, (vec![1, 50, 1], 0, vec![true, false]));
    }

    #[test]
    fn shares_of_a_batch_are_kept_together() {
        assert_eq!(boil(Timing::Shared, &[(&[4, 4, 4], 0), (&[6, 1, 4], 0)]).0, [6, 1, 4]);
    }

    #[test]
    fn a_wait_that_no_timing_escapes_is_taken_out_and_stays_in_doubt() {
        let busy = boil(Timing::Batch, &[(&[30, 30], 40), (&[31, 31], 42)]);
        assert_eq!(busy, (vec![10, 10], 10, vec![true, true]));
    }

    #[test]
    fn times_that_repeat_exactly_are_left_alone() {
        let made_up = boil(Timing::Each, &[(&[30, 30], 40), (&[30, 30], 40)]);
        assert_eq!(made_up, (vec![30, 30], 0, vec![true, false]));
    }
}
