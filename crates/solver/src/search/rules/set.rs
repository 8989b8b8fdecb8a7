//! Sets of rules, and the words for them.

use std::ops::{BitAnd, BitOr, Sub};

use super::Rule;
use crate::grid::{Kind, Part, members};

/// A larger grid gives a digit far too many ways to lie.
pub const MAX_SIDE_FOR_TEMPLATES: usize = 9;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RuleSet(u64);

impl RuleSet {
    pub const NONE: Self = Self(0);
    pub const SINGLES: Self = Self::of(&[Rule::Naked, Rule::Hidden]);
    pub const LOCKED: Self = Self::of(&[Rule::Pointing, Rule::Claiming]);
    pub const UP_TO_ALLDIFF: Self =
        Self(Self::SINGLES.0 | Self::LOCKED.0 | Self::of(&[Rule::Alldiff]).0);
    pub const READING_SUMS: Self =
        Self::of(&[Rule::Bounds, Rule::Combinations, Rule::Permutations, Rule::Required]);
    /// On a puzzle with no parts, these do nothing that singles and locked candidates do not.
    pub const FOR_PARTS: Self = Self(
        Self::READING_SUMS.0 | Self::of(&[Rule::CommonPeers, Rule::Leftovers, Rule::Innies]).0,
    );
    /// A single node under one of these can take very long.
    pub const UNBOUNDED: Self = Self::from_to(Rule::Braid2, Rule::DoubleTrial);
    /// Both searches share one form of these.
    pub const DEEP: Self = Self(Self::UNBOUNDED.0 | Self::of(&[Rule::Templates, Rule::Chains]).0);
    pub const ALIASES: [(&str, Self); 2] = [("singles", Self::SINGLES), ("locked", Self::LOCKED)];

    pub const fn of(mut rules: &[Rule]) -> Self {
        let mut bits = 0;
        while let [rule, rest @ ..] = rules {
            bits |= 1 << *rule as u32;
            rules = rest;
        }
        Self(bits)
    }

    const fn from_to(first: Rule, last: Rule) -> Self {
        Self((2 << last as u32) - (1 << first as u32))
    }

    /// Every rule and alias, with what it stands for.
    pub fn vocabulary() -> impl Iterator<Item = (&'static str, Self)> {
        Rule::ALL.iter().map(|&rule| (rule.word(), Self::of(&[rule]))).chain(Self::ALIASES)
    }

    pub fn from_word(word: &str) -> Option<Self> {
        Self::vocabulary().find(|&(known, _)| known == word).map(|(_, rules)| rules)
    }

    /// The name in a sentence of one rule or alias.
    pub fn phrase(self) -> &'static str {
        match self {
            Self::SINGLES => "singles",
            Self::LOCKED => "locked candidates",
            _ => self.iter().next().map_or("no rules", Rule::phrase),
        }
    }

    /// The canonical words, with an alias wherever one applies.
    pub fn words(self) -> Vec<&'static str> {
        let word_for = |rule: Rule| {
            let applies = |&(_, alias): &(_, Self)| alias.contains(rule) && self.includes(alias);
            Self::ALIASES.into_iter().find(applies).map_or(rule.word(), |(word, _)| word)
        };
        let mut words: Vec<_> = self.iter().map(word_for).collect();
        words.dedup();
        words
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub fn contains(self, rule: Rule) -> bool {
        self.0 >> rule as u32 & 1 == 1
    }

    #[inline(always)]
    pub fn includes(self, other: Self) -> bool {
        (other - self).is_empty()
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// The rules that can help on this kind of puzzle.
    pub fn of_use_on(kind: Kind) -> Self {
        let (parts, rules) = (kind.parts(), Self::of(Rule::ALL));
        let only_if = |applies: bool, rules: Self| if applies { rules } else { Self::NONE };
        let templates = Self::of(&[Rule::Templates]);
        (rules - Self::FOR_PARTS - templates)
            | only_if(kind.side() <= MAX_SIDE_FOR_TEMPLATES, templates)
            | only_if(!parts.is_empty(), Self::of(&[Rule::CommonPeers]))
            | only_if(parts.has(Part::Regions), Self::of(&[Rule::Leftovers]))
            | only_if(parts.has(Part::Cages), Self::READING_SUMS | Self::of(&[Rule::Innies]))
    }

    /// Without those that cannot help on this kind of puzzle.
    #[must_use]
    pub fn fitted_to(self, kind: Kind) -> Self {
        self & Self::of_use_on(kind)
    }

    /// A set with which few puzzles of this kind need many nodes.
    pub fn strong_for(kind: Kind) -> Self {
        (Self::UP_TO_ALLDIFF | Self::FOR_PARTS).fitted_to(kind)
    }

    /// The rules that need `singles`.
    #[inline(always)]
    pub fn advanced(self) -> Self {
        self & Self::from_to(Rule::NakedPair, Rule::DoubleTrial)
    }

    /// Without the words that prune nothing by themselves.
    #[inline(always)]
    pub fn pruning(self) -> Self {
        self - Self::of(&[Rule::Lcv, Rule::Innies])
    }

    /// Whether the vector board can search with them.
    pub fn fits_vectors(self) -> bool {
        (self.pruning() - Self::DEEP).iter().all(Rule::has_vector_form)
    }

    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = Rule> {
        members(self.0).map(|index| Rule::ALL[index])
    }
}

impl BitOr for RuleSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for RuleSet {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for RuleSet {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
