//! Régin's all-different filter, on each unit that has changed.
//!
//! Match each open cell to a digit. Let a digit lead to the other candidates of the cell that it is
//! matched to. A cell keeps only the digits that lead back to its own.

use super::cause::{Cause, Claim, Witness};
use super::state::{Changes, State};
use crate::grid::{MAX_UNITS, members};
use crate::search::state::{Pruned, fail_if};

pub struct Alldiff {
    /// By unit and place, the digit of the latest matching. Most of it still holds the next time.
    latest: Vec<[u8; 32]>,
}

struct Matching<'a> {
    /// By place.
    candidates: [u32; 32],
    digits: &'a mut [u8; 32],
    /// By digit, for those in `used`.
    owners: [u8; 32],
    used: u32,
}

impl Default for Alldiff {
    fn default() -> Self {
        Self { latest: vec![[0; 32]; MAX_UNITS] }
    }
}

/// Adds to `supported` the candidates that are in some assignment. The first `count` cells have `count` digits between them.
pub fn add_supported(candidates: [u32; 32], count: usize, supported: &mut [u32; 32]) {
    let mut matching = Matching { candidates, digits: &mut [0; 32], owners: [0; 32], used: 0 };
    let mut rest =
        if (0..count).all(|place| matching.augment(place, &mut 0)) { matching.used } else { 0 };
    while rest != 0 {
        let component = matching.component_of_lowest(rest);
        for place in members(component).map(|digit| usize::from(matching.owners[digit % 32]) % 32) {
            supported[place] |= candidates[place] & component;
        }
        rest ^= component;
    }
}

impl Alldiff {
    pub fn apply(
        &mut self,
        state: &mut State,
        changes: &Changes,
        why: &mut impl Witness,
    ) -> Pruned {
        for (unit, digits) in self.latest[..state.layout.unit_count()].iter_mut().enumerate() {
            // With three open cells or fewer, singles do as much.
            if changes[unit] != 0 && members(state.open_in(unit)).nth(3).is_some() {
                let mut matching =
                    Matching { candidates: [0; 32], digits, owners: [0; 32], used: 0 };
                why.note(state, || Claim::NoMatching.about([], [unit], 0));
                matching.complete(state, unit)?;
                matching.filter(state, unit, why);
            }
        }
        Ok(())
    }
}

impl Matching<'_> {
    fn complete(&mut self, state: &State, unit: usize) -> Pruned {
        let mut unmatched = 0u32;
        for place in members(state.open_in(unit)).map(|place| place % 32) {
            self.candidates[place] = state.set(state.layout.cell_at(unit, place));
            let digit = self.digits[place] % 32;
            if (self.candidates[place] & !self.used) >> digit & 1 == 1 {
                self.give(place, digit.into());
            } else {
                unmatched |= 1 << place;
            }
        }
        members(unmatched).try_for_each(|place| fail_if(!self.augment(place, &mut 0)))
    }

    fn give(&mut self, place: usize, digit: usize) {
        (self.digits[place % 32], self.owners[digit % 32]) = (digit as u8, place as u8);
        self.used |= 1 << digit;
    }

    /// Finds `place` a new digit, moving others on if need be, but not for digits in `tried`.
    fn augment(&mut self, place: usize, tried: &mut u32) -> bool {
        let untried = self.candidates[place % 32] & !*tried;
        *tried |= untried;
        let found = members(untried & !self.used).next().or_else(|| {
            members(untried).find(|&digit| self.augment(self.owners[digit % 32].into(), tried))
        });
        found.inspect(|&digit| self.give(place, digit)).is_some()
    }

    fn filter(&self, state: &mut State, unit: usize, why: &mut impl Witness) {
        let mut rest = self.used;
        while rest != 0 {
            let component = self.component_of_lowest(rest);
            if component == self.used {
                return;
            }
            why.note(state, || self.subset_beyond(state, unit, component));
            for digit in members(component) {
                let cell = state.layout.cell_at(unit, self.owners[digit % 32].into());
                state.remove_digits(cell, !component);
            }
            rest ^= component;
        }
    }

    /// The digits that a component leads to are used up by the cells that they are matched to.
    fn subset_beyond(&self, state: &State, unit: usize, component: u32) -> Cause {
        let owners = |digits: u32| members(digits).map(|digit| usize::from(self.owners[digit]));
        let led_to = |digits| owners(digits).fold(0, |all, place| all | self.candidates[place]);
        let mut digits = led_to(component) & !component;
        while led_to(digits) != digits {
            digits = led_to(digits);
        }
        let places = owners(digits).fold(0, |all, place| all | 1 << place);
        Claim::Subset.at(state, places, &[unit], digits)
    }

    /// Those of `digits` that their lowest leads to, and that lead back to it.
    fn component_of_lowest(&self, digits: u32) -> u32 {
        let leads_to = |digit: usize| self.candidates[usize::from(self.owners[digit % 32]) % 32];
        let start = digits & digits.wrapping_neg();
        let (mut reached, mut followed) = (start, 0);
        while reached != followed && reached != digits {
            let new = std::mem::replace(&mut followed, reached) ^ reached;
            reached = members(new).fold(reached, |all, digit| all | leads_to(digit)) & digits;
        }
        let (mut returning, mut before) = (start, 0);
        while returning != before {
            before = returning;
            for digit in members(reached & !returning) {
                returning |= u32::from(leads_to(digit) & returning != 0) << digit;
            }
        }
        returning
    }
}
