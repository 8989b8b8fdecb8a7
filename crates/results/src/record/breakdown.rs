//! A dataset's totals, split by some value of its puzzles. Merging in any order gives the same.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use solver::search::Difficulty;

/// With more different numbers than this, they fall into ranges.
const MAX_NUMBERS: usize = 32;
pub const MAX_TEXTS: usize = 50;
/// Numbers are kept in millionths.
const ONE: i64 = 1_000_000;
const LARGEST_NUMBER: f64 = 1e12;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Breakdown {
    /// How often the ranges have been widened, by 5 and by 2 in turn, so that each holds whole ones.
    widenings: u32,
    /// By the number of its range.
    numbers: BTreeMap<i64, Group>,
    texts: BTreeMap<String, Group>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Group {
    pub puzzles: u64,
    /// By variant.
    pub totals: Vec<Totals>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Totals {
    /// Those that timed out count too.
    pub capped: u64,
    pub nodes: Sum,
    pub guesses: Sum,
    pub time_ns: Sum,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Sum {
    total: u64,
    /// How many have such a figure.
    pub puzzles: u64,
}

impl Sum {
    pub fn of_one(figure: Option<u64>) -> Self {
        Self { total: figure.unwrap_or(0), puzzles: figure.is_some().into() }
    }

    pub fn total(self) -> Option<u64> {
        (self.puzzles > 0).then_some(self.total)
    }

    fn add(&mut self, other: Self) {
        self.total = self.total.saturating_add(other.total);
        self.puzzles = self.puzzles.saturating_add(other.puzzles);
    }
}

impl Breakdown {
    pub fn add(&mut self, value: &str, puzzle: &Group) {
        let value = value.trim();
        match value.parse::<f64>().ok().filter(|number| number.abs() < LARGEST_NUMBER) {
            Some(number) => {
                let range =
                    ((number * ONE as f64).round() as i64).div_euclid(width(self.widenings));
                self.numbers.entry(range).or_default().merge(puzzle);
                self.widen_to(self.widenings);
            }
            None => self.texts.entry(corpus::words::excerpt(value)).or_default().merge(puzzle),
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.widen_to(other.widenings);
        let factor = width(self.widenings) / width(other.widenings);
        for (range, group) in &other.numbers {
            self.numbers.entry(range.div_euclid(factor)).or_default().merge(group);
        }
        self.widen_to(self.widenings);
        other
            .texts
            .iter()
            .for_each(|(text, group)| self.texts.entry(text.clone()).or_default().merge(group));
    }

    /// At least that often, and until the ranges are few enough.
    fn widen_to(&mut self, widenings: u32) {
        while self.widenings < widenings || self.numbers.len() > MAX_NUMBERS {
            let factor = width(self.widenings + 1) / width(self.widenings);
            self.widenings += 1;
            for (range, group) in std::mem::take(&mut self.numbers) {
                self.numbers.entry(range.div_euclid(factor)).or_default().merge(&group);
            }
        }
    }

    pub fn has_too_many_texts(&self) -> bool {
        self.texts.len() > MAX_TEXTS
    }

    pub fn is_empty(&self) -> bool {
        self.numbers.is_empty() && self.texts.is_empty()
    }

    /// With their names: numbers ascending, then levels from the easiest, then other texts.
    pub fn groups(&self) -> Vec<(String, &Group)> {
        let bound = |range: i64| range as f64 * width(self.widenings) as f64 / ONE as f64;
        let name = |range: i64| match self.widenings {
            0 => bound(range).to_string(),
            _ => format!("[{}, {})", bound(range), bound(range + 1)),
        };
        let mut texts: Vec<_> =
            self.texts.iter().map(|(text, group)| (text.clone(), group)).collect();
        texts.sort_by_key(|(text, _)| (Difficulty::named(text).is_none(), Difficulty::named(text)));
        self.numbers.iter().map(|(&range, group)| (name(range), group)).chain(texts).collect()
    }

    pub(super) fn fits(&self, variants: usize) -> bool {
        let is_in_range = |range: &i64| range.unsigned_abs() < 1 << 61;
        self.widenings <= 36
            && self.numbers.len() <= MAX_NUMBERS
            && self.numbers.keys().all(is_in_range)
            && self.groups().iter().all(|(_, group)| group.totals.len() == variants)
    }
}

/// Of a range, in millionths.
fn width(widenings: u32) -> i64 {
    10i64.pow(widenings / 2) * if widenings % 2 == 1 { 5 } else { 1 }
}

impl Group {
    fn merge(&mut self, other: &Self) {
        self.puzzles = self.puzzles.saturating_add(other.puzzles);
        self.totals.resize(other.totals.len(), Totals::default());
        for (ours, theirs) in self.totals.iter_mut().zip(&other.totals) {
            ours.capped = ours.capped.saturating_add(theirs.capped);
            ours.nodes.add(theirs.nodes);
            ours.guesses.add(theirs.guesses);
            ours.time_ns.add(theirs.time_ns);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use solver::samples::seeded;

    fn of(values: &[f64]) -> Breakdown {
        let mut all = Breakdown::default();
        values.iter().for_each(|value| {
            all.add(&value.to_string(), &Group { puzzles: 1, totals: Vec::new() })
        });
        all
    }

    fn sizes(breakdown: &Breakdown) -> Vec<(String, u64)> {
        breakdown.groups().into_iter().map(|(name, group)| (name, group.puzzles)).collect()
    }

    #[test]
    fn many_numbers_fall_into_round_ranges() {
        assert_eq!(sizes(&of(&[2.5, -1.0, 2.5])), [("-1".into(), 1), ("2.5".into(), 2)]);
        let many: Vec<f64> = (17..81).map(f64::from).collect();
        assert_eq!(sizes(&of(&many))[..2], [("[15, 20)".into(), 3), ("[20, 25)".into(), 5)]);
    }

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn parts_merge_to_the_whole(values in prop::collection::vec(prop_oneof![-5.0..5.0, 0.0..1e4], 0..120), cut: prop::sample::Index) {
            let (first, second) = values.split_at(cut.index(values.len() + 1));
            let mut merged = of(second);
            merged.merge(&of(first));
            prop_assert_eq!(sizes(&merged), sizes(&of(&values)));
        }
    }
}
