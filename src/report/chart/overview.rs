//! Variants by datasets: the time for a puzzle, shaded by how far it is from the fastest.

use maud::html;

use super::{Drawing, INK, LINE, MUTED, TOP, WIDTH, at, featured, label, shortened};
use crate::record::{Dataset, Run, Summary};
use crate::report::sections::with_results;
use crate::report::tables::mean_time;

const MOST_VARIANTS: usize = 12;
const MOST_DATASETS: usize = 24;
/// More datasets than this go on in another panel below.
const ACROSS: usize = 6;
const ROW: f64 = 42.0;
/// From the fastest to the slowest: one hue, so that it reads by lightness alone.
const SHADES: [&str; 6] = ["#f2f8fc", "#d3e6f4", "#a6cde8", "#6dadd6", "#22699e", "#0b3d66"];

pub fn overview(run: &Run) -> Option<Drawing> {
    let datasets: Vec<&Dataset> = with_results(run).take(MOST_DATASETS).collect();
    let chosen =
        featured(run, &run.summaries_of(datasets.first()?).collect::<Vec<_>>(), MOST_VARIANTS);
    let column = |dataset| -> Vec<Summary> {
        run.summaries_of(dataset)
            .filter(|s| chosen.iter().any(|c| c.variant() == s.variant()))
            .collect()
    };
    let slowness = |summary: &Summary| {
        let fastest = run
            .summaries_of(summary.dataset)
            .filter_map(|s| s.tally.time.mean())
            .fold(f64::MAX, f64::min);
        summary.tally.time.mean().map_or(0.0, |mean| (mean / fastest.max(1.0)).max(1.0).ln())
    };
    let slowest = datasets
        .iter()
        .flat_map(|dataset| column(dataset))
        .map(|s| slowness(&s))
        .fold(2f64.ln(), f64::max);

    let letter = |at: usize| char::from(b'A' + at as u8);
    let across = datasets.len().min(ACROSS);
    let (width, legend) = ((WIDTH - 8.0) / across as f64, datasets.len() as f64 * 17.0);
    let panel_height = chosen.len() as f64 * ROW + 24.0;
    let body = html! {
        @for (position, dataset) in datasets.iter().enumerate() {
            @let top = TOP + legend + 18.0 + (position / across) as f64 * panel_height;
            @let left = 4.0 + (position % across) as f64 * width;
            (label(4.0, TOP + 6.0 + position as f64 * 17.0, "start", MUTED, &format!("{}: {}", letter(position), shortened(&dataset.name, LINE))))
            g font-weight="bold" { (label(left + width / 2.0, top - 4.0, "middle", INK, &letter(position).to_string())) }
            @for (row, summary) in column(dataset).iter().enumerate() {
                @let y = top + row as f64 * ROW;
                @let shade = (slowness(summary) / slowest * (SHADES.len() - 1) as f64).round() as usize;
                @if position % across == 0 { (label(4.0, y + 13.0, "start", INK, &shortened(summary.variant(), LINE + 6))) }
                rect x=(at(left)) y=(at(y + 18.0)) width=(at(width - 2.0)) height="21" fill=(SHADES[shade]) {}
                (label(left + width / 2.0, y + 33.0, "middle", if shade >= 4 { "#fff" } else { INK }, &mean_time(summary)))
            }
        }
    };
    let partial =
        chosen.len() < run.plan.variants.len() || datasets.len() < with_results(run).count();
    let subtitle = format!(
        "darker is slower; ≥ marks capped searches{}",
        if partial { "; summary.csv has the rest" } else { "" }
    );
    let height = TOP + legend + datasets.len().div_ceil(across) as f64 * panel_height;
    Some(Drawing { title: "Time for each puzzle, by variant and dataset", subtitle, height, body })
}
