//! The flags that describe the user's own solver.

use commands::{Label, Observer};
use harness::variant::{OwnSolver, Switch};
use messages::error::{Result, bail};
use results::record::{Mixes, Role, Setting};

use super::config::Config;

#[derive(clap::Args)]
#[command(next_help_heading = "Your own solver")]
pub struct OwnFlags {
    /// Your solver, as cmd:, lib:, worker: or sat:; git:REV then names it at that revision
    #[arg(long, value_name = "[LABEL=]SPEC")]
    pub solver: Option<String>,
    /// A shell command that makes it; {out} is a path for that build alone
    #[arg(long, value_name = "COMMAND")]
    build: Option<String>,
    /// A switch to credit; while it is on, TEXT is part of {switches}; repeatable
    #[arg(long = "switch", value_name = "NAME=TEXT", value_parser = switch)]
    pub switches: Vec<Switch>,
    /// The values to try for {NAME}; repeatable, for every combination
    #[arg(long = "with", value_name = "NAME=A,B", value_parser = setting)]
    pub settings: Vec<Setting>,
    #[command(flatten)]
    pub rules: RuleFlags,
}

#[derive(clap::Args)]
pub struct RuleFlags {
    /// A pruning rule of your own, as a C function; NAME then works as our rules' names do; repeatable
    #[arg(long = "rule", id = "rule", value_name = "NAME=PATH#SYMBOL")]
    rules: Vec<String>,
    /// A branching of your own, as a C function; NAME then works as mrv does; repeatable
    #[arg(long = "branch", value_name = "NAME=PATH#SYMBOL")]
    branchings: Vec<String>,
}

impl RuleFlags {
    /// Each flag replaces its table of the file.
    pub fn over(&self, config: &Config) -> Result<Vec<(Role, String)>> {
        let mut all = Vec::new();
        for (role, typed) in [(Role::Rule, &self.rules), (Role::Branching, &self.branchings)] {
            let texts = if typed.is_empty() { config.functions(role)? } else { typed.clone() };
            all.extend(texts.into_iter().map(|text| (role, text)));
        }
        Ok(all)
    }

    pub fn alone(&self) -> Result<OwnSolver> {
        OwnSolver::default().with_functions(&self.over(&Config::default())?)
    }

    pub fn is_empty(&self) -> bool {
        self.rules.is_empty() && self.branchings.is_empty()
    }
}

impl OwnFlags {
    /// Another `--solver` than the file's takes nothing else from the file.
    pub fn over(&self, config: &Config, observer: &dyn Observer) -> Result<OwnSolver> {
        let functions = self.rules.over(config)?;
        let nothing = Config::default();
        let is_another = self.solver.is_some() && self.solver != config.solver;
        if is_another && config.build.is_some() && self.build.is_none() {
            observer.tell(
                Label::Note,
                "the file's build is for its own solver, so it is not run; --build gives one",
            );
        }
        let config = if is_another { &nothing } else { config };
        let solver = self.solver.clone().or(config.solver.clone());
        let build = self.build.clone().or(config.build.clone());
        let switches =
            if self.switches.is_empty() { config.switches()? } else { self.switches.clone() };
        let settings =
            if self.settings.is_empty() { config.settings()? } else { self.settings.clone() };
        OwnSolver::new(solver, build, switches, Mixes { settings })?.with_functions(&functions)
    }

    /// For a command that takes one value of each setting.
    pub fn unvaried(&self, config: &Config, observer: &dyn Observer) -> Result<OwnSolver> {
        self.check_unvaried().and_then(|()| self.over(config, observer))
    }

    pub fn check_unvaried(&self) -> Result<()> {
        match self.settings.iter().find(|setting| setting.values.len() > 1) {
            Some(Setting { name, .. }) => bail!(
                "--with {name} can have only one value here; `run` compares several, without git: revisions or --switch"
            ),
            None => Ok(()),
        }
    }
}

fn switch(text: &str) -> Result<Switch, &'static str> {
    let (name, text) =
        text.split_once('=').ok_or("a switch is NAME=TEXT, such as hidden=-DHIDDEN")?;
    Ok(Switch { name: name.to_owned(), text: text.to_owned() })
}

fn setting(text: &str) -> Result<Setting, &'static str> {
    let (name, values) =
        text.split_once('=').ok_or("a setting is NAME=A,B, such as cc=gcc,clang")?;
    Ok(Setting { name: name.to_owned(), values: values.split(',').map(str::to_owned).collect() })
}
