//! How far does logic go? The share of each dataset that a variant finishes with no guess.

use crate::record::{Dataset, Run, StoredVariant};

pub struct Reach<'a> {
    pub variant: &'a StoredVariant,
    /// By dataset, and their mean.
    pub shares: Vec<f64>,
    pub mean: f64,
}

/// In the order of the plan, for each variant that counts its guesses and has no faults.
pub fn logic<'a>(run: &'a Run, datasets: &[&Dataset]) -> Vec<Reach<'a>> {
    let reach = |(at, variant): (usize, &'a StoredVariant)| {
        let share = |dataset: &&Dataset| {
            let tally = &dataset.results.variants[at];
            tally.guesses.map(|_| tally.no_guess as f64 / dataset.results.puzzles as f64)
        };
        let shares: Vec<f64> = datasets.iter().map(share).collect::<Option<_>>()?;
        let mean = shares.iter().sum::<f64>() / shares.len() as f64;
        Some(Reach { variant, shares, mean })
    };
    let all = run.plan.variants.iter().enumerate();
    all.filter(|&(at, variant)| !run.is_faulty(at) && !variant.is_control())
        .filter_map(reach)
        .collect()
}
