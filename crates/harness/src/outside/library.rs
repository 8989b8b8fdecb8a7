//! Calls a C function: a solver with tdoku's signature, a rule or a branching. This runs inside a worker process, since the
//! function may keep global state, crash or hang. It is the crate's only unsafe code.
#![allow(unsafe_code)]

mod hints;

use std::error::Error;
use std::ffi::{c_char, c_int};
use std::path::Path;
use std::sync::Arc;

use results::record::{Role, Timing};
use solver::Limits;
use solver::grid::{Kind, Layout, Puzzle, Solution, Symbols};
use solver::search::{Branch, Maker, Prune};

use super::protocol::LARGEST_NUMBER;
use crate::timing::{Outcome, RunReport, Runner, Stopwatch, WaitClock};

type Function = unsafe extern "C" fn(*const c_char, usize, u32, *mut c_char, *mut usize) -> usize;

pub struct Library {
    solver: LibraryFunction<Function>,
    flags: u32,
    count_only: bool,
}

/// Room for the longest grid and its zero, and for a solver that reads or writes whole vectors.
const BUFFER: usize = 832;
/// Left in the count of guesses by a solver that has none.
const UNTOUCHED: usize = usize::MAX;

/// A function, with the library that must stay loaded while it is called.
#[derive(Clone)]
struct LibraryFunction<F> {
    function: F,
    _loaded: Arc<libloading::Library>,
}

/// `int prune(uint32_t *candidates, int side, int box_rows)`
type PruneInC = unsafe extern "C" fn(*mut u32, c_int, c_int) -> c_int;
/// `int branch(const uint32_t *candidates, int side, int box_rows, int *alternatives)`
type BranchInC = unsafe extern "C" fn(*const u32, c_int, c_int, *mut c_int) -> c_int;

impl<F: Copy> LibraryFunction<F> {
    fn load(path: &Path, symbol: &str) -> Result<Self, String> {
        let explain = |cause: libloading::Error| {
            cause.source().map_or_else(|| cause.to_string(), ToString::to_string)
        };
        // A bare name would be looked for among the system's libraries only.
        let path = if path.is_file() { Path::new(".").join(path) } else { path.to_owned() };
        // SAFETY: the user vouches for the library and the signature.
        unsafe {
            let loaded = libloading::Library::new(&path)
                .map_err(|cause| hints::missing_file(&path).unwrap_or_else(|| explain(cause)))?;
            let function = *loaded.get::<F>(symbol.as_bytes()).map_err(|cause| {
                hints::missing_function(&path, symbol).unwrap_or_else(|| explain(cause))
            })?;
            Ok(Self { function, _loaded: loaded.into() })
        }
    }
}

pub fn load_function(path: &Path, symbol: &str, role: Role) -> Result<Maker, String> {
    Ok(match role {
        Role::Rule => {
            let rule = LibraryFunction::<PruneInC>::load(path, symbol)?;
            Maker::Rule(Arc::new(move || Box::new(rule.clone())))
        }
        Role::Branching => {
            let function = LibraryFunction::<BranchInC>::load(path, symbol)?;
            Maker::Branching(Arc::new(move || {
                Box::new(LibraryBranching { function: function.clone(), room: Vec::new() })
            }))
        }
    })
}

impl Prune for LibraryFunction<PruneInC> {
    fn prune(&mut self, candidates: &mut [u32], layout: &Layout) -> bool {
        let (side, box_rows) = (layout.side as c_int, layout.box_rows() as c_int);
        // SAFETY: there is a set for each of the side² cells.
        unsafe { (self.function)(candidates.as_mut_ptr(), side, box_rows) == 0 }
    }
}

struct LibraryBranching {
    function: LibraryFunction<BranchInC>,
    /// It could hold every candidate, so that too many alternatives are a fault and no crash.
    room: Vec<c_int>,
}

impl Branch for LibraryBranching {
    fn branch(
        &mut self,
        candidates: &[u32],
        layout: &Layout,
        alternatives: &mut Vec<(usize, usize)>,
    ) {
        let (side, box_rows) = (layout.side, layout.box_rows() as c_int);
        self.room.resize(candidates.len() * side, 0);
        // SAFETY: there is a set for each of the side² cells, and room for side³ alternatives.
        let count = unsafe {
            (self.function.function)(
                candidates.as_ptr(),
                side as c_int,
                box_rows,
                self.room.as_mut_ptr(),
            )
        };
        let numbers = self.room.iter().take(count.max(0) as usize).map(|&number| number as usize);
        alternatives.extend(numbers.map(|number| (number / side, number % side)));
    }
}

impl Library {
    pub fn load(path: &Path, symbol: &str, flags: u32, count_only: bool) -> Result<Self, String> {
        Ok(Self { solver: LibraryFunction::load(path, symbol)?, flags, count_only })
    }

    fn solve(&self, puzzle: &Puzzle, limit: u64, watch: &mut Stopwatch) -> Outcome {
        let (mut text, mut answer, mut guesses) =
            (puzzle.to_string().into_bytes(), vec![0u8; BUFFER], UNTOUCHED);
        // A solver may copy the whole puzzle to its answer, parts and all.
        let room = text.len() + BUFFER;
        [&mut text, &mut answer].into_iter().for_each(|buffer| buffer.resize(room, 0));
        // SAFETY: both buffers hold any puzzle and a zero, and they outlive the call.
        let (solutions, time) = watch.time(|| unsafe {
            (self.solver.function)(
                text.as_ptr().cast(),
                limit as usize,
                self.flags,
                answer.as_mut_ptr().cast(),
                &mut guesses,
            )
        });
        let grid = solution_of_text(&answer[..puzzle.kind().cells()]);
        let has_grid = solutions > 0 && !self.count_only && answer.iter().any(|&byte| byte != 0);
        Outcome {
            solutions: (solutions as u64).min(LARGEST_NUMBER),
            solution: has_grid.then_some(grid),
            guesses: (guesses != UNTOUCHED).then_some(guesses as u64),
            ..Outcome::default().with_time(time)
        }
    }
}

fn solution_of_text(text: &[u8]) -> Solution {
    let digits = text.iter().map(|&character| Symbols::PLAIN.value(character).unwrap_or(0));
    Solution::new(&digits.collect::<Vec<u8>>())
}

impl Runner for Library {
    fn timing(&self, _: Kind) -> Timing {
        Timing::Each
    }

    fn run(
        &mut self,
        puzzles: &[Puzzle],
        limits: &Limits,
        outcomes: &mut Vec<Outcome>,
    ) -> RunReport {
        let (limit, mut watch) = (limits.max_solutions(), Stopwatch::start(WaitClock::RunQueue));
        outcomes.clear();
        outcomes.extend(puzzles.iter().map(|puzzle| self.solve(puzzle, limit, &mut watch)));
        let removed_wait = watch.waited();
        // tdoku writes a solution only at limit 1. These calls come last, so they warm nothing up.
        for (outcome, puzzle) in outcomes.iter_mut().zip(puzzles) {
            let lacks_grid = outcome.solutions > 0
                && !outcome.solution.as_ref().is_some_and(|grid| grid.solves(puzzle));
            if limit > 1 && lacks_grid && !self.count_only {
                outcome.solution =
                    self.solve(puzzle, 1, &mut watch).solution.or(outcome.solution.take());
            }
        }
        RunReport { removed_wait, ..RunReport::default() }
    }
}
