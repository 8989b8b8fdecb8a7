//! `dokubench duel`, and the duels of `check --against`.

use std::path::Path;

use corpus::Source;
use corpus::error::{Context, Result, bail};
use harness::driver::{Duel, DuelPuzzles, Plan};
use harness::outside::{Outside, this_binary};
use harness::variant::{Implementation, OwnSolver, Variant, put_on_one_search};
use indicatif::ProgressBar;
use results::analysis::{Judgement, Verdict};
use results::record::Settings;
use solver::Stop;
use solver::grid::Kind;

use super::config::Config;
use super::flags::{InputFlags, SearchFlags, Warmup};
use super::own::{OwnFlags, build_all};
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

/// A row of the verdict, on each dataset.
pub struct Matchup {
    name: String,
    /// The old and the new.
    sides: [Variant; 2],
    is_one_variant: bool,
}

/// The puzzles and the terms of some duels.
pub struct Arena<'a> {
    pub sources: Vec<Source>,
    kinds: Vec<Kind>,
    puzzles: Vec<DuelPuzzles>,
    settings: Settings,
    flags: &'a verdict::Args,
}

impl Args {
    pub fn run(mut self) -> Result<Exit> {
        let own = self.flags.fill_from(&Config::load()?)?;
        let mut sides = [own.parse(&self.old)?, own.parse(&self.new)?];
        let arena = self.flags.arena()?;
        put_on_one_search(&mut sides, &arena.kinds);
        let sides = [arena.ready(&sides[0])?, arena.ready(&sides[1])?];
        let outputs = self.flags.verdict.open()?;

        let mut notes = Vec::new();
        if sides.iter().any(|side| !side.abilities().counts_solutions) {
            notes.push(
                "A cmd: solver stops at the first solution, and does not examine uniqueness."
                    .to_owned(),
            );
        }
        let judgements = arena.judge(&[Matchup::of(sides)], 1)?;
        outputs.announce("duel", &Verdict { judgements, notes, ..Verdict::default() })
    }
}

impl Flags {
    pub fn fill_from(&mut self, config: &Config) -> Result<OwnSolver> {
        self.input.fill_from(config);
        self.search.fill_from(config)?;
        self.verdict.fill_from(config)?;
        self.own.unvaried(config)
    }

    pub fn arena(&self) -> Result<Arena<'_>> {
        let stop = Stop::default();
        let sources = self.input.sources_or_builtins(&stop)?;
        let kinds = self.input.kinds(&sources, &stop)?;
        let warmup_ms = self.warmup.warmup_ms.unwrap_or(0);
        let settings =
            Settings { warmup_ms, ..self.search.over(self.input.settings().fitted_to(&kinds)) };
        Arena::new(sources, kinds, settings, &self.verdict)
    }
}

impl Matchup {
    pub fn of(sides: [Variant; 2]) -> Self {
        Self {
            name: format!("{} against {}", sides[1].name, sides[0].name),
            sides,
            is_one_variant: false,
        }
    }
}

impl<'a> Arena<'a> {
    pub fn new(
        sources: Vec<Source>,
        kinds: Vec<Kind>,
        settings: Settings,
        flags: &'a verdict::Args,
    ) -> Result<Self> {
        let read = |(source, &kind)| DuelPuzzles::read(source, kind, &settings, flags.budget());
        let puzzles = sources.iter().zip(&kinds).map(read).collect::<Result<_>>()?;
        Ok(Self { sources, kinds, puzzles, settings, flags })
    }

    /// The variant as a side of a duel, built and tried.
    pub fn ready(&self, variant: &Variant) -> Result<Variant> {
        variant.check_takes(&self.sources, &self.kinds)?;
        build_all([variant], &Stop::default())?;
        let side = served_by(&this_binary(), variant.clone(), &self.settings);
        side.prepare(&self.kinds, self.settings.timeout(), &Stop::default())?;
        Ok(side)
    }

    /// The risk of a wrong bound is shared among so many `calls` of this.
    pub fn judge(&self, matchups: &[Matchup], calls: usize) -> Result<Vec<Judgement>> {
        let (rows, settings, budget) =
            (self.sources.len() * matchups.len(), &self.settings, self.flags.budget());
        let threshold = self.flags.threshold(rows * calls);
        let (bar, mut judgements) = (ProgressBar::new(rows as u64), Vec::new());
        for (source, puzzles) in self.sources.iter().zip(&self.puzzles) {
            for &Matchup { ref name, ref sides, is_one_variant } in matchups {
                bar.tick();
                let duel = Duel { sides, is_one_variant, settings, threshold, budget };
                judgements.push(duel.judge(&source.name, name, puzzles));
                bar.inc(1);
                sides.iter().try_for_each(|side| side.observed().map(drop))?;
            }
        }
        bar.finish_and_clear();
        matchups.iter().flat_map(|matchup| &matchup.sides).try_for_each(console::remark_on)?;
        Ok(judgements)
    }
}

/// A built-in variant gets a process of its own, as an outside one has.
fn served_by(binary: &Path, variant: Variant, settings: &Settings) -> Variant {
    match variant.implementation {
        Implementation::Outside(_) | Implementation::Extended(_) => variant,
        built_in => {
            let served = Outside::served_by(binary, &built_in.spec(), settings.boxes, Vec::new());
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
        let served = Outside::served_by(old_binary, spec, plan.settings.boxes, Vec::new());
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
