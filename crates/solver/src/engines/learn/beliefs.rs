//! How likely each candidate is to be in a solution, by belief propagation.
//!
//! Each group tells each of its members how much room the others leave it, going by what their other groups tell them.

use super::trail::Trail;
use crate::grid::members;

const ROUNDS: usize = 20;
/// A member counts as its own rival by this much. Without that, the grid's short cycles make beliefs too sure.
const DOUBT: f32 = 0.05;

/// By variable, from 0 to 1. The trail must be at the root, with nothing left to propagate.
pub fn beliefs(trail: &Trail) -> Vec<f32> {
    let formula = &trail.formula;
    // Each open member of each open group, with the latest factor that the group gave its odds.
    let (mut edges, mut sizes) = (Vec::new(), Vec::new());
    for (group, possible) in
        (0..formula.groups).filter_map(|group| Some((group, trail.possible(group)?)))
    {
        edges.extend(members(possible).map(|at| (formula.member(group, at).variable(), 1.0f32)));
        sizes.push(possible.count_ones() as usize);
    }
    let mut odds = vec![1.0f32; formula.variables];
    for _ in 0..ROUNDS {
        let mut rest = &mut edges[..];
        for &size in &sizes {
            let (group, later) = rest.split_at_mut(size);
            rest = later;
            let mut total = 0.0;
            for &(variable, factor) in group.iter() {
                odds[variable] /= factor;
                total += odds[variable];
            }
            for (variable, factor) in group {
                let rivals = total - odds[*variable] * (1.0 - DOUBT);
                // Going only halfway to the new factor keeps it from swinging.
                *factor = (*factor / rivals).sqrt().clamp(1e-3, 1e3);
                odds[*variable] *= *factor;
            }
        }
    }
    odds.into_iter().map(|odds| odds / (1.0 + odds)).collect()
}
