//! The command line: flags in, exit codes out. Each command has a file.
//!
//! Only the `dokubench` crate promises to keep its API; this one may change in any release.

mod ablate;
mod bisect;
mod check;
mod config;
mod console;
mod convert;
mod duel;
mod explain;
mod flags;
mod fuzz;
mod generate;
mod init;
mod list;
mod merge;
mod own;
mod progress;
mod rate;
mod report;
mod run;
mod score;
mod solve;
mod stream;
mod tune;
mod verdict;
mod worker;

use std::ffi::OsString;
use std::sync::OnceLock;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use corpus::error::Result;

#[derive(Parser)]
#[command(
    name = "dokubench",
    version,
    about = "Stream Sudoku corpora through many solvers, and see how each pruning rule pays off",
    max_term_width = 100,
    after_help = "\
Examples:
  dokubench run                                 the pruning ladder on the built-in datasets
  dokubench run puzzles.txt --sample 2000       the same on a sample of your own
  dokubench ablate builtin:hard                 what is each rule worth?
  dokubench explain builtin:hard --index 1      why does a rule pay?
  dokubench solve < puzzles.txt                 print the solutions

Exit codes: 0 done; 1 a verdict failed; 2 bad usage or input; 3 inconclusive timing; 130 interrupted."
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Ablate(ablate::Args),
    Tune(tune::Args),
    Explain(explain::Args),
    Rate(rate::Args),
    Score(score::Args),
    Report(report::Args),
    Check(check::Args),
    Duel(duel::Args),
    Bisect(bisect::Args),
    Fuzz(fuzz::Args),
    /// Write dokubench.toml and a GitHub workflow for the Cargo, CMake or Make project in this folder
    Init,
    Merge(merge::Args),
    Solve(solve::Args),
    Convert(convert::Args),
    Generate(generate::Args),
    /// List the branchings, rules, engines, suites and built-in datasets
    List,
    Worker(worker::Args),
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  dokubench completions bash > ~/.local/share/bash-completion/completions/dokubench"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
}

#[derive(Clone, Copy, PartialEq)]
enum Exit {
    Done = 0,
    Failed = 1,
    Error = 2,
    Inconclusive = 3,
    Interrupted = 130,
}

/// The commands by job, for the help.
const JOBS: [(&str, &[&str]); 5] = [
    ("Learn which rules pay", &["run", "ablate", "tune", "explain"]),
    ("Guard a solver", &["duel", "check", "bisect", "fuzz", "init"]),
    ("Work with puzzles and answers", &["solve", "score", "rate", "generate", "convert"]),
    ("Work with stored runs", &["report", "merge"]),
    ("Others", &["list", "worker", "completions"]),
];

static ARGUMENTS: OnceLock<Vec<OsString>> = OnceLock::new();

/// clap can only list commands under one heading.
fn command_line() -> clap::Command {
    let command = Cli::command();
    let mut list = String::new();
    for (job, names) in JOBS {
        list += &format!("{job}:\n");
        for known in names.iter().filter_map(|name| command.find_subcommand(name)) {
            list +=
                &format!("  {:13}{}\n", known.get_name(), known.get_about().unwrap_or_default());
        }
        list += "\n";
    }
    command.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{list}Options:\n{{options}}{{after-help}}"
    ))
}

/// Runs a command, and returns its exit code. The first argument is the program's name. A process may call it once.
pub fn main(arguments: Vec<OsString>) -> u8 {
    let matches = command_line().get_matches_from(ARGUMENTS.get_or_init(|| arguments));
    let result =
        dispatch(Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()).command);
    let exit = match result {
        _ if console::was_interrupted() => Exit::Interrupted,
        Ok(exit) => exit,
        // Whoever was reading has all that they want.
        Err(_) if console::output_is_closed() => return Exit::Done as u8,
        Err(_) => Exit::Error,
    };
    if let Err(error) = result {
        console::say("error", &error.to_string());
    }
    exit as u8
}

fn dispatch(command: Option<Command>) -> Result<Exit> {
    harness::driver::machine::apply_simd_variable()?;
    console::survive_file_size_limit()?;
    let Some(command) = command else {
        console::print(command_line().render_help().to_string())?;
        return Ok(Exit::Done);
    };
    if !matches!(command, Command::Run(_) | Command::Ablate(_) | Command::Tune(_)) {
        console::exit_on_interrupt()?;
    }
    match command {
        Command::Run(args) => args.run(),
        Command::Ablate(args) => args.run(),
        Command::Tune(args) => args.run(),
        Command::Explain(args) => args.run(),
        Command::Rate(args) => args.run(),
        Command::Score(args) => args.run(),
        Command::Report(args) => args.run(),
        Command::Check(args) => args.run(),
        Command::Duel(args) => args.run(),
        Command::Bisect(args) => args.run(),
        Command::Fuzz(args) => args.run(),
        Command::Init => init::run(),
        Command::Merge(args) => args.run(),
        Command::Solve(args) => args.run(),
        Command::Convert(args) => args.run(),
        Command::Generate(args) => args.run(),
        Command::List => list::run(),
        Command::Worker(args) => args.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "dokubench", &mut script);
            console::print(script).map(|()| Exit::Done)
        }
    }
}
