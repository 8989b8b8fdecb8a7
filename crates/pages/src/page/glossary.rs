//! The terms and variants of one run, for a reader who has not met them.

use std::collections::HashSet;

use corpus::Builtin;
use messages::words::{counted, grouped, listed};
use results::record::{Build, BuildSource, Role, Run, StoredVariant, Timing};
use solver::search::{Model, RuleSet};

use crate::document::Element;
use crate::phrases::{distinct, sentence};

const MAX_VARIANTS: usize = 24;

pub fn section(run: &Run) -> Vec<Element> {
    let cap = format!(
        "A search is stopped after {}. Its totals are then too low, so they are marked ≥ (at least), and its solver is not ranked.",
        counted(run.plan.settings.max_nodes, "node")
    );
    let has_shared = variants(run).any(|variant| variant.abilities.timing == Timing::Shared);
    let terms = [
        (true, "candidate", "A digit that a cell may still take."),
        (true, "guess", "Trying one candidate when others are left to come back to."),
        (
            true,
            "node",
            "One state of the grid that the search visits: the start, and one for each candidate tried. Node counts are exact, and the same on any machine.",
        ),
        (
            models(run).any(|model| !model.rules.is_empty()),
            "rule",
            "Reasoning that removes candidates at each node. It saves nodes and costs time, and pays if the search ends sooner.",
        ),
        (
            true,
            "time",
            "Wall time spent solving, less start-up and any wait for a core. A built-in solver may keep its least of several timings. Any other gets each puzzle once in a process, so its pauses count.",
        ),
        (
            has_shared,
            "share of a batch",
            "A solver that works on many puzzles at once has no time for one alone, so its time is shared out among them.",
        ),
        (
            run.plan.settings.count_dead_ends,
            "dead end",
            "A node at which the grid cannot be finished, so that the search goes back. Textbooks often call it a backtrack.",
        ),
        (
            run.plan.settings.count_dead_ends,
            "assignment",
            "A textbook counts each digit that is placed. Here the start is a node too, a digit that clashes with a placed one is never tried, and a digit that a rule places is no node.",
        ),
        (has_capped(run), "node cap", &cap),
        (
            true,
            "95% interval",
            "The range, in brackets or after ±, that holds the true figure 19 times in 20, allowing for noise and for the choice of puzzles. It needs 33 puzzles or more.",
        ),
        (
            run.datasets.len() > 1,
            "geometric mean",
            "The average for ratios. Every dataset counts the same, whatever its size.",
        ),
        (
            run.plan.variants.len() > 1,
            "reference",
            "The solver that the others are compared with. --reference chooses it.",
        ),
        (
            run.plan.ablation.is_some(),
            "Shapley",
            "What a rule gains depends on the rules before it, so it is averaged over all orders of adding them.",
        ),
    ];
    let terms = terms
        .into_iter()
        .filter(|term| term.0)
        .map(|(_, term, meaning)| (term.to_owned(), meaning.to_owned()));

    // The base of an ablation stands for all its sets.
    let is_set =
        |variant: &StoredVariant| run.plan.ablation.is_some() && variant.our_part().is_some();
    let described = variants(run).take(1).chain(variants(run).skip(1).filter(|each| !is_set(each)));
    let solvers = described.take(MAX_VARIANTS).map(|each| (each.name.clone(), describe(each)));
    let all_rules = models(run).fold(RuleSet::NONE, |all, model| all | model.rules);
    let rules = all_rules.iter().map(|rule| {
        (rule.word().to_owned(), sentence(&format!("{}: {}", rule.phrase(), rule.summary())))
    });
    let aliases = RuleSet::ALIASES.into_iter().filter(|&(_, rules)| all_rules.includes(rules));
    let aliases = aliases.map(|(word, rules)| {
        (word.to_owned(), format!("Both {}.", listed(rules.iter().map(|rule| rule.word()))))
    });
    let builtins = run.all_datasets().filter_map(|dataset| Builtin::named(&dataset.name).ok());
    let builtins = builtins.map(|builtin| (builtin.name.to_owned(), sentence(builtin.summary)));

    let parts: [(&str, Vec<_>); 4] = [
        ("Terms", terms.collect()),
        ("Solvers", solvers.collect()),
        ("Rules", rules.chain(aliases).collect()),
        ("Datasets", builtins.collect()),
    ];
    let parts = parts.into_iter().filter(|(_, entries)| !entries.is_empty());
    let elements = parts.flat_map(|(title, entries)| {
        [Element::Subheading(title.to_owned()), Element::Terms(entries)]
    });
    std::iter::once(Element::Heading("Glossary".into())).chain(elements).collect()
}

/// A few lines, for the terminal.
pub fn in_brief(run: &Run, has_details: bool) -> String {
    let mut sentences = Vec::new();
    if run.summaries().any(|summary| summary.nodes().is_some()) {
        sentences.push("A node is one state of the grid that a search visits.".to_owned());
    }
    sentences.extend(names_in_brief(run));
    if run.plan.settings.count_dead_ends {
        sentences.push(format!(
            "By our names, {}.",
            listed(variants(run).map(|each| format!("{} is `{}`", each.name, each.spec)))
        ));
    }
    if has_capped(run) {
        sentences.push(format!(
            "≥ is at least and ≤ at most: searches are capped at {} nodes.",
            grouped(run.plan.settings.max_nodes)
        ));
    }
    if !has_details {
        sentences.push("--details prints each dataset's tables.".to_owned());
    }
    sentences.join(" ")
}

/// A sentence for each branching and engine.
pub fn names_in_brief(run: &Run) -> Vec<String> {
    let branchings = variants(run).filter_map(|variant| {
        let ours = variant.our_part()?.branching;
        Some(match variant.users_branching() {
            Some(name) => format!("`{name}` is a branching of your own."),
            None => format!("`{}` guesses at {}.", ours.word(), ours.summary()),
        })
    });
    let engines = variants(run)
        .filter_map(StoredVariant::engine)
        .map(|engine| format!("`{}` is {}.", engine.name(), engine.summary()));
    distinct(branchings.chain(engines))
}

fn has_capped(run: &Run) -> bool {
    run.summaries().any(|summary| summary.capped() > 0)
}

/// Those of every section, each once.
fn variants(run: &Run) -> impl Iterator<Item = &StoredVariant> {
    let mut seen = HashSet::new();
    run.plans()
        .flat_map(|(plan, _)| &plan.variants)
        .filter(move |variant| seen.insert(&variant.name))
}

fn models(run: &Run) -> impl Iterator<Item = Model> {
    variants(run).filter_map(StoredVariant::our_part)
}

fn describe(variant: &StoredVariant) -> String {
    match (variant.our_part(), variant.engine()) {
        (Some(Model { branching, rules, rescan, .. }), _) => {
            let rules =
                rules.words().into_iter().filter_map(RuleSet::from_word).map(RuleSet::phrase);
            let own = variant
                .user_rules
                .iter()
                .filter(|each| each.role == Role::Rule)
                .map(|rule| rule.name.clone());
            let with = match listed(rules.map(str::to_owned).chain(own)) {
                _ if rescan => "no rules, and no table of candidates".to_owned(),
                none if none.is_empty() => "no rules".to_owned(),
                some => some,
            };
            let place = variant.users_branching().map(|name| format!("where {name} says"));
            let place = place.unwrap_or(format!("at {}", branching.summary()));
            format!("A search that guesses {place}, with {with}.")
        }
        (_, Some(engine)) => sentence(engine.summary()),
        _ if variant.launch.is_some() => {
            let mut text = format!("An outside solver: {}", variant.spec);
            if let Some(Build { source: BuildSource::Commit(commit), .. }) = variant.build() {
                text += &format!(" at commit {commit}");
            }
            if let Some(Build { command: Some(command), .. }) = variant.build() {
                text += &format!(", built by: {command}");
            }
            text
        }
        _ => "A solver that was added through the library.".to_owned(),
    }
}
