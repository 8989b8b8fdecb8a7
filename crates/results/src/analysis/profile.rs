//! Dolan and Moré's performance profile, on the stored sample of puzzles.

use crate::record::{Run, Sampled};

/// This bounds the size of a chart over many datasets.
const MAX_PUZZLES: usize = 1500;

/// The sampled puzzles, each with its position among `Run::measured`.
pub fn sampled_puzzles(run: &Run) -> Vec<(usize, &Sampled)> {
    let datasets = run.measured().into_iter().enumerate();
    let all: Vec<_> = datasets
        .flat_map(|(at, dataset)| dataset.results.sample.iter().map(move |puzzle| (at, puzzle)))
        .collect();
    let stride = all.len().div_ceil(MAX_PUZZLES).max(1);
    all.into_iter().step_by(stride).collect()
}

/// Each puzzle's best time is that of the virtual best solver: whichever variant is fastest on it.
pub struct Profile<'a> {
    puzzles: Vec<(&'a Sampled, Option<u64>)>,
}

impl<'a> Profile<'a> {
    /// Variants that are timed only by batch take no part.
    pub fn of(run: &'a Run) -> Self {
        let variants = &run.plan.variants;
        let timed = || (0..variants.len()).filter(|&at| variants[at].abilities.times_each_puzzle());
        let best = |puzzle: &Sampled| timed().filter_map(|at| puzzle.time_to_finish(at)).min();
        let sample = sampled_puzzles(run).into_iter();
        Self { puzzles: sample.map(|(_, puzzle)| (puzzle, best(puzzle))).collect() }
    }

    pub fn puzzles(&self) -> usize {
        self.puzzles.len()
    }

    pub fn finished_by_any(&self) -> usize {
        self.puzzles.iter().filter(|(_, best)| best.is_some()).count()
    }

    /// The variant's time ÷ the best, ascending, for each puzzle that it finished.
    pub fn ratios(&self, variant: usize) -> Vec<f64> {
        let mut ratios: Vec<f64> = self.times(variant).map(|(own, best)| own / best).collect();
        ratios.sort_by(f64::total_cmp);
        ratios
    }

    /// The variant's total time ÷ the virtual best solver's, on the puzzles that it finished.
    pub fn headroom(&self, variant: usize) -> f64 {
        let (own, best) =
            self.times(variant).fold((0.0, 0.0), |sum, each| (sum.0 + each.0, sum.1 + each.1));
        own / best
    }

    fn times(&self, variant: usize) -> impl Iterator<Item = (f64, f64)> {
        let both = move |&(puzzle, best): &(&Sampled, Option<u64>)| {
            Some((puzzle.time_to_finish(variant)? as f64, best? as f64))
        };
        self.puzzles.iter().filter_map(both)
    }
}
