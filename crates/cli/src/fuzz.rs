//! `dokubench fuzz`.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use corpus::error::{Context, Result};
use corpus::words::{counted, printable};
use harness::driver::{DuelPuzzles, Failure, Fuzz};
use results::record::Settings;
use solver::Stop;
use solver::grid::Symbols;

use super::config::Config;
use super::flags::{self, InputFlags, SearchFlags, Threads};
use super::own::{OwnFlags, build_all};
use super::{Exit, console};

/// Unless the user gives one, the solution limits take turns. Some faults show only in a longer count.
const SOLUTION_LIMITS: [u64; 3] = [2, 1, 10];

/// Look for puzzles on which a solver is wrong, crashes or hangs
#[derive(clap::Args)]
#[command(after_help = "\
It tries isomorphs of the datasets' puzzles, and fresh puzzles of their kinds with no, one and many
solutions. With no dataset, those are classic 9x9. It exits 1 if it finds a failure.

Example:
  dokubench fuzz 'lib:./mine.so#solve' --budget 30 -o failures.txt")]
pub struct Args {
    /// The solver, as [LABEL=]SPEC [default: that of --solver or dokubench.toml]
    #[arg(value_name = "SOLVER")]
    variant: Option<String>,
    #[command(flatten)]
    input: InputFlags,
    /// How long to search; shrinking the failures can take half as long again
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = flags::milliseconds)]
    budget: u64,
    /// Also write any failures as a dataset, with the right answers
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    own: OwnFlags,
    #[command(flatten)]
    search: SearchFlags,
}

impl Args {
    pub fn run(mut self) -> Result<Exit> {
        let (config, stop) = (Config::load()?, Stop::default());
        self.input.fill_from(&config);
        self.search.fill_from(&config)?;
        let own = self.own.unvaried(&config)?;
        let variant =
            self.variant.as_deref().map_or_else(|| own.whole(), |text| own.parse(text))?;
        let sources = self.input.sources_or_builtins(&stop)?;
        self.out.iter().try_for_each(|out| flags::check_keeps_datasets(out, &sources))?;
        let kinds = self.input.kinds(&sources, &stop)?;
        let defaults = self.input.settings().fitted_to(&kinds);
        let mut settings = SOLUTION_LIMITS
            .map(|max_solutions| self.search.over(Settings { max_solutions, ..defaults.clone() }))
            .to_vec();
        settings.dedup();
        let datasets = DuelPuzzles::of_each(&sources, &kinds, &defaults)?;
        variant.check_takes(&sources, &kinds)?;
        build_all([&variant], &stop)?;
        variant.prepare(&kinds, settings[0].timeout(), &stop)?;

        let (budget, threads) = (Duration::from_millis(self.budget), self.threads.count());
        let (tried, failures) =
            Fuzz { variant: &variant, settings: &settings, datasets: &datasets, budget, threads }
                .run()?;
        console::remark_on(&variant)?;
        let (name, tried) = (&variant.name, counted(tried, "puzzle"));
        if failures.is_empty() {
            console::print_result(&format!("{name} made no mistake on {tried}.\n"))?;
            return Ok(Exit::Done);
        }
        let dataset: String = failures.iter().map(as_lines).collect();
        let found = counted(failures.len() as u64, "failure");
        console::print_result(&format!(
            "# {name} has at least {found} in {tried}. Each is shown as PUZZLE:RIGHT COUNT.\n{dataset}"
        ))?;
        self.out.iter().try_for_each(|out| fs::write(out, &dataset).cannot("write", out))?;
        Ok(Exit::Failed)
    }
}

/// A comment with the cause, and then the puzzle as `solve --count` prints it.
fn as_lines(
    Failure { puzzle, cause, max_solutions, right_answer, fails_alone }: &Failure,
) -> String {
    let answer = match (right_answer.solutions, right_answer.digits()) {
        _ if right_answer.is_capped() => String::new(),
        (1, Some(solution)) => format!(":1:{}", Symbols::PLAIN.text(solution)),
        (0, _) => ":0".to_owned(),
        _ => ":2+".to_owned(),
    };
    let company = if *fails_alone { "" } else { ", and only after other puzzles" };
    format!(
        "# with --max-solutions {max_solutions}{company}: {}\n{puzzle}{answer}\n",
        printable(cause)
    )
}
