//! The solvers in the race, behind one signature.

use std::time::Instant;

use dokubench::{Limits, Puzzle};

pub type Tdoku = unsafe extern "C" fn(*const u8, usize, u32, *mut u8, *mut usize) -> usize;

/// It appends each puzzle's solution count, and returns its seconds.
type Solve = Box<dyn FnMut(&Batch, &mut Vec<u64>) -> f64>;

pub struct Contestant {
    pub name: String,
    pub is_peer: bool,
    pub takes: fn(&Batch) -> bool,
    pub solve: Solve,
}

/// The same puzzles in each solver's own form, made outside the clock.
pub struct Batch {
    ours: Vec<Puzzle>,
    limit: u64,
    text: Vec<String>,
    /// Empty unless the puzzles are classic.
    theirs: Vec<sudoku::Sudoku>,
}

impl Batch {
    pub fn of(puzzles: &[Puzzle], limit: u64) -> Self {
        let text: Vec<String> = puzzles.iter().map(|puzzle| format!("{puzzle}\0")).collect();
        let classic = text.iter().filter(|text| text.len() == 82);
        let theirs = classic.filter_map(|text| sudoku::Sudoku::from_str_line(&text[..81]).ok());
        Self { ours: puzzles.to_vec(), limit, theirs: theirs.collect(), text }
    }

    fn is_nine_by_nine(&self) -> bool {
        self.ours[0].side() == 9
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

pub fn ours(name: &str) -> Result<Contestant, dokubench::Error> {
    let (mut solver, mut outcomes) = (dokubench::solver(name)?, Vec::new());
    let solve = move |batch: &Batch, counts: &mut Vec<u64>| {
        let limits = Limits::default().with_max_solutions(batch.limit);
        let seconds = timed(|| solver.solve_batch(&batch.ours, &limits, &mut outcomes));
        counts.extend(outcomes.drain(..).map(|outcome| outcome.solutions()));
        seconds
    };
    let takes =
        if ["lanes", "band"].contains(&name) { Batch::is_nine_by_nine } else { |_: &Batch| true };
    Ok(Contestant { name: name.to_owned(), is_peer: false, takes, solve: Box::new(solve) })
}

/// `count` gives the solutions of the puzzle at a position of the batch.
fn peer(
    name: &str,
    takes: fn(&Batch) -> bool,
    count: impl Fn(&Batch, usize) -> u64 + 'static,
) -> Contestant {
    let solve = move |batch: &Batch, counts: &mut Vec<u64>| {
        timed(|| counts.extend((0..batch.ours.len()).map(|at| count(batch, at))))
    };
    Contestant { name: name.to_owned(), is_peer: true, takes, solve: Box::new(solve) }
}

pub fn peers(tdoku: Option<Tdoku>) -> Vec<Contestant> {
    let mut all = vec![peer(
        "sudoku",
        |batch| !batch.theirs.is_empty(),
        |batch, at| batch.theirs[at].solutions_count_up_to(batch.limit as usize) as u64,
    )];
    all.extend(tdoku.map(|tdoku| {
        peer("tdoku", Batch::is_nine_by_nine, move |batch, at| {
            let (text, limit) = (batch.text[at].as_ptr(), batch.limit as usize);
            // SAFETY: the text is a 9×9 puzzle and a zero, and the solution has room for 81 cells.
            unsafe { tdoku(text, limit, 0, [0; 82].as_mut_ptr(), &mut 0) as u64 }
        })
    }));
    #[cfg(feature = "cadical")]
    all.push(peer(
        "CaDiCaL",
        |batch| !batch.is_nine_by_nine(),
        |batch, at| crate::cadical::count_solutions(&batch.ours[at], batch.limit),
    ));
    all
}
