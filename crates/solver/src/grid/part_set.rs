//! The sorts of part that a puzzle may have, and sets of them.

use super::members;

/// In the order of the plain form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Regions,
    Diagonal,
    Windows,
    Disjoint,
    Units,
    Cages,
}

impl Part {
    pub const ALL: [Self; 6] =
        [Self::Regions, Self::Diagonal, Self::Windows, Self::Disjoint, Self::Units, Self::Cages];

    pub fn word(self) -> &'static str {
        ["regions", "diagonal", "windows", "disjoint", "units", "cages"][self as usize]
    }

    /// As it stands before "puzzle".
    pub fn adjective(self) -> &'static str {
        ["jigsaw", "diagonal", "windoku", "disjoint", "extra-unit", "killer"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PartSet(u8);

impl PartSet {
    pub const NONE: Self = Self(0);
    /// Those that are the same in every puzzle, so that a word says it all.
    pub const NAMED: Self =
        Self::NONE.with(Part::Diagonal).with(Part::Windows).with(Part::Disjoint);

    #[must_use]
    pub const fn with(self, part: Part) -> Self {
        Self(self.0 | 1 << part as u8)
    }

    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub fn has(self, part: Part) -> bool {
        self.with(part) == self
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0 == 0
    }

    pub fn has_extra_units(self) -> bool {
        self.0 & Self::NAMED.with(Part::Units).0 != 0
    }

    /// As in "`+regions` and `+cages`".
    pub fn listed(self) -> String {
        Vec::from_iter(self.iter().map(|part| format!("`+{}`", part.word()))).join(" and ")
    }

    pub fn iter(self) -> impl Iterator<Item = Part> {
        members(self.0).map(|at| Part::ALL[at])
    }
}

impl FromIterator<Part> for PartSet {
    fn from_iter<T: IntoIterator<Item = Part>>(parts: T) -> Self {
        parts.into_iter().fold(Self::NONE, Self::with)
    }
}
