//! The solvers by speed.

use messages::words::shortened;
use results::analysis::{Bound, Factor, Standing, leaderboard as standings};
use results::record::Run;

use super::sheet::{DATASETS_ACROSS, Row, Sheet};
use super::text::{figure, interval_of, name, narrow, stacked, value_of};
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
    sheet.add("rlrrrr", &header, rows(&board, overall_row));
    if run.plan.settings.count_dead_ends {
        let header =
            ["Solver".to_owned(), stacked("Nodes\na puzzle"), stacked("Dead ends\na puzzle")];
        let row = |standing: &Standing| {
            let figures = search_figures(standing).map(|text| figure(Some(text)));
            [name(standing.name)].into_iter().chain(figures).collect()
        };
        sheet.add("lrr", &header, rows(&board, row));
    }
    for some in datasets.chunks(DATASETS_ACROSS).filter(|_| datasets.len() > 1) {
        let boards = Vec::from_iter(some.iter().map(|dataset| standings(run, &[dataset])));
        let row = |overall: &Standing| {
            let each = boards.iter().flatten().filter(|here| here.variant == overall.variant);
            [name(overall.name)].into_iter().chain(each.map(time_on_dataset)).collect()
        };
        sheet.add_by_dataset("Time a puzzle", some, rows(&board, row));
    }
}

/// A line sets the solvers with no rank apart.
fn rows(board: &[Standing], cells: impl Fn(&Standing) -> Vec<String>) -> impl Iterator<Item = Row> {
    let ranked = board.iter().take_while(|standing| standing.rank.is_some()).count();
    let row = move |(at, standing)| Row { cells: cells(standing), has_rule_above: at == ranked };
    board.iter().enumerate().map(row)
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
