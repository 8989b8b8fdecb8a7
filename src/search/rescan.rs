//! `first` and `mrv` with no table of candidates: each look at a cell reads its 20 peers.

use super::Branching;
use crate::grid::{ALL_DIGITS, CELLS, PEERS, Puzzle, members};
use crate::solver::{Halt, Limits, Outcome, Solver, Tracker};

pub struct Rescan(pub Branching);

/// Each cell's placed digit as a set, which is empty while it is open. The length lets any `u8`
/// index it unchecked.
struct Grid([u16; 256]);

impl Solver for Rescan {
    fn solve(&mut self, puzzle: &Puzzle, limits: &Limits) -> Outcome {
        let mut grid = Grid([0; 256]);
        let mut open = 0;
        for (cell, &digit) in puzzle.0.iter().enumerate() {
            grid.0[cell] = 1 << digit >> 1;
            open |= u128::from(digit == 0) << cell;
        }
        let clash = (0..CELLS).any(|cell| grid.0[cell] & !grid.candidates(cell) != 0);
        let mut tracker = Tracker::new(limits);
        // The tracker knows why a search halted.
        let _ = if clash { tracker.visit() } else { self.visit(&mut grid, open, &mut tracker) };
        tracker.outcome()
    }
}

impl Rescan {
    fn visit(&self, grid: &mut Grid, open: u128, tracker: &mut Tracker) -> Result<(), Halt> {
        tracker.visit()?;
        let Some((cell, mut digits)) = self.choose(grid, open) else {
            if let Some(solution) = tracker.first_solution() {
                *solution = std::array::from_fn(|cell| grid.0[cell].trailing_zeros() as u8 + 1);
            }
            return tracker.count_solution();
        };
        while digits != 0 {
            grid.0[cell] = digits & digits.wrapping_neg();
            digits &= digits - 1;
            tracker.guesses += u64::from(digits != 0);
            self.visit(grid, open ^ 1 << cell, tracker)?;
        }
        grid.0[cell] = 0;
        Ok(())
    }

    fn choose(&self, grid: &Grid, open: u128) -> Option<(usize, u16)> {
        let mut cells = members(open).map(|cell| (cell, grid.candidates(cell)));
        let mut best = cells.next()?;
        if self.0 == Branching::Mrv {
            for next in cells {
                if best.1 == 0 {
                    break;
                }
                if SIZES[usize::from(next.1)] < SIZES[usize::from(best.1)] {
                    best = next;
                }
            }
        }
        Some(best)
    }
}

/// The size of each digit set: the baseline CPU has no instruction for it.
static SIZES: [u8; 512] = {
    let mut sizes = [0; 512];
    let mut set = 0;
    while set < 512 {
        sizes[set] = set.count_ones() as u8;
        set += 1;
    }
    sizes
};

impl Grid {
    #[inline]
    fn candidates(&self, cell: usize) -> u16 {
        ALL_DIGITS & !PEERS[cell].iter().fold(0, |seen, &peer| seen | self.0[usize::from(peer)])
    }
}
