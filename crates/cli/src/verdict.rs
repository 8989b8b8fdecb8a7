//! Where `check`, `duel` and `bisect` send their verdict.

use std::path::PathBuf;
use std::time::Duration;

use commands::VerdictFiles;
use commands::duel::Terms;
use messages::error::Result;
use results::analysis::{Decision, Verdict};

use super::config::{Config, as_flag};
use super::{Exit, console, flags};

#[derive(clap::Args)]
#[group(id = "verdict")]
#[command(next_help_heading = "Verdict")]
pub struct Args {
    /// In a duel, a slowdown surely above this fails; else one surely under twice this passes [default: 5]
    #[arg(long, value_name = "PERCENT", value_parser = flags::percent)]
    threshold: Option<f64>,
    /// The most time that a duel takes for each dataset and variant; it stops as soon as it is sure [default: 60]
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
    #[command(flatten)]
    pub force: flags::Force,
}

impl Args {
    pub fn terms(&self, config: &Config) -> Result<Terms> {
        let threshold = self.threshold.or(as_flag("threshold", config.threshold, flags::percent)?);
        let budget = self.budget.or(as_flag("budget", config.budget, flags::milliseconds)?);
        let usual = Terms::default();
        Ok(Terms {
            threshold: threshold.unwrap_or(usual.threshold),
            budget: budget.map_or(usual.budget, Duration::from_millis),
        })
    }

    pub fn files(&self) -> VerdictFiles {
        VerdictFiles {
            markdown: self.markdown.clone(),
            junit: self.junit.clone(),
            json: self.json.clone(),
            job_summary: std::env::var_os("GITHUB_STEP_SUMMARY")
                .filter(|path| !path.is_empty())
                .map(PathBuf::from),
        }
    }
}

pub fn present(verdict: Verdict) -> Result<Exit> {
    console::print_result(&pages::verdict_text(&verdict))?;
    Ok(match verdict.decision() {
        Decision::Pass => Exit::Done,
        Decision::Fail => Exit::Failed,
        Decision::Inconclusive => Exit::Inconclusive,
    })
}
