//! A `worker:` solver: it times itself, and reports its nodes and guesses.
//!
//! ```sh
//! cargo build --release --example worker
//! dokubench run -v band -v mine=worker:target/release/examples/worker
//! ```

mod tiny;

use std::error::Error;
use std::io::{BufWriter, Write};
use std::time::Instant;

fn main() -> Result<(), Box<dyn Error>> {
    let (mut lines, mut out) = (std::io::stdin().lines(), BufWriter::new(std::io::stdout()));
    writeln!(out, "dokubench-worker 1")?;
    out.flush()?;
    while let Some(request) = lines.next().transpose()? {
        // A solver that has no node cap may ignore the last field.
        let ["solve", count, limit, _max_nodes] = request.split(' ').collect::<Vec<_>>()[..] else {
            return Err(format!("unknown request: {request}").into());
        };
        let limit = limit.parse()?;
        for puzzle in lines.by_ref().take(count.parse()?) {
            let (puzzle, start) = (puzzle?, Instant::now());
            let tiny::Search { solutions, solution, nodes, guesses, .. } =
                tiny::solve(puzzle.as_bytes(), limit);
            let nanoseconds = start.elapsed().as_nanos();
            writeln!(
                out,
                "{solutions} {} {nanoseconds} {nodes} {guesses}",
                solution.as_deref().unwrap_or("-")
            )?;
        }
        out.flush()?;
    }
    Ok(())
}
