//! Which variants of a run are compared with which.

use results::record::{Ablation, Mixes, Pair, Step};
use solver::grid::members;
use solver::search::{Model, RuleSet};

use super::{Variant, Words};

/// Each two variants that are one word apart, then every other variant against the reference.
pub fn pairs(variants: &[Variant], reference: usize) -> Vec<Pair> {
    let positions = || 0..variants.len();
    let all = positions().flat_map(|to| positions().map(move |from| (from, to)));
    let steps = all.filter_map(|(from, to)| {
        let [before, after] = [variants[from].words()?, variants[to].words()?];
        let is_new = |name: &&&str| !before.user_rules.contains(name);
        let change = match Vec::from_iter(after.user_rules.iter().filter(is_new))[..] {
            [] if after.user_rules == before.user_rules => change(&before, &after, from < to)?,
            [name]
                if (after.model, after.branching) == (before.model, before.branching)
                    && after.user_rules.len() == before.user_rules.len() + 1 =>
            {
                Step::Switch((*name).to_owned())
            }
            _ => return None,
        };
        Some(Pair { change, from, to })
    });
    let others = positions().filter(|&from| from != reference);
    let against = others.map(|from| Pair { change: Step::Reference, from, to: reference });
    steps.chain(against).collect()
}

/// Each two builds of the user's solver that are one switch apart, or one setting.
pub fn own_steps(ablation: Option<&Ablation>, mixes: &Mixes) -> Vec<Pair> {
    let mut all = Vec::new();
    if let Some(Ablation { rules, subsets, .. }) = ablation.filter(|ablation| ablation.has_switches)
    {
        for (to, &with) in subsets.iter().enumerate() {
            all.extend(members(with).filter_map(|switch| {
                let from = subsets.iter().position(|&without| without == with ^ 1 << switch)?;
                Some(Pair { change: Step::Switch(rules[switch].clone()), from, to })
            }));
        }
    }
    for (setting, value) in mixes.alternatives() {
        let pair =
            |(from, to)| Pair { change: Step::Set(mixes.assignment(setting, value)), from, to };
        all.extend(mixes.steps_to(setting, value).into_iter().map(pair));
    }
    all
}

/// A change of branching has no direction of its own, so it goes the way of the plan.
fn change(before: &Words, after: &Words, in_plan_order: bool) -> Option<Step> {
    let (from, to) = (before.model, after.model);
    // Beside a rule with no vector form, the word `general` only keeps both on one search.
    let has_no_vector_form = !(from.rules | to.rules).fits_vectors();
    let [from, to] =
        [from, to].map(|model| Model { general: model.general && !has_no_vector_form, ..model });
    if before.branching != after.branching {
        let only_that = Model { branching: to.branching, ..from } == to && in_plan_order;
        return only_that
            .then(|| Step::Branch { from: before.branching.into(), to: after.branching.into() });
    }
    if from.general != to.general {
        return None;
    }
    if from.rescan || to.rescan {
        return (from.rescan && Model { rescan: false, ..from } == to).then_some(Step::DropRescan);
    }
    let added = (to.rules.includes(from.rules)).then(|| to.rules - from.rules)?;
    RuleSet::vocabulary().any(|(_, rules)| rules == added).then_some(Step::AddRules(added))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_word_apart_means_one_rule_alias_branching_or_rescan() {
        let names = ["first+rescan", "first", "mrv", "mrv+singles", "mrv+singles+locked", "lanes"];
        let variants = names.map(|name| Variant::parse(name).unwrap());
        let found: Vec<_> =
            pairs(&variants, 5).into_iter().map(|p| (p.from, p.to, p.change.to_string())).collect();
        let steps = [
            (0, 1, "drop rescan"),
            (1, 2, "branch first to mrv"),
            (2, 3, "add singles"),
            (3, 4, "add locked"),
        ];
        let expected = steps.into_iter().chain((0..5).map(|from| (from, 5, "reference")));
        assert_eq!(
            found,
            expected.map(|(from, to, change)| (from, to, change.to_owned())).collect::<Vec<_>>()
        );
    }
}
