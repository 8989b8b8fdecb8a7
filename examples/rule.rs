//! A pruning rule in Rust: the xy-wing, for any size. Copy it, and put your own reasoning in `prune`.
//!
//! ```sh
//! cargo run --release --example rule -- builtin:hard wing-report
//! ```

use dokubench::{Contradiction, Error, Grid, Plan, Rule};

struct Wing;

impl Rule for Wing {
    /// A pivot {x,y} that sees wings {x,z} and {y,z} makes one of them z.
    fn prune(&mut self, grid: &mut Grid) -> Result<(), Contradiction> {
        let is_pair = |grid: &Grid, cell: usize| grid.candidates(cell).count_ones() == 2;
        for pivot in 0..grid.side() * grid.side() {
            let peers = if is_pair(grid, pivot) { grid.peers(pivot) } else { &[] };
            let wings: Vec<usize> =
                peers.iter().map(|&cell| cell.into()).filter(|&cell| is_pair(grid, cell)).collect();
            for (a, b) in wings.iter().flat_map(|&a| wings.iter().map(move |&b| (a, b))) {
                let [xy, xz, yz] = [pivot, a, b].map(|cell| grid.candidates(cell));
                if xz ^ yz == xy && xy.count_ones() == 2 && (xz & yz).count_ones() == 1 {
                    let peers_of_b = grid.peers(b);
                    for &cell in grid.peers(a).iter().filter(|cell| peers_of_b.contains(cell)) {
                        grid.remove(cell.into(), xz & yz);
                    }
                }
            }
        }
        Ok(())
    }
}

fn main() -> Result<(), Error> {
    let mut arguments = std::env::args().skip(1);
    let dataset = arguments.next().unwrap_or("builtin:hard".to_owned());
    let plan = Plan::new()
        .dataset(dataset)?
        .rule("wing", || Wing)?
        .ablate("mrv+singles", &["locked", "wing"])?;
    let run = arguments.next().map_or_else(|| plan.run(), |folder| plan.run_into(folder))?;
    for summary in run.summaries() {
        println!(
            "{:28} {:>9} nodes in {:.1?}",
            summary.variant(),
            summary.nodes().unwrap_or(0),
            summary.time()
        );
    }
    Ok(())
}
