//! A search tree with nothing left out, for showing to people.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::state::{PLACED, State};
use super::{GeneralSearch, Observer};
use crate::grid::{Puzzle, members};
use crate::search::{Model, Reason, Rule, UserRules};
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
    pub failure: Option<Failure>,
    /// Each cell's candidates afterwards.
    pub cells: Vec<u32>,
}

/// One pass of a rule.
pub struct Step {
    pub rule: Reason,
    /// What follows from placing is not listed as removed.
    pub placed: Vec<Placement>,
    /// Cells, each with a set of digits.
    pub removed: Vec<(usize, u32)>,
}

pub struct Placement {
    pub cell: usize,
    pub digit: usize,
    /// A unit in which that was the digit's only place before the pass.
    pub only_place_in: Option<usize>,
    pub was_only_candidate: bool,
}

#[derive(Clone, Copy)]
pub enum Failure {
    GivensClash,
    NoCandidates {
        cell: usize,
    },
    NoPlace {
        unit: usize,
        digit: usize,
    },
    /// The cage that starts at this cell is full.
    WrongSum {
        cell: usize,
        sum: u16,
    },
    /// A rule found that the grid cannot be finished, though no set is empty.
    Refuted,
}

/// The tree of a variant, and the details of the nodes at `wanted`, which must ascend.
pub fn trace(
    model: Model,
    user_rules: UserRules,
    puzzle: &Puzzle,
    limits: &Limits,
    wanted: &[usize],
) -> (Tree, Vec<Detail>) {
    let mut tracer = Tracer { wanted, ..Tracer::default() };
    let mut search = GeneralSearch::new(model.branching, model.rules);
    *search.user_rules() = user_rules;
    let answer = search.search(puzzle, limits, Some(&mut tracer));
    if tracer.nodes.is_empty() {
        tracer.nodes.push(Node {
            choice: None,
            result: NodeResult::DeadEnd,
            strongest_rule: None,
            state: 0,
        });
        let detail = Detail {
            steps: Vec::new(),
            failure: Some(Failure::GivensClash),
            cells: puzzle.all_candidates(),
        };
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
    /// These four describe the node at hand.
    choice: Option<Choice>,
    strongest_rule: Option<Reason>,
    steps: Vec<Step>,
    before: Vec<u32>,
}

impl Tracer<'_> {
    fn is_wanted(&self) -> bool {
        self.wanted.get(self.details.len()) == Some(&self.nodes.len())
    }

    fn step(&self, rule: Reason, state: &State) -> Step {
        let (mut placed, mut removed) = (Vec::new(), Vec::new());
        for (cell, (&before, &after)) in self.before.iter().zip(state.cells()).enumerate() {
            let digit = after.trailing_zeros() as usize;
            if !before & after & PLACED != 0 {
                let is_only =
                    |&unit: &usize| self.before[state.position_of(unit, digit)].is_power_of_two();
                let only_place_in =
                    state.layout.all_homes(cell).map(|home| home.unit.into()).find(is_only);
                placed.push(Placement {
                    cell,
                    digit,
                    only_place_in,
                    was_only_candidate: before.is_power_of_two(),
                });
            } else if before != after && !matches!(rule, Reason::Rule(Rule::Naked | Rule::Hidden)) {
                removed.push((cell, before & !after));
            }
        }
        Step { rule, placed, removed }
    }
}

impl Observer for Tracer<'_> {
    fn before_rule(&mut self, state: &State) {
        if self.is_wanted() {
            state.sets().clone_into(&mut self.before);
        }
    }

    fn after_rule(&mut self, rule: Reason, state: &State, has_changed: bool, _removed: u64) {
        if has_changed {
            self.strongest_rule = self.strongest_rule.max(Some(rule));
            if self.is_wanted() {
                self.steps.push(self.step(rule, state));
            }
        }
    }

    fn after_node(&mut self, state: &State, result: NodeResult) {
        if self.is_wanted() {
            self.details.push(Detail {
                steps: std::mem::take(&mut self.steps),
                failure: (result == NodeResult::DeadEnd).then(|| failure_in(state)),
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

fn failure_in(state: &State) -> Failure {
    let wrong_sum = state
        .wrong_cage
        .and_then(|cage| Some(Failure::WrongSum { cell: cage.cells().next()?, sum: cage.sum }));
    let no_place = |unit| {
        let digit =
            members(state.layout.full_set()).find(|&digit| state.places_of(unit, digit) == 0)?;
        Some(Failure::NoPlace { unit, digit })
    };
    let no_candidates = state
        .cells()
        .iter()
        .position(|&set| set & !PLACED == 0)
        .map(|cell| Failure::NoCandidates { cell });
    no_candidates
        .or(wrong_sum)
        .or_else(|| (0..state.layout.unit_count()).find_map(no_place))
        .unwrap_or(Failure::Refuted)
}
