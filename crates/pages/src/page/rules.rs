//! Which rules pay?

use corpus::words::{counted, grouped, listed, some_of, those_that_apply};
use results::analysis::{Bound, Change, Conclusion, Contrast, Metric, Payoff, best_set};
use results::record::{Ablation, Run};
use solver::search::RuleSet;

use super::{Medium, column_names};
use crate::chart::{self, Cell, Matrix, MatrixRow, Shade};
use crate::document::{Element, Table};
use crate::phrases::{self, COUNT, NODES, SPEED};

const MAX_IN_TERMINAL: usize = 6;
const MAX_ROWS: usize = 24;
const AVERAGED: &str = "Each figure is a rule's average effect, with and without the other rules, and not its effect alone.";

pub fn section(run: &Run, changes: &[Change], medium: Medium) -> Vec<Element> {
    if changes.is_empty() {
        return Vec::new();
    }
    let (repeats, main): (Vec<&Change>, Vec<&Change>) =
        changes.iter().partition(|change| change.is_repeat);
    let answer = match &run.plan.ablation {
        Some(ablation) => format!("{} {}", about_best_set(run, ablation), about_each(&main)),
        None => about_each(&main),
    };
    let mut elements = vec![Element::Heading("Which rules pay?".into()), Element::Answer(answer)];
    let Medium::Page(prefix) = medium else {
        elements.push(Element::Table(table(run, &main)));
        elements.extend(run.plan.ablation.as_ref().map(|_| Element::Text(AVERAGED.to_owned())));
        return elements;
    };
    let picture =
        |changes, name| Element::Charts(vec![chart::matrix(&matrix(run, changes), prefix, name)]);
    elements.push(picture(&main, "rules"));
    if !repeats.is_empty() {
        let title = "The same rules by other routes".to_owned();
        elements.push(Element::Folded(title, vec![picture(&repeats, "other-steps")]));
    }
    elements
}

fn about_best_set(run: &Run, ablation: &Ablation) -> String {
    let (datasets, base) = (run.measured(), &ablation.base);
    let Some((best, set)) = best_set(run, &datasets) else {
        return "There is no best set, as none finished every puzzle; --max-nodes 0 lifts the cap."
            .into();
    };
    let added = ablation.rules.iter().enumerate().filter(|(rule, _)| set >> rule & 1 == 1);
    let added =
        listed(added.map(|(_, word)| {
            RuleSet::from_word(word).map_or(word.as_str(), |rules| rules.phrase())
        }));
    let close = if best.is_tied { ", though others are too close to tell from it" } else { "" };
    match Contrast::between(0, best.variant).over(run, &datasets, Metric::Time).filter(|_| set != 0)
    {
        Some(gain) => {
            let gain = phrases::with_interval(phrases::speed_against(gain, base), gain);
            format!("The best set is {}, which adds {added}: it is {gain}{close}.", best.name)
        }
        None => format!("The best set is {}, with no rule added{close}.", best.name),
    }
}

/// How a change fares over all the datasets, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Showing {
    Always,
    Sometimes,
    Mixed,
    Unclear,
    Capped,
    OnlyBesideSlowerRules,
    Costs,
}

fn showing(change: &Change) -> Showing {
    let is_capped = |gain: &Payoff| gain.time.is_some_and(|time| time.bound() != Bound::Exact);
    match (change.count(Conclusion::Pays), change.count(Conclusion::Costs)) {
        (pays, _) if pays == change.payoffs.len() => Showing::Always,
        (0, 0) if change.count(Conclusion::OnlyBesideSlowerRules) > 0 => {
            Showing::OnlyBesideSlowerRules
        }
        // Each of many small datasets may be too small to tell.
        (0, 0) if change.overall.conclusion == Conclusion::Pays => Showing::Sometimes,
        (0, 0) if change.overall.conclusion == Conclusion::Costs => Showing::Costs,
        (0, 0) if change.payoffs.iter().all(is_capped) => Showing::Capped,
        (0, 0) => Showing::Unclear,
        (0, _) => Showing::Costs,
        (_, 0) => Showing::Sometimes,
        _ => Showing::Mixed,
    }
}

/// If not, the answer says that there are too few puzzles, and no figure need say it again.
fn has_intervals(changes: &[&Change]) -> bool {
    let gains = changes.iter().flat_map(|change| change.payoffs.iter().chain([&change.overall]));
    gains.filter_map(|gain| gain.time).any(|time| time.interval().is_some())
}

fn about_each(changes: &[&Change]) -> String {
    if !has_intervals(changes) {
        return about_nodes(changes);
    }
    let mut sorted = changes.to_vec();
    sorted.sort_by_key(|change| showing(change));
    let groups = sorted.chunk_by(|a, b| showing(a) == showing(b));
    phrases::capitalised(&groups.map(clause).collect::<Vec<_>>().join("; ")) + "."
}

/// For changes that all fare alike.
fn clause(group: &[&Change]) -> String {
    let subjects = listed(some_of(group.iter().map(|change| change.subject.clone()), 6));
    let (first, datasets) = (group[0], group[0].payoffs.len());
    let verb =
        |plural, singular| if group.len() > 1 || first.adds_rule { plural } else { singular };
    let (pay, cost) = (verb("pay", "pays"), verb("cost", "costs"));
    let pays_on = first.count(Conclusion::Pays);
    let how = match showing(first) {
        Showing::Always if datasets == 1 => pay.to_owned(),
        Showing::Always => format!("{pay} on every dataset"),
        Showing::Sometimes if group.iter().all(|change| change.count(Conclusion::Pays) == 0) => {
            format!("{pay} on the whole")
        }
        Showing::Sometimes
            if group.iter().all(|change| change.count(Conclusion::Pays) == pays_on) =>
        {
            format!(
                "{pay} on {} of the {}",
                grouped(pays_on as u64),
                counted(datasets as u64, "dataset")
            )
        }
        Showing::Sometimes => format!("{pay} on some datasets"),
        Showing::Mixed => format!("{pay} on some datasets but {cost} time on others"),
        Showing::Unclear => format!("{} no clear difference to time", verb("make", "makes")),
        Showing::Capped => "cannot be judged, as searches hit the node cap".to_owned(),
        Showing::OnlyBesideSlowerRules => {
            "lose alone, and only soften the cost of slower rules".to_owned()
        }
        Showing::Costs => format!("{cost} more time than {}", verb("they save", "it saves")),
    };
    format!("{subjects} {how}")
}

fn about_nodes(changes: &[&Change]) -> String {
    let known = changes.iter().filter_map(|change| Some((change, change.overall.nodes?)));
    let savings = known.filter(|(_, nodes)| nodes.capped_to == 0 && nodes.value > 1.005);
    let saving = match savings.max_by(|a, b| a.1.value.total_cmp(&b.1.value)) {
        Some((change, nodes)) => {
            format!(
                "the largest saving is from {}, with {}",
                change.subject,
                phrases::in_words(nodes, NODES)
            )
        }
        None => "no step is sure to save nodes".to_owned(),
    };
    format!("There are too few puzzles to be sure of any time; {saving}.")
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
        (None, _) => String::new(),
        (_, Conclusion::OnlyBesideSlowerRules) => "loses alone".to_owned(),
        (Some(time), Conclusion::Unclear)
            if time.bound() != Bound::Unknown && has_intervals(changes) =>
        {
            "unclear".to_owned()
        }
        (Some(time), _) => phrases::brief(time, SPEED),
    };
    let nodes =
        |gain: &Payoff| gain.nodes.map(|nodes| phrases::brief(nodes, COUNT)).unwrap_or_default();
    let rows = changes.iter().flat_map(|change| {
        let gains = gains(change);
        [
            std::iter::once(change.name()).chain(gains.iter().map(time)).collect(),
            std::iter::once("  nodes".to_owned()).chain(gains.iter().map(nodes)).collect(),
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
        cells: gains(change).iter().map(cell).collect(),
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
            true,
            "A node is one state of the grid that the search visits. A change in time is unclear if it is under 3%, or if its 95% interval includes no change.",
        ),
        (
            has("≥") || has("≤") || has("capped"),
            "Some searches were stopped at the node cap: ≥ means at least, ≤ at most, and if both sides were capped nothing can be said.",
        ),
        (has("~"), "~ marks a time that is in doubt, as the machine was busy."),
        (is_partial, "The CSV files have the rest."),
    ];
    let subtitle = match &run.plan.ablation {
        Some(ablation) => format!("Each rule added to {}. {AVERAGED}", ablation.base),
        None => "Each step against the variant that it starts from".to_owned(),
    };
    Matrix {
        title: "What each rule gains in time and in nodes",
        subtitle,
        legend: legend.into_iter().map(|(shade, text)| (shade, text.to_owned())).collect(),
        notes: those_that_apply(notes).join(" "),
        heads,
        rows,
    }
}

fn cell(gain: &Payoff) -> Cell {
    let (shade, mark) = match gain.conclusion {
        Conclusion::Pays => (Shade::Good(1), "▲"),
        Conclusion::Costs => (Shade::Bad(1), "▼"),
        Conclusion::Unclear | Conclusion::OnlyBesideSlowerRules => (Shade::Neutral, "○"),
    };
    let time = match gain.conclusion {
        Conclusion::OnlyBesideSlowerRules => Some("loses alone".to_owned()),
        _ => gain.time.map(|time| phrases::brief(time, SPEED)),
    };
    let nodes = gain.nodes.filter(|nodes| nodes.bound() != Bound::Unknown);
    Cell {
        shade,
        lines: [
            format!("{mark} {}", time.as_deref().unwrap_or("no figure")),
            nodes.map(|nodes| phrases::brief(nodes, NODES)).unwrap_or_default(),
        ],
        bar: gain.time.filter(|_| gain.conclusion != Conclusion::OnlyBesideSlowerRules),
    }
}
