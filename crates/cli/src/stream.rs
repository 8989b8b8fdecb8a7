//! The two ends of the flow for `solve`, `convert` and `rate`, which print as they read.

use std::ffi::OsString;
use std::path::PathBuf;

use corpus::error::{Result, bail};
use corpus::{Damage, ReadOptions, Selection, Source};
use harness::driver::{Event, Feed, RejectedCsv, Sink, read_options};
use results::record::{Folder, Settings};
use solver::Stop;
use solver::grid::{Canoniser, Kind};

use super::console;
use super::flags::{InputFlags, open_folder};

/// Without a `rejected.csv`, this many damaged lines are named. The rest are only counted.
const MAX_NAMED: usize = 20;

#[derive(clap::Args)]
#[group(id = "stream")]
pub struct Args {
    #[command(flatten)]
    pub input: InputFlags,
    /// A folder for the rejected.csv of --skip-bad
    #[arg(short, long, value_name = "DIR", requires = "skip_bad", help_heading = "Puzzles")]
    out: Option<PathBuf>,
    /// Replace rejected.csv in a folder that is not empty
    #[arg(long, requires = "out", help_heading = "Puzzles")]
    force: bool,
}

pub struct Stream {
    pub sources: Vec<Source>,
    pub settings: Settings,
    pub stop: Stop,
    pub keeps_rows: bool,
    /// Where `rejected.csv` goes.
    folder: Option<Folder>,
}

impl Args {
    pub fn open(&self) -> Result<Stream> {
        let stop = Stop::default();
        let folder = self.out.as_deref().map(|out| open_folder(out, self.force)).transpose()?;
        let sources = self.input.sources_or_stdin(&stop)?;
        Ok(Stream { sources, settings: self.input.settings(), stop, keeps_rows: false, folder })
    }
}

impl Stream {
    pub fn feed(&self) -> Feed<'_> {
        Feed::new(&self.sources, self.options(), self.settings.selection)
    }

    /// Other datasets, read in the same way, with every puzzle selected.
    pub fn whole(&self, datasets: &[OsString]) -> Result<Self> {
        Ok(Self {
            sources: corpus::resolve(datasets, false, &self.stop)?,
            settings: Settings { selection: Selection::default(), ..self.settings.clone() },
            stop: self.stop.clone(),
            keeps_rows: false,
            folder: None,
        })
    }

    /// It waits for the first puzzle of each dataset.
    pub fn kinds(&self) -> Result<Vec<Kind>> {
        corpus::kinds(&self.sources, &self.options())
    }

    fn options(&self) -> ReadOptions {
        ReadOptions {
            promptly: true,
            digest: false,
            keeps_rows: self.keeps_rows,
            ..read_options(&self.settings, &self.stop)
        }
    }

    /// It gives each job's output to `print`, and tells the user how the datasets were read.
    pub fn sink<T>(
        &self,
        mut print: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<impl Sink<Event<T>>> {
        let mut csv = self.folder.as_ref().map(RejectedCsv::create).transpose()?;
        let mut named = 0;
        Ok(move |event| {
            match (event, &mut csv) {
                (Event::Work(output), _) => print(output)?,
                (Event::Skipped { dataset, lines }, Some(csv)) => {
                    csv.add(&self.sources[dataset].name, &lines)?;
                }
                (Event::Skipped { dataset, lines }, None) => {
                    name_skipped(&self.sources[dataset], &lines, &mut named);
                }
                (Event::Finished { dataset, notes, kind, degenerate, .. }, _) => {
                    if let Some(degenerate) = degenerate {
                        console::say(
                            "warning",
                            &degenerate.warning(&self.sources[dataset].name, kind),
                        );
                    }
                    notes.iter().for_each(|note| console::say("note", note));
                }
                (Event::Surveyed { .. }, _) => {}
            }
            Ok(())
        })
    }
}

pub fn check_canonical(feature: &str, kinds: &[Kind]) -> Result<()> {
    match kinds.iter().find(|kind| !Canoniser::takes(**kind)) {
        Some(kind) => bail!(
            "{feature} is for classic 9x9 puzzles, for 4x4 and 6x6, and for those with regions, extra units or cages, and these are {kind} puzzles"
        ),
        None => Ok(()),
    }
}

fn name_skipped(source: &Source, lines: &[Damage], named: &mut usize) {
    for Damage { line, cause } in lines {
        if *named < MAX_NAMED {
            console::say("skipped", &format!("{}:{line}: {cause}", source.location()));
        } else if *named == MAX_NAMED {
            console::say("note", "there are more; -o DIR lists them all in rejected.csv");
        }
        *named += 1;
    }
}
