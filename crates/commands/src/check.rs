//! `check`: repeating a stored run's plan, and comparing the exact counts.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use harness::files::{Folder, Opening, folder_of, load_run, run_file};
use harness::machine::current_commit;
use harness::outside::own_program;
use harness::recording::{Plan, check_unchanged};
use harness::variant::{Variant, build_all};
use messages::error::{Context, Result, bail};
use messages::words::listed;
use results::analysis::{Decision, Verdict, compare_counts};
use results::record::{PUZZLES_CSV, RUN_JSON, Run};
use solver::grid::Kind;

use crate::duel::{Duels, Sides, Terms};
use crate::run::store::{measure_in_memory, store};
use crate::workload::Datasets;
use crate::{Label, Observer, VerdictFiles, Workload};

pub struct Options {
    /// A run folder, or its `run.json`.
    pub baseline: PathBuf,
    /// The growth allowed in total nodes and guesses, in percent.
    pub tolerance: f64,
    /// Whether the new counts become the baseline.
    pub update: bool,
    /// Another build of dokubench, to duel each variant with.
    pub against: Option<PathBuf>,
    /// Whether the outside solvers that the plan names may be started.
    pub allow_external: bool,
    pub timeout_ms: Option<u64>,
    /// It gives the threads, and whether to force.
    pub workload: Workload,
    pub terms: Terms,
    pub files: VerdictFiles,
}

pub fn check(options: &Options, observer: &dyn Observer) -> Result<Verdict> {
    let file = run_file(&options.baseline);
    let (baseline, home) = (load_run(&file)?, folder_of(&file));
    let mut verdict = Verdict::new("check", options.terms.threshold);
    let (mut plans, mut duels) = (Vec::new(), Vec::new());
    for section in baseline.sections() {
        let plan = options.plan(&section, home)?;
        check_unchanged(&plan, &section, &observer.stop())?;
        if let Some(binary) = &options.against {
            let kinds = Vec::from_iter(section.datasets.iter().map(|dataset| dataset.kind));
            let rows = sides_in_both(&plan, &kinds, binary, &mut verdict.notes)?;
            let datasets = Datasets { sources: plan.sources.clone(), kinds };
            duels.push((rows, plan.settings.clone(), datasets));
        }
        plans.push(plan);
    }
    let sources = Vec::from_iter(plans.iter().flat_map(|plan| plan.sources.clone()));
    let variants = Vec::from_iter(plans.iter().flat_map(|plan| plan.variants.clone()));
    plans.retain(|plan| !plan.variants.is_empty());
    let permission = options.workload.permission(&sources, &variants).reading(&options.against);
    let folder =
        options.update.then(|| Folder::open(home, Opening::Any, permission.clone())).transpose()?;
    let files = options.files.open(&permission.reading([&file]))?;

    build_all(&variants, observer)?;
    let fresh =
        (!plans.is_empty()).then(|| measure_in_memory(&plans, home, observer)).transpose()?;
    let (rows, have_fallen) = compare_counts(&baseline, fresh.as_ref(), options.tolerance);
    verdict.judgements = rows;
    variants.iter().try_for_each(|variant| variant.remark_to(observer))?;
    let is_fit = |fresh: &Run| {
        !fresh.has_faults() && fresh.summaries().count() == baseline.summaries().count()
    };
    verdict.notes.extend(match (folder, fresh.filter(is_fit)) {
        (Some(folder), Some(fresh)) => {
            update(&folder, &file, Run { command: baseline.command, commit: current_commit(), ..fresh }, observer)?;
            // New counts are accepted, so they no longer fail. Wrong answers and missing variants never are.
            verdict.judgements.iter_mut().for_each(|judgement| judgement.decision = Decision::Pass);
            Some(format!("The new counts are stored in {}.", file.display()))
        }
        (Some(_), None) => Some("The baseline was not updated.".to_owned()),
        (None, _) => have_fallen.then(|| "Some counts fell, or an engine changed: store the new counts with `check --update`.".to_owned()),
    });
    let sections = duels.len();
    for (rows, settings, datasets) in duels {
        let duels = Duels::new(settings, datasets, options.terms, observer)?;
        verdict.judgements.extend(duels.judge(&rows, sections)?.rows);
    }
    files.write(verdict)
}

impl Options {
    fn plan(&self, baseline: &Run, home: &Path) -> Result<Plan> {
        let name = self.baseline.display();
        if !baseline.complete {
            bail!("{name} is incomplete, so it cannot be a baseline; finish it with --resume");
        } else if baseline.has_faults() && !self.update {
            bail!(
                "{name} has wrong answers or failures, so it cannot be a baseline; replace it with --update"
            );
        }
        let mut plan = Plan { threads: self.workload.threads(), ..Plan::of_run(baseline, home)? };
        let launched: BTreeSet<String> = plan.variants.iter().flat_map(Variant::launched).collect();
        let outside = listed(launched.iter().map(|code| format!("`{code}`")));
        if !outside.is_empty() && self.against.is_some() {
            bail!(
                "--against would compare the outside solver {outside} only with itself; use \
                 `dokubench duel git:main git:. --build … --solver …`"
            );
        } else if !outside.is_empty() && !self.allow_external {
            bail!("the stored plan would start {outside}; if you trust it, pass --allow-external");
        }
        plan.settings.timeout_ms = self.timeout_ms.unwrap_or(plan.settings.timeout_ms);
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

fn update(folder: &Folder, file: &Path, fresh: Run, observer: &dyn Observer) -> Result<()> {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    if name != RUN_JSON || !folder.file("summary.csv").exists() {
        return folder.save(&name, &fresh);
    } else if folder.file(PUZZLES_CSV).exists() {
        observer.tell(Label::Note, "puzzles.csv is still that of the earlier run");
    }
    store(folder, &fresh)
}

/// Each of a plan's variants in the old build and in this one. Those that the old one lacks get a note.
fn sides_in_both(
    plan: &Plan,
    kinds: &[Kind],
    old_binary: &Path,
    notes: &mut Vec<String>,
) -> Result<Vec<Sides>> {
    let (old, settings) =
        (vec![old_binary.canonicalize().cannot("find", old_binary)?.into()], &plan.settings);
    let served =
        |variant: &Variant, program: &Vec<_>| variant.served_by(program.clone(), settings.boxes);
    let starts = |variant: &Variant, kinds| {
        served(variant, &old).prepare(kinds, settings.timeout(), &Default::default()).is_ok()
    };
    let (oldest_variant, name) = (Variant::parse("first")?, old_binary.display());
    if !starts(&oldest_variant, &[]) {
        bail!(
            "--against takes another build of dokubench, and {name} does not answer as one; to time a solver of your own, use `dokubench duel`"
        );
    } else if let Some(kind) =
        kinds.iter().find(|kind| !starts(&oldest_variant, std::slice::from_ref(kind)))
    {
        bail!("{name} takes no {kind} puzzles, so it cannot be timed on them");
    }
    let (known, unknown): (Vec<&Variant>, _) =
        plan.variants.iter().partition(|variant| starts(variant, kinds));
    for Variant { name, .. } in unknown {
        notes.push(format!("The old build has no {name}, so it was not timed."));
    }
    let sides = |variant: &Variant| Sides {
        name: variant.name.clone(),
        variants: [served(variant, &old), served(variant, &own_program())],
        are_one_variant: true,
    };
    Ok(known.into_iter().map(sides).collect())
}
