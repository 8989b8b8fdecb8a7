//! Why a trial fails: the singles that its dead end needs, without all the others.

use fearless_simd::dispatch;

use super::copies::Copies;
use super::lanes::Lanes;
use crate::grid::Layout;
use crate::search::{Cause, Claim};
use crate::simd;

/// The first of `assumed` is on trial, and any others are singles after it.
pub fn cause(copies: &mut Copies, assumed: &[usize], grid: &[u32], layout: &Layout) -> Cause {
    let placed = follow(copies, assumed);
    let groups = Vec::from_iter((0..copies.candidates.len()).map(|at| copies.groups_of(at)));
    let trail = Trail { copies, placed: &placed, groups };
    let (failure, mut needed) = match copies.empty_choice() {
        Some(choice) => (dead_end(choice, layout), trail.removers(choice, placed.len())),
        None => trail.wrong_sum(grid, layout),
    };
    let mut forced = Vec::new();
    for at in (1..placed.len()).rev() {
        if needed.contains(&at) {
            forced.insert(0, copies.candidates[placed[at]].cell_and_digit());
            needed.extend(trail.support(at));
        }
    }
    Cause { claim: Claim::Forcing(forced, failure.claim.into()), ..failure }
}

/// All that is placed, in order, until a choice has no option or singles stall.
fn follow(copies: &mut Copies, assumed: &[usize]) -> Vec<usize> {
    let mut placed = assumed.to_vec();
    copies.reset();
    dispatch!(simd::level(), simd => {
        assumed.iter().for_each(|&candidate| copies.assume(candidate, Lanes::ALL.load(simd)));
        while copies.count_options(simd).is_empty() && !copies.place_singles(simd).is_empty() {
            for candidate in 0..copies.candidates.len() {
                if copies.placed[candidate].has(0) && !placed.contains(&candidate) {
                    placed.push(candidate);
                }
            }
        }
    });
    placed
}

fn dead_end(choice: usize, layout: &Layout) -> Cause {
    match choice.checked_sub(layout.cells()) {
        None => Claim::NoCandidates.about([choice], [], 0),
        Some(at) => Claim::NoPlace.about([], [at / layout.side], 1 << (at % layout.side)),
    }
}

/// Its methods name what was placed by its position in `placed`.
struct Trail<'a> {
    copies: &'a Copies,
    placed: &'a [usize],
    /// By candidate.
    groups: Vec<Vec<usize>>,
}

impl Trail<'_> {
    fn options(&self, choice: usize) -> impl Iterator<Item = usize> {
        (0..self.groups.len()).filter(move |&option| self.groups[option].contains(&choice))
    }

    /// For each option of a choice, the first before `end` that clashes with it, if any does.
    fn removers(&self, choice: usize, end: usize) -> Vec<usize> {
        let remover = |option: usize| {
            self.placed[..end].iter().position(|&placed| {
                self.groups[placed].iter().any(|group| self.groups[option].contains(group))
            })
        };
        self.options(choice).filter_map(remover).collect()
    }

    /// What made it a single, in the choice where that happened first.
    fn support(&self, at: usize) -> Vec<usize> {
        let is_choice = |&&group: &&usize| self.copies.choices.contains(&(group as u16));
        let ways = self.groups[self.placed[at]].iter().filter(is_choice).filter_map(|&choice| {
            let removers = self.removers(choice, at);
            (removers.len() + 1 == self.options(choice).count()).then_some(removers)
        });
        ways.min_by_key(|removers| removers.iter().copied().max()).unwrap_or_default()
    }

    /// The cage that failed, and what was placed in it.
    fn wrong_sum(&self, grid: &[u32], layout: &Layout) -> (Cause, Vec<usize>) {
        let mut cages = layout.cages.iter().filter(|cage| cage.sum != 0);
        let Some(cage) = cages.find(|cage| self.copies.with_wrong_sum(cage, grid).has(0)) else {
            return (Claim::Refuted.about([], [], 0), Vec::new());
        };
        let is_inside = |&at: &usize| {
            let (cell, _) = self.copies.candidates[self.placed[at]].cell_and_digit();
            cage.cells().any(|own| own == cell)
        };
        let inside = (0..self.placed.len()).filter(is_inside).collect();
        (Claim::WrongSum(cage.sum.into()).about(cage.cells(), [], 0), inside)
    }
}
