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
    /// Otherwise a pure solver gets this many, if a whole dataset would take it at most `brief`. On a
    /// longer one, noise averages out.
    pub passes: u32,
    pub brief: Duration,
    /// How often a program that is timed by the call gets the first task of a dataset.
    pub calls: u32,
    /// A solver with lanes is at its full speed with this many puzzles, or in a turn this long.
    pub full_lanes: usize,
    pub full_lanes_time: Duration,
    /// Whether the branch predictor is overwritten between passes.
    pub scrambles: bool,
    /// Whether an engine has a copy of itself, elsewhere in memory, for each block.
    pub copies_engines: bool,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            free_time: Duration::from_millis(400),
            cost_per_solving: 4.0,
            fixed_passes: None,
            passes: 3,
            brief: Duration::from_millis(500),
            calls: 3,
            full_lanes: 1024,
            full_lanes_time: Duration::from_millis(8),
            scrambles: true,
            copies_engines: true,
        }
    }
}

impl Policy {
    pub fn of_run(fixed_passes: Option<u32>) -> Self {
        let policy = Self { fixed_passes, ..Self::default() };
        #[cfg(feature = "countermeasures")]
        let policy = policy.without(&std::env::var("DOKUBENCH_WITHOUT").unwrap_or_default());
        policy
    }

    /// Leaves out the named countermeasures, so that `benches/countermeasures.py` can measure them.
    #[cfg(feature = "countermeasures")]
    fn without(mut self, names: &str) -> Self {
        for name in names.split(',') {
            match name {
                "passes" => self.passes = 1,
                "filling" => self.full_lanes = 0,
                "scrambling" => self.scrambles = false,
                "copies" => self.copies_engines = false,
                _ => {}
            }
        }
        self
    }
}
