//! The vector side of `lanes`: 81 vectors, where vector c holds cell c of every lane's puzzle.
//!
//! The loops over boxes are not unrolled: a round must fit the CPU's cache of decoded instructions.

use fearless_simd::prelude::*;

use crate::board::{Triads, each_triad, majority};
use crate::engines::choose::{self, BoxCounts};
use crate::engines::prune;
use crate::grid::{ALL_DIGITS, CELLS};
use crate::simd::{DigitSets, fold, unroll};

/// Every lane's candidates, in reading order.
pub type Cells<V> = [V; CELLS];

/// A bit for each lane.
pub type LaneSet = u32;
pub const MAX_LANES: usize = LaneSet::BITS as usize;

/// By band, and then by stack.
type Boxes<T> = [[T; 3]; 3];

/// The sum that a sweep returns for a solved lane, where each of the 54 triads spares just the digits
/// that it does not hold. Any other lane that is not dead has a greater one.
const SOLVED_SUM: u16 = 54 * ALL_DIGITS;

pub struct Grids<S, V> {
    pub cells: Cells<V>,
    /// What each box's triads held, and could spare, when it was last pruned.
    held: Boxes<Triads<V>>,
    spare: Boxes<Triads<V>>,
    pub simd: S,
}

/// How a round left the lanes. A lane is in one set at most.
pub struct Round {
    pub dead: LaneSet,
    pub solved: LaneSet,
    pub stalled: LaneSet,
}

impl<S: Simd, V: DigitSets<S>> Grids<S, V> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        const { assert!(V::LEN <= MAX_LANES) };
        let zero = V::splat(simd, 0);
        let triads = [[Triads { rows: [zero; 3], columns: [zero; 3] }; 3]; 3];
        Self { cells: [zero; _], held: triads, spare: triads, simd }
    }

    /// Prunes every lane three times over. `rewritten` are those given a new state since the last
    /// round.
    #[inline(always)]
    pub fn round(&mut self, rewritten: LaneSet) -> Round {
        self.update_triads(rewritten);
        let mut sums = [V::splat(self.simd, 0); 2];
        for sweep in 0..3 {
            sums = [sums[1], self.sweep(sweep > 0)];
        }
        let dead = self.dead_lanes();
        let solved = sums[1].simd_eq(SOLVED_SUM).to_bitmask() as LaneSet & !dead;
        Round {
            dead,
            solved,
            stalled: sums[0].simd_eq(sums[1]).to_bitmask() as LaneSet & !dead & !solved,
        }
    }

    /// Updates `held` and `spare`, so that the first sweep knows of all guesses and givens.
    #[inline(always)]
    fn update_triads(&mut self, rewritten: LaneSet) {
        let rewritten = V::Mask::from_bitmask(self.simd, rewritten.into());
        let anything = V::splat(self.simd, ALL_DIGITS).only(rewritten);
        for band in 0..3 {
            for stack in 0..3 {
                let (cells, spare) = (self.cells_of(band, stack), self.spare[band][stack]);
                self.publish(band, stack, &cells, &each_triad!(|spare| spare | anything));
            }
        }
    }

    /// Prunes each box in turn. The sum, if it is wanted, falls whenever a box holds or spares less.
    #[inline(always)]
    fn sweep(&mut self, is_summed: bool) -> V {
        let mut sum = V::splat(self.simd, 0);
        for band in 0..3 {
            for stack in 0..3 {
                self.prune_box(band, stack);
                if is_summed {
                    let (held, spare) = (self.held[band][stack], self.spare[band][stack]);
                    let both = each_triad!(|held, spare| held + spare);
                    sum += fold!(+, 3 of both.rows) + fold!(+, 3 of both.columns);
                }
            }
        }
        sum
    }

    #[inline(always)]
    fn prune_box(&mut self, band: usize, stack: usize) {
        let mut cells = self.cells_of(band, stack);
        let [a, b] = neighbours(&self.spare, band, stack);
        prune::keep_only(&mut cells, &each_triad!(|a, b| a & b));

        let ([a, b], known) = (neighbours(&self.held, band, stack), self.spare[band][stack]);
        let beside = Triads::union(&cells).rest_of_box();
        let spare = each_triad!(|known, beside, a, b| known & beside & (a | b));
        // This is `keep_only` too, unless two rows need one digit, which `dead_lanes` sees.
        let in_box = prune::spared_in_box(&spare);
        prune::settle(&mut cells, &spare, &in_box.rows);
        cells = unroll!([k in 9] => cells[k] & in_box.columns[k % 3]);

        self.set_cells(band, stack, &cells);
        self.publish(band, stack, &cells, &spare);
    }

    /// Tells the other boxes what this one holds, and what it can spare of `at_most`.
    #[inline(always)]
    fn publish(&mut self, band: usize, stack: usize, cells: &[V; 9], at_most: &Triads<V>) {
        let held = Triads::union(cells);
        (self.held[band][stack], self.spare[band][stack]) =
            (held, prune::spare(cells, &held, at_most));
    }

    /// A lane is dead if a cell has no digit, a line lacks one, or two rows of a box need the same one.
    #[inline(always)]
    fn dead_lanes(&self) -> LaneSet {
        let mut everywhere = V::splat(self.simd, ALL_DIGITS);
        let mut least = everywhere;
        for (unit, cells) in self.cells.as_chunks::<9>().0.iter().enumerate() {
            let (third, line) = (unit / 3, unit % 3);
            let row = fold!(|, 3 of unroll!([stack in 3] => self.held[third][stack].rows[line]));
            let column =
                fold!(|, 3 of unroll!([band in 3] => self.held[band][third].columns[line]));
            everywhere &= row & column & majority(self.spare[third][line].rows);
            least = least.min(fold!(min, 9 of *cells));
        }
        (least.simd_eq(0) | everywhere.simd_ne(ALL_DIGITS)).to_bitmask() as LaneSet
    }

    /// Each lane's least key, as `choose` defines it. It overwrites `cells` and `held`, which the
    /// next round renews: with room of its own, a round would not fit a 32 KB data cache.
    #[inline(always)]
    pub fn keys(&mut self) -> V {
        for band in 0..3 {
            for stack in 0..3 {
                let BoxCounts { candidates, open } = choose::count_box(&self.cells_of(band, stack));
                self.set_cells(band, stack, &candidates);
                self.held[band][stack] = open;
            }
        }
        let open = &self.held;
        let mut least = V::splat(self.simd, u16::MAX);
        for band in 0..3 {
            for stack in 0..3 {
                let counts =
                    BoxCounts { candidates: self.cells_of(band, stack), open: open[band][stack] };
                let [a, b] = neighbours(open, band, stack);
                let corner = V::splat(self.simd, cell_at(band, stack, 0) as u16);
                least = least.min(choose::least_key(&counts, &each_triad!(|a, b| a + b), corner));
            }
        }
        least
    }

    #[inline(always)]
    fn cells_of(&self, band: usize, stack: usize) -> [V; 9] {
        unroll!([k in 9] => self.cells[cell_at(band, stack, k)])
    }

    #[inline(always)]
    fn set_cells(&mut self, band: usize, stack: usize, cells: &[V; 9]) {
        unroll!(for k in 9 {
            self.cells[cell_at(band, stack, k)] = cells[k]
        });
    }
}

/// Cell `k` of a box.
#[inline(always)]
fn cell_at(band: usize, stack: usize, k: usize) -> usize {
    band * 27 + stack * 3 + k / 3 * 9 + k % 3
}

/// For each triad of a box, the two others on its line.
#[inline(always)]
fn neighbours<V: Copy>(boxes: &Boxes<Triads<V>>, band: usize, stack: usize) -> [Triads<V>; 2] {
    let others = |own: usize| (usize::from(own == 0), 2 - own / 2);
    let ((left, right), (upper, lower)) = (others(stack), others(band));
    [
        Triads { rows: boxes[band][left].rows, columns: boxes[upper][stack].columns },
        Triads { rows: boxes[band][right].rows, columns: boxes[lower][stack].columns },
    ]
}
