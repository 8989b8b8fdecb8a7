//! The leaderboard as tables and as a picture.

use messages::words::{counted, duration, grouped, megabytes, shortened, those_that_apply};
use results::analysis::{Bound, Standing, leaderboard_against};
use results::record::{Dataset, Observed, Run, StoredVariant};
use solver::grid::members;

use super::{Medium, column_names};
use crate::chart::{self, Cell, Matrix, MatrixRow, Shade};
use crate::document::{Element, Table, row_of};
use crate::phrases::{self, SPEED};

/// A reference with a longer name is named in the head of the column, and not in every cell.
pub const SHORT_NAME: usize = 10;

/// In an ablation that has no other reference than its last set, the base says more.
pub fn reference_of(run: &Run) -> usize {
    let reference = run.plan.reference();
    let is_last_set =
        run.plan.ablation.as_ref().is_some_and(|ablation| ablation.subsets.len() == reference + 1);
    if is_last_set { 0 } else { reference }
}

/// Up to `most`, in order: the fastest, the reference, and any with faults.
pub fn featured<'a>(run: &Run, board: &'a [Standing<'a>], most: usize) -> Vec<&'a Standing<'a>> {
    let is_essential = |standing: &Standing| {
        standing.variant == reference_of(run) || standing.wrong + standing.failed > 0
    };
    let mut chosen: Vec<usize> = (0..board.len()).collect();
    chosen.sort_by_key(|&at| (at > 1, !is_essential(&board[at])));
    chosen.truncate(most);
    chosen.sort_unstable();
    chosen.into_iter().map(|at| &board[at]).collect()
}

/// The variants that have curves, in the plan's order. They are the same in every chart.
pub fn charted(run: &Run) -> Vec<usize> {
    let board = results::analysis::leaderboard(run, &run.measured());
    let mut chosen: Vec<usize> =
        featured(run, &board, chart::MAX_CURVES).iter().map(|each| each.variant).collect();
    chosen.sort_unstable();
    chosen
}

/// Such as `3 wrong, 279 capped`. It is empty for a solver that finished every puzzle rightly.
pub fn why_unranked(standing: &Standing) -> String {
    let &Standing { wrong, failed, timed_out, capped, .. } = standing;
    let counts = [
        (wrong, "wrong"),
        (failed.saturating_sub(timed_out), "failed"),
        (timed_out, "timed out"),
        (capped, "capped"),
    ];
    let those = counts.into_iter().filter(|&(count, _)| count > 0);
    those.map(|(count, what)| format!("{} {what}", grouped(count))).collect::<Vec<_>>().join(", ")
}

/// The nodes and the dead ends of a puzzle. They are empty unless the run counted dead ends.
pub fn search_figures(standing: &Standing) -> [String; 2] {
    let means = standing.search_per_puzzle.map(|means| means.map(Some)).unwrap_or_default();
    means.map(|mean| phrases::mean_count(mean, standing.capped))
}

/// What stands in place of its time, if it was wrong, or failed other than by a time-out.
pub fn fault(standing: &Standing) -> Option<&'static str> {
    let has_failed = standing.failed > standing.timed_out;
    if standing.wrong > 0 { Some("wrong") } else { has_failed.then_some("failed") }
}

pub fn table(run: &Run, rows: &[&Standing], medium: Medium) -> Table {
    let reference = &run.plan.variants[reference_of(run)].name;
    let is_page = matches!(medium, Medium::Page(_));
    let row = |standing: &&Standing| {
        let speed = match standing.speed {
            _ if run.plan.variants.len() == 1 => String::new(),
            _ if standing.wrong > 0 => String::new(),
            _ if standing.name == reference => "the reference".to_owned(),
            Some(speed)
                if reference.chars().count() <= SHORT_NAME && speed.bound() == Bound::Exact =>
            {
                phrases::speed_with_interval(speed, reference)
            }
            Some(speed) => phrases::with_interval(phrases::in_words(speed, SPEED), speed),
            None => String::new(),
        };
        let is_doubtful =
            standing.speed.is_some_and(|speed| speed.in_doubt) && standing.name != reference;
        let speed = if is_doubtful && !speed.is_empty() { format!("~{speed}") } else { speed };
        let parts = [why_unranked(standing), speed].into_iter().filter(|part| !part.is_empty());
        let shows_guesses = is_page || standing.search_per_puzzle.is_none();
        let time = standing.time.filter(|_| standing.wrong == 0);
        let [nodes, dead_ends] = search_figures(standing);
        vec![
            rank(standing),
            label(run, standing),
            parts.collect::<Vec<_>>().join("; "),
            time.filter(|_| is_page).map(phrases::time_with_margin).unwrap_or_default(),
            time.map(phrases::rate).unwrap_or_default(),
            phrases::mean_count(
                standing.guesses_per_puzzle.filter(|_| shows_guesses),
                standing.capped,
            ),
            nodes,
            dead_ends,
        ]
    };
    let has_intervals = rows.iter().any(|row| row.speed.and_then(phrases::interval).is_some());
    let name = shortened(reference, if is_page { 40 } else { 16 });
    let against = match (run.plan.variants.len(), has_intervals) {
        (1, _) => "why it has no rank".to_owned(),
        (_, true) => format!("against {name} (95% interval)"),
        (_, false) => format!("against {name}"),
    };
    let (rate, guesses) =
        if is_page { ("puzzles a second", "guesses a puzzle") } else { ("puzzles/s", "guesses") };
    let (nodes, dead_ends) =
        if is_page { ("nodes a puzzle", "dead ends a puzzle") } else { ("nodes", "dead ends") };
    let table = Table::new(
        &["#", "solver", &against, "time a puzzle", rate, guesses, nodes, dead_ends],
        3,
        rows.iter().map(row),
    );
    Table {
        unranked: rows.iter().filter(|standing| standing.rank.is_none()).count(),
        key_columns: 2,
        ..table.trimmed()
    }
}

/// What each outside solver's time means, and what it leaves out.
pub fn processes(run: &Run, rows: &[&Standing]) -> Option<Element> {
    let variants = rows.iter().map(|standing| &run.plan.variants[standing.variant]);
    let row = |variant: &StoredVariant| {
        let kind = variant.spec.split([':', ',']).next().unwrap_or_default();
        let is_called = run
            .summaries()
            .any(|each| each.variant.name == variant.name && each.tally.calls.is_some());
        let includes = match kind {
            "lib" => "the call of its function",
            "worker" => "what it says",
            "sat" => "reading, solving and answering each formula",
            _ if variant.abilities.times_each_puzzle() && is_called => {
                "its share of a call on many puzzles"
            }
            _ if variant.abilities.times_each_puzzle() => "from sending a puzzle to its answer",
            _ => "an equal share of a batch",
        };
        let Observed { startup_ns, peak_memory_bytes, .. } = variant.observed;
        vec![
            variant.name.clone(),
            includes.to_owned(),
            startup_ns.map(|ns| duration(ns as f64)).unwrap_or_default(),
            peak_memory_bytes.map(|bytes| megabytes(bytes as f64)).unwrap_or_default(),
        ]
    };
    let rows = variants.filter(|variant| variant.launch.is_some()).map(row);
    let table = Table::new(
        &["outside solver", "its time is", "start-up, left out", "peak memory"],
        2,
        rows,
    );
    (!table.rows.is_empty() && run.leaves_out_waiting()).then(|| Element::Table(table.trimmed()))
}

pub fn by_dataset(run: &Run, rows: &[&Standing]) -> Table {
    let datasets = run.measured();
    let boards = standings_on(run, &datasets);
    let row = |overall: &&Standing| {
        let each = boards.iter().map(|board| &board[overall.variant]);
        let times =
            each.map(|here| fault(here).map(str::to_owned).or(here.time.map(phrases::time)));
        row_of([label(run, overall)], times.map(Option::unwrap_or_default))
    };
    let header = row_of(["time a puzzle"], column_names(&datasets, 12));
    Table::new(&header, 1, rows.iter().map(row))
}

pub fn matrix(run: &Run, rows: &[&Standing]) -> Matrix {
    let all = run.measured();
    let shown = match all.len() {
        1 => &[][..],
        ..=chart::MAX_COLUMNS => &all,
        _ => &all[..chart::MAX_COLUMNS / 2],
    };
    let (boards, reference) = (standings_on(run, shown), reference_of(run));
    let row = |overall: &&Standing| {
        let each =
            std::iter::once(*overall).chain(boards.iter().map(|board| &board[overall.variant]));
        MatrixRow {
            title: format!("{}  {}", rank(overall), label(run, overall)),
            note: if overall.rank.is_none() {
                format!("not ranked: {}", why_unranked(overall))
            } else {
                String::new()
            },
            cells: each.map(|standing| cell(standing, reference)).collect(),
        }
    };
    let first = if all.len() == 1 {
        all[0].name.clone()
    } else {
        format!("all {}", counted(all.len() as u64, "dataset"))
    };
    let is_partial =
        rows.len() < run.plan.variants.len() || (all.len() > 1 && shown.len() < all.len());
    let rows_drawn = Vec::from_iter(rows.iter().map(row));
    let notes = [
        (
            all.len() > 1,
            "The first column is the geometric mean over the datasets, and gives the order.",
        ),
        (true, "One scale shades every cell."),
        (
            rows_drawn.iter().flat_map(|row| &row.cells).any(|cell| cell.shade == Shade::Neutral),
            "A speed is unclear if it is within 3% of the reference's, if its 95% interval includes no change, or if there are too few puzzles for one.",
        ),
        (
            rows.iter().any(|row| row.is_tied),
            "= marks solvers that are within 3%, or too close to tell apart.",
        ),
        (
            rows.iter().any(|row| row.capped + row.timed_out > 0),
            "≥ means at least: some searches were stopped.",
        ),
        (
            rows.iter().any(|row| row.time.is_some_and(|time| time.in_doubt)),
            "~ marks a time in doubt.",
        ),
        (is_partial, "leaderboard.csv has the rest."),
    ];
    let legend = [
        (Shade::Good(2), "over 3× faster"),
        (Shade::Good(1), "faster"),
        (Shade::Neutral, "unclear"),
        (Shade::Bad(1), "slower"),
        (Shade::Bad(2), "over 3× slower"),
        (Shade::Unfinished, "capped, failed or wrong"),
    ];
    Matrix {
        title: "Speed of each solver, fastest first".to_owned(),
        subtitle: format!(
            "Against {}, with the mean time for a puzzle",
            run.plan.variants[reference].name
        ),
        heads: row_of([first], column_names(shown, 40)),
        rows: rows_drawn,
        legend: legend.to_vec(),
        notes: those_that_apply(notes).join(" "),
    }
}

/// An ablation's set is called by what it adds to the base.
fn label(run: &Run, standing: &Standing) -> String {
    let added = run.plan.ablation.as_ref().and_then(|ablation| {
        let set = *ablation.subsets.get(standing.variant).filter(|&&set| set != 0)?;
        Some(members(set).map(|rule| format!("+{}", ablation.rules[rule])).collect())
    });
    added.unwrap_or_else(|| standing.name.to_owned())
}

pub fn rank(standing: &Standing) -> String {
    standing.rank.map_or("–".to_owned(), |rank| {
        format!("{rank}{}", if standing.is_tied { "=" } else { "" })
    })
}

/// Each dataset's standings, by variant.
fn standings_on<'a>(run: &'a Run, datasets: &[&Dataset]) -> Vec<Vec<Standing<'a>>> {
    let on = |dataset: &&Dataset| {
        let mut board = leaderboard_against(run, &[dataset], reference_of(run));
        board.sort_by_key(|standing| standing.variant);
        board
    };
    datasets.iter().map(on).collect()
}

fn cell(standing: &Standing, reference: usize) -> Cell {
    let time = standing.time.map(phrases::time).unwrap_or_default();
    let speed =
        standing.speed.filter(|_| fault(standing).is_none() && standing.variant != reference);
    let shade = match speed {
        _ if standing.rank.is_none() => Shade::Unfinished,
        _ if standing.variant == reference => Shade::Reference,
        Some(speed) if speed.is_slight() => Shade::Neutral,
        Some(speed) if speed.surely_pays() => Shade::Good(if speed.value > 3.0 { 2 } else { 1 }),
        Some(speed) if speed.surely_costs() => {
            Shade::Bad(if speed.value < 1.0 / 3.0 { 2 } else { 1 })
        }
        _ => Shade::Neutral,
    };
    let [first, second] = match (fault(standing), speed) {
        (Some(fault), _) => [fault.to_owned(), why_unranked(standing)],
        (_, Some(speed)) => [phrases::brief(speed, SPEED), time],
        _ if standing.variant == reference => ["the reference".to_owned(), time],
        _ => [time, String::new()],
    };
    Cell {
        shade,
        lines: [first, second, String::new()],
        bar: speed.filter(|_| standing.rank.is_some()),
    }
}
