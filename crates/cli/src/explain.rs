//! `dokubench explain`.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use clap::value_parser;
use corpus::error::{Context, Result, bail};
use corpus::words::counted;
use corpus::{ReadOptions, Reader, Source};
use harness::driver::read_options;
use harness::rules::Auditor;
use harness::timing::Outcome;
use harness::variant::{Variant, suite};
use pages::explain as write;
use results::explain::{Explanation, MAX_NODES};
use results::record::Settings;
use solver::grid::Puzzle;
use solver::{Limits, Stop};

use super::flags::{NotationFlags, check_keeps_datasets};
use super::own::RuleFlags;
use super::{Exit, console};

const MAX_VARIANTS: usize = 16;

/// Show how variants search one puzzle, and where they part
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dokubench explain builtin:hard --index 3 -o trees.html
  dokubench explain 4.....8.5.3..........7......2.....6.....8.4......1.......6.3.7.5..2.....1.4...... -v mrv+singles -v mrv+singles+locked")]
pub struct Args {
    /// The puzzle itself, or a dataset
    #[arg(allow_hyphen_values = true)]
    puzzle: OsString,
    /// Which puzzle of the dataset, from 1
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    index: Option<u64>,
    /// A variant of the search model; repeatable [default: those of the suite `ladder`]
    #[arg(short, long = "variant", value_name = "[LABEL=]SPEC")]
    variants: Vec<String>,
    /// Write a page on which each node shows its grid; or, if FILE ends in .svg, just the trees
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write every node of every tree
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Stop at N solutions [default: 2]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    max_solutions: Option<u64>,
    /// The node cap for each variant, at most 5000000, which 0 also means [default: as for run]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=MAX_NODES))]
    max_nodes: Option<u64>,
    #[command(flatten)]
    notation: NotationFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let mut variants: Vec<Variant> = Vec::new();
        let own = self.rules.alone()?;
        self.variants.iter().try_for_each(|text| own.parse(text)?.add_to(&mut variants))?;
        if let Some(Variant { name, .. }) =
            variants.iter().find(|variant| variant.words().is_none())
        {
            bail!(
                "{name} has no tree to show; explain takes variants of the search model, such as mrv+singles"
            );
        } else if variants.len() > MAX_VARIANTS {
            bail!("explain takes at most {MAX_VARIANTS} variants");
        }
        let puzzle = self.read_puzzle()?;
        let is_picture = self.out.as_deref().map(is_picture).transpose()? == Some(true);
        if variants.is_empty() {
            variants = suite("ladder", &[puzzle.kind()])?;
        }
        let defaults = Settings::default().fitted_to(&[puzzle.kind()]);
        let max_nodes =
            self.max_nodes.map_or(defaults.max_nodes, |cap| if cap == 0 { MAX_NODES } else { cap });
        let limits = Settings {
            max_solutions: self.max_solutions.unwrap_or(defaults.max_solutions),
            max_nodes,
            ..defaults
        }
        .limits();
        let mut models = Vec::new();
        for variant in &variants {
            if let Some(fault) = fault_of(variant, &puzzle, &limits)? {
                console::say("error", &format!("{} on {puzzle}: {fault}", variant.name));
                return Ok(Exit::Failed);
            }
            let rules = variant.extended().map_or(Ok(Vec::new()), |extended| extended.loaded())?;
            models.extend(variant.words().map(|(model, _)| (variant.name.clone(), model, rules)));
        }
        let explanation = Explanation::new(puzzle, models, limits);

        console::print_result(&write::terminal(&explanation))?;
        if let Some(path) = &self.out {
            let text =
                if is_picture { write::picture(&explanation) } else { write::page(&explanation) };
            fs::write(path, text).cannot("write", path)?;
        }
        if let Some(path) = &self.json {
            File::create(path)
                .and_then(|file| results::explain::write_json(&explanation, BufWriter::new(file)))
                .cannot("write", path)?;
        }
        Ok(Exit::Done)
    }

    fn read_puzzle(&self) -> Result<Puzzle> {
        let sources = match Source::typed(&self.puzzle) {
            Some(typed) => vec![typed],
            None => corpus::resolve(&[&self.puzzle], true, &Stop::default())?,
        };
        self.out
            .iter()
            .chain(&self.json)
            .try_for_each(|out| check_keeps_datasets(out, &sources))?;
        // One more shows whether the first is the only one.
        let take = Some(self.index.unwrap_or(2));
        let options = ReadOptions {
            take,
            ..read_options(&self.notation.over(Settings::default()), &Stop::default())
        };
        corpus::kinds(&sources, &options)?;
        let (mut reader, mut last) = (Reader::open(&sources[0], &options)?, None);
        while let Some(mut batch) = reader.next_batch()? {
            last = batch.puzzles.pop().or(last);
        }
        let (count, name) = (reader.contents().puzzles, &sources[0].name);
        match last {
            Some(puzzle) if count == self.index.unwrap_or(1) => Ok(puzzle),
            _ if self.index.is_none() => {
                bail!("{name} has more than one puzzle; choose one with --index N")
            }
            _ => bail!("{name} has only {}", counted(count, "puzzle")),
        }
    }
}

/// What is wrong with a variant's rules of the user's. A worker tries them, so that a crash is not ours.
fn fault_of(variant: &Variant, puzzle: &Puzzle, limits: &Limits) -> Result<Option<String>> {
    let (Some(extended), timeout) = (variant.extended(), Settings::default().timeout()) else {
        return Ok(None);
    };
    variant.prepare(&[puzzle.kind()], timeout, &limits.stop)?;
    let fault = match Auditor::new(extended, timeout).audit(puzzle, 1, limits) {
        Ok(findings) => findings.unsound,
        Err(ending) => Outcome { ending, ..Outcome::default() }.failure().map(str::to_owned),
    };
    console::remark_on(variant)?;
    Ok(fault)
}

fn is_picture(path: &Path) -> Result<bool> {
    match path.extension().map(|ending| ending.to_string_lossy().to_lowercase()).as_deref() {
        Some("svg") => Ok(true),
        Some("html" | "htm") | None => Ok(false),
        Some(other) => bail!("-o writes .html or .svg, and not .{other}"),
    }
}
