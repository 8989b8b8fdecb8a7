//! What a report says, and in what order: the answers first, then the detail.

mod comparison;
mod details;
mod fastest;
mod glossary;
mod groups;
mod headline;
mod logic;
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

use messages::words::{counted, listed, shortened, some_of};
use results::analysis::{History, all_faults, changes, warnings};
use results::record::{Dataset, Run};
use solver::search::Rule;

pub use ranking::{fault, rank, search_figures, why_unranked};

use super::document::{Document, Element, answers_and_figures, joined};
use super::phrases;

/// Beyond this many datasets, only the CSV files have each one's detail.
pub const MAX_DETAILED: usize = 16;

const AS_WRITTEN: &str =
    " Branching and digit order are judged only for the puzzles as written; try --isomorphs.";

/// Where some elements will be shown.
#[derive(Clone, Copy)]
enum Medium<'a> {
    /// With what to start the names of chart files.
    Page(&'a str),
    Terminal,
}

pub fn of_run(run: &Run) -> Document {
    let mut sections = by_section(run, |section| answers(section, Medium::Page("")));
    sections[0] = with_warnings(run, std::mem::take(&mut sections[0]));
    let (mut elements, figures) = answers_and_figures(sections);
    elements.push(Element::Contents);
    elements.extend(figures);
    elements.extend(joined(run.sections().iter().map(|section| details::of_each_dataset(section))));
    elements.extend(glossary::section(run));
    elements.extend(provenance::section(run));
    Document { title: title(run), elements }
}

/// It tells the pages of different runs apart, in a row of tabs or a list of bookmarks.
fn title(run: &Run) -> String {
    let state = if run.complete { "" } else { " (incomplete)" };
    let (what, solvers) = match &run.plan.ablation {
        Some(ablation) => ("ablation", format!("additions to {}", shortened(&ablation.base, 30))),
        None => {
            let variants = run.plans().flat_map(|(plan, _)| &plan.variants);
            let names = phrases::distinct(variants.map(|variant| variant.name.as_str()));
            let what = if run.plan.tuning.is_some() { "tuning" } else { "report" };
            (what, names_or_count(&names, "solver"))
        }
    };
    let datasets = Vec::from_iter(run.all_datasets().map(|dataset| dataset.name.as_str()));
    let when = run.tag.as_ref().map(|tag| shortened(tag, 30)).or_else(|| provenance::started(run));
    let when = when.map(|when| format!(", {when}")).unwrap_or_default();
    format!("dokubench {what}{state}: {solvers} on {}{when}", names_or_count(&datasets, "dataset"))
}

fn names_or_count(names: &[&str], noun: &str) -> String {
    Some(listed(names))
        .filter(|all| all.chars().count() <= 40)
        .unwrap_or_else(|| counted(names.len() as u64, noun))
}

pub fn for_terminal(run: &Run, with_details: bool) -> Vec<Element> {
    let mut elements = joined(by_section(run, |section| answers(section, Medium::Terminal)));
    if with_details {
        elements.extend(
            run.sections().iter().flat_map(|section| details::tables_of_each_dataset(section)),
        );
    }
    elements.push(Element::Text(glossary::in_brief(run, with_details)));
    elements
}

/// With several sections, each question names the datasets that it is about.
fn by_section(run: &Run, elements_of: impl Fn(&Run) -> Vec<Element>) -> Vec<Vec<Element>> {
    Vec::from_iter(run.sections().iter().map(|section| {
        let mut elements = elements_of(section);
        let names = listed(some_of(section.datasets.iter().map(|dataset| dataset.name.clone()), 2));
        for element in elements.iter_mut().filter(|_| !run.more_sections.is_empty()) {
            if let Element::Heading(text) = element {
                *text = format!("{text} ({names})");
            }
        }
        elements
    }))
}

/// The page, and the elements for the terminal.
pub fn of_several(runs: &[(&str, &Run)], with_details: bool) -> (Document, Vec<Element>) {
    let sections = Vec::from_iter(runs.iter().map(|&(name, run)| (name, run.sections())));
    let of_section = |at: usize| {
        let having = sections.iter().filter_map(|(name, all)| Some((*name, &**all.get(at)?)));
        of_several_sections(&Vec::from_iter(having), with_details)
    };
    let most = sections.iter().map(|(_, all)| all.len()).max().unwrap_or(1);
    let (pages, briefs): (Vec<Document>, Vec<_>) = (0..most).map(of_section).unzip();
    let title = pages[0].title.clone();
    let (mut elements, figures) = answers_and_figures(pages.into_iter().map(|page| page.elements));
    elements.extend(figures);
    (Document { title, elements }, joined(briefs))
}

fn of_several_sections(runs: &[(&str, &Run)], with_details: bool) -> (Document, Vec<Element>) {
    let Some(history) = History::of(runs) else {
        let names = some_of(runs.iter().map(|(name, _)| shortened(name, 30)), 2);
        let title = format!("dokubench: {} side by side", listed(names));
        let page =
            [comparison::section(runs), comparison::each_by_itself(runs)].into_iter().flatten();
        return (Document { title, elements: page.collect() }, comparison::section(runs));
    };
    let (_, latest) = history.runs[history.runs.len() - 1];
    let mut elements = trend::section(&history, Medium::Page(""));
    elements.push(Element::Heading("The latest run".into()));
    elements.push(Element::Folded(
        "Its own answers".into(),
        with_warnings(latest, answers(latest, Medium::Page("00--"))),
    ));
    elements.extend(glossary::section(latest));
    let mut brief = trend::section(&history, Medium::Terminal);
    if with_details {
        brief.extend(comparison::tables(&history.runs));
    }
    let [first, last] = [0, runs.len() - 1].map(|at| shortened(history.runs[at].0, 30));
    let title = format!("dokubench trend over {} runs, from {first} to {last}", runs.len());
    (Document { title, elements }, brief)
}

/// The questions that apply to a run. With other people's solvers in it, their speed comes first.
fn answers(run: &Run, medium: Medium) -> Vec<Element> {
    let mut elements = vec![Element::Text(provenance::plan_line(run))];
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
    let first_comparison = elements.len();
    elements.extend(tuning::section(run));
    elements.extend(revisions::section(run, medium));
    let mut questions = Vec::from(questions);
    questions.insert(
        if logic::is_central(run) { 0 } else { questions.len() },
        logic::section(run, medium),
    );
    elements.extend(questions.into_iter().flatten());
    elements.extend(groups::section(run, medium));
    if depends_on_writing(run) {
        // How far logic goes is the same for all isomorphs.
        let skipped = usize::from(logic::is_central(run));
        let answers = elements[first_comparison..].iter_mut().filter_map(|element| match element {
            Element::Answer(text) => Some(text),
            _ => None,
        });
        answers.skip(skipped).take(1).for_each(|answer| *answer += AS_WRITTEN);
    }
    elements
}

/// Whether it compares branchings or orders of digits, which a corpus can favour by how it is written.
fn depends_on_writing(run: &Run) -> bool {
    let orders = run.plan.variants.iter().filter_map(|variant| {
        let model = variant.our_part()?;
        Some((model.branching, variant.users_branching(), model.rules.contains(Rule::Lcv)))
    });
    run.plan.settings.selection.isomorphs.is_none() && phrases::distinct(orders).len() > 1
}

/// They go after the line that says what was run.
fn with_warnings(run: &Run, mut answers: Vec<Element>) -> Vec<Element> {
    answers.insert(1, Element::Warnings([warnings(run), all_faults(run, 1)].concat()));
    answers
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
