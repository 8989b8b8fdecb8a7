//! Which puzzles a duel times. If the dataset takes too long to repeat, its costliest puzzles are
//! all kept and the rest are sampled and weighted, so that a slowdown on a few still counts in full.

use crate::grid::Puzzle;

/// Puzzles that are timed together. Their time stands for `weight` times as much.
pub struct TimedBatch {
    pub puzzles: Vec<Puzzle>,
    pub weight: f64,
}

/// `costs` holds puzzles in random order, each with its time on the slower side.
pub fn workload(costs: &[(Puzzle, f64)], budget: f64, batch_time: f64) -> Vec<TimedBatch> {
    let total: f64 = costs.iter().map(|&(_, cost)| cost).sum();
    if total <= budget {
        return cut(costs, 1.0, batch_time);
    }
    // A puzzle is costly if it takes several times the mean: less than that is sampled well enough.
    let floor = 4.0 * total / costs.len() as f64;
    let mut by_cost: Vec<usize> = (0..costs.len()).filter(|&at| costs[at].1 > floor).collect();
    by_cost.sort_by(|&a, &b| costs[b].1.total_cmp(&costs[a].1));
    by_cost.truncate(within(by_cost.iter().map(|&at| costs[at].1), budget / 2.0));
    by_cost.sort_unstable();
    let is_kept = |at: &usize| by_cost.binary_search(at).is_ok();
    let part = |kept: bool| {
        (0..costs.len()).filter(|at| is_kept(at) == kept).map(|at| costs[at]).collect::<Vec<_>>()
    };
    let (costly, rest) = (part(true), part(false));

    let spent: f64 = costly.iter().map(|&(_, cost)| cost).sum();
    let sampled = within(rest.iter().map(|&(_, cost)| cost), (budget - spent).max(budget / 2.0));
    let mut batches = cut(&costly, 1.0, batch_time);
    batches.extend(cut(&rest[..sampled], rest.len() as f64 / sampled as f64, batch_time));
    batches
}

/// How many of the costs it takes to use up `budget`. At least one, if there is one.
fn within(costs: impl Iterator<Item = f64>, budget: f64) -> usize {
    let mut spent = 0.0;
    let fits = |cost: &f64| {
        let had_room = spent < budget;
        spent += cost;
        had_room
    };
    costs.take_while(fits).count()
}

fn cut(mut costs: &[(Puzzle, f64)], weight: f64, batch_time: f64) -> Vec<TimedBatch> {
    let mut batches = Vec::new();
    while !costs.is_empty() {
        let (batch, rest) = costs.split_at(within(costs.iter().map(|&(_, cost)| cost), batch_time));
        batches.push(TimedBatch {
            puzzles: batch.iter().map(|&(puzzle, _)| puzzle).collect(),
            weight,
        });
        costs = rest;
    }
    batches
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::samples::{easy, hard};

    #[test]
    fn a_few_costly_puzzles_are_all_kept_and_the_total_is_preserved() {
        let cost_of = |puzzle: &Puzzle| if *puzzle == hard() { 100.0 } else { 1.0 };
        let puzzles = (0..10_000).map(|at| if at % 2500 == 2499 { hard() } else { easy() });
        let costs: Vec<_> = puzzles.map(|puzzle| (puzzle, cost_of(&puzzle))).collect();
        let batches = workload(&costs, 1000.0, 50.0);
        let timed = || {
            batches.iter().flat_map(|batch| {
                batch.puzzles.iter().map(|puzzle| (cost_of(puzzle), batch.weight))
            })
        };
        assert_eq!(timed().filter(|&(cost, _)| cost == 100.0).count(), 4);
        assert_eq!(timed().map(|(cost, _)| cost).sum::<f64>(), 1000.0);
        assert_eq!(timed().map(|(cost, weight)| cost * weight).sum::<f64>().round(), 10_396.0);
    }
}
