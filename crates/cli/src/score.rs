//! `dokubench score`.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use corpus::error::{Context, Result, bail};
use harness::driver::{ScoredRows, Scorer, write_reports};
use results::record::RUN_JSON;
use results::scores::Scores;
use solver::Stop;

use super::flags::{InputFlags, Threads, open_folder};
use super::stream::Stream;
use super::{Exit, console};

const MAX_ANSWERS: usize = 64;

/// Judge a model's answers by the rules of the puzzles
#[derive(clap::Args)]
#[command(after_help = "\
Each row is right, wrong, malformed or missing. Any solution is right, whatever the file stores.

Examples:
  dokubench score predictions.csv --answer prediction
  dokubench score predictions.jsonl --answer small --answer large --by level -o scores")]
pub struct Args {
    #[command(flatten)]
    input: InputFlags,
    /// The column or key of the answers; with several, they are compared row by row
    #[arg(long = "answer", value_name = "COLUMN", required = true)]
    answers: Vec<String>,
    /// Split the scores by clues, by level, or by a column
    #[arg(long, value_name = "WHAT")]
    by: Option<String>,
    /// A folder for a report, and for scores.csv with each row's verdict
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace dokubench's own files in a folder that is not empty
    #[arg(long, requires = "out")]
    force: bool,
    #[command(flatten)]
    threads: Threads,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let mut stream =
            Stream::new(self.input.sources_or_stdin(&Stop::default())?, self.input.settings());
        stream.check_single("score")?;
        if stream.settings.selection.isomorphs.is_some() {
            bail!(
                "an answer does not solve an isomorph of its puzzle, so score takes no --isomorphs"
            );
        } else if self.answers.len() > MAX_ANSWERS {
            bail!("score takes at most {MAX_ANSWERS} columns of answers");
        } else if let Some(out) = self.out.as_ref().filter(|out| out.join(RUN_JSON).exists()) {
            bail!(
                "{} holds a run, whose reports would be lost; choose another --out",
                out.display()
            );
        }
        (stream.keeps_rows, stream.answers, stream.settings.by) =
            (true, self.answers.clone(), self.by.clone());
        stream.folder = self.out.as_deref().map(|out| open_folder(out, self.force)).transpose()?;

        // The file gets its name only when it is whole, and after any input of that name has been read.
        let partial = stream.folder.as_ref().map(|folder| folder.file("scores.csv.partial"));
        let mut csv = partial
            .as_ref()
            .map(|path| File::create(path).cannot("write", path).map(|file| (file, path)))
            .transpose()?;
        let (source, columns, mut scores) =
            (&stream.sources[0], std::sync::OnceLock::new(), Scores::new(self.answers.len()));
        let collect = |rows: Result<ScoredRows>| {
            let rows = rows?;
            scores.merge(&rows.scores);
            csv.iter_mut()
                .try_for_each(|(file, path)| file.write_all(&rows.csv).cannot("write", path))
        };
        let scorer =
            || Scorer::new(source, &self.answers, &stream.settings, &columns, partial.is_some());
        let result = stream
            .sink(collect)
            .and_then(|mut sink| stream.feed().run(self.threads.count(), scorer, &mut sink));
        if let Some(path) = &partial {
            let whole = path.with_extension("");
            if result.is_ok() { fs::rename(path, &whole) } else { fs::remove_file(path) }
                .cannot("write", &whole)?;
        }
        result?;

        let (files, text) = pages::of_scores(&pages::Scored {
            scores: &scores,
            dataset: &source.name,
            names: &self.answers,
            by: self.by.as_deref(),
        });
        console::print_result(&text)?;
        if let Some(folder) = &stream.folder {
            write_reports(folder, &files)?;
            console::say("report", &folder.file("report.html").display().to_string());
        }
        Ok(Exit::Done)
    }
}
