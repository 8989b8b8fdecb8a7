//! The depth-first loop of the model on the 9×9 vector board: a copy for each branch, no undo.

use fearless_simd::{Level, dispatch, prelude::*};

use super::branch::{Alternatives, Branching, OpenCells};
use super::rules::{Rule, RuleCounter, RuleCounts, RuleSet, Uncounted, propagate};
use super::state::{Contradiction, OPEN};
use super::user::{self, UserRules};
use crate::board::{Board, Stored};
use crate::grid::{ALL_DIGITS, BoxShape, CELLS, Layout, Puzzle};
use crate::simd::{self, out_of_line};
use crate::tracker::{Halt, Tracker};
use crate::{Answer, Limits};

pub struct VectorSearch {
    branching: Branching,
    rules: RuleSet,
    has_lcv: bool,
    pub(super) user_rules: UserRules,
    level: Level,
    /// The states with untried alternatives. Each has more cells placed than the one before.
    stack: Box<[Fork; CELLS + 1]>,
}

#[derive(Clone, Copy)]
struct Fork {
    state: Stored,
    alternatives: Alternatives,
}

impl VectorSearch {
    pub fn new(branching: Branching, rules: RuleSet) -> Self {
        let fork = Fork { state: Stored::ZERO, alternatives: Alternatives::NONE };
        Self {
            branching,
            rules: rules.pruning(),
            has_lcv: rules.contains(Rule::Lcv),
            user_rules: Vec::new(),
            level: simd::level(),
            stack: Box::new([fork; CELLS + 1]),
        }
    }

    pub fn at_level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    pub fn solve(&mut self, puzzle: &Puzzle, limits: &Limits) -> Answer {
        dispatch!(self.level, simd => self.search(simd, puzzle, limits, &mut Uncounted))
    }

    /// What the rules leave of each cell's candidates, unless they fail.
    #[cfg(feature = "samples")]
    pub fn pruned(&self, puzzle: &Puzzle) -> Option<Vec<u32>> {
        let stored = dispatch!(self.level, simd => {
            let mut board = Board::with_givens(simd, puzzle).ok()?;
            propagate(self.rules, &mut board, &mut RuleCounts::default()).ok().map(|()| board.store())
        })?;
        Some((0..CELLS).map(|cell| stored.get(cell).into()).collect())
    }

    pub fn count_rules(
        &mut self,
        puzzle: &Puzzle,
        limits: &Limits,
        counts: &mut RuleCounts,
    ) -> Answer {
        dispatch!(self.level, simd => self.search(simd, puzzle, limits, counts))
    }

    #[inline(always)]
    fn search<S: Simd>(
        &mut self,
        simd: S,
        puzzle: &Puzzle,
        limits: &Limits,
        counter: &mut impl RuleCounter,
    ) -> Answer {
        let mut tracker = Tracker::new(limits);
        // The tracker knows why a search halted.
        let _ = match Board::with_givens(simd, puzzle) {
            Ok(root) => self.descend(&root, &mut tracker, counter),
            Err(_) => tracker.visit().map(|()| counter.dead_end()),
        };
        tracker.answer()
    }

    fn descend<S: Simd>(
        &mut self,
        root: &Board<S>,
        tracker: &mut Tracker,
        counter: &mut impl RuleCounter,
    ) -> Result<(), Halt> {
        out_of_line!(root.simd(), self.walk(*root, tracker, counter))
    }

    #[inline(always)]
    fn walk<S: Simd>(
        &mut self,
        mut board: Board<S>,
        tracker: &mut Tracker,
        counter: &mut impl RuleCounter,
    ) -> Result<(), Halt> {
        // With no rule that places, `first` takes the root's open cells in turn, and need not look.
        let in_turn =
            self.branching == Branching::First && self.rules - RuleSet::SINGLES == self.rules;
        let turns = in_turn.then(|| OpenCells::of(&board.store()));
        let (mut depth, mut last_placed) = (0, CELLS);
        loop {
            tracker.visit()?;
            let mut alternatives = Alternatives::NONE;
            let is_alive = loop {
                if propagate(self.rules, &mut board, counter).is_err() {
                    break false;
                }
                let state = &mut self.stack[depth].state;
                *state = board.store();
                if self.user_rules.is_empty() {
                    break true;
                }
                match call_user_rules(&mut self.user_rules, state) {
                    Ok(true) => board = state.load(board.simd()),
                    stalled => break stalled.is_ok(),
                }
            };
            let state = &self.stack[depth].state;
            let chosen = match &turns {
                _ if !is_alive => Some(Alternatives::NONE),
                Some(cells) => cells.after(last_placed, state),
                None => self.branching.choose(&board, state),
            };
            match chosen {
                Some(chosen) if chosen.is_empty() => counter.dead_end(),
                Some(chosen) => alternatives = chosen,
                None => tracker.record_solution(&board)?,
            }
            if alternatives.is_empty() {
                let Some(parent) = depth.checked_sub(1) else { return Ok(()) };
                depth = parent;
                board = self.stack[depth].state.load(board.simd());
                alternatives = self.stack[depth].alternatives;
            }
            let (cell, digit) = match self.has_lcv {
                true => alternatives.take_least_constraining(&board),
                false => alternatives.take(),
            };
            self.stack[depth].alternatives = alternatives;
            let is_guess = !alternatives.is_empty();
            tracker.guesses += u64::from(is_guess);
            depth += usize::from(is_guess);
            board.place(cell, digit);
            last_placed = cell;
        }
    }
}

/// Stops at the first rule that removes something, and says whether one did.
#[inline(never)]
fn call_user_rules(rules: &mut UserRules, state: &mut Stored) -> Result<bool, Contradiction> {
    let before: [u32; CELLS] = std::array::from_fn(|cell| (state.get(cell) & ALL_DIGITS).into());
    let mut after = [0; CELLS];
    for rule in rules {
        user::call(rule.as_mut(), Layout::of(BoxShape::CLASSIC), &before, &mut after)?;
        if after != before {
            *state = Stored::from_cells(|cell| state.get(cell) & OPEN | after[cell] as u16);
            return Ok(true);
        }
    }
    Ok(false)
}
