//! Each variant's nodes, or else guesses, and its time for a puzzle, one rung below another.

use maud::html;
use results::analysis::{Metric, mean_time};
use results::record::Summary;

use super::axes::{Scale, counts};
use super::palette::{COLOURS, GRID, INK, MUTED, PAPER};
use super::{Drawing, WIDTH, at, fitting, label, line};
use crate::phrases::{self, told_apart};

const RUNG: f64 = 38.0;
const BAR: f64 = 165.0;

pub fn ladder(dataset: &str, rungs: &[(String, Summary)]) -> Option<Drawing> {
    let rung_y = |rung: usize| 36.0 + rung as f64 * RUNG;
    let any_capped = rungs.iter().any(|(_, summary)| summary.cut_short() > 0);
    let names = Vec::from_iter(rungs.iter().map(|(name, _)| name.as_str()));
    let columns = [Metric::count_of(rungs.iter().map(|&(_, summary)| summary)), Metric::Time];
    let text = |column, summary: &Summary| match column {
        Metric::Time => mean_time(summary).map(phrases::time).unwrap_or_default(),
        count => phrases::mean_of(count, summary),
    };
    let body = html! {
        @for (rung, name) in told_apart(&names, fitting(WIDTH)).iter().enumerate() {
            (line([4.0, rung_y(rung) - 15.0, WIDTH - 4.0, rung_y(rung) - 15.0], GRID, 1.0))
            (label(4.0, rung_y(rung), "start", INK, name))
        }
        @for (side, column) in columns.into_iter().enumerate() {
            @let (left, colour) = (10.0 + side as f64 * WIDTH / 2.0, COLOURS[side]);
            @let means = rungs.iter().filter_map(|(_, summary)| column.mean(summary));
            // Half the least mean starts the scale, so that the least still has a stem.
            @let scale = Scale::log(means.flat_map(|mean| [mean / 2.0, mean]), counts);
            g font-weight="bold" { (label(left - 6.0, 12.0, "start", colour, &format!("{} for each puzzle", column.name()))) }
            @for (rung, (_, summary)) in rungs.iter().enumerate() {
                @if let Some(mean) = column.mean(summary) {
                    @let (x, y) = (left + scale.share(mean) * BAR, rung_y(rung) + 12.0);
                    (line([left - 6.0, y, x, y], colour, 2.0))
                    circle cx=(at(x)) cy=(y) r="4.5" stroke=(colour) stroke-width="2"
                        fill=(if summary.cut_short() > 0 { PAPER } else { colour }) {}
                    (label(x + 10.0, y + 4.5, "start", INK, &text(column, summary)))
                }
            }
        }
        @if any_capped {
            (label(4.0, rung_y(rungs.len()), "start", MUTED, "A hollow dot and ≥ mark a lower bound: some searches were stopped."))
        }
    };
    let height = rung_y(rungs.len()) + if any_capped { 8.0 } else { -10.0 };
    (!rungs.is_empty()).then(|| Drawing {
        title: "What a puzzle costs each solver".to_owned(),
        width: WIDTH,
        subtitle: format!("{dataset}; means, on log scales"),
        height,
        body,
    })
}
