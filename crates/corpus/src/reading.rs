//! What the start of a file comes to in one notation, and which of several such readings is best.

use std::cmp::Reverse;
use std::io;

use solver::grid::{CELLS, Kind, Layout, Puzzle};

use super::collector::Collector;
use super::diagnose::zero_in_doubt;
use super::input::refusal;
use super::notation::Notation;
use super::text::margins;

pub struct Reading {
    pub notation: Notation,
    pub found: Collector,
    /// How many marks its plausible puzzles have.
    pub marks: usize,
    pub has_ended: bool,
}

impl Reading {
    pub fn new(notation: Notation, found: Collector, has_ended: bool) -> Self {
        let plausible = found.puzzles.iter().filter(|puzzle| is_plausible(puzzle)).count();
        Self { marks: plausible * notation.kind.width(), notation, found, has_ended }
    }

    /// A few odd marks are damage, and one for each row may be the symbol of a missing digit.
    pub fn starts_with_blanks(&self) -> bool {
        let Some(first) = self.found.puzzles.first().filter(|_| self.marks > 0) else {
            return false;
        };
        let (blanks, side) =
            (first.values().iter().filter(|&&value| value == 0).count(), first.side());
        let has_every_digit = (1..=side as u8).all(|digit| first.values().contains(&digit));
        first.has_parts()
            || (blanks < first.values().len()
                && (blanks > side || (blanks == side && has_every_digit)))
    }

    /// One row alone may be a count or a title.
    fn marks_in_rows(&self) -> usize {
        self.found.marks_in_rows.saturating_sub(self.notation.kind.width() / self.notation.side())
    }

    /// The cause, if most of its grids seem to be smaller ones with something beside them.
    pub fn too_wide(&self) -> Option<String> {
        let (puzzles, kind) = (&self.found.puzzles, self.notation.kind);
        // One line of 256 or 625 cells is surely meant so, but four classic puzzles make one of 324.
        let may_be = kind.side() > 9 && (self.found.marks_in_rows > 0 || !kind.boxes().is_square());
        let odd = || puzzles.iter().filter(|puzzle| seems_smaller(puzzle)).count();
        (may_be && odd() * 2 > puzzles.len()).then(|| {
            format!(
                "these cells do not look like {kind} puzzles; if they are smaller grids, take out \
                 what stands beside them, and if not, pass --box {}",
                kind.boxes()
            )
        })
    }

    pub fn clues(&self) -> usize {
        self.found.puzzles.iter().map(Puzzle::clues).sum()
    }

    /// How many of its puzzles have givens that do not clash.
    fn sound_puzzles(&self) -> usize {
        self.found.puzzles.iter().filter(|puzzle| !puzzle.has_clash()).count()
    }

    fn is_mostly_sound(&self) -> bool {
        let (sound, Collector { puzzles, damage, .. }) = (self.sound_puzzles(), &self.found);
        sound > (puzzles.len() - sound).max(damage.len())
    }

    pub fn is_clean(&self) -> bool {
        self.found.damage.is_empty() && self.found.fatal.is_none()
    }
}

/// The readings with margins, if those leave givens that do not clash, or else the others. A 9×9
/// grid with an empty row and column beside it could pass for a 10×10 grid.
pub fn with_or_without_margins(readings: Vec<Reading>) -> io::Result<Vec<Reading>> {
    let (mut with, without): (Vec<_>, Vec<_>) =
        readings.into_iter().partition(|reading| reading.notation.left_margin.is_some());
    with.retain(Reading::is_mostly_sound);
    let kinds = with.iter().map(|reading| reading.notation.kind);
    let Some(kind) = kinds.min_by_key(|kind| (!kind.boxes().is_square(), kind.side())) else {
        return Ok(without);
    };
    with.retain(|reading| reading.notation.kind == kind);
    let most = with.iter().map(Reading::sound_puzzles).max();
    with.retain(|reading| Some(reading.sound_puzzles()) == most);
    let margin = with[0].notation.left_margin;
    if with.iter().any(|other| other.notation.left_margin != margin) {
        // A classic grid with a delimiter after each cell is common enough to be the likelier.
        if !(kind.is_classic() && margin == Some(0)) {
            let line = with[0].found.first_line.unwrap_or(1);
            return Err(refusal(format!("line {line}: {}", margins::IN_DOUBT)));
        }
        with.retain(|reading| reading.notation.left_margin == margin);
        with.iter_mut().for_each(|reading| reading.notation.is_margin_in_doubt = true);
    }
    Ok(with)
}

/// The first puzzle fixes the kind. But a piece of a damaged puzzle can pass for a small one, so a
/// kind under 9×9 must also account for more of the text than any other. With no puzzle in any
/// notation, the kind that came nearest gets to say what is wrong.
pub fn kind_of(readings: &[Reading]) -> Kind {
    let first_line = |reading: &Reading| reading.found.first_line.unwrap_or(u64::MAX);
    let fitting = || readings.iter().filter(|reading| reading.marks > 0);
    // One empty grid is likelier than many small ones.
    let empty_side =
        |reading: &Reading| if reading.clues() == 0 { reading.notation.side() } else { 0 };
    let earliest = fitting()
        .min_by_key(|reading| (first_line(reading), Reverse((reading.marks, empty_side(reading)))));
    let nearest = readings.iter().min_by_key(|reading| {
        let doubt = zero_in_doubt(reading.notation.side());
        let doubts_zero = reading.found.damage.iter().any(|(_, damage)| damage.cause == doubt);
        (
            first_line(reading),
            Reverse((doubts_zero, reading.marks_in_rows(), reading.found.has_grids_in_doubt)),
        )
    });
    let chosen = earliest
        .filter(|reading| reading.notation.side() >= 9 || reading.found.puzzles[0].has_parts());
    let chosen = chosen.or_else(|| fitting().min_by_key(|reading| Reverse(reading.marks)));
    chosen.or(nearest).map_or(Kind::CLASSIC, |reading| reading.notation.kind)
}

/// Sixteen 4×4 puzzles, one under another, make a 16×16 grid in which most rows repeat a digit.
fn is_plausible(puzzle: &Puzzle) -> bool {
    let has_repeats = |row: &&[u8]| repeats_in(row) > 0;
    puzzle.kind() == Kind::Pencilmarks
        || puzzle.values().chunks(puzzle.side()).filter(has_repeats).count() * 2 <= puzzle.side()
}

/// Whether its lines repeat many digits, or it has a classic puzzle's givens and room to spare.
fn seems_smaller(puzzle: &Puzzle) -> bool {
    if puzzle.has_parts() {
        return false;
    }
    let givens_in = |line: usize| -> Vec<u8> {
        let cells = Layout::of(puzzle.kind().boxes()).unit(line).iter();
        cells.map(|&cell| puzzle.values()[usize::from(cell)]).filter(|&value| value != 0).collect()
    };
    let lines: Vec<Vec<u8>> = (0..2 * puzzle.side()).map(givens_in).collect();
    let repeats: usize = lines.iter().map(|line| repeats_in(line)).sum();
    if puzzle.values().iter().any(|&value| value > 9) {
        return repeats > puzzle.side() / 2;
    }
    let has_empty_row_and_column =
        lines.chunks(puzzle.side()).all(|way| way.iter().any(Vec::is_empty));
    let is_padded = puzzle
        .values()
        .windows(CELLS)
        .any(|cells| cells.iter().filter(|&&value| value != 0).count() == puzzle.clues());
    repeats > 2 || (puzzle.clues() >= 17 && (has_empty_row_and_column || is_padded))
}

/// How many of a line's givens come earlier in it too.
fn repeats_in(line: &[u8]) -> usize {
    (1..line.len()).filter(|&at| line[at] != 0 && line[..at].contains(&line[at])).count()
}
