//! What a command tells the user as it goes: notes, and a progress bar.
//!
//! Nothing says how much time is left. Datasets differ a thousandfold in cost, and many are sorted from
//! easy to hard, so the puzzles done say little about those to come.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, Once, OnceLock};
use std::time::{Duration, Instant};

use commands::{Label, Observer, Progress};
use indicatif::{ProgressBar, ProgressState, ProgressStyle};
use messages::error::Result;
use messages::words::{counted, grouped, rounded};
use solver::Stop;

use super::console;

/// The hint comes if less than half of the puzzles are done after this long.
const LONG_RUN: Duration = Duration::from_secs(15);
/// Of a run, whose answers must not be lost among them.
const MAX_NOTES: usize = 10;

#[derive(Default)]
pub struct Terminal {
    /// It is set for a run, which saves its work when it is interrupted.
    stop: Option<Stop>,
    /// The hint to take a sample, if that would help.
    hint: Option<Once>,
    notes: AtomicUsize,
    /// indicatif draws it only on a terminal.
    bar: OnceLock<(ProgressBar, Instant)>,
    template: Mutex<&'static str>,
}

impl Terminal {
    /// Shows the progress of `work`, and then clears it.
    pub fn watch<T>(self, work: impl FnOnce(&dyn Observer) -> Result<T>) -> Result<T> {
        let result = work(&self);
        self.bar.get().iter().for_each(|(bar, _)| bar.finish_and_clear());
        result
    }

    pub fn for_run(may_suggest_sample: bool) -> Result<Self> {
        Ok(Self {
            stop: Some(console::stop_on_interrupt()?),
            hint: may_suggest_sample.then(Once::new),
            ..Self::default()
        })
    }

    fn say(&self, label: &str, text: &str) {
        match self.bar.get() {
            Some((bar, _)) => bar.suspend(|| console::say(label, text)),
            None => console::say(label, text),
        }
    }
}

impl Observer for Terminal {
    fn tell(&self, label: Label, text: &str) {
        let label = match label {
            Label::Note if self.stop.is_none() => "note",
            Label::Note => match self.notes.fetch_add(1, Ordering::Relaxed) {
                ..MAX_NOTES => "note",
                MAX_NOTES => {
                    return self
                        .say("note", "there are more notes; `dokubench convert` prints them all");
                }
                _ => return,
            },
            Label::Warning => "warning",
            Label::Error => "error",
            Label::Skipped => "skipped",
            Label::Building => "building",
            Label::Tuning => "tuning",
            Label::Step(decision) => decision.name(),
        };
        self.say(label, text);
    }

    fn progress(&self, progress: Progress) {
        let (template, dataset, done, total) = match progress {
            Progress::Puzzles { dataset, done, total: None } => {
                ("{spinner} {human_pos} puzzles, {rate}/s  {wide_msg}", dataset, done, None)
            }
            Progress::Puzzles { dataset, done, total } => (
                "{wide_bar} {human_pos}/{human_len} puzzles, {rate}/s  {msg:24!}",
                dataset,
                done,
                total,
            ),
            Progress::Duels { done, total } => ("{wide_bar} {pos}/{len}", "", done, Some(total)),
        };
        // A resumed run starts part of the way along, which is no measure of its rate.
        let (bar, started) =
            self.bar.get_or_init(|| (ProgressBar::no_length().with_position(done), Instant::now()));
        let last = self.template.lock().map(|mut shown| std::mem::replace(&mut *shown, template));
        if last.is_ok_and(|last| last != template) {
            let rate = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
                out.write_str(&rounded(state.per_sec())).unwrap_or(())
            };
            let style = ProgressStyle::with_template(template).expect("the templates are valid");
            bar.set_style(style.with_key("rate", rate));
            bar.reset_eta();
        }
        bar.update(|state| {
            state.set_pos(done);
            total.into_iter().for_each(|total| state.set_len(total));
        });
        bar.set_message(dataset.to_owned());
        if let (Some(hint), Some(total)) = (&self.hint, total)
            && started.elapsed() >= LONG_RUN
            && done < total / 2
        {
            let (done, total) = (grouped(done), counted(total, "puzzle"));
            hint.call_once(|| self.say("note", &format!("{done} of {total} are done so far; for a shorter run, --sample N measures N random puzzles of each dataset")));
        }
    }

    fn stop(&self) -> Stop {
        self.stop.clone().unwrap_or_default()
    }
}
