//! Scales, and the frame of a plot with two of them.

use maud::{Markup, html};
use messages::words::{duration, rounded};

use super::palette::{GRID, INK, MUTED};
use super::{WIDTH, at, label, line};

const MAX_TICKS: usize = 6;

pub struct Scale {
    low: f64,
    high: f64,
    logarithmic: bool,
    pub ticks: Vec<(f64, String)>,
}

impl Scale {
    /// A logarithmic scale that covers the positive `values`, with ticks at round numbers.
    pub fn log(values: impl Iterator<Item = f64>, name: fn(f64) -> String) -> Self {
        let values = values.filter(|value| *value > 0.0 && value.is_finite());
        let range = values.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (low, high) = range.unwrap_or((1.0, 1.0));
        let margin = (high / low).powf(0.05).max(1.06);
        let (low, high) = (low / margin, high * margin);

        let decades = low.log10().floor() as i32..=high.log10().ceil() as i32;
        let ticks_at = |&(steps, stride): &(&[f64], i32)| {
            let powers = decades
                .clone()
                .filter(|decade| decade % stride == 0)
                .map(|decade| 10f64.powi(decade));
            let all = powers.flat_map(|power| steps.iter().map(move |step| step * power));
            all.filter(|tick| (low..=high).contains(tick)).collect::<Vec<f64>>()
        };
        let fine: &[f64] =
            &[1.0, 1.05, 1.1, 1.2, 1.3, 1.5, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 9.5];
        let choices: [(&[f64], i32); 8] = [
            (fine, 1),
            (&[1.0, 1.2, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0], 1),
            (&[1.0, 1.5, 2.0, 3.0, 5.0, 7.0], 1),
            (&[1.0, 2.0, 5.0], 1),
            (&[1.0, 3.0], 1),
            (&[1.0], 1),
            (&[1.0], 2),
            (&[1.0], 3),
        ];
        let ticks =
            choices.iter().map(ticks_at).find(|ticks| ticks.len() <= MAX_TICKS).unwrap_or_default();
        Self {
            low,
            high,
            logarithmic: true,
            ticks: ticks.into_iter().map(|tick| (tick, name(tick))).collect(),
        }
    }

    /// The same, with nothing below `low`.
    pub fn from(mut self, low: f64) -> Self {
        self.ticks.retain(|&(tick, _)| tick >= low);
        Self { low, ..self }
    }

    /// A linear scale with up to four round steps.
    pub fn from_zero(largest: f64, name: fn(f64) -> String) -> Self {
        let largest = if largest.is_normal() { largest } else { 1.0 };
        let power = 10f64.powf((largest / 4.0).log10().floor());
        let step =
            [1.0, 2.0, 5.0].map(|step| step * power).into_iter().find(|step| step * 4.0 >= largest);
        let step = step.unwrap_or(10.0 * power);
        let ticks = (0..=(largest / step).ceil() as u32).map(|tick| f64::from(tick) * step);
        Self::linear((largest / step).ceil() * step, ticks.map(|tick| (tick, name(tick))).collect())
    }

    pub fn linear(high: f64, ticks: Vec<(f64, String)>) -> Self {
        Self { low: 0.0, high, logarithmic: false, ticks }
    }

    pub fn percent() -> Self {
        Self::linear(
            100.0,
            (0..=4)
                .map(|quarter| (f64::from(quarter * 25), format!("{}%", quarter * 25)))
                .collect(),
        )
    }

    /// How far along the scale a value lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        let warp = |value: f64| if self.logarithmic { value.max(self.low).ln() } else { value };
        ((warp(value) - warp(self.low)) / (warp(self.high) - warp(self.low))).clamp(0.0, 1.0)
    }
}

/// A tick's text, without the zeros that only show precision.
fn tidy(text: String) -> String {
    let (number, unit) = text.split_at(text.find([' ', '×']).unwrap_or(text.len()));
    let number = if number.contains('.') {
        number.trim_end_matches('0').trim_end_matches('.')
    } else {
        number
    };
    format!("{number}{unit}")
}

pub fn counts(value: f64) -> String {
    tidy(rounded(value))
}

pub fn times(value: f64) -> String {
    counts(value) + "×"
}

pub fn durations(nanoseconds: f64) -> String {
    tidy(duration(nanoseconds))
}

pub struct Plot {
    pub x: Scale,
    pub y: Scale,
}

impl Plot {
    pub const TOP: f64 = 8.0;
    pub const LEFT: f64 = 78.0;
    pub const RIGHT: f64 = WIDTH - 24.0;
    pub const BOTTOM: f64 = Self::TOP + 270.0;
    /// Where a legend can start.
    pub const BELOW: f64 = Self::BOTTOM + 64.0;

    pub fn point(&self, x: f64, y: f64) -> (f64, f64) {
        let across = Self::LEFT + self.x.share(x) * (Self::RIGHT - Self::LEFT);
        (at(across), at(Self::BOTTOM - self.y.share(y) * (Self::BOTTOM - Self::TOP)))
    }

    pub fn frame(&self, x_title: &str, y_title: &str) -> Markup {
        html! {
            @for (tick, name) in &self.x.ticks {
                @let x = self.point(*tick, 1.0).0;
                (line([x, Self::TOP, x, Self::BOTTOM], GRID, 1.0))
                (label(x, Self::BOTTOM + 18.0, "middle", MUTED, name))
            }
            @for (tick, name) in &self.y.ticks {
                @let y = self.point(1.0, *tick).1;
                (line([Self::LEFT, y, Self::RIGHT, y], GRID, 1.0))
                (label(Self::LEFT - 6.0, y + 4.0, "end", MUTED, name))
            }
            (line([Self::LEFT, Self::BOTTOM, Self::RIGHT, Self::BOTTOM], MUTED, 1.0))
            (label(f64::midpoint(Self::LEFT, Self::RIGHT), Self::BOTTOM + 38.0, "middle", INK, x_title))
            g transform="rotate(-90)" { (label(-f64::midpoint(Self::TOP, Self::BOTTOM), 14.0, "middle", INK, y_title)) }
        }
    }
}
