//! CaDiCaL as a library, so that it pays for no process. Building its formula is part of its time.
//!
//! It gets a variable for each candidate that the givens leave, pairwise clauses for cells, units and
//! cages, and a blocking clause for each further solution. As in the formula of a `sat:` solver, a cage has
//! a variable for each set of digits that makes its sum.

use std::ffi::{c_char, c_int, c_void};

use dokubench::Puzzle;

const SATISFIABLE: c_int = 10;

#[link(name = "cadical")]
#[link(name = "stdc++")]
unsafe extern "C" {
    fn ccadical_init() -> *mut c_void;
    fn ccadical_set_option(solver: *mut c_void, name: *const c_char, value: c_int);
    fn ccadical_release(solver: *mut c_void);
    fn ccadical_add(solver: *mut c_void, literal: c_int);
    fn ccadical_solve(solver: *mut c_void) -> c_int;
    fn ccadical_val(solver: *mut c_void, literal: c_int) -> c_int;
}

/// How many solutions the puzzle has, up to `limit`. Its givens must not clash.
pub fn count_solutions(puzzle: &Puzzle, limit: u64) -> u64 {
    // SAFETY: the solver is used between its `init` and its `release`, as `ccadical.h` says.
    unsafe {
        let solver = ccadical_init();
        ccadical_set_option(solver, c"quiet".as_ptr(), 1);
        let add = |clause: &[c_int]| {
            clause.iter().chain(&[0]).for_each(|&literal| ccadical_add(solver, literal));
        };
        let candidates = write_formula(puzzle, add);
        let mut solutions = 0;
        while solutions < limit && ccadical_solve(solver) == SATISFIABLE {
            solutions += 1;
            let placed = (1..=candidates).filter(|&variable| ccadical_val(solver, variable) > 0);
            add(&placed.map(|variable| -variable).collect::<Vec<_>>());
        }
        ccadical_release(solver);
        solutions
    }
}

/// Returns the number of candidates, which are the first variables.
fn write_formula(puzzle: &Puzzle, add: impl Fn(&[c_int])) -> c_int {
    let (side, units, cages) = (puzzle.side(), puzzle.units(), puzzle.cages());
    let all = Vec::from_iter((0..side * side).map(|cell| puzzle.candidates(cell)));
    let givens = |cells: &[usize]| {
        cells.iter().map(|&cell| all[cell]).filter(|set| set.is_power_of_two()).sum::<u32>()
    };
    let mut open = all.clone();
    for cells in units.iter().chain(cages.iter().map(|(_, cells)| cells)) {
        let taken = givens(cells);
        cells.iter().for_each(|&cell| open[cell] &= !taken);
    }
    let digits = |set: u32| (0..side).filter(move |digit| set >> digit & 1 == 1);
    let (mut variables, mut candidates) = (vec![[None; 25]; all.len()], 0);
    for (cell, own) in variables.iter_mut().enumerate() {
        for digit in digits(open[cell]) {
            candidates += 1;
            own[digit] = Some(candidates);
        }
    }
    let places = |cells: &[usize], digit: usize| {
        Vec::from_iter(cells.iter().filter_map(|&cell| variables[cell][digit]))
    };
    let at_most_one = |group: &[c_int]| {
        for (at, first) in group.iter().enumerate() {
            group[at + 1..].iter().for_each(|second| add(&[-first, -second]));
        }
    };
    let open_cells = (0..all.len()).filter(|&cell| !all[cell].is_power_of_two());
    let of_cells = open_cells.map(|cell| variables[cell].into_iter().flatten().collect());
    let of_units =
        units.iter().flat_map(|unit| digits(!givens(unit)).map(|digit| places(unit, digit)));
    for group in of_cells.chain(of_units) {
        add(&group);
        at_most_one(&group);
    }
    let mut last = candidates;
    for (sum, cells) in &cages {
        let (places, given) =
            (Vec::from_iter(digits(!0).map(|digit| places(cells, digit))), givens(cells));
        places.iter().for_each(|group| at_most_one(group));
        let Some(sum) = *sum else { continue };
        let fits = |&set: &u32| {
            set.count_ones() as usize == cells.len()
                && set & given == given
                && digits(set).map(|digit| digit as u32 + 1).sum::<u32>() == sum
        };
        let first = last + 1;
        for set in (0..1 << side).filter(fits) {
            last += 1;
            digits(set ^ given).for_each(|digit| add(&[&[-last], &places[digit][..]].concat()));
            digits(!set).flat_map(|digit| &places[digit]).for_each(|place| add(&[-last, -place]));
        }
        add(&Vec::from_iter(first..=last));
    }
    candidates
}
