//! Judging answers by the rules of their puzzles, and the stage of `score`.

use std::sync::{Arc, OnceLock};

use corpus::error::{Result, bail};
use corpus::words::{excerpt, listed, some_of};
use corpus::{Fields, Offer, OfferReader, Source};
use results::record::{Group, Settings};
use results::scores::{Facts, Grade, Mark, Scores};
use results::tables::rows::to_csv;
use solver::engines::Auto;
use solver::grid::{Kind, Puzzle};
use solver::{Answer, Limits, Solver};

use super::grouping::Grouping;
use super::rate::{unused_name, with_columns};
use super::{Job, Stage};

/// With no cap, one puzzle could hold up a whole file.
const MAX_NODES: u64 = 1_000_000;
const LONGEST_JOB: usize = 1024;

#[derive(Default)]
pub struct Judge(Auto);

impl Judge {
    pub fn solve(&mut self, puzzles: &[Puzzle], limits: &Limits) -> Vec<Answer> {
        self.0.solve_all(puzzles, &limits.clone().with_max_nodes(MAX_NODES))
    }

    pub fn facts(puzzle: &Puzzle, answer: &Answer) -> Facts {
        let blanks = match puzzle.kind() {
            Kind::Pencilmarks => {
                (0..puzzle.kind().cells()).filter(|&cell| is_blank(puzzle, cell)).count()
            }
            kind => kind.cells() - puzzle.clues(),
        };
        Facts {
            blanks: blanks as u64,
            solutions: (!answer.is_capped()).then_some(answer.solutions),
        }
    }

    /// `answer` is what `solve` gave for the puzzle.
    pub fn mark(
        &mut self,
        puzzle: &Puzzle,
        answer: &Answer,
        offer: &Offer,
        limits: &Limits,
    ) -> Mark {
        let (grade, cells_right) = match offer {
            Offer::Missing => (Grade::Missing, 0),
            Offer::Malformed => (Grade::Malformed, 0),
            Offer::Grid(grid) if puzzle.is_solved_by(grid.values()) => {
                (Grade::Right, Self::facts(puzzle, answer).blanks)
            }
            Offer::Grid(grid) => {
                (Grade::Wrong, self.most_cells_right(puzzle, answer, grid.values(), limits))
            }
        };
        Mark { grade, cells_right }
    }

    /// Where there are several solutions, it moves towards the offered digits, one cell at a time, for as long as a solution is left.
    fn most_cells_right(
        &mut self,
        puzzle: &Puzzle,
        answer: &Answer,
        offered: &[u8],
        limits: &Limits,
    ) -> u64 {
        const NODES_FOR_A_STEP: u64 = 1000;
        let Some(mut nearest) = answer.solution.clone() else { return 0 };
        let agreeing = |digits: &[u8]| {
            (0..digits.len())
                .filter(|&cell| digits[cell] == offered[cell] && is_blank(puzzle, cell))
                .count() as u64
        };
        let (mut most, mut fuller) = (agreeing(nearest.digits()), puzzle.clone());
        if answer.solutions == 1 {
            return most;
        }
        let limits = limits.clone().with_max_solutions(1).with_max_nodes(NODES_FOR_A_STEP);
        let (layout, mut cells) = (
            puzzle.layout(),
            Vec::from_iter(
                (0..offered.len()).filter(|&cell| offered[cell] != 0 && is_blank(puzzle, cell)),
            ),
        );
        // A digit that clashes with others is likely the mistake, and to follow it would lead away from the rest.
        cells.sort_by_cached_key(|&cell| {
            layout
                .peers(cell)
                .iter()
                .filter(|&&peer| offered[usize::from(peer)] == offered[cell])
                .count()
        });
        for (cell, digit) in cells.into_iter().map(|cell| (cell, offered[cell])) {
            let next = fuller.with_given(cell, digit);
            if nearest.digits()[cell] != digit {
                let Some(solution) = self.0.solve(&next, &limits).solution else { continue };
                (most, nearest) = (most.max(agreeing(solution.digits())), solution);
            }
            fuller = next;
        }
        most
    }
}

#[inline]
fn is_blank(puzzle: &Puzzle, cell: usize) -> bool {
    puzzle
        .classic()
        .map_or_else(|| !puzzle.candidates(cell).is_power_of_two(), |cells| cells[cell] == 0)
}

pub struct Scorer<'a> {
    source: &'a Source,
    answers: &'a [String],
    limits: Limits,
    grouping: Option<Grouping<'a>>,
    judge: Judge,
    reader: OfferReader,
    /// The file's own columns. The job that has the first row sets them, and the others wait for that.
    columns: &'a Columns,
    writes_rows: bool,
}

pub type Columns = OnceLock<Result<Arc<[String]>>>;

pub struct ScoredRows {
    pub scores: Scores,
    pub csv: Vec<u8>,
}

impl<'a> Scorer<'a> {
    pub fn new(
        source: &'a Source,
        answers: &'a [String],
        settings: &'a Settings,
        columns: &'a Columns,
        writes_rows: bool,
    ) -> Self {
        Self {
            source,
            answers,
            limits: Limits::default(),
            grouping: Grouping::of(settings),
            judge: Judge::default(),
            reader: OfferReader::default(),
            columns,
            writes_rows,
        }
    }

    /// The columns that a file's first rows have between them. It is an error if an answer is not among them.
    fn columns_of(&self, job: &Job) -> Result<Arc<[String]>> {
        let (answers, location) = (self.answers, self.source.location());
        let rows: Vec<&Fields> = job
            .batch
            .metadata
            .iter()
            .filter_map(|(_, metadata)| metadata.fields.as_ref())
            .collect();
        let Some(first) = rows.first() else {
            bail!(
                "{location}: score needs a table with a header, or JSON records, so that --answer can name a column"
            );
        };
        let mut names = first.names.to_vec();
        for name in rows.iter().filter(|row| !row.are_columns).flat_map(|row| row.names.iter()) {
            if !names.contains(name) && names.len() < 100 {
                names.push(name.clone());
            }
        }
        let all = Fields { names: names.into(), values: Vec::new(), are_columns: true };
        if let Some(absent) = answers.iter().find(|answer| all.get(answer).is_none()) {
            let names = all.names.iter().map(|name| format!("`{}`", excerpt(name)));
            bail!(
                "{location}: there is no column `{absent}` for --answer; it has {}",
                listed(some_of(names, 12))
            );
        }
        Ok(all.names)
    }

    fn header(columns: &[String], answers: &[String]) -> Vec<u8> {
        let mut header = columns.to_vec();
        for (answer, name) in
            answers.iter().flat_map(|answer| [(answer, "verdict"), (answer, "cells_right")])
        {
            header.push(unused_name(
                if answers.len() > 1 { format!("{answer}_{name}") } else { name.to_owned() },
                &header,
            ));
        }
        to_csv([header])
    }
}

impl Stage for Scorer<'_> {
    type Output = Result<ScoredRows>;

    fn job_length(&self, rest: &Job) -> usize {
        if rest.kind().is_classic() { LONGEST_JOB } else { LONGEST_JOB / 32 }
    }

    fn work(&mut self, job: Job) -> Self::Output {
        let (mut scores, mut marks, mut rows) =
            (Scores::new(self.answers.len()), Vec::new(), Vec::new());
        let is_first = job.first() == 0;
        let columns = if is_first {
            self.columns.get_or_init(|| self.columns_of(&job))
        } else {
            self.columns.wait()
        }
        .clone()?;
        let solved = self.judge.solve(job.puzzles(), &self.limits);
        for ((puzzle, answer), metadata) in job.puzzles().iter().zip(&solved).zip(job.metadata()) {
            let Some(fields) = &metadata.fields else {
                bail!(
                    "{}:{}: this puzzle is in no table or record, so it has no answer to score",
                    self.source.location(),
                    metadata.line
                );
            };
            marks.clear();
            for name in self.answers {
                let offer = self.reader.read(
                    fields.get(name).unwrap_or_default(),
                    puzzle.kind(),
                    job.batch.symbols,
                );
                marks.push(self.judge.mark(puzzle, answer, &offer, &self.limits));
            }
            scores.add(Judge::facts(puzzle, answer), &marks);
            if let Some(grouping) = &mut self.grouping {
                let totals =
                    marks.iter().map(|mark| u64::from(mark.grade == Grade::Right)).collect();
                scores.groups.add(
                    &grouping.value(puzzle, Some(metadata), self.source)?,
                    &Group { puzzles: 1, totals },
                );
            }
            if self.writes_rows {
                let by_name = || {
                    columns
                        .iter()
                        .map(|name| fields.get(name).unwrap_or_default().to_owned())
                        .collect()
                };
                let own = if fields.names == columns { fields.values.clone() } else { by_name() };
                let added = marks
                    .iter()
                    .flat_map(|mark| [mark.grade.name().to_owned(), mark.cells_right.to_string()]);
                rows.push(with_columns(own, columns.len(), added));
            }
        }
        let header = if is_first { Self::header(&columns, self.answers) } else { Vec::new() };
        Ok(ScoredRows { scores, csv: [header, to_csv(rows)].concat() })
    }
}
