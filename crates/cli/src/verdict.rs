//! Where `check`, `duel` and `bisect` send their verdict.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use corpus::error::{Context, Result};
use pages::{verdict_json, verdict_junit, verdict_markdown, verdict_text};
use results::analysis::{Decision, Threshold, Verdict};

use super::config::{Config, as_flag};
use super::{Exit, console, flags};

#[derive(clap::Args)]
#[group(id = "verdict")]
#[command(next_help_heading = "Verdict")]
pub struct Args {
    /// In a duel, a slowdown surely above this fails; else one surely under twice this passes [default: 5]
    #[arg(long, value_name = "PERCENT", value_parser = flags::percent)]
    threshold: Option<f64>,
    /// The most time that a duel spends solving, for each dataset and variant [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = flags::milliseconds)]
    budget: Option<u64>,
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
    pub fn fill_from(&mut self, config: &Config) -> Result<()> {
        self.threshold = self.threshold.or(as_flag("threshold", config.threshold, flags::percent)?);
        self.budget = self.budget.or(as_flag("budget", config.budget, flags::milliseconds)?);
        Ok(())
    }

    /// For a verdict that rests on so many duels.
    pub fn threshold(&self, rows: usize) -> Threshold {
        Threshold { percent: self.threshold.unwrap_or(5.0), rows }
    }

    pub fn budget(&self) -> Duration {
        Duration::from_millis(self.budget.unwrap_or(10_000))
    }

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
