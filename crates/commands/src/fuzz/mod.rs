//! `fuzz`: looking for puzzles on which a solver is wrong, crashes or hangs.

mod search;

use std::path::PathBuf;
use std::time::Duration;

use harness::files::Format;
use harness::variant::Variant;
use messages::error::Result;
use messages::words::printable;
use solver::grid::Symbols;

use crate::workload::Datasets;
use crate::{Observer, Workload};
pub use search::Found;
use search::{Failure, Fuzz};

/// Unless the user gives one, the solution limits take turns. Some faults show only in a longer count.
const SOLUTION_LIMITS: [u64; 3] = [2, 1, 10];

pub struct Options {
    pub workload: Workload,
    pub variant: Variant,
    pub budget: Duration,
    /// For the failures, if there are any.
    pub file: Option<PathBuf>,
}

pub fn fuzz(
    Options { workload, variant, budget, file }: &Options,
    observer: &dyn Observer,
) -> Result<Found> {
    let datasets = workload.open(&observer.stop())?;
    let permission = workload.permission(&datasets.sources, std::slice::from_ref(variant));
    let file = file.as_deref().map(|path| permission.file(path, Format::Failures)).transpose()?;
    let max_nodes = workload.settings_for(&datasets.kinds, &[]).max_nodes;
    let mut settings =
        SOLUTION_LIMITS.map(|limit| workload.with_default_limits(limit, max_nodes)).to_vec();
    settings.dedup();
    let held = datasets.hold(&settings[0], Datasets::FEW_PUZZLES, &observer.stop())?;
    datasets.prepare(variant, &settings[0], observer)?;

    let datasets = &Vec::from_iter(held.into_iter().map(|held| held.puzzles));
    let threads = workload.threads();
    let found = Fuzz { variant, settings: &settings, datasets, budget: *budget, threads }.run()?;
    variant.remark_to(observer)?;
    if let Some(file) = file.filter(|_| !found.failures.is_empty()) {
        file.write(found.dataset())?;
    }
    Ok(found)
}

impl Found {
    /// The failures, with their causes and right answers.
    pub fn dataset(&self) -> String {
        self.failures.iter().map(as_lines).collect()
    }
}

/// A comment with the cause, and then the puzzle as `solve --count` prints it.
fn as_lines(
    Failure { puzzle, cause, max_solutions, right_answer, fails_alone }: &Failure,
) -> String {
    let answer = match (right_answer.solutions, right_answer.digits()) {
        _ if right_answer.is_capped() => String::new(),
        (1, Some(solution)) => format!(":1:{}", Symbols::PLAIN.text(solution)),
        (0, _) => ":0".to_owned(),
        _ => ":2+".to_owned(),
    };
    let company = if *fails_alone { "" } else { ", and only after other puzzles" };
    format!(
        "# with --max-solutions {max_solutions}{company}: {}\n{puzzle}{answer}\n",
        printable(cause)
    )
}
