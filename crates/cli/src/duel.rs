//! `dokubench duel`, and the duels of `check --against`.

use std::path::Path;
use std::time::Duration;

use corpus::Source;
use corpus::error::{Context, Result, bail};
use harness::driver::{Duel, DuelPuzzles, Plan, read_options};
use harness::outside::{Outside, this_binary};
use harness::variant::{Implementation, Variant};
use indicatif::ProgressBar;
use results::analysis::{Judgement, Threshold, Verdict};
use results::record::Settings;
use solver::Stop;
use solver::grid::Kind;

use super::flags::{InputFlags, SearchFlags, Warmup};
use super::{Exit, console, verdict};

/// Is variant NEW slower than variant OLD?
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dokubench duel mrv+singles mrv+singles+x-wing builtin:hard
  dokubench duel 'old=lib:old/libmine.so#solve' 'new=lib:new/libmine.so#solve' puzzles.txt")]
pub struct Args {
    /// The variant to compare with, as [LABEL=]SPEC
    old: String,
    /// The variant on trial
    new: String,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    warmup: Warmup,
    #[command(flatten)]
    verdict: verdict::Args,
}

/// A row of the verdict, on each dataset.
pub struct Matchup {
    name: String,
    /// The old and the new.
    sides: [Variant; 2],
    is_one_variant: bool,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let sides = [Variant::parse(&self.old)?, Variant::parse(&self.new)?];
        let stop = Stop::default();
        let sources = self.input.sources_or_builtins(&stop)?;
        let kinds = corpus::kinds(&sources, &read_options(&self.input.settings(), &stop))?;
        let warmup_ms = self.warmup.warmup_ms.unwrap_or(0);
        let settings =
            Settings { warmup_ms, ..self.search.over(self.input.settings().fitted_to(&kinds)) };
        sides.iter().try_for_each(|side| side.check_takes(&sources, &kinds))?;
        let sides = sides.map(|side| served_by(&this_binary(), side, &settings));
        sides.iter().try_for_each(|side| side.prepare(&kinds, settings.timeout(), &stop))?;
        let outputs = self.verdict.open()?;

        let mut notes = Vec::new();
        if sides.iter().any(|side| !side.abilities().counts_solutions) {
            notes.push(
                "A cmd: solver stops at the first solution, and does not examine uniqueness."
                    .to_owned(),
            );
        }
        let name = format!("{} against {}", sides[1].name, sides[0].name);
        let judgements = judge_all(
            &sources,
            &kinds,
            &[Matchup { name, sides, is_one_variant: false }],
            &settings,
            &self.verdict,
        )?;
        outputs.announce("duel", &Verdict { judgements, notes })
    }
}

/// A built-in variant gets a process of its own, as an outside one has.
fn served_by(binary: &Path, variant: Variant, settings: &Settings) -> Variant {
    match variant.implementation {
        Implementation::Outside(_) => variant,
        built_in => {
            let served = Outside::served_by(binary, &built_in.spec(), settings.boxes);
            Variant { implementation: Implementation::Outside(served), ..variant }
        }
    }
}

/// Each of a plan's variants in the old build and in this one, and notes on those that the old lacks.
pub fn matchups(
    plan: &Plan,
    kinds: &[Kind],
    old_binary: &Path,
) -> Result<(Vec<Matchup>, Vec<String>)> {
    let old_binary = &old_binary.canonicalize().cannot("find", old_binary)?;
    let starts = |spec: &str| {
        let served = Outside::served_by(old_binary, spec, plan.settings.boxes);
        served.prepare(kinds, plan.settings.timeout(), &Stop::default())
    };
    if let Some(kind) = starts("first").cannot("use as a dokubench", old_binary)? {
        bail!("{} takes no {kind} puzzles, so it cannot be timed on them", old_binary.display());
    }
    let (known, unknown): (Vec<&Variant>, _) =
        plan.variants.iter().partition(|variant| starts(&variant.implementation.spec()).is_ok());
    let pair = |variant: &Variant| {
        [old_binary, &this_binary()]
            .map(|binary| served_by(binary, variant.clone(), &plan.settings))
    };
    let notes = unknown
        .iter()
        .map(|variant| format!("The old build has no {}, so it was not timed.", variant.name));
    Ok((
        known
            .into_iter()
            .map(|variant| Matchup {
                name: variant.name.clone(),
                sides: pair(variant),
                is_one_variant: true,
            })
            .collect(),
        notes.collect(),
    ))
}

pub fn judge_all(
    sources: &[Source],
    kinds: &[Kind],
    matchups: &[Matchup],
    settings: &Settings,
    flags: &verdict::Args,
) -> Result<Vec<Judgement>> {
    let budget = Duration::from_millis(flags.budget);
    let datasets = sources
        .iter()
        .zip(kinds)
        .map(|(source, &kind)| DuelPuzzles::read(source, kind, settings, budget))
        .collect::<Result<Vec<_>>>()?;
    let threshold = Threshold { percent: flags.threshold, rows: sources.len() * matchups.len() };
    let (bar, mut judgements) = (ProgressBar::new(threshold.rows as u64), Vec::new());
    for (source, puzzles) in sources.iter().zip(&datasets) {
        for &Matchup { ref name, ref sides, is_one_variant } in matchups {
            bar.tick();
            judgements.push(Duel { sides, is_one_variant, settings, threshold, budget }.judge(
                &source.name,
                name,
                puzzles,
            ));
            bar.inc(1);
            sides.iter().try_for_each(|side| side.observed().map(drop))?;
        }
    }
    bar.finish_and_clear();
    matchups.iter().flat_map(|matchup| &matchup.sides).try_for_each(console::remark_on)?;
    Ok(judgements)
}
