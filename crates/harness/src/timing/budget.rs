//! How much CPU time a run may still spend on work that it could do without.

use std::sync::atomic::{AtomicI64, Ordering};

use super::Policy;

/// One account for all threads, in nanoseconds. All work is paid from it, and solving earns more than
/// it costs. Repeated work is done only if the balance covers it, so a run's cost has a bound.
pub struct Budget {
    balance: AtomicI64,
    earnings: f64,
}

impl Budget {
    pub fn new(policy: &Policy) -> Self {
        Self {
            balance: AtomicI64::new(policy.free_time.as_nanos() as i64),
            earnings: policy.cost_per_solving,
        }
    }

    /// A solving time that the run will report has gone from `before_ns` to `now_ns`.
    pub fn earn(&self, before_ns: u64, now_ns: u64) {
        self.add((now_ns as f64 - before_ns as f64) * self.earnings);
    }

    pub fn spend(&self, cost_ns: u64) {
        self.add(-(cost_ns as f64));
    }

    /// Sets the cost aside if the balance covers it, so that no other thread counts on it.
    pub fn reserve(&self, cost_ns: u64) -> bool {
        let less = |balance: i64| balance.checked_sub_unsigned(cost_ns).filter(|&left| left >= 0);
        self.balance.fetch_update(Ordering::Relaxed, Ordering::Relaxed, less).is_ok()
    }

    pub fn release(&self, reserved_ns: u64) {
        self.add(reserved_ns as f64);
    }

    fn add(&self, amount: f64) {
        let more = |balance: i64| Some(balance.saturating_add(amount as i64));
        let _ = self.balance.fetch_update(Ordering::Relaxed, Ordering::Relaxed, more);
    }
}
