//! Another process's waiting for a core, and its memory. Only Linux tells them.

use std::collections::BTreeMap;
use std::fs;
use std::time::Duration;

use crate::timing::Usage;

/// A process and its descendants.
#[derive(Default)]
pub struct ProcessTree {
    processes: Vec<String>,
    /// Each thread's totals, by its id.
    usage: BTreeMap<String, Usage>,
}

impl ProcessTree {
    pub fn of(process: u32) -> Self {
        let (mut all, mut unread) = (Self::default(), vec![process.to_string()]);
        while let Some(process) = unread.pop() {
            for task in
                fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten()
            {
                let read = |name| fs::read_to_string(task.path().join(name)).unwrap_or_default();
                let id = task.file_name().to_string_lossy().into_owned();
                all.usage.extend(Usage::parse(&read("schedstat")).map(|usage| (id, usage)));
                unread.extend(read("children").split_whitespace().map(str::to_owned));
            }
            all.processes.push(process);
        }
        all
    }

    /// What the thread that ran longest since `before` has used since then.
    pub fn busiest_since(&self, before: &Self) -> Usage {
        let since = |(id, now): (&String, &Usage)| {
            now.since(before.usage.get(id).copied().unwrap_or_default())
        };
        self.usage.iter().map(since).max_by_key(|usage| usage.running).unwrap_or_default()
    }

    /// The CPU time that all its threads have used since `before`.
    pub fn cpu_since(&self, before: &Self) -> Duration {
        let total = |tree: &Self| tree.usage.values().map(|usage| usage.running).sum::<Duration>();
        total(self).saturating_sub(total(before))
    }

    /// Takes in a later look at it, and keeps the totals of the threads that have ended.
    pub fn update(&mut self, later: Self) {
        self.usage.extend(later.usage);
        self.processes = later.processes;
    }

    /// With those that have ended.
    pub fn threads(&self) -> usize {
        self.usage.len()
    }

    /// Whether any of its processes is on a core, or waits for one or for the disk.
    pub fn is_busy(&self) -> bool {
        let status = |process| fs::read_to_string(format!("/proc/{process}/status")).ok();
        let mut all = self.processes.iter().filter_map(status);
        all.any(|status| status.contains("State:\tR") || status.contains("State:\tD"))
    }

    /// That of the largest of the processes, in bytes.
    pub fn peak_memory(&self) -> Option<u64> {
        self.processes.iter().filter_map(|process| peak_memory_of(process)).max()
    }
}

/// `process` is an id, or `self`.
pub fn peak_memory_of(process: &str) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kilobytes =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"))?;
    Some(kilobytes.trim().parse::<u64>().ok()? << 10)
}

/// Measures how much of a time that we clock is waiting, by the solver or by us.
pub struct WaitMeter {
    theirs: ProcessTree,
    ours: Usage,
}

impl WaitMeter {
    pub fn start(theirs: ProcessTree) -> Self {
        Self { theirs, ours: Usage::of_this_thread().unwrap_or_default() }
    }

    pub fn cpu(&self, theirs: &ProcessTree) -> Duration {
        theirs.cpu_since(&self.theirs)
    }

    pub fn usage(&self, theirs: &ProcessTree) -> Usage {
        // Our own wait for a core delays our seeing an answer.
        let delay = Usage::of_this_thread().unwrap_or_default().since(self.ours).waiting;
        let usage = theirs.busiest_since(&self.theirs);
        Usage { waiting: usage.waiting + delay, ..usage }
    }
}

/// The part of `time` that was waiting: no more than was waited, and no more than was not run.
pub fn waiting_in(time: Duration, usage: Usage) -> Duration {
    usage.waiting.min(time.saturating_sub(usage.running))
}
