//! The law of leftovers. The first k lines hold every digit k times, and so do any k regions. So the
//! cells that are only in the lines hold the same digits as those that are only in the regions.

use std::cmp::Reverse;

use super::cause::{Claim, Witness};
use super::state::State;
use crate::grid::{Layout, cells_in};
use crate::search::state::Pruned;

#[derive(Default)]
pub struct Leftovers {
    /// Each pair has the cells that are only in the lines, and then as many that are only in the regions.
    cells: Vec<usize>,
    ends: Vec<usize>,
}

impl Leftovers {
    pub fn prepare(&mut self, layout: &Layout) {
        self.cells.clear();
        self.ends.clear();
        if !layout.has_regions {
            return;
        }
        let (side, words) = (layout.side, layout.unit_set(0).len());
        let mut order: Vec<usize> = (2 * side..3 * side).collect();
        for first_line in [0, side] {
            let mut shared = [0; 32];
            for count in 1..side {
                for (at, shared) in shared[..side].iter_mut().enumerate() {
                    *shared += layout.overlap(first_line + count - 1, 2 * side + at).count_ones();
                }
                order.sort_unstable_by_key(|&region| (Reverse(shared[region - 2 * side]), region));
                let lines = |word: usize| {
                    (first_line..first_line + count)
                        .fold(0, |all, line| all | layout.unit_set(line)[word])
                };
                let regions = |word: usize| {
                    order[..count]
                        .iter()
                        .fold(0, |all, &region| all | layout.unit_set(region)[word])
                };
                self.cells.extend(cells_in((0..words).map(|word| lines(word) & !regions(word))));
                self.cells.extend(cells_in((0..words).map(|word| regions(word) & !lines(word))));
                self.ends.push(self.cells.len());
            }
        }
    }

    pub fn apply(&self, state: &mut State, why: &mut impl Witness) -> Pruned {
        let mut start = 0;
        for &end in &self.ends {
            let pair = &self.cells[std::mem::replace(&mut start, end)..end];
            let digits_of =
                |cells: &[usize]| cells.iter().fold(0, |all, &cell| all | state.digits_of(cell));
            let (in_lines, in_regions) = pair.split_at(pair.len() / 2);
            let (first, second) = (digits_of(in_lines), digits_of(in_regions));
            if first != second {
                why.note(state, || Claim::Leftovers.about(pair.iter().copied(), [], 0));
                pair.iter().try_for_each(|&cell| state.keep_digits(cell, first & second))?;
            }
        }
        Ok(())
    }
}
