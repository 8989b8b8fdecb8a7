//! `dokubench check`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use corpus::error::{Result, bail};
use corpus::words::listed;
use harness::driver::machine::current_commit;
use harness::driver::{Plan, check_unchanged, store};
use harness::variant::Variant;
use results::analysis::{Decision, Verdict, compare_counts};
use results::record::{Folder, PUZZLES_CSV, RUN_JSON, Run, paths, run_file};
use solver::Stop;

use super::flags::{self, Threads, open_folder};
use super::own::build_all;
use super::progress::Bar;
use super::{Exit, console, duel, verdict};

/// Repeat a stored run's plan, and compare the exact counts
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dokubench check baseline/run.json
  dokubench check baseline/run.json --allow-external --junit verdict.xml
  dokubench check baseline/run.json --against old/dokubench")]
pub struct Args {
    /// The baseline: a run folder, or its run.json
    #[arg(value_name = "RUN")]
    run: PathBuf,
    /// The growth allowed in total nodes and guesses
    #[arg(long, value_name = "PERCENT", default_value_t = 0.0, value_parser = flags::percent)]
    tolerance: f64,
    /// Store the new counts as the baseline, unless an answer is wrong or a variant is missing
    #[arg(long)]
    update: bool,
    /// Also duel each variant with that of another build of dokubench
    #[arg(long, value_name = "BINARY")]
    against: Option<PathBuf>,
    /// Start the outside solvers that the stored plan names
    #[arg(long)]
    allow_external: bool,
    /// How long an outside solver may take over one puzzle [default: as stored]
    #[arg(long, value_name = "SECONDS", value_parser = flags::milliseconds)]
    timeout: Option<u64>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    verdict: verdict::Args,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let file = run_file(&self.run);
        let (baseline, home) = (Run::load(&file)?, paths::folder_of(&file));
        let plan = self.plan(&baseline, home)?;
        check_unchanged(&plan, &baseline, &Stop::default())?;
        let kinds: Vec<_> = baseline.datasets.iter().map(|dataset| dataset.kind).collect();
        let matchups = self
            .against
            .as_deref()
            .map(|binary| duel::matchups(&plan, &kinds, binary))
            .transpose()?;
        let folder = self.update.then(|| open_folder(home, true)).transpose()?;
        let outputs = self.verdict.open()?;

        build_all(&plan.variants, &Stop::default())?;
        let mut fresh = Run { datasets: Vec::new(), ..baseline.clone() };
        if !plan.variants.is_empty() {
            fresh = Run {
                command: baseline.command.clone(),
                commit: self.update.then(current_commit).flatten(),
                ..plan.run_in_memory(home, &Bar::new(false))?
            };
        }
        let mut verdict = compare_counts(&baseline, &fresh, self.tolerance);
        plan.variants.iter().try_for_each(console::remark_on)?;
        if let Some(folder) = folder {
            update(&folder, &file, &baseline, fresh, &mut verdict)?;
        }
        if let Some((pairs, notes)) = matchups {
            verdict.notes.extend(notes);
            let arena = duel::Arena::new(plan.sources, kinds, plan.settings, &self.verdict)?;
            verdict.judgements.extend(arena.judge(&pairs, 1)?);
        }
        outputs.announce("check", &verdict)
    }

    fn plan(&self, baseline: &Run, home: &Path) -> Result<Plan> {
        if !baseline.complete {
            bail!(
                "{} is incomplete, so it cannot be a baseline; finish it with --resume",
                self.run.display()
            );
        }
        if baseline.has_faults() && !self.update {
            bail!(
                "{} has wrong answers or failures, so it cannot be a baseline; replace it with --update",
                self.run.display()
            );
        }
        let mut plan = Plan { threads: self.threads.count(), ..Plan::of_run(baseline, home)? };
        let launched: BTreeSet<String> = plan.variants.iter().flat_map(Variant::launched).collect();
        let outside = listed(launched.iter().map(|code| format!("`{code}`")));
        if !outside.is_empty() && self.against.is_some() {
            bail!(
                "--against would compare the outside solver {outside} only with itself; use \
                 `dokubench duel git:main git:. --build … --solver …`"
            );
        }
        if !outside.is_empty() && !self.allow_external {
            bail!("the stored plan would start {outside}; if you trust it, pass --allow-external");
        }
        plan.settings.timeout_ms = self.timeout.unwrap_or(plan.settings.timeout_ms);
        if !self.update {
            // Only counts are compared, and one pass gives them.
            plan.settings.repeat = Some(1);
        }
        plan.settings.per_puzzle = false;
        plan.settings.count_rules &= self.update;
        plan.settings.count_dead_ends &= self.update;
        Ok(plan)
    }
}

/// New counts are accepted, so they no longer fail. Wrong answers and missing variants never are.
fn update(
    folder: &Folder,
    file: &Path,
    baseline: &Run,
    fresh: Run,
    verdict: &mut Verdict,
) -> Result<()> {
    if fresh.has_faults() || fresh.summaries().count() < baseline.summaries().count() {
        verdict.notes = vec!["The baseline was not updated.".to_owned()];
        return Ok(());
    }
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    if name == RUN_JSON && folder.file("summary.csv").exists() {
        store(folder, &fresh)?;
    } else {
        folder.save(&name, &fresh)?;
    }
    if baseline.plan.settings.per_puzzle && folder.file(PUZZLES_CSV).exists() {
        console::say("note", "puzzles.csv is still that of the earlier run");
    }
    verdict.judgements.iter_mut().for_each(|judgement| judgement.decision = Decision::Pass);
    verdict.notes = vec![format!("The new counts are stored in {}.", file.display())];
    Ok(())
}
