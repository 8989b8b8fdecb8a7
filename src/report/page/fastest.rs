//! Which solver is fastest?

use super::{Medium, column_names, glossary};
use crate::analysis::{Bound, Contrast, Metric, Profile, Standing, leaderboard_against};
use crate::grid::members;
use crate::record::{Dataset, Observed, Run, StoredVariant};
use crate::report::chart::{self, Cell, Matrix, MatrixRow, Shade};
use crate::report::document::{Block, Table};
use crate::report::phrases::{self, SPEED};
use crate::words::{counted, duration, grouped, listed, ratio, rounded, shortened, some_of};

const MOST_IN_TERMINAL: usize = 16;
const MOST_IN_TERMINAL_OF_ABLATION: usize = 5;
const MOST_DRAWN: usize = 16;
const MOST_DATASETS_IN_TERMINAL: usize = 8;
/// A reference with a longer name is named in the head of the column, and not in every cell.
const SHORT_NAME: usize = 10;

/// `has_room` lets the terminal show each dataset too.
pub fn section(run: &Run, has_room: bool, medium: Medium) -> Vec<Block> {
    let board = &leaderboard_against(run, &run.measured(), reference_of(run));
    let question = if board.len() == 1 { "How fast is it?" } else { "Which solver is fastest?" };
    let mut blocks = vec![Block::Heading(question.into()), Block::Answer(answer(run, board))];
    let Medium::Page(prefix) = medium else {
        let most = if run.plan.ablation.is_some() {
            MOST_IN_TERMINAL_OF_ABLATION
        } else {
            MOST_IN_TERMINAL
        };
        let shown = featured(run, board, most);
        blocks.push(Block::Table(table(run, &shown, medium)));
        if shown.len() < board.len() {
            blocks.push(Block::Text(format!("leaderboard.csv has all {}.", board.len())));
        }
        if has_room && (2..=MOST_DATASETS_IN_TERMINAL).contains(&run.measured().len()) {
            blocks.push(Block::Table(by_dataset(run, &shown)));
        }
        blocks.extend(processes(run, &shown));
        return blocks;
    };
    let drawn =
        featured(run, board, if run.plan.ablation.is_some() { MOST_DRAWN / 2 } else { MOST_DRAWN });
    if board.len() > 1 {
        blocks.push(Block::Text(glossary::names_in_brief(run).join(" ").replace('`', "")));
        blocks.push(Block::Charts(vec![chart::matrix(
            &matrix(run, &drawn),
            prefix,
            "leaderboard",
        )]));
    }
    let whole = Block::Table(table(run, &board.iter().collect::<Vec<_>>(), medium));
    blocks.push(match drawn.len() < board.len() {
        true => Block::Folded(format!("All {} variants", board.len()), vec![whole]),
        false => whole,
    });
    blocks.extend(processes(run, &drawn));
    blocks.extend(puzzle_by_puzzle(run, board, prefix));
    blocks
}

/// In an ablation that has no other reference than its last set, the base says more.
fn reference_of(run: &Run) -> usize {
    let reference = run.plan.reference();
    let is_last_set =
        run.plan.ablation.as_ref().is_some_and(|ablation| ablation.subsets.len() == reference + 1);
    if is_last_set { 0 } else { reference }
}

/// An ablation's set is called by what it adds to the base.
fn label(run: &Run, standing: &Standing) -> String {
    let added = run.plan.ablation.as_ref().and_then(|ablation| {
        let set = *ablation.subsets.get(standing.variant).filter(|&&set| set != 0)?;
        Some(members(set).map(|rule| format!("+{}", ablation.rules[rule])).collect())
    });
    added.unwrap_or_else(|| standing.name.to_owned())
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

fn answer(run: &Run, board: &[Standing]) -> String {
    let (best, datasets) = (&board[0], run.measured());
    let Some(time) = best.time.filter(|_| best.rank.is_some()) else {
        return format!(
            "No solver finished every puzzle rightly, so none is ranked.{}",
            unranked(board)
        );
    };
    let notes =
        [(datasets.len() > 1, "geometric mean of the datasets"), (time.in_doubt, "in doubt")];
    let notes: Vec<&str> =
        notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect();
    let notes = if notes.is_empty() { String::new() } else { format!(" ({})", notes.join(", ")) };
    let each = format!("{} a puzzle{notes}", duration(time.value));
    if board.len() == 1 {
        return format!(
            "{} takes {each}: {} puzzles a second on each thread.",
            best.name,
            phrases::rate(time)
        );
    }
    let winners: Vec<String> =
        board.iter().filter(|each| each.rank == Some(1)).map(|each| each.name.to_owned()).collect();
    let mut sentence = match winners.len() {
        1 => format!("The fastest is {}, at {each}", best.name),
        _ => {
            format!("The fastest are {}, tied at about {each}", listed(some_of(winners.clone(), 3)))
        }
    };
    let reference = &run.plan.variants[reference_of(run)].name;
    let next = board.get(winners.len()).filter(|next| next.rank.is_some());
    let mut gaps = Vec::new();
    if let Some(speed) =
        best.speed.filter(|_| !winners.contains(reference) && run.plan.ablation.is_none())
    {
        sentence += &format!(": {}", phrases::speed_against(speed, reference));
        gaps.push(speed);
    }
    if let Some(next) = next.filter(|next| gaps.is_empty() || next.name != reference)
        && let Some(gap) =
            Contrast::between(best.variant, next.variant).over(run, &datasets, Metric::Time)
    {
        let gap_text = match best.name.chars().count() {
            ..=SHORT_NAME => phrases::speed_against(gap, best.name),
            _ => phrases::in_words(gap, SPEED),
        };
        sentence += &format!(". Next is {}, {gap_text}", next.name);
        gaps.push(gap);
    }
    if gaps.iter().any(|gap| gap.interval().is_none()) {
        sentence += ", but there are too few puzzles to be sure";
    }
    format!("{sentence}.{}", unranked(board))
}

fn unranked(board: &[Standing]) -> String {
    let names = |has_faults: bool| {
        let those = board
            .iter()
            .filter(|each| each.rank.is_none() && (each.wrong + each.failed > 0) == has_faults);
        listed(some_of(those.map(|each| each.name.to_owned()), 3))
    };
    let parts = [
        (names(true), "wrong or failed"),
        (names(false), "stopped before the end of some puzzles"),
    ];
    let parts = parts
        .iter()
        .filter(|(names, _)| !names.is_empty())
        .map(|(names, why)| format!("{names} ({why})"));
    match parts.collect::<Vec<_>>().join("; ") {
        none if none.is_empty() => none,
        some => format!(" Not ranked: {some}."),
    }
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

fn rank(standing: &Standing) -> String {
    standing.rank.map_or("–".to_owned(), |rank| {
        format!("{rank}{}", if standing.is_tied { "=" } else { "" })
    })
}

fn table(run: &Run, rows: &[&Standing], medium: Medium) -> Table {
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
                phrases::with_interval(phrases::speed_against(speed, reference), speed)
            }
            Some(speed) => phrases::with_interval(phrases::in_words(speed, SPEED), speed),
            None => String::new(),
        };
        let parts = [why_unranked(standing), speed].into_iter().filter(|part| !part.is_empty());
        let at_least = if standing.capped > 0 { "≥" } else { "" };
        let time = standing.time.filter(|_| standing.wrong == 0);
        vec![
            rank(standing),
            label(run, standing),
            parts.collect::<Vec<_>>().join("; "),
            time.filter(|_| is_page).map(phrases::time_with_margin).unwrap_or_default(),
            time.map(phrases::rate).unwrap_or_default(),
            standing
                .guesses_per_puzzle
                .map(|guesses| format!("{at_least}{}", rounded(guesses)))
                .unwrap_or_default(),
        ]
    };
    let has_intervals = rows.iter().any(|row| row.speed.and_then(phrases::interval).is_some());
    let name = shortened(reference, if is_page { 40 } else { 16 });
    let against = format!("against {name}{}", if has_intervals { " (95% interval)" } else { "" });
    let (rate, guesses) =
        if is_page { ("puzzles a second", "guesses a puzzle") } else { ("puzzles/s", "guesses") };
    let table = Table::new(
        &["#", "solver", &against, "time a puzzle", rate, guesses],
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
fn processes(run: &Run, rows: &[&Standing]) -> Option<Block> {
    let variants = rows.iter().map(|standing| &run.plan.variants[standing.variant]);
    let row = |variant: &StoredVariant| {
        let kind = variant.spec.split([':', ',']).next().unwrap_or_default();
        let includes = match kind {
            "lib" => "the call of its function",
            "worker" => "what it says",
            "sat" => "reading, solving and answering each formula",
            _ if variant.abilities.times_each_puzzle() => "from sending a puzzle to its answer",
            _ => "an equal share of a batch",
        };
        let Observed { startup_ns, peak_memory_bytes, .. } = variant.observed;
        vec![
            variant.name.clone(),
            includes.to_owned(),
            startup_ns.map(|ns| duration(ns as f64)).unwrap_or_default(),
            peak_memory_bytes
                .map(|bytes| format!("{} MB", rounded(bytes as f64 / 1e6)))
                .unwrap_or_default(),
        ]
    };
    let rows = variants.filter(|variant| variant.launch.is_some()).map(row);
    let table = Table::new(
        &["outside solver", "its time is", "start-up, left out", "peak memory"],
        2,
        rows,
    );
    (!table.rows.is_empty() && run.leaves_out_waiting()).then(|| Block::Table(table.trimmed()))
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

fn by_dataset(run: &Run, rows: &[&Standing]) -> Table {
    let datasets = run.measured();
    let (boards, names) = (standings_on(run, &datasets), column_names(&datasets, 12));
    let row = |overall: &&Standing| {
        let times = boards.iter().map(|board| match &board[overall.variant] {
            here if here.wrong > 0 => "wrong".to_owned(),
            here if here.failed > here.timed_out => "failed".to_owned(),
            here => here.time.map(phrases::time).unwrap_or_default(),
        });
        std::iter::once(label(run, overall)).chain(times).collect()
    };
    let header: Vec<&str> =
        std::iter::once("time a puzzle").chain(names.iter().map(String::as_str)).collect();
    Table::new(&header, 1, rows.iter().map(row))
}

fn matrix(run: &Run, rows: &[&Standing]) -> Matrix {
    let all = run.measured();
    let shown = match all.len() {
        1 => &[][..],
        ..=chart::MOST_COLUMNS => &all,
        _ => &all[..chart::MOST_COLUMNS / 2],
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
    let notes = [
        (
            all.len() > 1,
            "The first column is the geometric mean over the datasets, and gives the order.",
        ),
        (true, "One scale shades every cell."),
        (rows.iter().any(|row| row.is_tied), "= marks solvers that are too close to tell apart."),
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
        title: "Speed of each solver, fastest first",
        subtitle: format!(
            "Against {}, with the mean time for a puzzle",
            run.plan.variants[reference].name
        ),
        heads: std::iter::once(first).chain(column_names(shown, 40)).collect(),
        rows: rows.iter().map(row).collect(),
        legend: legend.map(|(shade, text)| (shade, text.to_owned())).to_vec(),
        notes: notes
            .into_iter()
            .filter_map(|(applies, note)| applies.then_some(note))
            .collect::<Vec<_>>()
            .join(" "),
    }
}

fn cell(standing: &Standing, reference: usize) -> Cell {
    let time = standing.time.map(phrases::time).unwrap_or_default();
    let has_faults = standing.wrong > 0 || standing.failed > standing.timed_out;
    let speed = standing.speed.filter(|_| !has_faults && standing.variant != reference);
    let shade = match speed {
        _ if standing.rank.is_none() => Shade::Unfinished,
        _ if standing.variant == reference => Shade::Reference,
        Some(speed) if speed.surely_pays() => Shade::Good(if speed.value > 3.0 { 2 } else { 1 }),
        Some(speed) if speed.surely_costs() => {
            Shade::Bad(if speed.value < 1.0 / 3.0 { 2 } else { 1 })
        }
        _ => Shade::Neutral,
    };
    let lines = match speed {
        _ if has_faults => {
            [if standing.wrong > 0 { "wrong" } else { "failed" }.to_owned(), why_unranked(standing)]
        }
        Some(speed) => [phrases::brief(speed, SPEED), time],
        None if standing.variant == reference => ["the reference".to_owned(), time],
        None => [time, String::new()],
    };
    Cell { shade, lines, bar: speed.filter(|_| standing.rank.is_some()) }
}

/// The two plots of solver papers, for the variants that time each puzzle.
fn puzzle_by_puzzle(run: &Run, board: &[Standing], prefix: &str) -> Vec<Block> {
    const FEWEST_PUZZLES: usize = 10;
    let (profile, reference) = (Profile::of(run), reference_of(run));
    let is_timed = |variant: usize| run.plan.variants[variant].abilities.times_each_puzzle();
    let mut timed = featured(run, board, chart::MOST_CURVES);
    timed.retain(|standing| is_timed(standing.variant));
    if timed.len() < 2 || profile.puzzles() < FEWEST_PUZZLES {
        return Vec::new();
    }
    let against = if is_timed(reference) { reference } else { timed[0].variant };
    let variants: Vec<usize> = timed.iter().map(|standing| standing.variant).collect();
    let mut scatters = variants.iter().filter(|&&variant| variant != against).map(|&variant| {
        chart::against(run, variant, against)
            .saved_as(&format!("{prefix}00"), &format!("scatter-{}", variant + 1))
    });
    let profile_chart =
        chart::profile(run, &profile, &variants).saved_as(&format!("{prefix}00"), "profile");
    let mut text = format!("On a sample of {}.", counted(profile.puzzles() as u64, "puzzle"));
    if timed[0].rank.is_some() {
        let headroom = ratio(profile.headroom(timed[0].variant));
        text += &format!(
            " The virtual best solver, which takes whichever is fastest on each puzzle, would be {headroom}× as fast as {}.",
            timed[0].name
        );
    }
    if run.plan.variants.iter().any(|variant| !variant.abilities.times_each_puzzle()) {
        text += " Solvers that are timed only by the batch are left out.";
    }
    let mut blocks = vec![
        Block::Subheading("Puzzle by puzzle".into()),
        Block::Text(text),
        Block::Charts(std::iter::once(profile_chart).chain(scatters.next()).collect()),
    ];
    let others: Vec<_> = scatters.collect();
    if !others.is_empty() {
        let title = format!("The other solvers against {}", run.plan.variants[against].name);
        blocks.push(Block::Folded(title, vec![Block::Charts(others)]));
    }
    blocks
}
