//! Every choice of the scheduler, in one place. `docs/method.md` says what each is worth.

use std::time::Duration;

#[derive(Clone, Debug)]
pub struct Policy {
    /// With `cost_per_solving`, this bounds the CPU time up to which work is repeated.
    pub free_time: Duration,
    /// As a multiple of the solving time that is reported.
    pub cost_per_solving: f64,
    /// Exactly this many passes, whatever they cost.
    pub fixed_passes: Option<u32>,
    /// Otherwise a variant gets this many, if a whole dataset would take it at most `brief`. On a
    /// longer one, noise averages out.
    pub passes: u32,
    pub brief: Duration,
    /// A solver with lanes is at its full speed with this many puzzles, or in a turn this long.
    pub full_lanes: usize,
    pub full_lanes_time: Duration,
    /// A turn under this is led in, because cold caches would be much of its time.
    pub short_turn: Duration,
    pub scrambles: bool,
    pub retimes: bool,
    pub calm: bool,
    pub copies: bool,
    pub warms_up: bool,
    pub removes_waits: bool,
}

impl Default for Policy {
    fn default() -> Self {
        let without = std::env::var("DOKUBENCH_WITHOUT").unwrap_or_default();
        let has = |word: &str| !without.split(',').any(|off| off == word);
        Self {
            free_time: Duration::from_millis(400),
            cost_per_solving: 4.0,
            fixed_passes: None,
            passes: if has("passes") { 3 } else { 1 },
            brief: Duration::from_millis(500),
            full_lanes: if has("filling") { 1024 } else { 0 },
            full_lanes_time: Duration::from_millis(8),
            short_turn: Duration::from_micros(if has("lead-in") { 500 } else { 0 }),
            scrambles: has("scrambling"),
            retimes: has("retiming"),
            calm: has("calm"),
            copies: has("copies"),
            warms_up: has("warm-up"),
            removes_waits: has("waits"),
        }
    }
}
