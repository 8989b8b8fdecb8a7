//! Charts, as SVG that stands alone on a white page. They are narrow, so that their text is still
//! legible on a phone or in one column of a paper, and none relies on colour alone.

mod axes;
mod curves;
mod ladder;
mod overview;
mod scatter;

use maud::{Markup, html};

pub use curves::{MOST_CURVES, finished_within, latency, node_distribution};
pub use ladder::ladder;
pub use overview::overview;
pub use scatter::nodes_against_time;

use super::document::Chart;
use crate::record::{Run, Summary};

const WIDTH: f64 = 480.0;
/// The space that a chart's title and subtitle take.
const TOP: f64 = 52.0;
/// How many characters of a label fit across the chart.
const LINE: usize = 62;

const INK: &str = "#1c2228";
const MUTED: &str = "#56606a";
const GRID: &str = "#e1e5e9";
/// Okabe and Ito's palette for colour-blind readers, with a grey for its yellow.
const COLOURS: [&str; 8] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#8a8a8a"];

pub struct Drawing {
    title: &'static str,
    subtitle: String,
    height: f64,
    body: Markup,
}

impl Drawing {
    pub fn saved_as(self, stem: &str, kind: &str) -> Chart {
        let (title, height) = (format!("{}: {}", self.title, self.subtitle), self.height.ceil());
        let svg = html! {
            svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (WIDTH) " " (height) } width=(WIDTH) height=(height)
                role="img" font-family="Helvetica, Arial, sans-serif" font-size="13" fill=(INK) {
                title { (title) }
                rect width=(WIDTH) height=(height) fill="#fff" {}
                text x="4" y="18" font-size="16" font-weight="bold" { (self.title) }
                (label(4.0, 37.0, "start", MUTED, &shortened(&self.subtitle, LINE + 8)))
                (self.body)
            }
        };
        Chart { file: format!("charts/{stem}--{kind}.svg"), title, svg: svg.into_string() + "\n" }
    }
}

/// A coordinate, to a tenth of a pixel.
fn at(coordinate: f64) -> f64 {
    (coordinate * 10.0).round() / 10.0
}

fn label(x: f64, y: f64, anchor: &str, colour: &str, text: &str) -> Markup {
    html! { text x=(at(x)) y=(at(y)) text-anchor=(anchor) fill=(colour) { (text) } }
}

fn line([x1, y1, x2, y2]: [f64; 4], colour: &str, width: f64) -> Markup {
    html! { line x1=(at(x1)) y1=(at(y1)) x2=(at(x2)) y2=(at(y2)) stroke=(colour) stroke-width=(width) {} }
}

/// Long names lose their middle: variants differ at the end, and start alike.
fn shortened(text: &str, most: usize) -> String {
    let characters: Vec<char> = crate::words::printable(text).chars().collect();
    if characters.len() <= most {
        return characters.into_iter().collect();
    }
    let (head, tail) =
        (&characters[..most / 4], &characters[characters.len() - (most - most / 4 - 1)..]);
    head.iter().chain(&['…']).chain(tail).collect()
}

/// Up to `most` variants, in the plan's order: the first, the last, the fastest, and others spread
/// evenly from fast to slow. In an ablation, the variants that add one rule come before those.
pub fn featured<'a>(run: &Run, all: &[Summary<'a>], most: usize) -> Vec<Summary<'a>> {
    let mut by_time: Vec<usize> = (0..all.len()).collect();
    by_time.sort_by_key(|&at| (all[at].capped() > 0, all[at].time()));
    let subsets = run.plan.ablation.iter().flat_map(|ablation| ablation.subsets.iter().enumerate());
    let add_one = subsets
        .filter(|(_, subset)| subset.is_power_of_two() && most > MOST_CURVES)
        .map(|(at, _)| at);
    let spread = (1..most).rev().map(|step| by_time[step * (all.len() - 1) / (most - 1)]);
    let mut chosen: Vec<usize> = Vec::new();
    for at in
        [0, all.len() - 1, by_time[0]].into_iter().chain(add_one).chain(spread).chain(0..all.len())
    {
        if chosen.len() < most && !chosen.contains(&at) {
            chosen.push(at);
        }
    }
    chosen.sort_unstable();
    chosen.into_iter().map(|at| all[at]).collect()
}
