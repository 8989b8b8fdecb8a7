//! A branching of your own.

use solver::grid::Layout;
use solver::search::Branch;

use crate::Grid;

/// Chooses where a search guesses, and in what order. Add it to a [`Plan`](crate::Plan) with
/// [`Plan::branching`](crate::Plan::branching). Each thread gets instances of its own.
///
/// ```
/// use dokubench::{Branching, Grid, Plan};
///
/// /// The last of the cells with the fewest candidates, and its highest digit first.
/// struct Backwards;
///
/// impl Branching for Backwards {
///     fn branch(&mut self, grid: &Grid, alternatives: &mut Vec<(usize, usize)>) {
///         let count = |&cell: &usize| grid.candidates(cell).count_ones();
///         let open = (0..grid.side() * grid.side()).rev().filter(|cell| count(cell) > 1);
///         let cell = open.min_by_key(count).expect("some cell is open");
///         let digits = (1..=grid.side()).rev().filter(|digit| grid.candidates(cell) >> (digit - 1) & 1 == 1);
///         alternatives.extend(digits.map(|digit| (cell, digit)));
///     }
/// }
///
/// let plan = Plan::new().dataset("builtin:poj3074")?.branching("backwards", || Backwards)?;
/// let run = plan.variant("mrv+singles")?.variant("backwards+singles")?.run()?;
/// assert!(run.summaries().all(|summary| summary.faults() == 0));
/// # Ok::<(), dokubench::Error>(())
/// ```
pub trait Branching {
    /// Adds cells, each with a digit from 1, in the order to try them. They must be all the candidates of
    /// one open cell, or all the places of one unplaced digit in a unit. Anything else is a fault of the variant.
    ///
    /// It is called when all rules have stalled. A cell is then open if it has several candidates, and some cell is.
    fn branch(&mut self, grid: &Grid, alternatives: &mut Vec<(usize, usize)>);
}

pub(crate) struct BranchingAdapter<B> {
    pub branching: B,
    /// A `Grid` needs candidates that it could change.
    pub copy: Vec<u32>,
}

impl<B: Branching> Branch for BranchingAdapter<B> {
    fn branch(
        &mut self,
        candidates: &[u32],
        layout: &Layout,
        alternatives: &mut Vec<(usize, usize)>,
    ) {
        candidates.clone_into(&mut self.copy);
        self.branching.branch(&Grid { candidates: &mut self.copy, layout }, alternatives);
        alternatives.iter_mut().for_each(|(_, digit)| *digit = digit.wrapping_sub(1));
    }
}
