//! The depth-first loop of the model on the 9×9 vector board: a copy for each branch, no undo.

use fearless_simd::{Level, dispatch, prelude::*};

use super::branch::{Alternatives, Branching, OpenCells};
use super::deep::DeepRules;
use super::rules::{Rule, RuleCounter, RuleCounts, RuleSet, Uncounted, propagate};
use super::state::{Contradiction, OPEN};
use super::user::{self, UserCode};
use crate::board::{Board, Stored};
use crate::grid::{ALL_DIGITS, BoxShape, CELLS, Layout, Puzzle};
use crate::simd::{self, out_of_line};
use crate::tracker::{Halt, Tracker};
use crate::{Answer, Limits};

pub struct VectorSearch {
    branching: Branching,
    /// Those that work on the board, and the others.
    rules: RuleSet,
    deep_rules: RuleSet,
    has_lcv: bool,
    pub(super) deep: Box<DeepRules>,
    pub(super) user: UserCode,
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
            rules: rules.pruning() - RuleSet::DEEP,
            deep_rules: rules & RuleSet::DEEP,
            has_lcv: rules.contains(Rule::Lcv),
            deep: Box::default(),
            user: UserCode::default(),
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
        if !self.deep_rules.is_empty() {
            self.deep.prepare(&limits.stop);
        }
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
        let has_other_rules = !(self.deep_rules.is_empty() && self.user.rules.is_empty());
        let has_users_branching = self.user.branching.is_some();
        let (mut depth, mut last_placed) = (0, CELLS);
        loop {
            tracker.visit()?;
            let mut alternatives = Alternatives::NONE;
            let is_alive = loop {
                if propagate(self.rules, &mut board, counter).is_err() {
                    break false;
                }
                self.stack[depth].state = board.store();
                if !has_other_rules {
                    break true;
                }
                match self.apply_other_rules(depth, counter) {
                    Ok(true) => board = self.stack[depth].state.load(board.simd()),
                    _ if self.deep.was_stopped => return Err(tracker.give_up()),
                    stalled => break stalled.is_ok(),
                }
            };
            let chosen = match &turns {
                _ if !is_alive => Some(Alternatives::NONE),
                Some(cells) => cells.after(last_placed, &self.stack[depth].state),
                None if has_users_branching => self.ask_users_branching(depth, tracker)?,
                None => self.branching.choose(&board, &self.stack[depth].state),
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
                _ if has_users_branching => self.take_users(&mut alternatives),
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

    /// Stops at the first rule that removes something, and says whether one did.
    #[inline(never)]
    fn apply_other_rules(
        &mut self,
        depth: usize,
        counter: &mut impl RuleCounter,
    ) -> Result<bool, Contradiction> {
        let (state, layout) = (&mut self.stack[depth].state, Layout::of(BoxShape::CLASSIC));
        let before = candidates_in(state);
        for rule in self.deep_rules.iter() {
            self.deep.find(rule, &before, layout)?;
            counter.applied(rule, self.deep.removals.len());
            for &(cell, digit) in &self.deep.removals {
                state.set(cell, state.get(cell) & !(1 << digit));
            }
            if !self.deep.removals.is_empty() {
                return Ok(true);
            }
        }
        let mut after = [0; CELLS];
        for rule in &mut self.user.rules {
            user::call(rule.as_mut(), layout, &before, &mut after)?;
            if after != before {
                *state = Stored::from_cells(|cell| state.get(cell) & OPEN | after[cell] as u16);
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline(never)]
    fn ask_users_branching(
        &mut self,
        depth: usize,
        tracker: &mut Tracker,
    ) -> Result<Option<Alternatives>, Halt> {
        let Some(theirs) = &mut self.user.branching else { return Ok(None) };
        candidates_in(&self.stack[depth].state)[..].clone_into(theirs.grid());
        let count = theirs.choose(Layout::of(BoxShape::CLASSIC), self.has_lcv, tracker)?;
        Ok(count.map(Alternatives::unnamed))
    }

    #[inline(always)]
    fn take_users(&mut self, alternatives: &mut Alternatives) -> (usize, u16) {
        alternatives.take();
        let (cell, digit) = self.user.branching.as_mut().map_or((0, 0), |theirs| theirs.take());
        (cell, 1 << digit)
    }
}

fn candidates_in(state: &Stored) -> [u32; CELLS] {
    std::array::from_fn(|cell| (state.get(cell) & ALL_DIGITS).into())
}
