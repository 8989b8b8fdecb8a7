//! How far does logic go?

use messages::words::listed;
use results::analysis::{Reach, logic};
use results::record::Run;
use solver::search::RuleSet;

use super::{MAX_DETAILED, Medium, column_names};
use crate::document::{Element, Table, row_of};
use crate::phrases::percent;

const MAX_IN_TERMINAL: usize = 6;
/// A longer table is folded on a page, and left out of the terminal.
const MAX_ROWS: usize = 16;
const MAX_NAMED: usize = 3;

/// Whether the run is about techniques, so that this question matters most.
pub fn is_central(run: &Run) -> bool {
    let mut models = run.plan.variants.iter().filter_map(|variant| variant.our_part());
    run.plan.ablation.is_none()
        && run.plan.tuning.is_none()
        && models.any(|model| model.rules.overlaps(RuleSet::DEEP))
}

pub fn section(run: &Run, medium: Medium) -> Vec<Element> {
    let (datasets, is_page) = (run.measured(), matches!(medium, Medium::Page(_)));
    let is_central = is_central(run);
    if !(is_page || is_central) {
        return Vec::new();
    }
    let all = logic(run, &datasets);
    if !all.iter().any(has_rules) {
        return Vec::new();
    }
    let (most, width) = if is_page { (MAX_DETAILED, 40) } else { (MAX_IN_TERMINAL, 13) };
    let shown = &datasets[..datasets.len().min(most)];
    let header = row_of(["solved with no guess"], column_names(shown, width));
    let row = |reach: &Reach| {
        let shares = reach.shares[..shown.len()].iter().map(|&share| percent(share));
        row_of([&reach.variant.name], shares)
    };
    let table = Element::Table(Table::new(&header, 1, all.iter().map(row)));
    let table = match all.len() {
        ..=MAX_ROWS => Some(table),
        _ => is_page.then(|| Element::Folded("The share of each variant".into(), vec![table])),
    };
    let rest = (shown.len() < datasets.len())
        .then(|| Element::Text("The column no_guess of summary.csv has every dataset.".into()));
    let answer =
        answer(&all, &Vec::from_iter(datasets.iter().map(|dataset| dataset.name.as_str())));
    // Only an answer goes to the top of the page.
    let answer = if is_central { Element::Answer(answer) } else { Element::Text(answer) };
    [Element::Heading("How far does logic go?".into()), answer]
        .into_iter()
        .chain(table)
        .chain(rest)
        .collect()
}

fn has_rules(reach: &Reach) -> bool {
    reach.variant.our_part().is_some_and(|model| !model.rules.is_empty())
}

/// The variant with rules that gets furthest, and the one that gets least far. Of equals, the first.
fn answer(all: &[Reach], datasets: &[&str]) -> String {
    let shares = |reach: &Reach| match datasets {
        [_] => format!("{} of the puzzles", percent(reach.mean)),
        _ if datasets.len() > MAX_NAMED => {
            format!("{} of a dataset on average", percent(reach.mean))
        }
        _ => listed(
            reach
                .shares
                .iter()
                .zip(datasets)
                .map(|(&share, name)| format!("{} of {name}", percent(share))),
        ),
    };
    let by_mean = |a: &&Reach, b: &&Reach| a.mean.total_cmp(&b.mean);
    let with_rules = || all.iter().filter(|reach| has_rules(reach));
    match (with_rules().min_by(by_mean), with_rules().rev().max_by(by_mean)) {
        (Some(least), Some(most)) if least.mean < most.mean => format!(
            "With no guess, {} solves {}. The furthest is {}, which solves {}.",
            least.variant.name,
            shares(least),
            most.variant.name,
            shares(most)
        ),
        (Some(any), _) if any.mean > 0.0 => {
            let others =
                if with_rules().count() > 1 { ", and no other rules here get further" } else { "" };
            format!("With no guess, {} solves {}{others}.", any.variant.name, shares(any))
        }
        _ => "With these rules, every puzzle needs a guess.".to_owned(),
    }
}
