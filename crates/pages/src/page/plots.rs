//! Solvers compared on single puzzles.

use messages::words::{counted, ratio};
use results::analysis::{Profile, Standing};
use results::record::Run;

use super::ranking::{charted, featured, reference_of};
use crate::chart;
use crate::document::Element;

/// The two plots of solver papers, for the variants that time each puzzle.
pub fn puzzle_by_puzzle(run: &Run, board: &[Standing], prefix: &str) -> Vec<Element> {
    const MIN_PUZZLES: usize = 10;
    let (profile, reference) = (Profile::of(run), reference_of(run));
    let is_timed = |variant: usize| run.plan.variants[variant].abilities.times_each_puzzle();
    let mut timed = featured(run, board, chart::MAX_CURVES);
    timed.retain(|standing| is_timed(standing.variant));
    if timed.len() < 2 || profile.puzzles() < MIN_PUZZLES {
        return Vec::new();
    }
    let against = if is_timed(reference) { reference } else { timed[0].variant };
    let variants: Vec<usize> = timed.iter().map(|standing| standing.variant).collect();
    let mut scatters = variants.iter().filter(|&&variant| variant != against).map(|&variant| {
        chart::against(run, variant, against)
            .saved_as(&format!("{prefix}00"), &format!("scatter-{}", variant + 1))
    });
    let profile_chart =
        chart::profile(run, &profile, &charted(run)).saved_as(&format!("{prefix}00"), "profile");
    let mut text = format!("On a sample of {}.", counted(profile.puzzles() as u64, "puzzle"));
    if timed[0].rank.is_some() {
        let headroom = ratio(profile.headroom(timed[0].variant));
        text += &format!(
            " The virtual best solver, which takes whichever is fastest on each puzzle, would be {headroom}× as fast as {}.",
            timed[0].name
        );
    }
    if run.plan.variants.iter().any(|variant| !variant.abilities.times_each_puzzle()) {
        text += " Solvers that are timed only by the batch are left out.";
    }
    let mut elements = vec![
        Element::Subheading("Puzzle by puzzle".into()),
        Element::Text(text),
        Element::Charts(std::iter::once(profile_chart).chain(scatters.next()).collect()),
    ];
    let others: Vec<_> = scatters.collect();
    if !others.is_empty() {
        let title = format!("The other solvers against {}", run.plan.variants[against].name);
        elements.push(Element::Folded(title, vec![Element::Charts(others)]));
    }
    elements
}
