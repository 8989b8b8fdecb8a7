//! Each change's gain in nodes against its gain in time.

use maud::html;

use super::axes::{Plot, Scale, tidy};
use super::{COLOURS, Drawing, INK, LINE, MUTED, TOP, label, line, shortened};
use crate::analysis::{Factor, changes};
use crate::record::{Dataset, Run};
use crate::words::rounded;

const MOST_POINTS: usize = 16;

pub fn nodes_against_time(run: &Run, dataset: &Dataset) -> Option<Drawing> {
    let mut changes = changes(run, dataset);
    let left_out = changes.split_off(changes.len().min(MOST_POINTS)).len();
    let range = |factor: &Factor| factor.interval().unwrap_or((factor.value, factor.value));
    let scale = |factors: Vec<Factor>| {
        let ends = factors.iter().flat_map(|factor| <[f64; 2]>::from(range(factor)));
        Scale::log(ends.chain([0.9, 1.1]), |tick| tidy(rounded(tick) + "×"))
    };
    let (nodes, times) = changes.iter().map(|change| (change.nodes, change.time)).unzip();
    let plot = Plot { x: scale(nodes), y: scale(times) };
    let (even_x, even_y) = plot.point(1.0, 1.0);

    let is_bound = |factor: &Factor| !factor.mark().is_empty();
    let marker = |x: f64, y: f64, number: usize, time: &Factor| {
        let colour = if time.surely_pays() {
            COLOURS[0]
        } else if time.surely_costs() {
            COLOURS[1]
        } else {
            MUTED
        };
        let (fill, ink) = if is_bound(time) { ("#fff", INK) } else { (colour, "#fff") };
        html! {
            circle cx=(x) cy=(y) r="8" fill=(fill) stroke=(colour) stroke-width="1.5" {}
            g font-size="11" font-weight="bold" { (label(x, y + 4.0, "middle", ink, &number.to_string())) }
        }
    };
    let notes = [
        Some("Above the line a change pays. In the shade it costs time.".to_owned()),
        changes.iter().any(|change| is_bound(&change.time)).then(|| {
            "A hollow point is only a bound (≥, ≤), or none (?): searches were capped.".to_owned()
        }),
        (left_out > 0).then(|| format!("payoff.csv has {left_out} more.")),
    ];
    let row_y = |row: usize| Plot::BELOW + row as f64 * 20.0;
    let body = html! {
        rect x=(Plot::LEFT) y=(even_y) width=(Plot::RIGHT - Plot::LEFT) height=(super::at(Plot::BOTTOM - even_y)) fill="#fbf0e9" {}
        (plot.frame("gain in nodes", "gain in time"))
        (line([Plot::LEFT, even_y, Plot::RIGHT, even_y], INK, 1.0))
        (line([even_x, TOP, even_x, Plot::BOTTOM], INK, 1.0))
        @for change in &changes {
            @let ((x, y), across, up) = (plot.point(change.nodes.value, change.time.value), range(&change.nodes), range(&change.time));
            @let (low, high) = (plot.point(across.0, up.0), plot.point(across.1, up.1));
            (line([low.0, y, high.0, y], MUTED, 1.5))
            (line([x, low.1, x, high.1], MUTED, 1.5))
        }
        @for (row, change) in changes.iter().enumerate() {
            @let (x, y) = plot.point(change.nodes.value, change.time.value);
            (marker(x, y, row + 1, &change.time))
            (marker(14.0, row_y(row) - 4.0, row + 1, &change.time))
            (label(30.0, row_y(row), "start", INK, &shortened(&change.name, LINE - 18)))
            (label(Plot::RIGHT + 20.0, row_y(row), "end", MUTED, &format!("{}, {}", change.nodes, change.time)))
        }
        @for (row, note) in notes.iter().flatten().enumerate() {
            (label(6.0, row_y(changes.len() + row), "start", MUTED, note))
        }
    };
    let method = if run.plan.ablation.is_some() { "Shapley factors" } else { "factors" };
    let subtitle = format!("{}; {method} with 95% intervals", dataset.name);
    let height = row_y(changes.len() + notes.iter().flatten().count()) - 8.0;
    (!changes.is_empty()).then_some(Drawing {
        title: "Does saving nodes save time?",
        subtitle,
        height,
        body,
    })
}
