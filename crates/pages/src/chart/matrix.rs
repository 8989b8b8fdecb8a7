//! Rules or solvers against datasets, as shaded cells that say their figures in words.

use maud::{Markup, html};
use messages::words::{lines, shortened};
use results::analysis::Factor;

use super::axes::Scale;
use super::palette::{BAD, COLOURS, GOOD, INK, MUTED, NEUTRAL, PAPER};
use super::{CHARACTER, Drawing, FONT, LINE_HEIGHT, at, fitting, label, line, paragraph};
use crate::document::Chart;

pub const MAX_COLUMNS: usize = 10;
const PAGE: f64 = 1200.0;
const PHONE: f64 = 390.0;
const NAMES: f64 = 250.0;
const CELL: f64 = 132.0;
const CELL_LINE: f64 = 15.0;
const GAP: f64 = 3.0;

pub struct Matrix {
    pub title: String,
    pub subtitle: String,
    pub heads: Vec<String>,
    pub rows: Vec<MatrixRow>,
    pub legend: Vec<(Shade, &'static str)>,
    pub notes: String,
}

pub struct MatrixRow {
    pub title: String,
    pub note: String,
    pub cells: Vec<Cell>,
}

pub struct Cell {
    pub shade: Shade,
    /// The first is bold, and empty ones are left out.
    pub lines: [String; 3],
    /// It is drawn in the first column, if that has room.
    pub bar: Option<Factor>,
}

/// With a strength of 1 or 2.
#[derive(Clone, Copy, PartialEq)]
pub enum Shade {
    Good(usize),
    Bad(usize),
    Neutral,
    Reference,
    Unfinished,
}

pub fn matrix(matrix: &Matrix, prefix: &str, name: &str) -> Chart {
    let narrow_svg = Some(matrix.finished(PHONE, matrix.narrow()).to_svg());
    let width = PAGE.max(NAMES + matrix.heads.len() as f64 * CELL);
    Chart {
        narrow_svg,
        ..matrix.finished(width, matrix.wide(width)).saved_as(&format!("{prefix}00"), name)
    }
}

impl Matrix {
    fn cell_height(&self) -> f64 {
        let lines = self.rows.iter().flat_map(|row| &row.cells).map(|cell| cell.below().count());
        29.0 + lines.fold(1, usize::max) as f64 * CELL_LINE
    }

    /// Names on the left, and a column for each dataset. The first takes the width that is left.
    fn wide(&self, width: f64) -> (Markup, f64) {
        let others = (self.heads.len() - 1) as f64;
        let first = width - NAMES - others * CELL;
        let has_bars = first >= 2.0 * CELL;
        let (first, other) = if has_bars {
            (first, CELL)
        } else {
            ((width - NAMES) / (others + 1.0), (width - NAMES) / (others + 1.0))
        };
        let left = |column: usize| {
            NAMES + if column == 0 { 0.0 } else { first + (column - 1) as f64 * other }
        };
        let heads: Vec<_> = self
            .heads
            .iter()
            .enumerate()
            .map(|(column, head)| {
                lines(head, fitting(if column == 0 && has_bars { first - CELL } else { other }) - 2)
            })
            .collect();
        let top = heads.iter().map(Vec::len).max().unwrap_or(1) as f64 * 16.0 + 4.0;
        let bars = self.rows.iter().filter_map(|row| row.cells[0].bar);
        let has_whiskers = bars.clone().any(|bar| bar.interval().is_some());
        let scale = Scale::log(bars.flat_map(ends).chain([1.0]), |_| String::new());
        let names: Vec<(Markup, f64)> =
            self.rows.iter().map(|row| row.name(NAMES - 12.0)).collect();
        let height =
            names.iter().map(|(_, height)| height + 6.0).fold(self.cell_height(), f64::max);
        let row_y = |row: usize| top + row as f64 * (height + GAP);
        let body = html! {
            @for (column, head) in heads.iter().enumerate() {
                @for (row, text) in head.iter().rev().enumerate() {
                    g font-weight="bold" font-size="13" { (label(left(column) + 8.0, top - 7.0 - row as f64 * 16.0, "start", INK, text)) }
                }
            }
            @if has_bars {
                g font-size="11.5" { (label(NAMES + first - 8.0, top - 7.0, "end", MUTED, if has_whiskers { "log scale, 95% interval" } else { "log scale" })) }
            }
            @for (position, (row, (name, name_height))) in self.rows.iter().zip(&names).enumerate() {
                @let y = row_y(position);
                g transform={ "translate(0 " (at(y + (height - name_height) / 2.0)) ")" } { (name) }
                @for (column, cell) in row.cells.iter().enumerate() {
                    (cell.draw([left(column), y, if column == 0 { first } else { other } - GAP, height], None))
                }
                @if has_bars { (row.cells[0].draw_bar(&scale, [NAMES + CELL + 6.0, y, first - CELL - 18.0, height])) }
            }
        };
        (body, row_y(self.rows.len()))
    }

    /// Each name stands above its cells, and each cell names its dataset.
    fn narrow(&self) -> (Markup, f64) {
        let across = self.heads.len().min(3);
        let (width, height) = (PHONE / across as f64, self.cell_height() + 14.0);
        let (mut parts, mut y) = (Vec::new(), 0.0);
        for row in &self.rows {
            let (name, name_height) = row.name(PHONE);
            parts.push(html! { g transform={ "translate(0 " (y) ")" } { (name) } });
            y += name_height + 2.0;
            for (column, (cell, head)) in row.cells.iter().zip(&self.heads).enumerate() {
                let (x, y) = (
                    (column % across) as f64 * width,
                    y + (column / across) as f64 * (height + GAP),
                );
                parts.push(cell.draw([x, y, width - GAP, height], Some(head)));
            }
            y += row.cells.len().div_ceil(across) as f64 * (height + GAP) + 10.0;
        }
        (html! { @for part in parts { (part) } }, y)
    }

    /// Adds the legend and the notes.
    fn finished(&self, width: f64, (cells, bottom): (Markup, f64)) -> Drawing {
        let (mut keys, mut x, mut y) = (Vec::new(), 2.0, bottom + 22.0);
        let is_used =
            |shade| self.rows.iter().flat_map(|row| &row.cells).any(|cell| cell.shade == shade);
        for (shade, text) in self.legend.iter().filter(|(shade, _)| is_used(*shade)) {
            let room = 44.0 + text.chars().count() as f64 * FONT * CHARACTER;
            if x > 2.0 && x + room > width {
                (x, y) = (2.0, y + LINE_HEIGHT + 4.0);
            }
            keys.push(html! { (shade.draw([x, y - 13.0, 22.0, 16.0])) (label(x + 28.0, y, "start", INK, text)) });
            x += room;
        }
        let (notes, notes_height) = paragraph(y + 22.0, width, MUTED, &self.notes);
        let body = html! { (cells) g font-size="13" { @for key in keys { (key) } (notes) } };
        Drawing {
            title: self.title.clone(),
            subtitle: self.subtitle.clone(),
            width,
            height: y + notes_height + 10.0,
            body,
        }
    }
}

impl MatrixRow {
    /// Its title and note from the top left, and their height.
    fn name(&self, width: f64) -> (Markup, f64) {
        let title = lines(&shortened(&self.title, 3 * fitting(width) - 12), fitting(width / 1.1));
        let note = lines(&shortened(&self.note, 2 * fitting(width)), fitting(width * 1.15));
        let y = |row: usize| 13.0 + row as f64 * 17.0;
        let markup = html! {
            g font-weight="bold" { @for (row, text) in title.iter().enumerate() { (label(2.0, y(row), "start", INK, text)) } }
            g font-size="12" { @for (row, text) in note.iter().enumerate() { (label(2.0, y(title.len() + row), "start", MUTED, text)) } }
        };
        (markup, (title.len() + note.len()) as f64 * 17.0)
    }
}

impl Cell {
    fn below(&self) -> impl Iterator<Item = &String> {
        self.lines[1..].iter().filter(|line| !line.is_empty())
    }

    fn draw(&self, area @ [x, y, width, height]: [f64; 4], head: Option<&str>) -> Markup {
        let middle = y + height / 2.0 + if head.is_some() { 7.0 } else { 0.0 };
        let top = middle + 5.0 - self.below().count() as f64 * CELL_LINE / 2.0;
        let short = |text| shortened(text, fitting(width * 1.2));
        html! {
            (self.shade.draw(area))
            g font-weight="bold" font-size="13.5" { (label(x + 7.0, top, "start", INK, &self.lines[0])) }
            g font-size="11.5" {
                @if let Some(head) = head { (label(x + 7.0, y + 14.0, "start", INK, &short(head))) }
                @for (text, row) in self.below().zip(1..) { (label(x + 7.0, top + f64::from(row) * CELL_LINE, "start", INK, &short(text))) }
            }
        }
    }

    /// A bar from no change to the factor, on a log scale, with a whisker for its interval.
    fn draw_bar(&self, scale: &Scale, [x, y, width, height]: [f64; 4]) -> Markup {
        let (across, middle) = (|value| x + scale.share(value) * width, y + height / 2.0);
        let colour = match self.shade {
            Shade::Good(_) => COLOURS[0],
            Shade::Bad(_) => COLOURS[1],
            Shade::Neutral | Shade::Reference | Shade::Unfinished => MUTED,
        };
        html! {
            @if let Some(bar) = self.bar {
                (line([across(1.0), middle, across(bar.value), middle], colour, 14.0))
                @let [low, high] = ends(bar).map(across);
                (line([low, middle, high, middle], INK, 2.0))
            }
            (line([across(1.0), y, across(1.0), y + height], INK, 1.0))
        }
    }
}

fn ends(bar: Factor) -> [f64; 2] {
    bar.exact_interval().map_or([bar.value; 2], <[f64; 2]>::from)
}

impl Shade {
    fn draw(self, [x, y, width, height]: [f64; 4]) -> Markup {
        let fill = match self {
            Self::Good(strength) => GOOD[strength - 1],
            Self::Bad(strength) => BAD[strength - 1],
            Self::Neutral => NEUTRAL,
            Self::Reference | Self::Unfinished => PAPER,
        };
        let dashed = matches!(self, Self::Unfinished);
        html! {
            rect x=(at(x + 0.5)) y=(at(y)) width=(at(width - 1.0)) height=(at(height)) rx="3" fill=(fill)
                stroke=[(fill == PAPER).then_some(MUTED)] stroke-dasharray=[dashed.then_some("3 3")] {}
        }
    }
}
