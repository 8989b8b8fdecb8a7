//! The rules that read sums. Each looks only at the sums in which a cell has changed.

use fearless_simd::dispatch;

use super::alldiff::add_supported;
use super::cause::{Claim, Witness};
use super::innies::for_each_area_sum;
use super::state::{CHANGED_CELLS, Changes, PLACED, State};
use crate::grid::{CellSet, Layout, MAX_SIDE_WITH_CAGES, cell_set, members, sets_with_sum};
use crate::search::Rule;
use crate::search::state::{Pruned, fail_if};
use crate::simd;

struct Sum {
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
            dispatch!(simd::level(), _simd => for_each_area_sum(layout, |set, total| {
                            if !self.0.iter().any(|known| known.total == total && known.set == set) {
                                self.add(layout, set, total);
            }
            }));
        }
    }

    #[inline(always)]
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

    /// `rule` must be one that reads sums.
    pub fn apply(
        &self,
        rule: Rule,
        state: &mut State,
        changes: &Changes,
        why: &mut impl Witness,
    ) -> Pruned {
        let word = |at: usize| {
            u64::from(changes[CHANGED_CELLS + 2 * at])
                | u64::from(changes[CHANGED_CELLS + 2 * at + 1]) << 32
        };
        let changed: CellSet =
            if state.layout.has_more { std::array::from_fn(word) } else { [u64::MAX; _] };
        let has_changed = |sum: &Sum| {
            sum.set.iter().zip(changed).fold(0, |any, (own, changed)| any | own & changed) != 0
        };
        dispatch!(simd::level(), _simd => {
            for sum in &self.0 {
                if !has_changed(sum) {
                    continue;
                }
                why.note(state, || Claim::Sum(sum.total).about(sum.cells(), [], 0));
                match rule {
                    Rule::Bounds => sum.bounds(state)?,
                    Rule::Combinations => sum.combinations(state)?,
                    Rule::Permutations => sum.permutations(state)?,
                    _ => sum.required(state, why)?,
                }
            }
            Ok(())
        })
    }
}

impl Sum {
    fn cells(&self) -> impl Iterator<Item = usize> + Clone {
        self.cells[..self.length].iter().map(|&cell| cell.into())
    }

    /// Calls `each` on the sets in which each cell has a candidate, and each digit is a candidate of some cell.
    #[inline(always)]
    fn for_each_possible(&self, sets: &[u32], state: &State, mut each: impl FnMut(u32)) {
        let (mut all, mut single, mut open, mut count) = (0, 0, [0; MAX_SIDE_WITH_CAGES], 0);
        for cell in self.cells() {
            let digits = state.digits_of(cell);
            all |= digits;
            single |= if digits.is_power_of_two() { digits } else { 0 };
            open[count % MAX_SIDE_WITH_CAGES] = digits;
            count += usize::from(!digits.is_power_of_two());
        }
        for &set in sets {
            if set & !all | single & !set == 0
                && open[..count].iter().all(|digits| digits & set != 0)
            {
                each(set);
            }
        }
    }

    #[inline(always)]
    fn keep(&self, state: &mut State, digits: impl Fn(usize, u32) -> u32) -> Pruned {
        for (at, cell) in self.cells().enumerate() {
            state.keep_digits(cell, digits(at, state.digits_of(cell)))?;
        }
        Ok(())
    }

    #[inline(always)]
    fn bounds(&self, state: &mut State) -> Pruned {
        let ends =
            |digits: u32| (digits.trailing_zeros() as i32 + 1, 32 - digits.leading_zeros() as i32);
        let (mut above_least, mut below_greatest, mut widest) = (self.total, -self.total, 0);
        for (least, greatest) in self.cells().map(|cell| ends(state.digits_of(cell))) {
            (above_least, below_greatest) = (above_least - least, below_greatest + greatest);
            widest = widest.max(greatest - least);
        }
        if above_least.min(below_greatest) >= widest {
            return Ok(());
        }
        let up_to = |digit: i32| (1u32 << digit.clamp(0, 31)) - 1;
        self.keep(state, |_, digits| {
            up_to(ends(digits).0 + above_least) & !up_to(ends(digits).1 - below_greatest - 1)
        })
    }

    #[inline(always)]
    fn combinations(&self, state: &mut State) -> Pruned {
        let (Some(sets), mut digits) = (self.digit_sets, 0) else { return Ok(()) };
        self.for_each_possible(sets, state, |set| digits |= set);
        self.keep(state, |_, _| digits)
    }

    #[inline(always)]
    fn permutations(&self, state: &mut State) -> Pruned {
        let Some(sets) = self.digit_sets else { return Ok(()) };
        let (mut candidates, mut supported) = ([0; 32], [0; 32]);
        candidates
            .iter_mut()
            .zip(self.cells())
            .for_each(|(own, cell)| *own = state.digits_of(cell));
        self.for_each_possible(sets, state, |set| {
            if (0..self.length).any(|at| candidates[at] & set & !supported[at] != 0) {
                let mut within = candidates;
                within.iter_mut().for_each(|digits| *digits &= set);
                add_supported(within, self.length, &mut supported);
            }
        });
        self.keep(state, |at, _| supported[at])
    }

    #[inline(always)]
    fn required(&self, state: &mut State, why: &mut impl Witness) -> Pruned {
        let (Some(sets), mut required) = (self.digit_sets, u32::MAX) else { return Ok(()) };
        self.for_each_possible(sets, state, |set| required &= set);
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
            why.note(state, || Claim::Sum(self.total).about(self.cells(), [], 1 << digit));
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
