//! Variants of the model with rules or a branching of the user's own.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use messages::error::{Result, bail};
use results::record::Role;
use solver::Stop;
use solver::explain::NamedCode;
use solver::grid::{BoxShape, Kind};
use solver::search::{Model, RuleSet, UserCode};

use super::UserFunction;
use crate::outside::{Outside, WorkerRequest, own_program};
use crate::timing::{BuiltIn, Runner};

#[derive(Clone)]
pub struct Extended {
    /// Its branching means nothing if the user's takes its place.
    pub model: Model,
    /// At least one. A branching is last.
    pub functions: Vec<UserFunction>,
    /// The worker that searches with its C functions, once the shape of the boxes is known.
    worker: Arc<OnceLock<(Outside, Option<BoxShape>)>>,
    /// The first warning that checking it gave.
    pub remark: Arc<OnceLock<String>>,
}

impl Extended {
    pub fn new(model: Model, mut functions: Vec<UserFunction>) -> Result<Self> {
        functions.sort_by_key(|function| function.role);
        let extended = Self { model, functions, worker: Arc::default(), remark: Arc::default() };
        if !model.rules.includes(RuleSet::SINGLES) {
            let model = Model { rules: model.rules | RuleSet::SINGLES, rescan: false, ..model };
            let name = extended.functions[0].name.clone();
            bail!("`{name}` needs `singles`: type `{}`", Self { model, ..extended }.spec());
        }
        Ok(extended)
    }

    pub fn names(&self, role: Role) -> impl Iterator<Item = &str> {
        UserFunction::names(&self.functions, role)
    }

    pub fn spec(&self) -> String {
        let ours = self.model.to_string();
        let mut words = Vec::from_iter(ours.split('+').chain(self.names(Role::Rule)));
        words[0] = self.names(Role::Branching).next().unwrap_or(words[0]);
        words.join("+")
    }

    /// The libraries that it would load.
    fn libraries(&self) -> Vec<(Role, String)> {
        self.functions.iter().filter_map(|each| Some((each.role, each.library()?))).collect()
    }

    fn served(&self, boxes: Option<BoxShape>, checks_rules: bool) -> Outside {
        let request = WorkerRequest::new(self.spec(), boxes);
        let request = WorkerRequest { functions: self.libraries(), checks_rules, ..request };
        Outside::served_by(own_program(), request)
    }

    /// `None` if its rules are called in this process. It must have been prepared.
    pub fn rule_checking_worker(&self) -> Option<Outside> {
        self.worker.get().map(|&(_, boxes)| self.served(boxes, true))
    }

    pub fn prepare(&self, kinds: &[Kind], timeout: Duration, stop: &Stop) -> Result<()> {
        if self.libraries().is_empty() {
            return Ok(());
        }
        let boxes = kinds.iter().map(|kind| kind.boxes()).find(|boxes| !boxes.is_usual());
        // With no kinds it is only started: a rule that breaks a trial puzzle is caught on the real ones.
        let (worker, _) = self.worker.get_or_init(|| (self.served(boxes, false), boxes));
        worker.prepare(&[], timeout, stop).map(drop)
    }

    pub fn worker(&self) -> Option<&Outside> {
        self.worker.get().map(|(worker, _)| worker)
    }

    /// It must have been prepared.
    pub fn runner(&self, timeout: Duration) -> Box<dyn Runner> {
        match self.worker() {
            Some(worker) => worker.runner(timeout),
            None => self.runner_in_process(timeout).expect("only a library can fail to load"),
        }
    }

    pub fn runner_in_process(&self, timeout: Duration) -> Result<Box<dyn Runner>> {
        let code = UserCode::made_by(self.loaded()?.iter().map(|(_, maker)| maker));
        Ok(Box::new(BuiltIn::extended(self.model, code).with_timeout(timeout)))
    }

    pub fn loaded(&self) -> Result<Vec<NamedCode>> {
        self.functions.iter().map(|each| Ok((each.name.clone(), each.loaded()?))).collect()
    }
}
