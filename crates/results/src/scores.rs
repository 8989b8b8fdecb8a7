//! How good some columns of answers are.

use crate::record::Breakdown;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grade {
    Right,
    Wrong,
    Malformed,
    Missing,
}

impl Grade {
    pub const ALL: [Self; 4] = [Self::Right, Self::Wrong, Self::Malformed, Self::Missing];

    pub fn name(self) -> &'static str {
        ["right", "wrong", "malformed", "missing"][self as usize]
    }
}

/// Of one answer.
#[derive(Clone, Copy)]
pub struct Mark {
    pub grade: Grade,
    /// How many of the puzzle's blanks it fills as a solution does.
    pub cells_right: u64,
    /// Whether its grid stood inside other text.
    pub is_in_text: bool,
}

/// Of one puzzle.
#[derive(Clone, Copy)]
pub struct Facts {
    pub blanks: u64,
    /// 0, 1, or 2 for more. `None` if the search was capped.
    pub solutions: Option<u64>,
}

#[derive(Clone, Default)]
pub struct Scores {
    pub rows: u64,
    pub blanks: u64,
    /// How many puzzles have no solution, one, several, or an unknown number.
    pub by_solutions: [u64; 4],
    pub columns: Vec<Column>,
    /// The right answers of each column.
    pub groups: Breakdown<u64>,
}

#[derive(Clone, Default)]
pub struct Column {
    pub by_grade: [u64; Grade::ALL.len()],
    pub cells_right: u64,
    pub in_text: u64,
    /// By other column, the rows in which this one is right and that one is not.
    pub wins: Vec<u64>,
}

impl Scores {
    pub fn new(columns: usize) -> Self {
        Self {
            columns: vec![Column { wins: vec![0; columns], ..Column::default() }; columns],
            ..Self::default()
        }
    }

    /// `marks` is by column.
    pub fn add(&mut self, facts: Facts, marks: &[Mark]) {
        self.rows += 1;
        self.blanks += facts.blanks;
        self.by_solutions[facts.solutions.map_or(3, |count| count.min(2) as usize)] += 1;
        for (column, mark) in self.columns.iter_mut().zip(marks) {
            column.by_grade[mark.grade as usize] += 1;
            column.cells_right += mark.cells_right;
            column.in_text += u64::from(mark.is_in_text);
            for (wins, other) in column.wins.iter_mut().zip(marks) {
                *wins += u64::from(mark.grade == Grade::Right && other.grade != Grade::Right);
            }
        }
    }

    pub fn merge(&mut self, other: &Self) {
        let add = |ours: &mut [u64], theirs: &[u64]| {
            ours.iter_mut().zip(theirs).for_each(|(ours, theirs)| *ours += theirs)
        };
        self.rows += other.rows;
        self.blanks += other.blanks;
        add(&mut self.by_solutions, &other.by_solutions);
        for (ours, theirs) in self.columns.iter_mut().zip(&other.columns) {
            add(&mut ours.by_grade, &theirs.by_grade);
            add(&mut ours.wins, &theirs.wins);
            ours.cells_right += theirs.cells_right;
            ours.in_text += theirs.in_text;
        }
        self.groups.merge(&other.groups);
    }
}

impl Column {
    pub fn right(&self) -> u64 {
        self.by_grade[Grade::Right as usize]
    }
}
