//! Outside solvers that search just as a variant of the model does.

use super::{Metric, Payoff};
use crate::record::{Dataset, Difference, Fingerprint, Pair, Run, Tally};

pub struct Twin<'a> {
    pub solver: &'a str,
    pub variant: &'a str,
    /// `nodes` or `guesses`.
    pub count: &'static str,
    /// Each rule that the run adds to the variant, with its gain in nodes and in our time.
    pub next_rules: Vec<(&'a Pair, Payoff)>,
}

/// A solver whose counts are near a variant's, and not equal to them.
pub struct NearTwin<'a> {
    pub solver: &'a str,
    pub variant: &'a str,
    pub count: &'static str,
    /// The solver's total ÷ the variant's.
    pub ratio: f64,
    /// On how many puzzles they differ.
    pub puzzles: u64,
    pub first: (&'a Dataset, &'a Difference),
}

/// Totals within this factor of each other are near.
const NEAR: f64 = 1.25;

type FingerprintOf = fn(&Tally) -> Fingerprint;

const COUNTS: [(&str, FingerprintOf); 2] =
    [("nodes", |tally| tally.nodes_fingerprint), ("guesses", |tally| tally.guesses_fingerprint)];

pub fn twins(run: &Run) -> Vec<Twin<'_>> {
    let variants = run.plan.variants.iter().enumerate();
    let others = variants.filter(|(_, other)| other.is_foreign());
    others.filter_map(|(solver, _)| twin_of(run, solver)).collect()
}

pub fn near_twins(run: &Run) -> Vec<NearTwin<'_>> {
    let variants = 0..run.plan.variants.len();
    let nearest = |solver: usize| {
        let near = variants.clone().filter_map(|model| near_twin(run, solver, model));
        near.min_by_key(|twin| twin.puzzles).filter(|_| twin_of(run, solver).is_none())
    };
    variants.clone().filter_map(nearest).collect()
}

fn near_twin(run: &Run, solver: usize, model: usize) -> Option<NearTwin<'_>> {
    let datasets = run.measured();
    let mut differences = datasets.iter().filter_map(|&dataset| {
        Some((dataset, dataset.results.variants[solver].differences.get(&model)?))
    });
    let first = differences.next()?;
    let has_nodes = run.summary(first.0, solver).nodes().is_some();
    let total = |variant: usize| {
        let summaries = datasets.iter().map(|dataset| run.summary(dataset, variant));
        summaries
            .map(
                |summary| Some(if has_nodes { summary.nodes() } else { summary.guesses() }? as f64),
            )
            .sum::<Option<f64>>()
    };
    let ratio =
        Some(total(solver)? / total(model)?).filter(|ratio| (1.0 / NEAR..=NEAR).contains(ratio))?;
    Some(NearTwin {
        solver: &run.plan.variants[solver].name,
        variant: &run.plan.variants[model].name,
        count: if has_nodes { "nodes" } else { "guesses" },
        ratio,
        puzzles: differences
            .fold(first.1.puzzles, |sum, (_, more)| sum.saturating_add(more.puzzles)),
        first,
    })
}

fn twin_of(run: &Run, solver: usize) -> Option<Twin<'_>> {
    let variants = &run.plan.variants;
    let models = (0..variants.len()).rev().filter(|&at| variants[at].model().is_some());
    let (model, count) = COUNTS.into_iter().find_map(|(count, fingerprint)| {
        let model = models.clone().find(|&model| are_equal(run, solver, model, fingerprint))?;
        Some((model, count))
    })?;
    let adds_rule = |pair: &&Pair| pair.from == model && pair.adds_rules();
    let gains = |pair: &Pair| Payoff::between(run, pair.from, pair.to, Metric::Nodes);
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
