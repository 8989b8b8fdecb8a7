//! The solvers in the race, behind one signature.

use std::time::Instant;

use dokubench::{Limits, Puzzle};

/// They come first among the contestants, and the peers after them.
pub const OURS: [&str; 3] = ["lanes", "band", "mrv+singles+locked"];

pub type Tdoku = unsafe extern "C" fn(*const u8, usize, u32, *mut u8, *mut usize) -> usize;

/// A name, and a function that appends each puzzle's solution count and returns its seconds.
pub type Contestant = (&'static str, Box<dyn FnMut(&Batch, &mut Vec<u64>) -> f64>);

/// The same puzzles in each solver's own form, made outside the clock.
pub struct Batch {
    ours: Vec<Puzzle>,
    text: Vec<String>,
    theirs: Vec<sudoku::Sudoku>,
}

impl Batch {
    pub fn of(puzzles: &[Puzzle]) -> Self {
        let theirs =
            puzzles.iter().filter_map(|puzzle| sudoku::Sudoku::from_bytes(puzzle.digits()).ok());
        Self {
            ours: puzzles.to_vec(),
            text: puzzles.iter().map(|puzzle| format!("{puzzle}\0")).collect(),
            theirs: theirs.collect(),
        }
    }
}

pub fn load_tdoku(path: &str) -> Result<Tdoku, libloading::Error> {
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

pub fn contestants(
    limit: usize,
    tdoku: Option<Tdoku>,
) -> Result<Vec<Contestant>, dokubench::Error> {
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
