//! One variant's relative time and counts, run by run.

use maud::{Markup, html};
use messages::words::shortened;
use results::analysis::Series;

use super::axes::{Plot, Scale, counts};
use super::palette::{COLOURS, GRID, INK, MUTED};
use super::{Drawing, WIDTH, at, label, line};
use crate::phrases::told_apart;

const PANEL: f64 = 110.0;
const BETWEEN_PANELS: f64 = 36.0;
const LEFT: f64 = Plot::LEFT + 8.0;
const MAX_LABELS: usize = 14;

/// One run's figure, with its interval if it has one.
struct Point {
    value: f64,
    interval: Option<(f64, f64)>,
    has_changed: bool,
}

struct Panel {
    title: String,
    unit: &'static str,
    marks: Vec<Option<Point>>,
}

/// `None` if the variant has nothing to show.
pub fn trend(series: &Series, labels: &[String], reference: &str) -> Option<Drawing> {
    let times = series.points.iter().enumerate().map(|(run, point)| {
        let time = point.relative_time.filter(|_| !series.is_reference && !point.has_faults)?;
        Some(Point {
            value: time.value,
            interval: time.interval(),
            has_changed: run > 0 && series.clear_change(run - 1, run).is_some(),
        })
    });
    let totals = series.points.iter().map(|point| {
        Some(Point { value: point.count? as f64, interval: None, has_changed: point.has_changed })
    });
    let mut panels = vec![
        Panel {
            title: format!("time ÷ that of {}; ◆ marks a clear change", shortened(reference, 20)),
            unit: "×",
            marks: times.collect(),
        },
        Panel {
            title: format!("{} in all; ◆ marks where a count changed", series.unit.name()),
            unit: "",
            marks: totals.collect(),
        },
    ];
    panels.retain(|panel| panel.marks.iter().any(Option::is_some));
    let x = |run: usize| LEFT + (run as f64 + 0.5) / labels.len() as f64 * (Plot::RIGHT - LEFT);
    let bottom = panels.len() as f64 * (PANEL + BETWEEN_PANELS) - 14.0;
    let short = told_apart(&Vec::from_iter(labels.iter().map(String::as_str)), 16);
    let body = html! {
        @for (row, panel) in panels.iter().enumerate() { (panel.draw(22.0 + row as f64 * (PANEL + BETWEEN_PANELS), &x)) }
        @for (run, text) in short.iter().enumerate().rev().step_by(labels.len().div_ceil(MAX_LABELS)) {
            g transform={ "translate(" (at(x(run) + 4.0)) " " (bottom + 14.0) ") rotate(-40)" } font-size="13" { (label(0.0, 0.0, "end", INK, text)) }
        }
    };
    let longest = short.iter().map(|label| label.chars().count()).max().unwrap_or(0);
    (!panels.is_empty()).then(|| Drawing {
        title: series.name.to_owned(),
        subtitle: if series.is_reference {
            "The reference, run by run"
        } else {
            "In order, with 95% intervals"
        }
        .to_owned(),
        width: WIDTH,
        height: bottom + 26.0 + longest as f64 * 4.6,
        body,
    })
}

impl Panel {
    fn draw(&self, top: f64, x: &impl Fn(usize) -> f64) -> Markup {
        let marks = || {
            self.marks.iter().enumerate().filter_map(|(run, mark)| Some((x(run), mark.as_ref()?)))
        };
        let values = marks().flat_map(|(_, mark)| {
            <[f64; 2]>::from(mark.interval.unwrap_or((mark.value, mark.value)))
        });
        // It starts at zero, so that noise looks as small as it is.
        let scale = Scale::from_zero(values.fold(0.0, f64::max), counts);
        let y = |value| at(top + (1.0 - scale.share(value)) * PANEL);
        let path: Vec<String> =
            marks().map(|(x, mark)| format!("{},{}", at(x), y(mark.value))).collect();
        html! {
            (label(LEFT, top - 8.0, "start", INK, &self.title))
            @for (tick, name) in &scale.ticks {
                (line([LEFT, y(*tick), Plot::RIGHT, y(*tick)], GRID, 1.0))
                g font-size="13" { (label(LEFT - 6.0, y(*tick) + 4.0, "end", MUTED, &format!("{name}{}", self.unit))) }
            }
            polyline points=(path.join(" ")) fill="none" stroke=(COLOURS[0]) stroke-width="2" {}
            @for (x, mark) in marks() {
                @if let Some((low, high)) = mark.interval { (line([x, y(low), x, y(high)], INK, 1.5)) }
                @if mark.has_changed {
                    path d={ "M" (at(x)) " " (y(mark.value)) "m0-8l8 8-8 8-8-8z" } fill=(COLOURS[1]) {}
                } @else {
                    circle cx=(at(x)) cy=(y(mark.value)) r="3" fill=(COLOURS[0]) {}
                }
            }
        }
    }
}
