//! Which notation a file is in. Its start is read in each, and the one that makes sense of it wins.

use std::cmp::Reverse;
use std::io::{self, Cursor, Read};
use std::sync::Arc;

use super::collector::Collector;
use super::format::Format;
use super::input::{Input, refusal};
use super::notation::Notation;
use super::{ReadOptions, diagnose};
use crate::grid::{AnyPuzzle, Kind, Symbols};

/// Unless its first puzzle is classic, this much of a file decides, or more if it has no puzzle yet.
const USUAL_HEAD: usize = 64 << 10;
const LONGEST_HEAD: usize = 1 << 20;
/// A trial ends after this many damaged lines.
const MOST_DAMAGE: usize = 32;

/// How the input behaves.
#[derive(Clone, Copy, Default)]
pub struct Arrival {
    /// Someone may be waiting for an answer before they send more.
    pub may_pause: bool,
    pub terminal: bool,
}

struct Head<'a> {
    bytes: Arc<[u8]>,
    is_whole: bool,
    options: &'a ReadOptions,
    terminal: bool,
}

struct Trial {
    notation: Notation,
    found: Collector,
    /// How many marks its plausible puzzles have.
    marks: usize,
    has_ended: bool,
}

/// It consumes nothing.
pub fn detect(input: &mut Input, options: &ReadOptions, arrival: Arrival) -> io::Result<Notation> {
    let mut is_whole = false;
    loop {
        let (bytes, length) = (input.buffered().into(), input.buffered().len());
        let head = Head { bytes, is_whole, options, terminal: arrival.terminal };
        if let Some(notation) = head.plainly_classic() {
            return Ok(notation);
        }
        let is_all = is_whole || length >= LONGEST_HEAD;
        if is_all || arrival.may_pause || length >= USUAL_HEAD {
            let trials: Vec<Trial> =
                notations(options).map(|way| head.try_in(way, usize::MAX)).collect();
            let is_hopeless = !options.skip_bad && !trials.iter().any(Trial::is_clean);
            if is_all
                || is_hopeless
                || trials.iter().any(|trial| trial.found.first_line.is_some() || trial.has_ended)
            {
                return head.choose(trials);
            }
        }
        // Trying again after every small read would take quadratic time.
        let wanted =
            if length < USUAL_HEAD / 4 && arrival.may_pause { length + 1 } else { 2 * length + 1 };
        while !is_whole && input.buffered().len() < wanted {
            is_whole = !input.read_more()?;
        }
    }
}

/// Those that the options allow: classic first, and then from the smallest up.
fn notations(options: &ReadOptions) -> impl Iterator<Item = Notation> {
    let kinds = [Kind::CLASSIC].into_iter().chain(Kind::all().filter(|kind| !kind.is_classic()));
    let kinds = kinds.map(|kind| kind.with_boxes(options.boxes));
    kinds.filter(|&kind| options.kind.is_none_or(|only| only == kind)).flat_map(
        |kind| match options.symbols.filter(|symbols| symbols.characters().len() == kind.side()) {
            Some(symbols) => vec![Notation::stated(kind, symbols)],
            None => Notation::usual(kind).collect(),
        },
    )
}

impl Head<'_> {
    /// A full grid proves nothing: it may be a row of a candidate grid, or the answer to one.
    fn plainly_classic(&self) -> Option<Notation> {
        let first = notations(self.options).next().filter(|notation| notation.kind.is_classic())?;
        let Trial { notation, found, .. } = self.try_in(first, 1);
        let is_sound = found.damage.first().is_none_or(|&(position, _)| position > 0);
        (is_sound && !found.puzzles.first()?.is_full()).then_some(notation)
    }

    fn try_in(&self, notation: Notation, most_puzzles: usize) -> Trial {
        let mut found = Collector::new(notation.kind);
        let input =
            Input::new(Cursor::new(self.bytes.clone()).chain(End { is_real: self.is_whole }));
        let mut format = Format::of(input, &notation, self.options.column.clone(), self.terminal);
        let mut step = Ok(true);
        while let (Ok(format), Ok(true)) = (&mut format, &step)
            && found.puzzles.len() < most_puzzles
            && found.damage.len() < MOST_DAMAGE
            && found.fatal.is_none()
        {
            step = format.step(&mut found, 0);
        }
        let marks = found.puzzles.iter().filter(|puzzle| is_plausible(puzzle)).count()
            * notation.kind.width();
        Trial { notation, found, marks, has_ended: matches!(step, Ok(false)) }
    }

    fn choose(&self, mut trials: Vec<Trial>) -> io::Result<Notation> {
        let kind = kind_of(&trials);
        trials.retain(|trial| trial.notation.kind == kind);
        trials.sort_by_key(|trial| Reverse((trial.marks, trial.found.marks_in_rows)));
        let (best, others) = (&trials[0], &trials[1..]);
        let reads_zero_otherwise = |other: &Trial| {
            other.notation.symbols == Symbols::FROM_ZERO.first(kind.side())
                && other.marks == best.marks
                && other.clues() != best.clues()
        };
        if others.iter().any(reads_zero_otherwise) {
            let line = best.found.first_line.unwrap_or(1);
            return Err(refusal(format!("line {line}: {}", diagnose::zero_in_doubt(kind.side()))));
        }
        let mut notation = best.notation.clone();
        let in_upper_case = self.try_in(notation.in_upper_case(), 1);
        if in_upper_case.found.first_line != best.found.first_line {
            notation.symbols = notation.symbols.to_lower_case();
        }
        Ok(notation)
    }
}

/// The first puzzle fixes the kind. But a piece of a damaged puzzle can pass for a small one, so a
/// kind under 9×9 must also account for more of the text than any other. With no puzzle in any
/// notation, the kind that came nearest gets to say what is wrong.
fn kind_of(trials: &[Trial]) -> Kind {
    let first_line = |trial: &Trial| trial.found.first_line.unwrap_or(u64::MAX);
    let fitting = || trials.iter().filter(|trial| trial.marks > 0);
    let earliest = fitting().min_by_key(|trial| (first_line(trial), Reverse(trial.marks)));
    let nearest = trials.iter().min_by_key(|trial| {
        (first_line(trial), Reverse((trial.marks_in_rows(), trial.found.has_rival_columns)))
    });
    let chosen = earliest.filter(|trial| trial.notation.side() >= 9);
    let chosen = chosen.or_else(|| fitting().min_by_key(|trial| Reverse(trial.marks)));
    chosen.or(nearest).map_or(Kind::CLASSIC, |trial| trial.notation.kind)
}

/// Sixteen 4×4 puzzles, one under another, make a 16×16 grid in which most rows repeat a digit.
fn is_plausible(puzzle: &AnyPuzzle) -> bool {
    let repeats =
        |row: &&[u8]| (1..row.len()).any(|at| row[at] != 0 && row[..at].contains(&row[at]));
    puzzle.kind() == Kind::Pencilmarks
        || puzzle.values().chunks(puzzle.side()).filter(repeats).count() * 2 <= puzzle.side()
}

impl Trial {
    /// One row alone may be a count or a title.
    fn marks_in_rows(&self) -> usize {
        self.found.marks_in_rows.saturating_sub(self.notation.kind.width() / self.notation.side())
    }

    fn clues(&self) -> usize {
        self.found.puzzles.iter().map(AnyPuzzle::clues).sum()
    }

    fn is_clean(&self) -> bool {
        self.found.damage.is_empty() && self.found.fatal.is_none()
    }
}

/// Where the head ends. If the file goes on, an error keeps a cut line or grid from looking damaged.
struct End {
    is_real: bool,
}

impl Read for End {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        if self.is_real { Ok(0) } else { Err(io::ErrorKind::WouldBlock.into()) }
    }
}
