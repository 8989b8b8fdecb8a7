//! The rules that read sums. Each looks only at the sums in which a cell has changed.

use super::alldiff::add_supported;
use super::innies::for_each_area_sum;
use super::state::{CHANGED_CELLS, Changes, PLACED, State};
use crate::grid::{Layout, MAX_SIDE_WITH_CAGES, members, sets_with_sum};
use crate::search::state::{Pruned, fail_if};

/// A set of cells, with 64 in each word.
pub type CellSet = [u64; MAX_SIDE_WITH_CAGES * MAX_SIDE_WITH_CAGES / 64];

pub struct Sum {
    set: CellSet,
    cells: [u8; MAX_SIDE_WITH_CAGES],
    length: usize,
    total: i32,
    /// If its cells are all peers, the sets of digits that make it.
    digit_sets: Option<&'static [u32]>,
}

#[derive(Default)]
pub struct Sums(Vec<Sum>);

impl Sums {
    pub fn prepare(&mut self, layout: &Layout, with_innies: bool) {
        self.0.clear();
        for cage in layout.cages.iter().filter(|cage| cage.sum != 0) {
            self.add(layout, cell_set(cage.cells()), cage.sum.into());
        }
        // With no cages the only innies are whole units, and cells may be too many for a set.
        if with_innies && layout.side <= MAX_SIDE_WITH_CAGES {
            for_each_area_sum(layout, |set, total| {
                if !self.0.iter().any(|known| known.total == total && known.set == set) {
                    self.add(layout, set, total);
                }
            });
        }
    }

    fn add(&mut self, layout: &Layout, set: CellSet, total: i32) {
        let (mut cells, mut length, mut strangers) = ([0; MAX_SIDE_WITH_CAGES], 0, 0);
        for cell in crate::grid::cells_in(set.into_iter()) {
            cells[length] = cell as u8;
            length += 1;
            strangers += set
                .iter()
                .zip(layout.peer_set(cell))
                .map(|(own, peers)| (own & !peers).count_ones() as usize)
                .sum::<usize>();
        }
        // No cell is its own peer.
        let digit_sets = (strangers == length).then(|| sets_with_sum(layout.side, length, total));
        self.0.push(Sum { set, cells, length, total, digit_sets });
    }

    #[inline(always)]
    pub fn apply(
        &self,
        rule: impl Fn(&Sum, &mut State) -> Pruned,
        state: &mut State,
        changes: &Changes,
    ) -> Pruned {
        let word = |at: usize| {
            u64::from(changes[CHANGED_CELLS + 2 * at])
                | u64::from(changes[CHANGED_CELLS + 2 * at + 1]) << 32
        };
        let changed: CellSet =
            if state.layout.has_more { std::array::from_fn(word) } else { [u64::MAX; _] };
        let has_changed = |sum: &&Sum| {
            sum.set.iter().zip(changed).fold(0, |any, (own, changed)| any | own & changed) != 0
        };
        self.0.iter().filter(has_changed).try_for_each(|sum| rule(sum, state))
    }
}

pub fn cell_set(cells: impl Iterator<Item = usize>) -> CellSet {
    let mut set = CellSet::default();
    cells.for_each(|cell| set[cell / 64] |= 1 << (cell % 64));
    set
}

impl Sum {
    fn cells(&self) -> impl Iterator<Item = usize> + Clone {
        self.cells[..self.length].iter().map(|&cell| cell.into())
    }

    /// The sets in which each cell has a candidate, and each digit is a candidate of some cell.
    fn possible_sets(&self, state: &State) -> Option<impl Iterator<Item = u32>> {
        let (mut all, mut single) = (0, 0);
        for digits in self.cells().map(|cell| state.digits_of(cell)) {
            all |= digits;
            single |= if digits.is_power_of_two() { digits } else { 0 };
        }
        let fitting =
            self.digit_sets?.iter().copied().filter(move |set| set & !all | single & !set == 0);
        Some(fitting.filter(|set| {
            self.cells().fold(true, |each, cell| each & (state.set(cell) & set != 0))
        }))
    }

    pub fn bounds(&self, state: &mut State) -> Pruned {
        let ends =
            |digits: u32| (digits.trailing_zeros() as i32 + 1, 32 - digits.leading_zeros() as i32);
        let (mut above_least, mut below_greatest) = (self.total, -self.total);
        for (least, greatest) in self.cells().map(|cell| ends(state.digits_of(cell))) {
            (above_least, below_greatest) = (above_least - least, below_greatest + greatest);
        }
        if above_least.min(below_greatest) >= state.layout.side as i32 - 1 {
            return Ok(());
        }
        let up_to = |digit: i32| (1u32 << digit.clamp(0, 31)) - 1;
        self.cells().try_for_each(|cell| {
            let (least, greatest) = ends(state.digits_of(cell));
            state.keep_digits(
                cell,
                up_to(least + above_least) & !up_to(greatest - below_greatest - 1),
            )
        })
    }

    pub fn combinations(&self, state: &mut State) -> Pruned {
        let Some(digits) = self.possible_sets(state).map(|sets| sets.fold(0, |all, set| all | set))
        else {
            return Ok(());
        };
        self.cells().try_for_each(|cell| state.keep_digits(cell, digits))
    }

    pub fn permutations(&self, state: &mut State) -> Pruned {
        let (mut candidates, mut supported) = ([0; 32], [0; 32]);
        let Some(sets) = self.possible_sets(state) else { return Ok(()) };
        candidates
            .iter_mut()
            .zip(self.cells())
            .for_each(|(own, cell)| *own = state.digits_of(cell));
        for set in sets {
            if (0..self.length).any(|at| candidates[at] & set & !supported[at] != 0) {
                add_supported(candidates.map(|digits| digits & set), self.length, &mut supported);
            }
        }
        self.cells().zip(supported).try_for_each(|(cell, digits)| state.keep_digits(cell, digits))
    }

    pub fn required(&self, state: &mut State) -> Pruned {
        let Some(required) =
            self.possible_sets(state).map(|sets| sets.fold(u32::MAX, |each, set| each & set))
        else {
            return Ok(());
        };
        fail_if(required == u32::MAX)?;
        let placed = self
            .cells()
            .map(|cell| state.set(cell))
            .fold(0, |all, set| all | if set & PLACED == 0 { 0 } else { set });
        for digit in members(required & !placed) {
            let places = self
                .cells()
                .enumerate()
                .fold(0u32, |places, (at, cell)| places | (state.set(cell) >> digit & 1) << at);
            let cells = members(places).map(|at| usize::from(self.cells[at]));
            fail_if(places == 0)?;
            if places.is_power_of_two() {
                state.place(self.cells[places.ilog2() as usize].into(), digit);
            } else {
                state.remove_from_common_peers(
                    cells,
                    digit,
                    &self.set[..state.layout.peer_set(0).len()],
                );
            }
        }
        Ok(())
    }
}
