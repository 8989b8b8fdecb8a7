//! Régin's all-different filter, on nine units at once.
//!
//! Match each cell to a digit. A cell may take another digit only if that digit's owner can move
//! on, and so on round a cycle, until some cell takes the digit that the first gave up.

use fearless_simd::prelude::*;

use crate::board::{Board, BoxLanes, boxes_in};
use crate::grid::members;
use crate::search::state::{Contradiction, Pruned, fail_if};
use crate::simd::{DigitSets, fold, unroll};

#[inline(always)]
pub fn alldiff<S: Simd>(board: &mut Board<S>) -> Pruned {
    let mut units = board.units();
    for cells in &mut units {
        let matched = perfect_matching(cells)?;
        let reach = reachable_digits(*cells, matched);
        for k in 0..9 {
            let on_a_cycle = unroll!([owner in 9] => {
                matched[owner].only((reach[owner] & matched[k]).simd_ne(0))
            });
            cells[k] &= !fold!(|, 9 of on_a_cycle);
        }
    }
    board.remove_from_units(&units);
    Ok(())
}

/// Warshall's closure: the digits that each cell can set off a chain of moves to.
#[inline(always)]
fn reachable_digits<S: Simd>(
    mut reach: [BoxLanes<S>; 9],
    matched: [BoxLanes<S>; 9],
) -> [BoxLanes<S>; 9] {
    unroll!(for via in 9 {
        reach =
            unroll!([k in 9] => reach[k] | reach[via].only((reach[k] & matched[via]).simd_ne(0)));
    });
    reach
}

/// A digit for each cell: greedily in all lanes, then by augmenting paths where that fell short.
#[inline(always)]
fn perfect_matching<S: Simd>(cells: &[BoxLanes<S>; 9]) -> Result<[BoxLanes<S>; 9], Contradiction> {
    let mut wanted_later = [cells[0].all(0); 9];
    for k in (0..8).rev() {
        wanted_later[k] = wanted_later[k + 1] | cells[k + 1];
    }
    let mut used = cells[0].all(0);
    let mut matched = unroll!([k in 9] => {
        let free = cells[k] & !used;
        let last_chance = free & !wanted_later[k];
        let digit = last_chance.simd_ne(0).select(last_chance, free).lowest();
        used |= digit;
        digit
    });
    for lane in members(boxes_in(fold!(min, 9 of matched).simd_eq(0))) {
        let mut unit = Matching {
            candidates: unroll!([k in 9] => cells[k][lane]),
            matched: unroll!([k in 9] => matched[k][lane]),
            used: used[lane],
        };
        unit.complete()?;
        unroll!(for k in 9 {
            matched[k][lane] = unit.matched[k]
        });
    }
    Ok(matched)
}

struct Matching {
    candidates: [u16; 9],
    matched: [u16; 9],
    used: u16,
}

impl Matching {
    fn complete(&mut self) -> Pruned {
        for cell in 0..9 {
            fail_if(self.matched[cell] == 0 && !self.augment(cell, &mut 0))?;
        }
        Ok(())
    }

    /// Finds `cell` a new digit, moving other cells on if need be, but not for digits in `tried`.
    fn augment(&mut self, cell: usize, tried: &mut u16) -> bool {
        let free = self.candidates[cell] & !self.used;
        if free != 0 {
            self.matched[cell] = free & free.wrapping_neg();
            self.used |= self.matched[cell];
            return true;
        }
        let untried = self.candidates[cell] & !*tried;
        *tried |= untried;
        let owners = (0..9).fold(0, |set, k| set | u16::from(self.matched[k] & untried != 0) << k);
        members(owners).any(|owner| {
            let digit = self.matched[owner];
            let freed = self.augment(owner, tried);
            if freed {
                self.matched[cell] = digit;
            }
            freed
        })
    }
}
