//! `duel -o`: a run of both sides, with the verdict and the puzzles that got slower.

use corpus::Source;
use harness::files::Folder;
use harness::recording::Plan;
use harness::variant::{Implementation, Variant};
use messages::error::{Result, bail};
use results::analysis::Verdict;
use results::record::Settings;
use solver::grid::plain_lines;

use super::timing::Timed;
use crate::run::Storage;
use crate::{Observer, Workload};

const SLOWER: &str = "slower.txt";
const VERDICT: &str = "verdict.md";
/// Even after a duel that ended at once, the run has so many puzzles of each dataset.
const MIN_PUZZLES: u64 = 30;

pub struct DuelFolder<'a> {
    storage: &'a Storage,
    folder: Folder,
    plan: Plan,
}

impl<'a> DuelFolder<'a> {
    pub fn open(
        storage: &'a Storage,
        workload: &Workload,
        sources: &[Source],
        sides: &[Variant; 2],
        settings: &Settings,
    ) -> Result<Self> {
        if sources.iter().any(Source::is_pipe) {
            bail!("duel -o reads its puzzles twice, so it takes no pipe; save them to a file");
        }
        let folder = storage.open(workload.permission(sources, sides))?;
        folder.check([SLOWER, VERDICT])?;
        let mut variants = sides.to_vec();
        if sides[0].name == sides[1].name {
            variants[0].name.insert_str(0, "old ");
            variants[1].name.insert_str(0, "new ");
        }
        for side in &mut variants {
            // The page then asks whether the new side got slower, and says why.
            if let Implementation::Outside(outside) = &mut side.implementation {
                outside.is_revision = true;
            }
        }
        let plan = Plan {
            sources: sources.to_vec(),
            variants,
            settings: settings.clone(),
            reference: Some(0),
            threads: 1,
            ..Plan::default()
        };
        Ok(Self { storage, folder, plan })
    }

    /// `timed` has the dataset that lost most first. The run has no more puzzles than the duel reached.
    pub fn write(
        mut self,
        verdict: &Verdict,
        timed: &[Timed],
        observer: &dyn Observer,
    ) -> Result<()> {
        let selection = &mut self.plan.settings.selection;
        let reached = timed
            .iter()
            .filter(|each| !each.is_whole)
            .map(|each| each.puzzles.div_ceil(selection.copies()));
        selection.sample = reached
            .min()
            .map(|puzzles| puzzles.max(MIN_PUZZLES).min(selection.sample.unwrap_or(u64::MAX)))
            .or(selection.sample);
        self.plan.duel = Some(pages::verdict_sentence(verdict));
        // A side that could not be started has nothing to measure.
        if !timed.is_empty() {
            self.storage.measure(&[self.plan], &self.folder, None, observer)?;
        }
        // A dataset holds one kind.
        let mut slower = Vec::from_iter(timed.iter().flat_map(|each| each.slower.clone()));
        let kind = slower.first().map(|worst| worst.kind());
        slower.retain(|puzzle| Some(puzzle.kind()) == kind);
        self.folder.write(SLOWER, &plain_lines(&slower))?;
        self.folder.write(VERDICT, pages::verdict_markdown(verdict).as_bytes())
    }
}
