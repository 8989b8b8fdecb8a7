//! A pruning rule or a branching of the user's own.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use messages::error::{Context, Result, bail};
use results::record::{NO_OP, Role, StoredRule};
use solver::engines::Engine;
use solver::grid::Layout;
use solver::search::{Branching, Maker, Model, Prune, RuleSet};

use super::check_name;
use crate::files::paths;
use crate::outside::load_function;

#[derive(Clone)]
pub struct UserFunction {
    pub name: String,
    pub role: Role,
    source: Source,
}

#[derive(Clone)]
enum Source {
    /// A C function. It may crash or hang, so it is called in a worker process.
    Library {
        path: PathBuf,
        symbol: String,
    },
    InProcess(Maker),
}

struct NoOp;

impl Prune for NoOp {
    fn prune(&mut self, candidates: &mut [u32], _: &Layout) -> bool {
        std::hint::black_box(candidates);
        true
    }
}

impl UserFunction {
    /// Reads `NAME=PATH#SYMBOL`.
    pub fn parse(text: &str, role: Role) -> Result<Self> {
        let parts =
            text.split_once('=').and_then(|(name, rest)| Some((name, rest.rsplit_once('#')?)));
        let Some((name, (path, symbol))) =
            parts.filter(|(_, (path, symbol))| !path.is_empty() && !symbol.is_empty())
        else {
            let usual = if role == Role::Rule { "prune" } else { "branch" };
            bail!("`{text}` is no {role}; write NAME=PATH#SYMBOL, such as mine=./mine.so#{usual}")
        };
        let source = Source::Library { path: path.into(), symbol: symbol.to_owned() };
        check_name(name, &format!("{role}'s name"))?;
        Ok(Self { name: name.to_owned(), role, source })
    }

    pub fn in_process(name: &str, maker: Maker) -> Result<Self> {
        let role = if matches!(maker, Maker::Rule(_)) { Role::Rule } else { Role::Branching };
        check_name(name, &format!("{role}'s name"))?;
        Ok(Self { name: name.to_owned(), role, source: Source::InProcess(maker) })
    }

    /// Of those that have this role.
    pub(super) fn names(all: &[Self], role: Role) -> impl Iterator<Item = &str> + Clone {
        all.iter().filter(move |each| each.role == role).map(|each| each.name.as_str())
    }

    /// A stored run is not asked this, as a word may have become ours since.
    pub(super) fn check_name_is_free(&self) -> Result<()> {
        let Self { name, role, .. } = self;
        if Branching::named(name).is_some()
            || RuleSet::from_word(name).is_some()
            || Engine::named(name).is_some()
            || [NO_OP, Model::RESCAN, Model::GENERAL].contains(&name.as_str())
        {
            bail!("`{name}` is one of our words; give your {role} another name, such as my-{name}");
        }
        Ok(())
    }

    pub fn no_op() -> Self {
        let source = Source::InProcess(Maker::Rule(Arc::new(|| Box::new(NoOp))));
        Self { name: NO_OP.to_owned(), role: Role::Rule, source }
    }

    pub fn from_stored(
        StoredRule { name, role, library }: &StoredRule,
        folder: &Path,
    ) -> Result<Self> {
        let source = match library {
            Some((path, symbol)) => {
                Source::Library { path: paths::resolve(folder, path), symbol: symbol.clone() }
            }
            None if name == NO_OP => return Ok(Self::no_op()),
            None => bail!("the {role} {name} is part of another program"),
        };
        Ok(Self { name: name.clone(), role: *role, source })
    }

    pub fn to_stored(&self, folder: &Path) -> Result<StoredRule> {
        let library = match &self.source {
            Source::Library { path, symbol } => {
                Some((paths::relative(path, folder)?, symbol.clone()))
            }
            Source::InProcess(_) => None,
        };
        Ok(StoredRule { name: self.name.clone(), role: self.role, library })
    }

    pub fn path(&self) -> Option<PathBuf> {
        if let Source::Library { path, .. } = &self.source { Some(path.clone()) } else { None }
    }

    /// A C function is loaded into this very process.
    pub(super) fn loaded(&self) -> Result<Maker> {
        match &self.source {
            Source::InProcess(maker) => Ok(maker.clone()),
            Source::Library { path, symbol } => {
                load_function(path, symbol, self.role).cannot("load", path)
            }
        }
    }

    /// A C function, as it was given.
    pub(super) fn library(&self) -> Option<String> {
        let Source::Library { path, symbol } = &self.source else { return None };
        Some(format!("{}={}#{symbol}", self.name, path.display()))
    }
}
