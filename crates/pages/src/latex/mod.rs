//! Tables for `\input` in a paper.

mod leaderboard;
mod sheet;
mod text;

use results::analysis::{Bound, Conclusion, Factor, Metric, changes, logic};
use results::record::Run;

pub use leaderboard::leaderboard;

use crate::document::{Table, row_of};
use crate::phrases;
use sheet::{DATASETS_ACROSS, Sheet};
use text::{by_dataset, figure, interval_of, name, stacked, value_of};

/// Each rule's gain, with a table for each dataset.
pub fn rules(run: &Run) -> String {
    let mut sheet = Sheet::new(
        "gains of rules",
        "A gain is the figure without the rule divided by that with it. * marks one that leaves out unfinished puzzles.",
    );
    for section in run.sections() {
        let (changes, [count, _]) = (changes(&section), Metric::of(&section));
        for (at, dataset) in section.measured().into_iter().enumerate() {
            let interval = || stacked("95\\%\ninterval");
            let header = [
                name(&dataset.name),
                stacked(&format!("Gain in\n{}", count.name())),
                interval(),
                stacked("Gain in\ntime"),
                interval(),
            ];
            let rows = changes.iter().map(|change| {
                let gain = &change.payoffs[at];
                let cells = |factor: Option<Factor>| match factor {
                    _ if gain.conclusion == Conclusion::ChangesAnswers => {
                        ["\\emph{faults}".to_owned(), String::new()]
                    }
                    Some(factor) if factor.bound() == Bound::Unknown => {
                        ["\\emph{capped}".to_owned(), String::new()]
                    }
                    _ => [value_of(factor) + phrases::star(gain), interval_of(factor)],
                };
                row_of([name(&change.subject)], [gain.nodes, gain.time].into_iter().flat_map(cells))
            });
            sheet.add(&Table::new(&header, 1, rows));
        }
    }
    sheet.finish()
}

/// The share of each dataset that each variant solves with no guess.
pub fn logic_shares(run: &Run) -> String {
    let mut sheet = Sheet::new(
        "shares solved by logic",
        "Each figure is the share of a dataset that a variant solves, or refutes, with no guess.",
    );
    for section in run.sections() {
        for datasets in section.measured().chunks(DATASETS_ACROSS) {
            let rows = logic(&section, datasets).into_iter().map(|reach| {
                let shares =
                    reach.shares.iter().map(|&share| figure(Some(phrases::percent(share))));
                row_of([name(&reach.variant.name)], shares)
            });
            sheet.add(&Table::new(&by_dataset("Solved with no guess", datasets), 1, rows));
        }
    }
    sheet.finish()
}
