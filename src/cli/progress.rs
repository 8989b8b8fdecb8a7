//! The progress bar, and the early word that a run will be long.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, Once, OnceLock};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressState, ProgressStyle};

use super::console;
use crate::driver::{Monitor, Progress};
use crate::words::{duration, rounded};

const LONG_RUN: Duration = Duration::from_secs(30);
const MOST_NOTES: usize = 10;
const TIME_TO_JUDGE: Duration = Duration::from_secs(2);

pub struct Bar {
    /// indicatif draws it only on a terminal.
    bar: ProgressBar,
    /// When the first progress came, and how much was done by then.
    first: OnceLock<(Instant, u64)>,
    has_total: Mutex<Option<bool>>,
    hint: Option<Once>,
    notes: AtomicUsize,
}

impl Bar {
    pub fn new(may_suggest_sample: bool) -> Self {
        let (first, has_total, notes) = Default::default();
        Self {
            bar: ProgressBar::no_length(),
            first,
            has_total,
            notes,
            hint: may_suggest_sample.then(Once::new),
        }
    }

    fn say(&self, text: &str) {
        self.bar.suspend(|| console::say("note", text));
    }

    fn style(has_total: bool) -> ProgressStyle {
        let template = match has_total {
            true => "{wide_bar} {human_pos}/{human_len} puzzles, {rate}/s, {eta} left  {msg:24!}",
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

impl Monitor for Bar {
    fn note(&self, text: &str) {
        match self.notes.fetch_add(1, Ordering::Relaxed) {
            ..MOST_NOTES => self.say(text),
            MOST_NOTES => self.say("there are more notes; `dokubench convert` prints them all"),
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
            total.into_iter().for_each(|total| state.set_len(total));
        });
        self.bar.set_message(dataset.to_owned());
        let &(start, done_before) = self.first.get_or_init(|| {
            // A resumed run starts part of the way along, which is no measure of its rate.
            self.bar.reset_eta();
            (Instant::now(), done)
        });

        let (Some(hint), Some(total)) = (&self.hint, total) else { return };
        let left = start.elapsed().as_secs_f64() * (total - done) as f64
            / (done - done_before).max(1) as f64;
        let patience = if done > done_before { TIME_TO_JUDGE } else { LONG_RUN / 2 };
        if start.elapsed() >= patience && left > LONG_RUN.as_secs_f64() {
            let outlook = if done > done_before {
                format!("about {} more", duration(left * 1e9))
            } else {
                "a long time".to_owned()
            };
            hint.call_once(|| self.say(&format!("this run will take {outlook}; --sample N measures N random puzzles of each dataset")));
        }
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
