//! A pruning rule of your own.

use solver::grid::Layout;
use solver::search::Prune;

/// A pruning rule. Add it to a [`Plan`](crate::Plan) with [`Plan::rule`](crate::Plan::rule), and its
/// name then works as those of the built-in rules do. Each thread gets instances of its own.
///
/// ```
/// use dokubench::{Contradiction, Grid, Plan, Rule};
///
/// /// Two cells of a unit that have the same two candidates keep those from the rest of the unit.
/// struct Twins;
///
/// impl Rule for Twins {
///     fn prune(&mut self, grid: &mut Grid) -> Result<(), Contradiction> {
///         for unit in grid.units() {
///             for &cell in unit {
///                 let pair = grid.candidates(cell.into());
///                 let (twins, rest): (Vec<usize>, _) =
///                     unit.iter().map(|&cell| usize::from(cell)).partition(|&cell| grid.candidates(cell) == pair);
///                 if pair.count_ones() == 2 && twins.len() == 2 {
///                     rest.into_iter().for_each(|cell| grid.remove(cell, pair));
///                 }
///             }
///         }
///         Ok(())
///     }
/// }
///
/// let plan = Plan::new().dataset("builtin:poj3074")?.rule("twins", || Twins)?;
/// let run = plan.ablate("mrv+singles", &["locked", "twins"])?.run()?;
/// assert!(run.summaries().all(|summary| summary.faults() == 0));
/// # Ok::<(), dokubench::Error>(())
/// ```
pub trait Rule {
    /// Removes candidates that are in no solution. It is called whenever all other rules have stalled,
    /// until it removes nothing.
    fn prune(&mut self, grid: &mut Grid) -> Result<(), Contradiction>;
}

/// The grid has no solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contradiction;

/// The candidates of a puzzle during its search. Cells count from 0 in reading order.
pub struct Grid<'a> {
    pub(crate) candidates: &'a mut [u32],
    pub(crate) layout: &'a Layout,
}

impl<'a> Grid<'a> {
    /// How many rows, columns and digits it has.
    pub fn side(&self) -> usize {
        self.layout.side
    }

    /// The digits that a cell may still hold, with bit `d - 1` for digit `d`.
    #[inline]
    pub fn candidates(&self, cell: usize) -> u32 {
        self.candidates[cell]
    }

    /// Removes a set of digits from a cell.
    #[inline]
    pub fn remove(&mut self, cell: usize, digits: u32) {
        self.candidates[cell] &= !digits;
    }

    /// The cells that must hold other digits than this one.
    #[inline]
    pub fn peers(&self, cell: usize) -> &'a [u16] {
        self.layout.peers(cell)
    }

    /// The groups of cells that hold every digit once: the rows, then the columns, then the others.
    pub fn units(&self) -> impl Iterator<Item = &'a [u16]> + use<'a> {
        let layout = self.layout;
        (0..layout.unit_count()).map(|unit| layout.unit(unit))
    }

    /// The cages of a killer, each with its sum if it has one, and its cells. A cage's digits differ.
    pub fn cages(
        &self,
    ) -> impl Iterator<Item = (Option<u32>, impl Iterator<Item = usize> + Clone + use<'a>)> + use<'a>
    {
        self.layout
            .cages
            .iter()
            .map(|cage| ((cage.sum != 0).then_some(cage.sum.into()), cage.cells()))
    }
}

pub(crate) struct Adapter<R>(pub R);

impl<R: Rule> Prune for Adapter<R> {
    fn prune(&mut self, candidates: &mut [u32], layout: &Layout) -> bool {
        self.0.prune(&mut Grid { candidates, layout }).is_ok()
    }
}
