//! From a name to a solver.

mod ablation;
mod building;
mod extended;
mod nearest;
mod own;
mod pairs;
mod suite;
mod user_function;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use corpus::Source;
use messages::error::{Error, Result, bail};
use results::record::{Abilities, Build, Observed, Role, StoredVariant, Timing};
use solver::Stop;
use solver::engines::Engine;
use solver::grid::{BoxShape, Kind};
use solver::search::{Branching, MAX_SIDE_FOR_TEMPLATES, Model, NameError, Rule};

pub use ablation::design_ablation;
pub use building::build_all;
pub use extended::Extended;
pub use own::{OwnSolver, Switch, blanks_in};
pub use pairs::{own_steps, pairs};
pub use suite::{SUITES, TEXTBOOK, suite};
pub use user_function::UserFunction;

use crate::observer::{Label, Observer};
use crate::outside::{Outside, WorkerRequest, digest_of, spec_hint, starts_with_options};
use crate::timing::{BuiltIn, Runner};
use nearest::nearest_variant;

#[derive(Clone)]
pub struct Variant {
    pub name: String,
    pub implementation: Implementation,
}

#[derive(Clone)]
pub enum Implementation {
    Model(Model),
    Extended(Extended),
    Engine(Engine),
    Outside(Outside),
    /// A library user's own.
    Custom(Arc<dyn Fn() -> Box<dyn Runner> + Send + Sync>),
}

pub struct Words<'a> {
    pub model: Model,
    /// Ours or the user's.
    pub branching: &'a str,
    pub user_rules: Vec<&'a str>,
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
            && !nearest::is_from_a_textbook(spec)
        {
            let is_assignment = spec_hint(spec).is_none();
            let cure = if is_assignment { format!("cmd:env {text}") } else { typed };
            let why = if is_assignment { "; no shell runs it" } else { "" };
            bail!("`{spec}` is no built-in variant; for a solver of your own, write `{cure}`{why}");
        }
        Self::from(Implementation::parse(spec)?).labelled(label)
    }

    /// As `parse`, but the spec may name these rules and branchings too.
    pub fn with_functions(text: &str, functions: &[UserFunction]) -> Result<Self> {
        let (label, spec) = split_label(text);
        let known = functions.iter().cloned().chain([UserFunction::no_op()]);
        let named =
            Vec::from_iter(known.filter(|each| spec.split('+').any(|word| word == each.name)));
        if named.is_empty() || spec.contains(':') {
            return Self::parse(text);
        }
        let is_ours = |word: &&str| named.iter().all(|each| each.name != *word);
        let mut ours = Vec::from_iter(spec.split('+').filter(is_ours));
        for UserFunction { name, .. } in named.iter().filter(|each| each.role == Role::Branching) {
            let has_another = ours.iter().any(|word| Branching::named(word).is_some());
            if has_another || spec.split('+').next() != Some(name) {
                bail!(
                    "`{name}` is a branching, so it goes first and alone, as in `{name}+singles`"
                );
            }
            ours.insert(0, Branching::Mrv.word());
        }
        match Self::parse(&ours.join("+")).map(|variant| variant.model()) {
            Ok(Some(model)) => {
                Self::from(Implementation::Extended(Extended::new(model, named)?)).labelled(label)
            }
            Err(cause) if !ours.is_empty() => Err(cause),
            _ => bail!(
                "a rule goes with a branching and `singles`: type `mrv+singles+{}`",
                named[0].name
            ),
        }
    }

    fn labelled(self, label: Option<&str>) -> Result<Self> {
        label.into_iter().try_for_each(|label| check_name(label, "label"))?;
        Ok(Self { name: label.map_or(self.name, str::to_owned), ..self })
    }

    /// As `parse`, but it never starts a process.
    pub fn built_in(text: &str) -> Result<Self> {
        match Self::parse(text)? {
            Self { implementation: Implementation::Outside(_), .. } => {
                bail!("this takes a built-in variant, and `{text}` is an outside solver")
            }
            variant => Ok(variant),
        }
    }

    /// The variant that a run in `folder` stored.
    pub fn from_stored(stored: &StoredVariant, folder: &Path) -> Result<Self> {
        let rules = stored.user_rules.iter().map(|rule| UserFunction::from_stored(rule, folder));
        let parsed = match rules.collect::<Result<Vec<_>>>()? {
            none if none.is_empty() => Implementation::parse(&stored.spec),
            rules => {
                Self::with_functions(&stored.spec, &rules).map(|variant| variant.implementation)
            }
        };
        let implementation = match (&stored.launch, parsed) {
            (Some(launch), _) => {
                Implementation::Outside(Outside::from_launch(&stored.spec, launch, folder)?)
            }
            _ if stored.spec == Self::CUSTOM_SPEC => bail!("it is part of another program"),
            (None, parsed) => parsed?,
        };
        Ok(Self { name: stored.name.clone(), implementation })
    }

    /// A resumed run goes on with the formulas that it began with, whatever the default is now.
    pub fn keep_encoding_of(&mut self, stored: &StoredVariant) -> Result<()> {
        match (&mut self.implementation, stored.launched_sat_solver()) {
            (Implementation::Outside(outside), Some(launched)) if outside.spec() == stored.spec => {
                outside.take_encoding(launched)
            }
            _ => Ok(()),
        }
    }

    /// How a run in `folder` stores it.
    pub fn to_stored(&self, folder: &Path) -> Result<StoredVariant> {
        let user_rules = self.functions().iter().map(|rule| rule.to_stored(folder));
        Ok(StoredVariant {
            name: self.name.clone(),
            spec: self.implementation.spec(),
            abilities: self.abilities(),
            revision: match self.implementation {
                Implementation::Engine(engine) => Some(engine.revision()),
                _ => None,
            },
            launch: self.outside().map(|outside| outside.launch(folder)).transpose()?,
            user_rules: user_rules.collect::<Result<_>>()?,
            digest: self.digest(),
            observed: Observed::default(),
        })
    }

    pub fn model(&self) -> Option<Model> {
        if let Implementation::Model(model) = self.implementation { Some(model) } else { None }
    }

    pub fn extended(&self) -> Option<&Extended> {
        let Implementation::Extended(extended) = &self.implementation else { return None };
        Some(extended)
    }

    /// The user's rules and branching.
    fn functions(&self) -> &[UserFunction] {
        self.extended().map_or(&[], |extended| &extended.functions)
    }

    /// `None` unless it is a variant of the model.
    pub fn words(&self) -> Option<Words<'_>> {
        let model = self.model().or(self.extended().map(|extended| extended.model))?;
        let names = |role| UserFunction::names(self.functions(), role);
        Some(Words {
            model,
            branching: names(Role::Branching).next().unwrap_or(model.branching.word()),
            user_rules: names(Role::Rule).collect(),
        })
    }

    /// Whether it has a search of its own, which is not ours.
    pub fn is_foreign(&self) -> bool {
        matches!(self.implementation, Implementation::Outside(_) | Implementation::Custom(_))
    }

    /// The user's code that it would start, whatever name a stored run gives it.
    pub fn launched(&self) -> Vec<String> {
        let libraries = self.functions().iter().filter_map(UserFunction::library);
        libraries.chain(self.outside().map(Outside::launched)).collect()
    }

    /// The files of the user's code that it runs.
    pub fn files(&self) -> Vec<PathBuf> {
        let rules = self.functions().iter().filter_map(UserFunction::path);
        rules.chain(self.outside().into_iter().flat_map(Outside::files)).collect()
    }

    /// Of the user's code that it runs, if that is in files.
    pub fn digest(&self) -> Option<String> {
        if let Some(outside) = self.outside() {
            return Some(outside.digest());
        }
        let files = self.files();
        (!files.is_empty()).then(|| digest_of(&files, Path::new("."), None))
    }

    pub fn built_in_runner(&self) -> Option<BuiltIn> {
        match self.implementation {
            Implementation::Model(model) => Some(BuiltIn::model(model)),
            Implementation::Engine(engine) => Some(BuiltIn::engine(engine)),
            Implementation::Extended(_)
            | Implementation::Outside(_)
            | Implementation::Custom(_) => None,
        }
    }

    pub fn outside(&self) -> Option<&Outside> {
        let Implementation::Outside(outside) = &self.implementation else { return None };
        Some(outside)
    }

    fn build(&self) -> Option<&Build> {
        Some(&self.outside()?.builder()?.build)
    }

    pub fn is_revision(&self) -> bool {
        self.outside().is_some_and(|outside| outside.is_revision)
    }

    /// Whether it is a `cmd:` solver.
    pub fn is_program(&self) -> bool {
        self.outside().is_some_and(Outside::is_program)
    }

    pub fn is_built_in(&self) -> bool {
        matches!(self.implementation, Implementation::Model(_) | Implementation::Engine(_))
    }

    /// Its timing is the finest that it has on any kind. A run makes it coarser as it goes.
    pub fn abilities(&self) -> Abilities {
        match &self.implementation {
            Implementation::Engine(engine) => {
                let mut kinds = Kind::all().filter(|&kind| engine.takes(kind));
                let always_shares = kinds.all(|kind| engine.shares_work(kind));
                let timing = if always_shares { Timing::Shared } else { Timing::Each };
                Abilities { timing, ..Abilities::ALL }
            }
            Implementation::Outside(outside) => outside.abilities(),
            Implementation::Model(_) | Implementation::Extended(_) | Implementation::Custom(_) => {
                Abilities::ALL
            }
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
                let limit = match engine {
                    Engine::Lanes | Engine::Band if kind.side() != 9 => "takes only 9x9 puzzles",
                    Engine::Lanes | Engine::Band => "takes no regions, other units or cages",
                    _ => "cannot express a sum",
                };
                bail!("{name} {limit}, and {dataset} has {kind} puzzles; use auto")
            }
            _ if kind.side() > MAX_SIDE_FOR_TEMPLATES
                && self
                    .words()
                    .is_some_and(|words| words.model.rules.contains(Rule::Templates)) =>
            {
                bail!(
                    "the rule `templates` is for sides up to {MAX_SIDE_FOR_TEMPLATES}, and {dataset} has {kind} puzzles"
                )
            }
            _ => Ok(()),
        }
    }

    /// It must be called before `runner`, with the kinds of puzzle to come.
    pub fn prepare(&self, kinds: &[Kind], timeout: Duration, stop: &Stop) -> Result<()> {
        self.extended().map_or(Ok(()), |extended| extended.prepare(kinds, timeout, stop))?;
        let Some(outside) = self.outside() else { return Ok(()) };
        match outside.prepare(kinds, timeout, stop)? {
            None => Ok(()),
            Some(cause) => bail!("{} {cause}; auto can take them", self.name),
        }
    }

    /// It is an error if one of its runners was stopped by a fault of ours.
    pub fn observed(&self) -> Result<Observed> {
        let worker = self.outside().or_else(|| self.extended()?.worker());
        let mut observed = worker.map_or(Ok(Observed::default()), Outside::observed)?;
        observed
            .remarks
            .extend(self.extended().and_then(|extended| extended.remark.get().cloned()));
        Ok(observed)
    }

    /// Warns of what was seen of an outside solver.
    pub fn remark_to(&self, observer: &dyn Observer) -> Result<()> {
        let warn = |remark| observer.tell(Label::Warning, &format!("{}: {remark}", self.name));
        self.observed().map(|observed| observed.remarks.into_iter().for_each(warn))
    }

    /// A built-in variant gets a process of its own, of the dokubench that `program` starts.
    pub fn served_by(&self, program: Vec<OsString>, boxes: Option<BoxShape>) -> Self {
        if !self.is_built_in() {
            return self.clone();
        }
        let served =
            Outside::served_by(program, WorkerRequest::new(self.implementation.spec(), boxes));
        Self { name: self.name.clone(), implementation: Implementation::Outside(served) }
    }

    /// Whether all its instances are in this process. It must have been prepared.
    pub fn is_in_process(&self) -> bool {
        self.outside().or_else(|| self.extended()?.worker()).is_none()
    }

    /// A runner for one thread. `timeout` is for one puzzle, where the node cap does not bound its time.
    pub fn runner(&self, timeout: Duration) -> Box<dyn Runner> {
        match &self.implementation {
            &Implementation::Model(model) => Box::new(BuiltIn::model(model).with_timeout(timeout)),
            &Implementation::Engine(engine) => Box::new(BuiltIn::engine(engine)),
            Implementation::Extended(extended) => extended.runner(timeout),
            Implementation::Outside(outside) => outside.runner(timeout),
            Implementation::Custom(make) => make(),
        }
    }

    /// Adds it to a run's variants, unless it is there already.
    pub fn add_to(self, variants: &mut Vec<Self>) -> Result<()> {
        match variants.iter().find(|known| known.name == self.name) {
            None => variants.push(self),
            Some(known)
                if known.implementation.spec() == self.implementation.spec()
                    && known.build() == self.build()
                    && !matches!(self.implementation, Implementation::Custom(_)) => {}
            Some(_) => bail!("two different variants are both named `{}`", self.name),
        }
        Ok(())
    }
}

/// A gain between the vector board and the general search would be that of the search, and not of a rule.
pub fn put_on_one_search(variants: &mut [Variant], kinds: &[Kind]) {
    let needs_general =
        |variant: &Variant| variant.words().is_some_and(|words| !words.model.rules.fits_vectors());
    if variants.iter().any(needs_general) && kinds.iter().any(|kind| kind.fits_board()) {
        for variant in variants.iter_mut().filter(|variant| !needs_general(variant)) {
            if let Implementation::Model(model) | Implementation::Extended(Extended { model, .. }) =
                &mut variant.implementation
            {
                model.general = !model.rescan;
            }
        }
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

pub(crate) fn check_name(name: &str, what: &str) -> Result<()> {
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "_.-".contains(c)) {
        bail!("`{name}` cannot be a {what}: a {what} is letters, digits and _.-");
    }
    Ok(())
}

impl From<Implementation> for Variant {
    fn from(implementation: Implementation) -> Self {
        Self { name: messages::words::printable(&implementation.spec()), implementation }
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
            Self::Extended(extended) => extended.spec(),
            Self::Engine(engine) => engine.name().to_owned(),
            Self::Outside(outside) => outside.spec().to_owned(),
            Self::Custom(_) => Variant::CUSTOM_SPEC.to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_equals_sign_inside_a_command_is_no_label() {
        assert_eq!(Variant::parse("cmd:solve --mode=fast").unwrap().name, "cmd:solve --mode=fast");
        assert_eq!(Variant::parse("mine=cmd:solve --mode=fast").unwrap().name, "mine");
        assert!(Variant::parse("my label=mrv").is_err());
    }
}
