//! Comparing the exact counts of a run with those of its baseline.

use std::collections::HashMap;

use messages::words::{counted, grouped};

use super::{Decision, Judgement, Measure, faults};
use crate::record::{Run, Status, Summary};

/// A row for each of the baseline's, and whether new counts should be stored, as some fell or an engine
/// changed. `tolerance` is the growth allowed in total nodes and guesses, in percent.
pub fn compare_counts(
    baseline: &Run,
    fresh: Option<&Run>,
    tolerance: f64,
) -> (Vec<Judgement>, bool) {
    let (mut rows, mut improved) = (Vec::new(), false);
    let limit = baseline.plan.settings.max_solutions;
    let fresh: HashMap<_, _> = fresh
        .into_iter()
        .flat_map(Run::summaries)
        .map(|new| ((new.dataset(), new.variant()), new))
        .collect();
    for old in baseline.summaries() {
        let mut comparison = Comparison::default();
        let new = fresh.get(&(old.dataset(), old.variant()));
        match new {
            Some(new) => comparison.compare(&old, new, limit, tolerance),
            None => comparison
                .failures
                .push(format!("the variant `{}` is missing from this build", old.variant.spec)),
        }
        improved |= comparison.improved;
        let (decision, reasons) = match comparison.failures.is_empty() {
            true => (Decision::Pass, comparison.remarks),
            false => (Decision::Fail, comparison.failures),
        };
        let row = Judgement::new(old.dataset(), old.variant(), Measure::Counts);
        let took = std::time::Duration::from_nanos(new.map_or(0, |new| new.tally.time.total));
        rows.push(Judgement { decision, reason: reasons.join("; "), took, ..row });
    }
    (rows, improved)
}

#[derive(Default)]
struct Comparison {
    failures: Vec<String>,
    remarks: Vec<String>,
    improved: bool,
}

impl Comparison {
    fn compare(&mut self, old: &Summary, new: &Summary, limit: u64, tolerance: f64) {
        if new.faults() > 0 {
            return self.failures.extend(faults(&[*new]).into_iter().take(2));
        }
        if new.capped() > old.capped() {
            let (was, is) = (grouped(old.capped()), grouped(new.capped()));
            self.failures.push(format!("capped puzzles rose from {was} to {is}"));
        }
        let same_revision = old.holds_for(new.variant.revision);
        // The same search is capped on the same puzzles. Another may be capped on others.
        let same_search = same_revision
            && old.nodes().is_some()
            && (old.nodes(), old.capped()) == (new.nodes(), new.capped());
        let unknown = if same_search { [0, 0] } else { [old.capped(), new.capped()] };
        self.compare_answers(old, new, unknown, limit);
        if !same_revision {
            self.improved = true;
            return self.remarks.push(
                "the engine has another revision now, so only its answers were compared".into(),
            );
        }
        self.compare_total("nodes", old.nodes(), new.nodes(), tolerance);
        self.compare_total("guesses", old.guesses(), new.guesses(), tolerance);
        if old.nodes().or(old.guesses()).is_none() {
            self.remarks.push("the answers are right; it counts no nodes or guesses".into());
        }
    }

    /// Each side has `unknown` puzzles that could have any count. They must explain every difference.
    fn compare_answers(&mut self, old: &Summary, new: &Summary, unknown: [u64; 2], limit: u64) {
        let finished = [Status::Unique, Status::Multiple, Status::Solved, Status::Unsolvable];
        let statuses =
            finished.map(|s| (s.name(), old.tally.statuses.of(s), new.tally.statuses.of(s)));
        let mut changed = |what: &str, was: u64, is: u64| {
            let (was, is) = (grouped(was), grouped(is));
            self.failures
                .push(format!("the solution counts changed: {what} went from {was} to {is}"));
        };
        let gained: u64 = statuses.iter().map(|&(_, was, is)| is.saturating_sub(was)).sum();
        if gained > unknown[0] {
            let moved = statuses.into_iter().filter(|(_, was, is)| was != is);
            moved.for_each(|(what, was, is)| changed(what, was, is));
        }
        let (was, is) = (old.tally.solutions, new.tally.solutions);
        if was.abs_diff(is) > unknown[usize::from(is < was)].saturating_mul(limit) {
            changed("solutions", was, is);
        }
        if unknown[0] > 0 {
            let puzzles = counted(unknown[0], "puzzle");
            self.remarks
                .push(format!("the baseline has no solution count for {puzzles} that it capped"));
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
