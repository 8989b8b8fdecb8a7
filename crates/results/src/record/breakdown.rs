//! A dataset's totals, split by some value of its puzzles. Merging in any order gives the same.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::AddAssign;

use messages::words::printable;
use serde::{Deserialize, Serialize};
use solver::search::Difficulty;

/// A dataset is cut into so many blocks at most.
pub const BLOCKS: usize = 12;
/// With more different numbers than this, they fall into ranges.
const MAX_NUMBERS: usize = 32;
/// With more different texts than this, the rarest are shown as one group.
const MAX_TEXTS: usize = 50;
/// Texts that first come after this many others go straight into that group.
const MAX_TEXTS_HELD: usize = 1000;
const OTHER: &str = "other";
/// Ranges are kept in millionths.
const ONE: i128 = 1_000_000;
const LARGEST_NUMBER: f64 = 1e30;
const MAX_WIDENINGS: u32 = 72;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(bound(deserialize = "T: Deserialize<'de>"))]
pub struct Breakdown<T = Totals> {
    /// How often the ranges have been widened, by 5 and by 2 in turn, so that each holds whole ones.
    widenings: u32,
    /// By the number of its range.
    numbers: BTreeMap<i128, Group<T>>,
    /// The same puzzles by their numbers as they were spelled, while those are few. Format 2 had none.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    spelled: BTreeMap<String, Group<T>>,
    #[serde(default)]
    has_many_numbers: bool,
    texts: BTreeMap<String, Group<T>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Group<T = Totals> {
    pub puzzles: u64,
    #[serde(default, skip_serializing_if = "ByBlock::is_empty")]
    pub puzzles_by_block: ByBlock,
    /// By variant, or by column of answers.
    pub totals: Vec<T>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Totals {
    /// Those that timed out count too.
    pub capped: u64,
    pub nodes: Sum,
    pub guesses: Sum,
    pub time_ns: Sum,
    /// Nodes, or the guesses of a solver that counts no nodes.
    #[serde(default, skip_serializing_if = "ByBlock::is_empty")]
    pub count_by_block: ByBlock,
    #[serde(default, skip_serializing_if = "ByBlock::is_empty")]
    pub time_by_block: ByBlock,
}

/// A total in the parts that its interval resamples. Earlier versions stored none.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct ByBlock(pub [u64; BLOCKS]);

impl ByBlock {
    pub fn of_one(block: usize, figure: Option<u64>) -> Self {
        let mut all = Self::default();
        all.0[block] = figure.unwrap_or(0);
        all
    }

    pub fn total(&self) -> u64 {
        self.0.into_iter().fold(0, u64::saturating_add)
    }

    fn is_empty(&self) -> bool {
        self.total() == 0
    }

    fn add(&mut self, other: &Self) {
        self.0
            .iter_mut()
            .zip(other.0)
            .for_each(|(ours, theirs)| *ours = ours.saturating_add(theirs));
    }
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

impl<T: Copy + Default + AddAssign> Breakdown<T> {
    pub fn add(&mut self, value: &str, puzzle: &Group<T>) {
        let value = value.trim();
        let Some(millionths) = millionths(value) else {
            return self.texts.entry(value.to_owned()).or_default().merge(puzzle);
        };
        self.numbers.entry(millionths.div_euclid(width(self.widenings))).or_default().merge(puzzle);
        self.widen_to(self.widenings);
        self.spell(value, puzzle);
    }

    pub fn merge(&mut self, other: &Self) {
        self.widen_to(other.widenings);
        let factor = width(self.widenings) / width(other.widenings);
        for (range, group) in &other.numbers {
            self.numbers.entry(range.div_euclid(factor)).or_default().merge(group);
        }
        self.widen_to(self.widenings);
        self.has_many_numbers |= other.has_many_numbers;
        other.spelled.iter().for_each(|(number, group)| self.spell(number, group));
        for (text, group) in &other.texts {
            let has_room = self.texts.len() < MAX_TEXTS_HELD || self.texts.contains_key(text);
            self.texts
                .entry(if has_room { text } else { OTHER }.to_owned())
                .or_default()
                .merge(group);
        }
    }

    fn spell(&mut self, number: &str, group: &Group<T>) {
        if !self.has_many_numbers {
            self.spelled.entry(number.to_owned()).or_default().merge(group);
            self.has_many_numbers = self.spelled.len() > MAX_NUMBERS;
        }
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

    pub fn is_empty(&self) -> bool {
        self.numbers.is_empty() && self.texts.is_empty()
    }

    pub fn has_only_numbers(&self) -> bool {
        self.texts.is_empty()
    }

    /// With their names: numbers ascending, then levels from the easiest, then other texts.
    pub fn groups(&self) -> Vec<(String, Group<T>)> {
        [self.of_numbers(), self.of_texts()].concat()
    }

    fn of_numbers(&self) -> Vec<(String, Group<T>)> {
        let puzzles = |sum: u64, group: &Group<T>| sum.saturating_add(group.puzzles);
        let are_all_spelled =
            self.spelled.values().fold(0, puzzles) == self.numbers.values().fold(0, puzzles);
        if are_all_spelled && !self.has_many_numbers {
            let mut all: Vec<_> = self.spelled.clone().into_iter().collect();
            let value = |number: &str| number.parse().unwrap_or(f64::NAN);
            all.sort_by(|a, b| value(&a.0).total_cmp(&value(&b.0)));
            return all;
        }
        let bound = |range: i128| match range * width(self.widenings) {
            whole if whole % ONE == 0 => (whole / ONE).to_string(),
            millionths => (millionths as f64 / ONE as f64).to_string(),
        };
        let name = |range: i128| match self.widenings > 0 || self.has_many_numbers {
            true => format!("[{}, {})", bound(range), bound(range + 1)),
            false => bound(range),
        };
        self.numbers.iter().map(|(&range, group)| (name(range), group.clone())).collect()
    }

    fn of_texts(&self) -> Vec<(String, Group<T>)> {
        let mut all: Vec<_> = self.texts.iter().collect();
        all.sort_by_key(|(text, group)| (*text == OTHER, Reverse(group.puzzles)));
        let rarest = all.split_off(if all.len() > MAX_TEXTS { MAX_TEXTS - 1 } else { all.len() });
        all.sort_by_key(|&(text, _)| {
            (Difficulty::named(text).is_none(), Difficulty::named(text), text)
        });
        let mut other = Group::<T>::default();
        rarest.iter().for_each(|(_, group)| other.merge(group));
        let named = all.into_iter().map(|(text, group)| (printable(text), group.clone()));
        named.chain((!rarest.is_empty()).then(|| (OTHER.to_owned(), other))).collect()
    }

    pub(super) fn fits(&self, variants: usize) -> bool {
        let is_in_range =
            |range: &i128| range.unsigned_abs() <= (1 << 124) / width(self.widenings) as u128;
        let mut groups =
            self.numbers.values().chain(self.spelled.values()).chain(self.texts.values());
        self.widenings <= MAX_WIDENINGS
            && self.numbers.len() <= MAX_NUMBERS
            && self.numbers.keys().all(is_in_range)
            && groups.all(|group| group.totals.len() == variants)
    }
}

/// `None` if the text is no number. A whole one is exact, however long.
fn millionths(text: &str) -> Option<i128> {
    let number = text.parse::<f64>().ok().filter(|number| number.abs() < LARGEST_NUMBER)?;
    Some(text.parse::<i128>().map_or((number * ONE as f64).round() as i128, |whole| whole * ONE))
}

/// Of a range, in millionths.
fn width(widenings: u32) -> i128 {
    10i128.pow(widenings / 2) * if widenings % 2 == 1 { 5 } else { 1 }
}

impl<T: Copy + Default + AddAssign> Group<T> {
    fn merge(&mut self, other: &Self) {
        self.puzzles = self.puzzles.saturating_add(other.puzzles);
        self.puzzles_by_block.add(&other.puzzles_by_block);
        self.totals.resize(other.totals.len(), T::default());
        for (ours, theirs) in self.totals.iter_mut().zip(&other.totals) {
            *ours += *theirs;
        }
    }
}

impl AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        self.capped = self.capped.saturating_add(other.capped);
        self.nodes.add(other.nodes);
        self.guesses.add(other.guesses);
        self.time_ns.add(other.time_ns);
        self.count_by_block.add(&other.count_by_block);
        self.time_by_block.add(&other.time_by_block);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use solver::samples::seeded;

    fn of(values: &[impl ToString]) -> Breakdown {
        let mut all = Breakdown::default();
        values.iter().for_each(|value| {
            all.add(&value.to_string(), &Group { puzzles: 1, ..Group::default() })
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

    #[test]
    fn values_that_differ_stay_apart() {
        let [long, longer] = ["a", "b"].map(|end| "x".repeat(200) + end);
        let values =
            ["0", "1e-7", "1.1", "1.10", "1234567890123456", "1234567890123457", &long, &longer];
        assert_eq!(sizes(&of(&values)), values.map(|value| (value.to_owned(), 1)));
        let ids: Vec<u64> = (0..100).map(|at| 9_999_999_999_999_900 + at).collect();
        assert_eq!(sizes(&of(&ids))[0], ("[9999999999999900, 9999999999999905)".into(), 5));
    }

    #[test]
    fn the_rarest_of_many_texts_are_folded_into_one_group() {
        let mut values: Vec<String> = (0..3000).map(|at| format!("n{at}")).collect();
        values.extend(["n7", "n7", "other"].map(String::from));
        let mut all = Breakdown::default();
        values.chunks(100).for_each(|part| all.merge(&of(part)));
        let groups = sizes(&all);
        assert_eq!((groups.len(), all.texts.len()), (MAX_TEXTS, MAX_TEXTS_HELD + 1));
        assert!(groups.contains(&("n7".into(), 3)));
        assert_eq!(groups[MAX_TEXTS - 1], ("other".into(), 3003 - 3 - 48));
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
