//! Which rules pay? A change is a rule, a branching or a setting, judged by all the steps that make it.

use solver::search::RuleSet;

use super::ablation::{Credit, credits_without, faulty_switches, first_and_last};
use super::{
    Change, Conclusion, Contrast, Factor, Method, Metric, Payoff, Standing, credits, leaderboard,
    steps,
};
use crate::record::{Ablation, Dataset, Run, Unfinished};

pub fn changes(run: &Run) -> Vec<Change> {
    let datasets = run.measured();
    match &run.plan.ablation {
        _ if datasets.is_empty() || run.plan.tuning.is_some() => Vec::new(),
        Some(ablation) => rules(run, &datasets, ablation),
        None if run.plan.mixes.is_empty() => steps::changes(run, &datasets),
        None => settings(run, &datasets),
    }
}

/// The fastest variant of an ablation that finished every puzzle, and its rules as bits.
pub fn best_set<'a>(run: &'a Run, datasets: &[&Dataset]) -> Option<(Standing<'a>, u32)> {
    let subsets = &run.plan.ablation.as_ref()?.subsets;
    let ranked = leaderboard(run, datasets).into_iter().filter(|standing| standing.rank.is_some());
    ranked.filter_map(|standing| subsets.get(standing.variant).map(|&set| (standing, set))).next()
}

fn rules(run: &Run, datasets: &[&Dataset], ablation: &Ablation) -> Vec<Change> {
    let best = |datasets: &[&Dataset]| best_set(run, datasets).map(|(_, set)| set);
    let on_dataset = |dataset: &&Dataset| {
        let whole = credits(run, dataset);
        let gains = gains_of_rules(run, dataset, &whole);
        (whole, gains, best(&[dataset]).unwrap_or(0))
    };
    let each: Vec<_> = datasets.iter().map(on_dataset).collect();
    let (best_overall, faulty) = (best(datasets), faulty_switches(run));
    let change = |(rule, word): (usize, &String)| {
        let alone = || each.iter().map(|(all, ..)| all[rule].factor(Metric::Time, Method::AddOne));
        let payoffs = each.iter().zip(alone()).map(|((_, gains, best), alone)| {
            gains[rule][Method::Shapley as usize].checked(alone, best >> rule & 1 == 1)
        });
        let mut payoffs: Vec<Payoff> = payoffs.collect();
        let costs = |payoff: &Payoff| payoff.conclusion == Conclusion::Costs;
        let is_in_best_set = best_overall.is_some_and(|best| best >> rule & 1 == 1);
        if is_in_best_set && payoffs.iter().all(costs) {
            payoffs.iter_mut().for_each(|payoff| payoff.conclusion = Conclusion::Unclear);
        }
        let alone = Factor::geometric_mean(alone());
        let overall = Payoff::over(&payoffs).checked(alone, is_in_best_set);
        let ours = RuleSet::from_word(word).filter(|_| !run.plan.varies_own_solver());
        let subject = ours.map_or(word.as_str(), |rules| rules.phrase());
        let mut change = Change {
            adds_rule: true,
            is_users: ours.is_none(),
            place: word.clone(),
            is_average: ablation.rules.len() > 1,
            overall,
            ..Change::new(subject, payoffs)
        };
        if faulty >> rule & 1 == 1 {
            change.spoil();
        } else if change.is_average {
            let ends = first_and_last(run, ablation, rule, best_overall, faulty).into_iter();
            change.steps = ends.map(|end| step_of_rule(run, datasets, subject, end)).collect();
        }
        change
    };
    ablation.rules.iter().enumerate().map(change).collect()
}

/// Each rule's gain by each `Method`. Where its credit on the `whole` dataset is no bound, it is on the
/// puzzles that every set finished.
pub fn gains_of_rules(run: &Run, dataset: &Dataset, whole: &[Credit]) -> Vec<[Payoff; 3]> {
    let on_rest = unfinished_by_a_set(dataset)
        .map(|unfinished| (credits_without(run, dataset, unfinished), unfinished.puzzles));
    let gain = |rule: usize, method| {
        let of = |credits: &[Credit]| {
            let [nodes, time] = Metric::of(run).map(|metric| credits[rule].factor(metric, method));
            Payoff::new(nodes, time)
        };
        match (of(whole), &on_rest) {
            (gain, Some((rest, left_out))) if !gain.is_known() => {
                Payoff { left_out: *left_out, ..of(rest) }
            }
            (gain, _) => gain,
        }
    };
    (0..whole.len()).map(|rule| Method::ALL.map(|method| gain(rule, method))).collect()
}

/// `None` unless they are some of the puzzles, and not all.
fn unfinished_by_a_set(dataset: &Dataset) -> Option<&Unfinished> {
    let unfinished = &dataset.results.unfinished_by_a_set;
    (1..dataset.results.puzzles).contains(&unfinished.puzzles).then_some(unfinished)
}

fn step_of_rule(
    run: &Run,
    datasets: &[&Dataset],
    subject: &str,
    (contrast, start): (Contrast, String),
) -> Change {
    let on_dataset = |dataset: &&Dataset| {
        let whole = Payoff::of(run, dataset, &contrast);
        let left_out = unfinished_by_a_set(dataset).filter(|_| !whole.is_known());
        left_out.map_or(whole, |left_out| Payoff::without(run, dataset, &contrast, left_out))
    };
    let payoffs = datasets.iter().map(on_dataset).collect();
    Change { adds_rule: true, place: start.clone(), start, ..Change::new(subject, payoffs) }
}

/// Each value of a setting against its first, on average over the other settings.
fn settings(run: &Run, datasets: &[&Dataset]) -> Vec<Change> {
    let mixes = &run.plan.mixes;
    let change = |(setting, value)| {
        let contrast = Contrast::mean_of(&mixes.steps_to(setting, value));
        let payoffs: Vec<Payoff> =
            datasets.iter().map(|dataset| Payoff::of(run, dataset, &contrast)).collect();
        Change {
            is_users: true,
            place: format!("in place of {}", mixes.assignment(setting, 0)),
            is_average: mixes.settings.len() > 1,
            ..Change::new(&mixes.assignment(setting, value), payoffs)
        }
    };
    mixes.alternatives().map(change).collect()
}
