//! When a search stops.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// How far to search. The default stops at two solutions, which proves uniqueness, and has no
/// node cap.
#[derive(Clone, Debug)]
pub struct Limits {
    max_solutions: u64,
    max_nodes: Option<u64>,
    #[doc(hidden)]
    pub stop: Stop,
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

    #[doc(hidden)]
    pub fn with_stop(self, stop: &Stop) -> Self {
        Self { stop: stop.clone(), ..self }
    }

    /// The solution limit, at least 1.
    #[inline]
    pub fn max_solutions(&self) -> u64 {
        self.max_solutions
    }

    /// The node cap, if there is one.
    #[inline]
    pub fn max_nodes(&self) -> Option<u64> {
        self.max_nodes
    }
}

/// A request to end all searches, which then count as capped. Its clones share it.
#[derive(Clone, Default)]
pub struct Stop {
    pub flag: Arc<AtomicBool>,
    condition: Option<Arc<dyn Fn() -> bool + Send + Sync + RefUnwindSafe>>,
}

impl Stop {
    /// A clone that is also requested while `condition` holds, such as after a deadline.
    #[must_use]
    pub fn or_when(
        &self,
        condition: impl Fn() -> bool + Send + Sync + RefUnwindSafe + 'static,
    ) -> Self {
        let earlier = self.condition.clone();
        let either = move || earlier.as_ref().is_some_and(|holds| holds()) || condition();
        Self { flag: self.flag.clone(), condition: Some(Arc::new(either)) }
    }

    pub fn request(&self) {
        self.flag.store(true, Ordering::SeqCst);
    }

    #[inline]
    pub fn requested(&self) -> bool {
        self.flag.load(Ordering::SeqCst) || self.condition.as_ref().is_some_and(|holds| holds())
    }
}

impl fmt::Debug for Stop {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Stop").field(&self.requested()).finish()
    }
}
