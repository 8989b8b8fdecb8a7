//! `duel`: is one solver slower than another? `bisect` and `check` use it too.

mod folder;
mod profile;
mod timing;

use std::time::Duration;

use harness::outside::{Outside, own_program};
use harness::variant::{Variant, build_all, put_on_one_search};
use messages::error::{Error, Result};
use messages::words::those_that_apply;
use results::analysis::{Decision, Judgement, Measure, Threshold, Verdict, overheads};
use results::record::Settings;

use crate::run::Storage;
use crate::workload::{Datasets, HeldPuzzles};
use crate::{Observer, Progress, VerdictFiles, Workload};
use folder::DuelFolder;
use timing::{Duel, Timed};

/// A duel holds its puzzles in memory: this many classic ones for each second of its budget.
const PUZZLES_PER_SECOND: f64 = 2000.0;
const MAX_PUZZLES: u64 = 2_000_000;
/// Before a start-up fails, each side is started so many more times.
const FURTHER_STARTS: usize = 3;

pub struct Options {
    pub workload: Workload,
    /// The old and the new.
    pub sides: [Variant; 2],
    pub terms: Terms,
    pub files: VerdictFiles,
    pub profile: Option<Profile>,
    /// For a run of both sides, with the verdict and the puzzles that got slower.
    pub storage: Option<Storage>,
}

/// When the functions of both sides are profiled.
#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Always,
    OnFailure,
}

#[derive(Clone, Copy)]
pub struct Terms {
    /// The slowdown that fails, in percent.
    pub threshold: f64,
    /// The most time for one dataset.
    pub budget: Duration,
}

impl Default for Terms {
    fn default() -> Self {
        Self { threshold: 5.0, budget: Duration::from_secs(60) }
    }
}

pub fn duel(options: &Options, observer: &dyn Observer) -> Result<Verdict> {
    let (workload, mut sides) = (&options.workload, options.sides.clone());
    let datasets = workload.open(&observer.stop())?;
    let files = options.files.open(&workload.permission(&datasets.sources, &sides))?;
    put_on_one_search(&mut sides, &datasets.kinds);
    let settings = workload.settings_for(&datasets.kinds, &sides);
    let open = |storage| DuelFolder::open(storage, workload, &datasets.sources, &sides, &settings);
    let folder = options.storage.as_ref().map(open).transpose()?;
    let duels = Duels::new(settings, datasets, options.terms, observer)?;
    build_all(&sides, observer)?;
    let Judged { rows, mut timed } = duels.judge_new(&duels.started(&sides[0])?, &sides[1], 1)?;
    let mut verdict = Verdict {
        judgements: rows,
        notes: duels.notes(&sides),
        ..Verdict::new("duel", options.terms.threshold)
    };

    timed.sort_by(|a, b| b.ratio.total_cmp(&a.ratio));
    let is_slower =
        verdict.judgements.iter().any(|row| row.decision == Decision::Fail && row.ratio.is_some());
    let is_profiled = options.profile.is_some_and(|when| when == Profile::Always || is_slower);
    if let Some(worst) = timed.first().filter(|worst| is_profiled && !worst.to_profile.is_empty()) {
        let limits = duels.settings.limits().with_stop(&observer.stop());
        match profile::changed_functions(&sides, &worst.dataset, &worst.to_profile, &limits) {
            Ok((functions, note)) => {
                verdict.functions = Some(functions);
                verdict.notes.push(note);
            }
            Err(cause) => verdict.notes.push(cause.to_string()),
        }
    }
    let verdict = files.write(verdict)?;
    folder.into_iter().try_for_each(|folder| folder.write(&verdict, &timed, observer))?;
    Ok(verdict)
}

/// The rows of some duels, and what else they learned of each dataset.
#[derive(Default)]
pub(crate) struct Judged {
    pub rows: Vec<Judgement>,
    timed: Vec<Timed>,
}

/// The puzzles and the terms that some duels share.
pub(crate) struct Duels<'a> {
    datasets: Datasets,
    puzzles: Vec<HeldPuzzles>,
    settings: Settings,
    terms: Terms,
    observer: &'a dyn Observer,
}

/// A row of the verdict, on each dataset.
pub(crate) struct Sides {
    pub name: String,
    /// The old and the new.
    pub variants: [Variant; 2],
    /// Whether they are two builds of one built-in variant.
    pub are_one_variant: bool,
}

impl<'a> Duels<'a> {
    pub fn new(
        settings: Settings,
        datasets: Datasets,
        terms: Terms,
        observer: &'a dyn Observer,
    ) -> Result<Self> {
        let most = ((terms.budget.as_secs_f64() * PUZZLES_PER_SECOND) as u64)
            .clamp(Datasets::FEW_PUZZLES, MAX_PUZZLES);
        let puzzles = datasets.hold(&settings, most, &observer.stop())?;
        Ok(Self { datasets, puzzles, settings, terms, observer })
    }

    /// The variant, which has been built, as a side of a duel, tried once. A built-in one gets a process
    /// of its own, as an outside one has.
    pub fn started(&self, variant: &Variant) -> Result<Variant> {
        variant.check_takes(&self.datasets.sources, &self.datasets.kinds)?;
        let side = variant.served_by(own_program(), self.settings.boxes);
        side.prepare(&self.datasets.kinds, self.settings.timeout(), &self.observer.stop())?;
        Ok(side)
    }

    /// `old` has been started, and `new` built. The risk of a wrong bound is shared among so many `calls` of this.
    pub fn judge_new(&self, old: &Variant, new: &Variant, calls: usize) -> Result<Judged> {
        let name = format!("{} against {}", new.name, old.name);
        let failed = |cause: Error| Judgement {
            decision: Decision::Fail,
            reason: cause.to_string(),
            ..Judgement::new("", &name, Measure::Time)
        };
        match self.started(new) {
            Ok(new) => self.judge(
                &[Sides { name, variants: [old.clone(), new], are_one_variant: false }],
                calls,
            ),
            // The same spec started on the old side, so it is not mistyped.
            Err(cause) if old.is_revision() && new.is_revision() => {
                Ok(Judged { rows: vec![failed(cause)], timed: Vec::new() })
            }
            Err(cause) => Err(cause),
        }
    }

    pub fn judge(&self, rows: &[Sides], calls: usize) -> Result<Judged> {
        let (total, mut judged) = (self.puzzles.len() * rows.len(), Judged::default());
        let threshold = Threshold { percent: self.terms.threshold, rows: total * calls };
        for (source, puzzles) in self.datasets.sources.iter().zip(&self.puzzles) {
            for sides in rows {
                let (dataset, done) = (source.name.as_str(), judged.rows.len() as u64);
                self.observer.progress(Progress::Duels { done, total: total as u64 });
                let row = Judgement::new(dataset, &sides.name, Measure::Time);
                let (mut judgement, timed) =
                    Duel::judge(sides, puzzles, &self.settings, threshold, self.terms.budget, row);
                if judgement.decision == Decision::Pass && sides.have_same_bytes() {
                    let why =
                        "both sides run the same bytes, so no difference was to be expected; ";
                    judgement.reason.insert_str(0, why);
                }
                judged.rows.push(judgement);
                judged.timed.push(timed);
                sides.variants.iter().try_for_each(|side| side.observed().map(drop))?;
            }
        }
        for sides in rows {
            judged.rows.extend(self.overheads(sides)?);
            sides.variants.iter().try_for_each(|side| side.remark_to(self.observer))?;
        }
        Ok(judged)
    }

    /// A side's start-up is the least that was seen, so a stall can only make it seem longer.
    fn overheads(
        &self,
        Sides { name, variants: [old, new], .. }: &Sides,
    ) -> Result<Vec<Judgement>> {
        let dataset =
            if let [only] = &self.datasets.sources[..] { &only.name } else { "all datasets" };
        let row = Judgement::new(dataset, name, Measure::Time);
        let starts_slowly =
            |row: &Judgement| row.measure == Measure::Startup && row.decision == Decision::Fail;
        let (kinds, timeout) = (&self.datasets.kinds[..1], self.settings.timeout());
        let mut rows = overheads(&[old.observed()?, new.observed()?], &row);
        for _ in 0..FURTHER_STARTS {
            if !rows.iter().any(starts_slowly) {
                break;
            }
            old.prepare(kinds, timeout, &self.observer.stop())?;
            new.prepare(kinds, timeout, &self.observer.stop())?;
            rows = overheads(&[old.observed()?, new.observed()?], &row);
        }
        Ok(rows)
    }

    /// What a reader must know of how these sides are compared.
    fn notes(&self, sides: &[Variant; 2]) -> Vec<String> {
        let programs = sides.iter().filter(|side| side.is_program()).count();
        let notes = [
            (
                programs > 0,
                "A cmd: solver stops at the first solution, and does not examine uniqueness.",
            ),
            (
                programs == 1 && self.settings.max_solutions > 1,
                "The other side looked for more solutions, as --max-solutions asked, and so did more work.",
            ),
            (
                cfg!(target_os = "linux") && sides.iter().any(Variant::is_foreign),
                "Each side was held to one core. Waits for it are left out, so of several threads, the busiest is timed.",
            ),
        ];
        those_that_apply(notes).into_iter().map(str::to_owned).collect()
    }
}

impl Sides {
    fn have_same_bytes(&self) -> bool {
        let [old, new] = &self.variants;
        let is_users = |outside: &Outside| !outside.is_pure() && outside.names_own_file();
        old.outside().is_some_and(is_users) && old.digest() == new.digest()
    }
}
