//! `rate`: each puzzle's clues, solutions, level and cost, as CSV.

mod rater;

use std::ffi::OsString;
use std::io::Write;
use std::ops::RangeInclusive;

use harness::variant::Variant;
use messages::error::Result;
use messages::words::counted;
use solver::search::Difficulty;

use crate::classes::{Classifier, classes_in};
use crate::stream::{StreamOptions, emit};
use crate::{Label, Observer};
use rater::RatingsCsv;
pub use rater::{Rater, Ratings};

pub struct Options {
    pub stream: StreamOptions,
    /// A built-in one, whose nodes and guesses are given. With none, it is chosen to suit the puzzles.
    pub variant: Option<Variant>,
    pub levels: Option<RangeInclusive<Difficulty>>,
    pub canonical: bool,
    pub braids: bool,
    /// A dataset in which to look for an isomorph of each puzzle.
    pub seen_in: Option<OsString>,
}

pub fn rate(
    options: &Options,
    out: &mut (dyn Write + Send),
    observer: &dyn Observer,
) -> Result<()> {
    let (workload, seen_in) = (&options.stream.workload, options.seen_in.as_slice());
    let mut stream = options.stream.open(seen_in, observer)?;
    stream.check_single("rate")?;
    let kinds = stream.kinds()?;
    if options.canonical || !seen_in.is_empty() {
        Classifier::check(if options.canonical { "--canonical" } else { "--seen-in" }, &kinds)?;
    }
    let classes = classes_in(seen_in, workload, &kinds, Some("--seen-in"), observer)?;
    let ratings = Ratings {
        levels: options.levels.clone(),
        seen_in: (!seen_in.is_empty()).then_some(classes),
        canonical: options.canonical,
        braids: options.braids,
        isomorphs: stream.selection.isomorphs.take(),
        ..Ratings::new(options.variant.as_ref(), &stream.sources[0].name, kinds[0], workload)?
    };
    stream.reading.keeps_rows = true;
    let mut csv = RatingsCsv::new(&ratings, stream.sources[0].location());
    stream.run(|| Rater::new(&ratings), |rated| emit(out, csv.text(rated)?))?;
    if csv.improper > 0 {
        let puzzles = counted(csv.improper, "puzzle");
        observer.tell(Label::Warning, &format!("--level left out {puzzles} with no solution or several; without it, every row is kept"));
    }
    if csv.timed_out > 0 {
        let puzzles = counted(csv.timed_out, "puzzle");
        observer.tell(Label::Warning, &format!("the search for braids or trials was cut off on {puzzles}, whose braid is empty for that reason; --timeout gives it longer"));
    }
    if csv.capped > 0 {
        let puzzles = counted(csv.capped, "puzzle");
        observer.tell(Label::Note, &format!("nodes and guesses are empty for {puzzles} that reached the node cap or the time-out, and solutions too if it could not be counted within it; --max-nodes 0 lifts it"));
    }
    Ok(())
}
