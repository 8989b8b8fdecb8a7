//! `first` and `mrv` with no table of candidates: each look at a cell reads all its peers.

use super::Branching;
use crate::grid::{Cage, Layout, Puzzle};
use crate::tracker::{Halt, Tracker};
use crate::{Answer, Limits, Solver};

pub struct Rescan(pub Branching);

/// A power of two, so that a mask stands in for each bounds check.
const SLOTS: usize = 1024;
/// Where the list of open cells starts, and ends.
const HEAD: usize = SLOTS - 1;
const CLASSIC_PEERS: usize = 20;

struct Grid<'a> {
    layout: &'a Layout,
    branching: Branching,
    /// Each cell's placed digit as a set, which is empty while it is open.
    placed: [u32; SLOTS],
    allowed: [u32; SLOTS],
    next_open: [u16; SLOTS],
    solution: Vec<u8>,
}

impl Solver for Rescan {
    fn solve(&mut self, puzzle: &Puzzle, limits: &Limits) -> Answer {
        let layout = &*puzzle.layout();
        let mut grid = Grid {
            layout,
            branching: self.0,
            placed: [0; SLOTS],
            allowed: [0; SLOTS],
            next_open: [HEAD as u16; SLOTS],
            solution: Vec::new(),
        };
        let mut last_open = HEAD;
        for cell in 0..layout.cells() {
            grid.allowed[cell] = puzzle.candidates(cell);
            if grid.allowed[cell].is_power_of_two() {
                grid.placed[cell] = grid.allowed[cell];
            } else {
                grid.next_open[std::mem::replace(&mut last_open, cell)] = cell as u16;
            }
        }
        let clashes = |cell: usize| grid.placed[cell] != 0 && grid.candidates(cell) == 0;
        let mut tracker = Tracker::new(limits);
        // The tracker knows why a search halted.
        let _ = if (0..layout.cells()).any(clashes) {
            tracker.visit()
        } else {
            grid.visit(&mut tracker)
        };
        tracker.answer_with(&grid.solution)
    }
}

impl Grid<'_> {
    fn visit(&mut self, tracker: &mut Tracker) -> Result<(), Halt> {
        tracker.visit()?;
        if self.layout.cages.iter().any(|cage| self.breaks(cage)) {
            return Ok(());
        }
        let Some((before, mut digits)) = self.choose() else {
            let cells = self.placed[..self.layout.cells()].iter();
            let digits = cells.map(|set| set.trailing_zeros() as u8 + 1);
            return tracker.record_digits(&mut self.solution, digits);
        };
        let cell = self.after(before);
        self.next_open[before % SLOTS] = self.next_open[cell];
        while digits != 0 {
            self.placed[cell] = digits & digits.wrapping_neg();
            digits &= digits - 1;
            tracker.guesses += u64::from(digits != 0);
            self.visit(tracker)?;
        }
        (self.placed[cell], self.next_open[before % SLOTS]) = (0, cell as u16);
        Ok(())
    }

    /// Whether a cage is full, and has the wrong sum.
    fn breaks(&self, cage: &Cage) -> bool {
        let total: Option<u32> =
            cage.cells().map(|cell| Some(self.placed[cell].checked_ilog2()? + 1)).sum();
        cage.sum != 0 && total.is_some_and(|total| total != cage.sum.into())
    }

    /// What comes before the chosen cell in the list, and the chosen cell's candidates.
    #[inline(always)]
    fn choose(&self) -> Option<(usize, u32)> {
        let mut before = Some(self.after(HEAD)).filter(|&first| first != HEAD)?;
        let mut best = (HEAD, self.candidates(before));
        if self.branching == Branching::Mrv {
            let mut fewest = size(best.1);
            while fewest > 0 && self.after(before) != HEAD {
                let digits = self.candidates(self.after(before));
                if size(digits) < fewest {
                    (best, fewest) = ((before, digits), size(digits));
                }
                before = self.after(before);
            }
        }
        Some(best)
    }

    #[inline(always)]
    fn after(&self, cell: usize) -> usize {
        usize::from(self.next_open[cell % SLOTS]) % SLOTS
    }

    #[inline(always)]
    fn candidates(&self, cell: usize) -> u32 {
        let add = |seen, &peer: &u16| seen | self.placed[usize::from(peer) % SLOTS];
        let peers = self.layout.peers(cell);
        // With a known length, the loop is unrolled.
        let seen = match <&[u16; CLASSIC_PEERS]>::try_from(peers) {
            Ok(peers) => peers.iter().fold(0, add),
            Err(_) => peers.iter().fold(0, add),
        };
        self.allowed[cell % SLOTS] & !seen
    }
}

/// The baseline CPU has no instruction for this, so small sets have a table.
#[inline(always)]
fn size(set: u32) -> u8 {
    static SIZES: [u8; 512] = {
        let mut sizes = [0; 512];
        let mut set = 0;
        while set < 512 {
            sizes[set] = set.count_ones() as u8;
            set += 1;
        }
        sizes
    };
    SIZES.get(set as usize).copied().unwrap_or_else(|| set.count_ones() as u8)
}
