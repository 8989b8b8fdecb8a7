//! Which rules pay?

use corpus::words::{counted, grouped, listed, some_of, those_that_apply};
use results::analysis::{Bound, Change, Conclusion, Contrast, Metric, Payoff};
use results::record::Run;

use super::headline::{has_intervals, headline};
use super::{Medium, column_names};
use crate::chart::{self, Cell, Matrix, MatrixRow, Shade};
use crate::document::{Element, Table};
use crate::phrases::{self, COUNT, SPEED, Words};

const MAX_IN_TERMINAL: usize = 6;
const MAX_ROWS: usize = 24;

/// What the changes of a run are, in the singular and in the plural.
fn nouns(run: &Run) -> [&'static str; 2] {
    match (run.plan.varies_own_solver(), run.plan.mixes.is_empty()) {
        (false, _) => ["rule", "rules"],
        (true, true) => ["switch", "switches"],
        (true, false) => ["setting", "settings"],
    }
}

/// What the figures are, unless each is one plain step.
fn about_averages(run: &Run) -> Option<String> {
    let ([one, several], mixes) = (nouns(run), &run.plan.mixes);
    if run.plan.ablation.is_some() {
        return Some(format!(
            "Each figure is a {one}'s average effect, with and without the other {several}, and not its effect alone."
        ));
    }
    let firsts = listed((0..mixes.settings.len()).map(|setting| mixes.assignment(setting, 0)));
    (!mixes.is_empty()).then(|| format!("Each value is compared with the first of its setting ({firsts}), on average over the other settings."))
}

pub fn section(run: &Run, changes: &[Change], medium: Medium) -> Vec<Element> {
    if changes.is_empty() {
        return Vec::new();
    }
    let (repeats, main): (Vec<&Change>, Vec<&Change>) =
        changes.iter().partition(|change| change.is_repeat);
    let mut elements = vec![
        Element::Heading(format!("Which {} pay?", nouns(run)[1])),
        Element::Answer(headline(run, &main)),
    ];
    let Medium::Page(prefix) = medium else {
        elements.push(Element::Table(table(run, &main)));
        elements.extend(about_left_out(run, &main));
        elements.extend(about_averages(run).map(Element::Text));
        elements.extend(about_calling(run));
        return elements;
    };
    let picture =
        |changes, name| Element::Charts(vec![chart::matrix(&matrix(run, changes), prefix, name)]);
    elements.push(picture(&main, "rules"));
    elements.extend(about_left_out(run, &main));
    elements.extend(about_calling(run));
    if !repeats.is_empty() {
        let title = "The same rules by other routes".to_owned();
        elements.push(Element::Folded(
            title,
            std::iter::once(picture(&repeats, "other-steps"))
                .chain(about_left_out(run, &repeats))
                .collect(),
        ));
    }
    elements
}

/// What it costs to call a rule of the user's, whatever the rule does.
fn about_calling(run: &Run) -> Option<Element> {
    let pair = run.plan.pairs.iter().find(|pair| pair.adds_no_op())?;
    let time = Contrast::between(pair.from, pair.to).over(run, &run.measured(), Metric::Time)?;
    let speed = phrases::with_interval(
        phrases::speed_against(time, &run.plan.variants[pair.from].name),
        time,
    );
    let name = &run.plan.variants[pair.to].name;
    Some(Element::Text(format!(
        "The time of your rule includes the cost of calling it. With a rule that does nothing, {name} is {speed}."
    )))
}

fn star(gain: &Payoff) -> &'static str {
    if gain.left_out > 0 { "*" } else { "" }
}

fn about_left_out(run: &Run, changes: &[&Change]) -> Option<Element> {
    let datasets = run.measured();
    let who = if run.plan.ablation.is_some() { "every set" } else { "at least one side" };
    let each = changes.iter().flat_map(|change| {
        let step = if run.plan.ablation.is_some() {
            String::new()
        } else {
            format!(" for {}", change.subject)
        };
        let partial = change.payoffs.iter().zip(&datasets).filter(|(gain, _)| gain.left_out > 0);
        partial.map(move |(gain, dataset)| {
            let [finished, all] =
                [dataset.results.puzzles - gain.left_out, dataset.results.puzzles].map(grouped);
            format!("{finished} of {all} in {}{step}", dataset.name)
        })
    });
    let mut seen = std::collections::HashSet::new();
    let each = listed(some_of(each.filter(|text| seen.insert(text.clone())), 6));
    (!each.is_empty())
        .then(|| Element::Text(format!("* On the puzzles that {who} finished: {each}.")))
}

/// The heads of the columns, and each change's gains under them. The first may be over all datasets.
fn columns(
    run: &Run,
    most: usize,
    width: usize,
    with_overall: bool,
) -> (Vec<String>, impl Fn(&Change) -> Vec<Payoff>) {
    let datasets = run.measured();
    let shown = if datasets.len() > most { most / 2 } else { datasets.len() };
    let has_overall = datasets.len() > shown || (with_overall && shown > 1);
    let overall = has_overall.then(|| format!("all {}", counted(datasets.len() as u64, "dataset")));
    let heads = overall.into_iter().chain(column_names(&datasets[..shown], width)).collect();
    (heads, move |change: &Change| {
        has_overall
            .then_some(&change.overall)
            .into_iter()
            .chain(&change.payoffs[..shown])
            .copied()
            .collect()
    })
}

fn table(run: &Run, changes: &[&Change]) -> Table {
    let (heads, gains) = columns(run, MAX_IN_TERMINAL, 13, false);
    let time = |gain: &Payoff| match (gain.time, gain.conclusion) {
        (_, Conclusion::ChangesAnswers) => "faults".to_owned(),
        (None, _) => String::new(),
        (_, Conclusion::OnlyBesideSlowerRules) => "loses alone".to_owned(),
        (Some(time), Conclusion::Unclear)
            if time.bound() != Bound::Unknown && has_intervals(changes) =>
        {
            "unclear".to_owned()
        }
        (Some(time), _) => phrases::brief(time, SPEED) + star(gain),
    };
    let nodes = |gain: &Payoff| {
        gain.nodes.map(|nodes| phrases::brief(nodes, COUNT) + star(gain)).unwrap_or_default()
    };
    let rows = changes.iter().flat_map(|change| {
        let gains = gains(change);
        [
            std::iter::once(change.name()).chain(gains.iter().map(time)).collect(),
            std::iter::once(format!("  {}", Metric::of(run)[0].name()))
                .chain(gains.iter().map(nodes))
                .collect(),
        ]
    });
    let header: Vec<&str> = std::iter::once("").chain(heads.iter().map(String::as_str)).collect();
    Table::new(&header, 1, rows)
}

fn matrix(run: &Run, changes: &[&Change]) -> Matrix {
    let (heads, gains) = columns(run, chart::MAX_COLUMNS, 40, true);
    let row = |change: &&Change| MatrixRow {
        title: change.name(),
        note: change.place.clone(),
        cells: gains(change).iter().map(|gain| cell(gain, phrases::count_words(run))).collect(),
    };
    let rows: Vec<MatrixRow> = changes.iter().take(MAX_ROWS).map(row).collect();
    let has = |text: &str| {
        rows.iter().flat_map(|row| &row.cells).any(|cell| cell.lines.concat().contains(text))
    };
    let mut legend =
        vec![(Shade::Good(1), "▲ pays"), (Shade::Bad(1), "▼ costs"), (Shade::Neutral, "○ unclear")];
    legend.extend(
        has("loses alone")
            .then_some((Shade::Neutral, "○ loses alone: it only softens the cost of slower rules")),
    );
    let is_partial = heads.len() < run.measured().len() || changes.len() > MAX_ROWS;
    let notes = [
        (
            Metric::of(run)[0] == Metric::Nodes,
            "A node is one state of the grid that the search visits.",
        ),
        (
            true,
            "A change in time is unclear if it is under 3%, or if its 95% interval includes no change.",
        ),
        (
            has("≥") || has("≤") || has("capped"),
            "Some searches were stopped at the node cap: ≥ means at least, ≤ at most, and if both sides were capped nothing can be said.",
        ),
        (has("~"), "~ marks a time that is in doubt, as the machine was busy."),
        (is_partial, "The CSV files have the rest."),
    ];
    let ([noun, _], [count, _]) = (nouns(run), Metric::of(run));
    let subtitle = match &run.plan.ablation {
        Some(ablation) => format!(
            "Each {noun} added to {}. {}",
            ablation.base,
            about_averages(run).unwrap_or_default()
        ),
        None => about_averages(run)
            .unwrap_or("Each step against the variant that it starts from".to_owned()),
    };
    Matrix {
        title: format!("What each {noun} gains in time and in {}", count.name()),
        subtitle,
        legend: legend.into_iter().map(|(shade, text)| (shade, text.to_owned())).collect(),
        notes: those_that_apply(notes).join(" "),
        heads,
        rows,
    }
}

fn cell(gain: &Payoff, count: Words) -> Cell {
    let (shade, mark) = match gain.conclusion {
        Conclusion::Pays => (Shade::Good(1), "▲"),
        Conclusion::Costs => (Shade::Bad(1), "▼"),
        Conclusion::ChangesAnswers => (Shade::Unfinished, "✕"),
        Conclusion::Unclear | Conclusion::OnlyBesideSlowerRules => (Shade::Neutral, "○"),
    };
    let time = match gain.conclusion {
        Conclusion::OnlyBesideSlowerRules => Some("loses alone".to_owned()),
        Conclusion::ChangesAnswers => Some("faults".to_owned()),
        _ => gain.time.map(|time| phrases::brief(time, SPEED) + star(gain)),
    };
    let nodes = gain.nodes.filter(|nodes| nodes.bound() != Bound::Unknown);
    Cell {
        shade,
        lines: [
            format!("{mark} {}", time.as_deref().unwrap_or("no figure")),
            nodes.map(|nodes| phrases::brief(nodes, count)).unwrap_or_default(),
        ],
        bar: gain.time.filter(|_| {
            !matches!(
                gain.conclusion,
                Conclusion::OnlyBesideSlowerRules | Conclusion::ChangesAnswers
            )
        }),
    }
}
