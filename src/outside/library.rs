//! Calls a C function with tdoku's signature. This runs only inside a worker process, since the
//! function may keep global state, crash or hang. It is the crate's only unsafe code.
#![allow(unsafe_code)]

use std::collections::HashSet;
use std::error::Error;
use std::ffi::c_char;
use std::path::Path;

use super::protocol::LARGEST_NUMBER;
use crate::grid::{CELLS, Puzzle, Solution, cell_value};
use crate::solver::{Limits, Outcome, Stopwatch, Timing, WaitClock};
use crate::timing::{Runner, Waits, scramble_branch_predictor};

type Function = unsafe extern "C" fn(*const c_char, usize, u32, *mut c_char, *mut usize) -> usize;

pub struct Library {
    function: Function,
    flags: u32,
    count_only: bool,
    _loaded: libloading::Library,
    /// The first puzzle of each recent request, to tell when another pass begins.
    recent: HashSet<Puzzle>,
}

/// Room for the zero after the 81st cell, and for a solver that reads or writes whole vectors.
const BUFFER: usize = 128;
/// Left in the count of guesses by a solver that has none.
const UNTOUCHED: usize = usize::MAX;
/// After this many requests, the predictor has forgotten the first.
const MOST_RECENT: usize = 4096;

impl Library {
    pub fn load(path: &Path, symbol: &str, flags: u32, count_only: bool) -> Result<Self, String> {
        let explain = |cause: libloading::Error| {
            cause.source().map_or_else(|| cause.to_string(), ToString::to_string)
        };
        // A bare name would be looked for among the system's libraries only.
        let path = if path.is_file() { Path::new(".").join(path) } else { path.to_owned() };
        // SAFETY: the user vouches for the library and its signature. If they are wrong, only this
        // worker process suffers. The function is not used after the library is dropped.
        unsafe {
            let loaded = libloading::Library::new(&path).map_err(explain)?;
            let function = *loaded.get::<Function>(symbol.as_bytes()).map_err(explain)?;
            Ok(Self { function, flags, count_only, _loaded: loaded, recent: HashSet::new() })
        }
    }

    fn call(&self, puzzle: &Puzzle, limit: u64, watch: &mut Stopwatch) -> Outcome {
        let (mut text, mut answer, mut guesses) = ([0u8; BUFFER], [0u8; BUFFER], UNTOUCHED);
        text[..CELLS].copy_from_slice(&puzzle.text());
        // SAFETY: both buffers hold 81 cells and a zero, and they outlive the call.
        let (solutions, time) = watch.time(|| unsafe {
            (self.function)(
                text.as_ptr().cast(),
                limit as usize,
                self.flags,
                answer.as_mut_ptr().cast(),
                &mut guesses,
            )
        });
        let grid = Solution(std::array::from_fn(|cell| cell_value(answer[cell]).unwrap_or(0)));
        let has_grid = solutions > 0 && !self.count_only && answer != [0; BUFFER];
        let outcome =
            Outcome::new((solutions as u64).min(LARGEST_NUMBER), has_grid.then_some(grid));
        Outcome {
            guesses: (guesses != UNTOUCHED).then_some(guesses as u64),
            ..outcome.with_time(time)
        }
    }
}

impl Runner for Library {
    fn timing(&self) -> Timing {
        Timing::Each
    }

    fn run(&mut self, puzzles: &[Puzzle], limits: &Limits, outcomes: &mut Vec<Outcome>) -> Waits {
        // The driver scrambles the predictor of its own core, and this process may be on another.
        let is_repeat = puzzles.first().is_some_and(|first| self.recent.contains(first));
        if is_repeat || self.recent.len() == MOST_RECENT {
            scramble_branch_predictor();
            self.recent.clear();
        }
        self.recent.extend(puzzles.first());

        let (limit, mut watch) = (limits.max_solutions(), Stopwatch::start(WaitClock::RunQueue));
        outcomes.clear();
        outcomes.extend(puzzles.iter().map(|puzzle| self.call(puzzle, limit, &mut watch)));
        let removed = watch.waited();
        // tdoku writes a solution only at limit 1. These calls come last, so they warm nothing up.
        for (outcome, puzzle) in outcomes.iter_mut().zip(puzzles) {
            let lacks_grid =
                outcome.solutions > 0 && !outcome.solution.is_some_and(|grid| grid.solves(puzzle));
            if limit > 1 && lacks_grid && !self.count_only {
                outcome.solution = self.call(puzzle, 1, &mut watch).solution.or(outcome.solution);
            }
        }
        Waits { removed, ..Waits::default() }
    }
}
