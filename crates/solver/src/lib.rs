//! The Sudoku solvers of [dokubench](https://docs.rs/dokubench): a [`Puzzle`](grid::Puzzle) and
//! [`Limits`] go in, and an [`Answer`] with exact counts comes out.
//!
//! Nothing here reads a clock, a file or the environment. Only the `dokubench` crate promises to keep
//! its API; this one may change in any release.
//!
//! ```
//! use dokubench_solver::{Limits, engines::Engine};
//!
//! let puzzle = "1.....2.3......4".parse()?;
//! let answer = Engine::Auto.solver().solve(&puzzle, &Limits::default());
//! assert_eq!(answer.digits().map(|digits| &digits[..4]), Some(&[1, 2, 4, 3][..]));
//! # Ok::<(), String>(())
//! ```

mod board;
pub mod engines;
pub mod explain;
mod fixed;
pub mod generate;
pub mod grid;
mod limits;
pub mod random;
#[cfg(feature = "samples")]
pub mod samples;
pub mod search;
pub mod simd;
mod solver;
mod tracker;

pub use limits::{Limits, Stop};
pub use solver::{Answer, Ending, Receiver, Solver};
