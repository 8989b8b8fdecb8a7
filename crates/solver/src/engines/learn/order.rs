//! Which candidate to place next: one that has had a large part in recent conflicts, as have its
//! rivals.

use fearless_simd::dispatch;

use super::formula::{Literal, VARIABLE_SLOTS};
use super::trail::{OPEN, Trail};
use crate::grid::members;

/// Each conflict counts this much more than the one before.
const GROWTH: f32 = 1.01;
/// The product of two activities must fit.
const LARGEST: f32 = 1e12;
/// The variables are dealt into this many classes, and the most active of each is a finalist.
const FINALISTS: usize = 16;
/// Of the greatest activity. A finalist with less is not looked at.
const LEAST_SHARE: f32 = 0.7;

#[derive(Default)]
pub struct Order {
    /// By variable.
    activities: Vec<f32>,
    bump: f32,
}

impl Order {
    /// Until there are conflicts, the candidates with the fewest rivals go first.
    pub fn reset(&mut self, trail: &Trail) {
        let formula = &trail.formula;
        let scarcity = |variable: usize| {
            let groups = formula.candidates[variable].groups;
            groups.iter().map(|&group| 1e-3 / formula.group(group.into()).len() as f32).sum::<f32>()
        };
        self.activities.clear();
        self.activities.extend((0..formula.variables()).map(scarcity));
        self.bump = 1.0;
    }

    /// `None` if no variable is open.
    pub fn choose(&self, trail: &Trail) -> Option<Literal> {
        const NUMBER: u32 = VARIABLE_SLOTS as u32 - 1;
        let (mut keys, mut first) = ([0; FINALISTS], 1);
        // A scan in vector code costs less than keeping a heap in order.
        dispatch!(crate::simd::level(), _simd => {
            let mut add = |activities: &[f32], values: &[u8]| {
                for (at, (activity, &value)) in activities.iter().zip(values).enumerate() {
                    let key = activity.to_bits() & !NUMBER | (first + at as u32);
                    keys[at] = keys[at].max(if value == OPEN { key } else { 0 });
                }
                first += FINALISTS as u32;
            };
            let (activities, values) = (self.activities.as_chunks::<FINALISTS>(), trail.values().as_chunks::<FINALISTS>());
            activities.0.iter().zip(values.0).for_each(|(activities, values)| add(activities, values));
            add(activities.1, values.1);
        });
        let least = (f32::from_bits(keys.into_iter().max()?) * LEAST_SHARE).to_bits().max(1);
        let finalists =
            keys.into_iter().filter(|&key| key >= least).map(|key| (key & NUMBER) as usize - 1);
        let best = finalists.max_by_key(|&variable| self.score(variable, trail).to_bits());
        best.map(Literal::placed)
    }

    /// If placing it fails, one of its rivals is next, and the sooner the fewer they are.
    fn score(&self, variable: usize, trail: &Trail) -> f32 {
        let own = trail.formula.candidates[variable];
        let of_rivals = |(group, position): (u16, u8)| {
            let rivals = trail.possible(group.into()) ^ 1 << position;
            let activity = |at| self.activities[trail.formula.member(group.into(), at).variable()];
            let (sum, size) = members(rivals)
                .fold((0.0, 1.0), |(sum, size), at| (sum + activity(at), size + 1.0));
            sum / (size * size * size)
        };
        self.activities[variable]
            * own.groups.into_iter().zip(own.positions).map(of_rivals).sum::<f32>()
    }

    #[inline(always)]
    pub fn bump(&mut self, variable: usize, weight: f32) {
        self.activities[variable] += self.bump * weight;
    }

    pub fn decay(&mut self) {
        self.bump *= GROWTH;
        if self.bump > LARGEST {
            // The floor keeps products from being subnormal, which is slow.
            self.activities.iter_mut().for_each(|activity| *activity = activity.max(1.0) / LARGEST);
            self.bump /= LARGEST;
        }
    }
}
