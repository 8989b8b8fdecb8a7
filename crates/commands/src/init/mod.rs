//! `init`: a `dokubench.toml` and a GitHub workflow for the solver in the working directory.

mod recipes;

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use messages::error::{Context, Result, bail};
use messages::words::printable;

use crate::{CONFIG_FILE, Observer};
use recipes::Recipe;

const WORKFLOW_FILE: &str = ".github/workflows/dokubench.yml";
/// The name of a library ends differently on each system, so CI uses this one.
const RUNNER: &str = if cfg!(target_os = "macos") { "macos-latest" } else { "ubuntu-latest" };

pub struct Options {
    /// The GitHub user or organisation whose copy of dokubench the workflow uses.
    pub owner: Option<String>,
}

pub struct Written {
    /// The settings and the workflow, each with whether it is new. A file that exists is kept.
    pub files: [(PathBuf, bool); 2],
    /// What the user must fill in, in new settings.
    pub blanks: Vec<&'static str>,
}

pub fn init(options: &Options, observer: &dyn Observer) -> Result<Written> {
    let here = std::env::current_dir().cannot("find", Path::new("."))?;
    // GitHub reads workflows only at the root of a repository.
    let root = here.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&here);
    let folder = here.strip_prefix(root).cannot("place", &here)?;
    let workflow_path = PathBuf::from_iter(folder.iter().map(|_| "..").chain([WORKFLOW_FILE]));
    let workflow = workflow(options.owner.as_deref().unwrap_or("OWNER"), folder)?;

    let recipes = recipes::for_folder(&here, observer);
    let chosen = if let [only] = &recipes[..] { only } else { &Recipe::blank() };
    let config =
        format!(include_str!("config.toml"), choices = choices(&recipes), keys = keys(chosen, ""));

    let are_new = [create(Path::new(CONFIG_FILE), &config)?, create(&workflow_path, &workflow)?];
    if are_new == [false, false] {
        bail!(
            "{CONFIG_FILE} and {} exist already; remove the one that you want anew",
            workflow_path.display()
        );
    }
    let blanks = harness::variant::blanks_in(&[&chosen.build, &chosen.solver]);
    Ok(Written { files: [(CONFIG_FILE.into(), are_new[0]), (workflow_path, are_new[1])], blanks })
}

/// Makes the file unless its name is taken. It returns whether it did.
fn create(path: &Path, text: &str) -> Result<bool> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).cannot("make", folder)?;
    match File::create_new(path) {
        Err(cause) if cause.kind() == ErrorKind::AlreadyExists => Ok(false),
        file => file
            .and_then(|mut file| file.write_all(text.as_bytes()))
            .cannot("write", path)
            .map(|()| true),
    }
}

fn keys(Recipe { build, solver }: &Recipe, margin: &str) -> String {
    format!("{margin}build = {}\n{margin}solver = {}\n", quoted(build), quoted(solver))
}

/// Comments that offer each of several recipes.
fn choices(recipes: &[Recipe]) -> String {
    if recipes.len() < 2 {
        return String::new();
    }
    let pairs = Vec::from_iter(recipes.iter().map(|recipe| keys(recipe, "#   ")));
    format!("# This folder builds several things. Use one of these pairs:\n{}\n", pairs.join("#\n"))
}

/// `folder` is the way from the repository's root to the solver.
fn workflow(owner: &str, folder: &Path) -> Result<String> {
    let text = format!(include_str!("workflow.yml"), runner = RUNNER, owner = owner);
    match folder.to_str().filter(|name| !name.contains("${{")) {
        Some("") => Ok(text),
        Some(name) => {
            Ok(format!("{text}        with:\n          working-directory: {}\n", quoted(name)))
        }
        None => bail!(
            "a workflow cannot name the folder `{}`; rename it",
            printable(&folder.to_string_lossy())
        ),
    }
}

/// A string that TOML and YAML read alike.
fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' => format!("\\{c}"),
        '\0'..' ' | '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}' => {
            format!("\\u{:04x}", u32::from(c))
        }
        _ => c.to_string(),
    });
    format!("\"{}\"", String::from_iter(escaped))
}
