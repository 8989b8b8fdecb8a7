//! What a run found on one dataset, in plain sentences.

use super::{Contrast, Factor, Method, Metric, Payoff, effects, payoffs};
use crate::record::{Dataset, Pair, Run, Summary};
use crate::words::{duration, listed};

/// Longer lists are cut short: the tables have them whole.
const MOST_NAMED: usize = 6;

/// A rule of an ablation with its Shapley factors, or else a step between two variants.
pub struct Change {
    pub name: String,
    pub nodes: Factor,
    pub time: Factor,
}

pub fn changes(run: &Run, dataset: &Dataset) -> Vec<Change> {
    if run.plan.ablation.is_some() {
        let rules = effects(run, dataset).into_iter().filter_map(|effect| {
            let [nodes, time] = Metric::ALL.map(|metric| effect.factor(metric, Method::Shapley));
            Some(Change { name: effect.rule.to_owned(), nodes: nodes?, time: time? })
        });
        return rules.collect();
    }
    let steps = payoffs(run, dataset).filter(|payoff| payoff.pair.change != Pair::REFERENCE);
    let named = steps.filter_map(|Payoff { pair, nodes, time, .. }| {
        let [from, to] = [pair.from, pair.to].map(|at| &run.plan.variants[at].name);
        let name = match pair.change.strip_prefix("add ") {
            Some(rule) => format!("{rule} added to {from}"),
            None => format!("{from} → {to}"),
        };
        Some(Change { name, nodes: nodes?, time: time? })
    });
    named.collect()
}

pub fn findings(run: &Run, dataset: &Dataset) -> Vec<String> {
    let most = if run.plan.ablation.is_some() { usize::MAX } else { MOST_NAMED };
    about_changes(&changes(run, dataset), most)
        .into_iter()
        .chain(about_the_fastest(run, dataset))
        .collect()
}

fn about_changes(changes: &[Change], most: usize) -> Vec<String> {
    const HEADINGS: [&str; 7] = [
        "Pays in time",
        "Only saves nodes, and costs time",
        "Saves nodes, with no clear effect on time",
        "Costs time, with no clear saving in nodes",
        "No clear effect",
        "Too few puzzles to be sure",
        "Cannot be judged, as the node cap cut the searches short",
    ];
    let heading_of =
        |Change { nodes, time, .. }: &Change| match (nodes.surely_pays(), time.surely_costs()) {
            _ if time.surely_pays() => 0,
            (true, true) => 1,
            (false, true) => 3,
            _ if time.mark() == "?" || (time.interval().is_some() && !time.mark().is_empty()) => 6,
            _ if time.interval().is_none() => 5,
            (true, false) => 2,
            (false, false) => 4,
        };
    let sentence = |(at, heading): (usize, &str)| {
        let mut those: Vec<&Change> =
            changes.iter().filter(|change| heading_of(change) == at).collect();
        those.sort_by(|a, b| b.time.value.total_cmp(&a.time.value));
        let items = those
            .iter()
            .map(|Change { name, nodes, time }| format!("{name} (time {time}, nodes {nodes})"));
        (!those.is_empty())
            .then(|| format!("{heading}: {}.", some_of(items.collect(), most).join("; ")))
    };
    HEADINGS.into_iter().enumerate().filter_map(sentence).collect()
}

fn about_the_fastest(run: &Run, dataset: &Dataset) -> Option<String> {
    let summaries: Vec<Summary> = run.summaries_of(dataset).collect();
    // A variant that was capped or wrong did less than the whole job.
    let finished =
        (0..summaries.len()).filter(|&at| summaries[at].capped() + summaries[at].faults() == 0);
    let Some(best) = finished.clone().min_by_key(|&at| summaries[at].time()) else {
        return Some(
            "No variant finished every puzzle rightly, so none can be called the fastest.".into(),
        );
    };
    let (name, mean) = (summaries[best].variant(), duration(summaries[best].tally.time.mean()?));
    if summaries.len() == 1 {
        return Some(format!("{name} took {mean} a puzzle."));
    }
    let others = finished.filter(|&at| at != best);
    let factors = others.filter_map(|at| {
        Some((at, Contrast::between(at, best).factor(run, dataset, Metric::Time)?))
    });
    let mut factors: Vec<(usize, Factor)> = factors.collect();
    factors.sort_by(|a, b| a.1.value.total_cmp(&b.1.value));
    let is_close = |factor: &Factor| factor.interval().is_some() && !factor.surely_pays();
    let close = factors.iter().filter(|(_, factor)| is_close(factor));
    let close: Vec<String> = close.map(|&(at, _)| summaries[at].variant().to_owned()).collect();
    let rest = match factors.first() {
        _ if !close.is_empty() => {
            format!(", but it cannot be told apart from {}", listed(some_of(close, MOST_NAMED)))
        }
        Some((at, factor)) if factor.interval().is_none() => {
            format!(
                ": {factor} the speed of {}, on too little data for an interval",
                summaries[*at].variant()
            )
        }
        Some((at, factor)) => format!(": {factor:#} the speed of {}", summaries[*at].variant()),
        None => ", and the only one to finish every puzzle rightly".to_owned(),
    };
    Some(format!("The fastest is {name}, at {mean} a puzzle{rest}."))
}

fn some_of(mut items: Vec<String>, most: usize) -> Vec<String> {
    if items.len() > most {
        let left_out = items.split_off(most - 1).len();
        items.push(format!("{left_out} more"));
    }
    items
}
