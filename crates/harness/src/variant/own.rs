//! The user's solver as a template, from which switches, settings and revisions make variants.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use messages::error::{Result, bail};
use messages::words::{listed, printable};
use results::record::{Ablation, Build, BuildSource, Mixes, Role};
use solver::grid::members;

use super::UserFunction;
use super::ablation::{MAX_VARIANTS, choose_subsets};
use super::{Implementation, Variant, check_name, split_label};
use crate::builds::{Builder, OUT, Repository, fill};
use crate::outside::Outside;

pub(super) const GIT: &str = "git:";
const SWITCHES: &str = "switches";
/// Placeholders that have a meaning already.
const RESERVED: [&str; 5] = [OUT, SWITCHES, "input", "output", "puzzle"];
/// What `init` leaves for the user to fill in.
const BLANKS: [&str; 5] = ["<BUILD>", "<TARGET>", "<SOLVER>", "<KIND>", "<FUNCTION>"];
const MAX_OF_A_RANGE: usize = 12;
const MAX_RULES: usize = 8;
const MAX_SWITCHES: usize = 20;

#[derive(Clone)]
pub struct Switch {
    pub name: String,
    pub text: String,
}

#[derive(Clone, Default)]
pub struct OwnSolver {
    /// As `[LABEL=]SPEC`.
    solver: Option<String>,
    build: Option<String>,
    pub switches: Vec<Switch>,
    pub mixes: Mixes,
    /// Pruning rules and branchings, for variants of our model.
    pub functions: Vec<UserFunction>,
    /// Variants with one build share it.
    builders: Arc<Mutex<Vec<Arc<Builder>>>>,
}

impl OwnSolver {
    pub fn new(
        solver: Option<String>,
        build: Option<String>,
        switches: Vec<Switch>,
        mixes: Mixes,
    ) -> Result<Self> {
        let own = Self { solver, build, switches, mixes, ..Self::default() };
        own.check()?;
        Ok(own)
    }

    fn check(&self) -> Result<()> {
        let Some(solver) = &self.solver else {
            if self.build.is_some() || !self.switches.is_empty() || !self.mixes.is_empty() {
                bail!(
                    "--build, --switch and --with need --solver, to say what to run, such as --solver 'lib:{{out}}#solve'"
                );
            }
            return Ok(());
        };
        let switches: Vec<&str> = self.switches.iter().map(|switch| switch.name.as_str()).collect();
        let settings: Vec<&str> =
            self.mixes.settings.iter().map(|setting| setting.name.as_str()).collect();
        for (names, what) in [(&switches, "switch"), (&settings, "setting")] {
            for (at, name) in names.iter().enumerate() {
                check_name(name, &format!("{what}'s name"))?;
                if names[..at].contains(name) {
                    bail!("the {what} `{name}` is given twice");
                }
            }
        }
        if let Some(name) = settings.iter().find(|name| RESERVED.contains(name)) {
            bail!("`{name}` cannot be a setting's name, as `{{{name}}}` has a meaning already");
        }
        for setting in &self.mixes.settings {
            let values = &setting.values;
            if values.is_empty() || (1..values.len()).any(|at| values[..at].contains(&values[at])) {
                bail!("the setting `{}` needs one or more values, all different", setting.name);
            }
        }
        let build = self.build.as_deref().unwrap_or_default();
        let mut needed = settings.into_iter().chain((!switches.is_empty()).then_some(SWITCHES));
        if let Some(name) = needed.find(|name| !mentions(solver, name) && !mentions(build, name)) {
            bail!(
                "neither --build nor --solver has `{{{name}}}`, so every variant would be the same"
            );
        } else if mentions(solver, OUT) && !mentions(build, OUT) {
            bail!("--solver has `{{out}}`, so it needs a --build that writes to `{{out}}`");
        } else if switches.len() > MAX_SWITCHES || self.mixes.count() > MAX_VARIANTS {
            bail!(
                "the limits are {MAX_SWITCHES} switches, and {MAX_VARIANTS} combinations of settings"
            );
        }
        Ok(())
    }

    pub fn add_function(&mut self, function: UserFunction) -> Result<()> {
        function.check_name_is_free()?;
        if self.functions.iter().any(|known| known.name == function.name) {
            bail!("two rules or branchings are named `{}`", function.name);
        } else if self.names(function.role).count() == MAX_RULES {
            bail!("there can be up to {MAX_RULES} {}s of your own", function.role);
        }
        self.functions.push(function);
        Ok(())
    }

    /// Each is `NAME=PATH#SYMBOL`.
    pub fn with_functions(mut self, functions: &[(Role, String)]) -> Result<Self> {
        for (role, text) in functions {
            self.add_function(UserFunction::parse(text, *role)?)?;
        }
        Ok(self)
    }

    pub fn names(&self, role: Role) -> impl Iterator<Item = &str> {
        UserFunction::names(&self.functions, role)
    }

    pub fn is_given(&self) -> bool {
        self.solver.is_some()
    }

    /// As `Variant::parse`, but it also takes `[LABEL=]git:REV`.
    pub fn parse(&self, text: &str) -> Result<Variant> {
        let (label, spec) = split_label(text);
        match spec.strip_prefix(GIT).filter(|_| self.is_given()) {
            Some(".") => self.revision(spec, BuildSource::WorkingTree),
            Some(range) if range.contains("..") => {
                bail!("`{spec}` is several revisions, which only `run` takes, and with no label")
            }
            Some(revision) => {
                let commit = Repository::around(Path::new("."))?.commit(revision)?;
                self.revision(spec, BuildSource::Commit(commit))
            }
            None => return Variant::with_functions(text, &self.functions),
        }?
        .labelled(label)
    }

    /// As `parse`, but `git:A..B` gives A and the commits after it, or some that are spread evenly from A to B.
    pub fn parse_all(&self, texts: &[String]) -> Result<Vec<Variant>> {
        let mut variants = Vec::new();
        for text in texts {
            let Some(range) =
                text.strip_prefix(GIT).filter(|range| self.is_given() && range.contains(".."))
            else {
                variants.push(self.parse(text)?);
                continue;
            };
            let (start, first, later) = Repository::around(Path::new("."))?.range(range)?;
            variants.push(self.revision(&format!("{GIT}{start}"), BuildSource::Commit(first))?);
            let steps = later.len().min(MAX_OF_A_RANGE - 1);
            for commit in (1..=steps).map(|step| &later[step * later.len() / steps - 1]) {
                let name = format!("{GIT}{}", &commit[..8]);
                variants.push(self.revision(&name, BuildSource::Commit(commit.clone()))?);
            }
        }
        Ok(variants)
    }

    pub fn revision(&self, name: &str, source: BuildSource) -> Result<Variant> {
        let mut outside = self.outside(self.all_switches(), 0, source)?;
        outside.is_revision = true;
        Ok(variant(name, outside))
    }

    /// With every switch on, and the first value of each setting.
    pub fn whole(&self) -> Result<Variant> {
        let outside = self.outside(self.all_switches(), 0, BuildSource::InPlace)?;
        Ok(variant(self.label().unwrap_or("mine"), outside))
    }

    /// A variant for each of `self.mixes`.
    pub fn every_mix(&self) -> Result<Vec<Variant>> {
        let choices = Vec::from_iter((0..self.mixes.count()).map(|mix| (self.all_switches(), mix)));
        self.several(&choices, false, true)
    }

    pub fn ablation(&self, seed: u64) -> Result<(Vec<Variant>, Ablation)> {
        let names = self.switches.iter().map(|switch| switch.name.clone()).collect();
        let ablation = choose_subsets(self.name_of(0, 0, true, false), names, |_| true, seed);
        let choices = Vec::from_iter(ablation.subsets.iter().map(|&subset| (subset, 0)));
        Ok((self.several(&choices, true, false)?, Ablation { has_switches: true, ..ablation }))
    }

    /// Each choice is a set of switches, as bits, and a mix. The flags say what their names tell.
    pub fn several(
        &self,
        choices: &[(u32, usize)],
        names_switches: bool,
        names_mix: bool,
    ) -> Result<Vec<Variant>> {
        let source = self.source_of_several()?;
        let of_choice = |&(switches, mix): &(u32, usize)| {
            let name = self.name_of(switches, mix, names_switches, names_mix);
            Ok(variant(&name, self.outside(switches, mix, source.clone())?))
        };
        choices.iter().map(of_choice).collect()
    }

    /// Builds that do not write to `{out}` would overwrite one another, so each gets a copy of the tree.
    fn source_of_several(&self) -> Result<BuildSource> {
        let build = self.build.as_deref().unwrap_or_default();
        let varies = mentions(build, SWITCHES)
            || self.mixes.settings.iter().any(|setting| mentions(build, &setting.name));
        if !varies || self.solver.as_deref().is_some_and(|solver| mentions(solver, OUT)) {
            Ok(BuildSource::InPlace)
        } else if Repository::around(Path::new(".")).is_ok() {
            Ok(BuildSource::WorkingTree)
        } else {
            bail!(
                "the builds would overwrite one another; have --build write to `{{out}}`, and put `{{out}}` in --solver"
            )
        }
    }

    fn name_of(&self, switches: u32, mix: usize, names_switches: bool, names_mix: bool) -> String {
        let added: String =
            members(switches).map(|at| format!("+{}", self.switches[at].name)).collect();
        let set = names_switches.then(|| format!("{}{added}", self.label().unwrap_or("base")));
        let settings = (0..self.mixes.settings.len()).filter(|_| names_mix);
        let settings = settings.map(|at| self.mixes.assignment(at, self.mixes.value_in(mix, at)));
        set.into_iter().chain(settings).collect::<Vec<_>>().join(" ")
    }

    pub fn all_switches(&self) -> u32 {
        (1 << self.switches.len()) - 1
    }

    fn label(&self) -> Option<&str> {
        split_label(self.solver.as_deref()?).0
    }

    fn outside(&self, switches: u32, mix: usize, source: BuildSource) -> Result<Outside> {
        let Some((_, spec)) = self.solver.as_deref().map(split_label) else {
            bail!("this needs --solver, to say what to run, such as --solver 'lib:./mine.so#solve'")
        };
        let blanks = blanks_in(&[self.build.as_deref().unwrap_or_default(), spec]);
        if !blanks.is_empty() {
            bail!("fill in {} in dokubench.toml first; its comments say how", listed(blanks));
        }
        let value_of = |name: &str| {
            if name == SWITCHES {
                let texts = members(switches).map(|at| self.switches[at].text.as_str());
                return Some(Vec::from_iter(texts).join(" "));
            }
            let at = self.mixes.settings.iter().position(|setting| setting.name == name)?;
            Some(self.mixes.settings[at].values[self.mixes.value_in(mix, at)].clone())
        };
        let build =
            Build { command: self.build.as_deref().map(|build| fill(build, value_of)), source };
        let is_needed = build.command.is_some() || build.source != BuildSource::InPlace;
        let builder = is_needed.then(|| self.builder(build)).transpose()?;
        Outside::built(&fill(spec, value_of), builder)
    }

    fn builder(&self, build: Build) -> Result<Arc<Builder>> {
        let mut builders = self.builders.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = builders.iter().find(|known| known.build == build) {
            return Ok(known.clone());
        }
        let builder = Arc::new(Builder::new(build, Path::new("."))?);
        builders.push(builder.clone());
        Ok(builder)
    }
}

pub fn blanks_in(texts: &[&str]) -> Vec<&'static str> {
    BLANKS.into_iter().filter(|blank| texts.iter().any(|text| text.contains(blank))).collect()
}

fn variant(name: &str, outside: Outside) -> Variant {
    Variant { name: printable(name), implementation: Implementation::Outside(outside) }
}

fn mentions(template: &str, name: &str) -> bool {
    fill(template, |found| (found == name).then(String::new)) != template
}
