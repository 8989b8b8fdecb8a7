//! What a run set out to do: enough to repeat it, and to analyse it without knowing any solver.

use corpus::Selection;
use serde::{Deserialize, Serialize};
use solver::Limits;
use solver::engines::Engine;
use solver::grid::{BoxShape, Kind, PartSet, Symbols};
use solver::search::{Branching, Model};

use super::{Abilities, Mixes, Pair, Step, Timing, text};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredPlan {
    pub settings: Settings,
    pub variants: Vec<StoredVariant>,
    /// The rows of `payoff.csv`.
    pub pairs: Vec<Pair>,
    pub ablation: Option<Ablation>,
    /// The positions of the variants that are revisions of the user's solver.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub revisions: Vec<usize>,
    #[serde(default, skip_serializing_if = "Mixes::is_empty")]
    pub mixes: Mixes,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tuning: Option<Tuning>,
    /// The verdict in a sentence, if the run was kept from a duel.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub duel: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub max_solutions: u64,
    /// Zero is no cap.
    pub max_nodes: u64,
    #[serde(flatten)]
    pub selection: Selection,
    pub column: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none", with = "text::optional")]
    pub boxes: Option<BoxShape>,
    #[serde(default, skip_serializing_if = "Option::is_none", with = "text::optional")]
    pub symbols: Option<Symbols>,
    #[serde(default, skip_serializing_if = "PartSet::is_empty", with = "text")]
    pub constraints: PartSet,
    /// Columns or keys that hold no constraint.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ignored: Vec<String>,
    /// `clues`, `level`, or the name of a column.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    pub skip_bad: bool,
    pub per_puzzle: bool,
    pub count_rules: bool,
    /// Whether the leaderboard has nodes and dead ends, as a textbook's tables do.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub count_dead_ends: bool,
    pub timeout_ms: u64,
    /// Exactly this many passes. Otherwise the scheduler decides.
    pub repeat: Option<u32>,
    #[serde(default)]
    pub warmup_ms: u64,
    #[serde(default)]
    pub on_timeout: OnTimeout,
    /// Whether an outside solver's wrong answer is a miss, which is counted, and not a fault.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub count_misses: bool,
}

/// The status of a puzzle on which an outside solver timed out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OnTimeout {
    /// A fault, so that the exit is 1
    #[default]
    Failed,
    /// A result, as at the node cap
    Capped,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            max_solutions: 2,
            max_nodes: 100_000,
            selection: Selection::default(),
            column: None,
            boxes: None,
            symbols: None,
            constraints: PartSet::NONE,
            ignored: Vec::new(),
            by: None,
            skip_bad: false,
            per_puzzle: false,
            count_rules: false,
            count_dead_ends: false,
            timeout_ms: 10_000,
            repeat: None,
            warmup_ms: 0,
            on_timeout: OnTimeout::Failed,
            count_misses: false,
        }
    }
}

impl Settings {
    /// Thirty years, so that sums of time-outs cannot overflow.
    const LONGEST_TIMEOUT_MS: u64 = 1 << 40;

    /// Hard pencilmark puzzles take some hundred thousand nodes, and those are quick.
    pub fn fitted_to(self, kinds: &[Kind]) -> Self {
        let is_quick =
            kinds.contains(&Kind::Pencilmarks) && kinds.iter().all(|kind| kind.fits_board());
        Self { max_nodes: self.max_nodes * if is_quick { 10 } else { 1 }, ..self }
    }

    pub fn is_by_column(&self) -> bool {
        self.by.as_deref().is_some_and(|by| !matches!(by, "clues" | "level" | "braid"))
    }

    pub fn limits(&self) -> Limits {
        Limits::default().with_max_solutions(self.max_solutions).with_max_nodes(self.max_nodes)
    }

    pub fn timeout(&self) -> std::time::Duration {
        std::time::Duration::from_millis(self.timeout_ms.min(Self::LONGEST_TIMEOUT_MS))
    }

    pub fn warmup(&self) -> std::time::Duration {
        std::time::Duration::from_millis(self.warmup_ms)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredVariant {
    pub name: String,
    pub spec: String,
    #[serde(flatten)]
    pub abilities: Abilities,
    /// An engine's revision. The model's counts need none.
    pub revision: Option<u32>,
    /// How to start an outside solver.
    pub launch: Option<Launch>,
    /// The user's rules that its spec names, and then any branching of theirs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub user_rules: Vec<StoredRule>,
    /// Of the files that an outside solver or the user's rules were run from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
    #[serde(flatten)]
    pub observed: Observed,
}

/// What a function of the user's is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    #[default]
    Rule,
    Branching,
}

impl std::fmt::Display for Role {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(if *self == Self::Rule { "rule" } else { "branching" })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredRule {
    pub name: String,
    #[serde(default)]
    pub role: Role,
    /// A path relative to `run.json`, and a symbol. A rule in a Rust program has none.
    pub library: Option<(String, String)>,
}

/// How `tune` chose the run's first variant.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tuning {
    pub tried: u64,
    pub is_for_nodes: bool,
    pub parts: Vec<Part>,
}

/// A word, a switch or a setting of the first variant.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    pub name: String,
    pub without: Without,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Without {
    /// The position of the variant that lacks just that part.
    Variant(usize),
    /// That variant failed, or cost over so many times as much on the puzzles that were tuned on.
    TooCostly(u64),
    NotAllowed,
    /// There was no time to build or measure that variant.
    NotTried,
}

/// What was seen of an outside solver's processes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Observed {
    /// Where tallies have no `interference`, each batch's time includes it. Otherwise no time does.
    pub startup_ns: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub peak_memory_bytes: Option<u64>,
    /// Warnings, to follow its name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<String>,
}

impl Observed {
    /// Hundreds of shards may each have their own.
    const MAX_REMARKS: usize = 8;

    pub fn merge(&mut self, other: &Self) {
        self.startup_ns = self.startup_ns.into_iter().chain(other.startup_ns).min();
        self.peak_memory_bytes = self.peak_memory_bytes.max(other.peak_memory_bytes);
        let is_new = |remark: &&String| !self.remarks.contains(remark);
        let new: Vec<String> = other.remarks.iter().filter(is_new).cloned().collect();
        self.remarks.extend(new);
        self.remarks.truncate(Self::MAX_REMARKS);
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Launch {
    /// Relative to `run.json`.
    pub directory: String,
    /// With any relative path in it starting from `directory`.
    pub spec: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub build: Option<Build>,
}

/// How an outside solver is made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Build {
    /// For a shell, with `{out}` still in it.
    pub command: Option<String>,
    pub source: BuildSource,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum BuildSource {
    InPlace,
    /// A copy of the working tree, with its uncommitted changes.
    WorkingTree,
    Commit(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ablation {
    pub base: String,
    pub rules: Vec<String>,
    /// For each of the run's first variants, the `rules` that it adds to the base, as bits.
    pub subsets: Vec<u32>,
    /// The orders of adding the rules, if they were sampled. Otherwise every allowed order counts.
    pub orders: Option<Vec<Vec<usize>>>,
    /// Whether the `rules` are switches of the user's solver.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_switches: bool,
}

impl StoredPlan {
    /// The position of the variant that all others are compared with.
    pub fn reference(&self) -> usize {
        self.pairs.iter().rfind(|pair| pair.change == Step::Reference).map_or(0, |pair| pair.to)
    }

    /// Whether its first variants are the user's solver, with different switches or settings.
    pub fn varies_own_solver(&self) -> bool {
        !self.mixes.is_empty()
            || self.ablation.as_ref().is_some_and(|ablation| ablation.has_switches)
    }

    /// The first way in which the counts of `other` would not be those of this plan.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let settings = |plan: &Self| {
            let Settings {
                max_solutions,
                max_nodes,
                selection,
                column,
                boxes,
                symbols,
                constraints,
                ignored,
                by,
                skip_bad,
                per_puzzle,
                count_rules,
                count_dead_ends,
                timeout_ms: _,
                repeat: _,
                warmup_ms: _,
                on_timeout,
                count_misses,
            } = &plan.settings;
            let shown = |value: Option<String>| value.unwrap_or_else(|| "unset".to_owned());
            [
                ("--max-solutions", max_solutions.to_string()),
                ("--max-nodes", max_nodes.to_string()),
                ("--take", shown(selection.take.map(|n| n.to_string()))),
                ("--sample", shown(selection.sample.map(|n| n.to_string()))),
                ("--isomorphs", shown(selection.isomorphs.map(|n| n.to_string()))),
                ("--seed", selection.seed.to_string()),
                ("--shard", shown(selection.shard.map(|shard| shard.to_string()))),
                ("--column", shown(column.clone())),
                ("--box", shown(boxes.map(|boxes| boxes.to_string()))),
                ("--symbols", shown(symbols.map(|symbols| symbols.to_string()))),
                (
                    "--constraints",
                    shown((!constraints.is_empty()).then(|| constraints.to_string())),
                ),
                ("--ignore", shown((!ignored.is_empty()).then(|| ignored.join(",")))),
                ("--by", shown(by.clone())),
                ("--skip-bad", skip_bad.to_string()),
                ("--per-puzzle", per_puzzle.to_string()),
                ("--on-timeout", format!("{on_timeout:?}").to_lowercase()),
                ("--on-wrong", if *count_misses { "count" } else { "fault" }.to_owned()),
                ("the counting of dead ends", count_dead_ends.to_string()),
                ("the number of puzzles that were tuned on", selection.tuned_on.to_string()),
                ("--count-rules", count_rules.to_string()),
                ("the number of variants", plan.variants.len().to_string()),
            ]
        };
        let mut both = settings(self).into_iter().zip(settings(other));
        if let Some(((what, ours), (_, theirs))) = both.find(|(ours, theirs)| ours != theirs) {
            return Some(format!("{what} is {theirs}, not {ours}"));
        }
        for (ours, theirs) in self.variants.iter().zip(&other.variants) {
            if (&ours.name, &ours.spec) != (&theirs.name, &theirs.spec) {
                return Some(format!(
                    "it has the variant {} in place of {}",
                    theirs.typed(),
                    ours.typed()
                ));
            } else if ours.launched_sat_solver() != theirs.launched_sat_solver() {
                return Some(format!("{} has another encoding", theirs.name));
            }
        }
        let builds = |plan: &Self| {
            Vec::from_iter(plan.variants.iter().map(|variant| variant.build().cloned()))
        };
        if builds(self) != builds(other) {
            return Some("it has another --build, or another commit".to_owned());
        }
        if self.ablation != other.ablation {
            return Some("it has another ablation".to_owned());
        }
        (self.pairs != other.pairs)
            .then(|| "it has another --reference".to_owned())
            .or_else(|| self.build_difference(other))
    }

    /// A variant whose code is known to differ in `other`.
    pub fn build_difference(&self, other: &Self) -> Option<String> {
        self.variants.iter().zip(&other.variants).find_map(|(ours, theirs)| {
            let (before, now) = ours.digest.as_ref().zip(theirs.digest.as_ref())?;
            (before != now).then(|| {
                format!(
                    "it has another build of {}, with the digest {now} and not {before}",
                    ours.name
                )
            })
        })
    }
}

impl StoredVariant {
    pub fn model(&self) -> Option<Model> {
        self.spec.parse().ok().filter(|_| self.user_rules.is_empty())
    }

    /// Its model, less any rules of the user's, and with `mrv` for a branching of theirs.
    pub fn our_part(&self) -> Option<Model> {
        let is_ours = |word: &&str| self.user_rules.iter().all(|rule| rule.name != *word);
        let stand_in = self.users_branching().map(|_| Branching::Mrv.word());
        let ours = stand_in.into_iter().chain(self.spec.split('+').filter(is_ours));
        ours.collect::<Vec<_>>().join("+").parse().ok()
    }

    /// Whether it is there only to show what calling a user's function costs.
    pub fn is_control(&self) -> bool {
        self.user_rules.iter().any(|rule| rule.name == super::NO_OP)
    }

    pub fn users_branching(&self) -> Option<&str> {
        let last = self.user_rules.last().filter(|last| last.role == Role::Branching)?;
        Some(&last.name)
    }

    /// Whether it is a program or a function of someone else's, with a search of its own.
    pub fn is_foreign(&self) -> bool {
        self.model().is_none() && self.engine().is_none() && self.user_rules.is_empty()
    }

    /// For a `sat:` solver, a spec that names its encoding.
    pub fn launched_sat_solver(&self) -> Option<&str> {
        self.launch
            .as_ref()
            .map(|launch| launch.spec.as_str())
            .filter(|spec| spec.starts_with("sat"))
    }

    pub fn build(&self) -> Option<&Build> {
        self.launch.as_ref()?.build.as_ref()
    }

    pub fn engine(&self) -> Option<Engine> {
        Engine::named(&self.spec)
    }

    /// Takes in how it was timed on more puzzles. The coarsest timing describes them all.
    pub fn add_timing(&mut self, timing: Timing) {
        self.abilities.timing = self.abilities.timing.max(timing);
    }

    /// As it would follow `-v`.
    pub fn typed(&self) -> String {
        if self.name == self.spec {
            self.spec.clone()
        } else {
            format!("{}={}", self.name, self.spec)
        }
    }
}
