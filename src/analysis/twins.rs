//! Outside solvers that search just as a variant of the model does.

use super::{Contrast, Factor, Metric};
use crate::record::{Pair, Run, StoredVariant};
use crate::search::Model;

pub struct Twin<'a> {
    pub solver: &'a str,
    pub variant: &'a str,
    /// `nodes` or `guesses`.
    pub count: &'static str,
    /// Each rule that the run adds to the variant, with its gain in nodes and in our time.
    pub next_rules: Vec<(&'a Pair, [Option<Factor>; 2])>,
}

pub fn twins(run: &Run) -> Vec<Twin<'_>> {
    let (datasets, variants) = (run.measured(), &run.plan.variants);
    let is_model =
        |variant: &StoredVariant| variant.launch.is_none() && variant.spec.parse::<Model>().is_ok();
    let are_equal = |solver: usize, model: usize, count: usize| {
        let of = |variant: usize| {
            datasets
                .iter()
                .map(move |dataset| (&dataset.results.variants[variant], dataset.results.puzzles))
        };
        // Any solver makes no guess where there is none to make.
        of(model).any(|(tally, _)| tally.guesses > Some(0))
            && of(solver).zip(of(model)).all(|((own, puzzles), (other, _))| {
                own.fingerprints[count].puzzles == puzzles
                    && own.fingerprints[count] == other.fingerprints[count]
            })
    };
    let twin = |solver: usize| {
        let mut ways =
            (0..2).flat_map(|count| (0..variants.len()).rev().map(move |model| (model, count)));
        let (model, count) = ways.find(|&(model, count)| {
            is_model(&variants[model]) && are_equal(solver, model, count)
        })?;
        let added = run
            .plan
            .pairs
            .iter()
            .filter(|pair| pair.from == model && pair.change.starts_with("add "));
        let gains = |pair: &Pair| {
            Metric::ALL
                .map(|metric| Contrast::between(pair.from, pair.to).over(run, &datasets, metric))
        };
        Some(Twin {
            solver: &variants[solver].name,
            variant: &variants[model].name,
            count: ["nodes", "guesses"][count],
            next_rules: added.map(|pair| (pair, gains(pair))).collect(),
        })
    };
    (0..variants.len())
        .filter(|&at| !is_model(&variants[at]) && variants[at].revision.is_none())
        .filter_map(twin)
        .collect()
}
