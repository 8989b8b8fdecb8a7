//! `explain`: how some variants search one puzzle.

use std::path::{Path, PathBuf};

use corpus::{ReadOptions, Reader, Source};
use harness::bench::Bench;
use harness::files::Format;
use harness::flow::read_options;
use harness::variant::{Variant, suite};
use messages::error::{Result, bail};
use messages::words::counted;
use results::record::Settings;
use solver::explain::{Explanation, MAX_NODES};
use solver::grid::Puzzle;
use solver::search::RuleSet;

use crate::{Observer, Workload};

const MAX_VARIANTS: usize = 16;

pub struct Options {
    /// Its one dataset may be a puzzle itself.
    pub workload: Workload,
    /// Which puzzle of the dataset, from 1.
    pub index: Option<u64>,
    /// With none, those of the suite `ladder`.
    pub variants: Vec<Variant>,
    /// For a page, or if it ends in `.svg`, for a picture of the trees.
    pub page: Option<PathBuf>,
    pub json: Option<PathBuf>,
}

pub enum Explained {
    Trees(Box<Explanation>),
    /// A rule of the user's is unsound, or crashed, as the text says.
    Fault(String),
}

pub fn explain(options: &Options, observer: &dyn Observer) -> Result<Explained> {
    let (workload, mut variants) = (&options.workload, options.variants.clone());
    if let Some(Variant { name, .. }) = variants.iter().find(|variant| variant.words().is_none()) {
        bail!(
            "{name} has no tree to show; explain takes variants of the search model, such as mrv+singles"
        );
    } else if variants.len() > MAX_VARIANTS {
        bail!("explain takes at most {MAX_VARIANTS} variants");
    }
    let sources = match workload.datasets.first().and_then(|text| Source::typed(text)) {
        Some(typed) => vec![typed],
        None => corpus::resolve(&workload.datasets, true, &observer.stop())?,
    };
    let permission = workload.permission(&sources, &variants);
    let json =
        options.json.as_deref().map(|path| permission.file(path, Format::Trees)).transpose()?;
    let open =
        |path| format_of(path).and_then(|format| Ok((permission.file(path, format)?, format)));
    let page = options.page.as_deref().map(open).transpose()?;

    let puzzle =
        read_puzzle(&sources, options.index, read_options(&workload.settings, &observer.stop()))?;
    if variants.is_empty() {
        variants = suite("ladder", &[puzzle.kind()])?;
    }
    let mut settings = workload.settings_for(&[puzzle.kind()], &variants);
    if settings.max_nodes == 0 {
        settings.max_nodes = MAX_NODES;
    }
    let mut models = Vec::new();
    for variant in &variants {
        if let Some(fault) = fault_of(variant, &puzzle, &settings, observer)? {
            return Ok(Explained::Fault(format!("{} on {puzzle}: {fault}", variant.name)));
        }
        let rules = variant.extended().map_or(Ok(Vec::new()), |extended| extended.loaded())?;
        models.extend(variant.words().map(|words| (variant.name.clone(), words.model, rules)));
    }
    let explanation = Explanation::new(puzzle, models, settings.limits());
    if let Some((file, format)) = page {
        file.write(match format {
            Format::Chart => pages::explain::picture(&explanation),
            _ => pages::explain::page(&explanation),
        })?;
    }
    if let Some(file) = json {
        file.write_with(|out| results::trees::write_json(&explanation, out))?;
    }
    Ok(Explained::Trees(explanation.into()))
}

fn read_puzzle(sources: &[Source], index: Option<u64>, reading: ReadOptions) -> Result<Puzzle> {
    // One more shows whether the first is the only one.
    let reading = ReadOptions { take: Some(index.unwrap_or(2)), ..reading };
    corpus::kinds(sources, &reading)?;
    let (mut reader, mut last) = (Reader::open(&sources[0], &reading)?, None);
    while let Some(mut batch) = reader.next_batch()? {
        last = batch.puzzles.pop().or(last);
    }
    let (count, name) = (reader.contents().puzzles, &sources[0].name);
    match last {
        Some(puzzle) if count == index.unwrap_or(1) => Ok(puzzle),
        _ if index.is_none() => bail!("{name} has more than one puzzle; choose one with --index N"),
        _ => bail!("{name} has only {}", counted(count, "puzzle")),
    }
}

/// What is wrong with the user's code in a variant, or that it takes too long. A worker tries such code, so that a crash is not ours.
fn fault_of(
    variant: &Variant,
    puzzle: &Puzzle,
    settings: &Settings,
    observer: &dyn Observer,
) -> Result<Option<String>> {
    variant.check_takes_kind("the input", puzzle.kind())?;
    if variant.model().is_some_and(|model| !model.rules.overlaps(RuleSet::UNBOUNDED)) {
        return Ok(None);
    }
    variant.prepare(&[puzzle.kind()], settings.timeout(), &observer.stop())?;
    let fault = Bench::single(variant, settings, &observer.stop()).solve_one(puzzle).fault;
    variant.remark_to(observer).map(|()| fault)
}

fn format_of(path: &Path) -> Result<Format> {
    match path.extension().map(|ending| ending.to_string_lossy().to_lowercase()).as_deref() {
        Some("svg") => Ok(Format::Chart),
        Some("html" | "htm") | None => Ok(Format::Page),
        Some(other) => bail!("-o writes .html or .svg, and not .{other}"),
    }
}
