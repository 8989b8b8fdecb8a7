//! `score`: judging a model's answers by the rules of their puzzles.

mod marker;
mod table;

use corpus::{Fields, OfferReader, Source};
use harness::flow::{Job, Stage};
use harness::recording::Grouping;
use messages::error::{Context, Error, Result, bail};
use messages::words::{excerpt, listed, some_of};
use pages::Scored;
use results::record::{Group, RUN_JSON};
use results::scores::{Column, Grade, Mark, Scores};
use solver::Limits;

use crate::{Label, Observer, StreamOptions};
pub use marker::{Marker, Misfits};
use table::Table;

const SCORES_CSV: &str = "scores.csv";
const MAX_ANSWERS: usize = 64;
const LONGEST_JOB: usize = 1024;

pub struct Options {
    pub stream: StreamOptions,
    /// The columns, keys or paths of the answers.
    pub answers: Vec<String>,
}

pub fn score(Options { stream, answers }: &Options, observer: &dyn Observer) -> Result<Scored> {
    let settings = &stream.workload.settings;
    if settings.selection.isomorphs.is_some() {
        bail!("an answer does not solve an isomorph of its puzzle, so score takes no --isomorphs");
    } else if answers.len() > MAX_ANSWERS {
        bail!("score takes at most {MAX_ANSWERS} columns of answers");
    } else if let Some(out) = stream.folder.as_ref().filter(|out| out.join(RUN_JSON).exists()) {
        bail!("{} holds a run, whose reports would be lost; choose another --out", out.display());
    }
    let mut stream = stream.open(&[], observer)?;
    stream.check_single("score")?;
    (stream.reading.keeps_rows, stream.reading.answers) = (true, answers.clone());
    stream.needs_right_boxes = true;
    let (source, csv) = (&stream.sources[0], SCORES_CSV.as_ref());
    let mut table =
        stream.folder.as_ref().map(|_| Table::new()).transpose().cannot("write", csv)?;
    let new_scorer = || Scorer {
        source,
        answers,
        limits: Limits::default().with_stop(&stream.reading.stop),
        grouping: Grouping::of(settings, &stream.reading.stop),
        marker: Marker::default(),
        reader: OfferReader::default(),
        keeps_rows: stream.folder.is_some(),
    };
    let (mut scores, mut misfits) = (Scores::new(answers.len()), Misfits::default());
    let mut absent: Option<Vec<Option<Error>>> = None;
    stream.run(new_scorer, |rows: Result<ScoredRows>| {
        let rows = rows?;
        scores.merge(&rows.scores);
        misfits = misfits.and(rows.misfits);
        let so_far = absent.get_or_insert_with(|| rows.absent.clone());
        for (error, _) in so_far.iter_mut().zip(rows.absent).filter(|(_, here)| here.is_none()) {
            *error = None;
        }
        let Some(table) = &mut table else { return Ok(()) };
        let mut rows = rows.rows.into_iter();
        rows.try_for_each(|(fields, marks)| table.add(fields, &marks)).cannot("write", csv)
    })?;
    absent.into_iter().flatten().flatten().try_for_each(Err)?;
    let right = scores.columns.iter().map(Column::right).sum();
    misfits.check(right, scores.rows * answers.len() as u64, "--box ")?;
    if let Some((folder, table)) = stream.folder.as_ref().zip(table) {
        if !table.has_all_keys {
            observer.tell(
                Label::Warning,
                "the records have over 1,000 keys, and scores.csv has only the first 1,000",
            );
        }
        folder.replace(SCORES_CSV, |file| table.write(answers, file).cannot("write", csv))?;
    }
    let scored = Scored {
        scores,
        dataset: source.name.clone(),
        names: answers.clone(),
        by: settings.by.clone(),
    };
    if let Some(folder) = &stream.folder {
        folder.write_reports(&pages::of_scores(&scored).0)?;
    }
    Ok(scored)
}

struct Scorer<'a> {
    source: &'a Source,
    answers: &'a [String],
    limits: Limits,
    grouping: Option<Grouping<'a>>,
    marker: Marker,
    reader: OfferReader,
    keeps_rows: bool,
}

struct ScoredRows {
    scores: Scores,
    misfits: Misfits,
    /// For each answer whose column none of these rows has, the error that says so.
    absent: Vec<Option<Error>>,
    rows: Vec<(Fields, Vec<Mark>)>,
}

impl Scorer<'_> {
    fn no_column(&self, answer: &str, Fields { names, are_columns, .. }: &Fields) -> Error {
        let names = listed(some_of(names.iter().map(|name| format!("`{}`", excerpt(name))), 12));
        let advice = if *are_columns { "" } else { "; a path starts where that of --column does" };
        let location = self.source.location();
        Error::new(format_args!(
            "{location}: there is no column `{answer}` for --answer; it has {names}{advice}"
        ))
    }
}

impl Stage for Scorer<'_> {
    type Output = Result<ScoredRows>;

    fn job_length(&self, rest: &Job) -> usize {
        if rest.kind().is_classic() { LONGEST_JOB } else { LONGEST_JOB / 32 }
    }

    fn work(&mut self, job: Job) -> Self::Output {
        let (scores, misfits) = (Scores::new(self.answers.len()), Misfits::default());
        let mut done = ScoredRows { scores, misfits, absent: Vec::new(), rows: Vec::new() };
        let solved = self.marker.solve(job.puzzles(), &self.limits);
        for ((puzzle, answer), metadata) in job.puzzles().iter().zip(&solved).zip(job.metadata()) {
            let place = || format!("{}:{}", self.source.location(), metadata.line);
            let located = |cause| Error::new(format_args!("{}: {cause}", place()));
            let Some(fields) = &metadata.fields else {
                bail!(
                    "{}: this puzzle has no answer beside it; score needs a table with a header, or JSON records, so that --answer can name a column",
                    place()
                );
            };
            if done.absent.is_empty() {
                done.absent =
                    self.answers.iter().map(|name| Some(self.no_column(name, fields))).collect();
            }
            let mut marks = Vec::new();
            for (name, absent) in self.answers.iter().zip(&mut done.absent) {
                let text = fields.reply(name, puzzle.side()).map_err(located)?;
                match (&text, absent.as_ref()) {
                    (Some(_), _) => *absent = None,
                    (None, Some(error)) if fields.are_columns => return Err(error.clone()),
                    (None, _) => {}
                }
                let offer =
                    self.reader.read(&text.unwrap_or_default(), puzzle.kind(), job.batch.symbols);
                let offer = offer.map_err(located)?;
                marks.push(self.marker.mark(puzzle, answer, &offer, &self.limits));
                done.misfits = done.misfits.and(Misfits::of(puzzle, answer, &offer));
            }
            done.scores.add(Marker::facts(puzzle, answer), &marks);
            if let Some(grouping) = &mut self.grouping {
                let totals =
                    marks.iter().map(|mark| u64::from(mark.grade == Grade::Right)).collect();
                let value = grouping.value(puzzle, Some(metadata), self.source)?;
                done.scores.groups.add(&value, &Group { puzzles: 1, totals, ..Group::default() });
            }
            done.rows.extend(self.keeps_rows.then(|| (fields.clone(), marks)));
        }
        Ok(done)
    }
}
