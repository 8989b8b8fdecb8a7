//! Why a rule acts, and why a node fails. Only a traced search works these out.

/// A claim, with the cells, units and digits that it is about.
#[derive(Clone)]
pub struct Cause {
    pub claim: Claim,
    pub cells: Vec<usize>,
    pub units: Vec<usize>,
    pub digits: u32,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Claim {
    OnlyCandidate,
    /// The first unit must have the digits in the cells. They also lie in the second, if there is one.
    OnlyPlaces,
    /// The cells of the unit can hold only the digits, which are as many.
    Subset,
    /// The first half of the units must have the digit within the second half.
    Fish,
    /// The first cell forces the digit into one of the other two.
    Wing,
    /// The first half of the cells holds the same digits as the second half.
    Leftovers,
    /// The cells have this total, and cannot make it without the digits.
    Sum(i32),
    /// Placing the candidate leads to this dead end.
    Trial(Box<Claim>),
    /// Placing the candidate forces these cells and digits in turn, which leads to this dead end.
    Forcing(Vec<(usize, usize)>, Box<Claim>),
    /// Placing the candidate lets singles and trials reach a dead end.
    DoubleTrial,
    /// The candidate is in no way to give the digit a place in every unit.
    NoTemplate,

    // The rest are dead ends.
    GivensClash,
    NoCandidates,
    NoPlace,
    WrongSum(i32),
    /// The open cells of the unit cannot all get different digits.
    NoMatching,
    /// A user's rule found that the grid cannot be finished.
    Refuted,
}

impl Claim {
    pub(super) fn about(
        self,
        cells: impl IntoIterator<Item = usize>,
        units: impl IntoIterator<Item = usize>,
        digits: u32,
    ) -> Cause {
        Cause { claim: self, cells: Vec::from_iter(cells), units: Vec::from_iter(units), digits }
    }
}
