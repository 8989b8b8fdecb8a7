//! Our solvers' speed ÷ that of the fastest peer, in one interleaved run on one thread.
//!
//! ```sh
//! cargo run --release --manifest-path benches/peers/Cargo.toml --features cadical -- \
//!     [--tdoku LIBRARY] [--ours NAME,NAME] [--passes N] [[--limit N] FILE]...
//! ```
//!
//! Each file has a plain puzzle on each line, and takes the last `--limit` before it. The solvers
//! that take its kind get each batch in turn, in several passes over all the files, so that a noisy
//! spell spoils only some of a batch's times. Every solution count must agree.

#[cfg(feature = "cadical")]
mod cadical;
mod contestants;

use std::error::Error;
use std::path::Path;

use dokubench::Puzzle;

use contestants::{Batch, Contestant, load_tdoku, ours, peers};

const USAGE: &str =
    "usage: peers [--tdoku LIBRARY] [--ours NAME,NAME] [--passes N] [[--limit N] FILE]...";
const LONGEST_BATCH: usize = 4096;
/// So that solvers take turns on a small corpus too, unless `lanes` needs its puzzles together.
const BATCHES_OF_LARGE_PUZZLES: usize = 20;

struct Corpus {
    name: String,
    puzzles: usize,
    /// Each batch, with each contestant's seconds in every pass so far, ascending.
    batches: Vec<(Batch, Vec<Vec<f64>>)>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let (mut arguments, mut files) = (std::env::args().skip(1), Vec::new());
    let (mut limit, mut passes, mut tdoku) = (2, 11usize, None);
    let mut names = "lanes,band,mrv+singles+locked".to_owned();
    while let Some(argument) = arguments.next() {
        let mut value = || arguments.next().ok_or(format!("{argument} needs a value"));
        match argument.as_str() {
            "--tdoku" => tdoku = Some(load_tdoku(&value()?)?),
            "--ours" => names = value()?,
            "--passes" => passes = value()?.parse::<usize>()?.max(1),
            "--limit" => limit = value()?.parse()?,
            _ => files.push((argument, limit)),
        }
    }
    if files.is_empty() {
        return Err(USAGE.into());
    }
    let mut contestants = names.split(',').map(ours).collect::<Result<Vec<_>, _>>()?;
    contestants.extend(peers(tdoku));
    let corpora = files.iter().map(|(file, limit)| Corpus::read(file, *limit, contestants.len()));
    let mut corpora = corpora.collect::<Result<Vec<_>, _>>()?;
    for pass in 0..passes {
        corpora.iter_mut().try_for_each(|corpus| corpus.race(&mut contestants, pass))?;
    }
    for (statistic, rank) in [("best", 0), ("median", passes / 2)] {
        let names: Vec<&str> = contestants.iter().map(|each| each.name.as_str()).collect();
        println!("\n| {statistic} of {passes} | `{}` |", names.join("` | `"));
        println!("|---|{}", "---:|".repeat(names.len()));
        corpora.iter().for_each(|corpus| println!("{}", corpus.row(&contestants, rank)));
    }
    println!("\n| The batch with the least lead | `{}` |\n|---|---:|", contestants[0].name);
    for corpus in &corpora {
        println!("| {} | {:.2}× |", corpus.name, corpus.least_lead(&contestants));
    }
    Ok(())
}

impl Corpus {
    fn read(file: &str, limit: u64, contestants: usize) -> Result<Self, String> {
        let text = std::fs::read_to_string(file).map_err(|cause| format!("{file}: {cause}"))?;
        let lines =
            text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
        let puzzles = lines.map(str::parse).collect::<Result<Vec<Puzzle>, _>>();
        let puzzles = puzzles
            .map_err(|cause| format!("{file}: {cause}; `dokubench convert` gives plain lines"))?;
        let length = match puzzles.first().ok_or(format!("{file}: no puzzles"))?.side() {
            9 => LONGEST_BATCH,
            _ => puzzles.len().div_ceil(BATCHES_OF_LARGE_PUZZLES),
        };
        let batches = puzzles
            .chunks(length)
            .map(|batch| (Batch::of(batch, limit), vec![Vec::new(); contestants]));
        let name = Path::new(file).file_name().unwrap_or_default().to_string_lossy();
        Ok(Self {
            name: format!("{name}, limit {limit}"),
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
                let Contestant { name, takes, solve, .. } = &mut contestants[at];
                if !takes(batch) {
                    continue;
                }
                let mut counts = Vec::with_capacity(LONGEST_BATCH);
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
    fn seconds(&self, contestant: usize, rank: usize) -> Option<f64> {
        let times = self.batches.iter().map(|(_, times)| times[contestant].get(rank));
        Some(times.sum::<Option<f64>>()? / self.puzzles as f64)
    }

    /// Of the first contestant over the fastest peer, by their best times.
    fn least_lead(&self, contestants: &[Contestant]) -> f64 {
        let peers = (0..contestants.len()).filter(|&at| contestants[at].is_peer);
        let leads = self.batches.iter().flat_map(|(_, times)| {
            peers.clone().filter_map(|at| Some(times[at].first()? / times[0].first()?))
        });
        leads.fold(f64::NAN, f64::min)
    }

    fn row(&self, contestants: &[Contestant], rank: usize) -> String {
        let peers = (0..contestants.len()).filter(|&at| contestants[at].is_peer);
        let fastest_peer = peers.filter_map(|at| self.seconds(at, rank)).reduce(f64::min);
        let cell = |at| match (self.seconds(at, rank), fastest_peer) {
            (Some(own), Some(peer)) => format!("{:.2}× ({})", peer / own, duration(own)),
            (own, _) => own.map(duration).unwrap_or_default(),
        };
        let cells: Vec<String> = (0..contestants.len()).map(cell).collect();
        format!("| {} | {} |", self.name, cells.join(" | "))
    }
}

fn duration(seconds: f64) -> String {
    match seconds {
        ..1e-3 => format!("{:.2} µs", seconds * 1e6),
        _ => format!("{:.2} ms", seconds * 1e3),
    }
}
