//! Naked and hidden singles as one rule, for a search that nobody watches.
//!
//! Much of its time goes to jumps that cannot be predicted. So it has one queue, and one loop for all
//! that a single removes. Taking the oldest short set first finds a dead end soonest.

use std::hint::select_unpredictable;

use super::State;
use super::buffers::{Buffers, CELL_SLOTS, CELLS, PLACED, SET_SLOTS, SHORT_SLOTS};
use crate::search::state::{Pruned, fail_if};

impl State<'_> {
    /// Until they stall. The layout must have no extra units or cages.
    #[inline(always)]
    pub fn exhaust_singles(&mut self) -> Pruned {
        if self.layout.side > 16 { self.exhaust::<true>() } else { self.exhaust::<false>() }
    }

    #[inline(always)]
    fn exhaust<const IS_WIDE: bool>(&mut self) -> Pruned {
        let [cells, places] = std::mem::take(&mut self.lengths);
        let [queue, short_places] = &mut self.buffers.short;
        queue[cells..][..places].copy_from_slice(&short_places[..places]);
        // `least` is the least of the sets that were last looked at, so 0 is a dead end.
        let (mut next, mut lengths, mut removals, mut least) = (0, [cells + places, 0], 0, 1);
        let (buffers, first_places) = (&mut *self.buffers, self.first_places);
        let digit_bits = (1 << self.unit_shift) - 1;
        while next < lengths[CELLS] && least != 0 {
            let at = buffers.queued(next);
            (least, next) = (buffers.sets[at], next + 1);
            if least == 0 || least >= PLACED {
                continue;
            }
            let member = least.trailing_zeros() as usize;
            let digit = at.wrapping_sub(first_places) & digit_bits;
            let in_unit = (buffers.cell_at(at.wrapping_sub(digit), member), digit);
            let (cell, digit) = select_unpredictable(at < first_places, (at, member), in_unit);
            let [a, b, c, d] = buffers.mark_placed(cell, digit, self.first_open).map(u64::from);
            next = buffers.skip_placed(next, lengths[CELLS]);

            // What goes from the cell and from its three units, side by side in one word or two.
            let (mut doomed, shift) =
                if IS_WIDE { (a | b << 32, 5) } else { (a | b << 16 | c << 32 | d << 48, 4) };
            let [row, column, square] = buffers.sites[cell % CELL_SLOTS].first_sets;
            let (row, column, square) = (u64::from(row), u64::from(column), u64::from(square));
            let (first_sets, mut first) = (row << 16 | column << 32 | square << 48, 0);
            loop {
                removals += u64::from(doomed.count_ones());
                while doomed != 0 {
                    let bit = doomed.trailing_zeros() as usize;
                    let (set, member) = (first + (bit >> shift), bit & ((1 << shift) - 1));
                    let in_unit = (
                        buffers.cell_at((first_sets >> (16 * set)) as usize % SET_SLOTS, member),
                        digit,
                    );
                    let (cell, digit) = select_unpredictable(set == 0, (cell, member), in_unit);
                    least = least.min(buffers.remove(cell, digit, CELLS, &mut lengths));
                    doomed &= doomed - 1;
                }
                if !IS_WIDE || first > 0 {
                    break;
                }
                (doomed, first) = (c | d << 32, 2);
            }
        }
        self.removals += removals;
        fail_if(least == 0)
    }
}

impl Buffers {
    #[inline(always)]
    fn queued(&self, position: usize) -> usize {
        usize::from(self.short[CELLS][position % SHORT_SLOTS]) % SET_SLOTS
    }

    /// A single is often in the queue once for each of its sets. This passes the others, with no jump.
    #[inline(always)]
    fn skip_placed(&self, next: usize, end: usize) -> usize {
        (next..next + 3).fold(next, |next, position| {
            let is_placed = self.sets[self.queued(position)] >= PLACED;
            next + usize::from(is_placed & (next == position) & (position < end))
        })
    }
}
