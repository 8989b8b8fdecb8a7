//! Which rules pay? A change is a step between two variants, or a rule of an ablation.

use super::{Contrast, Factor, Method, Metric, Standing, effects, leaderboard};
use crate::record::{Dataset, Pair, Run};
use crate::search::{Branching, RuleSet};

/// A smaller factor can come from the layout of code alone, which no interval sees.
const SLIGHT: f64 = 1.03;

pub struct Change {
    /// What is changed, such as `hidden singles` or `fewest candidates first`.
    pub subject: String,
    pub adds_rule: bool,
    /// Where, such as `mrv → mrv+hidden`, or the rule's word in an ablation.
    pub place: String,
    /// Earlier changes show the same: one has its subject, or they lead from its start to its end.
    pub is_repeat: bool,
    /// On each of `Run::measured`, and over them all.
    pub gains: Vec<Gain>,
    pub overall: Gain,
}

#[derive(Clone, Copy)]
pub struct Gain {
    pub nodes: Option<Factor>,
    pub time: Option<Factor>,
    pub worth: Worth,
}

/// What a change does to time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Worth {
    Pays,
    Costs,
    Unclear,
    /// A rule gains on average only because it spares other, slower rules their work.
    OnlyBesideSlowerRules,
}

impl Change {
    /// As a step to take: `add hidden singles`.
    pub fn name(&self) -> String {
        format!("{}{}", if self.adds_rule { "add " } else { "" }, self.subject)
    }

    pub fn count(&self, worth: Worth) -> usize {
        self.gains.iter().filter(|gain| gain.worth == worth).count()
    }
}

impl Gain {
    fn new(nodes: Option<Factor>, time: Option<Factor>) -> Self {
        let worth = match time {
            Some(time) if time.value.ln().abs() < SLIGHT.ln() => Worth::Unclear,
            Some(time) if time.surely_pays() => Worth::Pays,
            Some(time) if time.surely_costs() => Worth::Costs,
            _ => Worth::Unclear,
        };
        Self { nodes, time, worth }
    }

    fn over(gains: &[Self]) -> Self {
        let nodes = Factor::geometric_mean(gains.iter().map(|gain| gain.nodes));
        Self::new(nodes, Factor::geometric_mean(gains.iter().map(|gain| gain.time)))
    }

    /// A rule's average gain must not contradict both what it does alone and the best set.
    fn checked(self, alone: Option<Factor>, is_in_best_set: bool) -> Self {
        let worth = match (self.worth, alone) {
            (Worth::Pays, _) if is_in_best_set => Worth::Pays,
            (Worth::Pays, Some(alone)) if alone.surely_pays() => Worth::Pays,
            (Worth::Pays, Some(alone)) if alone.surely_costs() => Worth::OnlyBesideSlowerRules,
            (Worth::Costs, _) if !is_in_best_set => Worth::Costs,
            _ => Worth::Unclear,
        };
        Self { worth, ..self }
    }
}

pub fn changes(run: &Run) -> Vec<Change> {
    let datasets = run.measured();
    match &run.plan.ablation {
        _ if datasets.is_empty() => Vec::new(),
        Some(ablation) => rules(run, &datasets, &ablation.rules),
        None => steps(run, &datasets),
    }
}

/// The fastest variant of an ablation that finished every puzzle, and its rules as bits.
pub fn best_set<'a>(run: &'a Run, datasets: &[&Dataset]) -> Option<(Standing<'a>, u32)> {
    let subsets = &run.plan.ablation.as_ref()?.subsets;
    let ranked = leaderboard(run, datasets).into_iter().filter(|standing| standing.rank.is_some());
    ranked.filter_map(|standing| subsets.get(standing.variant).map(|&set| (standing, set))).next()
}

fn rules(run: &Run, datasets: &[&Dataset], words: &[String]) -> Vec<Change> {
    let best = |datasets: &[&Dataset]| best_set(run, datasets).map_or(0, |(_, set)| set);
    let each: Vec<_> =
        datasets.iter().map(|dataset| (effects(run, dataset), best(&[dataset]))).collect();
    let best_overall = best(datasets);
    let change = |(rule, word): (usize, &String)| {
        let alone = || each.iter().map(|(all, _)| all[rule].factor(Metric::Time, Method::AddOne));
        let gains = each.iter().zip(alone()).map(|((all, best), alone)| {
            let [nodes, time] = Metric::ALL.map(|metric| all[rule].factor(metric, Method::Shapley));
            Gain::new(nodes, time).checked(alone, best >> rule & 1 == 1)
        });
        let gains: Vec<Gain> = gains.collect();
        let alone = Factor::geometric_mean(alone());
        Change {
            subject: subject_of_rule(word),
            adds_rule: true,
            place: word.clone(),
            is_repeat: false,
            overall: Gain::over(&gains).checked(alone, best_overall >> rule & 1 == 1),
            gains,
        }
    };
    words.iter().enumerate().map(change).collect()
}

fn steps(run: &Run, datasets: &[&Dataset]) -> Vec<Change> {
    let mut all: Vec<Change> = Vec::new();
    let (chain, rest) = ladder(run);
    let is_on_chain = |at: usize| chain.iter().any(|pair| pair.from == at || pair.to == at);
    for &pair in chain.iter().chain(&rest) {
        let is_short_cut = !chain.contains(&pair) && is_on_chain(pair.from) && is_on_chain(pair.to);
        let contrast = Contrast::between(pair.from, pair.to);
        let gain = |dataset: &&Dataset| {
            let [nodes, time] = Metric::ALL.map(|metric| contrast.factor(run, dataset, metric));
            Gain::new(nodes, time)
        };
        let gains: Vec<Gain> = datasets.iter().map(gain).collect();
        let [from, to] = [pair.from, pair.to].map(|at| &run.plan.variants[at].name);
        let (subject, adds_rule) = subject_of(pair);
        all.push(Change {
            is_repeat: is_short_cut || all.iter().any(|earlier| earlier.subject == subject),
            subject,
            adds_rule,
            place: format!("{from} → {to}"),
            overall: Gain::over(&gains),
            gains,
        });
    }
    all
}

/// One unbroken chain of steps up to the last variant that has any, and the other steps.
fn ladder(run: &Run) -> (Vec<&Pair>, Vec<&Pair>) {
    let mut rest: Vec<&Pair> =
        run.plan.pairs.iter().filter(|pair| pair.change != Pair::REFERENCE).collect();
    let (mut chain, mut top) = (Vec::new(), rest.iter().map(|pair| pair.to).max());
    // Going down, rules come off before the branching changes.
    while let Some(at) = (0..rest.len())
        .filter(|&at| Some(rest[at].to) == top)
        .max_by_key(|&at| (subject_of(rest[at]).1, rest[at].from))
    {
        top = Some(rest[at].from);
        chain.insert(0, rest.remove(at));
    }
    (chain, rest)
}

/// Also whether it adds a rule.
pub fn subject_of(pair: &Pair) -> (String, bool) {
    let last_word = pair.change.rsplit(' ').next().unwrap_or_default();
    match Branching::ALL.into_iter().find(|branching| branching.word() == last_word) {
        Some(branching) => (branching.phrase().to_owned(), false),
        None if pair.change.starts_with("add ") => (subject_of_rule(last_word), true),
        None => ("a table of candidates".to_owned(), false),
    }
}

fn subject_of_rule(word: &str) -> String {
    RuleSet::from_word(word).map_or(word, |rules| rules.phrase()).to_owned()
}
