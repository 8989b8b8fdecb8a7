//! A puzzle and a solution of any kind. Classic ones need no allocation.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, LazyLock};

use super::{BoxShape, CELLS, Kind, Layout, PartSet, Parts, Symbols, solves_classic, split_parts};
use crate::simd;

/// A Sudoku of any size from 4×4 to 25×25, or a 9×9 pencilmark puzzle.
///
/// Its text is a line of cells in reading order: `1` to `9`, then `A` to `P`, and `.` for a blank.
/// In a pencilmark puzzle each cell takes nine characters, with each digit that it may hold in that
/// digit's place, and `.` in the others. Any parts follow the cells.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Puzzle(Storage);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Storage {
    Classic([u8; CELLS]),
    Other(Kind, Box<[u8]>, Option<Arc<Parts>>),
}

/// A grid that someone offers as a solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Solution {
    Classic([u8; CELLS]),
    Other(Box<[u8]>),
}

impl Puzzle {
    /// `values` are as the method of that name gives them. It has no parts yet, whatever the kind.
    pub fn new(kind: Kind, values: &[u8]) -> Self {
        assert_eq!(values.len(), kind.width());
        Self(values.try_into().map_or_else(
            |_| Storage::Other(kind.with_parts(PartSet::NONE), values.into(), None),
            Storage::Classic,
        ))
    }

    /// The same givens with these parts, in place of any others.
    pub fn with_parts(&self, parts: Parts) -> Result<Self, String> {
        let kind = self.kind().with_parts(parts.set());
        if kind == Kind::Pencilmarks && !parts.set().is_empty() {
            return Err("a pencilmark puzzle takes no regions, other units or cages".to_owned());
        }
        let parts = parts.checked(kind.boxes())?;
        Ok(match kind {
            Kind::Constrained(..) => {
                Self(Storage::Other(kind, self.values().into(), Some(parts.into())))
            }
            _ => self.without_parts(),
        })
    }

    #[must_use]
    pub fn without_parts(&self) -> Self {
        Self::new(self.kind(), self.values())
    }

    #[inline]
    pub fn parts(&self) -> &Parts {
        if let Storage::Other(.., Some(parts)) = &self.0 { parts } else { Parts::NONE }
    }

    #[inline]
    pub fn has_parts(&self) -> bool {
        matches!(self.0, Storage::Other(.., Some(_)))
    }

    /// With no givens and no parts, or with every candidate.
    pub fn empty(kind: Kind) -> Self {
        let grid = Self::new(kind.of_solutions(), &vec![0; kind.cells()]);
        if kind == Kind::Pencilmarks { grid.as_pencilmarks() } else { grid }
    }

    /// The same 9×9 puzzle, with every candidate listed in each blank.
    pub fn as_pencilmarks(&self) -> Self {
        let marks = |cell| (0..9).map(move |at| (self.candidates(cell) >> at & 1) as u8 * (at + 1));
        Self::new(Kind::Pencilmarks, &(0..81).flat_map(marks).collect::<Vec<u8>>())
    }

    /// How many rows, columns and digits it has.
    #[inline]
    pub fn side(&self) -> usize {
        self.kind().side()
    }

    /// With these boxes, if they fit its side.
    pub fn with_boxes(self, boxes: Option<BoxShape>) -> Self {
        match self.0 {
            Storage::Other(kind, values, parts) => {
                Self(Storage::Other(kind.with_boxes(boxes), values, parts))
            }
            Storage::Classic(_) => self,
        }
    }

    /// The digits that the puzzle allows in a cell, with bit `d - 1` for digit `d`. Cells count
    /// from 0 in reading order. A blank allows every digit, whatever its peers hold.
    ///
    /// # Panics
    ///
    /// If there is no such cell.
    #[inline]
    pub fn candidates(&self, cell: usize) -> u32 {
        let values = self.values();
        match self.kind() {
            Kind::Pencilmarks => {
                values[9 * cell..][..9].iter().fold(0, |set, &digit| set | 1 << digit >> 1)
            }
            kind if values[cell] == 0 => (1 << kind.side()) - 1,
            _ => 1 << (values[cell] - 1),
        }
    }

    /// The `candidates` of every cell.
    pub fn all_candidates(&self) -> Vec<u32> {
        (0..self.kind().cells()).map(|cell| self.candidates(cell)).collect()
    }

    /// Whether these digits, in reading order, are allowed in their cells, come once in each unit, and keep every cage.
    #[inline]
    pub fn is_solved_by(&self, digits: &[u8]) -> bool {
        if let Some(puzzle) = self.classic() {
            return digits
                .try_into()
                .is_ok_and(|digits| solves_classic(simd::level(), digits, puzzle));
        }
        let set_of = |cell: usize| 1u32.checked_shl(digits[cell].into()).unwrap_or(0) >> 1;
        digits.len() == self.kind().cells()
            && (0..digits.len()).all(|cell| self.candidates(cell) & set_of(cell) != 0)
            && self.parts().are_kept_by(self.kind().boxes(), digits)
    }

    #[inline]
    pub fn kind(&self) -> Kind {
        match self.0 {
            Storage::Classic(_) => Kind::CLASSIC,
            Storage::Other(kind, ..) => kind,
        }
    }

    /// With parts, it is built anew at each call.
    pub fn layout(&self) -> Cow<'static, Layout> {
        let boxes = self.kind().boxes();
        if self.has_parts() {
            Cow::Owned(Layout::new(boxes, self.parts()))
        } else {
            Cow::Borrowed(Layout::of(boxes))
        }
    }

    #[inline]
    pub fn classic(&self) -> Option<&[u8; CELLS]> {
        if let Storage::Classic(puzzle) = &self.0 { Some(puzzle) } else { None }
    }

    /// For each character of the plain form, its digit, or 0 for a dot.
    #[inline]
    pub fn values(&self) -> &[u8] {
        match &self.0 {
            Storage::Classic(puzzle) => puzzle,
            Storage::Other(_, values, _) => values,
        }
    }

    #[inline]
    pub fn values_mut(&mut self) -> &mut [u8] {
        match &mut self.0 {
            Storage::Classic(puzzle) => puzzle,
            Storage::Other(_, values, _) => values,
        }
    }

    /// The givens, or in a pencilmark puzzle the candidates that are ruled out.
    pub fn clues(&self) -> usize {
        let digits = usize::from(self.values().iter().map(|&v| u16::from(v != 0)).sum::<u16>());
        if self.kind() == Kind::Pencilmarks { self.values().len() - digits } else { digits }
    }

    /// The same puzzle, with one cell held to one digit.
    #[must_use]
    pub fn with_given(&self, cell: usize, digit: u8) -> Self {
        let mut fuller = self.clone();
        if self.kind() == Kind::Pencilmarks {
            let marks = fuller.values_mut()[9 * cell..][..9].iter_mut();
            marks.filter(|mark| **mark != digit).for_each(|mark| *mark = 0);
        } else {
            fuller.values_mut()[cell] = digit;
        }
        fuller
    }

    /// Whether some digit is given twice in a unit or a cage.
    pub fn has_clash(&self) -> bool {
        self.layout().givens_by_unit(|cell| self.candidates(cell)).is_none()
    }

    /// Whether it could be a solution.
    pub fn is_full(&self) -> bool {
        matches!(self.kind(), Kind::Givens(_)) && !self.values().contains(&0)
    }

    /// How many cells of a grid hold what this puzzle does not allow. A blank keeps no given.
    pub fn cells_changed_in(&self, digits: &[u8]) -> usize {
        let pairs = self.values().iter().zip(digits);
        match self.kind() {
            Kind::Givens(_) | Kind::Constrained(..) => {
                pairs.filter(|&(&given, &digit)| given != 0 && given != digit).count()
            }
            Kind::Pencilmarks => {
                let cells = self.values().chunks(9).zip(digits);
                cells.filter(|(marks, digit)| !marks.contains(digit)).count()
            }
        }
    }
}

impl Solution {
    #[inline]
    pub fn new(digits: &[u8]) -> Self {
        digits.try_into().map_or_else(|_| Self::Other(digits.into()), Self::Classic)
    }

    #[inline]
    pub fn digits(&self) -> &[u8] {
        match self {
            Self::Classic(solution) => solution,
            Self::Other(digits) => digits,
        }
    }

    #[inline(always)]
    pub fn solves(&self, puzzle: &Puzzle) -> bool {
        match (self, puzzle.classic()) {
            (Self::Classic(solution), Some(puzzle)) => {
                solves_classic(simd::level(), solution, puzzle)
            }
            _ => puzzle.is_solved_by(self.digits()),
        }
    }
}

/// A classic puzzle from its cells, each from 0 for a blank to 9.
impl From<[u8; CELLS]> for Puzzle {
    #[inline]
    fn from(cells: [u8; CELLS]) -> Self {
        Self(Storage::Classic(cells))
    }
}

impl FromStr for Puzzle {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (text, parts) = split_parts(text);
        let side =
            Some(text.len().isqrt()).filter(|side| side * side == text.len() && !parts.is_empty());
        let Some(kind) =
            Kind::of_width(text.len()).or(side.and_then(BoxShape::whole_rows).map(Kind::Givens))
        else {
            return Err(format!("no kind of puzzle has {} characters", text.chars().count()));
        };
        static VALUES: LazyLock<[u8; 256]> = LazyLock::new(|| {
            std::array::from_fn(|byte| Symbols::PLAIN.value(byte as u8).unwrap_or(u8::MAX))
        });
        let (mut puzzle, values) = (Self::new(kind, text.as_bytes()), &*VALUES);
        puzzle.values_mut().iter_mut().for_each(|byte| *byte = values[usize::from(*byte)]);
        match kind.first_misfit(puzzle.values()) {
            Some(at) => Err(format!("column {} does not hold a cell of a {kind} puzzle", at + 1)),
            None if parts.is_empty() => Ok(puzzle),
            None => puzzle.with_parts(Parts::parse(parts, kind.side())?),
        }
    }
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", Symbols::PLAIN.text(self.values()), self.parts())
    }
}

impl fmt::Debug for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
