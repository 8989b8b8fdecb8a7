//! Pruning until nothing changes. Naked singles go first, then the cages and short sums, then the units, and then the long sums.

use fearless_simd::{prelude::*, u16x32};

use super::cells::{ALL_CELLS, Grid, Pruned, Removals, Unit, equal, load, store};
use super::shape::{Pending, Shape};
use crate::grid::{ALL_DIGITS, members};
use crate::simd::{DigitSets, out_of_line, unroll};

#[inline(always)]
pub fn propagate<S: Simd>(simd: S, shape: &Shape, grid: &mut Grid, mut pending: Pending) -> Pruned {
    let mut seen = load(simd, &grid.cells);
    loop {
        place_singles(simd, shape, grid)?;
        let now = load(simd, &grid.cells);
        for cell in members(ALL_CELLS ^ equal(now, seen)) {
            pending = pending.with(shape.around(cell));
        }
        seen = now;
        let quick = pending.sums & shape.quick_sums;
        // With the code for sums inlined here, puzzles that have none take a tenth longer with AVX2.
        if quick == 0 && pending.units != 0 && grid.open != 0 {
            let units = std::mem::take(&mut pending.units);
            out_of_line!(simd, prune_units(simd, shape, units, grid))?;
        } else if pending.sums != 0 {
            let sums = if quick != 0 { quick } else { pending.sums };
            pending.sums ^= sums;
            out_of_line!(simd, prune_sums(simd, shape, sums, grid))?;
        } else {
            return Ok(());
        }
    }
}

#[inline(always)]
fn prune_units<S: Simd>(simd: S, shape: &Shape, units: u64, grid: &mut Grid) -> Pruned {
    for unit in members(units) {
        prune_unit(simd, shape, &shape.units[unit], grid)?;
    }
    Ok(())
}

#[inline(always)]
fn prune_sums<S: Simd>(simd: S, shape: &Shape, sums: u128, grid: &mut Grid) -> Pruned {
    let mut removals = Removals::none(simd, &shape.unseen);
    for sum in members(sums) {
        shape.sums[sum].prune(simd, grid, &mut removals)?;
    }
    removals.apply(grid);
    Ok(())
}

#[inline(always)]
fn place_singles<S: Simd>(simd: S, shape: &Shape, grid: &mut Grid) -> Pruned {
    let (mut cells, zero) = (load(simd, &grid.cells), [u16x32::splat(simd, 0); 3]);
    loop {
        let empty = equal(cells, zero);
        if empty != 0 {
            return Err(empty);
        }
        let singles =
            grid.open & equal(unroll!([third in 3] => cells[third].without_lowest()), zero);
        if singles == 0 {
            return Ok(());
        }
        grid.open ^= singles;
        for cell in members(singles) {
            let (others, unseen) =
                (u16x32::splat(simd, !grid.cells.0[cell]), load(simd, &shape.unseen[cell]));
            unroll!(for third in 3 {
                cells[third] &= unseen[third] | others
            });
        }
        store(cells, &mut grid.cells);
    }
}

#[inline(always)]
fn prune_unit<S: Simd>(simd: S, shape: &Shape, unit: &Unit, grid: &mut Grid) -> Pruned {
    if unit.set & grid.open == 0 {
        return Ok(());
    }
    let (mut once, mut twice, mut single) = (0, 0, 0);
    for cell in unit.cells {
        let digits = grid[cell];
        twice |= once & digits;
        once |= digits;
        single |= if digits & digits.wrapping_sub(1) == 0 { digits } else { 0 };
    }
    if once != ALL_DIGITS {
        return Err(unit.set & grid.open);
    }
    let hidden = once & !twice & !single;
    if hidden != 0 {
        for cell in unit.cells {
            let digits = &mut grid[cell];
            let own = *digits & hidden;
            // Two digits cannot have their only place in one cell.
            *digits = if own == 0 {
                *digits
            } else if own.is_power_of_two() {
                own
            } else {
                0
            };
        }
    }
    let mut removals = Removals::none(simd, &shape.unseen);
    removals.confine(&unit.cells, ALL_DIGITS, grid);
    removals.apply(grid);
    Ok(())
}
