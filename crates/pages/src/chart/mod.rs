//! Charts, as SVG that stands alone on a white page. None relies on colour alone.

mod axes;
mod curves;
mod groups;
mod ladder;
mod matrix;
mod palette;
mod solvers;
mod trend;

use maud::{Markup, html};
use messages::words::{lines, printable};

pub use axes::{durations, times};
pub use curves::{finished_within, latency, node_distribution};
pub use groups::{GroupLine, GroupPoint, Groups, across_groups};
pub use ladder::ladder;
pub use matrix::{Cell, MAX_COLUMNS, Matrix, MatrixRow, Shade, matrix};
pub use palette::{BAD, COLOURS, INK, MAX_CURVES, MUTED, PAPER, dark_mode_css};
pub use solvers::{against, profile};
pub use trend::trend;

use super::document::Chart;

/// Half of the page, one column of a paper, or a phone.
const WIDTH: f64 = 520.0;
const FONT: f64 = 14.0;
const LINE_HEIGHT: f64 = 18.0;
/// The mean width of a character, in font sizes.
const CHARACTER: f64 = 0.52;

/// Its body starts at the top left, and is set below the titles.
pub struct Drawing {
    title: String,
    subtitle: String,
    width: f64,
    height: f64,
    body: Markup,
}

impl Drawing {
    pub fn saved_as(self, stem: &str, kind: &str) -> Chart {
        let title = format!("{}. {}", self.title, self.subtitle);
        Chart {
            file: format!("charts/{stem}--{kind}.svg"),
            title,
            svg: self.to_svg(),
            narrow_svg: None,
        }
    }

    fn to_svg(&self) -> String {
        let (title, title_height) = paragraph(18.0, self.width / 1.25, INK, &self.title);
        let (subtitle, subtitle_height) =
            paragraph(title_height + 20.0, self.width, MUTED, &self.subtitle);
        let top = title_height + subtitle_height + 16.0;
        let (width, height) = (self.width.ceil(), (top + self.height).ceil());
        let svg = html! {
            svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (width) " " (height) } width=(width) height=(height)
                role="img" font-family="Helvetica, Arial, sans-serif" font-size=(FONT) {
                title { (printable(&self.title)) ". " (printable(&self.subtitle)) }
                rect width=(width) height=(height) fill=(PAPER) {}
                g font-size="16" font-weight="bold" { (title) }
                (subtitle)
                g transform={ "translate(0 " (top) ")" } { (self.body) }
            }
        };
        svg.into_string() + "\n"
    }
}

/// A coordinate, to a tenth of a pixel.
pub fn at(coordinate: f64) -> f64 {
    (coordinate * 10.0).round() / 10.0
}

pub fn label(x: f64, y: f64, anchor: &str, colour: &str, text: &str) -> Markup {
    let anchor = Some(anchor).filter(|&anchor| anchor != "start");
    html! { text x=(at(x)) y=(at(y)) text-anchor=[anchor] fill=(colour) { (printable(text)) } }
}

fn line([x1, y1, x2, y2]: [f64; 4], colour: &str, width: f64) -> Markup {
    html! { line x1=(at(x1)) y1=(at(y1)) x2=(at(x2)) y2=(at(y2)) stroke=(colour) stroke-width=(width) {} }
}

/// How many characters of the usual font fit in `width`.
fn fitting(width: f64) -> usize {
    (width / (FONT * CHARACTER)) as usize
}

/// Text at the left edge with its first baseline at `y`, and its height.
fn paragraph(y: f64, width: f64, colour: &str, text: &str) -> (Markup, f64) {
    // Prose has spaces, which are narrow, and the name of a variant has none.
    let lines = lines(text, fitting(if text.contains('+') { width } else { width * 1.12 }));
    let markup = html! {
        @for (row, text) in lines.iter().enumerate() { (label(2.0, y + row as f64 * LINE_HEIGHT, "start", colour, text.trim_end())) }
    };
    (markup, lines.len() as f64 * LINE_HEIGHT)
}
