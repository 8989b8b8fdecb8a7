//! When a search stops.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// How far to search. The default stops at two solutions, which proves uniqueness, and has no
/// node cap.
#[derive(Clone, Debug)]
pub struct Limits {
    max_solutions: u64,
    max_nodes: Option<u64>,
    pub(crate) stop: Stop,
}

impl Default for Limits {
    fn default() -> Self {
        Self { max_solutions: 2, max_nodes: None, stop: Stop::default() }
    }
}

impl Limits {
    /// Stops at this many solutions. Zero counts as one.
    #[must_use]
    pub fn with_max_solutions(self, count: u64) -> Self {
        Self { max_solutions: count.max(1), ..self }
    }

    /// Stops rather than visit more than this many nodes. Zero is no cap.
    #[must_use]
    pub fn with_max_nodes(self, count: u64) -> Self {
        Self { max_nodes: (count > 0).then_some(count), ..self }
    }

    pub(crate) fn with_stop(self, stop: &Stop) -> Self {
        Self { stop: stop.clone(), ..self }
    }

    /// The solution limit, at least 1.
    pub fn max_solutions(&self) -> u64 {
        self.max_solutions
    }

    /// The node cap, if there is one.
    pub fn max_nodes(&self) -> Option<u64> {
        self.max_nodes
    }
}

/// A request to drop all work. Whatever a solver returns after it is thrown away.
#[derive(Clone, Debug, Default)]
pub struct Stop(pub Arc<AtomicBool>);

impl Stop {
    pub fn request(&self) {
        self.0.store(true, Ordering::SeqCst);
    }

    pub fn requested(&self) -> bool {
        self.0.load(Ordering::SeqCst)
    }
}
