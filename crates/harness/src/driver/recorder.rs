//! The end of a run's flow: adding each event to the record, and showing and saving the progress.

use std::time::Instant;

use corpus::error::Result;
use results::record::Run;

use super::bench::Measured;
use super::checkpoint::Checkpoints;
use super::{Event, Sink};

/// In puzzles, each done by every variant.
pub struct Progress<'a> {
    pub dataset: &'a str,
    pub done: u64,
    /// Unknown for a pipe, and an estimate for a large file that has not been surveyed yet.
    pub total: Option<u64>,
}

pub trait ProgressDisplay: Sync {
    fn note(&self, _text: &str) {}
    fn progress(&self, _progress: Progress) {}
}

impl ProgressDisplay for () {}

pub struct Recorder<'a> {
    pub run: &'a mut Run,
    pub display: &'a dyn ProgressDisplay,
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
                let dataset = &mut self.run.datasets[dataset];
                (dataset.contents, dataset.read_all) = (contents, true);
            }
            Event::Skipped { dataset, lines } => {
                if let Some(checkpoints) = &mut self.checkpoints {
                    checkpoints.add_rejected(&self.run.datasets[dataset].name, &lines)?;
                }
            }
            Event::Work(measured) => self.add(measured?)?,
            Event::Finished { dataset, contents, skipped, notes, degenerate, .. } => {
                notes.iter().for_each(|note| self.display.note(note));
                let dataset = &mut self.run.datasets[dataset];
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
            self.save()
        } else {
            Ok(())
        }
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
        for (variant, timing) in self.run.plan.variants.iter_mut().zip(measured.timings) {
            variant.add_timing(timing);
        }
        let dataset = &mut self.run.datasets[measured.dataset];
        dataset.results.merge(&measured.results);
        dataset.solved_from = Some(measured.read);
        if !dataset.read_all && measured.read.puzzles > dataset.contents.puzzles {
            dataset.contents = measured.read;
        }
        Ok(())
    }

    fn show_progress(&self) {
        let selection = self.run.plan.settings.selection;
        let mut progress = Progress { dataset: "", done: 0, total: Some(0) };
        for (dataset, &estimate) in self.run.datasets.iter().zip(&self.estimates).rev() {
            let puzzles = if dataset.read_all { Some(dataset.contents.puzzles) } else { estimate };
            let (done, total) = (dataset.results.puzzles, puzzles.map(|n| selection.count(n)));
            if total != Some(done) {
                progress.dataset = &dataset.name;
            }
            progress.done += done;
            progress.total =
                progress.total.zip(total).map(|(sum, total)| sum.saturating_add(total.max(done)));
        }
        self.display.progress(progress);
    }
}
