//! A puzzle as a formula for a SAT solver, in DIMACS form.
//!
//! Variable `side × cell + digit` is true if the cell, from 0 in reading order, holds the digit.
//! After those, a cage has a variable for each set of digits that makes its sum.
//! The minimal and extended encodings are those of Lynce and Ouaknine, "Sudoku as a SAT Problem" (2006).

use std::collections::HashMap;
use std::fmt::Write;
use std::sync::{LazyLock, Mutex, PoisonError};

use solver::grid::{BoxShape, Cage, Kind, Layout, Puzzle, Solution, sets_with_sum};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Encoding {
    Minimal,
    Extended,
    Reduced,
}

impl Encoding {
    pub const ALL: [Self; 3] = [Self::Minimal, Self::Extended, Self::Reduced];

    pub fn name(self) -> &'static str {
        match self {
            Self::Minimal => "minimal",
            Self::Extended => "extended",
            Self::Reduced => "reduced",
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
            Self::Reduced => "The extended clauses, less all that the givens settle",
        }
    }
}

/// A variable, or its negation if it is below 0.
type Literal = i32;

fn variable(side: usize, cell: usize, digit: usize) -> Literal {
    (side * cell + digit) as Literal
}

/// The formula whose models are the puzzle's solutions, other than those `blocked`.
pub fn formula(puzzle: &Puzzle, encoding: Encoding, blocked: &[Solution]) -> Vec<u8> {
    let side = puzzle.side();
    let mut formula = match encoding {
        Encoding::Reduced => Formula::reduced(puzzle),
        Encoding::Minimal | Encoding::Extended => Formula::whole(puzzle, encoding),
    };
    for solution in blocked {
        let cells = solution.digits().iter().enumerate();
        formula.add(cells.map(|(cell, &digit)| -variable(side, cell, digit.into())));
    }
    let Formula { settled, clauses, text } = formula;
    format!("c {puzzle}\np cnf {} {clauses}\n{text}", settled.len()).into_bytes()
}

#[derive(Clone, Default)]
struct Formula {
    /// For each variable, its value if clauses are to be reduced by it.
    settled: Vec<Option<bool>>,
    clauses: usize,
    text: String,
}

impl Formula {
    /// The rules, and then a clause for each given or missing pencilmark.
    fn whole(puzzle: &Puzzle, encoding: Encoding) -> Self {
        type Cache = HashMap<(BoxShape, Encoding), Formula>;
        static CACHE: LazyLock<Mutex<Cache>> = LazyLock::new(Mutex::default);
        let layout = puzzle.layout();
        let rules = || {
            let settled = vec![None; layout.side * layout.cells()];
            Self { settled, ..Self::default() }.with_rules(&layout, encoding)
        };
        let mut formula = if puzzle.has_parts() {
            rules()
        } else {
            let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
            cache.entry((layout.boxes, encoding)).or_insert_with(rules).clone()
        };
        for (at, &value) in puzzle.values().iter().enumerate() {
            match (puzzle.kind(), value) {
                (Kind::Pencilmarks, 0) => formula.add([-(at as Literal + 1)]),
                (Kind::Givens(_) | Kind::Constrained(..), 1..) => {
                    formula.add([variable(layout.side, at, value.into())])
                }
                _ => {}
            }
        }
        formula
    }

    /// A cell with one candidate is a given. What follows from the digits that the givens rule out
    /// is left to the solver.
    fn reduced(puzzle: &Puzzle) -> Self {
        let (layout, candidates) = (puzzle.layout(), puzzle.all_candidates());
        let mut formula = Self::default();
        for (cell, &own) in candidates.iter().enumerate() {
            let peers = layout.peers(cell).iter().map(|&peer| candidates[usize::from(peer)]);
            let seen = peers.filter(|set| set.is_power_of_two()).fold(0, |all, set| all | set);
            for digit in (0..layout.side).map(|at| 1 << at) {
                let is_settled = own == digit || own & !seen & digit == 0;
                formula.add_variable(is_settled.then_some(own == digit));
            }
        }
        formula.with_rules(&layout, Encoding::Reduced)
    }

    fn with_rules(mut self, layout: &Layout, encoding: Encoding) -> Self {
        let (side, is_extended) = (layout.side, encoding != Encoding::Minimal);
        for cell in 0..layout.cells() {
            self.add_group((1..=side).map(|digit| variable(side, cell, digit)), true, is_extended);
        }
        for unit in (0..layout.unit_count()).map(|unit| layout.unit(unit)) {
            for digit in 1..=side {
                let places = unit.iter().map(|&cell| variable(side, cell.into(), digit));
                self.add_group(places, is_extended, true);
            }
        }
        for cage in &layout.cages {
            for digit in 1..=side {
                self.add_group(cage.cells().map(|cell| variable(side, cell, digit)), false, true);
            }
        }
        layout.cages.iter().filter(|cage| cage.sum != 0).for_each(|cage| self.add_sum(cage, side));
        self
    }

    fn add_group(
        &mut self,
        group: impl Iterator<Item = Literal> + Clone,
        at_least_one: bool,
        at_most_one: bool,
    ) {
        if at_least_one {
            self.add(group.clone());
        }
        // `add` would drop the pairs with a false variable too, but they are most of a large formula.
        let open: Vec<Literal> = group.filter(|&one| self.value(one) != Some(false)).collect();
        for (at, &first) in open.iter().enumerate().filter(|_| at_most_one) {
            open[at + 1..].iter().for_each(|&second| self.add([-first, -second]));
        }
    }

    fn add_sum(&mut self, cage: &Cage, side: usize) {
        let places = |digit| cage.cells().map(move |cell| variable(side, cell, digit));
        let is_given = |&digit: &usize| places(digit).any(|place| self.value(place) == Some(true));
        let givens = (1..=side).filter(is_given).fold(0, |set, digit| set | 1 << (digit - 1));
        let sets = sets_with_sum(side, cage.cells().len(), cage.sum.into());
        let choices: Vec<Literal> = sets
            .iter()
            .map(|set| self.add_variable((givens & !set != 0).then_some(false)))
            .collect();
        self.add(choices.iter().copied());
        for (set, choice) in sets.iter().zip(choices) {
            for digit in 1..=side {
                if set >> (digit - 1) & 1 == 1 {
                    self.add([-choice].into_iter().chain(places(digit)));
                } else {
                    places(digit).for_each(|place| self.add([-choice, -place]));
                }
            }
        }
    }

    /// A settled variable gets a clause of its own, so that every model has its value.
    fn add_variable(&mut self, value: Option<bool>) -> Literal {
        self.settled.push(None);
        let variable = self.settled.len() as Literal;
        if let Some(value) = value {
            self.add([if value { variable } else { -variable }]);
        }
        self.settled[variable as usize - 1] = value;
        variable
    }

    fn value(&self, literal: Literal) -> Option<bool> {
        self.settled[literal.unsigned_abs() as usize - 1].map(|value| value == (literal > 0))
    }

    /// A clause whose literals are all false stays whole, as not every solver reads an empty one.
    fn add(&mut self, clause: impl IntoIterator<Item = Literal> + Clone) {
        let has = |value| clause.clone().into_iter().any(|literal| self.value(literal) == value);
        if has(Some(true)) {
            return;
        }
        let is_false = !has(None);
        for literal in clause {
            if is_false || self.value(literal).is_none() {
                // Writing to memory cannot fail.
                let _ = write!(self.text, "{literal} ");
            }
        }
        self.text += "0\n";
        self.clauses += 1;
    }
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
    use std::collections::HashSet;

    use proptest::prelude::*;
    use solver::samples::{nine_by_nine, puzzle_with_parts, seeded, solver};

    use super::*;

    fn is_satisfied(formula: &[u8], side: usize, digits: &[u8]) -> bool {
        let is_true = |&literal: &Literal| {
            let at = literal.unsigned_abs() as usize - 1;
            (usize::from(digits[at / side]) == at % side + 1) == (literal > 0)
        };
        parsed(formula).1.iter().all(|clause| clause.iter().any(is_true))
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
            let (variables, clauses) = parsed(&text);
            assert_eq!([variables, clauses.len()], size);
            assert!(is_satisfied(&text, side, solution.digits()));
            assert!(!is_satisfied(&text, side, other.digits()));
            let blocked = formula(&puzzle, encoding, std::slice::from_ref(&solution));
            assert!(!is_satisfied(&blocked, side, solution.digits()));
        }
    }

    /// The line that gives the formula's size is checked, and its count of variables is returned.
    fn parsed(formula: &[u8]) -> (usize, Vec<Vec<Literal>>) {
        let lines: Vec<&str> = str::from_utf8(formula).unwrap().lines().collect();
        let size = lines[1].strip_prefix("p cnf ").unwrap().split_once(' ').unwrap();
        assert_eq!(size.1.parse(), Ok(lines.len() - 2));
        let clause = |line: &&str| {
            let words = line.strip_suffix('0').unwrap().split_whitespace();
            words.map(|word| word.parse().unwrap()).collect()
        };
        (size.0.parse().unwrap(), lines[2..].iter().map(clause).collect())
    }

    proptest! {
        #![proptest_config(seeded(40))]

        #[test]
        fn the_reduced_formula_is_the_extended_one_less_what_the_givens_settle(
            puzzle in prop_oneof![nine_by_nine(), puzzle_with_parts()],
        ) {
            let blocked = Vec::from_iter(solver("auto").solve(&puzzle, &Default::default()).solution);
            let (variables, extended) = parsed(&formula(&puzzle, Encoding::Extended, &blocked));
            let (side, mut givens, mut settled) = (puzzle.side(), HashSet::new(), HashSet::new());
            for (cell, set) in puzzle.all_candidates().into_iter().enumerate() {
                givens.extend(set.is_power_of_two().then(|| variable(side, cell, set.ilog2() as usize + 1)));
                settled.extend((0..side).filter(|at| set >> at & 1 == 0).map(|at| -variable(side, cell, at + 1)));
            }
            for clause in &extended {
                if let [first @ ..0, second @ ..0] = clause[..] {
                    settled.extend(givens.contains(&-first).then_some(second));
                    settled.extend(givens.contains(&-second).then_some(first));
                }
            }
            settled.retain(|literal| !givens.contains(&-literal));
            settled.extend(givens);

            let mut expected: Vec<Vec<Literal>> = settled.iter().map(|&literal| vec![literal]).collect();
            for clause in extended.into_iter().filter(|clause| !clause.iter().any(|literal| settled.contains(literal))) {
                let open: Vec<Literal> = clause.iter().copied().filter(|literal| !settled.contains(&-literal)).collect();
                expected.push(if open.is_empty() { clause } else { open });
            }
            let mut reduced = parsed(&formula(&puzzle, Encoding::Reduced, &blocked));
            expected.sort();
            reduced.1.sort();
            prop_assert!(reduced == (variables, expected));
        }
    }

    #[test]
    fn givens_that_clash_contradict_a_clause_of_the_reduced_formula() {
        let puzzle = Puzzle::empty(Kind::CLASSIC).with_given(0, 1).with_given(1, 1);
        let (_, clauses) = parsed(&formula(&puzzle, Encoding::Reduced, &[]));
        assert!([vec![1], vec![10], vec![-1, -10]].iter().all(|clause| clauses.contains(clause)));
        assert!(!clauses.contains(&Vec::new()));
    }
}
