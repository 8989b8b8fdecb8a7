//! How much of another process's time was spent waiting for a core. Only Linux tells.

use std::collections::BTreeMap;
use std::fs;
use std::time::Duration;

use crate::solver::Usage;

/// The totals of each thread of a process and of its descendants, by thread id.
#[derive(Default)]
pub struct Threads(BTreeMap<String, Usage>);

impl Threads {
    pub fn of(process: u32) -> Self {
        let (mut all, mut processes) = (Self::default(), vec![process.to_string()]);
        while let Some(process) = processes.pop() {
            for task in
                fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten()
            {
                let read = |name| fs::read_to_string(task.path().join(name)).unwrap_or_default();
                let id = task.file_name().to_string_lossy().into_owned();
                all.0.extend(Usage::parse(&read("schedstat")).map(|usage| (id, usage)));
                processes.extend(read("children").split_whitespace().map(str::to_owned));
            }
        }
        all
    }

    /// What the thread that ran longest since `before` has used since then.
    pub fn busiest_since(&self, before: &Self) -> Usage {
        let since =
            |(id, now): (&String, &Usage)| now.since(before.0.get(id).copied().unwrap_or_default());
        self.0.iter().map(since).max_by_key(|usage| usage.running).unwrap_or_default()
    }
}

/// The part of `time` that was waiting: no more than was waited, and no more than was not run.
pub fn waiting_in(time: Duration, usage: Usage) -> Duration {
    usage.waiting.min(time.saturating_sub(usage.running))
}
