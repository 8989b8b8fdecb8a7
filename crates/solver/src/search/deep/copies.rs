//! Singles on 256 copies of one grid at once. Each copy is a lane, and assumes candidates of its own.
//!
//! A *group* is a set of candidates of which at most one is true: those of a cell, or those of one
//! digit in a unit or a cage. All but the last kind are *choices*, in which one must be true.

use fearless_simd::prelude::*;

use super::lanes::{Lanes, Vector};
use crate::grid::{Cage, Layout, members};
use crate::simd::out_of_line;

#[derive(Default)]
pub struct Copies {
    /// The open candidates, in reading order. All else names them by position.
    pub candidates: Vec<Candidate>,
    /// By candidate: where it is placed, and where it is not to be placed even as a single.
    pub placed: Vec<Lanes>,
    pub barred: Vec<Lanes>,
    /// The groups that give singles, and that fail with no option.
    pub choices: Vec<u16>,
    /// By group: the cells, and then each digit of each unit and of each cage.
    taken: Vec<Lanes>,
    options: Vec<Options>,
    sizes: Vec<u8>,
    /// The groups beyond a candidate's first four.
    more_groups: Vec<u16>,
}

#[derive(Clone, Copy)]
pub struct Candidate {
    cell: u16,
    digit: u8,
    groups: [u16; 4],
    /// A range of `more_groups`.
    more: [u32; 2],
}

/// A group that is no choice always counts as having two.
#[derive(Clone, Copy)]
struct Options {
    one_or_more: Lanes,
    two_or_more: Lanes,
}

/// A closure would lose the wider instructions.
macro_rules! for_each_group {
    ($group:ident of $candidate:expr, $more_groups:expr, $body:block) => {
        for $group in $candidate.groups {
            let $group = usize::from($group);
            $body
        }
        if !$more_groups.is_empty() {
            for &$group in &$more_groups[$candidate.more[0] as usize..$candidate.more[1] as usize] {
                let $group = usize::from($group);
                $body
            }
        }
    };
}

impl Candidate {
    /// The digit counts from 0.
    pub fn cell_and_digit(&self) -> (usize, usize) {
        (self.cell.into(), self.digit.into())
    }
}

impl Copies {
    /// Singles must have stalled on the grid. Only choices of up to `most_options` count.
    pub fn load(&mut self, grid: &[u32], layout: &Layout, most_options: usize) {
        let Self { candidates, sizes, choices, more_groups, .. } = self;
        let (side, units) = (layout.side, layout.unit_count());
        let first_group = |unit: usize| (grid.len() + unit * side) as u16;
        candidates.clear();
        more_groups.clear();
        sizes.clear();
        sizes.resize(first_group(units + layout.cages.len()).into(), 0);
        for (cell, &digits) in grid.iter().enumerate().filter(|(_, set)| !set.is_power_of_two()) {
            let [row, column, square] = layout.units_of(cell).map(first_group);
            for digit in members(digits).map(|digit| digit as u16) {
                let start = more_groups.len() as u32;
                if layout.has_more {
                    let homes = layout.more_homes(cell).iter().map(|home| home.unit.into());
                    let cage = layout.cage_number(cell).map(|cage| units + cage);
                    more_groups.extend(homes.chain(cage).map(|unit| first_group(unit) + digit));
                }
                let candidate = Candidate {
                    cell: cell as u16,
                    digit: digit as u8,
                    groups: [cell as u16, row + digit, column + digit, square + digit],
                    more: [start, more_groups.len() as u32],
                };
                for_each_group!(group of candidate, more_groups, { sizes[group] += 1 });
                candidates.push(candidate);
            }
        }
        let mut count = 0;
        choices.resize(first_group(units).into(), 0);
        for group in 0..first_group(units) {
            // With no jump, as this is hard to predict.
            choices[count] = group;
            count += usize::from((1..=most_options).contains(&sizes[usize::from(group)].into()));
        }
        choices.truncate(count);
        self.options
            .resize(sizes.len(), Options { one_or_more: Lanes::ALL, two_or_more: Lanes::ALL });
        self.options.iter_mut().for_each(|options| options.two_or_more = Lanes::ALL);
        self.taken.resize(sizes.len(), Lanes::NONE);
        self.placed.resize(candidates.len(), Lanes::NONE);
        self.barred.resize(candidates.len(), Lanes::NONE);
    }

    /// Removes candidates from every lane. The others move up, and must be `reset`.
    pub fn remove(&mut self, ascending: &[usize]) {
        let (mut positions, mut unwanted) = (0.., ascending.iter().copied().peekable());
        self.candidates
            .retain(|_| positions.next().and_then(|at| unwanted.next_if_eq(&at)).is_none());
    }

    /// Takes back all that was assumed, barred or placed.
    pub fn reset(&mut self) {
        for all in [&mut self.taken, &mut self.placed, &mut self.barred] {
            all.fill(Lanes::NONE);
        }
    }

    #[inline(always)]
    pub fn assume<S: Simd>(&mut self, candidate: usize, lanes: Vector<S>) {
        self.placed[candidate].add(lanes);
        let taken = &mut self.taken[..];
        for_each_group!(group of self.candidates[candidate], self.more_groups, {
            taken[group].add(lanes)
        });
    }

    /// Starts afresh, with the candidates from `first` on, one in each lane.
    #[inline(always)]
    pub fn assume_one_each<S: Simd>(&mut self, simd: S, first: usize) {
        self.reset();
        for candidate in first..self.candidates.len().min(first + Lanes::COUNT) {
            self.assume(candidate, Lanes::only(candidate - first).load(simd));
        }
    }

    /// Counts the options of every choice. It returns the lanes in which one has none.
    pub fn count_options<S: Simd>(&mut self, simd: S) -> Lanes {
        out_of_line!(simd, {
            let (taken, more_groups) = (&self.taken[..], &self.more_groups[..]);
            let options = &mut self.options[..taken.len()];
            let none = Lanes::NONE.load(simd);
            for &choice in &self.choices {
                let none = Lanes::of(none);
                options[usize::from(choice)] = Options { one_or_more: none, two_or_more: none };
            }
            for (candidate, placed) in self.candidates.iter().zip(&self.placed) {
                let mut is_taken = none;
                for_each_group!(group of candidate, more_groups, {
                    is_taken |= taken[group].load(simd)
                });
                let is_left = placed.load(simd) | !is_taken;
                for_each_group!(group of candidate, more_groups, {
                    let Options { one_or_more, two_or_more } = &mut options[group];
                    two_or_more.add(one_or_more.load(simd) & is_left);
                    one_or_more.add(is_left);
                });
            }
            let mut is_alive = !none;
            for &choice in &self.choices {
                is_alive &= options[usize::from(choice)].one_or_more.load(simd);
            }
            Lanes::of(!is_alive)
        })
    }

    /// Places the singles that the last count showed. It returns the lanes that had any.
    ///
    /// Of two singles that clash, the first is placed, and the next count finds the other gone.
    pub fn place_singles<S: Simd>(&mut self, simd: S) -> Lanes {
        out_of_line!(simd, {
            let (taken, more_groups) = (&mut self.taken[..], &self.more_groups[..]);
            let options = &self.options[..taken.len()];
            let mut has_changed = Lanes::NONE.load(simd);
            let each = self.candidates.iter().zip(&mut self.placed).zip(&self.barred);
            for ((candidate, placed), barred) in each {
                let (mut is_blocked, mut has_rivals) = (barred.load(simd), Lanes::ALL.load(simd));
                for_each_group!(group of candidate, more_groups, {
                    is_blocked |= taken[group].load(simd);
                    has_rivals &= options[group].two_or_more.load(simd);
                });
                let is_new = !(is_blocked | has_rivals);
                for_each_group!(group of candidate, more_groups, { taken[group].add(is_new) });
                placed.add(is_new);
                has_changed |= is_new;
            }
            Lanes::of(has_changed)
        })
    }

    /// Counts and places in turn, with at most so many counts. It returns the lanes that fail.
    #[inline(always)]
    pub fn follow_singles<S: Simd>(&mut self, simd: S, rounds: usize) -> Lanes {
        let mut failed = self.count_options(simd);
        for _ in 1..rounds {
            if Lanes::of(self.place_singles(simd).load(simd) & !failed.load(simd)).is_empty() {
                break;
            }
            failed = self.count_options(simd);
        }
        failed
    }

    /// The options of each choice, if all that were loaded have two.
    pub fn find_pairs(&self, by_group: &mut Vec<[u16; 2]>, pairs: &mut Vec<[u16; 2]>) {
        by_group.resize(self.sizes.len(), [0; 2]);
        for (at, candidate) in (0..).zip(&self.candidates) {
            for_each_group!(group of candidate, self.more_groups, {
                by_group[group] = [by_group[group][1], at]
            });
        }
        pairs.clear();
        pairs.extend(self.choices.iter().map(|&choice| by_group[usize::from(choice)]));
    }

    /// Where just one of two options is gone, this places the other. It returns the lanes in which it
    /// placed one, and those in which both are gone.
    #[inline(always)]
    pub fn settle_pair<S: Simd>(&mut self, simd: S, pair: [u16; 2]) -> [Vector<S>; 2] {
        let [a, b] = [usize::from(pair[0]), usize::from(pair[1])];
        let (mut near_a, mut near_b) = (Lanes::NONE.load(simd), Lanes::NONE.load(simd));
        for_each_group!(group of self.candidates[a], self.more_groups, { near_a |= self.taken[group].load(simd) });
        for_each_group!(group of self.candidates[b], self.more_groups, { near_b |= self.taken[group].load(simd) });
        let is_settled = self.placed[a].load(simd) | self.placed[b].load(simd);
        self.assume(a, near_b & !near_a);
        self.assume(b, near_a & !near_b);
        [near_a ^ near_b, near_a & near_b & !is_settled]
    }

    /// The lanes in which a cage is wholly placed, with the wrong sum. `grid` is the one that was loaded.
    pub fn with_wrong_sum(&self, cage: &Cage, grid: &[u32]) -> Lanes {
        let is_open = |&cell: &usize| !grid[cell].is_power_of_two();
        let in_cell = |cell: usize| {
            let first = self.candidates.partition_point(|each| usize::from(each.cell) < cell);
            let rest = self.candidates[first..].iter().zip(&self.placed[first..]);
            rest.take_while(move |(each, _)| usize::from(each.cell) == cell)
        };
        let given = cage.cells().filter(|cell| !is_open(cell)).map(|cell| grid[cell].ilog2() + 1);
        // By lane: the sum so far, and how many cells are placed.
        let mut totals = [(given.sum::<u32>(), 0); Lanes::COUNT];
        for (candidate, placed) in cage.cells().filter(is_open).flat_map(in_cell) {
            for lane in placed.iter() {
                totals[lane] =
                    (totals[lane].0 + u32::from(candidate.digit) + 1, totals[lane].1 + 1);
            }
        }
        let open = cage.cells().filter(is_open).count();
        Lanes::from_fn(|lane| totals[lane].1 == open && totals[lane].0 != cage.sum.into())
    }

    /// Writes what the first lane has left into the grid that was loaded.
    pub fn write_first_lane(&self, grid: &mut [u32]) {
        self.candidates.iter().for_each(|candidate| grid[usize::from(candidate.cell)] = 0);
        for (candidate, placed) in self.candidates.iter().zip(&self.placed) {
            let mut is_taken = false;
            for_each_group!(group of candidate, self.more_groups, {
                is_taken |= self.taken[group].has(0)
            });
            grid[usize::from(candidate.cell)] |=
                u32::from(placed.has(0) | !is_taken) << candidate.digit;
        }
    }

    pub fn groups_of(&self, candidate: usize) -> Vec<usize> {
        let mut groups = Vec::new();
        for_each_group!(group of self.candidates[candidate], self.more_groups, { groups.push(group) });
        groups
    }

    /// One that the last count left with no option in the first lane.
    pub fn empty_choice(&self) -> Option<usize> {
        let mut choices = self.choices.iter().map(|&choice| usize::from(choice));
        choices.find(|&choice| !self.options[choice].one_or_more.has(0))
    }
}
