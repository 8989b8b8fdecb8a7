//! `dokubench duel`.

use std::path::PathBuf;

use commands::Workload;
use commands::duel::{Options, Profile, Terms, duel};
use commands::run::Storage;
use harness::variant::OwnSolver;
use messages::error::Result;

use super::config::Config;
use super::flags::{InputFlags, SearchFlags, Warmup, one_of};
use super::own::OwnFlags;
use super::terminal::Terminal;
use super::{Exit, console, verdict};

/// Is variant NEW slower than variant OLD?
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dokubench duel mrv+singles mrv+singles+x-wing builtin:hard
  dokubench duel 'old=lib:old/libmine.so#solve' 'new=lib:new/libmine.so#solve' puzzles.txt
  dokubench duel git:main git:. puzzles.txt --build make --solver 'lib:./mine.so#solve'")]
pub struct Args {
    /// The variant to compare with, as [LABEL=]SPEC
    old: String,
    /// The variant on trial
    new: String,
    /// List the functions whose instruction counts changed most; it needs valgrind
    #[arg(long, value_name = "WHEN", num_args = 0..=1, require_equals = true, default_missing_value = "always", overrides_with = "profile", help_heading = "Output",
          value_parser = one_of(&[Profile::Always, Profile::OnFailure], describe_profile))]
    profile: Option<Profile>,
    /// Keep a run of both sides here, with its page, the verdict, and the puzzles that lost most in slower.txt
    #[arg(short, long, value_name = "DIR", help_heading = "Output")]
    out: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

/// All that `bisect` shares with `duel`.
#[derive(clap::Args)]
pub struct Flags {
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    own: OwnFlags,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    warmup: Warmup,
    #[command(flatten)]
    pub verdict: verdict::Args,
}

impl Args {
    pub fn run(self, terminal: Terminal, typed: String) -> Result<Exit> {
        let (workload, own, terms) = self.flags.read(&terminal)?;
        let sides = [own.parse(&self.old)?, own.parse(&self.new)?];
        let storage = self.out.is_some().then(|| Storage {
            folder: self.out.clone(),
            command: typed,
            ..Storage::default()
        });
        let files = self.flags.verdict.files();
        let options = Options { workload, sides, terms, files, profile: self.profile, storage };
        let exit = verdict::present(terminal.watch(|observer| duel(&options, observer))?)?;
        if let Some(out) = self.out.filter(|out| out.join("report.html").exists()) {
            console::name_report(&out);
        }
        Ok(exit)
    }
}

fn describe_profile(when: Profile) -> (&'static str, &'static str) {
    match when {
        Profile::Always => ("always", "Whatever the verdict is"),
        Profile::OnFailure => ("on-failure", "Only if the new side is too slow"),
    }
}

impl Flags {
    pub fn read(&self, terminal: &Terminal) -> Result<(Workload, OwnSolver, Terms)> {
        let config = &Config::load(terminal)?;
        let mut workload =
            self.search.over(config, self.input.workload(config, &self.verdict.force))?;
        workload.settings.warmup_ms = self.warmup.warmup_ms.unwrap_or(0);
        Ok((workload, self.own.unvaried(config, terminal)?, self.verdict.terms(config)?))
    }
}
