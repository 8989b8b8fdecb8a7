//! Where `check` and `duel` send their verdict.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use corpus::error::{Context, Result};
use pages::{verdict_json, verdict_junit, verdict_markdown, verdict_text};
use results::analysis::{Decision, Verdict};

use super::{Exit, console, flags};

#[derive(clap::Args)]
#[group(id = "verdict")]
#[command(next_help_heading = "Verdict")]
pub struct Args {
    /// In a duel, a slowdown surely above this fails; else one surely under twice this passes
    #[arg(long, value_name = "PERCENT", default_value_t = 5.0, value_parser = flags::percent)]
    pub threshold: f64,
    /// The most time that a duel spends solving, for each dataset and variant
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = flags::milliseconds)]
    pub budget: u64,
    /// Also write the verdict as Markdown. $GITHUB_STEP_SUMMARY gets it in any case
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Also write the verdict as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Also write the verdict as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
}

type Render = fn(&str, &Verdict) -> String;

/// The files are opened before the work starts, so that a bad path costs nothing.
pub struct Outputs(Vec<(PathBuf, File, Render)>);

impl Args {
    pub fn open(&self) -> Result<Outputs> {
        let summary = std::env::var_os("GITHUB_STEP_SUMMARY")
            .filter(|path| !path.is_empty())
            .map(PathBuf::from);
        let wanted: [(_, _, Render); 4] = [
            (self.markdown.clone(), false, verdict_markdown),
            (self.junit.clone(), false, verdict_junit),
            (self.json.clone(), false, verdict_json),
            (summary, true, |command, verdict| format!("\n{}", verdict_markdown(command, verdict))),
        ];
        let mut outputs = Vec::new();
        for (path, append, format) in wanted {
            let Some(path) = path else { continue };
            let file = File::options()
                .create(true)
                .write(true)
                .append(append)
                .truncate(!append)
                .open(&path);
            outputs.push((path.clone(), file.cannot("write", &path)?, format));
        }
        Ok(Outputs(outputs))
    }
}

impl Outputs {
    pub fn announce(self, command: &str, verdict: &Verdict) -> Result<Exit> {
        console::print_result(&verdict_text(command, verdict))?;
        for (path, mut file, format) in self.0 {
            file.write_all(format(command, verdict).as_bytes()).cannot("write", &path)?;
        }
        Ok(match verdict.decision() {
            Decision::Pass => Exit::Done,
            Decision::Fail => Exit::Failed,
            Decision::Inconclusive => Exit::Inconclusive,
        })
    }
}
