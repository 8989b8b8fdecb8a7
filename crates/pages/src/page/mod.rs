//! What a report says, and in what order: the answers first, then the detail.

mod comparison;
mod details;
mod fastest;
mod glossary;
mod groups;
mod headline;
mod misses;
mod plots;
mod provenance;
mod ranking;
mod revisions;
mod rules;
pub mod scores;
mod tables;
mod trend;
mod tuning;

use corpus::words::shortened;
use results::analysis::{History, all_faults, changes, warnings};
use results::record::{Dataset, Run};

pub use ranking::{rank, search_figures, why_unranked};

use super::document::{Document, Element};

/// Beyond this many datasets, only the CSV files have each one's detail.
pub const MAX_DETAILED: usize = 16;

/// Where some elements will be shown.
#[derive(Clone, Copy)]
enum Medium<'a> {
    /// With what to start the names of chart files.
    Page(&'a str),
    Terminal,
}

pub fn of_run(run: &Run) -> Document {
    let what = if run.plan.ablation.is_some() { "ablation" } else { "report" };
    let state = if run.complete { "" } else { " (incomplete)" };
    let mut elements = answers(run, Medium::Page(""));
    let first_question = elements.iter().position(|element| matches!(element, Element::Heading(_)));
    elements.insert(first_question.unwrap_or(elements.len()), Element::Contents);
    elements.extend(details::of_each_dataset(run));
    elements.extend(glossary::section(run));
    elements.extend(provenance::section(run));
    Document { title: format!("dokubench {what}{state}"), elements }
}

pub fn for_terminal(run: &Run, with_details: bool) -> Vec<Element> {
    let mut elements = answers(run, Medium::Terminal);
    if with_details {
        elements.extend(details::tables_of_each_dataset(run));
    }
    elements.push(Element::Text(glossary::in_brief(run, with_details)));
    elements
}

/// The page, and the elements for the terminal.
pub fn of_several(runs: &[(&str, &Run)], with_details: bool) -> (Document, Vec<Element>) {
    let Some(history) = History::of(runs) else {
        let title = format!("dokubench: {} runs side by side", runs.len());
        let page =
            [comparison::section(runs), comparison::each_by_itself(runs)].into_iter().flatten();
        return (Document { title, elements: page.collect() }, comparison::section(runs));
    };
    let (_, latest) = history.runs[history.runs.len() - 1];
    let mut elements = trend::section(&history, Medium::Page(""));
    elements.push(Element::Heading("The latest run".into()));
    elements.push(Element::Folded("Its own answers".into(), answers(latest, Medium::Page("00--"))));
    elements.extend(glossary::section(latest));
    let mut brief = trend::section(&history, Medium::Terminal);
    if with_details {
        brief.extend(comparison::tables(&history.runs));
    }
    (Document { title: format!("dokubench trend over {} runs", runs.len()), elements }, brief)
}

/// The questions that apply to a run. With other people's solvers in it, their speed comes first.
fn answers(run: &Run, medium: Medium) -> Vec<Element> {
    let mut elements = vec![Element::Text(provenance::plan_line(run))];
    if matches!(medium, Medium::Page(_)) {
        elements.push(Element::Warnings([warnings(run), all_faults(run, 1)].concat()));
    }
    if run.measured().is_empty() {
        elements
            .push(Element::Text("No puzzle was finished, so there is nothing to report.".into()));
        return elements;
    }
    let changes = changes(run);
    let mut questions =
        [rules::section(run, &changes, medium), fastest::section(run, changes.is_empty(), medium)];
    if run.plan.ablation.is_none()
        && run.plan.mixes.is_empty()
        && run.plan.variants.iter().any(|each| each.launch.is_some())
    {
        questions.reverse();
    }
    elements.extend(misses::section(run));
    elements.extend(tuning::section(run));
    elements.extend(revisions::section(run, medium));
    elements.extend(questions.into_iter().flatten());
    elements.extend(groups::section(run, medium));
    elements
}

/// Short names for the heads of columns. Long ones first lose what they all start with.
fn column_names(datasets: &[&Dataset], most: usize) -> Vec<String> {
    let mut names: Vec<&str> = datasets.iter().map(|dataset| dataset.name.as_str()).collect();
    if let Some(bare) = names.iter().map(|name| name.strip_prefix("builtin:")).collect() {
        names = bare;
    }
    let is_long = names.len() > 1 && names.iter().any(|name| name.chars().count() > most);
    while let Some(letter) = names.first().and_then(|name| name.chars().next()).filter(|_| is_long)
        && let Some(rest) = names
            .iter()
            .map(|name| name.strip_prefix(letter).filter(|rest| !rest.is_empty()))
            .collect()
    {
        names = rest;
    }
    names.into_iter().map(|name| shortened(name, most)).collect()
}
