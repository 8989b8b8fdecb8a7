//! Our solvers' speed ÷ that of the faster peer, in one interleaved run on one thread.
//!
//! ```sh
//! cargo run --release --manifest-path benches/peers/Cargo.toml -- [--tdoku LIBRARY] [--limit N] FILE...
//! ```
//!
//! Each file has a puzzle on each line. Every solver takes each batch in turn, several times over.
//! A batch counts with its median time, and every solution count must agree.

use std::error::Error;
use std::path::Path;
use std::time::Instant;

use dokubench::{Limits, Puzzle};

const OURS: [&str; 3] = ["lanes", "band", "mrv+singles+locked"];
const BATCH: usize = 4096;
/// A small file gets more repeats, until this many puzzles have been timed.
const PUZZLES_TO_TIME: usize = 30_000;
const FEWEST_REPEATS: usize = 5;

type Tdoku = unsafe extern "C" fn(*const u8, usize, u32, *mut u8, *mut usize) -> usize;

/// The same puzzles in each solver's own form, made outside the clock.
struct Batch {
    ours: Vec<Puzzle>,
    text: Vec<String>,
    theirs: Vec<sudoku::Sudoku>,
}

/// A name, and a function that appends each puzzle's solution count and returns its seconds.
type Contestant = (&'static str, Box<dyn FnMut(&Batch, &mut Vec<u64>) -> f64>);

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
    let columns =
        files.iter().map(|file| race(file, &mut contestants)).collect::<Result<Vec<_>, _>>()?;

    let names =
        files.iter().map(|file| Path::new(file).file_name().unwrap_or_default().to_string_lossy());
    println!("| limit {limit} | {} |", names.collect::<Vec<_>>().join(" | "));
    println!("|---|{}", "---:|".repeat(files.len()));
    for (row, (name, _)) in contestants.iter().enumerate() {
        let cell = |times: &Vec<f64>| {
            let peer = times[OURS.len()..].iter().copied().fold(f64::INFINITY, f64::min);
            format!("{:.2}× ({:.2} µs)", peer / times[row], times[row] * 1e6)
        };
        println!("| `{name}` | {} |", columns.iter().map(cell).collect::<Vec<_>>().join(" | "));
    }
    Ok(())
}

fn load_tdoku(path: &str) -> Result<Tdoku, libloading::Error> {
    // SAFETY: the user names tdoku's library, whose function has this signature. It is never unloaded.
    unsafe {
        Ok(*Box::leak(Box::new(libloading::Library::new(path)?))
            .get(b"TdokuSolverDpllTriadSimd")?)
    }
}

fn timed(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

fn contestants(limit: usize, tdoku: Option<Tdoku>) -> Result<Vec<Contestant>, dokubench::Error> {
    let mut all: Vec<Contestant> = Vec::new();
    for name in OURS {
        let (mut solver, mut outcomes) = (dokubench::solver(name)?, Vec::new());
        let limits = Limits::default().with_max_solutions(limit as u64);
        let solve = move |batch: &Batch, counts: &mut Vec<u64>| {
            let seconds = timed(|| solver.solve_batch(&batch.ours, &limits, &mut outcomes));
            counts.extend(outcomes.drain(..).map(|outcome| outcome.solutions()));
            seconds
        };
        all.push((name, Box::new(solve)));
    }
    let sudoku = move |batch: &Batch, counts: &mut Vec<u64>| {
        timed(|| {
            counts.extend(
                batch.theirs.iter().map(|puzzle| puzzle.solutions_count_up_to(limit) as u64),
            )
        })
    };
    all.push(("sudoku", Box::new(sudoku)));
    if let Some(tdoku) = tdoku {
        let (mut solution, mut guesses) = ([0; 82], 0);
        // SAFETY: each text has 81 cells and a zero, and the solution has room for as many.
        let mut call = move |text: &String| unsafe {
            tdoku(text.as_ptr(), limit, 0, solution.as_mut_ptr(), &mut guesses) as u64
        };
        all.push((
            "tdoku",
            Box::new(move |batch, counts| {
                timed(|| counts.extend(batch.text.iter().map(&mut call)))
            }),
        ));
    }
    Ok(all)
}

/// Each contestant's seconds for a puzzle.
fn race(file: &str, contestants: &mut [Contestant]) -> Result<Vec<f64>, Box<dyn Error>> {
    let text = std::fs::read_to_string(file).map_err(|cause| format!("{file}: {cause}"))?;
    let lines =
        text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let puzzles = lines.map(str::parse).collect::<Result<Vec<Puzzle>, _>>()?;
    let repeats = (PUZZLES_TO_TIME / puzzles.len().max(1)).max(FEWEST_REPEATS);
    let mut totals = vec![0.0; contestants.len()];
    for ours in puzzles.chunks(BATCH) {
        let batch = Batch {
            ours: ours.to_vec(),
            text: ours.iter().map(|puzzle| format!("{puzzle}\0")).collect(),
            theirs: ours
                .iter()
                .filter_map(|puzzle| sudoku::Sudoku::from_bytes(puzzle.digits()).ok())
                .collect(),
        };
        let (mut times, mut agreed) = (vec![Vec::new(); contestants.len()], None);
        for turn in 0..repeats * contestants.len() {
            let at = (turn + turn / contestants.len()) % contestants.len();
            let mut counts = Vec::with_capacity(BATCH);
            times[at].push(contestants[at].1(&batch, &mut counts));
            if *agreed.get_or_insert_with(|| counts.clone()) != counts {
                return Err(
                    format!("{file}: {} disagrees on a solution count", contestants[at].0).into()
                );
            }
        }
        for (total, mut times) in totals.iter_mut().zip(times) {
            times.sort_by(f64::total_cmp);
            *total += times[repeats / 2] / puzzles.len() as f64;
        }
    }
    Ok(totals)
}
