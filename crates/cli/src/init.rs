//! `dokubench init`.

use commands::init::{Options, Written, init};
use messages::error::Result;
use messages::words::listed;

use super::terminal::Terminal;
use super::{Exit, console};

/// Write dokubench.toml and a GitHub workflow for the solver in this folder
#[derive(clap::Args)]
#[command(after_help = "\
It writes what is sure, and leaves blanks such as <SOLVER> for you to fill in. It replaces no file.

Example:
  dokubench init --owner octocat")]
pub struct Args {
    /// The GitHub user or organisation whose copy of dokubench the workflow uses
    #[arg(long, value_name = "NAME", value_parser = owner)]
    owner: Option<String>,
}

impl Args {
    pub fn run(self, terminal: &Terminal) -> Result<Exit> {
        let has_owner = self.owner.is_some();
        let Written { files, blanks } = init(&Options { owner: self.owner }, terminal)?;
        let mut text = String::from_iter(files.iter().map(|(path, is_new)| match is_new {
            true => format!("Wrote {}.\n", path.display()),
            false => format!("Kept {}, which exists already.\n", path.display()),
        }));
        if let (config, true) = &files[0] {
            text += &format!(
                "In {}, fill in {} as its comments say. Then try `dokubench run`.\n",
                config.display(),
                listed(blanks)
            );
        }
        if files[1].1 && !has_owner {
            text += "In the workflow, put the owner of your copy of dokubench in place of OWNER.\n";
        }
        console::print(text).map(|()| Exit::Done)
    }
}

fn owner(name: &str) -> Result<String, &'static str> {
    let is_name = name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    is_name.then(|| name.to_owned()).ok_or("a name on GitHub has only letters, digits, - and _")
}
