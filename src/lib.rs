//! Stream Sudoku corpora through many solvers, and see how each pruning rule pays off.
//!
//! Most people want the `dokubench` program. This library is for solving puzzles, for measuring a
//! solver that is written in Rust, and for reading stored runs. With `default-features = false`, the
//! command line is not compiled.
//!
//! # Solve a puzzle
//!
//! ```
//! use dokubench::{Limits, Puzzle};
//!
//! let puzzle: Puzzle =
//!     "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..".parse()?;
//! let outcome = dokubench::solver("band")?.solve(&puzzle, &Limits::default());
//! assert_eq!(outcome.solutions(), 1);
//! assert!(outcome.solution().is_some_and(|solution| solution.solves(&puzzle)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Other sizes, killers, jigsaws and pencilmark puzzles are a [`Puzzle`] too.
//!
//! ```
//! let outcome = dokubench::solver("auto")?.solve(&"1.....2.3......4".parse()?, &Default::default());
//! assert_eq!(outcome.solution().map(|solution| &solution.digits()[..4]), Some(&[1, 2, 4, 3][..]));
//! # Ok::<(), dokubench::Error>(())
//! ```
//!
//! # Measure your own rule
//!
//! Implement [`Rule`], and credit it with [`Plan::ablate`].
//!
//! # Measure your own solver
//!
//! Implement [`Solver`], and add it to a [`Plan`]. Every answer is checked.
//!
//! ```
//! use dokubench::{Limits, Outcome, Plan, Puzzle, Run, Solver};
//!
//! struct Pessimist;
//!
//! impl Solver for Pessimist {
//!     fn solve(&mut self, _: &Puzzle, _: &Limits) -> Outcome {
//!         Outcome::new(0, None)
//!     }
//! }
//!
//! let folder = tempfile::tempdir()?;
//! Plan::new().dataset("builtin:poj3074")?.solver("pessimist", || Pessimist)?.run_into(&folder)?;
//!
//! let run = Run::load(&folder)?;
//! assert_eq!(run.summaries().map(|summary| summary.faults()).sum::<u64>(), 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

// This crate only translates. The work is done by the crates under `crates/`, as `docs/architecture.md` explains.
mod branching;
mod custom;
mod outcome;
mod plan;
mod puzzle;
mod rule;
mod run;
mod solvers;
mod verdict;

pub use branching::Branching;
pub use messages::error::Error;
pub use outcome::Outcome;
pub use plan::Plan;
pub use puzzle::{Puzzle, Solution};
pub use rule::{Contradiction, Grid, Rule};
pub use run::{Run, Summary};
pub use solver::Limits;
pub use solvers::{Solver, solver};
pub use verdict::Verdict;
