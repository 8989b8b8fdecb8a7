//! Telling a file that dokubench wrote, in this release or an earlier one, by how it begins.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use results::record::{PUZZLES_CSV, REJECTED_CSV, RUN_JSON};

/// How much of a file is looked at.
const BEGINNING: u64 = 1 << 16;

/// What kind of file is written. It may replace only one of its own kind.
#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Run,
    Page,
    Markdown,
    Chart,
    Histogram,
    Scores,
    /// Any other report, with the text that it starts with.
    StartingWith(&'static str),
    VerdictJson,
    VerdictMarkdown,
    VerdictJunit,
    Trees,
    Failures,
}

/// The files of a run folder that do not derive from `run.json`, and that file first.
pub(super) const RECORDS: [(&str, Format); 3] = [
    (RUN_JSON, Format::Run),
    (PUZZLES_CSV, Format::StartingWith("dataset,index,isomorph,puzzle,variant,status,")),
    (REJECTED_CSV, Format::StartingWith("dataset,line,cause\n")),
];

/// Those that do, apart from `charts/` and `hgrm/`.
pub(super) const REPORTS: [(&str, Format); 15] = [
    ("summary.csv", Format::StartingWith("dataset,variant,puzzles,unique,multiple,")),
    ("leaderboard.csv", Format::StartingWith("dataset,variant,rank,ns_per_puzzle,")),
    ("payoff.csv", Format::StartingWith("dataset,change,from,to,nodes_factor,")),
    ("histograms.csv", Format::StartingWith("dataset,variant,metric,low,high,count")),
    ("worst.csv", Format::StartingWith("dataset,variant,index,isomorph,puzzle,")),
    ("ablation.csv", Format::StartingWith("dataset,rule,metric,method,factor,")),
    ("rules.csv", Format::StartingWith("dataset,variant,rule,runs,changes,removed")),
    ("breakdown.csv", Format::StartingWith("dataset,by,group,variant,puzzles,")),
    ("leaderboard.tex", Format::StartingWith("% dokubench's leaderboard.")),
    ("rules.tex", Format::StartingWith("% dokubench's gains of rules.")),
    ("logic.tex", Format::StartingWith("% dokubench's shares solved by logic.")),
    ("latency.hlog", Format::StartingWith("#dokubench: one histogram")),
    ("benchmark.json", Format::StartingWith("[\n  {\n    \"extra\": \"")),
    ("report.html", Format::Page),
    ("report.md", Format::Markdown),
];

impl Format {
    /// That of a file in a run folder. A stored run may have any name.
    pub(super) fn in_folder(name: &str) -> Self {
        match RECORDS.iter().chain(&REPORTS).find(|(known, _)| *known == name) {
            Some(&(_, format)) => format,
            None if name.ends_with(".svg") => Self::Chart,
            None if name.ends_with(".hgrm") => Self::Histogram,
            None if name == "scores.csv" => Self::Scores,
            None => Self::Run,
        }
    }

    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Run => "a stored run",
            Self::VerdictJson | Self::VerdictMarkdown | Self::VerdictJunit => "a verdict",
            Self::Failures => "a list of failures",
            _ => "a report",
        }
    }

    pub(super) fn is_that_of(self, path: &Path) -> bool {
        let mut bytes = Vec::new();
        let read = |file: File| file.take(BEGINNING).read_to_end(&mut bytes);
        if !path.is_file() || File::open(path).and_then(read).is_err() {
            return false;
        }
        // Git may have changed the line ends.
        let text = String::from_utf8_lossy(&bytes).replace('\r', "");
        let has = |start: &str, later: &str| text.starts_with(start) && text.contains(later);
        match self {
            Self::Run => has("{", "\"format_version\":"),
            Self::Page => has("<!DOCTYPE html><html lang=\"en\"><head><meta", "<title>dokubench"),
            Self::Markdown => {
                let is_report = |link| has("# dokubench", link);
                is_report("<a id=\"part-")
                    || is_report("](charts/")
                    || text.starts_with("# dokubench scores\n")
            }
            Self::Chart => {
                has("<svg xmlns=", "role=\"img\" font-family=\"Helvetica, Arial, sans-serif\"")
            }
            Self::Histogram => text.trim_start().starts_with("Value     Percentile TotalCount"),
            Self::Scores => {
                text.lines().next().is_some_and(|header| header.ends_with("cells_right"))
            }
            Self::StartingWith(start) => text.starts_with(start),
            Self::VerdictJson => has("{\n  \"command\": \"", "\n  \"outcome\": \""),
            Self::VerdictMarkdown => has("### dokubench ", " inconclusive)\n"),
            Self::VerdictJunit => has("<?xml", "<testsuite name=\"dokubench "),
            Self::Trees => has("{\"puzzle\":\"", "\",\"variants\":[{\"name\":"),
            Self::Failures => text.starts_with("# with --max-solutions "),
        }
    }
}
