//! A figure across the groups of `--by`, as a line for each rule or variant.

use corpus::words::shortened;
use maud::html;

use super::axes::{Plot, Scale};
use super::palette::{INK, PAPER, style};
use super::{Drawing, LINE_HEIGHT, WIDTH, fitting, label, line};

/// About how many characters fit along the axis.
const AXIS_CHARACTERS: usize = 52;

pub struct GroupLine {
    pub name: String,
    /// By group: the figure, and whether it is only a bound.
    pub points: Vec<Option<(f64, bool)>>,
}

/// `titles` are those of the chart and of its two axes. With no `tick_name`, the figures are percentages.
/// `None` if there is nothing to draw.
pub fn across_groups(
    dataset: &str,
    [title, x_title, y_title]: [&str; 3],
    groups: &[&str],
    lines: &[GroupLine],
    tick_name: Option<fn(f64) -> String>,
) -> Option<Drawing> {
    let points = || lines.iter().flat_map(|line| line.points.iter().flatten());
    points().next()?;
    let names: Vec<String> = groups.iter().map(|name| shortened(name, 12)).collect();
    let longest = names.iter().map(|name| name.chars().count() + 1).max()?;
    let ticks = (0..).map(|at| f64::from(at) + 0.5).zip(names);
    let x = Scale::linear(
        groups.len() as f64,
        ticks.step_by((groups.len() * longest).div_ceil(AXIS_CHARACTERS)).collect(),
    );
    let plot = Plot {
        x,
        y: tick_name
            .map_or_else(Scale::percent, |name| Scale::log(points().map(|point| point.0), name)),
    };
    let body = html! {
        (plot.frame(&shortened(x_title, 40), y_title))
        @for (row, own) in lines.iter().enumerate() {
            @let ((colour, dashes), y) = (style(row), Plot::BELOW + row as f64 * LINE_HEIGHT);
            @let known = (0..).zip(&own.points).filter_map(|(at, point)| point.map(|(value, is_bound)| (plot.point(f64::from(at) + 0.5, value), is_bound)));
            g.curve {
                g stroke-dasharray=(dashes) {
                    polyline points=(known.clone().map(|((x, y), _)| format!("{x},{y} ")).collect::<String>()) fill="none" stroke=(colour) stroke-width="2" {}
                    (line([Plot::LEFT - 40.0, y - 4.0, Plot::LEFT - 6.0, y - 4.0], colour, 2.0))
                }
                @for ((x, y), is_bound) in known {
                    circle cx=(x) cy=(y) r="3" stroke=(colour) fill=(if is_bound { PAPER } else { colour }) {}
                }
                (label(Plot::LEFT, y, "start", INK, &shortened(&own.name, fitting(WIDTH - Plot::LEFT))))
            }
        }
    };
    let bounds = if points().any(|point| point.1) {
        ". A hollow dot is only a bound, as searches hit the node cap"
    } else {
        ""
    };
    Some(Drawing {
        title: title.to_owned(),
        subtitle: format!("{}{bounds}", shortened(dataset, 60)),
        width: WIDTH,
        height: Plot::BELOW + lines.len() as f64 * LINE_HEIGHT,
        body,
    })
}
