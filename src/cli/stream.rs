//! The selected puzzles of several datasets as one stream, for `solve` and `convert`.

use std::path::PathBuf;

use super::console;
use super::flags::{Input, open_folder};
use crate::corpus::{Chunk, Damage, ReadOptions, Reader, Selector, Source};
use crate::driver::{RejectedCsv, read_options};
use crate::error::Result;
use crate::record::{Folder, Settings};
use crate::solver::Stop;

/// Without a `rejected.csv`, this many damaged lines are named. The rest are only counted.
const MOST_NAMED: usize = 20;

#[derive(clap::Args)]
#[group(id = "stream")]
pub struct Args {
    #[command(flatten)]
    pub input: Input,
    /// A folder for the rejected.csv of --skip-bad
    #[arg(short, long, value_name = "DIR", requires = "skip_bad", help_heading = "Puzzles")]
    out: Option<PathBuf>,
    /// Replace rejected.csv in a folder that is not empty
    #[arg(long, requires = "out", help_heading = "Puzzles")]
    force: bool,
}

pub struct Stream {
    pub sources: Vec<Source>,
    pub options: ReadOptions,
    settings: Settings,
    /// The dataset being read.
    pub position: usize,
    selector: Option<Selector>,
    rejects: Rejects,
}

struct Rejects {
    csv: Option<(RejectedCsv, Folder)>,
    named: usize,
}

impl Args {
    pub fn open(&self) -> Result<Stream> {
        let (settings, stop) = (self.input.settings(), Stop::default());
        let folder = self.out.as_deref().map(|out| open_folder(out, self.force)).transpose()?;
        let csv = folder
            .map(|folder| RejectedCsv::create(&folder).map(|csv| (csv, folder)))
            .transpose()?;
        Ok(Stream {
            sources: self.input.sources_or_stdin(&stop)?,
            options: ReadOptions {
                promptly: true,
                digest: false,
                ..read_options(&settings, &stop)
            },
            settings,
            position: 0,
            selector: None,
            rejects: Rejects { csv, named: 0 },
        })
    }
}

impl Stream {
    pub fn next_chunk(&mut self) -> Result<Option<Chunk>> {
        while let Some(source) = self.sources.get(self.position) {
            let selector = match &mut self.selector {
                Some(selector) => selector,
                slot => slot.insert(Selector::new(
                    Reader::open(source, &self.options)?,
                    self.settings.selection,
                    0,
                )),
            };
            if let Some(chunk) =
                selector.next_chunk(&mut |damage| self.rejects.add(source, &damage))?
            {
                return Ok(Some(chunk));
            }
            selector.reader.notes().iter().for_each(|note| console::say("note", note));
            self.rejects.csv.iter_mut().try_for_each(|(csv, _)| csv.flush())?;
            (self.position, self.selector) = (self.position + 1, None);
        }
        Ok(None)
    }
}

impl Rejects {
    fn add(&mut self, source: &Source, damage: &Damage) -> Result<()> {
        if let Some((csv, _)) = &mut self.csv {
            return csv.add(&source.name, damage);
        }
        self.named += 1;
        match self.named {
            ..=MOST_NAMED => console::say(
                "skipped",
                &format!("{}:{}: {}", source.location(), damage.line, damage.cause),
            ),
            next if next == MOST_NAMED + 1 => {
                console::say("note", "there are more; -o DIR lists them all in rejected.csv")
            }
            _ => {}
        }
        Ok(())
    }
}
