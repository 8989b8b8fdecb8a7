//! CaDiCaL as a library, so that it pays for no process. Building its formula is part of its time.
//!
//! It gets a variable for each candidate that the givens leave, pairwise clauses for cells, rows,
//! columns and boxes, and a blocking clause for each further solution.

use std::ffi::{c_char, c_int, c_void};

use dokubench::AnyPuzzle;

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
pub fn count_solutions(puzzle: &AnyPuzzle, limit: u64) -> u64 {
    let (variables, groups) = exactly_one_groups(puzzle);
    // SAFETY: the solver is used between its `init` and its `release`, as `ccadical.h` says.
    unsafe {
        let solver = ccadical_init();
        ccadical_set_option(solver, c"quiet".as_ptr(), 1);
        let add = |clause: &[c_int]| {
            clause.iter().chain(&[0]).for_each(|&literal| ccadical_add(solver, literal));
        };
        for group in &groups {
            add(group);
            for (at, first) in group.iter().enumerate() {
                group[at + 1..].iter().for_each(|second| add(&[-first, -second]));
            }
        }
        let mut solutions = 0;
        while solutions < limit && ccadical_solve(solver) == SATISFIABLE {
            solutions += 1;
            let placed = (1..=variables).filter(|&variable| ccadical_val(solver, variable) > 0);
            add(&placed.map(|variable| -variable).collect::<Vec<_>>());
        }
        ccadical_release(solver);
        solutions
    }
}

/// The number of variables, and the groups for each open cell and for each digit that a unit lacks.
fn exactly_one_groups(puzzle: &AnyPuzzle) -> (c_int, Vec<Vec<c_int>>) {
    let (side, (high, wide)) = (puzzle.side(), puzzle.box_shape());
    let groups_of = |cell: usize, digit: usize| {
        let (row, column) = (cell / side, cell % side);
        let units = [row, side + column, 2 * side + row / high * high + column / wide];
        let [row, column, square] = units.map(|unit| (side + unit) * side + digit);
        [cell, row, column, square]
    };
    let cells = || (0..side * side).map(|cell| (cell, puzzle.candidates(cell)));
    let mut groups = vec![Some(Vec::new()); 4 * side * side];
    for (cell, given) in cells().filter(|(_, digits)| digits.is_power_of_two()) {
        groups_of(cell, given.ilog2() as usize).into_iter().for_each(|group| groups[group] = None);
    }
    let mut variables = 0;
    for (cell, digits) in cells() {
        for digit in (0..side).filter(|digit| digits >> digit & 1 == 1) {
            let own = groups.get_disjoint_mut(groups_of(cell, digit));
            if let Ok([Some(cell), Some(row), Some(column), Some(square)]) = own {
                variables += 1;
                [cell, row, column, square].into_iter().for_each(|group| group.push(variables));
            }
        }
    }
    (variables, groups.into_iter().flatten().collect())
}
