//! From a name to a solver.

mod ablation;
mod own;
mod pairs;
mod suite;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use corpus::Source;
use corpus::error::{Error, Result, bail, nearest};
use results::record::{Abilities, Build, Observed, StoredVariant, Timing};
use solver::Stop;
use solver::engines::Engine;
use solver::grid::Kind;
use solver::search::{Branching, Model, NameError, RuleSet};

pub use ablation::design_ablation;
pub use own::{OwnSolver, Switch};
pub use pairs::{own_steps, pairs};
pub use suite::{SUITES, suite};

use crate::outside::{Outside, spec_hint, starts_with_options};
use crate::timing::{BuiltIn, Runner};

#[derive(Clone)]
pub struct Variant {
    pub name: String,
    pub implementation: Implementation,
}

#[derive(Clone)]
pub enum Implementation {
    Model(Model),
    Engine(Engine),
    Outside(Outside),
    /// A library user's own.
    Custom {
        make: Arc<dyn Fn() -> Box<dyn Runner> + Send + Sync>,
        takes_any: bool,
    },
}

impl Variant {
    const CUSTOM_SPEC: &str = "custom";

    /// Reads `[LABEL=]SPEC`.
    pub fn parse(text: &str) -> Result<Self> {
        let (label, spec) = split_label(text);
        if spec.starts_with(own::GIT) {
            bail!(
                "`{spec}` needs --solver, to say what to run in that revision, and perhaps --build"
            );
        }
        if let Some(typed) =
            spec_hint(spec).or_else(|| label.and(spec_hint(spec.split_once(' ')?.1)))
            && !spec.contains(':')
            && Implementation::parse(spec).is_err()
        {
            let is_assignment = spec_hint(spec).is_none();
            let cure = if is_assignment { format!("cmd:env {text}") } else { typed };
            let why = if is_assignment { "; no shell runs it" } else { "" };
            bail!("`{spec}` is no built-in variant; for a solver of your own, write `{cure}`{why}");
        }
        Self::from(Implementation::parse(spec)?).labelled(label)
    }

    fn labelled(self, label: Option<&str>) -> Result<Self> {
        label.into_iter().try_for_each(|label| check_name(label, "label"))?;
        Ok(Self { name: label.map_or(self.name, str::to_owned), ..self })
    }

    /// As `parse`, but it never starts a process.
    pub fn built_in(text: &str) -> Result<Self> {
        match Self::parse(text)? {
            Self { implementation: Implementation::Outside(_), .. } => {
                bail!("`{text}` needs the dokubench program; in Rust, implement `Solver` instead")
            }
            variant => Ok(variant),
        }
    }

    /// The variant that a run in `folder` stored.
    pub fn from_stored(stored: &StoredVariant, folder: &Path) -> Result<Self> {
        let implementation = match (&stored.launch, Implementation::parse(&stored.spec)) {
            (Some(launch), _) => {
                Implementation::Outside(Outside::from_launch(&stored.spec, launch, folder)?)
            }
            _ if stored.spec == Self::CUSTOM_SPEC => bail!("it is part of another program"),
            (None, parsed) => parsed?,
        };
        Ok(Self { name: stored.name.clone(), implementation })
    }

    /// How a run in `folder` stores it.
    pub fn to_stored(&self, folder: &Path) -> Result<StoredVariant> {
        Ok(StoredVariant {
            name: self.name.clone(),
            spec: self.implementation.spec(),
            abilities: self.abilities(),
            revision: if let Implementation::Engine(engine) = self.implementation {
                Some(engine.revision())
            } else {
                None
            },
            launch: self.outside().map(|outside| outside.launch(folder)).transpose()?,
            observed: Observed::default(),
        })
    }

    pub fn model(&self) -> Option<Model> {
        if let Implementation::Model(model) = self.implementation { Some(model) } else { None }
    }

    pub fn built_in_runner(&self) -> Option<BuiltIn> {
        match self.implementation {
            Implementation::Model(model) => Some(BuiltIn::model(model)),
            Implementation::Engine(engine) => Some(BuiltIn::engine(engine)),
            Implementation::Outside(_) | Implementation::Custom { .. } => None,
        }
    }

    pub fn outside(&self) -> Option<&Outside> {
        if let Implementation::Outside(outside) = &self.implementation {
            Some(outside)
        } else {
            None
        }
    }

    fn build(&self) -> Option<&Build> {
        Some(&self.outside()?.builder()?.build)
    }

    pub fn is_built_in(&self) -> bool {
        matches!(self.implementation, Implementation::Model(_) | Implementation::Engine(_))
    }

    /// Its timing is the finest that it has on any kind. A run makes it coarser as it goes.
    pub fn abilities(&self) -> Abilities {
        match &self.implementation {
            Implementation::Engine(engine) => {
                let mut kinds = Kind::all().filter(|&kind| engine.takes(kind));
                let timing = if kinds.all(|kind| engine.shares_work(kind)) {
                    Timing::Shared
                } else {
                    Timing::Each
                };
                Abilities { timing, ..Abilities::ALL }
            }
            Implementation::Outside(outside) => outside.abilities(),
            Implementation::Model(_) | Implementation::Custom { .. } => Abilities::ALL,
        }
    }

    /// Refuses a dataset that it cannot take. What an outside solver takes shows in `prepare`.
    pub fn check_takes(&self, sources: &[Source], kinds: &[Kind]) -> Result<()> {
        sources
            .iter()
            .zip(kinds)
            .try_for_each(|(source, &kind)| self.check_takes_kind(&source.name, kind))
    }

    pub fn check_takes_kind(&self, dataset: &str, kind: Kind) -> Result<()> {
        let name = &self.name;
        match self.implementation {
            Implementation::Engine(engine) if !engine.takes(kind) => {
                bail!("{name} takes only 9x9 puzzles, and {dataset} has {kind} puzzles; use auto")
            }
            Implementation::Custom { takes_any: false, .. } if !kind.is_classic() => bail!(
                "{name} takes only classic 9x9 puzzles, and {dataset} has {kind} puzzles; \
                     implement `AnySolver`, and add it with `Plan::any_solver`"
            ),
            _ => Ok(()),
        }
    }

    /// It must be called before `runner`, with the kinds of puzzle to come.
    pub fn prepare(&self, kinds: &[Kind], timeout: Duration, stop: &Stop) -> Result<()> {
        let Some(outside) = self.outside() else { return Ok(()) };
        match outside.prepare(kinds, timeout, stop)? {
            None => Ok(()),
            Some(kind) => bail!(
                "{} cannot take {kind} puzzles: it solves a trivial 9x9 puzzle, but no trivial \
                 {kind} one; auto can",
                self.name
            ),
        }
    }

    /// It is an error if one of its runners was stopped by a fault of ours.
    pub fn observed(&self) -> Result<Observed> {
        self.outside().map_or(Ok(Observed::default()), Outside::observed)
    }

    /// A runner for one thread. `timeout` is for one puzzle of an outside solver.
    pub fn runner(&self, timeout: Duration) -> Box<dyn Runner> {
        match &self.implementation {
            &Implementation::Model(model) => Box::new(BuiltIn::model(model)),
            &Implementation::Engine(engine) => Box::new(BuiltIn::engine(engine)),
            Implementation::Outside(outside) => outside.runner(timeout),
            Implementation::Custom { make, .. } => make(),
        }
    }

    /// Adds it to a run's variants, unless it is there already.
    pub fn add_to(self, variants: &mut Vec<Self>) -> Result<()> {
        match variants.iter().find(|known| known.name == self.name) {
            None => variants.push(self),
            Some(known)
                if known.implementation.spec() == self.implementation.spec()
                    && known.build() == self.build()
                    && !matches!(self.implementation, Implementation::Custom { .. }) => {}
            Some(_) => bail!("two different variants are both named `{}`", self.name),
        }
        Ok(())
    }
}

fn split_label(text: &str) -> (Option<&str>, &str) {
    match text.split_once('=') {
        Some((label, spec)) if !label.contains(':') && !starts_with_options(text) => {
            (Some(label), spec)
        }
        _ => (None, text),
    }
}

fn check_name(name: &str, what: &str) -> Result<()> {
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "_.-".contains(c)) {
        bail!("`{name}` cannot be a {what}: a {what} is letters, digits and _.-");
    }
    Ok(())
}

impl From<Implementation> for Variant {
    fn from(implementation: Implementation) -> Self {
        Self { name: corpus::words::printable(&implementation.spec()), implementation }
    }
}

impl Implementation {
    fn parse(spec: &str) -> Result<Self> {
        if let Some(outside) = Outside::parse(spec)? {
            return Ok(Self::Outside(outside));
        }
        if let Some(engine) = Engine::named(spec) {
            return Ok(Self::Engine(engine));
        }
        spec.parse().map(Self::Model).map_err(|cause| match cause {
            NameError::NoBranching(_) | NameError::NoRule(_) => {
                let nearest = nearest_variant(spec)
                    .map(|name| format!("; the nearest valid name is `{name}`"));
                Error::new(format_args!(
                    "unknown variant `{spec}`: {cause}{} (see `dokubench list`)",
                    nearest.unwrap_or_default()
                ))
            }
            _ => Error::new(format_args!("the variant `{spec}` is not allowed: {cause}")),
        })
    }

    pub fn spec(&self) -> String {
        match self {
            Self::Model(model) => model.to_string(),
            Self::Engine(engine) => engine.name().to_owned(),
            Self::Outside(outside) => outside.spec().to_owned(),
            Self::Custom { .. } => Variant::CUSTOM_SPEC.to_owned(),
        }
    }
}

/// Mends each word, and then the whole. `None` if any word is like none of ours.
fn nearest_variant(spec: &str) -> Option<String> {
    let rules = || RuleSet::vocabulary().map(|(word, _)| word).chain([Model::RESCAN]);
    let branchings = Branching::ALL.map(Branching::word);
    let everything = || rules().chain(branchings).chain(Engine::ALL.map(Engine::name));
    let words: Vec<&str> = spec
        .split(['+', ',', ' '])
        .map(|word| nearest(word, everything()))
        .collect::<Option<_>>()?;
    if let Some(engine) = Engine::ALL.iter().find(|engine| words[0] == engine.name()) {
        return Some(engine.name().to_owned());
    }
    let branching = words.iter().find(|word| branchings.contains(word)).unwrap_or(&"mrv");
    let rules = words.iter().filter(|word| rules().any(|rule| rule == **word));
    match rules.fold(branching.to_string(), |name, word| name + "+" + word).parse::<Model>() {
        Ok(model) | Err(NameError::NeedsSingles { instead: model, .. }) => Some(model.to_string()),
        Err(_) => Some(branching.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_name_is_valid() {
        let typed = ["mvr+singels", "lane", "singles+locked", "mrv+xwing", "hidden+first"];
        let found = typed.map(|name| nearest_variant(name).unwrap());
        assert_eq!(
            found,
            ["mrv+singles", "lanes", "mrv+singles+locked", "mrv+singles+x-wing", "first+hidden"]
        );
        assert!(found.iter().all(|name| Variant::parse(name).is_ok()));
        assert_eq!(["main", "HEAD", ""].map(nearest_variant), [None, None, None]);
    }

    #[test]
    fn an_equals_sign_inside_a_command_is_no_label() {
        assert_eq!(Variant::parse("cmd:solve --mode=fast").unwrap().name, "cmd:solve --mode=fast");
        assert_eq!(Variant::parse("mine=cmd:solve --mode=fast").unwrap().name, "mine");
        assert!(Variant::parse("my label=mrv").is_err());
    }
}
