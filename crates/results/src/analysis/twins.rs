//! Outside solvers that search just as a variant of the model does.

use super::{Contrast, Factor, Metric};
use crate::record::{Fingerprint, Pair, Run, Tally};

pub struct Twin<'a> {
    pub solver: &'a str,
    pub variant: &'a str,
    /// `nodes` or `guesses`.
    pub count: &'static str,
    /// Each rule that the run adds to the variant, with its gain in nodes and in our time.
    pub next_rules: Vec<(&'a Pair, [Option<Factor>; 2])>,
}

type FingerprintOf = fn(&Tally) -> Fingerprint;

const COUNTS: [(&str, FingerprintOf); 2] =
    [("nodes", |tally| tally.nodes_fingerprint), ("guesses", |tally| tally.guesses_fingerprint)];

pub fn twins(run: &Run) -> Vec<Twin<'_>> {
    let variants = run.plan.variants.iter().enumerate();
    let others = variants.filter(|(_, other)| other.model().is_none() && other.engine().is_none());
    others.filter_map(|(solver, _)| twin_of(run, solver)).collect()
}

fn twin_of(run: &Run, solver: usize) -> Option<Twin<'_>> {
    let (datasets, variants) = (run.measured(), &run.plan.variants);
    let models = (0..variants.len()).rev().filter(|&at| variants[at].model().is_some());
    let (model, count) = COUNTS.into_iter().find_map(|(count, fingerprint)| {
        let model = models.clone().find(|&model| are_equal(run, solver, model, fingerprint))?;
        Some((model, count))
    })?;
    let adds_rule = |pair: &&Pair| pair.from == model && pair.adds_rules();
    let gains = |pair: &Pair| {
        Metric::ALL.map(|metric| Contrast::between(pair.from, pair.to).over(run, &datasets, metric))
    };
    let next_rules = run.plan.pairs.iter().filter(adds_rule).map(|pair| (pair, gains(pair)));
    Some(Twin {
        solver: &variants[solver].name,
        variant: &variants[model].name,
        count,
        next_rules: next_rules.collect(),
    })
}

fn are_equal(run: &Run, solver: usize, model: usize, fingerprint: FingerprintOf) -> bool {
    let all = || run.measured().into_iter().map(|dataset| &dataset.results);
    // Any solver makes no guess where there is none to make.
    all().any(|results| results.variants[model].guesses > Some(0))
        && all().all(|results| {
            let [own, other] = [solver, model].map(|at| fingerprint(&results.variants[at]));
            own.puzzles == results.puzzles && own == other
        })
}
