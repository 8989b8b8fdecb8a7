//! A `cmd:` solver: puzzle lines in, a line for each out.
//!
//! ```sh
//! cargo build --release --example command
//! dokubench run -v band -v mine=cmd:target/release/examples/command
//! ```

mod tiny;

fn main() -> std::io::Result<()> {
    for line in std::io::stdin().lines() {
        let search = tiny::solve(line?.as_bytes(), 1);
        println!("{}", search.solution.as_deref().unwrap_or("no solution"));
    }
    Ok(())
}
