//! The progress bar, and a hint once a run proves long.
//!
//! Neither says how much time is left. Datasets differ a thousandfold in cost, and many are sorted from
//! easy to hard, so the puzzles done say little about those to come.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, Once, OnceLock};
use std::time::{Duration, Instant};

use corpus::words::{counted, grouped, rounded};
use harness::driver::{Progress, ProgressDisplay};
use indicatif::{ProgressBar, ProgressState, ProgressStyle};

use super::console;

/// The hint comes if less than half of the puzzles are done after this long.
const LONG_RUN: Duration = Duration::from_secs(15);
const MAX_NOTES: usize = 10;

pub struct Bar {
    /// indicatif draws it only on a terminal.
    bar: ProgressBar,
    started: OnceLock<Instant>,
    has_total: Mutex<Option<bool>>,
    hint: Option<Once>,
    notes: AtomicUsize,
}

impl Bar {
    pub fn new(may_suggest_sample: bool) -> Self {
        Self {
            bar: ProgressBar::no_length(),
            started: OnceLock::new(),
            has_total: Mutex::new(None),
            notes: AtomicUsize::new(0),
            hint: may_suggest_sample.then(Once::new),
        }
    }

    fn say(&self, text: &str) {
        self.bar.suspend(|| console::say("note", text));
    }

    fn style(has_total: bool) -> ProgressStyle {
        let template = match has_total {
            true => "{wide_bar} {human_pos}/{human_len} puzzles, {rate}/s  {msg:24!}",
            false => "{spinner} {human_pos} puzzles, {rate}/s  {wide_msg}",
        };
        let rate = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            out.write_str(&rounded(state.per_sec())).unwrap_or(())
        };
        ProgressStyle::with_template(template)
            .expect("the templates are valid")
            .with_key("rate", rate)
    }
}

impl ProgressDisplay for Bar {
    fn note(&self, text: &str) {
        match self.notes.fetch_add(1, Ordering::Relaxed) {
            ..MAX_NOTES => self.say(text),
            MAX_NOTES => self.say("there are more notes; `dokubench convert` prints them all"),
            _ => {}
        }
    }

    fn progress(&self, Progress { dataset, done, total }: Progress) {
        if self
            .has_total
            .lock()
            .is_ok_and(|mut had| had.replace(total.is_some()) != Some(total.is_some()))
        {
            self.bar.set_style(Self::style(total.is_some()));
        }
        self.bar.update(|state| {
            state.set_pos(done);
            if let Some(total) = total {
                state.set_len(total);
            }
        });
        self.bar.set_message(dataset.to_owned());
        let started = self.started.get_or_init(|| {
            // A resumed run starts part of the way along, which is no measure of its rate.
            self.bar.reset_eta();
            Instant::now()
        });
        if let (Some(hint), Some(total)) = (&self.hint, total)
            && started.elapsed() >= LONG_RUN
            && done < total / 2
        {
            let (done, total) = (grouped(done), counted(total, "puzzle"));
            hint.call_once(|| self.say(&format!("{done} of {total} are done so far; for a shorter run, --sample N measures N random puzzles of each dataset")));
        }
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
