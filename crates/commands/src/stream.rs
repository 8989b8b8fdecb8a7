//! The flow of `solve`, `convert`, `rate` and `score`, which work as they read.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use corpus::{Damage, Degenerate, ReadOptions, Selection, Source, Subfolders};
use harness::files::{Folder, Opening, RejectedCsv};
use harness::flow::{Event, Feed, Stage, read_options};
use messages::error::{Error, Result, bail};
use results::record::Settings;
use solver::grid::Kind;

use crate::{Label, Observer, Workload};

/// Without a `rejected.csv`, this many damaged lines are named. The rest are only counted.
const MAX_NAMED: usize = 20;

/// With no dataset, standard input is read.
#[derive(Default)]
pub struct StreamOptions {
    pub workload: Workload,
    /// The folder for `rejected.csv`, and for any report.
    pub folder: Option<PathBuf>,
}

pub(crate) struct Stream<'a> {
    pub sources: Vec<Source>,
    pub selection: Selection,
    pub reading: ReadOptions,
    pub folder: Option<Folder>,
    pub threads: usize,
    /// Whether files are read through first, to find damage before any output.
    pub surveys: bool,
    /// Whether puzzles that fit only other boxes are an error, and not just a warning.
    pub needs_right_boxes: bool,
    observer: &'a dyn Observer,
}

impl StreamOptions {
    /// The command also reads `others`, and standard input can serve only one of them all.
    pub(crate) fn open<'a>(
        &self,
        others: &[OsString],
        observer: &'a dyn Observer,
    ) -> Result<Stream<'a>> {
        self.open_with(others, Subfolders::Skip, observer)
    }

    fn open_with<'a>(
        &self,
        others: &[OsString],
        subfolders: Subfolders,
        observer: &'a dyn Observer,
    ) -> Result<Stream<'a>> {
        let workload = &self.workload;
        let datasets =
            if workload.datasets.is_empty() { &["-".into()][..] } else { &workload.datasets };
        corpus::check_stdin_once(&[datasets, others].concat())?;
        let sources = corpus::resolve_with(datasets, workload.pool, subfolders, &observer.stop())?;
        let open = |path| {
            Folder::open(path, Opening::Empty, workload.permission(&sources, &[]).reading(others))
        };
        Ok(Stream {
            folder: self.folder.as_deref().map(open).transpose()?,
            sources,
            selection: workload.settings.selection,
            reading: ReadOptions {
                promptly: true,
                digest: false,
                ..read_options(&workload.settings, &observer.stop())
            },
            threads: workload.threads(),
            surveys: false,
            needs_right_boxes: false,
            observer,
        })
    }
}

impl<'a> Stream<'a> {
    /// Every puzzle of some other datasets, and of their subfolders, read as those of `workload` are.
    pub fn of_whole(
        datasets: &[OsString],
        workload: &Workload,
        observer: &'a dyn Observer,
    ) -> Result<Self> {
        let settings = Settings { selection: Selection::default(), ..workload.settings.clone() };
        let workload = Workload { datasets: datasets.to_vec(), settings, ..*workload };
        StreamOptions { workload, folder: None }.open_with(&[], Subfolders::Read, observer)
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
        corpus::kinds(&self.sources, &self.reading)
    }

    /// It gives each job's output to `accept`, and tells the observer how the datasets were read.
    pub fn run<S: Stage>(
        &self,
        new_stage: impl Fn() -> S + Sync,
        mut accept: impl FnMut(S::Output) -> Result<()> + Send,
    ) -> Result<()> {
        let feed = Feed::new(&self.sources, self.reading.clone(), self.selection);
        let feed = if self.surveys { feed.with_survey(&self.kinds()?)? } else { feed };
        let folder = self.folder.as_ref().filter(|_| self.reading.skip_bad);
        let (mut csv, mut named) = (folder.map(RejectedCsv::create).transpose()?, 0);
        let mut sink = |event| {
            match (event, &mut csv) {
                (Event::Work(output), _) => accept(output)?,
                (Event::Skipped { dataset, lines }, Some(csv)) => {
                    csv.add(&self.sources[dataset].name, &lines)?
                }
                (Event::Skipped { dataset, lines }, None) => {
                    self.name_skipped(dataset, &lines, &mut named)
                }
                (Event::Finished { dataset, notes, kind, degenerate, .. }, _) => {
                    if let Some(degenerate) = degenerate {
                        let warning = degenerate.warning(&self.sources[dataset].name, kind);
                        let has_wrong_boxes = matches!(
                            degenerate,
                            Degenerate::Unsolvable { better_box: Some(_), .. }
                        );
                        if self.needs_right_boxes && has_wrong_boxes {
                            bail!("{warning}");
                        }
                        self.observer.tell(Label::Warning, &warning);
                    }
                    notes.iter().for_each(|note| self.observer.tell(Label::Note, note));
                }
                (Event::Surveyed { .. }, _) => {}
            }
            Ok(())
        };
        feed.run(self.threads, new_stage, &mut sink).map(drop)
    }

    fn name_skipped(&self, dataset: usize, lines: &[Damage], named: &mut usize) {
        for Damage { line, cause } in lines {
            if *named < MAX_NAMED {
                let location = self.sources[dataset].location();
                self.observer.tell(Label::Skipped, &format!("{location}:{line}: {cause}"));
            } else if *named == MAX_NAMED {
                self.observer
                    .tell(Label::Note, "there are more; -o DIR lists them all in rejected.csv");
            }
            *named += 1;
        }
    }
}

/// It flushes, so that a program which waits for each answer gets it.
pub(crate) fn emit(out: &mut dyn Write, bytes: impl AsRef<[u8]>) -> Result<()> {
    out.write_all(bytes.as_ref()).and_then(|()| out.flush()).map_err(Error::new)
}
