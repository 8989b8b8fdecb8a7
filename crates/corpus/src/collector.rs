//! Where every format puts what it finds. It also tells stated answers from puzzles.

use solver::grid::{Kind, PartSet, Puzzle};

use super::notation::Notation;
use super::{Metadata, diagnose, parts};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Damage {
    pub line: u64,
    pub cause: String,
}

/// Whether the file has gone puzzle, answer, puzzle, answer from its start.
#[derive(Default)]
enum Alternation {
    #[default]
    PuzzleNext,
    AnswerNext(Puzzle),
    AnswerOfDamaged,
    Broken,
}

#[derive(Default)]
pub struct Collector {
    /// The puzzles not yet handed on. Metadata and damage are placed by position among all puzzles.
    pub puzzles: Vec<Puzzle>,
    pub handed_on: u64,
    pub last_handed_on: Option<Puzzle>,
    pub metadata: Vec<(u64, Metadata)>,
    pub damage: Vec<(u64, Damage)>,
    /// Damage that `--skip-bad` cannot get past.
    pub fatal: Option<Damage>,
    pub titles: u64,
    pub first_title: u64,
    pub notes: Vec<String>,
    /// Signs of whether the notation is the right one.
    pub first_line: Option<u64>,
    pub marks_in_rows: usize,
    /// Some record had a whole grid, though no puzzle came of it.
    pub has_grids_in_doubt: bool,
    pub keeps_rows: bool,
    /// It is not set while notations are tried, as the check may need a search.
    pub checks_fields: bool,
    /// The kind of dataset, and the parts that every puzzle gets.
    kind: Kind,
    constraints: PartSet,
    alternation: Alternation,
    answer_lines: u64,
}

impl Collector {
    pub fn new(kind: Kind, constraints: PartSet) -> Self {
        Self { kind, constraints, ..Self::default() }
    }

    pub fn total(&self) -> u64 {
        self.handed_on + self.puzzles.len() as u64
    }

    /// Whether the next grid could be the answer to the last puzzle.
    pub fn awaits_answer(&self) -> bool {
        matches!(self.alternation, Alternation::AnswerNext(_))
    }

    pub fn may_alternate(&self) -> bool {
        !matches!(self.alternation, Alternation::Broken)
    }

    fn has_cells_of(&self, puzzle: &Puzzle) -> bool {
        puzzle.kind().with_parts(self.kind.parts()) == self.kind
    }

    /// A grid that its place in the file shows to be a puzzle.
    pub fn puzzle(&mut self, line: u64, puzzle: Puzzle, stated: Metadata) {
        let puzzle = match parts::completed(puzzle, self.constraints) {
            Ok(puzzle) if !self.has_cells_of(&puzzle) => {
                return self.damaged(line, diagnose::mixed_kinds(puzzle.kind(), self.kind));
            }
            Ok(puzzle) if puzzle.has_parts() && self.kind.parts().is_empty() => {
                let kind = puzzle.kind();
                return self.damaged(line, format!("this is a {kind} puzzle, and those that start the dataset are plain; put one like it first, or give it a dataset of its own"));
            }
            Ok(puzzle) => puzzle,
            Err(cause) => return self.damaged(line, cause),
        };
        self.first_line.get_or_insert(line);
        self.alternation = Alternation::Broken;
        if self.keeps_rows || stated != Metadata::default() {
            self.metadata.push((self.total(), Metadata { line, ..stated }));
        }
        self.puzzles.push(puzzle);
    }

    /// Takes back the last puzzle, and ends the reading, if it may need one of these other fields.
    pub fn check_fields<'a>(
        &mut self,
        line: u64,
        fields: impl IntoIterator<Item = (&'a str, &'a str)>,
        notation: &Notation,
    ) {
        if self.checks_fields
            && self.damage.last().is_none_or(|&(position, _)| position < self.total())
            && let Some(puzzle) = self.puzzles.last().or(self.last_handed_on.as_ref())
            && let Some(cause) = parts::unread(puzzle, fields, notation)
            && !parts::is_unique(puzzle)
        {
            self.puzzles.pop();
            self.unreadable(line, cause);
        }
    }

    /// A grid that stands alone: a puzzle, unless the file alternates and an answer is due.
    pub fn lone_grid(&mut self, line: u64, grid: Puzzle) {
        match &self.alternation {
            Alternation::PuzzleNext
                if self.has_cells_of(&grid) && (!grid.is_full() || self.answer_lines > 0) =>
            {
                self.puzzle(line, grid.clone(), Metadata::default());
                self.alternation = Alternation::AnswerNext(grid);
            }
            // Two pairs settle the pattern: after that, even a wholly wrong answer is an answer.
            Alternation::AnswerNext(puzzle) => match (relation(puzzle, &grid), self.answer_lines) {
                (Relation::DamagedAnswer, _) => self.damaged(line, DAMAGED_ANSWER),
                (Relation::Answer, _) | (Relation::OtherFullGrid, 2..) => {
                    self.answer_last(&grid);
                    self.answer_lines += 1;
                    self.alternation = Alternation::PuzzleNext;
                }
                (_, answers) => {
                    if answers > 0 {
                        self.notes.push(format!(
                            "puzzles and answers stop alternating at line {line}: \
                             from there on, a full grid is a puzzle"
                        ));
                    }
                    self.puzzle(line, grid, Metadata::default());
                }
            },
            Alternation::AnswerOfDamaged if grid.is_full() => {
                self.damaged(line, "this seems to be the answer to the damaged puzzle before it");
            }
            _ => self.puzzle(line, grid, Metadata::default()),
        }
    }

    /// Takes a full grid that solves the puzzle before it as that puzzle's answer. False for any other.
    pub fn take_as_answer(&mut self, grid: &Puzzle) -> bool {
        let last = self.puzzles.last().or(self.last_handed_on.as_ref());
        let is_answer =
            last.is_some_and(|last| !last.is_full() && relation(last, grid) == Relation::Answer);
        if is_answer {
            self.answer_last(grid);
        }
        is_answer
    }

    fn answer_last(&mut self, grid: &Puzzle) {
        let (last, answer) = (self.total() - 1, Metadata::answer(grid));
        match self.metadata.last_mut().filter(|(position, _)| *position == last) {
            Some((_, own)) => own.answer = answer.answer,
            None => self.metadata.push((last, answer)),
        }
    }

    /// The grids of one line: puzzles, any of which may have its answer beside it.
    pub fn grids_side_by_side(&mut self, line: u64, grids: &[Puzzle]) {
        let is_damaged = |puzzle, grid| relation(puzzle, grid) == Relation::DamagedAnswer;
        if grids.windows(2).any(|two| is_damaged(&two[0], &two[1]) || is_damaged(&two[1], &two[0]))
        {
            return self.damaged(line, DAMAGED_ANSWER);
        }
        let mut rest = match grids {
            [grid] => return self.lone_grid(line, grid.clone()),
            [puzzle, answer] | [answer, puzzle] if answer.is_full() && !puzzle.is_full() => {
                return self.puzzle(line, puzzle.clone(), Metadata::answer(answer));
            }
            _ => grids,
        };
        while let [puzzle, after @ ..] = rest {
            let answer = after.first().filter(|next| relation(puzzle, next) == Relation::Answer);
            self.puzzle(line, puzzle.clone(), answer.map(Metadata::answer).unwrap_or_default());
            rest = &after[usize::from(answer.is_some())..];
        }
    }

    pub fn damaged(&mut self, line: u64, cause: impl Into<String>) {
        self.damage.push((self.total(), Damage { line, cause: cause.into() }));
        // If damage is skipped, it stood for whichever half of a pair was due.
        self.alternation = match self.alternation {
            Alternation::PuzzleNext => Alternation::AnswerOfDamaged,
            Alternation::Broken => Alternation::Broken,
            _ => Alternation::PuzzleNext,
        };
    }

    pub fn unreadable(&mut self, line: u64, cause: impl Into<String>) {
        self.fatal.get_or_insert(Damage { line, cause: cause.into() });
    }

    /// A table or record has grids, and it cannot be told which is the puzzle.
    pub fn column_in_doubt(&mut self, line: u64, cause: String) {
        self.has_grids_in_doubt = true;
        self.unreadable(line, cause);
    }

    pub fn title(&mut self, line: u64) {
        if self.titles == 0 {
            self.first_title = line;
        }
        self.titles += 1;
    }
}

const DAMAGED_ANSWER: &str = "this looks like a stated answer, but one of its cells is blank";

#[derive(PartialEq)]
enum Relation {
    Answer,
    DamagedAnswer,
    OtherFullGrid,
    Unrelated,
}

/// How `grid` stands to the puzzle before it. One wrong cell among 17 givens is no coincidence.
fn relation(puzzle: &Puzzle, grid: &Puzzle) -> Relation {
    if !matches!(grid.kind(), Kind::Givens(_)) {
        return Relation::Unrelated;
    }
    let (cells, clues) = (grid.kind().cells(), puzzle.clues());
    let keeps = || puzzle.cells_changed_in(grid.values()) <= usize::from(clues >= 17);
    match cells - grid.clues() {
        0 if keeps() => Relation::Answer,
        0 => Relation::OtherFullGrid,
        1 if keeps() && (17..cells - 1).contains(&clues) => Relation::DamagedAnswer,
        _ => Relation::Unrelated,
    }
}
