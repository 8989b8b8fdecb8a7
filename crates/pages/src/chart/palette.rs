//! The colours of charts, and what each becomes on a dark page.

pub const PAPER: &str = "#ffffff";
pub const INK: &str = "#1c2228";
pub const MUTED: &str = "#56606a";
pub const GRID: &str = "#e1e5e9";
pub const NEUTRAL: &str = "#f0f2f4";
/// Blue against orange, which colour-blind readers can tell apart. The second of each is stronger.
pub const GOOD: [&str; 2] = ["#d3e8f7", "#93c6ec"];
pub const BAD: [&str; 2] = ["#fde3c8", "#f7b574"];
/// Okabe and Ito's palette, less its yellow.
pub const COLOURS: [&str; 6] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];

const DASHES: [&str; 4] = ["none", "8 3", "2 3", "10 3 2 3"];
/// So many curves each have a colour and dashes of their own.
pub const MAX_CURVES: usize = 12;

const ON_DARK: [(&str, &str); 11] = [
    (PAPER, "#15191d"),
    (INK, "#e8ecef"),
    (MUTED, "#a6b0b9"),
    (GRID, "#333b43"),
    (NEUTRAL, "#252b31"),
    (GOOD[0], "#173a55"),
    (GOOD[1], "#17578a"),
    (BAD[0], "#4a2f14"),
    (BAD[1], "#7d4510"),
    (COLOURS[0], "#3d9be0"),
    (COLOURS[1], "#f0803c"),
];

/// The colour and dashes of the nth curve.
pub fn style(curve: usize) -> (&'static str, &'static str) {
    (COLOURS[curve % COLOURS.len()], DASHES[curve % DASHES.len()])
}

/// A page's style rules override the attributes of the charts in it.
pub fn dark_mode_css() -> String {
    let rules = ON_DARK.map(|(light, dark)| {
        format!("[fill=\"{light}\"]{{fill:{dark}}}[stroke=\"{light}\"]{{stroke:{dark}}}")
    });
    format!("@media screen and (prefers-color-scheme: dark) {{{}}}", rules.concat())
}
