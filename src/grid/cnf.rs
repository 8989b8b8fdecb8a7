//! A puzzle as a formula for a SAT solver, in DIMACS form.
//!
//! Variable `9 × cell + digit` is true if the cell, from 0 in reading order, holds the digit.
//! The two encodings are those of Lynce and Ouaknine, "Sudoku as a SAT Problem" (2006).

use std::fmt::Write;
use std::sync::LazyLock;

use super::{CELLS, Puzzle, Solution, UNITS};

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Encoding {
    /// Each cell has a digit, and no digit comes twice in a row, column or box
    Minimal,
    /// Also, no cell has two digits, and each digit comes in every row, column and box
    #[default]
    Extended,
}

const VARIABLES: usize = CELLS * 9;

fn variable(cell: usize, digit: u8) -> usize {
    9 * cell + usize::from(digit)
}

/// The formula whose models are the puzzle's solutions, other than those `blocked`.
pub fn formula(puzzle: &Puzzle, encoding: Encoding, blocked: &[Solution]) -> Vec<u8> {
    static RULES: LazyLock<[(usize, String); 2]> = LazyLock::new(|| {
        [Encoding::Minimal, Encoding::Extended]
            .map(rules)
            .map(|rules| (rules.lines().count(), rules))
    });
    let (count, rules) = &RULES[encoding as usize];
    let mut text = format!(
        "c {puzzle}\np cnf {VARIABLES} {}\n{rules}",
        count + puzzle.givens() + blocked.len()
    );
    for (cell, &digit) in puzzle.0.iter().enumerate().filter(|&(_, &digit)| digit != 0) {
        clause(&mut text, "", [variable(cell, digit)]);
    }
    for solution in blocked {
        clause(
            &mut text,
            "-",
            solution.0.iter().enumerate().map(|(cell, &digit)| variable(cell, digit)),
        );
    }
    text.into_bytes()
}

fn rules(encoding: Encoding) -> String {
    let is_extended = encoding == Encoding::Extended;
    let mut text = String::new();
    let mut constrain = |group: [usize; 9], at_least_one: bool, at_most_one: bool| {
        if at_least_one {
            clause(&mut text, "", group);
        }
        for (at, &first) in group.iter().enumerate().filter(|_| at_most_one) {
            group[at + 1..].iter().for_each(|&second| clause(&mut text, "-", [first, second]));
        }
    };
    for cell in 0..CELLS {
        constrain(std::array::from_fn(|at| variable(cell, at as u8 + 1)), true, is_extended);
    }
    for (unit, digit) in UNITS.iter().flat_map(|unit| (1..=9).map(move |digit| (unit, digit))) {
        constrain(unit.map(|cell| variable(cell.into(), digit)), is_extended, true);
    }
    text
}

fn clause(text: &mut String, sign: &str, variables: impl IntoIterator<Item = usize>) {
    for variable in variables {
        // Writing to memory cannot fail.
        let _ = write!(text, "{sign}{variable} ");
    }
    *text += "0\n";
}

/// A cell with no true variable, or with several, is left blank, which makes the grid invalid.
pub fn solution_of_model(true_variables: &[i64]) -> Solution {
    let mut digits = [0u16; CELLS];
    for at in true_variables.iter().filter_map(|&variable| usize::try_from(variable - 1).ok()) {
        digits.get_mut(at / 9).into_iter().for_each(|set| *set |= 1 << (at % 9));
    }
    Solution(digits.map(|set| if set.is_power_of_two() { set.ilog2() as u8 + 1 } else { 0 }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::samples::easy;

    fn is_satisfied(formula: &[u8], grid: &Solution) -> bool {
        let is_true = |literal: i64| {
            let at = literal.unsigned_abs() as usize - 1;
            (usize::from(grid.0[at / 9]) == at % 9 + 1) == (literal > 0)
        };
        let mut clauses = str::from_utf8(formula).unwrap().lines().skip(2);
        clauses.all(|clause| {
            clause.split(' ').any(|word| word != "0" && is_true(word.parse().unwrap()))
        })
    }

    #[test]
    fn a_formula_has_the_usual_size_and_holds_for_solutions_that_are_not_blocked() {
        let solution =
            crate::solver("band").unwrap().solve(&easy(), &Default::default()).solution.unwrap();
        let mut spoiled = solution;
        spoiled.0.swap(0, 5);
        for (encoding, clauses) in [(Encoding::Minimal, 8829), (Encoding::Extended, 11_988)] {
            let text = formula(&easy(), encoding, &[]);
            let lines: Vec<&str> = str::from_utf8(&text).unwrap().lines().collect();
            assert_eq!(lines[1], format!("p cnf 729 {}", clauses + easy().givens()));
            assert_eq!(lines.len(), 2 + clauses + easy().givens());
            assert!(is_satisfied(&text, &solution) && !is_satisfied(&text, &spoiled));
            assert!(!is_satisfied(&formula(&easy(), encoding, &[solution]), &solution));
        }
    }
}
