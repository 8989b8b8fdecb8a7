//! Which puzzles a slowdown lies in.
//!
//! Each puzzle is timed by several processes. Noise and pauses fall on other puzzles in each, so a loss that
//! belongs to a puzzle is one that is still there in its least times.

use messages::words::{counted, grouped};

/// Puzzles are "a few" if they are at most this share of all, and make at least that share of the loss.
const FEW: f64 = 0.2;
const MOST_OF_THE_LOSS: f64 = 0.8;
/// Beyond this share, the rest of a loss is the noise of the other puzzles.
const ALL_OF_THE_LOSS: f64 = 0.95;
/// Of a loss that is spread, so many puzzles are kept.
const MAX_KEPT: usize = 100;

/// One puzzle's nanoseconds, on the old side and on the new.
#[derive(Clone, Copy, Default)]
pub struct PuzzleTimes {
    timings: u32,
    pub least: [f64; 2],
    total: [f64; 2],
}

pub struct Losses {
    /// Whether the loss is spread or lies in a few puzzles.
    pub sentence: String,
    /// The positions of the puzzles that surely lost most, worst first.
    pub worst: Vec<usize>,
}

impl PuzzleTimes {
    pub fn add(&mut self, times: [f64; 2]) {
        for (side, time) in times.into_iter().enumerate() {
            self.least[side] = if self.timings == 0 { time } else { self.least[side].min(time) };
            self.total[side] += time;
        }
        self.timings += 1;
    }

    fn mean(&self, side: usize) -> f64 {
        self.total[side] / f64::from(self.timings)
    }

    fn loss(&self) -> f64 {
        self.least[1] - self.least[0]
    }
}

impl Losses {
    /// For a new side that is known to be slower. `None` if the puzzles were not timed twice.
    pub fn of(times: &[PuzzleTimes]) -> Option<Self> {
        let mut worst = Vec::from_iter((0..times.len()).filter(|&at| times[at].timings > 1));
        let sum = |those: &[usize], of: fn(&PuzzleTimes) -> f64| {
            those.iter().map(|&at| of(&times[at])).sum::<f64>()
        };
        let (count, lasting) = (worst.len(), sum(&worst, PuzzleTimes::loss));
        let (whole, old) =
            (sum(&worst, |each| each.mean(1) - each.mean(0)), sum(&worst, |each| each.least[0]));
        if count < 2 || whole <= 0.0 {
            return None;
        } else if lasting < whole / 2.0 {
            let sentence = "The loss falls on other puzzles in each process, as a pause does, so no puzzle is to blame.";
            return Some(Self { sentence: sentence.to_owned(), worst: Vec::new() });
        }
        // Even at its best, the new side must lose to the old side's usual time.
        worst.retain(|&at| {
            times[at].least[1] > times[at].mean(0)
                && times[at].loss() > times[at].least[0] * lasting / old / 2.0
        });
        worst.sort_by(|&a, &b| times[b].loss().total_cmp(&times[a].loss()));

        let mut few = Vec::from_iter(
            worst
                .iter()
                .copied()
                .filter(|&at| times[at].loss() > times[at].least[0] * lasting / old),
        );
        let mut spare = sum(&few, PuzzleTimes::loss) * (1.0 - ALL_OF_THE_LOSS) / 2.0;
        while let Some(at) = few.pop_if(|at| times[*at].loss() < spare) {
            spare -= times[at].loss();
        }
        let (share, all) =
            (sum(&few, PuzzleTimes::loss) / lasting, counted(count as u64, "puzzle"));
        if few.len() as f64 <= FEW * count as f64 && share >= MOST_OF_THE_LOSS {
            let part = if share >= ALL_OF_THE_LOSS {
                "all".to_owned()
            } else {
                format!("{:.0}%", 100.0 * share)
            };
            let verb = if few.len() == 1 { "makes" } else { "make" };
            return Some(Self {
                sentence: format!(
                    "{} of {all} {verb} {part} of the loss.",
                    grouped(few.len() as u64)
                ),
                worst: few,
            });
        }
        let sentence = format!(
            "The loss is spread: {} of {all} are clearly slower.",
            grouped(worst.len() as u64)
        );
        worst.truncate(MAX_KEPT);
        Some(Self { sentence, worst })
    }
}

#[cfg(test)]
mod tests {
    use solver::samples::rng;

    use super::*;

    /// Puzzle `at` takes the old side `at + 1`, and the new side `factor(at, process)` times that, with 2% of noise.
    fn losses(factor: impl Fn(usize, usize) -> f64) -> Losses {
        let (mut times, mut rng) = (vec![PuzzleTimes::default(); 1000], rng(1));
        for (process, at) in (0..5).flat_map(|process| (0..1000).map(move |at| (process, at))) {
            let noisy =
                |factor: f64| factor * (at + 1) as f64 * (1.0 + rng.below(20) as f64 / 1000.0);
            times[at].add([1.0, factor(at, process)].map(noisy));
        }
        Losses::of(&times).unwrap()
    }

    #[test]
    fn a_loss_lies_in_a_few_puzzles_or_in_all_or_in_none() {
        let tail = losses(|at, _| if at >= 990 { 6.0 } else { 1.0 });
        assert_eq!(tail.sentence, "10 of 1,000 puzzles make all of the loss.");
        assert!(tail.worst.iter().all(|&at| at >= 990));

        let even = losses(|_, _| 1.5);
        assert_eq!(even.sentence, "The loss is spread: 1,000 of 1,000 puzzles are clearly slower.");
        assert!(even.worst[0] > 950);

        let pauses = losses(|at, process| if at % 50 == process { 20.0 } else { 1.0 });
        assert!(pauses.sentence.contains("no puzzle is to blame") && pauses.worst.is_empty());
    }
}
