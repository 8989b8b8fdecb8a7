//! The solvers by speed.

use messages::words::shortened;
use results::analysis::{Bound, Factor, Standing, leaderboard as standings};
use results::record::Run;

use super::sheet::{DATASETS_ACROSS, Sheet};
use super::text::{by_dataset, figure, interval_of, name, narrow, stacked, value_of};
use crate::document::{Table, row_of};
use crate::page::{fault, rank, search_figures, why_unranked};
use crate::phrases;

pub fn leaderboard(run: &Run) -> String {
    let mut sheet = Sheet::new(
        "leaderboard",
        "Figures over several datasets are geometric means. = marks a tie, and $\\sim$ a time in doubt.",
    );
    run.sections().iter().for_each(|section| add_section(&mut sheet, section));
    sheet.finish()
}

fn add_section(sheet: &mut Sheet, run: &Run) {
    let datasets = run.measured();
    let board = standings(run, &datasets);
    let reference = narrow(&shortened(&run.plan.variants[run.plan.reference()].name, 24));
    let header = [
        "Rank".to_owned(),
        "Solver".to_owned(),
        stacked(&format!("Time $\\div$ that of\n{reference}")),
        stacked("95\\%\ninterval"),
        stacked("Puzzles\na second"),
        stacked("Guesses\na puzzle"),
    ];
    sheet.add(&Table { key_columns: 2, ..table(&header, &board, overall_row) });
    if run.plan.settings.count_dead_ends {
        let header =
            ["Solver".to_owned(), stacked("Nodes\na puzzle"), stacked("Dead ends\na puzzle")];
        let row = |standing: &Standing| {
            let figures = search_figures(standing).map(|text| figure(Some(text)));
            row_of([name(standing.name)], figures)
        };
        sheet.add(&table(&header, &board, row));
    }
    for some in datasets.chunks(DATASETS_ACROSS).filter(|_| datasets.len() > 1) {
        let boards = Vec::from_iter(some.iter().map(|dataset| standings(run, &[dataset])));
        let row = |overall: &Standing| {
            let each = boards.iter().flatten().filter(|here| here.variant == overall.variant);
            row_of([name(overall.name)], each.map(time_on_dataset))
        };
        sheet.add(&table(&by_dataset("Time a puzzle", some), &board, row));
    }
}

fn table(header: &[String], board: &[Standing], row: impl Fn(&Standing) -> Vec<String>) -> Table {
    let unranked = board.iter().filter(|standing| standing.rank.is_none()).count();
    Table { unranked, ..Table::new(header, 1, board.iter().map(row)) }
}

fn overall_row(standing: &Standing) -> Vec<String> {
    let is_known = |speed: &Factor| standing.wrong == 0 && speed.bound() != Bound::Unknown;
    let relative = standing.speed.filter(is_known).map(Factor::inverse);
    vec![
        rank(standing).replace('–', "--"),
        name(standing.name),
        value_of(relative),
        match standing.rank {
            None => format!("\\emph{{{}}}", narrow(&why_unranked(standing))),
            Some(_) => interval_of(relative),
        },
        figure(standing.time.filter(|_| standing.wrong == 0).map(phrases::rate)),
        figure(Some(phrases::mean_count(standing.guesses_per_puzzle, standing.capped))),
    ]
}

fn time_on_dataset(standing: &Standing) -> String {
    match (fault(standing), figure(standing.time.map(phrases::time))) {
        (Some(fault), _) => format!("\\emph{{{fault}}}"),
        (_, time) if standing.rank == Some(1) => format!("\\textbf{{{time}}}"),
        (_, time) => time,
    }
}
