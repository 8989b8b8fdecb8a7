//! Puzzles and answers as Python holds them: strings, or the rows of an array of any type of integer.

use std::ops::Range;

use corpus::{Offer, OfferReader, puzzle_of_text};
use messages::error::{Error, Result};
use numpy::{PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use solver::grid::{BoxShape, Kind, Puzzle, Symbols};

use crate::work::{Work, value_error};

macro_rules! integer_arrays {
    ($($name:ident $integer:ty),*) => {
        /// The caller has made an array contiguous, with a row for each puzzle.
        #[derive(FromPyObject)]
        pub enum Input<'py> {
            $($name(PyReadonlyArray2<'py, $integer>),)*
            Texts(Vec<Option<PyBackedStr>>),
        }

        #[derive(FromPyObject)]
        pub enum OutputArray<'py> {
            $($name(numpy::PyReadwriteArray2<'py, $integer>),)*
        }

        impl Input<'_> {
            pub fn rows(&self) -> PyResult<Rows<'_>> {
                Ok(match self {
                    $(Self::$name(array) => {
                        let (all, (count, width)) = (array.as_slice()?, (array.shape()[0], array.shape()[1]));
                        let read = move |row: usize, cells: &mut [u8]| {
                            let pairs = cells.iter_mut().zip(&all[row * width..][..width]);
                            pairs.for_each(|(cell, &number)| *cell = number.try_into().unwrap_or(u8::MAX));
                        };
                        Rows::Array { count, width, read: Box::new(read) }
                    })*
                    Self::Texts(texts) => Rows::Texts(texts),
                })
            }
        }

        impl OutputArray<'_> {
            /// A writer for each run of so many rows.
            pub fn writers(&mut self, rows: usize) -> PyResult<Vec<Writer<'_>>> {
                Ok(match self {
                    $(Self::$name(array) => {
                        let width = array.shape()[1];
                        array.as_slice_mut()?.chunks_mut(rows * width).map(|chunk| -> Writer {
                            Box::new(move |row, digits| chunk[row * width..].iter_mut().zip(digits).for_each(|(cell, &digit)| *cell = digit as $integer))
                        }).collect()
                    })*
                })
            }
        }
    };
}

integer_arrays!(U8 u8, I8 i8, U16 u16, I16 i16, U32 u32, I32 i32, U64 u64, I64 i64);

pub type Writer<'a> = Box<dyn FnMut(usize, &[u8]) + Send + 'a>;
/// A number that is no byte becomes 255.
type Reader<'a> = Box<dyn Fn(usize, &mut [u8]) + Send + Sync + 'a>;

/// An `Input` that other threads can read.
pub enum Rows<'a> {
    Array { count: usize, width: usize, read: Reader<'a> },
    Texts(&'a [Option<PyBackedStr>]),
}

impl Rows<'_> {
    pub fn count(&self) -> usize {
        match self {
            Self::Array { count, .. } => *count,
            Self::Texts(texts) => texts.len(),
        }
    }

    /// Long enough to fill the SIMD lanes, and short enough that every core gets some.
    pub fn job_length(&self) -> usize {
        (self.count() / 64).clamp(1, corpus::BATCH)
    }

    pub fn jobs(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let (count, length) = (self.count(), self.job_length());
        (0..count).step_by(length).map(move |start| start..count.min(start + length))
    }

    /// With the symbols of each, if they are text.
    pub fn puzzles(&self, range: Range<usize>) -> Result<(Vec<Puzzle>, Vec<Symbols>)> {
        let bad = |row: usize, cause: &str| Error::new(format_args!("row {row}: {cause}"));
        match self {
            Self::Texts(texts) => range
                .map(|row| {
                    let text =
                        texts[row].as_deref().ok_or_else(|| bad(row, "the puzzle is missing"))?;
                    puzzle_of_text(text).map_err(|cause| bad(row, &cause))
                })
                .collect(),
            &Self::Array { width, ref read, .. } => {
                let kind = Kind::of_width(width).filter(|&kind| kind != Kind::Pencilmarks);
                let kind = kind.ok_or_else(|| {
                    let cause =
                        format!("no puzzle has {width} cells; a side is 4 to 25, and not a prime");
                    bad(range.start, &cause)
                })?;
                let mut puzzles = vec![Puzzle::empty(kind); range.len()];
                for (puzzle, row) in puzzles.iter_mut().zip(range) {
                    read(row, puzzle.values_mut());
                    if let Some(cell) = kind.first_misfit(puzzle.values()) {
                        let cause = format!(
                            "cell {cell} is neither a digit from 1 to {} nor 0 for a blank; if the digits run from 0 and a blank is -1, add 1 to the array",
                            kind.side()
                        );
                        return Err(bad(row, &cause));
                    }
                }
                Ok((puzzles, Vec::new()))
            }
        }
    }

    pub fn offer(
        &self,
        row: usize,
        puzzle: &Puzzle,
        symbols: Symbols,
        reader: &mut OfferReader,
    ) -> Result<Offer> {
        match self {
            Self::Texts(texts) => reader
                .read(texts[row].as_deref().unwrap_or_default(), puzzle.kind(), symbols)
                .map_err(|cause| Error::new(format_args!("row {row}: {cause}"))),
            Self::Array { width, read, .. } => {
                let mut grid = Puzzle::empty(puzzle.kind().of_solutions());
                read(row, grid.values_mut());
                let fits = *width == grid.values().len()
                    && grid.kind().first_misfit(grid.values()).is_none();
                Ok(if fits { Offer::Grid { grid, is_in_text: false } } else { Offer::Malformed })
            }
        }
    }
}

#[pyfunction]
pub fn plain_forms(py: Python, puzzles: Input) -> PyResult<Vec<String>> {
    let rows = puzzles.rows()?;
    let forms =
        |(): &mut (), range| Ok(rows.puzzles(range)?.0.iter().map(Puzzle::to_string).collect());
    Work::default().map(py, None, rows.jobs(), || (), forms)
}

pub fn boxes_of(side: usize) -> PyResult<BoxShape> {
    BoxShape::usual_or_rows(side).ok_or_else(|| value_error("a side is 4 to 25"))
}
