//! `dokubench solve`.

use std::collections::BTreeMap;

use corpus::error::{Result, bail};
use corpus::words::counted;
use harness::driver::{AnswerLines, Answerer};
use results::record::Settings;
use solver::Stop;

use super::config::Config;
use super::flags::{SearchFlags, Threads};
use super::own::{OwnFlags, build_all};
use super::{Exit, console, stream};

/// Print a line for each puzzle: its solution, `no solution` or `capped`
#[derive(clap::Args)]
#[command(after_help = "\
With no dataset it reads standard input.

Examples:
  dokubench solve < puzzles.txt
  dokubench solve puzzles.txt --count --max-solutions 1000")]
pub struct Args {
    #[command(flatten)]
    stream: stream::Args,
    /// The solver [default: that of --solver, or else auto]
    #[arg(short, long, value_name = "[LABEL=]SPEC")]
    variant: Option<String>,
    /// Print PUZZLE:COUNT, and :SOLUTION after a count of 1
    #[arg(long)]
    count: bool,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    own: OwnFlags,
    #[command(flatten)]
    search: SearchFlags,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let own = self.own.unvaried(&Config::default())?;
        let variant = match self.variant.as_deref() {
            None if own.is_given() => own.whole()?,
            text => own.parse(text.unwrap_or("auto"))?,
        };
        let defaults = Settings {
            max_solutions: if self.count { 2 } else { 1 },
            max_nodes: 0,
            ..Settings::default()
        };
        let settings = self.search.over(defaults);
        if !variant.abilities().gives_grid && !self.count {
            bail!("{} only counts, so it has no solutions to print; add --count", variant.name);
        }
        let (stream, threads) = (self.stream.open()?, self.threads.count());
        let kinds = stream.kinds()?;
        variant.check_takes(&stream.sources, &kinds)?;
        build_all([&variant], &Stop::default())?;
        variant.prepare(&kinds, settings.timeout(), &Stop::default())?;
        let new_stage = || Answerer::new(&variant, &settings, self.count, threads, &stream.stop);
        let mut all_unchecked = 0;
        let mut causes: BTreeMap<String, u64> = BTreeMap::new();
        let print = |AnswerLines { lines, faults, unchecked }| {
            all_unchecked += unchecked;
            for (place, cause) in faults {
                let count = causes.entry(cause.clone()).or_default();
                *count += 1;
                if *count == 1 {
                    console::say("error", &format!("{}, {place}: {cause}", variant.name));
                }
            }
            console::print(lines)
        };
        stream.feed().with_survey(&kinds)?.run(threads, new_stage, &mut stream.sink(print)?)?;
        for (cause, &count) in causes.iter().filter(|&(_, &count)| count > 1) {
            console::say(
                "error",
                &format!("{}, on {} in all: {cause}", variant.name, counted(count, "puzzle")),
            );
        }
        if all_unchecked > 0 {
            let answers = counted(all_unchecked, "answer");
            console::say(
                "warning",
                &format!(
                    "our own search could not check {answers} within --max-nodes and --timeout"
                ),
            );
        }
        console::remark_on(&variant)?;
        Ok(if causes.is_empty() { Exit::Done } else { Exit::Failed })
    }
}
