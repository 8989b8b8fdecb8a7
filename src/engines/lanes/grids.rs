//! The vector side of `lanes`: 81 vectors, where vector c holds cell c of every lane's puzzle.

use std::marker::PhantomData;

use fearless_simd::prelude::*;

use crate::engines::{choose, prune};
use crate::grid::{ALL_DIGITS, CELLS};
use crate::simd::{DigitSets, Triads, each_triad, fold, out_of_line, unroll};

/// Every lane's candidates, in reading order.
pub type Cells<V> = [V; CELLS];

pub struct Grids<S, V> {
    pub cells: Cells<V>,
    /// What each box's triads held and required when it was last pruned.
    held: [Triads<V>; 9],
    required: [Triads<V>; 9],
    simd: PhantomData<S>,
}

/// How a round left the lanes, as sets with a bit for each lane.
pub struct Round {
    pub dead: u64,
    pub stalled: u64,
}

impl<S: Simd, V: DigitSets<S>> Grids<S, V> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let zero = V::splat(simd, 0);
        let triads = [Triads { rows: [zero; 3], columns: [zero; 3] }; 9];
        Self { cells: [zero; CELLS], held: triads, required: triads, simd: PhantomData }
    }

    #[inline(always)]
    pub fn write(&mut self, lane: usize, digits: impl Fn(usize) -> u16) {
        unroll!(for row in 9 {
            unroll!(for column in 9 {
                self.cells[row * 9 + column][lane % V::LEN] = digits(row * 9 + column);
            });
        });
    }

    /// The digits of a solved lane.
    #[inline(always)]
    pub fn read(&self, lane: usize, digits: &mut [u8; CELLS]) {
        for row in 0..9 {
            unroll!(for column in 9 {
                let digit = u32::from(self.cells[row * 9 + column][lane % V::LEN]);
                digits[row * 9 + column] = (digit << 1).trailing_zeros() as u8;
            });
        }
    }

    /// Prunes every lane three times over. `rewritten` are the lanes given a new state since the
    /// last round. Only the last sweep pays for the rare rules, and for noticing a stall.
    #[inline(always)]
    pub fn round(&mut self, rewritten: u64) -> Round {
        let zero = self.cells[0].all(0);
        let stale = zero.all(ALL_DIGITS).only(V::Mask::from_bitmask(zero.token(), rewritten));
        let simd = zero.token();
        out_of_line!(simd, {
            unroll!(for index in 9 {
                self.prune_box(index, stale, false)
            });
        });
        out_of_line!(simd, {
            let none = V::splat(simd, 0);
            unroll!(for index in 9 {
                self.prune_box(index, none, false)
            });
        });
        out_of_line!(simd, self.last_sweep())
    }

    #[inline(always)]
    fn last_sweep(&mut self) -> Round {
        let zero = self.cells[0].all(0);
        let (mut changed, mut dead) = (zero, zero.simd_ne(0));
        unroll!(for index in 9 {
            let (had, known) = (self.cells_of(index), self.required[index]);
            self.prune_box(index, zero, true);
            let (has, required) = (self.cells_of(index), self.required[index]);
            let news = each_triad!(|known, required| known ^ required);
            changed |= fold!(|, 9 of unroll!([k in 9] => had[k] ^ has[k]));
            changed |= fold!(|, 3 of news.rows) | fold!(|, 3 of news.columns);
            dead |= fold!(min, 9 of has).simd_eq(0) | prune::overfull(&required);
        });
        let dead = dead.to_bitmask();
        Round { dead, stalled: changed.simd_eq(0).to_bitmask() & !dead }
    }

    /// Prunes one box with the latest news of the others. In the `stale` lanes, what the later
    /// boxes last said was about another state.
    #[inline(always)]
    fn prune_box(&mut self, index: usize, stale: V, strictly: bool) {
        let mut cells = self.cells_of(index);
        let [stale_a, stale_b] = stale_neighbours(index, stale);
        let [a, b] = neighbours(&self.required, index);
        let taken = each_triad!(|a, b, stale_a, stale_b| a & !stale_a | b & !stale_b);
        prune::exclude(&mut cells, &taken);

        let [a, b] = neighbours(&self.held, index);
        let elsewhere = each_triad!(|a, b, stale_a, stale_b| a | b | (stale_a | stale_b));
        let required = prune::required(&cells, &Triads::union(&cells), &elsewhere);
        let barred =
            if strictly { prune::barred_strictly(&required) } else { required.rest_of_box() };
        prune::exclude(&mut cells, &barred);
        prune::settle(&mut cells, &required);

        (self.held[index], self.required[index]) = (Triads::union(&cells), required);
        unroll!(for k in 9 {
            self.cells[cell_at(index, k)] = cells[k]
        });
    }

    /// Each lane's least key, as `choose` defines it.
    #[inline(always)]
    pub fn keys(&self) -> V {
        let open = unroll!([index in 9] => choose::open_cells(&self.cells_of(index)));
        fold!(min, 9 of unroll!([index in 9] => {
            let [a, b] = neighbours(&open, index);
            let corner = self.cells[0].all(cell_at(index, 0) as u16);
            choose::least_key(&self.cells_of(index), &open[index], &each_triad!(|a, b| a + b), corner)
        }))
    }

    #[inline(always)]
    fn cells_of(&self, index: usize) -> [V; 9] {
        unroll!([k in 9] => self.cells[cell_at(index, k)])
    }
}

/// Cell `k` of box `index`.
#[inline(always)]
fn cell_at(index: usize, k: usize) -> usize {
    index / 3 * 27 + index % 3 * 3 + k / 3 * 9 + k % 3
}

/// For each triad of a box, the two others on its line.
#[inline(always)]
fn neighbours<V: Copy>(boxes: &[Triads<V>; 9], index: usize) -> [Triads<V>; 2] {
    let [_, a, b] = unroll!([step in 3] => Triads {
        rows: boxes[index / 3 * 3 + (index + step) % 3].rows,
        columns: boxes[(index + 3 * step) % 9].columns,
    });
    [a, b]
}

/// `stale` for those of the `neighbours` that come later in a sweep, and zero for the others.
#[inline(always)]
fn stale_neighbours<S: Simd, V: DigitSets<S>>(index: usize, stale: V) -> [Triads<V>; 2] {
    let flags = unroll!([other in 9] => {
        let flag = if other > index { stale } else { stale.all(0) };
        Triads { rows: [flag; 3], columns: [flag; 3] }
    });
    neighbours(&flags, index)
}
