//! When a search stops.

/// How far to search. The default stops at two solutions, which proves uniqueness, and has no
/// node cap.
#[derive(Clone, Debug, Default)]
pub struct Limits(pub(crate) solver::Limits);

impl Limits {
    /// Stops at this many solutions. Zero counts as one.
    #[must_use]
    pub fn with_max_solutions(self, count: u64) -> Self {
        Self(self.0.with_max_solutions(count))
    }

    /// Stops rather than visit more than this many nodes. Zero is no cap.
    #[must_use]
    pub fn with_max_nodes(self, count: u64) -> Self {
        Self(self.0.with_max_nodes(count))
    }

    /// The solution limit, at least 1.
    #[inline]
    pub fn max_solutions(&self) -> u64 {
        self.0.max_solutions()
    }

    /// The node cap, if there is one.
    #[inline]
    pub fn max_nodes(&self) -> Option<u64> {
        self.0.max_nodes()
    }
}
