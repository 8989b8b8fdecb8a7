//! Distributions, as a curve for each variant.

use maud::html;
use messages::words::{counted, those_that_apply};
use results::record::{Summary, Timing};
use results::stats::Distribution;

use super::axes::{Plot, Scale, counts, durations};
use super::palette::{INK, MUTED, style};
use super::{Drawing, LINE_HEIGHT, WIDTH, fitting, label, paragraph};
use crate::phrases::told_apart;

pub struct Curve {
    pub name: String,
    pub corners: Vec<(f64, f64)>,
    /// Its solver's place among those charted, which gives it one look in all charts. A limit of the
    /// other curves has none, and is drawn in plain ink.
    pub place: Option<usize>,
}

const UNFINISHED: &str = "not counted as finished";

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
    let y = Scale::log(points(&curves).map(|point| point.1), durations);
    let plot = Plot { x: Scale::linear(nines, ticks.chain(median).collect()), y };
    let titles = ["Latency by percentile", "percentile of puzzles", "time for one puzzle"];
    draw(dataset, titles, &plot, curves, "so its times are lower bounds")
}

pub fn node_distribution(dataset: &str, variants: &[Summary]) -> Option<Drawing> {
    let curves = each(variants, |summary| {
        let finished = summary.tally.nodes.count.saturating_sub(summary.capped());
        let steps =
            summary.tally.nodes.cumulative().map(|(nodes, so_far)| (nodes, so_far.min(finished)));
        summary.nodes().map(|_| staircase(steps, summary))
    });
    let x = Scale::log(points(&curves).map(|point| point.0).chain([1.0, 10.0]), counts);
    let titles = ["Node distribution", "nodes", "puzzles finished within"];
    draw(dataset, titles, &Plot { x, y: Scale::percent() }, curves, UNFINISHED)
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
    let x = Scale::log(points(&curves).map(|point| point.0), durations);
    let titles =
        ["Puzzles finished within a given time", "time for one puzzle", "puzzles finished within"];
    draw(dataset, titles, &Plot { x, y: Scale::percent() }, curves, UNFINISHED)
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

/// The variants that have the figures for some `corners`, each with its curve.
fn each<'a>(
    variants: &[Summary<'a>],
    corners: impl Fn(&Summary) -> Option<Vec<(f64, f64)>>,
) -> Vec<(Summary<'a>, Curve)> {
    let curves = variants.iter().enumerate().filter_map(|(place, summary)| {
        let name = summary.variant().to_owned();
        Some((*summary, Curve { name, corners: corners(summary)?, place: Some(place) }))
    });
    curves.collect()
}

fn points<'a>(curves: &'a [(Summary, Curve)]) -> impl Iterator<Item = &'a (f64, f64)> {
    curves.iter().flat_map(|(_, curve)| &curve.corners)
}

fn draw(
    dataset: &str,
    [title, x_title, y_title]: [&str; 3],
    plot: &Plot,
    curves: Vec<(Summary, Curve)>,
    of_capped: &str,
) -> Option<Drawing> {
    let (variants, mut curves): (Vec<Summary>, Vec<Curve>) = curves.into_iter().unzip();
    let is_cut = |summary: &Summary| summary.cut_short() > 0;
    let is_share = |summary: &Summary| {
        summary.variant.abilities.timing == Timing::Shared && x_title != "nodes"
    };
    for (summary, curve) in variants.iter().zip(&mut curves) {
        curve.name.extend(those_that_apply([(is_cut(summary), " *"), (is_share(summary), " †")]));
    }
    let notes = those_that_apply([
        (variants.iter().any(is_cut), format!("* has searches that were stopped, {of_capped}.")),
        (variants.iter().any(is_share), "† shares out the time of a batch.".to_owned()),
    ]);
    let subtitle = format!("{dataset}, {}", counted(variants.first()?.puzzles(), "puzzle"));
    Some(draw_curves(title, subtitle, plot, [x_title, y_title], &curves, &notes.join(" ")))
}

/// In a page, pointing at a curve or its name fades the others.
pub fn draw_curves(
    title: &str,
    subtitle: String,
    plot: &Plot,
    [x_title, y_title]: [&str; 2],
    curves: &[Curve],
    note: &str,
) -> Drawing {
    let path = |corners: &[(f64, f64)]| {
        let mut pixels: Vec<(f64, f64)> = corners.iter().map(|&(x, y)| plot.point(x, y)).collect();
        let last = pixels.last().copied();
        pixels.dedup_by(|next, kept| (next.0 - kept.0).abs() + (next.1 - kept.1).abs() < 4.0);
        pixels.iter().chain(&last).map(|(x, y)| format!("{x},{y}")).collect::<Vec<_>>().join(" ")
    };
    let has_room = |curve: &Curve| curve.name.chars().count() <= fitting(WIDTH / 2.0 - 48.0);
    let across = if curves.iter().all(has_room) { 2 } else { 1 };
    let rows = curves.len().div_ceil(across);
    let bottom = Plot::BELOW + rows as f64 * LINE_HEIGHT;
    let (note, note_height) = paragraph(bottom + 2.0, WIDTH, MUTED, note);
    let names = Vec::from_iter(curves.iter().map(|curve| curve.name.as_str()));
    let names = told_apart(&names, fitting(WIDTH - 40.0));
    let body = html! {
        (plot.frame(x_title, y_title))
        @for (at, curve) in curves.iter().enumerate() {
            @let (colour, dashes) = curve.place.map_or((INK, "none"), style);
            @let (x, y) = (4.0 + (at / rows) as f64 * WIDTH / 2.0, Plot::BELOW + (at % rows) as f64 * LINE_HEIGHT);
            g.curve {
                path d={ "M" (path(&curve.corners)) "M" (x) "," (y - 5.0) "h34" } fill="none" stroke=(colour)
                    stroke-dasharray=(dashes) stroke-width="2.2" stroke-linejoin="round" {}
                (label(x + 42.0, y, "start", INK, &names[at]))
            }
        }
        (note)
    };
    Drawing {
        title: title.to_owned(),
        subtitle,
        width: WIDTH,
        height: bottom + note_height - 6.0,
        body,
    }
}
