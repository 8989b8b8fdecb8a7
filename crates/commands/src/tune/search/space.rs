//! What `tune` can choose among: our branchings and rules, or the user's switches and settings.

use messages::error::Result;
use results::record::Role;
use solver::grid::Kind;
use solver::search::{Branching, MAX_SIDE_FOR_TEMPLATES, Rule, RuleSet};

use harness::variant::{OwnSolver, Variant};

/// For each dimension, the position of one of its options. Option 0 is the absence of a part.
pub type Point = Vec<usize>;

/// A smaller space is tried whole.
const MAX_SEEDS: usize = 64;
/// Longer braids take more time than `trial`, which removes all that they do.
const LONGEST_BRAID: usize = 3;
const BRANCHINGS: [Branching; 5] =
    [Branching::Mrv, Branching::Degree, Branching::Exact, Branching::First, Branching::Widest];

pub enum Space<'a> {
    /// The dimensions are the branching, each of these rules, and each of the user's.
    Model(Vec<Rule>, &'a OwnSolver),
    /// The dimensions are the switches, and then the settings.
    Own(&'a OwnSolver),
}

impl<'a> Space<'a> {
    pub fn new(own: &'a OwnSolver, kinds: &[Kind], max_solutions: u64) -> Self {
        if own.is_given() {
            return Self::Own(own);
        }
        // Naked singles do all that a forward check does. The order of digits saves nothing where the whole tree is searched.
        let of_use = |rule: &Rule| {
            *rule != Rule::Forward
                && rule.braid_length().is_none_or(|length| length <= LONGEST_BRAID)
                && (*rule != Rule::Lcv || max_solutions == 1)
                && (*rule != Rule::Templates
                    || kinds.iter().all(|kind| kind.side() <= MAX_SIDE_FOR_TEMPLATES))
                && kinds.iter().any(|&kind| RuleSet::of_use_on(kind).contains(*rule))
        };
        Self::Model(Rule::ALL.iter().copied().filter(of_use).collect(), own)
    }

    /// How many options each dimension has.
    fn sizes(&self) -> Vec<usize> {
        match self {
            Self::Model(rules, own) => {
                [vec![branchings(own).len()], vec![2; rules.len() + own.names(Role::Rule).count()]]
                    .concat()
            }
            Self::Own(own) => {
                let settings = own.mixes.settings.iter().map(|setting| setting.values.len());
                own.switches.iter().map(|_| 2).chain(settings).collect()
            }
        }
    }

    pub fn name_of(&self, dimension: usize, option: usize) -> String {
        match self {
            Self::Model(_, own) if dimension == 0 => {
                let words = branchings(own);
                format!("{} in place of {}", words[option], words[usize::from(option == 0)])
            }
            Self::Model(rules, own) => rule_words(rules, own)[dimension - 1].to_owned(),
            Self::Own(own) => match dimension.checked_sub(own.switches.len()) {
                None => own.switches[dimension].name.clone(),
                Some(setting) => {
                    let [chosen, other] = [option, usize::from(option == 0)]
                        .map(|value| own.mixes.assignment(setting, value));
                    format!("{chosen} in place of {other}")
                }
            },
        }
    }

    /// Each part of a point, by its dimension, with the point that lacks it.
    pub fn parts(&self, point: &Point) -> Vec<(usize, Point)> {
        let is_choice = |dimension: usize| match self {
            Self::Model(..) => dimension == 0,
            Self::Own(own) => dimension >= own.switches.len() && self.sizes()[dimension] > 1,
        };
        let present =
            (0..point.len()).filter(|&dimension| point[dimension] > 0 || is_choice(dimension));
        let lacking = |dimension| with(point, dimension, usize::from(point[dimension] == 0));
        present.map(|dimension| (dimension, lacking(dimension))).collect()
    }

    /// `None` if it has a rule without what that needs.
    pub fn variant(&self, point: &Point) -> Result<Option<Variant>> {
        match self {
            Self::Model(rules, own) => {
                let chosen = rule_words(rules, own).into_iter().zip(&point[1..]);
                let mut words = vec![branchings(own)[point[0]]];
                words.extend(chosen.filter(|(_, is_on)| **is_on == 1).map(|(word, _)| word));
                Ok(own.parse(&words.join("+")).ok())
            }
            Self::Own(own) => {
                let (switches, values) = point.split_at(own.switches.len());
                let set = switches.iter().rev().fold(0, |set, &is_on| set << 1 | is_on as u32);
                let mix = values
                    .iter()
                    .zip(&own.mixes.settings)
                    .fold(0, |mix, (value, setting)| mix * setting.values.len() + value);
                Ok(own.several(&[(set, mix)], !switches.is_empty(), true)?.pop())
            }
        }
    }

    /// Where the search starts. The first is likely to be decent on any puzzles.
    pub fn seeds(&self) -> Vec<Point> {
        let sizes = self.sizes();
        let Self::Model(rules, _) = self else {
            let every = sizes.iter().enumerate().try_fold(
                vec![vec![0; sizes.len()]],
                |all, (dimension, &size)| {
                    let more = all.iter().flat_map(|point| {
                        (0..size).rev().map(move |option| with(point, dimension, option))
                    });
                    Some(more.collect::<Vec<_>>()).filter(|more| more.len() <= MAX_SEEDS)
                },
            );
            return every.unwrap_or_else(|| {
                vec![sizes.iter().map(|size| size - 1).collect(), vec![0; sizes.len()]]
            });
        };
        // Some rules pay only together, so a walk by single steps would not reach them.
        let additions: [&[Rule]; 6] = [
            &[Rule::Alldiff],
            &[],
            &[Rule::Alldiff, Rule::Probe],
            &[Rule::Probe],
            &[Rule::HiddenPair],
            &[Rule::HiddenPair, Rule::Probe],
        ];
        let mut seeds = Vec::new();
        let for_parts = RuleSet::FOR_PARTS - RuleSet::of(&[Rule::Permutations]);
        for base in [
            RuleSet::SINGLES | RuleSet::LOCKED | for_parts,
            RuleSet::SINGLES | (for_parts - RuleSet::of(&[Rule::CommonPeers, Rule::Leftovers])),
        ] {
            for branching in [1, 0, 2] {
                for added in additions {
                    let chosen = base | RuleSet::of(added);
                    let mut point = vec![branching];
                    point.extend(rules.iter().map(|&rule| usize::from(chosen.contains(rule))));
                    point.resize(sizes.len(), 0);
                    seeds.push(point);
                }
            }
        }
        seeds
    }

    /// Those that differ in one dimension.
    pub fn neighbours(&self, point: &Point) -> Vec<Point> {
        let mut all = Vec::new();
        for (dimension, size) in self.sizes().into_iter().enumerate() {
            let others = (0..size).filter(|&option| option != point[dimension]);
            all.extend(others.map(|option| with(point, dimension, option)));
        }
        all
    }
}

fn branchings(own: &OwnSolver) -> Vec<&str> {
    BRANCHINGS.map(Branching::word).into_iter().chain(own.names(Role::Branching)).collect()
}

fn rule_words<'a>(rules: &[Rule], own: &'a OwnSolver) -> Vec<&'a str> {
    rules.iter().map(|rule| rule.word()).chain(own.names(Role::Rule)).collect()
}

fn with(point: &Point, dimension: usize, option: usize) -> Point {
    let mut changed = point.clone();
    changed[dimension] = option;
    changed
}
