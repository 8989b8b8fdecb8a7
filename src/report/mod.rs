//! Stored runs in, bytes out. Nothing here touches a file or a clock, so one `run.json` always
//! gives the same reports.
//!
//! `page` decides what is said, as a `document`. `html`, `markdown` and `terminal` write that out.

mod chart;
mod csv;
mod document;
pub mod explain;
mod grid;
mod hdr;
mod html;
mod latex;
mod markdown;
mod page;
mod phrases;
pub mod rows;
mod terminal;
mod verdict;

pub use verdict::{verdict_json, verdict_junit, verdict_markdown, verdict_text};

use crate::record::Run;
use document::{Document, Element};

/// A path inside the run folder, and its contents.
pub type File = (String, Vec<u8>);

/// Every file that derives from one run.
pub fn files(run: &Run) -> Vec<File> {
    let mut files = csv::files(&[("", run)]);
    files.extend(hdr::files(run));
    files.push(("leaderboard.tex".to_owned(), latex::leaderboard(run).into_bytes()));
    files.push(("benchmark.json".to_owned(), benchmark_json(run)));
    files.extend(pages(&page::of_run(run)));
    files
}

/// With `details`, the answers are followed by each dataset's tables.
pub fn terminal(run: &Run, details: bool) -> String {
    terminal::render(&page::for_terminal(run, details))
}

/// The files and the terminal's text for several named runs: a trend, or else a comparison.
pub fn of_several(runs: &[(&str, &Run)], details: bool) -> (Vec<File>, String) {
    let (document, brief) = page::of_several(runs, details);
    ([csv::files(runs), pages(&document)].concat(), terminal::render(&brief))
}

fn pages(document: &Document) -> Vec<File> {
    fn charts(elements: &[Element], files: &mut Vec<File>) {
        for element in elements {
            match element {
                Element::Charts(all) => {
                    files.extend(all.iter().map(|c| (c.file.clone(), c.svg.clone().into_bytes())))
                }
                Element::Folded(_, inner) => charts(inner, files),
                _ => {}
            }
        }
    }
    let mut files = vec![
        ("report.html".to_owned(), html::render(document).into_bytes()),
        ("report.md".to_owned(), markdown::render(document).into_bytes()),
    ];
    charts(&document.elements, &mut files);
    files
}

/// For github-action-benchmark, in its `customSmallerIsBetter` form. It refuses an empty list, so a
/// solver that counts no nodes is given by its guesses, or else by its time.
fn benchmark_json(run: &Run) -> Vec<u8> {
    let entries = run.summaries().map(|summary| {
        let mean_time = summary.tally.time.mean().map(|mean| mean.round() as u64);
        let measures = [("nodes", summary.nodes()), ("guesses", summary.guesses()), ("ns/puzzle", mean_time)];
        let known = measures.into_iter().find_map(|(unit, value)| Some((unit, value?)));
        let (unit, value) = known.unwrap_or(("faults", summary.faults()));
        let incomplete = if run.complete { "" } else { ", incomplete" };
        serde_json::json!({
            "name": format!("{} / {}", summary.dataset(), summary.variant()),
            "unit": unit,
            "value": value,
            "extra": format!("{} puzzles, {} capped{incomplete}", summary.puzzles(), summary.capped()),
        })
    });
    format!("{:#}\n", entries.collect::<serde_json::Value>()).into_bytes()
}

/// A user's name as part of a file's: numbered to be unique, and plain to be safe.
fn slug(position: usize, name: &str) -> String {
    let words = name
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty());
    let mut slug = words.fold(format!("{:02}", position + 1), |slug, word| slug + "-" + word);
    slug.truncate(90);
    slug
}
