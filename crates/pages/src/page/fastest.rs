//! Which solver is fastest?

use messages::words::{counted, duration, grouped, listed, some_of, those_that_apply};
use results::analysis::{
    Bound, NearTwin, Payoff, Standing, Twin, leaderboard_against, near_twins, speed_up, subject_of,
    twins,
};
use results::record::{Difference, Run};

use super::plots::puzzle_by_puzzle;
use super::ranking::{
    SHORT_NAME, by_dataset, fault, featured, matrix, processes, reference_of, table,
};
use super::{Medium, glossary};
use crate::chart;
use crate::document::Element;
use crate::phrases::{self, NODES, SPEED};

const MAX_IN_TERMINAL: usize = 16;
const MAX_IN_TERMINAL_OF_ABLATION: usize = 5;
const MAX_NEAR_TWINS: usize = 4;
const MAX_DRAWN: usize = 16;
const MAX_DATASETS_IN_TERMINAL: usize = 8;

/// `has_room` lets the terminal show each dataset too.
pub fn section(run: &Run, has_room: bool, medium: Medium) -> Vec<Element> {
    let board = &leaderboard_against(run, &run.measured(), reference_of(run));
    let question = if board.len() == 1 { "How fast is it?" } else { "Which solver is fastest?" };
    let mut elements = vec![Element::Heading(question.into()), Element::Answer(answer(run, board))];
    elements.extend(twins(run).iter().map(about_twin).map(Element::Text));
    elements.extend(
        near_twins(run).iter().take(MAX_NEAR_TWINS).map(about_near_twin).map(Element::Text),
    );
    let Medium::Page(prefix) = medium else {
        let most =
            if run.plan.ablation.is_some() { MAX_IN_TERMINAL_OF_ABLATION } else { MAX_IN_TERMINAL };
        let shown = featured(run, board, most);
        elements.push(Element::Table(table(run, &shown, medium)));
        if shown.len() < board.len() {
            elements.push(Element::Text(format!("leaderboard.csv has all {}.", board.len())));
        }
        if has_room && (2..=MAX_DATASETS_IN_TERMINAL).contains(&run.measured().len()) {
            elements.push(Element::Table(by_dataset(run, &shown)));
        }
        elements.extend(processes(run, &shown));
        return elements;
    };
    let drawn =
        featured(run, board, if run.plan.ablation.is_some() { MAX_DRAWN / 2 } else { MAX_DRAWN });
    if board.len() > 1 {
        elements.push(Element::Notes(glossary::names_in_brief(run)));
        elements.push(Element::Charts(vec![chart::matrix(
            &matrix(run, &drawn),
            prefix,
            "leaderboard",
        )]));
    }
    let whole = Element::Table(table(run, &board.iter().collect::<Vec<_>>(), medium));
    elements.push(match drawn.len() < board.len() {
        true => Element::Folded(format!("All {} variants", board.len()), vec![whole]),
        false => whole,
    });
    elements.extend(processes(run, &drawn));
    elements.extend(puzzle_by_puzzle(run, board, prefix));
    elements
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
    let notes = those_that_apply(notes);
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
    let names = listed(some_of(winners.clone(), 3));
    let slowest = duration(board[winners.len() - 1].time.unwrap_or(time).value);
    let mut sentence = match winners.len() {
        1 => format!("The fastest is {}, at {each}", best.name),
        _ if slowest == duration(time.value) => {
            format!("The fastest are {names}, tied at about {each}")
        }
        _ => format!(
            "The fastest are {names}, tied at {} to {slowest} a puzzle{notes}",
            duration(time.value)
        ),
    };
    let reference = &run.plan.variants[reference_of(run)].name;
    let next = board.get(winners.len()).filter(|next| next.rank.is_some());
    let (mut gaps, rivals) = (Vec::new(), rivals(run, board));
    let is_rival = |name: &str| rivals.iter().any(|rival| rival.name == name);
    let is_raced = |other: &str| is_rival(best.name) && is_rival(other);
    if let Some(speed) = best.speed.filter(|_| {
        !winners.contains(reference) && run.plan.ablation.is_none() && !is_raced(reference)
    }) {
        let who = if slowest == duration(time.value) {
            String::new()
        } else {
            format!("{} is ", best.name)
        };
        sentence += &format!(": {who}{}", phrases::speed_against(speed, reference));
        gaps.push(speed);
    }
    if let Some(next) = next.filter(|next| gaps.is_empty() || next.name != reference)
        && !is_raced(next.name)
        && let Some(gap) = speed_up(run, &datasets, best.variant, next.variant)
    {
        let gap_text = match best.name.chars().count() {
            ..=SHORT_NAME => phrases::speed_against(gap, best.name),
            _ => phrases::in_words(gap, SPEED),
        };
        sentence += &format!(". Next is {}, {gap_text}", next.name);
        gaps.push(gap);
    }
    let mut race = Vec::new();
    for (at, ahead) in rivals.iter().enumerate() {
        let each = rivals[at + 1..].iter().filter_map(|behind| {
            let gap = speed_up(run, &datasets, behind.variant, ahead.variant)?;
            gaps.push(gap);
            let is_unclear = gap.is_close() && gap.bound() == Bound::Exact;
            let notes = those_that_apply([
                (is_unclear, ", which is unclear"),
                (gap.in_doubt, ", in doubt"),
            ]);
            Some(phrases::speed_with_interval(gap, behind.name) + &notes.concat())
        });
        let each = Vec::from_iter(each).join(", and ");
        race.extend((!each.is_empty()).then(|| format!("{} is {each}", ahead.name)));
    }
    if !race.is_empty() {
        let who =
            if rivals.len() == board.len() { "Head to head" } else { "Of the outside solvers" };
        sentence += &format!(". {who}, {}", race.join("; "));
    }
    if gaps.iter().any(|gap| gap.interval().is_none()) {
        sentence += ", but there are too few puzzles to be sure";
    }
    format!("{sentence}.{}", unranked(board))
}

/// The outside solvers that made no fault, if there are two or three. Other sections compare the builds
/// of the user's solver, so its last revision stands for them all.
fn rivals<'a>(run: &Run, board: &'a [Standing<'a>]) -> Vec<&'a Standing<'a>> {
    let plan = &run.plan;
    let is_rival = |standing: &&Standing| {
        plan.variants[standing.variant].launch.is_some()
            && fault(standing).is_none()
            && !plan.revisions.iter().rev().skip(1).any(|&earlier| earlier == standing.variant)
    };
    let all = Vec::from_iter(board.iter().filter(is_rival));
    let is_race =
        (2..=3).contains(&all.len()) && !plan.varies_own_solver() && plan.tuning.is_none();
    if is_race { all } else { Vec::new() }
}

fn about_twin(Twin { solver, variant, count, next_rules }: &Twin) -> String {
    let gains = next_rules.iter().filter_map(|&(pair, Payoff { nodes, time, .. })| {
        let time = time
            .map(|time| format!(", and makes ours {}", phrases::in_words(time, SPEED)))
            .unwrap_or_default();
        Some(format!(
            " Adding {} would give it {}{time}.",
            subject_of(&pair.change),
            phrases::in_words(nodes?, NODES)
        ))
    });
    let advice = match gains.take(3).collect::<String>() {
        none if none.is_empty() => {
            format!(" `dokubench ablate --base {variant}` shows what a further rule would save it.")
        }
        gains => gains,
    };
    format!(
        "{solver} has the same {count} as {variant} on every puzzle, so it seems to search the same way.{advice}"
    )
}

fn about_near_twin(
    NearTwin { solver, variant, count, ratio, puzzles, first }: &NearTwin,
) -> String {
    let (dataset, Difference { index, isomorph, puzzle, counts, .. }) = first;
    let isomorph = if *isomorph > 0 { format!(", isomorph {isomorph},") } else { String::new() };
    let ([own, ours], puzzles) = (counts.map(grouped), counted(*puzzles, "puzzle"));
    format!(
        "{solver} has {ratio:.3} times the {count} of {variant}, and they differ on {puzzles}. The first is \
         puzzle {index}{isomorph} of {}, with {own} against {ours}: {puzzle}",
        dataset.name
    )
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
