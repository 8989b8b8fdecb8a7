//! Which rules pay, in a few sentences. Each claim names the datasets that bear it out.

use messages::words::{counted, grouped, listed, some_of};
use results::analysis::{
    Bound, Change, Conclusion, Factor, Metric, Standing, best_set, leaderboard, speed_up,
};
use results::record::{Ablation, Dataset, Run};

use crate::document::Element;
use crate::phrases::{self, SPEED, star};

const MAX_NAMED: usize = 2;
const MAX_BEST_SETS: usize = 6;
const MAX_VARYING: usize = 8;
/// A longer answer would push the next one off a phone's first screen.
const MAX_CHARACTERS_ON_PAGE: usize = 600;

/// The answer, and on a page, any exceptions that it has no room for.
pub fn headline(run: &Run, changes: &[&Change], is_page: bool) -> Vec<Element> {
    let datasets = run.measured();
    let mut sentences = Vec::from_iter(largest_gain(changes, &datasets));
    let mut exceptions = Vec::new();
    if let Some(ablation) = &run.plan.ablation {
        sentences.push(about_best_set(run, ablation, changes));
        exceptions.extend(best_set_of_each(run, &datasets));
    } else if !run.plan.mixes.is_empty() {
        sentences.push(about_best_mix(run, &datasets));
    }
    let is_faulty = |change: &&Change| change.overall.conclusion == Conclusion::ChangesAnswers;
    // A fault is sure however few the puzzles are.
    let sure = Vec::from_iter(
        changes.iter().copied().filter(|each| has_intervals(changes) || is_faulty(each)),
    );
    sentences.extend((!sure.is_empty()).then(|| about_each(&sure, &datasets)));
    sentences.extend((sure.len() < changes.len()).then(|| about_counts(run, changes)));
    sentences.extend(about_reason(run, changes));
    exceptions.extend(about_varying(changes, &datasets));
    let whole = [&sentences[..], &exceptions].concat().join(" ");
    if is_page && !exceptions.is_empty() && whole.chars().count() > MAX_CHARACTERS_ON_PAGE {
        return vec![Element::Answer(sentences.join(" ")), Element::Text(exceptions.join(" "))];
    }
    vec![Element::Answer(whole)]
}

/// If not, the answer says that there are too few puzzles, and no figure need say it again.
pub fn has_intervals(changes: &[&Change]) -> bool {
    let gains = changes.iter().flat_map(|change| change.payoffs.iter().chain([&change.overall]));
    gains.filter_map(|gain| gain.time).any(|time| time.interval().is_some())
}

/// What `find` finds over all datasets, or else on the dataset where its factor is largest.
fn overall_or_on_one<T>(
    datasets: &[&Dataset],
    find: impl Fn(Option<usize>) -> Option<(T, Factor)>,
) -> Option<(T, Option<usize>)> {
    let at = |dataset| Some((find(dataset)?, dataset));
    let each = (0..datasets.len()).map(Some).filter_map(at);
    let on_one = || each.max_by(|(a, _), (b, _)| a.1.value.total_cmp(&b.1.value));
    at(None).or_else(on_one).map(|((found, _), dataset)| (found, dataset))
}

/// A gain in time, and then `suffix`: `2.3× faster when added to mrv`.
fn gain(change: &Change, dataset: Option<usize>, suffix: &str) -> Option<String> {
    let payoff = change.on(dataset);
    let figure = phrases::in_words(payoff.time?, SPEED) + star(&payoff);
    Some(if suffix.is_empty() { figure } else { format!("{figure} {suffix}") })
}

fn largest_gain(changes: &[&Change], datasets: &[&Dataset]) -> Option<String> {
    let largest = |dataset| Change::paying_most(changes.iter().copied(), dataset);
    let (change, dataset) = overall_or_on_one(datasets, largest).filter(|_| changes.len() > 1)?;
    let is_over_several = dataset.is_none() && datasets.len() > 1;
    let place = match dataset {
        Some(at) => on(datasets, |each| each == at),
        None => if is_over_several { " over all datasets" } else { "" }.to_owned(),
    };
    let average = if change.is_average || is_over_several { "on average" } else { "" };
    let (subject, figure) = (&change.subject, gain(change, dataset, average)?);
    let mut text = format!("The largest clear gain{place} is from {subject}: {figure}.");
    let steps = changes.iter().flat_map(|change| &change.steps);
    let (step, _) = Change::paying_most(steps.chain([change]), dataset)?;
    if step.subject != *subject {
        let figure = gain(step, dataset, &step.start)?;
        text += &format!(" One step gains more, from {}: {figure}.", step.subject);
    }
    Some(text)
}

/// More search or dearer steps, for the largest gain that can be split, or else the largest loss.
fn about_reason(run: &Run, changes: &[&Change]) -> Option<String> {
    let (datasets, [count, _]) = (run.measured(), Metric::of(run));
    let largest = |dataset, conclusion| {
        let those = changes.iter().filter(|change| change.on(dataset).conclusion == conclusion);
        let split = those.filter_map(|change| {
            let (gain, time) = (change.on(dataset), change.on(dataset).time?);
            Some((
                (change, gain.work(count)?, time),
                if time.value < 1.0 { time.inverse() } else { time },
            ))
        });
        split.max_by(|a, b| a.1.value.total_cmp(&b.1.value))
    };
    let ((change, work, time), dataset) =
        [Conclusion::Pays, Conclusion::Costs].into_iter().find_map(|conclusion| {
            overall_or_on_one(&datasets, |dataset| largest(dataset, conclusion))
        })?;
    let place = dataset.map(|at| on(&datasets, |each| each == at)).unwrap_or_default();
    let is_average = change.is_average || (dataset.is_none() && datasets.len() > 1);
    let average = if is_average { "on average " } else { "" };
    let reason = phrases::change_with_reason(1.0 / time.value, Some(work));
    Some(format!("With {}{place}, it is {average}{reason}.", change.subject))
}

/// The changes that are worth much in one step and little in another, which an average hides.
fn about_varying(changes: &[&Change], datasets: &[&Dataset]) -> Option<String> {
    let each = changes.iter().filter_map(|change| {
        let (ends, dataset) = overall_or_on_one(datasets, |dataset| {
            let ends = change.extremes(dataset)?;
            Some((ends, ends[0].on(dataset).time?))
        })?;
        let [best, worst] = ends
            .map(|end| gain(end, dataset, if end.is_average { "on average" } else { &end.start }));
        let place = dataset.map(|at| on(datasets, |each| each == at)).unwrap_or_default();
        Some(format!("{}{place} ({}, but {})", change.subject, best?, worst?))
    });
    let each = listed(some_of(each.collect::<Vec<_>>(), MAX_VARYING));
    (!each.is_empty()).then(|| format!("The gain varies for {each}."))
}

fn about_best_set(run: &Run, ablation: &Ablation, changes: &[&Change]) -> String {
    let (datasets, base) = (run.measured(), &ablation.base);
    let Some((best, set)) = best_set(run, &datasets) else {
        return "There is no best set, as none finished every puzzle rightly; --max-nodes 0 lifts the cap."
            .into();
    };
    let subject = match ablation.orders {
        None => "The best set".to_owned(),
        Some(_) => {
            let [tried, all] =
                [ablation.subsets.len() as u64, 1 << ablation.rules.len()].map(grouped);
            format!("The best of the {tried} sets tried, out of {all},")
        }
    };
    let added = changes.iter().enumerate().filter(|(rule, _)| set >> rule & 1 == 1);
    let added = listed(added.map(|(_, change)| &change.subject));
    let close = about_ties(&best);
    match speed_up(run, &datasets, 0, best.variant).filter(|_| set != 0) {
        Some(gain) => {
            let gain = phrases::speed_with_interval(gain, base);
            format!("{subject} is {}, which adds {added}: it is {gain}{close}.", best.name)
        }
        None => format!("{subject} is {}, with nothing added{close}.", best.name),
    }
}

fn about_best_mix(run: &Run, datasets: &[&Dataset]) -> String {
    let is_mix =
        |standing: &Standing| standing.rank.is_some() && standing.variant < run.plan.mixes.count();
    let Some(best) = leaderboard(run, datasets).into_iter().find(is_mix) else {
        return "There is no best mix, as none finished every puzzle rightly.".into();
    };
    let gain = speed_up(run, datasets, 0, best.variant).filter(|_| best.variant > 0);
    let first = &run.plan.variants[0].name;
    let gain = gain.map(|gain| format!(": it is {}", phrases::speed_with_interval(gain, first)));
    format!("The best mix is {}{}{}.", best.name, gain.unwrap_or_default(), about_ties(&best))
}

fn about_ties(best: &Standing) -> &'static str {
    if best.is_tied { ", though others are too close to tell from it" } else { "" }
}

/// `None` if the best set over all datasets is the best on each, or tied with it.
fn best_set_of_each(run: &Run, datasets: &[&Dataset]) -> Option<String> {
    let overall = best_set(run, datasets).map(|(best, _)| best.variant);
    let suits = |dataset: &&Dataset| {
        // Solvers that are no set may be ranked ahead of them all.
        let top = best_set(run, &[dataset]).and_then(|(best, _)| best.rank);
        let leads = |standing: &Standing| standing.rank == top && Some(standing.variant) == overall;
        leaderboard(run, &[dataset]).iter().any(leads)
    };
    if datasets.len() == 1 || datasets.iter().all(suits) {
        return None;
    }
    let each = datasets.iter().filter_map(|dataset| {
        Some(format!("{} on {}", best_set(run, &[dataset])?.0.name, dataset.name))
    });
    let each = listed(some_of(each, MAX_BEST_SETS));
    (!each.is_empty()).then(|| format!("By dataset, the best is {each}."))
}

fn about_each(changes: &[&Change], datasets: &[&Dataset]) -> String {
    let mut sorted: Vec<_> =
        changes.iter().map(|&change| (predicate(change, datasets, true), change)).collect();
    sorted.sort_by(|a, b| a.0.cmp(&b.0));
    let clauses = sorted.chunk_by(|a, b| a.0 == b.0).map(|group| {
        let subjects = listed(some_of(group.iter().map(|(_, change)| change.subject.clone()), 6));
        let first = group[0].1;
        format!(
            "{subjects} {}",
            predicate(first, datasets, group.len() > 1 || (first.adds_rule && !first.is_users)).1
        )
    });
    let text = clauses.collect::<Vec<_>>().join("; ");
    let text = if sorted[0].1.is_users { text } else { phrases::capitalised(&text) };
    let is_silent = |at: usize| changes.iter().all(|change| !change.payoffs[at].is_known());
    match (0..datasets.len()).filter(|&at| is_silent(at)).count() {
        silent if silent == 0 || silent == datasets.len() => format!("{text}."),
        _ => format!(
            "{text}. Nothing could be judged{}, as searches were cut short.",
            on(datasets, is_silent)
        ),
    }
}

/// What is said of a change, after its place in the order from best to worst.
fn predicate(change: &Change, datasets: &[&Dataset], is_plural: bool) -> (u8, String) {
    let [pay, cost, make, lose, soften, they_save] = match is_plural {
        true => ["pay", "cost", "make", "lose", "soften", "they save"],
        false => ["pays", "costs", "makes", "loses", "softens", "it saves"],
    };
    let place = |conclusion| on(datasets, |at| change.payoffs[at].conclusion == conclusion);
    let [paying, costing, softening] =
        [Conclusion::Pays, Conclusion::Costs, Conclusion::OnlyBesideSlowerRules].map(place);
    // A bound that shows no gain does not show that there is none.
    let is_exact = |at: usize| {
        change.payoffs[at].left_out == 0
            && change.payoffs[at].time.is_some_and(|time| time.bound() == Bound::Exact)
    };
    match (change.count(Conclusion::Pays), change.count(Conclusion::Costs)) {
        _ if change.overall.conclusion == Conclusion::ChangesAnswers => {
            (7, format!("{make} the solver wrong or fail"))
        }
        (pays, 0) if pays > 0 => (u8::from(pays < datasets.len()), format!("{pay}{paying}")),
        (1.., _) => (2, format!("{pay}{paying}, but {cost} time{costing}")),
        (_, 1..) => (6, format!("{cost} more time than {they_save}{costing}")),
        _ if change.count(Conclusion::OnlyBesideSlowerRules) > 0 => {
            (5, format!("{lose} alone{softening}, and only {soften} the cost of slower rules"))
        }
        // Each of many small datasets may be too small to tell.
        _ if change.overall.conclusion == Conclusion::Pays => (1, format!("{pay} on the whole")),
        _ if change.overall.conclusion == Conclusion::Costs => {
            (6, format!("{cost} more time than {they_save} on the whole"))
        }
        _ if (0..datasets.len()).any(is_exact) => {
            (3, format!("{make} no clear difference to time{}", on(datasets, is_exact)))
        }
        _ => (4, "cannot be judged, as searches were cut short".to_owned()),
    }
}

/// Such as ` on every dataset`, ` on hard and easy` or ` on 3 of the 5 datasets`. Of one, nothing.
fn on(datasets: &[&Dataset], applies: impl Fn(usize) -> bool) -> String {
    let those = (0..datasets.len()).filter(|&at| applies(at));
    let names: Vec<&str> = those.map(|at| datasets[at].name.as_str()).collect();
    match names.len() {
        _ if datasets.len() == 1 => String::new(),
        all if all == datasets.len() => " on every dataset".to_owned(),
        ..=MAX_NAMED => format!(" on {}", listed(names)),
        some => format!(
            " on {} of the {}",
            grouped(some as u64),
            counted(datasets.len() as u64, "dataset")
        ),
    }
}

fn about_counts(run: &Run, changes: &[&Change]) -> String {
    let known = changes.iter().filter_map(|change| Some((change, change.overall.nodes?)));
    let savings = known.filter(|(_, nodes)| nodes.capped_to == 0 && nodes.value > 1.005);
    let saving = match savings.max_by(|a, b| a.1.value.total_cmp(&b.1.value)) {
        Some((change, nodes)) => {
            format!(
                "the largest saving is from {}, with {}{}",
                change.subject,
                phrases::in_words(nodes, phrases::count_words(run)),
                if change.is_average || change.payoffs.len() > 1 { " on average" } else { "" }
            )
        }
        None => format!("no step is sure to save {}", Metric::of(run)[0].name()),
    };
    format!("There are too few puzzles to be sure of any time; {saving}.")
}
