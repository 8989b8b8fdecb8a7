//! A puzzle as a formula for a SAT solver, in DIMACS form.
//!
//! Variable `side × cell + digit` is true if the cell, from 0 in reading order, holds the digit.
//! After those, a cage has a variable for each set of digits that makes its sum.
//! The two encodings are those of Lynce and Ouaknine, "Sudoku as a SAT Problem" (2006).

use std::collections::HashMap;
use std::fmt::Write;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use solver::grid::{BoxShape, Kind, Layout, Puzzle, Solution, sets_with_sum};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Encoding {
    Minimal,
    #[default]
    Extended,
}

impl Encoding {
    pub const ALL: [Self; 2] = [Self::Minimal, Self::Extended];

    pub fn name(self) -> &'static str {
        match self {
            Self::Minimal => "minimal",
            Self::Extended => "extended",
        }
    }

    pub fn summary(self) -> &'static str {
        match self {
            Self::Minimal => {
                "Each cell has a digit, and no digit comes twice in a row, column or box"
            }
            Self::Extended => {
                "Also, no cell has two digits, and each digit comes in every row, column and box"
            }
        }
    }
}

fn variable(side: usize, cell: usize, digit: usize) -> usize {
    side * cell + digit
}

/// The formula whose models are the puzzle's solutions, other than those `blocked`.
pub fn formula(puzzle: &Puzzle, encoding: Encoding, blocked: &[Solution]) -> Vec<u8> {
    let (layout, side, mut own) = (puzzle.layout(), puzzle.side(), String::new());
    for (at, &value) in puzzle.values().iter().enumerate() {
        match (puzzle.kind(), value) {
            (Kind::Pencilmarks, 0) => clause(&mut own, "-", [at + 1]),
            (Kind::Givens(_) | Kind::Constrained(..), 1..) => {
                clause(&mut own, "", [variable(side, at, value.into())])
            }
            _ => {}
        }
    }
    for solution in blocked {
        let cells = solution.digits().iter().enumerate();
        clause(&mut own, "-", cells.map(|(cell, &digit)| variable(side, cell, digit.into())));
    }
    let rules = if puzzle.has_parts() {
        rules(&layout, encoding).into()
    } else {
        cached_rules(&layout, encoding)
    };
    let (variables, clauses) = (rules.variables, rules.count + own.lines().count());
    format!("c {puzzle}\np cnf {variables} {clauses}\n{}{own}", rules.text).into_bytes()
}

/// The clauses that all puzzles of one layout share.
struct Rules {
    variables: usize,
    count: usize,
    text: String,
}

fn cached_rules(layout: &Layout, encoding: Encoding) -> Arc<Rules> {
    type Cache = HashMap<(BoxShape, Encoding), Arc<Rules>>;
    static CACHE: LazyLock<Mutex<Cache>> = LazyLock::new(Mutex::default);
    let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    let entry = cache.entry((layout.boxes, encoding));
    entry.or_insert_with(|| rules(layout, encoding).into()).clone()
}

fn rules(layout: &Layout, encoding: Encoding) -> Rules {
    let (side, is_extended) = (layout.side, encoding == Encoding::Extended);
    let mut text = String::new();
    let mut constrain = |group: Vec<usize>, at_least_one: bool, at_most_one: bool| {
        if at_least_one {
            clause(&mut text, "", group.iter().copied());
        }
        for (at, &first) in group.iter().enumerate().filter(|_| at_most_one) {
            group[at + 1..].iter().for_each(|&second| clause(&mut text, "-", [first, second]));
        }
    };
    for cell in 0..layout.cells() {
        constrain((1..=side).map(|digit| variable(side, cell, digit)).collect(), true, is_extended);
    }
    for (unit, digit) in
        (0..layout.unit_count()).flat_map(|unit| (1..=side).map(move |digit| (unit, digit)))
    {
        let places = layout.unit(unit).iter().map(|&cell| variable(side, cell.into(), digit));
        constrain(places.collect(), is_extended, true);
    }
    for cage in &layout.cages {
        (1..=side).for_each(|digit| {
            constrain(cage.cells().map(|cell| variable(side, cell, digit)).collect(), false, true)
        });
    }
    let mut variables = side * layout.cells();
    for cage in layout.cages.iter().filter(|cage| cage.sum != 0) {
        let sets = sets_with_sum(side, cage.cells().len(), cage.sum.into());
        clause(&mut text, "", variables + 1..=variables + sets.len());
        for set in sets {
            variables += 1;
            for digit in 1..=side {
                let places = cage.cells().map(|cell| variable(side, cell, digit));
                if set >> (digit - 1) & 1 == 1 {
                    text += &format!("-{variables} ");
                    clause(&mut text, "", places);
                } else {
                    places.for_each(|place| clause(&mut text, "-", [variables, place]));
                }
            }
        }
    }
    Rules { variables, count: text.lines().count(), text }
}

fn clause(text: &mut String, sign: &str, variables: impl IntoIterator<Item = usize>) {
    for variable in variables {
        // Writing to memory cannot fail.
        let _ = write!(text, "{sign}{variable} ");
    }
    *text += "0\n";
}

/// A cell with no true variable, or with several, is left blank, which makes the grid invalid.
pub fn solution_of_model(side: usize, true_variables: &[i64]) -> Solution {
    let mut sets = vec![0u32; side * side];
    for at in true_variables.iter().filter_map(|&variable| usize::try_from(variable - 1).ok()) {
        if let Some(set) = sets.get_mut(at / side) {
            *set |= 1 << (at % side);
        }
    }
    let digit = |set: &u32| if set.is_power_of_two() { set.ilog2() as u8 + 1 } else { 0 };
    Solution::new(&sets.iter().map(digit).collect::<Vec<u8>>())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_satisfied(formula: &[u8], side: usize, digits: &[u8]) -> bool {
        let is_true = |literal: i64| {
            let at = literal.unsigned_abs() as usize - 1;
            (usize::from(digits[at / side]) == at % side + 1) == (literal > 0)
        };
        let mut clauses = str::from_utf8(formula).unwrap().lines().skip(2);
        clauses.all(|clause| {
            clause.split(' ').any(|word| word != "0" && is_true(word.parse().unwrap()))
        })
    }

    #[test]
    fn a_formula_has_the_usual_size_and_holds_for_solutions_that_are_not_blocked() {
        for (kind, encoding, size) in [
            (Kind::CLASSIC, Encoding::Minimal, [729, 8829 + 72]),
            (Kind::CLASSIC, Encoding::Extended, [729, 11_988 + 72]),
            (Kind::Pencilmarks, Encoding::Extended, [729, 11_988 + 72 * 8]),
            (Kind::of_side(6).unwrap(), Encoding::Extended, [216, 4 * 36 * 16 + 30]),
        ] {
            let (puzzle, side) = (Puzzle::trivial(kind, 0), kind.side());
            let [solution, other] = [0, 1].map(|number| {
                Solution::new(Puzzle::patterned(kind.of_solutions(), number, 0).values())
            });
            let text = formula(&puzzle, encoding, &[]);
            let lines: Vec<&str> = str::from_utf8(&text).unwrap().lines().collect();
            assert_eq!(lines[1], format!("p cnf {} {}", size[0], size[1]));
            assert_eq!(lines.len(), 2 + size[1]);
            assert!(is_satisfied(&text, side, solution.digits()));
            assert!(!is_satisfied(&text, side, other.digits()));
            let blocked = formula(&puzzle, encoding, std::slice::from_ref(&solution));
            assert!(!is_satisfied(&blocked, side, solution.digits()));
        }
    }
}
