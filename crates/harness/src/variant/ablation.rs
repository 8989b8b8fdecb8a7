//! Which subsets of the rules an ablation runs.

use std::collections::BTreeSet;

use corpus::error::{Result, bail, suggestion};
use results::record::Ablation;
use solver::grid::members;
use solver::random::{Purpose, Rng};
use solver::search::RuleSet;

use super::{Implementation, Variant};

const MAX_RULES_EXACT: usize = 8;
/// Sampling stops before it needs more variants than the largest exact ablation.
pub(super) const MAX_VARIANTS: usize = 1 << MAX_RULES_EXACT;

pub fn design_ablation(
    base: &str,
    words: &[String],
    seed: u64,
) -> Result<(Vec<Variant>, Ablation)> {
    let Some(base) = Variant::parse(base)?.model() else {
        bail!(
            "--base must be a variant of the search model, such as mrv+singles; `{base}` takes no rules"
        )
    };
    let (mut rules, mut names, mut taken) = (Vec::new(), Vec::new(), base.rules);
    for word in words.iter().map(|word| word.trim()) {
        let Some(rule) = RuleSet::from_word(word) else {
            let instead = suggestion(word, RuleSet::vocabulary().map(|(word, _)| word));
            bail!("`{word}` is not a rule; {instead}");
        };
        if rule - taken != rule {
            bail!(
                "--rules cannot have `{word}`: it overlaps the base `{base}`, or a rule before it"
            );
        }
        taken = taken | rule;
        rules.push(rule);
        names.push(word.to_owned());
    }
    let model_of =
        |subset: u32| base.with(members(subset).fold(RuleSet::NONE, |all, at| all | rules[at]));
    let full = (1 << rules.len()) - 1;
    if let Err(cause) = model_of(full) {
        bail!("the base `{base}` with all of --rules is not allowed: {cause}");
    }

    let ablation =
        choose_subsets(base.to_string(), names, |&subset| model_of(subset).is_ok(), seed);
    let models = ablation.subsets.iter().filter_map(|&subset| model_of(subset).ok());
    Ok((models.map(|model| Implementation::Model(model).into()).collect(), ablation))
}

/// All that are allowed, or of many rules a sample. The smallest come first.
pub(super) fn choose_subsets(
    base: String,
    rules: Vec<String>,
    is_allowed: impl Fn(&u32) -> bool,
    seed: u64,
) -> Ablation {
    let (mut subsets, orders): (Vec<u32>, _) = if rules.len() <= MAX_RULES_EXACT {
        ((0..1 << rules.len()).filter(is_allowed).collect(), None)
    } else {
        let (subsets, orders) = sample_orders(rules.len(), is_allowed, seed);
        (subsets.into_iter().collect(), Some(orders))
    };
    subsets.sort_by_key(|subset| (subset.count_ones(), *subset));
    Ablation { base, rules, subsets, orders, has_switches: false }
}

/// Uniform draws from the allowed orders, with the subsets that they and the other methods need.
fn sample_orders(
    rules: usize,
    is_allowed: impl Fn(&u32) -> bool,
    seed: u64,
) -> (BTreeSet<u32>, Vec<Vec<usize>>) {
    let full = (1 << rules) - 1;
    let ends = (0..rules).flat_map(|rule| [1 << rule, full ^ 1 << rule]).chain([0, full]);
    let mut subsets: BTreeSet<u32> = ends.filter(&is_allowed).collect();
    let mut orders = Vec::new();
    let mut rng = Rng::new(Purpose::RuleOrder, seed, [0, 0]);
    let mut order: Vec<usize> = (0..rules).collect();
    while subsets.len() + rules <= MAX_VARIANTS && orders.len() < MAX_VARIANTS {
        rng.shuffle(&mut order);
        let steps = order.iter().scan(0, |subset, rule| {
            *subset |= 1 << rule;
            Some(*subset)
        });
        if steps.clone().all(|subset| is_allowed(&subset)) {
            subsets.extend(steps);
            orders.push(order.clone());
        }
    }
    (subsets, orders)
}
