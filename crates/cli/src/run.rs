//! `dokubench run`, and all that `ablate` shares with it.

use std::path::{Path, PathBuf};

use corpus::error::{Result, bail, suggestion};
use corpus::{Shard, Source};
use harness::driver::machine::current_commit;
use harness::driver::{Plan, Provenance};
use harness::variant::{OwnSolver, TEXTBOOK, Variant, suite};
use results::analysis::{all_faults, warnings};
use results::record::{Ablation, Folder, Mixes, Opening, Run};
use solver::grid::Kind;

use super::config::Config;
use super::flags::{Details, InputFlags, SearchFlags, Threads, Warmup};
use super::own::{OwnFlags, build_all};
use super::progress::Bar;
use super::{Exit, console};

const MAX_CAUSES: usize = 6;
/// With a rule and no variant, this is measured with that rule and without it.
const RULES_GO_ON: &str = "mrv+singles+locked";
/// At the first solution, `backtracking` needs up to 10 million nodes for a puzzle of `builtin:minimal`.
const TEXTBOOK_CAP: u64 = 20_000_000;

/// Measure variants: which rules pay, and which solver is fastest?
#[derive(clap::Args)]
#[command(after_help = "\
With no dataset it uses the generated built-in ones, and with no variant the suite `ladder`,
whose rungs depend on the kind of puzzle.

Solvers of your own:
  cmd[,OPTION]...:COMMAND        a program as it is; end, zeros, grids, count-first, each, batch
  lib[,OPTION]...:PATH#SYMBOL    a C function; flags=N, count-only
  worker[,count-only]:COMMAND    a program that speaks the worker protocol
  sat[,encoding=minimal]:COMMAND a SAT solver
In a cmd: or sat: command, {input} and {output} stand for temporary files.

Examples:
  dokubench run puzzles.txt --sample 2000
  dokubench run puzzles.txt -v mrv+singles -v band -v 'qq=cmd:qqwing --solve --one-line'
  dokubench run puzzles.txt --suite engines --shard 3/8 -o shard-3 --resume
  dokubench run puzzles.txt --build '{cc} -O2 -o {out} s.c' --solver 'cmd:{out}' --with cc=gcc,clang
  dokubench run puzzles.txt -v git:v1 -v git:v2 -v git:. --build make --solver cmd:./mine")]
pub struct Args {
    #[command(flatten)]
    pub input: InputFlags,
    /// A variant to measure, such as mrv+singles or lanes, or a solver of your own; repeatable
    #[arg(short, long = "variant", value_name = "[LABEL=]SPEC")]
    variants: Vec<String>,
    /// A named list of variants, before any -v: ladder, textbook, classic or engines
    #[arg(long, value_name = "NAME")]
    suite: Option<String>,
    /// The variant that all others are compared with [default: the last]
    #[arg(long, value_name = "VARIANT")]
    reference: Option<String>,
    #[command(flatten)]
    threads: Threads,
    /// Do part I (from 1) of N, split by puzzle
    #[arg(long, value_name = "I/N", help_heading = "Puzzles")]
    shard: Option<Shard>,
    /// The run folder [default: a new one under reports/]
    #[arg(short, long, value_name = "DIR", help_heading = "Output")]
    out: Option<PathBuf>,
    /// Replace dokubench's own files in a folder that is not empty
    #[arg(long, help_heading = "Output")]
    force: bool,
    /// Carry on the stopped run in --out, or start it if there is none
    #[arg(long, requires = "out", conflicts_with = "force", help_heading = "Output")]
    resume: bool,
    /// What to call this run in a trend [default: the git commit of the working directory]
    #[arg(long, value_name = "TEXT", help_heading = "Output")]
    tag: Option<String>,
    #[command(flatten)]
    details: Details,
    /// Also write puzzles.csv, with a row for each puzzle and variant
    #[arg(long, help_heading = "Output")]
    per_puzzle: bool,
    /// Split every figure by `clues`, `level` or a column of the dataset; column:NAME is always a column
    #[arg(long, value_name = "clues|level|COLUMN", help_heading = "Output")]
    by: Option<String>,
    /// Also write rules.csv, from a second, untimed search; ablate always does
    #[arg(long, help_heading = "Output")]
    count_rules: bool,
    /// Time each puzzle exactly N times, and keep the least [default: 3 where that is cheap,
    /// else 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..), help_heading = "Timing")]
    repeat: Option<u32>,
    /// What an outside solver's wrong answer is: a fault, or a miss to count in a success rate
    #[arg(long, value_name = "WHAT", default_value = "fault", value_parser = ["fault", "count"], help_heading = "Search")]
    on_wrong: String,
    #[command(flatten)]
    warmup: Warmup,
    #[command(flatten)]
    pub own: OwnFlags,
    #[command(flatten)]
    search: SearchFlags,
}

/// The variants that a run starts with, and how they relate.
#[derive(Clone, Default)]
pub struct Design {
    pub variants: Vec<Variant>,
    pub ablation: Option<Ablation>,
    pub mixes: Mixes,
}

impl From<(Vec<Variant>, Ablation)> for Design {
    fn from((variants, ablation): (Vec<Variant>, Ablation)) -> Self {
        Self { variants, ablation: Some(ablation), ..Self::default() }
    }
}

impl Args {
    pub fn run(mut self) -> Result<Exit> {
        let config = self.fill_from_file()?;
        let names_variants = !self.variants.is_empty() || self.suite.is_some();
        if !names_variants {
            self.variants.clone_from(&config.variants);
        }
        let own = self.own.over(&config)?;
        let is_revision = |text: &String| {
            own.parse(text)
                .is_ok_and(|variant| variant.outside().is_some_and(|outside| outside.is_revision))
        };
        let is_typed = self.own.solver.is_some() || !self.own.settings.is_empty();
        let design = if !self.own.switches.is_empty() {
            self.own.unvaried(&config)?.ablation(self.seed())?.into()
        } else if self.variants.iter().any(is_revision) {
            self.own.unvaried(&config).map(|_| Design::default())?
        } else if !names_variants
            && self.variants.is_empty()
            && !own.is_given()
            && !own.rules.is_empty()
        {
            let with_each = own.rules.iter().map(|rule| format!("{RULES_GO_ON}+{}", rule.name));
            self.variants = std::iter::once(RULES_GO_ON.to_owned()).chain(with_each).collect();
            Design::default()
        } else if !own.is_given() || (names_variants && !is_typed) {
            Design::default()
        } else if own.mixes.count() > 1 {
            Design { variants: own.every_mix()?, mixes: own.mixes.clone(), ablation: None }
        } else {
            Design { variants: vec![own.whole()?], ..Design::default() }
        };
        self.measure(|_| Ok(design.clone()), &own)
    }

    pub fn fill_from_file(&mut self) -> Result<Config> {
        let config = Config::load()?;
        self.input.fill_from(&config);
        self.search.fill_from(&config)?;
        Ok(config)
    }

    pub fn seed(&self) -> u64 {
        self.input.settings().selection.seed
    }

    /// Runs the variants of the design, and after them those that the flags name.
    pub fn measure(
        &self,
        design: impl Fn(&[Kind]) -> Result<Design>,
        own: &OwnSolver,
    ) -> Result<Exit> {
        // A mistyped flag must not wait for a pipe.
        design(&[])?;
        self.suite.iter().try_for_each(|name| suite(name, &[]).map(drop))?;
        let named = self.variants.iter().map(|text| own.parse(text)).collect::<Result<_>>()?;
        let stop = console::stop_on_interrupt()?;
        let folder = run_folder(self.out.as_deref(), self.force, self.resume)?;
        let sources = self.input.sources_or_builtins(&stop)?;
        if self.resume && sources.iter().any(Source::is_pipe) {
            bail!(
                "--resume cannot be used with a pipe, which cannot be read again; save the puzzles to a file"
            );
        }
        let kinds = self.input.kinds(&sources, &stop)?;
        let plan = Plan { sources, ..self.plan(design(&kinds)?, named, &kinds)? };
        build_all(&plan.variants, &stop)?;

        let bar = Bar::new(plan.settings.selection.sample.is_none());
        let provenance = provenance(self.tag.clone());
        let run = plan.run_in_folder(&folder, self.resume, provenance, &bar, &stop)?;
        drop(bar);
        let exit = present(&run, folder.path(), &self.details)?;
        if !run.complete && !plan.sources.iter().any(Source::is_pipe) {
            let out = shell_words::quote(&folder.path().to_string_lossy()).into_owned();
            console::say(
                "note",
                &format!("to carry on, give the same command with: --resume -o {out}"),
            );
        }
        Ok(exit)
    }

    fn plan(
        &self,
        Design { mut variants, ablation, mixes }: Design,
        named: Vec<Variant>,
        kinds: &[Kind],
    ) -> Result<Plan> {
        let default = (variants.is_empty() && named.is_empty()).then_some("ladder");
        let of_suite =
            self.suite.as_deref().or(default).map(|name| suite(name, kinds)).transpose()?;
        for variant in of_suite.into_iter().flatten().chain(named) {
            variant.add_to(&mut variants)?;
        }
        let mut defaults = self.input.settings().fitted_to(kinds);
        if self.suite.as_deref() == Some(TEXTBOOK) {
            (defaults.max_solutions, defaults.max_nodes, defaults.count_dead_ends) =
                (1, TEXTBOOK_CAP, true);
        }
        let mut settings = self.search.over(defaults);
        settings.selection.shard = self.shard;
        settings.by.clone_from(&self.by);
        settings.repeat = self.repeat;
        settings.count_misses = self.on_wrong == "count";
        settings.warmup_ms = self.warmup.warmup_ms.unwrap_or(0);
        settings.per_puzzle = self.per_puzzle;
        settings.count_rules =
            self.count_rules || ablation.as_ref().is_some_and(|ablation| !ablation.has_switches);
        let reference =
            self.reference.as_deref().map(|name| position_of(name, &variants)).transpose()?;
        Plan {
            variants,
            settings,
            reference,
            ablation,
            mixes,
            threads: self.threads.count(),
            ..Plan::new()
        }
        .made_fair(kinds)
    }
}

fn position_of(name: &str, variants: &[Variant]) -> Result<usize> {
    let canonical = Variant::parse(name)
        .map_or_else(|_| name.to_owned(), |variant| variant.implementation.spec());
    let by_name = variants.iter().position(|variant| variant.name == name);
    match by_name
        .or_else(|| variants.iter().position(|variant| variant.implementation.spec() == canonical))
    {
        Some(position) => Ok(position),
        None => {
            let instead = suggestion(name, variants.iter().map(|variant| variant.name.as_str()));
            bail!("--reference `{name}` is not a variant of this run; {instead}")
        }
    }
}

pub fn run_folder(out: Option<&Path>, force: bool, resume: bool) -> Result<Folder> {
    match (out, force, resume) {
        (Some(out), true, _) => Folder::open(out, Opening::Force),
        (Some(out), _, true) => Folder::open(out, Opening::Resume),
        (Some(out), ..) => Folder::open(out, Opening::Empty),
        (None, ..) => Folder::new_under(Path::new("reports")),
    }
}

pub fn provenance(tag: Option<String>) -> Provenance {
    let words = super::ARGUMENTS
        .get()
        .into_iter()
        .flatten()
        .skip(1)
        .map(|word| word.to_string_lossy().into_owned());
    Provenance {
        command: format!("dokubench {}", shell_words::join(words)),
        commit: current_commit(),
        tag,
    }
}

/// Prints a run's doubts and faults, and then its answers. Any fault makes the exit a failure.
pub fn present(run: &Run, folder: &Path, details: &Details) -> Result<Exit> {
    warnings(run).iter().for_each(|warning| console::say("warning", warning));
    all_faults(run, MAX_CAUSES).iter().for_each(|fault| console::say("error", fault));
    console::print_result(&pages::terminal(run, details.details))?;
    console::say("report", &folder.join("report.html").display().to_string());
    Ok(if run.has_faults() { Exit::Failed } else { Exit::Done })
}
