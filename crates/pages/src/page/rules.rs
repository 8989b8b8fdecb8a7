//! Which rules pay?

use messages::words::{counted, grouped, listed, some_of, those_that_apply};
use results::analysis::{Bound, Change, Conclusion, Metric, Payoff, speed_up};
use results::record::Run;

use super::headline::{has_intervals, headline};
use super::{Medium, column_names};
use crate::chart::{self, Cell, Matrix, MatrixRow, Shade};
use crate::document::{Element, Table, row_of};
use crate::phrases::{self, COUNT, SPEED, Words, star};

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
fn about_averages(run: &Run, changes: &[&Change]) -> Option<String> {
    let ([one, several], mixes) = (nouns(run), &run.plan.mixes);
    if run.plan.ablation.is_some() {
        return changes[0].is_average.then(|| format!(
            "Each figure is a {one}'s average effect, with and without the other {several}, and not its effect alone."
        ));
    }
    if !mixes.is_empty() {
        let firsts = listed((0..mixes.settings.len()).map(|setting| mixes.assignment(setting, 0)));
        return Some(format!(
            "Each value is compared with the first of its setting ({firsts}), on average over the other settings."
        ));
    }
    let averages = changes.iter().filter(|change| change.is_average);
    let averages = listed(some_of(averages.map(|change| change.subject.clone()), 6));
    (!averages.is_empty())
        .then(|| format!("The figures for {averages} are averages of several steps."))
}

pub fn section(run: &Run, changes: &[Change], medium: Medium) -> Vec<Element> {
    if changes.is_empty() {
        return Vec::new();
    }
    let main: Vec<&Change> = changes.iter().collect();
    let mut elements = vec![Element::Heading(format!("Which {} pay?", nouns(run)[1]))];
    elements.extend(headline(run, &main, matches!(medium, Medium::Page(_))));
    let Medium::Page(prefix) = medium else {
        elements.push(Element::Table(table(run, &main)));
        let (_, gains) = columns(run, MAX_IN_TERMINAL, 13, false);
        let shown = main.iter().flat_map(|change| gains(change)).filter(|_| has_intervals(&main));
        let notes =
            Vec::from_iter(about_unclear(shown).into_iter().chain(about_averages(run, &main)));
        elements.extend((!notes.is_empty()).then(|| Element::Text(notes.join(" "))));
        elements.extend(about_left_out(run, &main));
        elements.extend(about_calling(run));
        return elements;
    };
    let picture = |changes, noun, name| {
        Element::Charts(vec![chart::matrix(&matrix(run, changes, noun), prefix, name)])
    };
    elements.push(picture(&main, nouns(run)[0], "rules"));
    elements.extend(about_left_out(run, &main));
    elements.extend(about_calling(run));
    let steps: Vec<&Change> = changes.iter().flat_map(|change| &change.steps).collect();
    if !steps.is_empty() {
        let title = "Single steps behind the averages".to_owned();
        elements.push(Element::Folded(title, vec![picture(&steps, "single step", "steps")]));
    }
    elements
}

/// What it costs to call a rule of the user's, whatever the rule does.
fn about_calling(run: &Run) -> Option<Element> {
    let pair = run.plan.pairs.iter().find(|pair| pair.adds_no_op())?;
    let time = speed_up(run, &run.measured(), pair.from, pair.to)?;
    let speed = phrases::speed_with_interval(time, &run.plan.variants[pair.from].name);
    let name = &run.plan.variants[pair.to].name;
    let functions = run
        .plan
        .variants
        .iter()
        .filter(|each| !each.is_control())
        .flat_map(|each| &each.user_rules);
    let role = phrases::distinct(functions.map(|function| function.role.to_string())).join(" or ");
    Some(Element::Text(format!(
        "The time of your {role} includes the cost of calling it. With a call that does nothing, {name} is {speed}."
    )))
}

fn about_left_out(run: &Run, changes: &[&Change]) -> Option<Element> {
    let datasets = run.measured();
    let who = if run.plan.ablation.is_some() { "every set" } else { "at least one side" };
    // Outside an ablation, each step of an average leaves out its own puzzles.
    let all = changes.iter().flat_map(|&change| std::iter::once(change).chain(&change.steps));
    let own = all.filter(|change| run.plan.ablation.is_some() || change.steps.is_empty());
    let each = own.flat_map(|change| {
        let step = if run.plan.ablation.is_some() {
            String::new()
        } else {
            format!(" for {}", change.place)
        };
        let partial = change.payoffs.iter().zip(&datasets).filter(|(gain, _)| gain.left_out > 0);
        partial.map(move |(gain, dataset)| {
            let [finished, all] =
                [dataset.results.puzzles - gain.left_out, dataset.results.puzzles].map(grouped);
            format!("{finished} of {all} in {}{step}", dataset.name)
        })
    });
    let each = listed(some_of(phrases::distinct(each), 6));
    (!each.is_empty())
        .then(|| Element::Text(format!("* On the puzzles that {who} finished: {each}.")))
}

/// Why a time is unclear, in a few words and in full. `None` if it is clear, or there is no figure.
fn why_unclear(gain: &Payoff) -> Option<[&'static str; 2]> {
    let time = gain.time.filter(|_| gain.conclusion == Conclusion::Unclear && gain.is_known())?;
    let is_sure = time.surely_pays() || time.surely_costs();
    Some(match time.interval() {
        None => ["too few puzzles", "there is no interval"],
        _ if time.bound() != Bound::Exact && (!is_sure || time.is_slight()) => {
            ["only a bound", "searches were cut short, and the change may go either way"]
        }
        _ if !is_sure => ["within noise", "the 95% interval includes no change"],
        _ if time.is_slight() => ["under 3%", "the layout of code alone can do that"],
        _ if time.surely_pays() => {
            ["no sure gain alone", "it gains only on average, and the best set lacks it"]
        }
        _ if gain.left_out > 0 => {
            ["hardest left out", "it may gain most on the puzzles that were not finished"]
        }
        _ => ["in the best set", "it costs time on average, yet the best set has it"],
    })
}

fn about_unclear(gains: impl Iterator<Item = Payoff>) -> Option<String> {
    let reasons = phrases::distinct(gains.filter_map(|gain| why_unclear(&gain)));
    let reasons = Vec::from_iter(reasons.iter().map(|[short, long]| format!("{short} ({long})")));
    (!reasons.is_empty()).then(|| format!("Unclear here means: {}.", reasons.join("; or ")))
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
    let places = has_overall.then_some(None).into_iter().chain((0..shown).map(Some));
    (heads, move |change: &Change| places.clone().map(|dataset| change.on(dataset)).collect())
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
        let (gains, [count, _]) = (gains(change), Metric::of(run));
        let row = |head, cell: &dyn Fn(&Payoff) -> String| row_of([head], gains.iter().map(cell));
        let costs = gains.iter().any(|gain| gain.cost_of_each().is_some());
        let costs =
            costs.then(|| row(format!("  {}", phrases::each(count)), &phrases::cost_of_each));
        [row(change.name(), &time), row(format!("  {}", count.name()), &nodes)]
            .into_iter()
            .chain(costs)
    });
    Table::new(&row_of([""], heads), 1, rows)
}

fn matrix(run: &Run, changes: &[&Change], noun: &str) -> Matrix {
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
    let unclear = about_unclear(changes.iter().take(MAX_ROWS).flat_map(|change| gains(change)));
    let notes = [
        (
            Metric::of(run)[0] == Metric::Nodes,
            "A node is one state of the grid that the search visits.",
        ),
        (has("each "), "A time is the count times the cost of each."),
        (unclear.is_some(), unclear.as_deref().unwrap_or_default()),
        (
            has("≥") || has("≤") || has("capped"),
            "Some searches were stopped at the node cap: ≥ means at least, ≤ at most, and if both sides were capped nothing can be said.",
        ),
        (has("~"), "~ marks a time that is in doubt, as the machine was busy."),
        (is_partial, "The CSV files have the rest."),
    ];
    let ([one, _], [count, _]) = (nouns(run), Metric::of(run));
    let subtitle = match (&run.plan.ablation, about_averages(run, changes)) {
        (Some(ablation), Some(averages)) => {
            format!("Each {one} added to {}. {averages}", ablation.base)
        }
        (None, Some(averages)) => averages,
        (_, None) => "Each step against the variant that it starts from".to_owned(),
    };
    Matrix {
        title: format!("What each {noun} gains in time and in {}", count.name()),
        subtitle,
        legend,
        notes: those_that_apply(notes).join(" "),
        heads,
        rows,
    }
}

fn cell(gain: &Payoff, count: Words) -> Cell {
    let (shade, mark, in_place_of_time) = match gain.conclusion {
        Conclusion::Pays => (Shade::Good(1), "▲", None),
        Conclusion::Costs => (Shade::Bad(1), "▼", None),
        Conclusion::Unclear => (Shade::Neutral, "○", None),
        Conclusion::OnlyBesideSlowerRules => (Shade::Neutral, "○", Some("loses alone")),
        Conclusion::ChangesAnswers => (Shade::Unfinished, "✕", Some("faults")),
    };
    let time = gain.time.map(|time| phrases::brief(time, SPEED) + star(gain));
    let nodes = gain.nodes.filter(|nodes| nodes.bound() != Bound::Unknown);
    Cell {
        shade,
        lines: [
            format!("{mark} {}", in_place_of_time.or(time.as_deref()).unwrap_or("no figure")),
            nodes.map(|nodes| phrases::brief(nodes, count)).unwrap_or_default(),
            match (gain.cost_of_each(), why_unclear(gain)) {
                (Some(_), _) => format!("each {}", phrases::cost_of_each(gain)),
                (_, reason) => reason.map(|[short, _]| short.to_owned()).unwrap_or_default(),
            },
        ],
        bar: gain.time.filter(|_| gain.is_known() && in_place_of_time.is_none()),
    }
}
