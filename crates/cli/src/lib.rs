//! The command line: flags in, exit codes out. Each file turns one command's flags into the options of its
//! function in `commands`, and prints the result.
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
mod rate;
mod report;
mod run;
mod score;
mod solve;
mod terminal;
mod tune;
mod verdict;
mod worker;

use std::ffi::OsString;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use commands::Observer;
use messages::error::{Error, Result, bail};

pub use run::MAX_CAUSES;
use terminal::Terminal;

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
    Init(init::Args),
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
    commands::worker::serve_if_asked();
    let matches = command_line().get_matches_from(&arguments);
    let command = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()).command;
    let result = dispatch(command, typed(&arguments));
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

/// The options of a `run` or an `ablate` with these arguments, and whether its details are wanted.
pub fn run_options(
    arguments: &[OsString],
    observer: &dyn Observer,
) -> Result<(commands::run::Options, bool)> {
    let refused =
        |error: clap::Error| Error::new(error.to_string().trim().trim_start_matches("error: "));
    match Cli::try_parse_from(arguments).map_err(refused)?.command {
        Some(Command::Run(args)) => {
            Ok((args.options(typed(arguments), observer)?, args.details.details))
        }
        Some(Command::Ablate(args)) => {
            Ok((args.options(typed(arguments), observer)?, args.run.details.details))
        }
        _ => bail!("only `run` and `ablate` have such options"),
    }
}

fn typed(arguments: &[OsString]) -> String {
    let words = arguments[1..].iter().map(|word| word.to_string_lossy());
    format!("dokubench {}", shell_words::join(words))
}

fn dispatch(command: Option<Command>, typed: String) -> Result<Exit> {
    harness::machine::apply_simd_variable()?;
    console::survive_file_size_limit()?;
    let Some(command) = command else {
        console::print(command_line().render_help().to_string())?;
        return Ok(Exit::Done);
    };
    if !matches!(command, Command::Run(_) | Command::Ablate(_) | Command::Tune(_)) {
        console::exit_on_interrupt()?;
    }
    let terminal = Terminal::default();
    match command {
        Command::Run(args) => args.measure(&args.options(typed, &terminal)?),
        Command::Ablate(args) => args.run.measure(&args.options(typed, &terminal)?),
        Command::Tune(args) => args.run(typed),
        Command::Explain(args) => args.run(&terminal),
        Command::Rate(args) => args.run(&terminal),
        Command::Score(args) => args.run(&terminal),
        Command::Report(args) => args.run(),
        Command::Check(args) => args.run(terminal),
        Command::Duel(args) => args.run(terminal, typed),
        Command::Bisect(args) => args.run(terminal),
        Command::Fuzz(args) => args.run(&terminal),
        Command::Init(args) => args.run(&terminal),
        Command::Merge(args) => args.run(),
        Command::Solve(args) => args.run(&terminal),
        Command::Convert(args) => args.run(&terminal),
        Command::Generate(args) => args.run(&terminal),
        Command::List => list::run(),
        Command::Worker(args) => args.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "dokubench", &mut script);
            console::print(script).map(|()| Exit::Done)
        }
    }
}
