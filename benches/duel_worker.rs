//! A worker for `duel_bounds.sh`, for puzzles with no solution. It reports made-up times: 5 ms, or
//! `SLOWER` times that on a third of the puzzles. It also sleeps, so that a budget reaches only some.
//!
//! ```sh
//! duel_worker SLOWER SLEEP_MICROSECONDS
//! ```

use std::error::Error;
use std::time::Duration;

fn main() -> Result<(), Box<dyn Error>> {
    let argument = |at| std::env::args().nth(at).unwrap_or_default().parse::<u64>();
    let (slower, sleep) = (argument(1)?, Duration::from_micros(argument(2)?));
    println!("dokubench-worker 1");
    for line in std::io::stdin().lines() {
        let line = line?;
        if !line.starts_with("solve") {
            let is_slow = line.bytes().map(u64::from).sum::<u64>() % 3 == 0;
            std::thread::sleep(sleep);
            println!("0 - {} - -", 5_000_000 * if is_slow { slower } else { 1 });
        }
    }
    Ok(())
}
