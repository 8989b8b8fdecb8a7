//! A solver in Rust, measured in the same process through the `Solver` trait.
//!
//! ```sh
//! cargo run --release --example rust_solver
//! ```

mod tiny;

use dokubench::{Error, Limits, Outcome, Plan, Puzzle, Solver};

struct Tiny;

impl Solver for Tiny {
    fn solve(&mut self, puzzle: &Puzzle, limits: &Limits) -> Outcome {
        let Ok(cells) = <[u8; 81]>::try_from(puzzle.digits()) else {
            // It takes only classic puzzles, and any other counts as a wrong answer.
            return Outcome::new(0, None);
        };
        let search = tiny::solve(&cells.map(|digit| b'0' + digit), limits.max_solutions());
        let solution = search.solution.and_then(|text| text.parse().ok());
        Outcome::new(search.solutions, solution)
            .with_nodes(search.nodes)
            .with_guesses(search.guesses)
    }
}

fn main() -> Result<(), Error> {
    let run = Plan::new()
        .dataset("builtin:minimal")?
        .solver("tiny", || Tiny)?
        .variant("mrv")?
        .variant("band")?
        .run()?;
    for summary in run.summaries() {
        let (name, nodes, time) = (summary.variant(), summary.nodes().unwrap_or(0), summary.time());
        println!("{name:<5} {nodes:>9} nodes {time:>10.1?}, {} faults", summary.faults());
    }
    Ok(())
}
