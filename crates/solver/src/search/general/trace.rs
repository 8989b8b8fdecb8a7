//! A search tree with nothing left out, for showing to people.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::cause::{Cause, Claim, failure_in};
use super::state::{PLACED, State};
use super::{GeneralSearch, Observer};
use crate::grid::Puzzle;
use crate::search::{Model, Reason, Rule, UserCode};
use crate::{Answer, Limits};

/// The nodes are in the order of their visits, so a subtree is a run of them.
pub struct Tree {
    pub nodes: Vec<Node>,
    pub answer: Answer,
}

#[derive(Clone, Copy)]
pub struct Node {
    /// `None` at the root.
    pub choice: Option<Choice>,
    pub result: NodeResult,
    /// The last rule in the table that changed anything here, or that failed.
    pub strongest_rule: Option<Reason>,
    /// A hash of the state that the rules left.
    pub state: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Choice {
    pub parent: u32,
    pub cell: u16,
    /// From 0.
    pub digit: u8,
    pub is_guess: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NodeResult {
    Branch,
    DeadEnd,
    Solution,
}

/// What happened at one node.
pub struct Detail {
    pub steps: Vec<Step>,
    pub failure: Option<Cause>,
    /// Each cell's candidates afterwards.
    pub cells: Vec<u32>,
}

/// One deduction, or a run of naked singles.
#[derive(Clone)]
pub struct Step {
    pub rule: Reason,
    /// A user's rule gives none.
    pub cause: Option<Cause>,
    /// Cells, each with a digit. What follows from placing is not listed as removed.
    pub placed: Vec<(usize, usize)>,
    /// Cells, each with a set of digits.
    pub removed: Vec<(usize, u32)>,
}

/// The tree of a variant, and the details of the nodes at `wanted`, which must ascend.
pub fn trace(
    model: Model,
    user: UserCode,
    puzzle: &Puzzle,
    limits: &Limits,
    wanted: &[usize],
) -> (Tree, Vec<Detail>) {
    let mut tracer = Tracer { wanted, ..Tracer::default() };
    let mut search = GeneralSearch::new(model.branching, model.rules);
    *search.user_code() = user;
    let answer = search.search(puzzle, limits, Some(&mut tracer));
    if tracer.nodes.is_empty() && !answer.is_capped() {
        tracer.nodes.push(Node {
            choice: None,
            result: NodeResult::DeadEnd,
            strongest_rule: None,
            state: 0,
        });
        let (cells, layout) = (puzzle.all_candidates(), puzzle.layout());
        let clashes = |&cell: &usize| {
            let is_same = |&peer: &u16| cells[usize::from(peer)] == cells[cell];
            cells[cell].is_power_of_two() && layout.peers(cell).iter().any(is_same)
        };
        let failure = Some(Claim::GivensClash.about((0..cells.len()).filter(clashes), [], 0));
        let detail = Detail { steps: Vec::new(), failure, cells };
        tracer.details.extend(wanted.contains(&0).then_some(detail));
    }
    (Tree { nodes: tracer.nodes, answer }, tracer.details)
}

#[derive(Default)]
struct Tracer<'a> {
    nodes: Vec<Node>,
    details: Vec<Detail>,
    wanted: &'a [usize],
    /// The nodes with untried alternatives, and whether the latest node is one that has any.
    forks: Vec<u32>,
    has_branched: bool,
    /// The rest describe the node at hand.
    choice: Option<Choice>,
    strongest_rule: Option<Reason>,
    steps: Vec<Step>,
    /// The rule at work, its latest cause, and the cells as the latest step left them.
    rule: Option<Reason>,
    cause: Option<Cause>,
    before: Vec<u32>,
}

impl Tracer<'_> {
    fn is_wanted(&self) -> bool {
        self.wanted.get(self.details.len()) == Some(&self.nodes.len())
    }

    /// Makes a step of what has changed since the latest one.
    fn end_step(&mut self, state: &State) {
        let Some(rule) = self.rule.filter(|_| self.before != state.cells()) else { return };
        let (mut placed, mut removed) = (Vec::new(), Vec::new());
        for (cell, (before, &after)) in self.before.iter_mut().zip(state.cells()).enumerate() {
            if !*before & after & PLACED != 0 {
                placed.push((cell, after.trailing_zeros() as usize));
            } else if *before != after {
                removed.push((cell, *before & !after));
            }
            *before = after;
        }
        removed.retain(|_| placed.is_empty());
        match self.steps.last_mut() {
            Some(last) if [last.rule, rule] == [Reason::Rule(Rule::Naked); 2] => {
                last.placed.extend(placed)
            }
            _ => self.steps.push(Step { rule, cause: self.cause.clone(), placed, removed }),
        }
    }
}

impl Observer for Tracer<'_> {
    fn before_rule(&mut self, rule: Reason, state: &State) {
        if self.is_wanted() {
            (self.rule, self.cause) = (Some(rule), None);
            state.cells().clone_into(&mut self.before);
        }
    }

    fn wants_causes(&self) -> bool {
        self.is_wanted()
    }

    fn before_pruning(&mut self, state: &State, cause: Cause) {
        // The state of a trial is about to be undone.
        if !matches!(cause.claim, Claim::Trial(_)) {
            self.end_step(state);
        }
        self.cause = Some(cause);
    }

    fn after_rule(&mut self, rule: Reason, state: &State, has_changed: bool, _removed: u64) {
        if has_changed {
            self.strongest_rule = self.strongest_rule.max(Some(rule));
            if self.is_wanted() {
                self.end_step(state);
            }
        }
    }

    fn after_node(&mut self, state: &State, result: NodeResult) {
        if self.is_wanted() {
            let latest = self.cause.take();
            self.details.push(Detail {
                steps: std::mem::take(&mut self.steps),
                failure: (result == NodeResult::DeadEnd).then(|| failure_in(state, latest)),
                cells: state.all_candidates(),
            });
        }
        let mut hasher = DefaultHasher::new();
        // How far a failing node got depends on the order of the rules, and means nothing.
        (result != NodeResult::DeadEnd).then(|| state.cells()).hash(&mut hasher);
        let (choice, strongest_rule) = (self.choice, self.strongest_rule.take());
        self.nodes.push(Node { choice, result, strongest_rule, state: hasher.finish() });
        self.has_branched = result == NodeResult::Branch;
    }

    fn chosen(&mut self, cell: usize, digit: usize, is_guess: bool) {
        let latest = self.nodes.len() as u32 - 1;
        let parent = if self.has_branched { latest } else { self.forks.pop().unwrap_or(latest) };
        self.forks.extend(is_guess.then_some(parent));
        self.choice = Some(Choice { parent, cell: cell as u16, digit: digit as u8, is_guess });
    }
}
