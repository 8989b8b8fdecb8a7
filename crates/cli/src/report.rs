//! `dokubench report`.

use std::path::PathBuf;

use corpus::error::{Result, bail};
use harness::driver::write_reports;
use results::record::{Folder, RUN_JSON, Run, paths, run_file};

use super::flags::{Details, load_runs, open_folder};
use super::{Exit, console, run};

/// Write a stored run's reports again; for several runs of one plan, show the trend
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  dokubench report reports/example\n  dokubench report history/* -o trend"
)]
pub struct Args {
    /// A run folder, or its run.json
    #[arg(value_name = "RUN", required = true)]
    runs: Vec<PathBuf>,
    /// Where to write; several runs need it [default: beside the run.json]
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace dokubench's own files in a folder that is not empty
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    details: Details,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let runs = load_runs(&self.runs)?;
        let file = run_file(&self.runs[0]);
        let home = paths::folder_of(&file);
        let is_home =
            |out: &&PathBuf| runs.len() == 1 && out.canonicalize().ok() == home.canonicalize().ok();
        let folder = match self.out.as_ref().filter(|out| !is_home(out)) {
            Some(out) if out.join(RUN_JSON).exists() => {
                bail!(
                    "{} holds another run, whose reports would be lost; choose another --out",
                    out.display()
                )
            }
            Some(out) => open_folder(out, self.force)?,
            None if runs.len() == 1 => open_folder(home, true)?,
            None => bail!("several runs need a folder of their own: add -o DIR"),
        };
        match &runs[..] {
            [(_, run)] => {
                write_reports(&folder, &pages::files(run))?;
                // The faults are the stored run's, not this command's.
                run::present(run, folder.path(), &self.details)?;
            }
            _ => compare(&runs, &folder, &self.details)?,
        }
        Ok(Exit::Done)
    }
}

fn compare(runs: &[(String, Run)], folder: &Folder, details: &Details) -> Result<()> {
    let short = |path: &str| {
        let path = path.strip_suffix(RUN_JSON).unwrap_or(path).trim_end_matches('/');
        path.rsplit('/').next().unwrap_or(path).to_owned()
    };
    let is_clear = |name: &str| {
        !name.is_empty() && runs.iter().filter(|(path, _)| short(path) == name).count() == 1
    };
    let name = |(at, (path, _)): (usize, &(String, Run))| {
        Some(short(path))
            .filter(|name| is_clear(name))
            .unwrap_or_else(|| format!("{path} ({})", at + 1))
    };
    let names: Vec<String> = runs.iter().enumerate().map(name).collect();
    let named: Vec<(&str, &Run)> =
        names.iter().zip(runs).map(|(name, (_, run))| (name.as_str(), run)).collect();
    let (files, text) = pages::of_several(&named, details.details);
    write_reports(folder, &files)?;
    console::print_result(&text)?;
    console::say("report", &folder.file("report.html").display().to_string());
    Ok(())
}
