//! A figure across the groups of `--by`, with a dot for each rule or variant in each group.

use maud::{Markup, html};
use messages::words::{grouped, shortened, those_that_apply};

use super::axes::{Plot, Scale};
use super::palette::{GRID, INK, MUTED, PAPER, style};
use super::{Drawing, LINE_HEIGHT, WIDTH, at, fitting, label, line};

/// About how many characters fit along the axis.
const AXIS_CHARACTERS: usize = 52;
/// Where the rows of categories start, after their names and sizes.
const ROWS_LEFT: f64 = 190.0;
/// Between the dots of one group.
const STAGGER: f64 = 7.0;

pub struct Groups<'a> {
    pub by: &'a str,
    /// Each one's name and size.
    pub all: Vec<(&'a str, u64)>,
    /// Numbers are joined by a line, and categories get a row each.
    pub are_numbers: bool,
}

pub struct GroupLine {
    pub name: String,
    /// By group.
    pub points: Vec<Option<GroupPoint>>,
}

#[derive(Clone, Copy)]
pub struct GroupPoint {
    pub value: f64,
    pub interval: Option<(f64, f64)>,
    pub is_bound: bool,
}

/// `titles` are those of the chart and of the figure. With no `tick_name`, the figures are percentages.
/// `None` if there is nothing to draw.
pub fn across_groups(
    dataset: &str,
    [title, figure]: [&str; 2],
    groups: &Groups,
    lines: &[GroupLine],
    tick_name: Option<fn(f64) -> String>,
) -> Option<Drawing> {
    let points = || lines.iter().flat_map(|line| line.points.iter().flatten());
    points().next()?;
    // The interval of a tiny group may run off the scale, so that it does not flatten the others.
    let ends = points().flat_map(|&GroupPoint { value, interval, .. }| {
        let (low, high) = interval.unwrap_or((value, value));
        [low.max(value / 2.0), high.min(value * 2.0)]
    });
    let scale = tick_name.map_or_else(Scale::percent, |name| Scale::log(ends, name));
    let Frame { markup, place, legend } = if groups.are_numbers { along_an_axis } else { in_rows }(
        groups,
        scale,
        figure,
        lines.len(),
    );
    let sizes = || groups.all.iter().map(|&(_, size)| size);
    let (smallest, largest) = (sizes().min()?, sizes().max()?);
    let radius = |group: usize| 2.0 + 3.5 * (groups.all[group].1 as f64 / largest as f64).sqrt();
    let has_intervals = points().any(|point| point.interval.is_some());
    // With no bar, a dot would look surer than those that have one.
    let is_faint =
        |point: &GroupPoint| has_intervals && point.interval.is_none() && !point.is_bound;
    let body = html! {
        (markup)
        @for (row, own) in lines.iter().enumerate() {
            @let ((colour, dashes), y) = (style(row), legend + row as f64 * LINE_HEIGHT);
            @let place = |group, value| place(group, row as f64 - (lines.len() - 1) as f64 / 2.0, value);
            @let known = own.points.iter().enumerate().filter_map(|(group, point)| Some((group, (*point)?)));
            g.curve {
                @if groups.are_numbers {
                    @let path = known.clone().map(|(group, point)| place(group, point.value));
                    g stroke-dasharray=(dashes) {
                        polyline points=(path.map(|(x, y)| format!("{x},{y} ")).collect::<String>()) fill="none" stroke=(colour) {}
                        (line([Plot::LEFT - 40.0, y - 4.0, Plot::LEFT - 6.0, y - 4.0], colour, 1.0))
                    }
                }
                @for (group, point) in known {
                    @if let Some((low, high)) = point.interval {
                        @let ((x1, y1), (x2, y2)) = (place(group, low), place(group, high));
                        (line([x1, y1, x2, y2], colour, 1.5))
                    }
                    g opacity=[is_faint(&point).then_some("0.45")] { (dot(row, place(group, point.value), radius(group), point.is_bound)) }
                }
                (dot(row, (Plot::LEFT - 23.0, y - 4.0), 4.5, false))
                (label(Plot::LEFT, y, "start", INK, &shortened(&own.name, fitting(WIDTH - Plot::LEFT))))
            }
        }
    };
    let notes = [
        (true, shortened(dataset, 60)),
        (has_intervals, "Bars are 95% intervals".to_owned()),
        (points().any(is_faint), "A faint dot has no interval".to_owned()),
        (smallest == largest, format!("Each group has a size of {}", grouped(largest))),
        (
            smallest < largest,
            format!(
                "A dot grows with the size of its group, from {} to {}",
                grouped(smallest),
                grouped(largest)
            ),
        ),
        (
            points().any(|point| point.is_bound),
            "A hollow dot is only a bound, as searches hit the node cap".to_owned(),
        ),
    ];
    Some(Drawing {
        title: title.to_owned(),
        subtitle: those_that_apply(notes).join(". "),
        width: WIDTH,
        height: legend + lines.len() as f64 * LINE_HEIGHT,
        body,
    })
}

/// From a group, a line's distance from the middle one and a figure, to a point.
type Place = Box<dyn Fn(usize, f64, f64) -> (f64, f64)>;

struct Frame {
    markup: Markup,
    place: Place,
    /// Where the legend can start.
    legend: f64,
}

fn along_an_axis(groups: &Groups, y: Scale, figure: &str, lines: usize) -> Frame {
    let names = Vec::from_iter(groups.all.iter().map(|(name, _)| shortened(name, 12)));
    let (count, longest) = (names.len(), names.iter().map(|name| name.chars().count() + 1).max());
    let ticks = (0..).map(|at| f64::from(at) + 0.5).zip(names);
    let stride = (count * longest.unwrap_or(1)).div_ceil(AXIS_CHARACTERS);
    let plot = Plot { x: Scale::linear(count as f64, ticks.step_by(stride).collect()), y };
    // In groups, so that intervals do not hide each other.
    let stagger = (0.5 / lines as f64).min(STAGGER * count as f64 / WIDTH);
    Frame {
        markup: plot.frame(&shortened(groups.by, 40), figure),
        place: Box::new(move |group, line, value| {
            plot.point(group as f64 + 0.5 + line * stagger, value)
        }),
        legend: Plot::BELOW,
    }
}

fn in_rows(groups: &Groups, scale: Scale, figure: &str, lines: usize) -> Frame {
    let height = LINE_HEIGHT + STAGGER * (lines - 1) as f64;
    let top = move |group: usize| LINE_HEIGHT + group as f64 * height;
    let (bottom, ticks) = (top(groups.all.len()), scale.ticks.clone());
    let x = move |value: f64| at(ROWS_LEFT + scale.share(value) * (Plot::RIGHT - ROWS_LEFT));
    let texts = |y: f64, colour: &str, name: &str, size: &str| {
        html! {
            (label(2.0, y, "start", colour, &shortened(name, 14)))
            (label(ROWS_LEFT - 10.0, y, "end", MUTED, size))
        }
    };
    let markup = html! {
        (texts(12.0, MUTED, groups.by, "size"))
        @for (group, &(name, size)) in groups.all.iter().enumerate() {
            (line([0.0, top(group), Plot::RIGHT, top(group)], GRID, 1.0))
            (texts(top(group) + height / 2.0 + 5.0, INK, name, &grouped(size)))
        }
        @for (tick, name) in &ticks {
            (line([x(*tick), top(0), x(*tick), bottom], GRID, 1.0))
            (label(x(*tick), bottom + 18.0, "middle", MUTED, name))
        }
        (line([ROWS_LEFT, bottom, Plot::RIGHT, bottom], MUTED, 1.0))
        (label(f64::midpoint(ROWS_LEFT, Plot::RIGHT), bottom + 38.0, "middle", INK, figure))
    };
    let place =
        move |group, line: f64, value| (x(value), top(group) + height / 2.0 + line * STAGGER);
    Frame { markup, place: Box::new(place), legend: bottom + 64.0 }
}

/// Each line has a shape as well as a colour.
fn dot(row: usize, (x, y): (f64, f64), radius: f64, is_hollow: bool) -> Markup {
    let corners =
        ["", "-.9,-.9 .9,-.9 .9,.9 -.9,.9", "0,-1.3 1.2,.9 -1.2,.9", "0,-1.3 1.3,0 0,1.3 -1.3,0"];
    let colour = style(row).0;
    html! {
        g transform=(format!("translate({} {}) scale({})", at(x), at(y), at(radius))) stroke=(colour)
            stroke-width=(format!("{:.2}", 1.0 / radius)) fill=(if is_hollow { PAPER } else { colour }) {
            @match corners[row % corners.len()] {
                "" => circle r="1" {},
                corners => polygon points=(corners) {},
            }
        }
    }
}
