//! The flags that describe the user's own solver, and building it.

use corpus::error::{Error, Result};
use harness::builds::Builder;
use harness::variant::{OwnSolver, Switch, Variant};
use results::record::{Mixes, Setting};
use solver::Stop;

use super::config::Config;
use super::console;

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
    pub rules: Vec<String>,
}

impl RuleFlags {
    pub fn alone(&self) -> Result<OwnSolver> {
        OwnSolver::default().with_rules(&self.rules)
    }
}

impl OwnFlags {
    /// Another `--solver` than the file's takes nothing else from the file.
    pub fn over(&self, config: &Config) -> Result<OwnSolver> {
        let rules =
            if self.rules.rules.is_empty() { config.rules()? } else { self.rules.rules.clone() };
        let nothing = Config::default();
        let config =
            if self.solver.is_some() && config.solver.is_some() && self.solver != config.solver {
                &nothing
            } else {
                config
            };
        OwnSolver::new(
            self.solver.clone().or(config.solver.clone()),
            self.build.clone().or(config.build.clone()),
            if self.switches.is_empty() { config.switches()? } else { self.switches.clone() },
            Mixes {
                settings: if self.settings.is_empty() {
                    config.settings()?
                } else {
                    self.settings.clone()
                },
            },
        )?
        .with_rules(&rules)
    }

    /// For a command that takes one value of each setting.
    pub fn unvaried(&self, config: &Config) -> Result<OwnSolver> {
        match self.settings.iter().find(|setting| setting.values.len() > 1) {
            Some(Setting { name, .. }) => Err(Error::new(format_args!(
                "--with {name} can have only one value here; `run` compares several, without git: revisions or --switch"
            ))),
            None => self.over(config),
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

/// Makes every build that is not made yet, and says which it is at.
pub fn build_all<'a>(variants: impl IntoIterator<Item = &'a Variant>, stop: &Stop) -> Result<()> {
    let mut waiting: Vec<(&String, &Builder)> = Vec::new();
    for variant in variants {
        let builder = variant
            .outside()
            .and_then(|outside| outside.builder())
            .filter(|builder| !builder.is_done());
        if let Some(builder) = builder
            .filter(|&builder| waiting.iter().all(|&(_, known)| !std::ptr::eq(known, builder)))
        {
            waiting.push((&variant.name, builder));
        }
    }
    for (at, (name, builder)) in waiting.iter().enumerate() {
        let position = if waiting.len() > 1 {
            format!(" ({} of {})", at + 1, waiting.len())
        } else {
            String::new()
        };
        console::say("building", &format!("{name}{position}"));
        builder
            .ensure(stop)
            .map_err(|cause| Error::new(format_args!("cannot build {name}: {cause}")))?;
    }
    Ok(())
}
