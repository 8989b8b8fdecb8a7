//! The two ends of the flow for `solve`, `convert`, `rate` and `score`, which work as they read.

use std::ffi::OsString;
use std::path::PathBuf;

use corpus::error::{Result, bail};
use corpus::{Damage, ReadOptions, Selection, Source};
use harness::driver::{Classes, Classifier, Event, Feed, RejectedCsv, Sink, read_options};
use results::record::{Folder, Settings};
use solver::Stop;
use solver::grid::Kind;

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
    /// The columns that `score` judges.
    pub answers: Vec<String>,
    /// Where `rejected.csv` goes.
    pub folder: Option<Folder>,
}

impl Args {
    pub fn open(&self) -> Result<Stream> {
        let folder = self.out.as_deref().map(|out| open_folder(out, self.force)).transpose()?;
        Ok(Stream {
            folder,
            ..Stream::new(self.input.sources_or_stdin(&Stop::default())?, self.input.settings())
        })
    }
}

impl Stream {
    pub fn feed(&self) -> Feed<'_> {
        Feed::new(&self.sources, self.options(), self.settings.selection)
    }

    pub fn new(sources: Vec<Source>, settings: Settings) -> Self {
        Self {
            sources,
            settings,
            stop: Stop::default(),
            keeps_rows: false,
            answers: Vec::new(),
            folder: None,
        }
    }

    /// All of some other datasets, read as `settings` say.
    pub fn whole(datasets: &[OsString], settings: &Settings) -> Result<Self> {
        Ok(Self::new(
            corpus::resolve(datasets, false, &Stop::default())?,
            Settings { selection: Selection::default(), ..settings.clone() },
        ))
    }

    /// The classes in the datasets of `--without`, if there are any.
    pub fn banned(
        datasets: &[OsString],
        settings: &Settings,
        threads: usize,
    ) -> Result<Option<Classes>> {
        (!datasets.is_empty())
            .then(|| Self::whole(datasets, settings)?.classes(threads))
            .transpose()
    }

    pub fn classes(&self, threads: usize) -> Result<Classes> {
        Classifier::check("finding isomorphs", &self.kinds()?)?;
        let mut classes = Classes::new();
        let collect = |found: Vec<_>| {
            for (class, line) in found {
                classes.entry(class).or_insert(line);
            }
            Ok(())
        };
        self.feed().run(threads, Classifier::default, &mut self.sink(collect)?)?;
        Ok(classes)
    }

    /// For a command whose output is about one dataset.
    pub fn check_single(&self, command: &str) -> Result<()> {
        if self.sources.len() > 1 {
            bail!(
                "{command} takes one dataset, and this is {}; --pool reads a folder or zip file as one",
                self.sources.len()
            );
        }
        Ok(())
    }

    /// It waits for the first puzzle of each dataset.
    pub fn kinds(&self) -> Result<Vec<Kind>> {
        corpus::kinds(&self.sources, &self.options())
    }

    pub fn options(&self) -> ReadOptions {
        ReadOptions {
            promptly: true,
            digest: false,
            keeps_rows: self.keeps_rows,
            answers: self.answers.clone(),
            ..read_options(&self.settings, &self.stop)
        }
    }

    /// It gives each job's output to `print`, and tells the user how the datasets were read.
    pub fn sink<T>(
        &self,
        mut print: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<impl Sink<Event<T>>> {
        let mut csv = self
            .folder
            .as_ref()
            .filter(|_| self.settings.skip_bad)
            .map(RejectedCsv::create)
            .transpose()?;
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
