//! A run's files for other programs: CSV, HdrHistogram's formats, and `benchmark.json`.

mod csv;
mod hdr;
pub mod rows;

pub use csv::{files as csv_files, is_file_of};

use crate::record::Run;

/// A path inside the run folder, and its contents.
pub type File = (String, Vec<u8>);

pub fn of_run(run: &Run) -> Vec<File> {
    let mut files = csv::files(&[("", run)]);
    files.extend(hdr::files(run));
    files.push(("benchmark.json".to_owned(), benchmark_json(run)));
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
pub fn slug(position: usize, name: &str) -> String {
    let words = name
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty());
    let mut slug = words.fold(format!("{:02}", position + 1), |slug, word| slug + "-" + word);
    slug.truncate(90);
    slug
}
