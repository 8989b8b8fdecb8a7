//! Which rules pay? A change is a step between two variants, or a rule of an ablation.

use solver::search::RuleSet;

use super::ablation::{Credit, credits_without, faulty_switches};
use super::{Bound, Contrast, Factor, Method, Metric, Standing, credits, leaderboard};
use crate::record::{Dataset, Pair, Run, Step};

/// A smaller factor can come from the layout of code alone, which no interval sees.
const SLIGHT: f64 = 1.03;

pub struct Change {
    /// What is changed, such as `hidden singles` or `fewest candidates first`.
    pub subject: String,
    pub adds_rule: bool,
    /// If so, the subject is a name that the user chose. Those of our rules are plural.
    pub is_users: bool,
    /// Where, such as `mrv → mrv+hidden`, or the rule's word in an ablation.
    pub place: String,
    /// Earlier changes show the same: one has its subject, or they lead from its start to its end.
    pub is_repeat: bool,
    /// On each of `Run::measured`, and over them all.
    pub payoffs: Vec<Payoff>,
    pub overall: Payoff,
}

/// What a change does to nodes, or else to guesses, and to time.
#[derive(Clone, Copy)]
pub struct Payoff {
    pub nodes: Option<Factor>,
    pub time: Option<Factor>,
    pub conclusion: Conclusion,
    /// How many puzzles it leaves out, because searches were cut short on them.
    pub left_out: u64,
}

/// Whether a change saves time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conclusion {
    Pays,
    Costs,
    Unclear,
    /// A rule gains on average only because it spares other, slower rules their work.
    OnlyBesideSlowerRules,
    /// A switch makes the solver wrong, or makes it fail.
    ChangesAnswers,
}

impl Change {
    /// As a step to take: `add hidden singles`.
    pub fn name(&self) -> String {
        format!("{}{}", if self.adds_rule { "add " } else { "" }, self.subject)
    }

    pub fn count(&self, conclusion: Conclusion) -> usize {
        self.payoffs.iter().filter(|payoff| payoff.conclusion == conclusion).count()
    }
}

impl Payoff {
    /// A search that loses solutions is smaller, and that is no saving.
    fn spoiled(self) -> Self {
        Self { nodes: None, conclusion: Conclusion::ChangesAnswers, ..self }
    }

    pub fn of(run: &Run, dataset: &Dataset, pair: &Pair) -> Self {
        Self::of_contrast(run, dataset, &Contrast::between(pair.from, pair.to))
    }

    fn of_contrast(run: &Run, dataset: &Dataset, contrast: &Contrast) -> Self {
        let [nodes, time] = Metric::of(run).map(|metric| contrast.factor(run, dataset, metric));
        Self::new(nodes, time)
    }

    /// On the puzzles that either side finished, if there are any.
    fn where_finished(run: &Run, dataset: &Dataset, pair: &Pair) -> Option<Self> {
        let position = run.plan.pairs.iter().position(|each| each == pair)?;
        let unfinished = dataset
            .results
            .unfinished
            .get(&position)
            .filter(|unfinished| unfinished.puzzles < dataset.results.puzzles)?;
        let contrast = Contrast::between(pair.from, pair.to);
        let [nodes, time] =
            Metric::of(run).map(|metric| contrast.factor_without(run, dataset, metric, unfinished));
        Some(Self { left_out: unfinished.puzzles, ..Self::new(nodes, time) })
    }

    /// Whether it has a time, or a bound on one.
    pub fn is_known(&self) -> bool {
        self.time.is_some_and(|time| time.bound() != Bound::Unknown)
    }

    fn new(nodes: Option<Factor>, time: Option<Factor>) -> Self {
        let conclusion = match time {
            Some(time) if time.value.ln().abs() < SLIGHT.ln() => Conclusion::Unclear,
            Some(time) if time.surely_pays() => Conclusion::Pays,
            Some(time) if time.surely_costs() => Conclusion::Costs,
            _ => Conclusion::Unclear,
        };
        Self { nodes, time, conclusion, left_out: 0 }
    }

    fn over(payoffs: &[Self]) -> Self {
        let nodes = Factor::geometric_mean(payoffs.iter().map(|payoff| payoff.nodes));
        let time = Factor::geometric_mean(payoffs.iter().map(|payoff| payoff.time));
        Self {
            left_out: payoffs.iter().map(|payoff| payoff.left_out).sum(),
            ..Self::new(nodes, time)
        }
    }

    /// A rule's average gain must not contradict both what it does alone and the best set.
    fn checked(self, alone: Option<Factor>, is_in_best_set: bool) -> Self {
        let conclusion = match (self.conclusion, alone) {
            (Conclusion::Pays, _) if is_in_best_set => Conclusion::Pays,
            (Conclusion::Pays, Some(alone)) if alone.surely_pays() => Conclusion::Pays,
            (Conclusion::Pays, Some(alone)) if alone.surely_costs() => {
                Conclusion::OnlyBesideSlowerRules
            }
            // The puzzles that were left out are those on which a rule would help most.
            (Conclusion::Costs, _) if !is_in_best_set && self.left_out == 0 => Conclusion::Costs,
            _ => Conclusion::Unclear,
        };
        Self { conclusion, ..self }
    }
}

pub fn changes(run: &Run) -> Vec<Change> {
    let datasets = run.measured();
    match &run.plan.ablation {
        _ if datasets.is_empty() || run.plan.tuning.is_some() => Vec::new(),
        Some(ablation) => rules(run, &datasets, &ablation.rules),
        None if run.plan.mixes.is_empty() => steps(run, &datasets),
        None => settings(run, &datasets),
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
    let on_dataset = |dataset: &&Dataset| {
        let unfinished = &dataset.results.unfinished_by_a_set;
        let has_rest = (1..dataset.results.puzzles).contains(&unfinished.puzzles);
        let on_rest =
            has_rest.then(|| (credits_without(run, dataset, unfinished), unfinished.puzzles));
        (credits(run, dataset), on_rest, best(&[dataset]))
    };
    let each: Vec<_> = datasets.iter().map(on_dataset).collect();
    let (best_overall, faulty) = (best(datasets), faulty_switches(run));
    let shapley = |credit: &Credit| {
        let [nodes, time] = Metric::of(run).map(|metric| credit.factor(metric, Method::Shapley));
        Payoff::new(nodes, time)
    };
    let change = |(rule, word): (usize, &String)| {
        let alone = || each.iter().map(|(all, ..)| all[rule].factor(Metric::Time, Method::AddOne));
        let payoffs = each.iter().zip(alone()).map(|((all, on_rest, best), alone)| {
            let payoff = match (shapley(&all[rule]), on_rest) {
                (whole, Some((rest, left_out))) if !whole.is_known() => {
                    Payoff { left_out: *left_out, ..shapley(&rest[rule]) }
                }
                (whole, _) => whole,
            };
            payoff.checked(alone, best >> rule & 1 == 1)
        });
        let mut payoffs: Vec<Payoff> = payoffs.collect();
        let costs = |payoff: &Payoff| payoff.conclusion == Conclusion::Costs;
        if best_overall >> rule & 1 == 1 && payoffs.iter().all(costs) {
            payoffs.iter_mut().for_each(|payoff| payoff.conclusion = Conclusion::Unclear);
        }
        let alone = Factor::geometric_mean(alone());
        let mut overall = Payoff::over(&payoffs).checked(alone, best_overall >> rule & 1 == 1);
        if faulty >> rule & 1 == 1 {
            for payoff in payoffs.iter_mut().chain([&mut overall]) {
                *payoff = payoff.spoiled();
            }
        }
        let ours = RuleSet::from_word(word).filter(|_| !run.plan.varies_own_solver());
        Change {
            subject: ours.map_or(word.as_str(), |rules| rules.phrase()).to_owned(),
            adds_rule: true,
            is_users: ours.is_none(),
            place: word.clone(),
            is_repeat: false,
            overall,
            payoffs,
        }
    };
    words.iter().enumerate().map(change).collect()
}

/// Each value of a setting against its first, on average over the other settings.
fn settings(run: &Run, datasets: &[&Dataset]) -> Vec<Change> {
    let mixes = &run.plan.mixes;
    let change = |(setting, value)| {
        let contrast = Contrast::mean_of(&mixes.steps_to(setting, value));
        let payoffs: Vec<Payoff> =
            datasets.iter().map(|dataset| Payoff::of_contrast(run, dataset, &contrast)).collect();
        Change {
            subject: mixes.assignment(setting, value),
            adds_rule: false,
            is_users: true,
            place: format!("in place of {}", mixes.assignment(setting, 0)),
            is_repeat: false,
            overall: Payoff::over(&payoffs),
            payoffs,
        }
    };
    mixes.alternatives().map(change).collect()
}

fn steps(run: &Run, datasets: &[&Dataset]) -> Vec<Change> {
    let mut all: Vec<Change> = Vec::new();
    let (chain, rest) = ladder(run);
    let is_on_chain = |at: usize| chain.iter().any(|pair| pair.from == at || pair.to == at);
    for &pair in chain.iter().chain(&rest) {
        let is_short_cut = !chain.contains(&pair) && is_on_chain(pair.from) && is_on_chain(pair.to);
        let payoffs: Vec<Payoff> = datasets
            .iter()
            .map(|dataset| {
                let finished = Payoff::where_finished(run, dataset, pair).filter(Payoff::is_known);
                finished.unwrap_or_else(|| Payoff::of(run, dataset, pair))
            })
            .collect();
        let [from, to] = [pair.from, pair.to].map(|at| &run.plan.variants[at].name);
        let (subject, adds_rule) = (subject_of(&pair.change).to_owned(), pair.adds_rules());
        let has_faults =
            |at: usize| datasets.iter().any(|dataset| run.summary(dataset, at).faults() > 0);
        let breaks = has_faults(pair.to) && !has_faults(pair.from);
        let judged = |payoff: Payoff| {
            if breaks { payoff.spoiled() } else { payoff }
        };
        all.push(Change {
            is_repeat: is_short_cut || all.iter().any(|earlier| earlier.subject == subject),
            subject,
            adds_rule,
            is_users: matches!(pair.change, Step::Switch(_)),
            place: format!("{from} → {to}"),
            overall: judged(Payoff::over(&payoffs)),
            payoffs: payoffs.into_iter().map(judged).collect(),
        });
    }
    all
}

/// One unbroken chain of steps up to the last variant that has any, and the other steps.
fn ladder(run: &Run) -> (Vec<&Pair>, Vec<&Pair>) {
    let mut rest: Vec<&Pair> = run
        .plan
        .pairs
        .iter()
        .filter(|pair| pair.change != Step::Reference && !pair.adds_no_op())
        .collect();
    let (mut chain, mut top) = (Vec::new(), rest.iter().map(|pair| pair.to).max());
    // Going down, rules come off before the branching changes.
    while let Some(at) = (0..rest.len())
        .filter(|&at| Some(rest[at].to) == top)
        .max_by_key(|&at| (rest[at].adds_rules(), rest[at].from))
    {
        top = Some(rest[at].from);
        chain.insert(0, rest.remove(at));
    }
    (chain, rest)
}

/// What a step changes, as it stands in a sentence.
pub fn subject_of(step: &Step) -> &str {
    match step {
        Step::AddRules(rules) => rules.phrase(),
        Step::Branch { to, .. } => to.phrase(),
        Step::DropRescan => "a table of candidates",
        Step::Switch(name) | Step::Set(name) => name,
        Step::Reference => "the reference",
    }
}
