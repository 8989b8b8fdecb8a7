//! Which candidate to place next: one that has had a large part in recent conflicts, as have its
//! rivals.

use std::cmp::Reverse;

use fearless_simd::dispatch;

use super::formula::{Literal, VARIABLE_SLOTS};
use super::trail::{OPEN, Trail, Value};
use crate::fixed::FixedArray;
use crate::grid::members;

/// Each conflict counts this much more than the one before.
const GROWTH: f32 = 1.01;
/// The product of two activities must fit.
const LARGEST: f32 = 1e12;
/// The variables are dealt into this many classes, and the most active of each is a finalist.
const FINALISTS: usize = 16;
/// Of the greatest activity. A finalist with less is not looked at.
const LEAST_SHARE: f32 = 0.7;

/// A key is an activity, with one more than its variable in these bits.
const NUMBER: u32 = VARIABLE_SLOTS as u32 - 1;

#[derive(Default)]
pub struct Order {
    /// By variable.
    activities: FixedArray<f32, VARIABLE_SLOTS>,
    variables: usize,
    bump: f32,
}

impl Order {
    /// Until there are conflicts, the candidates with the fewest rivals go first.
    pub fn reset(&mut self, trail: &Trail) {
        let formula = &trail.formula;
        let scarcity = |variable: usize| {
            formula
                .homes(variable)
                .map(|(group, _)| 1e-3 / formula.group(group.into()).len() as f32)
                .sum::<f32>()
        };
        (self.variables, self.bump) = (formula.variables, 1.0);
        (0..self.variables).for_each(|variable| self.activities[variable] = scarcity(variable));
    }

    /// `None` if no variable is open.
    pub fn choose(&self, trail: &Trail) -> Option<Literal> {
        let mut keys = [0; FINALISTS];
        // A scan in vector code costs less than keeping a heap in order.
        dispatch!(crate::simd::level(), _simd => {
            let activities = self.activities.as_slice()[..self.variables].as_chunks::<FINALISTS>();
            let values = trail.values().as_chunks::<FINALISTS>();
            let mut first = 1;
            for (activities, values) in activities.0.iter().zip(values.0) {
                raise_keys(&mut keys, activities, values, first);
                first += FINALISTS as u32;
            }
            raise_keys(&mut keys, activities.1, values.1, first);
        });
        let least = (f32::from_bits(keys.into_iter().max()?) * LEAST_SHARE).to_bits().max(1);
        let finalists =
            keys.into_iter().filter(|&key| key >= least).map(|key| (key & NUMBER) as usize - 1);
        let best = finalists.max_by_key(|&variable| self.score(variable, trail).to_bits());
        best.map(Literal::placed)
    }

    /// The `count` open variables with the highest scores.
    pub fn best(&self, count: usize, trail: &Trail) -> Vec<Literal> {
        let mut open = Vec::from_iter((0..self.variables).filter(|&at| trail.values()[at] == OPEN));
        open.sort_by_cached_key(|&variable| Reverse(self.score(variable, trail).to_bits()));
        open.into_iter().take(count).map(Literal::placed).collect()
    }

    /// It or one of its rivals: that which is both active and likely to be in a solution.
    pub fn likeliest_near(&self, literal: Literal, beliefs: &[f32], trail: &Trail) -> Literal {
        let near = trail.formula.homes(literal.variable()).flat_map(|(group, _)| {
            let possible = trail.possible(group.into()).unwrap_or(0);
            members(possible).map(move |at| trail.formula.member(group.into(), at))
        });
        let promise = |variable: usize| beliefs[variable] * self.activities[variable];
        near.max_by_key(|literal| promise(literal.variable()).to_bits()).unwrap_or(literal)
    }

    /// If placing it fails, one of its rivals is next, and the sooner the fewer they are.
    fn score(&self, variable: usize, trail: &Trail) -> f32 {
        let of_rivals = |(group, position): (u16, u8)| {
            let rivals = trail.possible(group.into()).unwrap_or(0) ^ 1 << position;
            let activity = |at| self.activities[trail.formula.member(group.into(), at).variable()];
            let (sum, size) = members(rivals)
                .fold((0.0, 1.0), |(sum, size), at| (sum + activity(at), size + 1.0));
            sum / (size * size * size)
        };
        self.activities[variable] * trail.formula.homes(variable).map(of_rivals).sum::<f32>()
    }

    #[inline(always)]
    pub fn bump(&mut self, variable: usize, weight: f32) {
        self.activities[variable] += self.bump * weight;
    }

    pub fn decay(&mut self) {
        self.bump *= GROWTH;
        if self.bump > LARGEST {
            // The floor keeps products from being subnormal, which is slow.
            self.activities.as_mut_slice()[..self.variables]
                .iter_mut()
                .for_each(|activity| *activity = activity.max(1.0) / LARGEST);
            self.bump /= LARGEST;
        }
    }
}

#[inline(always)]
fn raise_keys(keys: &mut [u32; FINALISTS], activities: &[f32], values: &[Value], first: u32) {
    for (at, (activity, &value)) in activities.iter().zip(values).enumerate() {
        let key = activity.to_bits() & !NUMBER | (first + at as u32);
        keys[at] = keys[at].max(if u16::from_ne_bytes(value) == 0 { key } else { 0 });
    }
}
