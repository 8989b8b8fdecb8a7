//! The end of a run's flow: adding each event to the record, and showing and saving the progress.

use std::time::Instant;

use messages::error::Result;
use results::record::Run;

use super::checkpoint::Checkpoints;
use super::run_stage::Measured;
use crate::flow::{Event, Sink};
use crate::observer::{Label, Observer, Progress};

pub struct Recorder<'a> {
    pub run: &'a mut Run,
    /// The one that is being measured.
    pub section: usize,
    pub observer: &'a dyn Observer,
    pub checkpoints: Option<Checkpoints<'a>>,
    /// Roughly how many puzzles each dataset has.
    pub estimates: Vec<Option<u64>>,
    /// The moment up to which the run's wall time is counted.
    pub counted_until: Instant,
}

impl Sink<Event<Result<Measured>>> for Recorder<'_> {
    fn accept(&mut self, event: Event<Result<Measured>>) -> Result<()> {
        match event {
            Event::Surveyed { dataset, contents } => {
                let dataset = &mut self.run.plan_mut(self.section).1[dataset];
                (dataset.contents, dataset.read_all) = (contents, true);
            }
            Event::Skipped { dataset, lines } => {
                if let Some(checkpoints) = &mut self.checkpoints {
                    checkpoints
                        .add_rejected(&self.run.plan_mut(self.section).1[dataset].name, &lines)?;
                }
            }
            Event::Work(measured) => self.add(measured?)?,
            Event::Finished { dataset, contents, skipped, notes, degenerate, .. } => {
                notes.iter().for_each(|note| self.observer.tell(Label::Note, note));
                let dataset = &mut self.run.plan_mut(self.section).1[dataset];
                (dataset.contents, dataset.read_all) = (contents, true);
                (dataset.solved_from, dataset.rejected) = (None, skipped);
                dataset.degenerate = degenerate;
            }
        }
        Ok(())
    }

    fn tick(&mut self) -> Result<()> {
        self.show_progress();
        if self.checkpoints.as_ref().is_some_and(Checkpoints::is_due) {
            self.save()?;
        }
        Ok(())
    }
}

impl Recorder<'_> {
    /// Brings the wall time up to date, and stores the run if it has a folder.
    pub fn save(&mut self) -> Result<()> {
        let before = std::mem::replace(&mut self.counted_until, Instant::now());
        self.run.wall_ns += (self.counted_until - before).as_nanos() as u64;
        self.checkpoints.as_mut().map_or(Ok(()), |checkpoints| checkpoints.save(self.run))
    }

    fn add(&mut self, measured: Measured) -> Result<()> {
        if let Some(checkpoints) = &self.checkpoints {
            self.run.puzzles_csv_bytes += checkpoints.add_puzzle_rows(&measured.puzzles_csv)?;
        }
        let (plan, datasets) = self.run.plan_mut(self.section);
        for (variant, timing) in plan.variants.iter_mut().zip(measured.timings) {
            variant.add_timing(timing);
        }
        let dataset = &mut datasets[measured.dataset];
        dataset.results.merge(&measured.results);
        dataset.solved_from = Some(measured.read);
        if !dataset.read_all && measured.read.puzzles > dataset.contents.puzzles {
            dataset.contents = measured.read;
        }
        Ok(())
    }

    fn show_progress(&mut self) {
        let selection = self.run.plan.settings.selection;
        let (mut current, mut all_done, mut all) = ("", 0, Some(0u64));
        for (dataset, &estimate) in
            self.run.plan_mut(self.section).1.iter().zip(&self.estimates).rev()
        {
            let puzzles = if dataset.read_all { Some(dataset.contents.puzzles) } else { estimate };
            let (done, total) = (dataset.results.puzzles, puzzles.map(|n| selection.count(n)));
            if total != Some(done) {
                current = &dataset.name;
            }
            all_done += done;
            all = all.zip(total).map(|(sum, total)| sum.saturating_add(total.max(done)));
        }
        self.observer.progress(Progress::Puzzles { dataset: current, done: all_done, total: all });
    }
}
