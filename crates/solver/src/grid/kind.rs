//! The kinds of puzzle: any size with its box shape and its parts, and 9×9 pencilmarks.

use std::fmt;
use std::str::FromStr;

use super::PartSet;

pub const LARGEST_SIDE: usize = 25;
/// The characters of a pencilmark puzzle, which are more than any other kind has.
pub const LARGEST_WIDTH: usize = 9 * 81;

/// Their product is the grid's side, which is at most `LARGEST_SIDE`. Both are at least 2, unless it is `whole_rows`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BoxShape {
    rows: u8,
    columns: u8,
}

impl BoxShape {
    pub const CLASSIC: Self = Self::square(3);

    pub fn new(rows: usize, columns: usize) -> Option<Self> {
        let fits = rows.min(columns) >= 2 && rows.saturating_mul(columns) <= LARGEST_SIDE;
        fits.then_some(Self { rows: rows as u8, columns: columns as u8 })
    }

    /// For a `length` of 2 to 5.
    pub const fn square(length: usize) -> Self {
        Self { rows: length as u8, columns: length as u8 }
    }

    /// The squarest shape that is no higher than wide. A prime side has none.
    pub fn usual(side: usize) -> Option<Self> {
        (2..=side.isqrt())
            .rfind(|&rows| side.is_multiple_of(rows))
            .and_then(|rows| Self::new(rows, side / rows))
    }

    /// Boxes that add nothing to the rows. They stand in where regions give a prime side its third units.
    pub fn whole_rows(side: usize) -> Option<Self> {
        (4..=LARGEST_SIDE).contains(&side).then_some(Self { rows: 1, columns: side as u8 })
    }

    pub fn usual_or_rows(side: usize) -> Option<Self> {
        Self::usual(side).or(Self::whole_rows(side))
    }

    pub fn is_real(self) -> bool {
        self.rows > 1
    }

    #[inline]
    pub fn rows(self) -> usize {
        self.rows.into()
    }

    #[inline]
    pub fn columns(self) -> usize {
        self.columns.into()
    }

    #[inline]
    pub fn side(self) -> usize {
        self.rows() * self.columns()
    }

    pub fn is_square(self) -> bool {
        self.rows == self.columns
    }

    pub fn is_usual(self) -> bool {
        Self::usual_or_rows(self.side()) == Some(self)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Each cell is a given or a blank.
    Givens(BoxShape),
    /// A 9×9 grid in which each cell lists its candidates.
    Pencilmarks,
    /// Givens and at least one part. A dataset's kind has the parts of all its first puzzles.
    Constrained(BoxShape, PartSet),
}

impl Kind {
    pub const CLASSIC: Self = Self::Givens(BoxShape::CLASSIC);

    /// Every kind that has its usual boxes, from the shortest plain form to the longest.
    pub fn all() -> impl Iterator<Item = Self> {
        (1..=LARGEST_SIDE).filter_map(Self::of_side).chain([Self::Pencilmarks])
    }

    /// Each once, in the order in which they first come.
    pub fn distinct(kinds: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut seen = std::collections::HashSet::new();
        kinds.into_iter().filter(|&kind| seen.insert(kind)).collect()
    }

    pub fn of_side(side: usize) -> Option<Self> {
        BoxShape::usual(side).map(Self::Givens)
    }

    /// The kind whose plain form has this many characters.
    pub fn of_width(width: usize) -> Option<Self> {
        let is_square = width.isqrt().pow(2) == width;
        match width {
            LARGEST_WIDTH => Some(Self::Pencilmarks),
            _ => Self::of_side(width.isqrt()).filter(|_| is_square),
        }
    }

    #[inline]
    pub fn boxes(self) -> BoxShape {
        match self {
            Self::Givens(boxes) | Self::Constrained(boxes, _) => boxes,
            Self::Pencilmarks => BoxShape::CLASSIC,
        }
    }

    /// With these boxes, if they fit its side.
    pub fn with_boxes(self, boxes: Option<BoxShape>) -> Self {
        let fitting =
            boxes.filter(|boxes| boxes.side() == self.side() && self != Self::Pencilmarks);
        fitting.map_or(self, |boxes| Self::Givens(boxes).with_parts(self.parts()))
    }

    #[inline]
    pub fn parts(self) -> PartSet {
        if let Self::Constrained(_, parts) = self { parts } else { PartSet::NONE }
    }

    /// With these parts in place of its own. Pencilmarks take none.
    pub fn with_parts(self, parts: PartSet) -> Self {
        match self {
            Self::Pencilmarks => self,
            _ if parts.is_empty() => Self::Givens(self.boxes()),
            _ => Self::Constrained(self.boxes(), parts),
        }
    }

    /// Whether it is 9×9 with no parts, as the vector board needs.
    #[inline]
    pub fn fits_board(self) -> bool {
        matches!(self, Self::CLASSIC | Self::Pencilmarks)
    }

    /// The kind of its solutions.
    pub fn of_solutions(self) -> Self {
        Self::Givens(self.boxes())
    }

    #[inline]
    pub fn side(self) -> usize {
        self.boxes().side()
    }

    #[inline]
    pub fn cells(self) -> usize {
        self.side() * self.side()
    }

    /// How many characters its plain form has before any parts.
    #[inline]
    pub fn width(self) -> usize {
        if self == Self::Pencilmarks { 9 * self.cells() } else { self.cells() }
    }

    /// The first place of a plain form at which its value, a digit or 0 for a dot, may not stand.
    pub fn first_misfit(self, values: &[u8]) -> Option<usize> {
        let (side, has_places) = (self.side() as u8, self == Self::Pencilmarks);
        let fits = |(&value, &place): (&u8, &u8)| {
            (value <= side) & (!has_places | (value == 0) | (value == place))
        };
        let places: [u8; 81] = const {
            let (mut places, mut at) = ([0; 81], 0);
            while at < 81 {
                places[at] = (at % 9) as u8 + 1;
                at += 1;
            }
            places
        };
        // With no early exit, it is done in vectors.
        let all_fit =
            |part: &[u8]| part.iter().zip(&places).fold(true, |all, each| all & fits(each));
        if values.chunks(81).all(all_fit) {
            return None;
        }
        values.iter().zip(places.iter().cycle()).position(|each| !fits(each))
    }

    pub fn is_classic(&self) -> bool {
        *self == Self::CLASSIC
    }
}

impl Default for Kind {
    fn default() -> Self {
        Self::CLASSIC
    }
}

/// As it stands before "puzzle".
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Pencilmarks => f.write_str("pencilmark"),
            Self::Givens(boxes) if boxes.is_usual() => write!(f, "{0}x{0}", self.side()),
            Self::Givens(boxes) => write!(f, "{0}x{0} ({boxes} boxes)", self.side()),
            Self::Constrained(boxes, parts) => {
                write!(f, "{}", Self::Givens(boxes))?;
                match parts.iter().count() {
                    ..=2 => parts.iter().try_for_each(|part| write!(f, " {}", part.adjective())),
                    _ => f.write_str(" mixed-constraint"),
                }
            }
        }
    }
}

impl fmt::Display for BoxShape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.columns)
    }
}

impl FromStr for BoxShape {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let sizes = text.split_once(['x', 'X', '×']);
        sizes
            .and_then(|(rows, columns)| Self::new(rows.parse().ok()?, columns.parse().ok()?))
            .ok_or(
                "a box is ROWSxCOLUMNS, such as 3x2, with 2 or more of each and at most 25 cells",
            )
    }
}
