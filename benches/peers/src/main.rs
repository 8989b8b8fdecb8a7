//! Our solvers' speed ÷ that of the faster peer, in one interleaved run on one thread.
//!
//! ```sh
//! cargo run --release --manifest-path benches/peers/Cargo.toml -- [--tdoku LIBRARY] [--limit N] FILE...
//! ```
//!
//! Each file has a puzzle on each line. The solvers take each batch in turn, in several passes over
//! all the files, so that a noisy spell spoils only some of a batch's times. Every solution count
//! must agree.

mod contestants;

use std::error::Error;
use std::path::Path;

use contestants::{Batch, Contestant, OURS, contestants, load_tdoku};
use dokubench::Puzzle;

const BATCH: usize = 4096;
const PASSES: usize = 11;

struct Corpus {
    name: String,
    puzzles: usize,
    /// Each batch, with each contestant's seconds in every pass so far, ascending.
    batches: Vec<(Batch, Vec<Vec<f64>>)>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let (mut arguments, mut files, mut limit, mut tdoku) =
        (std::env::args().skip(1), Vec::new(), 2, None);
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--tdoku" => {
                tdoku = Some(load_tdoku(&arguments.next().ok_or("--tdoku needs a path")?)?)
            }
            "--limit" => limit = arguments.next().ok_or("--limit needs a number")?.parse()?,
            _ => files.push(argument),
        }
    }
    if files.is_empty() {
        return Err("usage: peers [--tdoku LIBRARY] [--limit N] FILE...".into());
    }
    let mut contestants = contestants(limit, tdoku)?;
    let corpora = files.iter().map(|file| Corpus::read(file, contestants.len()));
    let mut corpora = corpora.collect::<Result<Vec<_>, _>>()?;
    for pass in 0..PASSES {
        corpora.iter_mut().try_for_each(|corpus| corpus.race(&mut contestants, pass))?;
    }
    for (statistic, rank) in [("best", 0), ("median", PASSES / 2)] {
        let names: Vec<&str> = corpora.iter().map(|corpus| corpus.name.as_str()).collect();
        println!("\n| limit {limit}, {statistic} of {PASSES} | {} |", names.join(" | "));
        println!("|---|{}", "---:|".repeat(names.len()));
        for (at, (name, _)) in contestants.iter().enumerate() {
            let cell = |corpus: &Corpus| {
                let peers = (OURS.len()..contestants.len()).map(|peer| corpus.seconds(peer, rank));
                let own = corpus.seconds(at, rank);
                format!("{:.2}× ({:.2} µs)", peers.fold(f64::INFINITY, f64::min) / own, own * 1e6)
            };
            println!("| `{name}` | {} |", corpora.iter().map(cell).collect::<Vec<_>>().join(" | "));
        }
    }
    Ok(())
}

impl Corpus {
    fn read(file: &str, contestants: usize) -> Result<Self, String> {
        let text = std::fs::read_to_string(file).map_err(|cause| format!("{file}: {cause}"))?;
        let lines =
            text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
        let puzzles = lines.map(str::parse).collect::<Result<Vec<Puzzle>, _>>();
        let puzzles = puzzles
            .map_err(|cause| format!("{file}: {cause}; `dokubench convert` gives plain lines"))?;
        let batches =
            puzzles.chunks(BATCH).map(|batch| (Batch::of(batch), vec![Vec::new(); contestants]));
        Ok(Self {
            name: Path::new(file).file_name().unwrap_or_default().to_string_lossy().into_owned(),
            puzzles: puzzles.len(),
            batches: batches.collect(),
        })
    }

    /// One pass, in which a different contestant goes first each time.
    fn race(&mut self, contestants: &mut [Contestant], pass: usize) -> Result<(), String> {
        for (batch, times) in &mut self.batches {
            let mut agreed = None;
            for turn in pass..pass + contestants.len() {
                let at = turn % contestants.len();
                let ((name, solve), mut counts) = (&mut contestants[at], Vec::with_capacity(BATCH));
                times[at].push(solve(batch, &mut counts));
                times[at].sort_by(f64::total_cmp);
                if *agreed.get_or_insert_with(|| counts.clone()) != counts {
                    return Err(format!("{}: {name} disagrees on a solution count", self.name));
                }
            }
        }
        Ok(())
    }

    /// A contestant's mean for a puzzle, where each batch counts with its time of that rank.
    fn seconds(&self, contestant: usize, rank: usize) -> f64 {
        self.batches.iter().map(|(_, times)| times[contestant][rank]).sum::<f64>()
            / self.puzzles as f64
    }
}
