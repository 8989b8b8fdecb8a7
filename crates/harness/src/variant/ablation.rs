//! Which subsets of the rules an ablation runs.

use std::collections::BTreeSet;

use messages::error::{Result, bail, suggestion};
use results::record::{Ablation, Role};
use solver::grid::members;
use solver::random::{Purpose, Rng};
use solver::search::RuleSet;

use super::{UserFunction, Variant, Words};

/// A subset is the bits of a `u32`.
const MAX_RULES: usize = 31;
const MAX_RULES_EXACT: usize = 8;
/// Sampling stops before it needs more variants than the largest exact ablation.
pub(super) const MAX_VARIANTS: usize = 1 << MAX_RULES_EXACT;

pub fn design_ablation(
    base: &str,
    words: &[String],
    functions: &[UserFunction],
    seed: u64,
) -> Result<(Vec<Variant>, Ablation)> {
    let base_variant = Variant::with_functions(base, functions)?;
    let Some(Words { model, user_rules: theirs_in_base, .. }) = base_variant.words() else {
        bail!(
            "--base must be a variant of the search model, such as mrv+singles; `{base}` takes no rules"
        )
    };
    let base = base_variant.implementation.spec();
    let words = Vec::from_iter(words.iter().map(|word| word.trim().to_owned()));
    let theirs = UserFunction::names(functions, Role::Rule);
    let mut taken = model.rules;
    for (at, word) in words.iter().enumerate() {
        let overlaps = match RuleSet::from_word(word) {
            Some(rule) => {
                let overlaps = rule - taken != rule;
                taken = taken | rule;
                overlaps
            }
            None if theirs.clone().any(|name| name == word) => {
                theirs_in_base.contains(&word.as_str()) || words[..at].contains(word)
            }
            None => {
                let known = theirs.chain(RuleSet::vocabulary().map(|(word, _)| word));
                bail!("`{word}` is not a rule; {}", suggestion(word, known));
            }
        };
        if overlaps {
            bail!(
                "--rules cannot have `{word}`: it overlaps the base `{base}`, or a rule before it"
            );
        }
    }
    if !(1..=MAX_RULES).contains(&words.len()) {
        bail!("an ablation needs at least one rule, and at most {MAX_RULES}");
    }
    let variant_of = |subset: u32| {
        let spec = members(subset).fold(base.clone(), |spec, at| spec + "+" + &words[at]);
        Variant::with_functions(&spec, functions)
    };
    if let Err(cause) = variant_of((1 << words.len()) - 1) {
        bail!("the base `{base}` with all of --rules is not allowed: {cause}");
    }
    let ablation =
        choose_subsets(base.clone(), words.clone(), |&subset| variant_of(subset).is_ok(), seed);
    let variants = ablation.subsets.iter().map(|&subset| variant_of(subset));
    Ok((variants.collect::<Result<_>>()?, ablation))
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
