//! Checking a user's rules and branching, in a second, untimed search.
//!
//! Only a grid that still has a solution can show a rule to be unsound, and a search meets few of those.
//! So the first puzzles of a dataset are also filled in from their solutions, in many random orders.

use std::cell::RefCell;
use std::io::{self, BufRead, Write};
use std::rc::Rc;
use std::time::Duration;

use messages::error::{Error, Result};
use results::record::{Role, RuleTally};
use serde::{Deserialize, Serialize};
use solver::engines::Auto;
use solver::grid::{BoxShape, Layout, Puzzle, Symbols, cell_name, members};
use solver::random::{Purpose, Rng};
use solver::search::{
    Branch, Maker, Model, Prune, Rule, RuleCounts, Search, UserBranching, UserCode,
    fault_in_alternatives,
};
use solver::{Limits, Solver};

use crate::outside::{GREETING, Worker};
use crate::timing::until_timeout;
use crate::variant::Extended;

/// So many of a dataset's first puzzles are each filled in so many times, or fewer if they are large.
pub const PUZZLES_FILLED: u64 = 500;
const FILLINGS: usize = 32;
/// So many of those fillings are also tried upside down.
const TURNED: usize = 2;

/// What checking one puzzle showed.
#[derive(Default, Serialize, Deserialize)]
pub struct Findings {
    pub unsound: Option<String>,
    warning: Option<String>,
    pub rules: Vec<RuleTally>,
}

#[derive(Serialize, Deserialize)]
struct Request {
    puzzle: String,
    index: u64,
    max_solutions: u64,
    max_nodes: u64,
    timeout: Duration,
}

pub struct RuleChecker {
    variant: Extended,
    timeout: Duration,
    place: Place,
}

enum Place {
    Here(Box<WatchedSearch>),
    InWorker(Box<Worker>),
}

impl RuleChecker {
    /// The variant must have been prepared.
    pub fn new(variant: &Extended, timeout: Duration) -> Self {
        // The worker searches several times over, and more slowly.
        const TIMEOUTS: u32 = 5;
        let place = match variant.rule_checking_worker() {
            Some(outside) => Place::InWorker(outside.worker(timeout * TIMEOUTS).into()),
            None => Place::Here(
                WatchedSearch::new(variant).expect("only a library can fail to load").into(),
            ),
        };
        Self { variant: variant.clone(), timeout, place }
    }

    /// `index` is the puzzle's place in its dataset. An error is a crash or a hang.
    pub fn check(
        &mut self,
        puzzle: &Puzzle,
        index: u64,
        limits: &Limits,
    ) -> Result<Findings, String> {
        let findings = match &mut self.place {
            Place::Here(search) => search.check(puzzle, index, limits, self.timeout),
            Place::InWorker(worker) => {
                let request = Request {
                    puzzle: puzzle.to_string(),
                    index,
                    max_solutions: limits.max_solutions(),
                    max_nodes: limits.max_nodes().unwrap_or(0),
                    timeout: self.timeout,
                };
                let line = serde_json::to_string(&request).map_err(Error::new);
                let answer =
                    line.and_then(|line| worker.ask(&line, &limits.stop).map_err(Error::new));
                let findings =
                    answer.and_then(|line| serde_json::from_str(&line).map_err(Error::new));
                findings.map_err(|cause| format!("while it was checked, {cause}"))?
            }
        };
        if let Some(warning) = &findings.warning {
            self.variant.remark.get_or_init(|| warning.clone());
        }
        Ok(findings)
    }
}

/// What the built-in rules of a model did.
pub fn rule_tallies(model: Model, counts: &RuleCounts) -> Vec<RuleTally> {
    let tally = |rule: Rule| {
        let work = counts.of(rule);
        RuleTally {
            rule: rule.word().to_owned(),
            runs: work.runs,
            changes: work.changes,
            removed: work.removed,
        }
    };
    model.rules.pruning().iter().map(tally).collect()
}

/// The worker's side: it answers each request with its findings, as a line of JSON.
pub fn serve_rule_checks(
    variant: &Extended,
    boxes: Option<BoxShape>,
    input: impl BufRead,
    mut out: impl Write,
) -> Result<()> {
    let mut search = WatchedSearch::new(variant)?;
    let serve = || -> io::Result<()> {
        writeln!(out, "{GREETING}").and_then(|()| out.flush())?;
        for line in input.lines() {
            let Request { puzzle, index, max_solutions, max_nodes, timeout } =
                serde_json::from_str(&line?)?;
            let puzzle = puzzle.parse::<Puzzle>().map_err(io::Error::other)?.with_boxes(boxes);
            let limits =
                Limits::default().with_max_solutions(max_solutions).with_max_nodes(max_nodes);
            serde_json::to_writer(&mut out, &search.check(&puzzle, index, &limits, timeout))?;
            writeln!(out).and_then(|()| out.flush())?;
        }
        Ok(())
    };
    serve().map_err(Error::new)
}

struct WatchedSearch {
    variant: Extended,
    search: Search,
    solver: Auto,
    record: Rc<RefCell<Record>>,
}

/// What the calls of the rules have shown on the puzzle at hand.
#[derive(Default)]
struct Record {
    /// Its digits, from 1. It is empty if none is known.
    solution: Vec<u8>,
    unsound: Option<String>,
    tallies: Vec<RuleTally>,
    latest_grid: Vec<u32>,
}

/// A rule, with all that it does recorded.
struct WatchedRule {
    rule: Box<dyn Prune>,
    position: usize,
    record: Rc<RefCell<Record>>,
}

struct WatchedBranching {
    branching: Box<dyn Branch>,
    name: String,
    record: Rc<RefCell<Record>>,
}

impl WatchedSearch {
    fn new(variant: &Extended) -> Result<Self> {
        let record = Rc::<RefCell<Record>>::default();
        let mut watched = UserCode::default();
        for (position, (name, maker)) in variant.loaded()?.into_iter().enumerate() {
            let record = record.clone();
            match maker {
                Maker::Rule(make) => {
                    watched.rules.push(Box::new(WatchedRule { rule: make(), position, record }))
                }
                Maker::Branching(make) => {
                    let branching = WatchedBranching { branching: make(), name, record };
                    watched.branching = Some(UserBranching::new(Box::new(branching)));
                }
            }
        }
        Ok(Self {
            variant: variant.clone(),
            search: variant.model.search(Some(watched)),
            solver: Auto::default(),
            record,
        })
    }

    fn check(
        &mut self,
        puzzle: &Puzzle,
        index: u64,
        limits: &Limits,
        timeout: Duration,
    ) -> Findings {
        let tally =
            |rule: &str| RuleTally { rule: rule.to_owned(), runs: 0, changes: 0, removed: 0 };
        let answer =
            self.solver.solve(puzzle, &until_timeout(limits, timeout).with_max_solutions(1));
        let solution = answer.digits().unwrap_or_default();
        let tallies = self.variant.names(Role::Rule).map(tally).collect();
        self.record.replace(Record { solution: solution.to_vec(), tallies, ..Record::default() });

        let mut counts = RuleCounts::default();
        self.search.count_rules(puzzle, limits, &mut counts);
        let mut rules = rule_tallies(self.variant.model, &counts);
        rules.extend_from_slice(&self.record.borrow().tallies);

        let has_rules = self.variant.names(Role::Rule).next().is_some();
        let fillings = if index <= PUZZLES_FILLED && !solution.is_empty() && has_rules {
            FILLINGS * 81 / solution.len().max(81)
        } else {
            0
        };
        let mut rng = Rng::new(Purpose::Fuzz, 0, [index, 2]);
        let warnings: Vec<_> = (0..fillings)
            .map(|filling| self.fill_in(puzzle, solution, filling < TURNED, &mut rng))
            .collect();
        Findings {
            unsound: self.record.take().unsound,
            warning: warnings.into_iter().flatten().next(),
            rules,
        }
    }

    /// Places the solution's digits in random order, and applies the rules after each, until they solve it.
    fn fill_in(
        &mut self,
        puzzle: &Puzzle,
        solution: &[u8],
        turns: bool,
        rng: &mut Rng,
    ) -> Option<String> {
        let (mut fuller, mut warning) = (puzzle.clone(), None);
        loop {
            let grid = self.pruned(&fuller);
            if turns && warning.is_none() && self.record.borrow().unsound.is_none() {
                self.record.borrow_mut().solution.reverse();
                let is_same = self.pruned(&fuller.upside_down()).iter().rev().eq(&grid);
                self.record.borrow_mut().solution.reverse();
                warning = (!is_same).then(|| format!(
                    "the result of {} depends on the order of the cells, so its counts are those of this one \
                     implementation: upside down, this puzzle is left with other candidates: {fuller}",
                    messages::words::listed(self.variant.names(Role::Rule))
                ));
            }
            let open: Vec<usize> =
                (0..grid.len()).filter(|&cell| grid[cell].count_ones() > 1).collect();
            if open.is_empty() || self.record.borrow().unsound.is_some() {
                return warning;
            }
            let cell = open[rng.below(open.len())];
            fuller = fuller.with_given(cell, solution[cell]);
        }
    }

    /// The last grid that a rule saw at the root. Every rule had then stalled.
    fn pruned(&mut self, puzzle: &Puzzle) -> Vec<u32> {
        self.search.solve(puzzle, &Limits::default().with_max_nodes(1));
        std::mem::take(&mut self.record.borrow_mut().latest_grid)
    }
}

impl Prune for WatchedRule {
    fn prune(&mut self, candidates: &mut [u32], layout: &Layout) -> bool {
        let Record { solution, unsound, tallies, latest_grid: before } =
            &mut *self.record.borrow_mut();
        candidates.clone_into(before);
        let is_alive = self.rule.prune(candidates, layout);
        let removed: u32 =
            before.iter().zip(&*candidates).map(|(had, has)| (had & !has).count_ones()).sum();
        let tally = &mut tallies[self.position];
        tally.runs += 1;
        tally.changes += u64::from(removed > 0 || !is_alive);
        tally.removed += u64::from(removed);
        if unsound.is_none() && (!is_alive || candidates != before) {
            let after = is_alive.then_some(&*candidates);
            *unsound = offence(before, after, solution, layout.side).map(|offence| {
                let (name, grid) = (&tally.rule, in_rows(before, layout.side));
                format!("{name} {offence}. The grid before it, row by row, was: {grid}")
            });
        }
        is_alive
    }
}

impl Branch for WatchedBranching {
    fn branch(
        &mut self,
        candidates: &[u32],
        layout: &Layout,
        alternatives: &mut Vec<(usize, usize)>,
    ) {
        self.branching.branch(candidates, layout, alternatives);
        if let Some(fault) = fault_in_alternatives(alternatives, candidates, layout) {
            let (name, grid) = (&self.name, in_rows(candidates, layout.side));
            let text = format!("{name} {fault}. The grid, row by row, was: {grid}");
            self.record.borrow_mut().unsound.get_or_insert(text);
        }
    }
}

/// `after` is `None` if the rule found a contradiction.
fn offence(before: &[u32], after: Option<&[u32]>, solution: &[u8], side: usize) -> Option<String> {
    let first_lost = |grid: &[u32]| {
        (0..solution.len()).find(|&cell| grid[cell] >> (solution[cell] - 1) & 1 == 0)
    };
    let had_solution = !solution.is_empty() && first_lost(before).is_none();
    let Some(after) = after else {
        return had_solution
            .then(|| "found a contradiction in a grid that has a solution".to_owned());
    };
    if let Some(cell) = (0..before.len()).find(|&cell| after[cell] & !before[cell] != 0) {
        let digit = (after[cell] & !before[cell]).trailing_zeros() + 1;
        let cell = cell_name(cell, side);
        return Some(format!("set the bit of {digit} in {cell}, and a rule may only clear bits"));
    }
    let cell = first_lost(after).filter(|_| had_solution)?;
    let (digit, cell) = (Symbols::PLAIN.text(&solution[cell..=cell]), cell_name(cell, side));
    Some(format!("removed {digit} from {cell}, which holds that digit in a solution"))
}

fn in_rows(grid: &[u32], side: usize) -> String {
    let cell = |&set: &u32| {
        Symbols::PLAIN.text(&Vec::from_iter(members(set).map(|digit| digit as u8 + 1)))
    };
    Vec::from_iter(grid.chunks(side).map(|row| Vec::from_iter(row.iter().map(cell)).join(" ")))
        .join(" / ")
}
