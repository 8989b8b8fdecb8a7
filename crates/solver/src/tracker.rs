//! The counting and stopping that every built-in search shares.

use fearless_simd::Simd;

use crate::board::Board;
use crate::grid::Solution;
use crate::{Answer, Ending, Limits};

/// The search is over: it reached a limit, or was asked to stop.
pub struct Halt;

/// The counts of one search in progress.
#[derive(Clone)]
pub struct Tracker<'a> {
    limits: &'a Limits,
    pub nodes: u64,
    pub guesses: u64,
    solutions: u64,
    solution: Option<[u8; 81]>,
    capped: bool,
    /// The node count at which to look at the limits again.
    next_look: u64,
    nodes_at_last_solution: u64,
}

/// Even the slowest variant visits this many nodes in a fraction of a second.
const NODES_BETWEEN_LOOKS: u64 = 256;

impl<'a> Tracker<'a> {
    #[inline(always)]
    pub fn new(limits: &'a Limits) -> Self {
        Self {
            limits,
            nodes: 0,
            guesses: 0,
            solutions: 0,
            solution: None,
            capped: false,
            next_look: 0,
            nodes_at_last_solution: 0,
        }
    }

    /// Counts a node, unless that would pass the cap.
    #[inline(always)]
    pub fn visit(&mut self) -> Result<(), Halt> {
        if self.nodes == self.next_look {
            let cap = self.limits.max_nodes().unwrap_or(u64::MAX);
            if self.nodes == cap || self.limits.stop.requested() {
                self.capped = true;
                return Err(Halt);
            }
            self.next_look = cap.min(self.nodes + NODES_BETWEEN_LOOKS);
        }
        self.nodes += 1;
        Ok(())
    }

    /// Ends the search in the middle of a node.
    pub fn give_up(&mut self) -> Halt {
        self.capped = true;
        Halt
    }

    /// Where to write the 9×9 solution about to be counted, if it is the first.
    #[inline(always)]
    pub fn first_solution(&mut self) -> Option<&mut [u8; 81]> {
        match self.solutions {
            0 => Some(self.solution.insert([0; 81])),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn count_solution(&mut self) -> Result<(), Halt> {
        self.solutions += 1;
        self.nodes_at_last_solution = self.nodes;
        if self.solutions < self.limits.max_solutions() { Ok(()) } else { Err(Halt) }
    }

    /// Counts a solved board, and keeps it if it is the first.
    #[inline(always)]
    pub fn record_solution<S: Simd>(&mut self, board: &Board<S>) -> Result<(), Halt> {
        if let Some(digits) = self.first_solution() {
            *digits = board.digits();
        }
        self.count_solution()
    }

    /// Counts a solution of any size. If it is the first, its digits go to `first`.
    #[inline(always)]
    pub fn record_digits(
        &mut self,
        first: &mut Vec<u8>,
        digits: impl Iterator<Item = u8>,
    ) -> Result<(), Halt> {
        if self.solutions == 0 {
            first.clear();
            first.extend(digits);
        }
        self.count_solution()
    }

    /// For a 9×9 search that another finished with `record_digits`. `first` is what that wrote, if
    /// anything.
    pub fn keep_first(&mut self, first: &[u8]) {
        self.solution = self.solution.or(first.try_into().ok());
    }

    /// For a search that used `record_digits`.
    pub fn answer_with(&self, first: &[u8]) -> Answer {
        self.answer_of((self.solutions > 0).then(|| Solution::new(first)))
    }

    #[inline(always)]
    pub fn nodes_since_solution(&self) -> u64 {
        self.nodes - self.nodes_at_last_solution
    }

    #[inline(always)]
    pub fn answer(&self) -> Answer {
        // With `map`, the digits would be copied twice, and the second copy would stall.
        match &self.solution {
            Some(digits) => self.answer_of(Some(Solution::Classic(*digits))),
            None => self.answer_of(None),
        }
    }

    #[inline(always)]
    fn answer_of(&self, solution: Option<Solution>) -> Answer {
        Answer {
            solutions: self.solutions,
            solution,
            nodes: self.nodes,
            guesses: self.guesses,
            ending: if self.capped { Ending::Capped } else { Ending::Finished },
        }
    }
}
