//! What is said to people: stored runs in, pages and text out. Nothing here touches a file or a clock, so one `run.json` always
//! gives the same reports.
//!
//! `page` decides what is said, as a `document`. `html`, `markdown` and `terminal` write that out. Only
//! the `dokubench` crate promises to keep its API; this one may change in any release.

mod chart;
mod document;
pub mod explain;
mod grid;
mod html;
mod latex;
mod markdown;
mod page;
mod phrases;
mod terminal;
mod verdict;

use messages::words::printable;
use results::record::Run;
use results::tables::{self, File, slug};

pub use page::scores::Scored;
pub use verdict::{verdict_json, verdict_junit, verdict_markdown, verdict_sentence, verdict_text};

use document::Document;

/// Every file that derives from one run.
pub fn files(run: &Run) -> Vec<File> {
    let run = &run.with_sound_reference();
    let mut files = tables::of_run(run);
    files.push(("leaderboard.tex".to_owned(), latex::leaderboard(run).into_bytes()));
    files.push(("rules.tex".to_owned(), latex::rules(run).into_bytes()));
    files.push(("logic.tex".to_owned(), latex::logic_shares(run).into_bytes()));
    files.extend(pages(page::of_run(run)));
    files
}

/// With `details`, the answers are followed by each dataset's tables.
pub fn terminal(run: &Run, details: bool) -> String {
    terminal::render(&page::for_terminal(&run.with_sound_reference(), details))
}

/// The files and the terminal's text for several named runs: a trend, or else a comparison.
pub fn of_several(runs: &[(String, Run)], details: bool) -> (Vec<File>, String) {
    let runs = Vec::from_iter(runs.iter().map(|(name, run)| (name.as_str(), run)));
    let (document, brief) = page::of_several(&runs, details);
    ([tables::csv_files(&runs), pages(document)].concat(), terminal::render(&brief))
}

/// The files and the terminal's text.
pub fn of_scores(scored: &Scored) -> (Vec<File>, String) {
    let brief = scored.elements();
    let text = terminal::render(&brief);
    let (mut elements, figures) = document::answers_and_figures([brief]);
    elements.extend(figures);
    let title = format!("dokubench scores on {}", printable(&scored.dataset));
    (pages(Document { title, elements }), text)
}

fn pages(mut document: Document) -> Vec<File> {
    let mut files = vec![
        ("report.html".to_owned(), html::render(&document).into_bytes()),
        ("report.md".to_owned(), markdown::render(&document).into_bytes()),
    ];
    let charts = document::charts(&mut document.elements);
    files.extend(charts.iter().map(|chart| (chart.file.clone(), chart.svg.clone().into_bytes())));
    files
}
