//! Crediting each rule of an ablation, in three ways.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use super::{Contrast, Factor, Metric};
use crate::record::{Ablation, Dataset, Run, Unfinished};
use crate::stats::Estimate;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    AddOne,
    LeaveOneOut,
    Shapley,
}

impl Method {
    pub const ALL: [Self; 3] = [Self::AddOne, Self::LeaveOneOut, Self::Shapley];
}

/// One rule's factors on one dataset.
pub struct Credit<'a> {
    pub rule: &'a str,
    /// Of the run's count, and of time.
    factors: [[Option<Factor>; 3]; 2],
}

impl Credit<'_> {
    /// `None` where the method needs a subset that breaks a rule's need.
    pub fn factor(&self, metric: Metric, method: Method) -> Option<Factor> {
        self.factors[usize::from(metric == Metric::Time)][method as usize]
    }
}

/// Empty unless the run is an ablation.
pub fn credits<'a>(run: &'a Run, dataset: &Dataset) -> Vec<Credit<'a>> {
    credits_without(run, dataset, &Unfinished::default())
}

pub fn credits_without<'a>(
    run: &'a Run,
    dataset: &Dataset,
    left_out: &Unfinished,
) -> Vec<Credit<'a>> {
    let Some(ablation) = &run.plan.ablation else { return Vec::new() };
    let lattice = Lattice::new(ablation);
    let credit = |(rule, name): (usize, &'a String)| {
        let factor = |metric, method| {
            let measure = |steps: &[(u32, f64)]| {
                lattice.contrast(rule, steps)?.factor_without(run, dataset, metric, left_out)
            };
            let steps = lattice.steps(rule, method);
            let mut factor = measure(&steps)?;
            if let (Method::Shapley, Some(_), Some(log)) =
                (method, &ablation.orders, &mut factor.log)
            {
                // Which orders were drawn is a second source of error.
                let each =
                    steps.iter().map(|&(subset, _)| Some(measure(&[(subset, 1.0)])?.value.ln()));
                let drawn = Estimate::mean_of(&each.collect::<Option<Vec<_>>>()?);
                log.variance += drawn.variance;
                log.samples = log.samples.min(drawn.samples);
            }
            Some(factor)
        };
        Credit {
            rule: name,
            factors: Metric::of(run).map(|metric| Method::ALL.map(|method| factor(metric, method))),
        }
    };
    ablation.rules.iter().enumerate().map(credit).collect()
}

/// The steps that add a rule to the base and to the `best` set, each with words for where it starts.
/// If such a step was not run, the nearest stands for it. None starts from a `faulty` switch.
pub fn first_and_last(
    run: &Run,
    ablation: &Ablation,
    rule: usize,
    best: Option<u32>,
    faulty: u32,
) -> Vec<(Contrast, String)> {
    let (lattice, bit) = (Lattice::new(ablation), 1 << rule);
    let nearest = |wanted: u32| {
        let sets = lattice.positions.keys().copied().filter(|set| set & (bit | faulty) == 0);
        sets.filter(|set| lattice.positions.contains_key(&(set | bit)))
            .min_by_key(|set| (set ^ wanted).count_ones())
    };
    let mut sets: Vec<u32> =
        [0, best.unwrap_or(lattice.full)].into_iter().filter_map(nearest).collect();
    sets.dedup();
    let step = |set: u32| {
        let [from, to] = [set, set | bit].map(|set| lattice.positions[&set]);
        let start = match set {
            0 => "alone".to_owned(),
            _ if Some(set) == best => "when added to the best set".to_owned(),
            _ if Some(set | bit) == best => "when added to the rest of the best set".to_owned(),
            _ => format!("when added to {}", run.plan.variants[from].name),
        };
        (Contrast::between(from, to), start)
    };
    sets.into_iter().map(step).collect()
}

/// The subsets that were run, each with its variant's position.
struct Lattice<'a> {
    ablation: &'a Ablation,
    positions: BTreeMap<u32, usize>,
    full: u32,
}

impl<'a> Lattice<'a> {
    fn new(ablation: &'a Ablation) -> Self {
        let positions = ablation.subsets.iter().copied().zip(0..).collect();
        Self { ablation, positions, full: (1 << ablation.rules.len()) - 1 }
    }

    /// The subsets to which a method adds the rule, with weights that sum to 1.
    fn steps(&self, rule: usize, method: Method) -> Vec<(u32, f64)> {
        let bit = 1 << rule;
        match (method, &self.ablation.orders) {
            (Method::AddOne, _) => vec![(0, 1.0)],
            (Method::LeaveOneOut, _) => vec![(self.full ^ bit, 1.0)],
            (Method::Shapley, Some(orders)) => {
                let before = |order: &Vec<usize>| {
                    order
                        .iter()
                        .take_while(|&&other| other != rule)
                        .fold(0, |subset, other| subset | 1 << other)
                };
                orders.iter().map(|order| (before(order), 1.0 / orders.len() as f64)).collect()
            }
            (Method::Shapley, None) => {
                // A step's share of the orders is the ways up to it times the ways on from it.
                let up = self.ways(self.positions.keys().copied());
                let on = self.ways(self.positions.keys().rev().copied());
                let share = |subset: u32| {
                    Some(up.get(&subset)? * on.get(&(subset | bit))? / up.get(&self.full)?)
                };
                let without = self.positions.keys().filter(|&subset| subset & bit == 0);
                without.filter_map(|&subset| Some((subset, share(subset)?))).collect()
            }
        }
    }

    /// How many chains, one rule a step, lead to each subset from the first.
    fn ways(&self, subsets: impl Iterator<Item = u32>) -> HashMap<u32, f64> {
        let mut ways = HashMap::new();
        for subset in subsets {
            let neighbours =
                (0..self.ablation.rules.len()).filter_map(|rule| ways.get(&(subset ^ 1 << rule)));
            let count = if ways.is_empty() { 1.0 } else { neighbours.sum() };
            ways.insert(subset, count);
        }
        ways
    }

    fn contrast(&self, rule: usize, steps: &[(u32, f64)]) -> Option<Contrast> {
        let mut powers = BTreeMap::new();
        for &(subset, weight) in steps {
            *powers.entry(*self.positions.get(&subset)?).or_default() += weight;
            *powers.entry(*self.positions.get(&(subset | 1 << rule))?).or_default() -= weight;
        }
        Some(Contrast { terms: powers.into_iter().collect() })
    }
}

/// The switches or rules of the smallest sets that were wrong or failed, as bits. None, if the base was too.
pub fn faulty_switches(run: &Run) -> u32 {
    let Some(ablation) = run.plan.ablation.as_ref() else {
        return 0;
    };
    let subsets = ablation.subsets.iter().enumerate();
    let faulty: Vec<u32> =
        subsets.filter(|&(at, _)| run.is_faulty(at)).map(|(_, &set)| set).collect();
    let is_smallest = |&&set: &&u32| faulty.iter().all(|&other| other == set || other & !set != 0);
    faulty.iter().filter(is_smallest).fold(0, |all, set| all | set)
}
