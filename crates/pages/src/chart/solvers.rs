//! The two plots of solver papers: a performance profile, and a scatter against the reference.

use maud::html;
use messages::words::{counted, shortened};
use results::analysis::{Profile, sampled_puzzles};
use results::record::Run;

use super::axes::{Plot, Scale, durations, times};
use super::curves::{Curve, draw_curves};
use super::palette::{COLOURS, INK, MUTED};
use super::{Drawing, LINE_HEIGHT, WIDTH, label, line, paragraph};
use crate::phrases::told_apart;

/// It leaves out those of the variants that are timed only by the batch.
pub fn profile(run: &Run, profile: &Profile, variants: &[usize]) -> Drawing {
    let share = |puzzles: usize| puzzles as f64 * 100.0 / profile.puzzles() as f64;
    let curve = |(place, &variant): (usize, &usize)| {
        let ratios = profile.ratios(variant);
        let steps = ratios
            .iter()
            .enumerate()
            .flat_map(|(below, &ratio)| [(ratio, share(below)), (ratio, share(below + 1))]);
        let corners = steps.chain([(f64::INFINITY, share(ratios.len()))]).collect();
        Curve { name: run.plan.variants[variant].name.clone(), corners, place: Some(place) }
    };
    let best = share(profile.finished_by_any());
    let virtual_best = Curve {
        name: "virtual best solver".to_owned(),
        corners: vec![(1.0, best), (f64::INFINITY, best)],
        place: None,
    };
    let timed = variants
        .iter()
        .enumerate()
        .filter(|&(_, &variant)| run.plan.variants[variant].abilities.times_each_puzzle());
    let curves: Vec<Curve> = timed.map(curve).chain([virtual_best]).collect();
    let ratios = curves.iter().flat_map(|curve| &curve.corners).map(|corner| corner.0);
    let plot = Plot { x: Scale::log(ratios.chain([2.0]), times).from(1.0), y: Scale::percent() };
    let subtitle =
        format!("Higher is better; a sample of {}", counted(profile.puzzles() as u64, "puzzle"));
    let axes = ["time ÷ the best solver's time for that puzzle", "puzzles solved within that"];
    draw_curves(
        "Performance profile",
        subtitle,
        &plot,
        axes,
        &curves,
        "The height at 1× is the share of puzzles on which a solver is the fastest.",
    )
}

/// A dot for each sampled puzzle, coloured by its dataset if there are few.
pub fn against(run: &Run, variant: usize, reference: usize) -> Drawing {
    let (sample, datasets) = (sampled_puzzles(run), run.measured());
    let [name, other] = [variant, reference].map(|at| run.plan.variants[at].name.as_str());
    let short = told_apart(&[name, other], 28);
    let timed = || {
        sample
            .iter()
            .filter(|(_, puzzle)| puzzle.times_ns[variant] > 0 && puzzle.times_ns[reference] > 0)
    };
    let scale = || {
        let times = timed()
            .flat_map(|(_, puzzle)| [variant, reference].map(|at| puzzle.times_ns[at] as f64));
        Scale::log(times, durations)
    };
    let plot = Plot { x: scale(), y: scale() };
    let groups = if datasets.len() <= COLOURS.len() { datasets.len() } else { 1 };
    // A stroke of no length is a dot, and a path of those is far smaller than circles.
    let marks = |group: Option<usize>| -> String {
        let chosen = timed().filter(|&&(dataset, puzzle)| {
            let is_finished =
                puzzle.time_to_finish(variant).and(puzzle.time_to_finish(reference)).is_some();
            is_finished.then_some(dataset % groups) == group
        });
        let points = chosen.map(|(_, puzzle)| {
            plot.point(puzzle.times_ns[reference] as f64, puzzle.times_ns[variant] as f64)
        });
        points
            .map(|(x, y)| {
                format!(
                    "M{x:.0} {y:.0}{}",
                    if group.is_some() { "h0" } else { "m-2-2l4 4m0-4l-4 4" }
                )
            })
            .collect()
    };
    let unfinished = marks(None);
    let key_y = |group: usize| Plot::BELOW + (group / 2) as f64 * LINE_HEIGHT;
    let bottom = if groups > 1 { key_y(groups + 1) } else { Plot::BELOW };
    let (note, note_height) = paragraph(
        bottom,
        WIDTH,
        MUTED,
        if unfinished.is_empty() {
            ""
        } else {
            "× marks a puzzle that one of them did not finish rightly."
        },
    );
    let body = html! {
        (plot.frame(&format!("time of {}", short[1]), &format!("time of {}", short[0])))
        (line([Plot::LEFT, Plot::BOTTOM, Plot::RIGHT, Plot::TOP], INK, 1.0))
        @for (group, colour) in COLOURS.iter().enumerate().take(groups) {
            g.curve {
                path d=(marks(Some(group))) stroke=(colour) stroke-width="4.5" stroke-linecap="round" stroke-opacity="0.6" {}
                @if groups > 1 {
                    @let x = 10.0 + (group % 2) as f64 * WIDTH / 2.0;
                    circle cx=(x) cy=(key_y(group) - 5.0) r="5" fill=(colour) {}
                    (label(x + 12.0, key_y(group), "start", INK, &shortened(&datasets[group].name, 32)))
                }
            }
        }
        path d=(unfinished) stroke=(MUTED) {}
        (note)
    };
    Drawing {
        title: format!("{name} against {other}"),
        subtitle: format!("Each dot is a puzzle. Below the line, {} is faster", short[0]),
        width: WIDTH,
        height: bottom + note_height - 8.0,
        body,
    }
}
