//! The vector side of `lanes`: 81 vectors, where vector c holds cell c of every lane's puzzle.

use std::marker::PhantomData;

use fearless_simd::prelude::*;

use crate::engines::{choose, prune};
use crate::grid::{ALL_DIGITS, CELLS};
use crate::simd::{DigitSets, Triads, each_triad, fold, unroll};

/// The candidates of one lane, in reading order.
pub type Cells = [u16; CELLS];

pub struct Grids<S, V> {
    cells: [V; CELLS],
    /// What each box's triads held and required when it was last pruned.
    held: [Triads<V>; 9],
    required: [Triads<V>; 9],
    simd: PhantomData<S>,
}

/// How a round left the lanes. The sets have a bit for each lane.
pub struct Round<V> {
    pub dead: u64,
    pub stalled: u64,
    pub solved: u64,
    /// Each lane's greatest `choose::key`.
    pub keys: V,
}

impl<S: Simd, V: DigitSets<S>> Grids<S, V> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let zero = V::splat(simd, 0);
        let triads = [Triads { rows: [zero; 3], columns: [zero; 3] }; 9];
        Self { cells: [zero; CELLS], held: triads, required: triads, simd: PhantomData }
    }

    #[inline(always)]
    pub fn get(&self, lane: usize, cell: usize) -> u16 {
        self.cells[cell][lane % V::LEN]
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, cell: usize, digits: u16) {
        self.cells[cell][lane % V::LEN] = digits;
    }

    #[inline(always)]
    pub fn read(&self, lane: usize, mut take: impl FnMut(usize, u16)) {
        for row in 0..9 {
            unroll!(for column in 9 {
                take(row * 9 + column, self.get(lane, row * 9 + column))
            });
        }
    }

    #[inline(always)]
    pub fn write(&mut self, lane: usize, digits: impl Fn(usize) -> u16) {
        for row in 0..9 {
            unroll!(for column in 9 {
                self.set(lane, row * 9 + column, digits(row * 9 + column))
            });
        }
    }

    /// Prunes every lane. `rewritten` are those given a new state since the last round.
    #[inline(always)]
    pub fn round(&mut self, rewritten: u64) -> Round<V> {
        let zero = self.cells[0].all(0);
        let stale = zero.all(ALL_DIGITS).only(V::Mask::from_bitmask(zero.token(), rewritten));
        unroll!(for index in 9 {
            self.prune_box(index, stale);
        });
        unroll!(for index in 9 {
            self.prune_box(index, zero);
        });
        let changed = fold!(|, 9 of unroll!([index in 9] => self.prune_box(index, zero)));
        self.survey(changed.simd_eq(0).to_bitmask())
    }

    /// Prunes one box with the latest news of the others, and returns the bits that changed. In the
    /// `stale` lanes, what the later boxes last said was about another state.
    #[inline(always)]
    fn prune_box(&mut self, index: usize, stale: V) -> V {
        let before = self.cells_of(index);
        let mut cells = before;
        let [a, b] = neighbours(&self.required, index);
        let [stale_a, stale_b] = stale_neighbours(index, stale);
        prune::exclude(
            &mut cells,
            &each_triad!(|a, b, stale_a, stale_b| a & !stale_a | b & !stale_b),
        );

        let [a, b] = neighbours(&self.held, index);
        let elsewhere = each_triad!(|a, b, stale_a, stale_b| a | b | (stale_a | stale_b));
        let required = prune::required(&cells, &Triads::union(&cells), &elsewhere);
        prune::settle(&mut cells, &required);
        prune::exclude(&mut cells, &prune::barred(&required));

        let known = std::mem::replace(&mut self.required[index], required);
        self.held[index] = Triads::union(&cells);
        unroll!(for k in 9 {
            self.cells[cell_at(index, k)] = cells[k]
        });

        let news = each_triad!(|known, required| known ^ required);
        fold!(|, 9 of unroll!([k in 9] => before[k] ^ cells[k]))
            | fold!(|, 3 of news.rows)
            | fold!(|, 3 of news.columns)
    }

    /// Sorts the lanes into dead, stalled and solved, and picks where each would branch.
    #[inline(always)]
    fn survey(&self, stalled: u64) -> Round<V> {
        let zero = self.cells[0].all(0);
        let mut weights = [[zero; 9]; 9];
        let mut sums = [Triads { rows: [zero; 3], columns: [zero; 3] }; 9];
        let (mut fewest, mut overfull) = (!zero, zero.simd_ne(0));
        for index in 0..9 {
            let cells = self.cells_of(index);
            fewest = fewest.min(fold!(min, 9 of cells));
            overfull |= prune::overfull(&self.required[index]);
            weights[index] = unroll!([k in 9] => choose::weight(cells[k].count_ones()));
            sums[index] = Triads::sum(&weights[index]);
        }
        let (mut keys, mut open) = (zero, zero);
        unroll!(for index in 9 {
            let in_box = fold!(+, 3 of sums[index].rows);
            let [a, b] = neighbours(&sums, index);
            let in_line = each_triad!(|a, b| a + b);
            open |= in_box;
            keys = keys.max(fold!(max, 9 of unroll!([k in 9] => {
                let around = in_box + in_line.rows[k / 3] + in_line.columns[k % 3];
                choose::key(weights[index][k], around, zero.all(cell_at(index, k) as u16))
            })));
        });
        let dead = (fewest.simd_eq(0) | overfull).to_bitmask();
        let stalled = stalled & !dead;
        Round { dead, stalled, solved: stalled & open.simd_eq(0).to_bitmask(), keys }
    }

    #[inline(always)]
    fn cells_of(&self, index: usize) -> [V; 9] {
        unroll!([k in 9] => self.cells[cell_at(index, k)])
    }
}

#[inline(always)]
fn cell_at(index: usize, k: usize) -> usize {
    index / 3 * 27 + index % 3 * 3 + k / 3 * 9 + k % 3
}

/// The boxes `step` along from box `index`, in its band and in its stack.
#[inline(always)]
fn along(index: usize, step: usize) -> (usize, usize) {
    (index / 3 * 3 + (index + step) % 3, (index + 3 * step) % 9)
}

/// For each triad of a box, the two others on its line.
#[inline(always)]
fn neighbours<V: Copy>(boxes: &[Triads<V>; 9], index: usize) -> [Triads<V>; 2] {
    let ((a, c), (b, d)) = (along(index, 1), along(index, 2));
    [
        Triads { rows: boxes[a].rows, columns: boxes[c].columns },
        Triads { rows: boxes[b].rows, columns: boxes[d].columns },
    ]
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
