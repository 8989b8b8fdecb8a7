//! The machine and build that a run was measured on.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Environment {
    pub cpu: String,
    pub cores: usize,
    pub threads: usize,
    pub system: String,
    pub simd: String,
    pub version: String,
    pub compiler: String,
    pub optimised: bool,
    /// What one reading of the clock costs. It is not subtracted from any time.
    pub clock_ns: u64,
}

impl Environment {
    pub fn is_like(&self, other: &Self) -> bool {
        *self == Self { clock_ns: self.clock_ns, ..other.clone() }
    }
}
