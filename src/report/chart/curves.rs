//! Distributions, as a curve for each variant.

use maud::html;

use super::axes::{Plot, Scale, tidy};
use super::{COLOURS, Drawing, INK, LINE, MUTED, label, shortened};
use crate::record::Summary;
use crate::solver::Timing;
use crate::stats::Distribution;
use crate::words::{counted, duration, rounded};

pub const MOST_CURVES: usize = COLOURS.len();
const DASHES: [&str; MOST_CURVES] =
    ["none", "7 3", "2 3", "10 3 2 3", "none", "7 3", "2 3", "10 3 2 3"];

/// The corners of a variant's staircase. `None` if it has no such figures.
type Points = Option<Vec<(f64, f64)>>;

pub fn latency(dataset: &str, variants: &[Summary]) -> Option<Drawing> {
    // The x axis counts nines: 1 is the 90th percentile, 2 the 99th.
    let nines = (variants.first()?.puzzles().max(10) as f64).log10();
    let curves = each(variants, |summary| {
        let time = latencies(summary)?;
        let to_nines = |so_far: u64| -(1.0 - so_far as f64 / time.count as f64).log10();
        let mut from = 0.0;
        Some(
            time.cumulative()
                .flat_map(|(value, so_far)| {
                    let to = to_nines(so_far).min(nines);
                    [(std::mem::replace(&mut from, to), value as f64), (to, value as f64)]
                })
                .collect(),
        )
    });
    let names = ["0", "90%", "99%", "99.9%", "99.99%", "99.999%"];
    let ticks = (0..)
        .zip(names)
        .map(|(at, name)| (f64::from(at), name.to_owned()))
        .filter(|&(at, _)| at <= nines);
    let median = (nines < 4.0).then(|| (2f64.log10(), "50%".to_owned()));
    let y = Scale::log(points(&curves).map(|point| point.1), |tick| tidy(duration(tick)));
    let plot = Plot { x: Scale::linear(nines, ticks.chain(median).collect()), y };
    let titles = ["Latency by percentile", "percentile of puzzles", "time for one puzzle"];
    draw(dataset, titles, &plot, variants, &curves, "so its times are lower bounds")
}

pub fn node_distribution(dataset: &str, variants: &[Summary]) -> Option<Drawing> {
    let curves = each(variants, |summary| {
        let finished = summary.tally.nodes.count.saturating_sub(summary.capped());
        let steps =
            summary.tally.nodes.cumulative().map(|(nodes, so_far)| (nodes, so_far.min(finished)));
        summary.nodes().map(|_| staircase(steps, summary))
    });
    let x = Scale::log(points(&curves).map(|point| point.0).chain([1.0, 10.0]), |tick| {
        tidy(rounded(tick))
    });
    let titles = ["Node distribution", "nodes", "puzzles finished within"];
    draw(
        dataset,
        titles,
        &Plot { x, y: Scale::percent() },
        variants,
        &curves,
        "not counted as finished",
    )
}

pub fn finished_within(dataset: &str, variants: &[Summary]) -> Option<Drawing> {
    let curves = each(variants, |summary| {
        let capped_by =
            |time| summary.tally.capped_time.cumulative().take_while(|&(t, _)| t <= time).last();
        let steps = latencies(summary)?.cumulative();
        Some(staircase(
            steps.map(|(time, all)| (time, all.saturating_sub(capped_by(time).map_or(0, |c| c.1)))),
            summary,
        ))
    });
    let x = Scale::log(points(&curves).map(|point| point.0), |tick| tidy(duration(tick)));
    let titles =
        ["Puzzles finished within a given time", "time for one puzzle", "puzzles finished within"];
    draw(
        dataset,
        titles,
        &Plot { x, y: Scale::percent() },
        variants,
        &curves,
        "not counted as finished",
    )
}

fn latencies<'a>(summary: &Summary<'a>) -> Option<&'a Distribution<2>> {
    (summary.variant.abilities.times_each_puzzle() && !summary.tally.time.is_empty())
        .then_some(&summary.tally.time)
}

/// From values and running counts to percentages. The last step runs on to the edge of the plot.
fn staircase(steps: impl Iterator<Item = (u64, u64)>, summary: &Summary) -> Vec<(f64, f64)> {
    let (mut corners, mut level) = (Vec::new(), 0.0);
    for (value, so_far) in steps {
        corners.push((value as f64, level));
        level = so_far as f64 * 100.0 / summary.puzzles() as f64;
        corners.push((value as f64, level));
    }
    corners.push((f64::INFINITY, level));
    corners
}

fn each(variants: &[Summary], curve: impl Fn(&Summary) -> Points) -> Vec<Points> {
    variants.iter().map(curve).collect()
}

fn points(curves: &[Points]) -> impl Iterator<Item = &(f64, f64)> {
    curves.iter().flatten().flatten()
}

fn draw(
    dataset: &str,
    titles: [&'static str; 3],
    plot: &Plot,
    variants: &[Summary],
    curves: &[Points],
    of_capped: &str,
) -> Option<Drawing> {
    let shown: Vec<_> =
        curves.iter().enumerate().filter_map(|(at, curve)| Some((at, curve.as_ref()?))).collect();
    let path = |corners: &[(f64, f64)]| {
        let mut pixels: Vec<(f64, f64)> = corners.iter().map(|&(x, y)| plot.point(x, y)).collect();
        let last = pixels.last().copied();
        pixels.dedup_by(|next, kept| (next.0 - kept.0).abs() + (next.1 - kept.1).abs() < 2.5);
        pixels.iter().chain(&last).map(|(x, y)| format!("{x},{y}")).collect::<Vec<_>>().join(" ")
    };
    let stroke = |at: usize, points: String| {
        html! {
            polyline points=(points) fill="none" stroke=(COLOURS[at]) stroke-dasharray=(DASHES[at])
                stroke-width=(if at < MOST_CURVES / 2 { 1.8 } else { 2.8 }) stroke-linejoin="round" {}
        }
    };
    let name = |summary: &Summary| {
        let marks = [
            (summary.capped() > 0, " *"),
            (summary.variant.abilities.timing == Timing::Shared && titles[1] != "nodes", " †"),
        ];
        shortened(summary.variant(), LINE - 4)
            + &marks.map(|(applies, mark)| if applies { mark } else { "" }).concat()
    };
    let capped = shown.iter().filter(|(at, _)| variants[*at].capped() > 0).count();
    let footnotes = [
        (capped > 0).then(|| format!("* has capped puzzles, {of_capped}")),
        shown
            .iter()
            .any(|(at, _)| name(&variants[*at]).ends_with('†'))
            .then(|| "† its share of a batch's time, not a wait".to_owned()),
    ];
    let row_y = |row: usize| Plot::BELOW + row as f64 * 18.0;
    let body = html! {
        (plot.frame(titles[1], titles[2]))
        @for (row, &(at, corners)) in shown.iter().enumerate() {
            (stroke(at, path(corners)))
            (stroke(at, format!("8,{0} 42,{0}", row_y(row) - 4.0)))
            (label(50.0, row_y(row), "start", INK, &name(&variants[at])))
        }
        @for (row, note) in footnotes.iter().flatten().enumerate() {
            (label(50.0, row_y(shown.len() + row), "start", MUTED, note))
        }
    };
    let subtitle = format!("{dataset}, {}", counted(variants.first()?.puzzles(), "puzzle"));
    let height = row_y(shown.len() + footnotes.iter().flatten().count()) - 8.0;
    (!shown.is_empty()).then_some(Drawing { title: titles[0], subtitle, height, body })
}
