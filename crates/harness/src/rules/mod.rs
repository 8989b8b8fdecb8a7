//! Variants of the model with pruning rules of the user's own.

mod audit;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use corpus::error::{Context, Error, Result, bail};
use results::explain::NamedRule;
use results::record::{NO_OP, StoredRule, paths};
use solver::Stop;
use solver::engines::Engine;
use solver::grid::{BoxShape, Kind, Layout};
use solver::search::{Branching, Model, Prune, RuleSet};

pub use audit::{Auditor, Findings, serve_audits};

use crate::outside::{LibraryRule, Outside, this_binary};
use crate::timing::{BuiltIn, Runner};
use crate::variant::check_name;

pub type MakeRule = Arc<dyn Fn() -> Box<dyn Prune> + Send + Sync>;

#[derive(Clone)]
pub struct UserRule {
    pub name: String,
    source: Source,
}

#[derive(Clone)]
enum Source {
    /// A C function. It may crash or hang, so it is called in a worker process.
    Library {
        path: PathBuf,
        symbol: String,
    },
    InProcess(MakeRule),
}

struct NoOp;

impl Prune for NoOp {
    fn prune(&mut self, candidates: &mut [u32], _: &Layout) -> bool {
        std::hint::black_box(candidates);
        true
    }
}

impl UserRule {
    /// Reads `NAME=PATH#SYMBOL`.
    pub fn parse(text: &str) -> Result<Self> {
        let parts =
            text.split_once('=').and_then(|(name, rest)| Some((name, rest.rsplit_once('#')?)));
        match parts.filter(|(_, (path, symbol))| !path.is_empty() && !symbol.is_empty()) {
            Some((name, (path, symbol))) => {
                Self::named(name, Source::Library { path: path.into(), symbol: symbol.to_owned() })
            }
            None => {
                bail!("`{text}` is no rule; write NAME=PATH#SYMBOL, such as sky=./sky.so#prune")
            }
        }
    }

    pub fn in_process(name: &str, make: MakeRule) -> Result<Self> {
        Self::named(name, Source::InProcess(make))
    }

    fn named(name: &str, source: Source) -> Result<Self> {
        check_name(name, "rule's name")?;
        let is_branching = Branching::ALL.iter().any(|branching| branching.word() == name);
        if is_branching
            || RuleSet::from_word(name).is_some()
            || Engine::named(name).is_some()
            || [NO_OP, Model::RESCAN, Model::GENERAL].contains(&name)
        {
            bail!("`{name}` is one of our words; give your rule another name, such as my-{name}");
        }
        Ok(Self { name: name.to_owned(), source })
    }

    pub fn no_op() -> Self {
        Self { name: NO_OP.to_owned(), source: Source::InProcess(Arc::new(|| Box::new(NoOp))) }
    }

    pub fn from_stored(StoredRule { name, library }: &StoredRule, folder: &Path) -> Result<Self> {
        match library {
            Some((path, symbol)) => Self::named(
                name,
                Source::Library { path: paths::resolve(folder, path), symbol: symbol.clone() },
            ),
            None if name == NO_OP => Ok(Self::no_op()),
            None => bail!("the rule {name} is part of another program"),
        }
    }

    pub fn to_stored(&self, folder: &Path) -> Result<StoredRule> {
        let library = match &self.source {
            Source::Library { path, symbol } => {
                Some((paths::relative(path, folder)?, symbol.clone()))
            }
            Source::InProcess(_) => None,
        };
        Ok(StoredRule { name: self.name.clone(), library })
    }

    /// A C function is loaded into this very process.
    fn loaded(&self) -> Result<MakeRule> {
        match &self.source {
            Source::InProcess(make) => Ok(make.clone()),
            Source::Library { path, symbol } => {
                let rule = LibraryRule::load(path, symbol).cannot("load", path)?;
                Ok(Arc::new(move || Box::new(rule.clone())))
            }
        }
    }

    fn flag(&self) -> Option<OsString> {
        let Source::Library { path, symbol } = &self.source else { return None };
        Some(
            [
                format!("--rule={}=", self.name).as_ref(),
                path.as_os_str(),
                format!("#{symbol}").as_ref(),
            ]
            .join("".as_ref()),
        )
    }
}

/// A variant of the model, and at least one rule of the user's.
#[derive(Clone)]
pub struct Extended {
    pub model: Model,
    pub rules: Vec<UserRule>,
    /// The worker that searches with its C functions, once the shape of the boxes is known.
    worker: Arc<OnceLock<(Outside, Option<BoxShape>)>>,
    /// The first warning that checking it gave.
    remark: Arc<Mutex<Option<String>>>,
}

impl Extended {
    pub fn new(model: Model, rules: Vec<UserRule>) -> Result<Self> {
        let extended = |model| Self {
            model,
            rules: rules.clone(),
            worker: Arc::default(),
            remark: Arc::default(),
        };
        if !model.rules.includes(RuleSet::SINGLES) {
            let instead =
                extended(Model { rules: model.rules | RuleSet::SINGLES, rescan: false, ..model });
            bail!("`{}` needs `singles`: type `{}`", rules[0].name, instead.spec());
        }
        Ok(extended(model))
    }

    pub fn spec(&self) -> String {
        self.rules.iter().fold(self.model.to_string(), |spec, rule| format!("{spec}+{}", rule.name))
    }

    /// The libraries that it would load.
    pub fn libraries(&self) -> Vec<String> {
        self.rules
            .iter()
            .filter_map(|rule| Some(rule.flag()?.to_string_lossy().into_owned()))
            .collect()
    }

    fn served(&self, boxes: Option<BoxShape>, flag: Option<&str>) -> Outside {
        let flags = self.rules.iter().filter_map(UserRule::flag).chain(flag.map(OsString::from));
        Outside::served_by(&this_binary(), &self.spec(), boxes, flags.collect())
    }

    pub fn prepare(&self, kinds: &[Kind], timeout: Duration, stop: &Stop) -> Result<()> {
        if self.libraries().is_empty() {
            return Ok(());
        }
        let boxes = kinds.iter().map(|kind| kind.boxes()).find(|boxes| !boxes.is_usual());
        // With no kinds it is only started: a rule that breaks a trial puzzle is caught on the real ones.
        self.worker
            .get_or_init(|| (self.served(boxes, None), boxes))
            .0
            .prepare(&[], timeout, stop)
            .map(drop)
    }

    pub fn worker(&self) -> Option<&Outside> {
        self.worker.get().map(|(worker, _)| worker)
    }

    /// It must have been prepared.
    pub fn runner(&self, timeout: Duration) -> Box<dyn Runner> {
        match self.worker() {
            Some(worker) => worker.runner(timeout),
            None => self.runner_in_process().expect("only a library can fail to load"),
        }
    }

    pub fn runner_in_process(&self) -> Result<Box<dyn Runner>> {
        let rules = self.loaded()?.iter().map(|(_, make)| make()).collect();
        Ok(Box::new(BuiltIn::of(Box::new(self.model.search(rules)))))
    }

    pub fn loaded(&self) -> Result<Vec<NamedRule>, Error> {
        let named = |rule: &UserRule| {
            let make = rule.loaded()?;
            Ok((rule.name.clone(), Box::new(move || make()) as Box<dyn Fn() -> _>))
        };
        self.rules.iter().map(named).collect()
    }

    pub fn remark(&self) -> Option<String> {
        self.remark.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}
