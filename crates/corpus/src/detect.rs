//! Which notation a file is in. Its start is read in each, and the one that makes sense of it wins.

use std::cmp::Reverse;
use std::io::{self, Cursor, Read};
use std::sync::Arc;

use solver::grid::{BoxShape, Kind, Part, PartSet, Symbols};

use super::collector::Collector;
use super::decode::starts_xml;
use super::format::Format;
use super::input::{Input, LONGEST_LINE, refusal};
use super::notation::Notation;
use super::reading::{Reading, kind_of, with_or_without_margins};
use super::text::margins;
use super::{ReadOptions, blanks, diagnose, foreign, parts};

/// Unless its first puzzle is classic, this much of a file decides, or more if it has no puzzle yet.
const USUAL_HEAD: usize = 64 << 10;
const LONGEST_HEAD: usize = 256 << 10;
/// A reading ends after this many damaged lines, or so many titles with no puzzle among them.
const MAX_DAMAGE: usize = 32;
const MAX_TITLES: u64 = 200;
/// The parts of so many puzzles make the kind of a dataset.
const PUZZLES_FOR_PARTS: usize = 1000;

/// How the input behaves.
#[derive(Clone, Copy)]
pub struct Arrival {
    /// Someone may be waiting for an answer before they send more.
    pub may_pause: bool,
    pub terminal: bool,
}

struct Head<'a> {
    bytes: Arc<[u8]>,
    is_whole: bool,
    options: &'a ReadOptions,
    terminal: bool,
}

/// It consumes nothing.
pub fn detect(input: &mut Input, options: &ReadOptions, arrival: Arrival) -> io::Result<Notation> {
    // XML comes as one document, and makes no sense in pieces.
    let may_pause =
        arrival.may_pause && !starts_xml(input.peek_while(|head| head.trim_ascii().is_empty())?);
    let mut is_whole = false;
    loop {
        let (bytes, length) = (input.buffered().into(), input.buffered().len());
        let head = Head { bytes, is_whole, options, terminal: arrival.terminal };
        if let Some(cause) = foreign::parts_in_lines(&head.bytes) {
            return Err(refusal(cause));
        } else if let Some(notation) = head.plainly_classic() {
            return Ok(head.with_parts(notation));
        }
        let is_all = is_whole || length >= LONGEST_HEAD;
        if (is_all || may_pause || length >= USUAL_HEAD) && !head.ends_in_first_record() {
            let readings = head.readings();
            let is_hopeless = !options.skip_bad && !readings.iter().any(Reading::is_clean);
            if is_all
                || is_hopeless
                || readings
                    .iter()
                    .any(|reading| reading.found.first_line.is_some() || reading.has_ended)
            {
                return head.choose(readings).map(|notation| head.with_parts(notation));
            }
        }
        // Trying again after every small read would take quadratic time.
        let wanted = if length < USUAL_HEAD / 4 && may_pause { length + 1 } else { 2 * length + 1 };
        while !is_whole && input.buffered().len() < wanted {
            is_whole = !input.read_more()?;
        }
    }
}

impl Head<'_> {
    /// Those that the options allow: classic first, and then from the smallest up.
    fn notations(&self) -> impl Iterator<Item = Notation> {
        let options = self.options;
        let primes = std::iter::once(&*self.bytes)
            .flat_map(parts::prime_sides_in)
            .filter_map(BoxShape::whole_rows)
            .map(Kind::Givens);
        let kinds = [Kind::CLASSIC]
            .into_iter()
            .chain(Kind::all().filter(|kind| !kind.is_classic()))
            .chain(primes);
        let kinds = kinds.map(|kind| kind.with_boxes(options.boxes));
        let ways = kinds
            .filter(|&kind| options.kind.is_none_or(|only| only == kind.with_parts(only.parts())))
            .flat_map(|kind| {
                match options.symbols.filter(|symbols| symbols.characters().len() == kind.side()) {
                    Some(symbols) => vec![Notation::stated(kind, symbols)],
                    None => Notation::usual(kind).collect(),
                }
            });
        ways.map(|mut notation| {
            notation.column.clone_from(&options.column);
            notation.answers.clone_from(&options.answers);
            notation.ignored.clone_from(&options.ignored);
            notation
        })
    }

    /// With the parts of its first puzzles, of the dataset's earlier files, and of `--constraints`.
    fn with_parts(&self, mut notation: Notation) -> Notation {
        let first = self.try_in(notation.clone(), PUZZLES_FOR_PARTS).found.puzzles;
        let kinds = first.iter().map(|puzzle| puzzle.kind()).chain(self.options.kind);
        let own = kinds.fold(self.options.constraints, |parts, kind| parts.union(kind.parts()));
        notation.parts =
            self.options.kind.filter(|kind| kind.parts().is_empty()).map_or(own, Kind::parts);
        notation
    }

    /// A full grid proves nothing: it may be a row of a candidate grid, or the answer to one.
    fn plainly_classic(&self) -> Option<Notation> {
        if self.widest_margin().is_some() {
            return None;
        }
        let first = self.notations().next().filter(|notation| notation.kind.is_classic())?;
        let Reading { notation, found, .. } = self.try_in(first, 1);
        let is_sound = found.damage.first().is_none_or(|&(position, _)| position > 0);
        (is_sound && !found.puzzles.first()?.is_full()).then_some(notation)
    }

    /// A record with a long prompt or reply may be longer than any usual head.
    fn ends_in_first_record(&self) -> bool {
        let has_records = self.options.column.is_some() || !self.options.answers.is_empty();
        let is_open = |notation| {
            let reading = self.try_in(notation, 1);
            reading.is_clean() && reading.found.total() == 0 && reading.found.titles <= 1
        };
        has_records
            && !self.is_whole
            && (USUAL_HEAD..2 * LONGEST_LINE).contains(&self.bytes.len())
            && self.notations().next().is_some_and(is_open)
    }

    /// Unless the usual blanks make sense of the file from its start, others are tried too.
    fn readings(&self) -> Vec<Reading> {
        if let Some(readings) =
            self.readings_as_whole_lines().or_else(|| self.reading_of_long_record())
        {
            return readings;
        }
        let mut readings: Vec<Reading> =
            self.notations().map(|way| self.try_in(way, usize::MAX)).collect();
        let usual = readings.iter().filter(|reading| reading.starts_with_blanks());
        let usual_start =
            usual.filter_map(|reading| reading.found.first_line).min().unwrap_or(u64::MAX);
        let is_read =
            readings.iter().any(|reading| reading.starts_with_blanks() && reading.is_clean());
        if !is_read && self.bytes.len() < LONGEST_HEAD {
            for blank in blanks::likely(&String::from_utf8_lossy(&self.bytes)) {
                let ways = self.notations().filter_map(|way| way.with_blank(blank));
                let others = ways.map(|way| self.try_in(way, usize::MAX));
                readings.extend(others.filter(|reading| {
                    reading.starts_with_blanks()
                        && reading.found.first_line < Some(usual_start)
                        && self.uses_other_blank(reading)
                }));
            }
        }
        for left in self.widest_margin().into_iter().flat_map(|widest| 0..=widest) {
            let ways = self.notations().map(|way| way.with_left_margin(left));
            readings.extend(ways.map(|way| self.try_in(way, usize::MAX)));
        }
        readings
    }

    /// Reading one very long record in every way would be slow, so the first way that fits is taken.
    fn reading_of_long_record(&self) -> Option<Vec<Reading>> {
        let ways = self.notations().filter(|_| self.bytes.len() > 2 * LONGEST_HEAD);
        let mut readings = ways.map(|way| self.try_in(way, 1));
        readings
            .find(|reading| reading.is_clean() && reading.starts_with_blanks())
            .map(|reading| vec![reading])
    }

    /// If each line is one whole puzzle, no other kind can do better, and trying them all is slow.
    /// Lines of a puzzle under 9×9 could also be the rows of a large grid.
    fn readings_as_whole_lines(&self) -> Option<Vec<Reading>> {
        let mut lines = self.bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
        let first = lines
            .find(|line| !line.is_empty() && !line.starts_with(b"#"))?
            .split(|&byte| byte == b'+')
            .next()?;
        let kind = Kind::of_width(first.len())?;
        if kind.side() < 9 || kind.is_classic() || self.widest_margin().is_some() {
            return None;
        }
        let ways = self.notations().filter(|way| way.kind.width() == first.len());
        let readings: Vec<Reading> = ways.map(|way| self.try_in(way, usize::MAX)).collect();
        let is_whole = |reading: &Reading| {
            reading.starts_with_blanks()
                && reading.is_clean()
                && reading.found.titles == 0
                && reading.found.marks_in_rows == 0
        };
        readings.iter().any(is_whole).then_some(readings)
    }

    /// If its first puzzle does not, that character is no blank, and may start a comment.
    fn uses_other_blank(&self, reading: &Reading) -> bool {
        let mut strict = reading.notation.clone();
        strict.needs_other_blank = true;
        self.try_in(strict, 1).found.first_line == reading.found.first_line
    }

    fn widest_margin(&self) -> Option<usize> {
        margins::widest_left(&self.bytes)
    }

    fn try_in(&self, notation: Notation, most_puzzles: usize) -> Reading {
        let mut found = Collector::new(
            notation.kind.with_parts(Part::ALL.into_iter().collect()),
            PartSet::NONE,
        );
        let input =
            Input::new(Cursor::new(self.bytes.clone()).chain(End { is_real: self.is_whole }));
        let mut format = Format::of(input, &notation, self.terminal);
        let mut step = Ok(true);
        while let (Ok(format), Ok(true)) = (&mut format, &step)
            && found.puzzles.len() < most_puzzles
            && found.damage.len() < MAX_DAMAGE
            && found.fatal.is_none()
        {
            step = format.step(&mut found, 0).map(|has_more| {
                has_more && (found.titles < MAX_TITLES || found.first_line.is_some())
            });
        }
        Reading::new(notation, found, matches!(step, Ok(false)))
    }

    fn choose(&self, readings: Vec<Reading>) -> io::Result<Notation> {
        let mut readings = with_or_without_margins(readings)?;
        if readings.iter().all(|reading| reading.marks == 0)
            && let Some(cause) = foreign::file(&String::from_utf8_lossy(&self.bytes))
        {
            return Err(refusal(cause));
        }
        let kind = kind_of(&readings);
        readings.retain(|reading| reading.notation.kind == kind);
        readings.sort_by_key(|reading| {
            Reverse((
                reading.notation.other_blank.is_some(),
                reading.marks,
                reading.found.marks_in_rows,
            ))
        });
        let (best, others) = (&readings[0], &readings[1..]);
        let reads_zero_otherwise = |other: &Reading| {
            other.notation.symbols == Symbols::FROM_ZERO.first(kind.side())
                && other.marks == best.marks
                && other.clues() != best.clues()
        };
        let zero_in_doubt =
            others.iter().any(reads_zero_otherwise).then(|| diagnose::zero_in_doubt(kind.side()));
        let is_named = self.options.boxes.is_some_and(|boxes| boxes.side() == kind.side());
        if let Some(cause) = best.too_wide().filter(|_| !is_named).or(zero_in_doubt) {
            return Err(refusal(format!("line {}: {cause}", best.found.first_line.unwrap_or(1))));
        }
        let mut notation = best.notation.clone();
        let in_upper_case = self.try_in(notation.in_upper_case(), 1);
        if in_upper_case.found.first_line != best.found.first_line {
            notation.symbols = notation.symbols.to_lower_case();
        }
        Ok(notation)
    }
}

/// Where the head ends. If the file goes on, an error keeps a cut line or grid from looking damaged.
struct End {
    is_real: bool,
}

impl Read for End {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        if self.is_real { Ok(0) } else { Err(io::ErrorKind::WouldBlock.into()) }
    }
}
