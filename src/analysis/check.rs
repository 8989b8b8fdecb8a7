//! Comparing the exact counts of a run with those of its baseline.

use super::{Judgement, Outcome, Verdict, faults};
use crate::record::{Run, Status, Summary};
use crate::words::grouped;

/// `tolerance` is the growth allowed in total nodes and guesses, in percent.
pub fn compare_counts(baseline: &Run, fresh: &Run, tolerance: f64) -> Verdict {
    let mut verdict = Verdict::default();
    let mut improved = false;
    for old in baseline.summaries() {
        let is_same =
            |new: &Summary| (new.dataset(), new.variant()) == (old.dataset(), old.variant());
        let mut comparison = Comparison::default();
        match fresh.summaries().find(is_same) {
            Some(new) => comparison.compare(&old, &new, tolerance),
            None => comparison
                .failures
                .push(format!("the variant `{}` is missing from this build", old.variant.spec)),
        }
        improved |= comparison.improved;
        let (outcome, reasons) = match comparison.failures.is_empty() {
            true => (Outcome::Pass, comparison.remarks),
            false => (Outcome::Fail, comparison.failures),
        };
        let (dataset, variant) = (old.dataset().to_owned(), old.variant().to_owned());
        verdict.judgements.push(Judgement {
            dataset,
            variant,
            measure: "counts",
            outcome,
            reason: reasons.join("; "),
        });
    }
    if improved {
        verdict.notes.push(
            "Some counts fell, or an engine changed: store the new counts with `check --update`."
                .into(),
        );
    }
    verdict
}

#[derive(Default)]
struct Comparison {
    failures: Vec<String>,
    remarks: Vec<String>,
    improved: bool,
}

impl Comparison {
    fn compare(&mut self, old: &Summary, new: &Summary, tolerance: f64) {
        if new.faults() > 0 {
            return self.failures.extend(faults(new).into_iter().take(2));
        }
        let same_revision = old.variant.revision == new.variant.revision;
        // Puzzles that were capped have no count to compare, so the totals match only if none moved.
        if old.capped() == new.capped()
            && (old.capped() == 0 || same_revision && old.nodes() == new.nodes())
        {
            let statuses = Status::ALL
                .iter()
                .map(|&s| (s.name(), old.tally.statuses.of(s), new.tally.statuses.of(s)));
            for (what, was, is) in
                statuses.chain([("solutions", old.tally.solutions, new.tally.solutions)])
            {
                if was != is {
                    self.failures.push(format!(
                        "the solution counts changed: {what} went from {} to {}",
                        grouped(was),
                        grouped(is)
                    ));
                }
            }
        }
        if !same_revision {
            self.improved = true;
            return self.remarks.push(
                "the engine has another revision now, so only its answers were compared".into(),
            );
        }
        if new.capped() > old.capped() {
            self.failures.push(format!(
                "capped puzzles rose from {} to {}",
                grouped(old.capped()),
                grouped(new.capped())
            ));
        }
        self.compare_total("nodes", old.nodes(), new.nodes(), tolerance);
        self.compare_total("guesses", old.guesses(), new.guesses(), tolerance);
        if self.remarks.is_empty() {
            self.remarks.push("the answers are right; it counts no nodes or guesses".into());
        }
    }

    fn compare_total(&mut self, what: &str, old: Option<u64>, new: Option<u64>, tolerance: f64) {
        let Some(old) = old else { return };
        let Some(new) = new else {
            return self
                .failures
                .push(format!("{what} were {}, and are no longer counted", grouped(old)));
        };
        let percent = (new as f64 - old as f64) * 100.0 / old as f64;
        let moved = format!("from {} to {} ({percent:+.2}%)", grouped(old), grouped(new));
        if new == old {
            self.remarks.push(format!("{} {what}, as before", grouped(old)));
        } else if new < old {
            self.improved = true;
            self.remarks.push(format!("{what} fell {moved}"));
        } else if percent <= tolerance {
            self.remarks.push(format!("{what} rose {moved}, within the tolerance"));
        } else {
            self.failures.push(format!("{what} rose {moved}"));
        }
    }
}
