//! Judging what a solver costs apart from its puzzles: its start-up, and its memory.

use messages::words::{duration, megabytes};

use super::{Decision, Judgement, Measure};
use crate::record::Observed;

type Overhead = (Measure, &'static str, fn(&Observed) -> Option<u64>, fn(f64) -> String, u64);

/// A row fails only if it has doubled, and has also grown by the last of these.
const OVERHEADS: [Overhead; 2] = [
    (Measure::Startup, "start-up", |side| side.startup_ns, duration, 50_000_000),
    (Measure::Memory, "peak memory", |side| side.peak_memory_bytes, megabytes, 20_000_000),
];

/// A row for each that was seen of both sides. `row` says whose they are.
pub fn overheads([old, new]: &[Observed; 2], row: &Judgement) -> Vec<Judgement> {
    let judge = |(measure, what, figure, show, allowed): Overhead| {
        let (old, new) = figure(old).zip(figure(new))?;
        let mut reason = format!("{what} was {}, and is {}", show(old as f64), show(new as f64));
        let has_grown = new >= 2 * old && new - old > allowed;
        if has_grown {
            let allowed = show(allowed as f64).replace(".0", "");
            reason += &format!(": more than doubled, and by over {allowed}");
        }
        let decision = if has_grown { Decision::Fail } else { Decision::Pass };
        Some(Judgement { measure, decision, reason, figures: Some([old, new]), ..row.clone() })
    };
    OVERHEADS.into_iter().filter_map(judge).collect()
}
