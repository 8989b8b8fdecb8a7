//! Judging answers by the rules of their puzzles.

use corpus::Offer;
use messages::error::{Result, bail};
use messages::words::counted;
use results::scores::{Facts, Grade, Mark};
use solver::engines::Auto;
use solver::grid::{BoxShape, Kind, Puzzle};
use solver::{Answer, Limits, Solver};

/// A verdict needs no search, so the searches for one puzzle are kept to about a second.
fn max_nodes(kind: Kind) -> u64 {
    match kind {
        _ if kind.fits_board() => 1_000_000,
        Kind::Givens(_) if kind.side() <= 16 => 100_000,
        _ if kind.side() <= 9 => 100_000,
        _ => 5000,
    }
}

/// Marks answers by the rules of their puzzles.
#[derive(Default)]
pub struct Marker(Auto);

impl Marker {
    pub fn solve(&mut self, puzzles: &[Puzzle], limits: &Limits) -> Vec<Answer> {
        let mut solve = |alike: &[Puzzle]| {
            self.0.solve_all(alike, &limits.clone().with_max_nodes(max_nodes(alike[0].kind())))
        };
        puzzles.chunk_by(|a, b| a.kind() == b.kind()).flat_map(&mut solve).collect()
    }

    pub fn facts(puzzle: &Puzzle, answer: &Answer) -> Facts {
        let blanks = match puzzle.kind() {
            Kind::Pencilmarks => {
                (0..puzzle.kind().cells()).filter(|&cell| is_blank(puzzle, cell)).count()
            }
            kind => kind.cells() - puzzle.clues(),
        };
        Facts {
            blanks: blanks as u64,
            solutions: (!answer.is_capped()).then_some(answer.solutions),
        }
    }

    /// `answer` is what `solve` gave for the puzzle.
    pub fn mark(
        &mut self,
        puzzle: &Puzzle,
        answer: &Answer,
        offer: &Offer,
        limits: &Limits,
    ) -> Mark {
        let (grade, cells_right) = match offer {
            Offer::Missing => (Grade::Missing, 0),
            Offer::Malformed => (Grade::Malformed, 0),
            Offer::Grid { grid, .. } if puzzle.is_solved_by(grid.values()) => {
                (Grade::Right, Self::facts(puzzle, answer).blanks)
            }
            Offer::Grid { grid, .. } => {
                (Grade::Wrong, self.most_cells_right(puzzle, answer, grid.values(), limits))
            }
        };
        let is_in_text = matches!(offer, Offer::Grid { is_in_text: true, .. });
        Mark { grade, cells_right, is_in_text }
    }

    /// Where there are several solutions, it moves towards the offered digits, one cell at a time, for as long as a solution is left.
    fn most_cells_right(
        &mut self,
        puzzle: &Puzzle,
        answer: &Answer,
        offered: &[u8],
        limits: &Limits,
    ) -> u64 {
        const NODES_FOR_A_STEP: u64 = 1000;
        let Some(mut nearest) = answer.solution.clone() else { return 0 };
        let agreeing = |digits: &[u8]| {
            (0..digits.len())
                .filter(|&cell| digits[cell] == offered[cell] && is_blank(puzzle, cell))
                .count() as u64
        };
        let (mut most, mut fuller) = (agreeing(nearest.digits()), puzzle.clone());
        if answer.solutions == 1 {
            return most;
        }
        let mut nodes_left = max_nodes(puzzle.kind());
        let limits = limits.clone().with_max_solutions(1).with_max_nodes(NODES_FOR_A_STEP);
        let layout = puzzle.layout();
        let mut cells = Vec::from_iter(
            (0..offered.len()).filter(|&cell| offered[cell] != 0 && is_blank(puzzle, cell)),
        );
        // A digit that clashes with others is likely the mistake, and to follow it would lead away from the rest.
        cells.sort_by_cached_key(|&cell| {
            let peers = layout.peers(cell).iter();
            peers.filter(|&&peer| offered[usize::from(peer)] == offered[cell]).count()
        });
        for (cell, digit) in cells.into_iter().map(|cell| (cell, offered[cell])) {
            let next = fuller.with_given(cell, digit);
            if nearest.digits()[cell] != digit {
                let step = self.0.solve(&next, &limits);
                let Some(left) = nodes_left.checked_sub(step.nodes) else { break };
                nodes_left = left;
                let Some(solution) = step.solution else { continue };
                (most, nearest) = (most.max(agreeing(solution.digits())), solution);
            }
            fuller = next;
        }
        most
    }
}

#[inline]
fn is_blank(puzzle: &Puzzle, cell: usize) -> bool {
    puzzle
        .classic()
        .map_or_else(|| !puzzle.candidates(cell).is_power_of_two(), |cells| cells[cell] == 0)
}

/// How many rows have an answer that is right only if it is read in another way, and the first such way.
#[derive(Clone, Copy, Default)]
pub struct Misfits(u64, Option<Misreading>);

#[derive(Clone, Copy)]
enum Misreading {
    Boxes(BoxShape),
    DigitsFromZero,
}

impl Misfits {
    pub fn of(puzzle: &Puzzle, answer: &Answer, offer: &Offer) -> Self {
        let Offer::Grid { grid, .. } = offer else { return Self::default() };
        let (side, digits) = (puzzle.side(), grid.values());
        let raised = || Vec::from_iter(digits.iter().map(|digit| digit + 1));
        if !digits.contains(&(side as u8)) && puzzle.is_solved_by(&raised()) {
            return Self(1, Some(Misreading::DigitsFromZero));
        }
        let fits = |&boxes: &BoxShape| puzzle.clone().with_boxes(Some(boxes)).is_solved_by(digits);
        // A puzzle that has exactly one solution has the right boxes, whatever its answers are.
        let is_open = answer.solutions != 1 && !puzzle.is_solved_by(digits);
        let mut shapes =
            (2..side).filter(|_| is_open).filter_map(|rows| BoxShape::new(rows, side / rows));
        shapes
            .find(fits)
            .map_or_else(Self::default, |boxes| Self(1, Some(Misreading::Boxes(boxes))))
    }

    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1.or(other.1))
    }

    /// It is an error if they outnumber the right answers, and are too many for chance.
    pub fn check(self, right: u64, all: u64, flag: &str) -> Result<()> {
        let answers = counted(self.0, "answer");
        match self.1.filter(|_| self.0 > right && self.0 * 10 > all) {
            Some(Misreading::Boxes(boxes)) => bail!(
                "{answers} would be right if the boxes were {boxes}, against {right} as the puzzles were read; give {flag}'{boxes}'"
            ),
            Some(Misreading::DigitsFromZero) => bail!(
                "{answers} would be right if their digits ran from 0, against {right} as they were read; add 1 to each digit"
            ),
            None => Ok(()),
        }
    }
}
