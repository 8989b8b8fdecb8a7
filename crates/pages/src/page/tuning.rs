//! What did `tune` choose, and what is each part of that worth?

use messages::words::{counted, grouped};
use results::analysis::{Contrast, Metric, Payoff};
use results::record::{Part, Run, Tuning, Without};

use crate::document::{Element, Table, row_of};
use crate::phrases::{self, NODES, SPEED};

pub fn section(run: &Run) -> Vec<Element> {
    let Some(tuning) = &run.plan.tuning else { return Vec::new() };
    let count = Metric::count_of(run.summaries_by(0));
    let row = |Part { name, without }: &Part| {
        let note = match *without {
            Without::Variant(from) => {
                let gain = Payoff::between(run, from, 0, count);
                return row_of([name], phrases::cells_of(&gain));
            }
            Without::TooCostly(times) => format!("over {times}× while tuning"),
            Without::NotTried => "not tried, for lack of time".to_owned(),
            Without::NotAllowed => "the other rules need it".to_owned(),
        };
        vec![name.clone(), note, String::new(), String::new()]
    };
    let mut elements =
        vec![Element::Heading("Which mix is best?".into()), Element::Answer(answer(run, tuning))];
    if !tuning.parts.is_empty() {
        elements.push(Element::Table(
            Table::new(
                &["part of the winner", "time (95% interval)", count.name(), phrases::each(count)],
                1,
                tuning.parts.iter().map(row),
            )
            .trimmed(),
        ));
        elements.push(Element::Text(
            "Each row compares the winner with the same variant, less that one part.".into(),
        ));
    }
    elements
}

fn answer(run: &Run, tuning: &Tuning) -> String {
    if tuning.tried == 1 {
        let name = &run.plan.variants[0].name;
        return format!("Cannot tell: there was time to try only {name}; raise --budget.");
    }
    let (datasets, variants) = (run.measured(), &run.plan.variants);
    let (metric, words, goal) = if tuning.is_for_nodes {
        (Metric::Nodes, NODES, "needed the fewest nodes")
    } else {
        (Metric::Time, SPEED, "was the fastest")
    };
    let tuned_on = run.plan.settings.selection.tuned_on;
    let each = if run.datasets.len() > 1 { " of each dataset" } else { "" };
    let others = (1..variants.len()).filter(|&at| !run.is_faulty(at));
    let gains =
        others.filter_map(|at| Some((at, Contrast::between(0, at).over(run, &datasets, metric)?)));
    let outcome = match gains
        .filter(|(_, gain)| gain.surely_pays() && gain.value >= 1.02)
        .max_by(|a, b| a.1.value.total_cmp(&b.1.value))
    {
        Some((at, gain)) => format!(
            ", on which {} did better: {}",
            variants[at].name,
            phrases::with_interval(phrases::in_words(gain, words), gain)
        ),
        None if variants.len() > 1 => ", on which no other finalist did clearly better".to_owned(),
        None => String::new(),
    };
    format!(
        "The winner is {}. Of the {} tried, it {goal} on up to {} puzzles{each}. The figures below are from other puzzles{outcome}.",
        variants[0].name,
        counted(tuning.tried, "variant"),
        grouped(tuned_on),
    )
}
