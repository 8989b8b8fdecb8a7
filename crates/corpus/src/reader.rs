//! One dataset as batches of puzzles. A pooled dataset has several files, read one after another.

use solver::grid::{Kind, Symbols};

use super::degenerate::Evidence;
use super::file_reader::{FileReader, Parsed};
use super::{BATCH, Contents, Damage, Degenerate, Origin, ReadOptions, Source};
use crate::error::{Error, Result, bail};

/// The kind of each dataset. It is an error if `--box` or `--symbols` fits none of them.
pub fn kinds(sources: &[Source], options: &ReadOptions) -> Result<Vec<Kind>> {
    let kinds = sources.iter().map(|source| FileReader::kind_of(&source.parts()[0], options));
    let kinds: Vec<Kind> = kinds.collect::<Result<_>>()?;
    let boxes = options.boxes.map(|boxes| (format!("--box {boxes}"), boxes.side()));
    let symbols = options.symbols.map(|all| (format!("--symbols {all}"), all.characters().len()));
    for (flag, side) in boxes.into_iter().chain(symbols) {
        if kinds.iter().all(|kind| kind.side() != side) {
            // Damage can hide a dataset's kind, and is then the better thing to report.
            Reader::open(&sources[0], options)?.next_batch()?;
            let (name, kind) = (&sources[0].name, kinds[0]);
            bail!("{flag} is for {side}x{side} puzzles, but {name} has {kind} puzzles");
        }
    }
    Ok(kinds)
}

pub struct Reader {
    /// The symbols of its first file.
    pub symbols: Symbols,
    options: ReadOptions,
    /// The file being read, and those still to come, the next one last.
    file: FileReader,
    rest: Vec<Source>,
    is_pool: bool,
    /// These three cover the files before this one.
    contents: Contents,
    skipped: u64,
    notes: Vec<String>,
    /// `None` for a built-in dataset, which is as it is meant to be.
    evidence: Option<Evidence>,
    /// Raised once the puzzles before it have been handed on.
    error: Option<Error>,
}

impl Reader {
    pub fn open(source: &Source, options: &ReadOptions) -> Result<Self> {
        let parts = source.parts();
        let file = FileReader::open(&parts[0], options)?;
        Ok(Self {
            options: ReadOptions { kind: Some(file.kind), ..options.clone() },
            symbols: file.symbols,
            file,
            rest: parts[1..].iter().rev().cloned().collect(),
            is_pool: parts.len() > 1,
            contents: Contents::default(),
            skipped: 0,
            notes: Vec::new(),
            evidence: (!matches!(source.origin, Origin::Builtin(_))).then(Evidence::default),
            error: None,
        })
    }

    /// Reads a dataset to its end, for its digest and to find any damage.
    pub fn survey(source: &Source, options: &ReadOptions) -> Result<Contents> {
        let mut reader = Self::open(source, &ReadOptions { keeps_rows: false, ..options.clone() })?;
        while reader.next_batch()?.is_some() {}
        Ok(reader.contents())
    }

    pub fn kind(&self) -> Kind {
        self.file.kind
    }

    /// What has been handed on so far.
    pub fn contents(&self) -> Contents {
        let mut contents = self.contents;
        contents.append(self.file.contents);
        contents
    }

    /// How many damaged lines have been gone past.
    pub fn skipped(&self) -> u64 {
        self.skipped + self.file.skipped
    }

    /// What the user should know about how the dataset was read.
    pub fn notes(&self) -> Vec<String> {
        [self.notes.clone(), self.file.notes()].concat()
    }

    pub fn degenerate(&self) -> Option<Degenerate> {
        self.evidence.as_ref()?.degenerate()
    }

    /// `None` at the end.
    pub fn next_batch(&mut self) -> Result<Option<Parsed>> {
        let batch = if self.is_pool { self.next_of_pool() } else { self.file.next_batch(BATCH) }?;
        if let (Some(evidence), Some(batch)) = (&mut self.evidence, &batch) {
            evidence.add(batch);
        }
        Ok(batch)
    }

    fn next_of_pool(&mut self) -> Result<Option<Parsed>> {
        let mut batch = Parsed::default();
        if self.error.is_none() {
            self.error = self.fill_from_files(&mut batch).err();
        }
        if batch.puzzles.is_empty() && batch.rejected.is_empty() {
            return self.error.clone().map_or(Ok(None), Err);
        }
        Ok(Some(batch))
    }

    /// Small files are joined, since engines need full batches.
    fn fill_from_files(&mut self, batch: &mut Parsed) -> Result<()> {
        while batch.puzzles.len() < BATCH && batch.rejected.len() < BATCH {
            if let Some(more) = self.file.next_batch(BATCH - batch.puzzles.len())? {
                let (before, location) = (batch.puzzles.len(), &self.file.location);
                batch
                    .metadata
                    .extend(more.metadata.into_iter().map(|(at, stated)| (before + at, stated)));
                batch.rejected.extend(more.rejected.into_iter().map(|Damage { line, cause }| {
                    Damage { line, cause: format!("in {location}: {cause}") }
                }));
                batch.puzzles.extend(more.puzzles);
                continue;
            }
            let take = self.options.take.map(|take| take - self.contents().puzzles);
            let Some(source) = self.rest.pop().filter(|_| take != Some(0)) else { break };
            let next = FileReader::open(&source, &ReadOptions { take, ..self.options.clone() })?;
            (self.contents, self.skipped) = (self.contents(), self.skipped());
            self.notes.extend(std::mem::replace(&mut self.file, next).notes());
        }
        Ok(())
    }
}
