//! The verdict of `check` or `duel`, for a terminal, a job summary and a test dashboard.

use std::time::Duration;

use maud::{PreEscaped, html};
use messages::words::{counted, grouped, printable, ratio, shortened};
use results::analysis::{Decision, FunctionCounts, Judgement, Measure, Verdict, Work};
use serde_json::json;

use super::document::{Element, Table};
use super::{markdown, terminal};

/// Of each table, which keeps a comment well under GitHub's limit of 65,536 characters.
const MAX_ROWS: usize = 40;
const MAX_UNFOLDED: usize = 6;

fn count(verdict: &Verdict, decision: Decision) -> usize {
    verdict.judgements.iter().filter(|judgement| judgement.decision == decision).count()
}

fn headline(verdict: &Verdict) -> String {
    let [passed, failed, unsure] =
        [Decision::Pass, Decision::Fail, Decision::Inconclusive].map(|o| count(verdict, o));
    format!(
        "dokubench {}: {} ({passed} passed, {failed} failed, {unsure} inconclusive)",
        verdict.command,
        verdict.decision().name()
    )
}

pub fn verdict_text(verdict: &Verdict) -> String {
    let mut lines = Vec::new();
    for Judgement { dataset, variant, decision, reason, details, .. } in &verdict.judgements {
        lines.push(format!("{:<4}  {dataset}  {variant}: {reason}", decision.name()));
        lines.extend(details.iter().map(|detail| format!("      {detail}")));
    }
    lines.extend(verdict.notes.iter().cloned());
    // Rendering trims the margin of the first line.
    lines.extend(
        terminal::render(&functions(verdict)).lines().map(|line| format!(" {}", line.trim_start())),
    );
    lines.push(headline(verdict));
    lines.iter().map(|line| printable(line) + "\n").collect()
}

fn functions(verdict: &Verdict) -> Vec<Element> {
    let row = |FunctionCounts { name, old, new }: &FunctionCounts| {
        let sign = if new > old { '+' } else { '−' };
        vec![
            shortened(without_types(&name.replace("(anonymous namespace)::", "")), 54),
            grouped(*old),
            grouped(*new),
            format!("{sign}{}", grouped(new.abs_diff(*old))),
        ]
    };
    let table = |all: &Vec<_>| {
        Element::Table(Table::new(&["function", "old", "new", "change"], 1, all.iter().map(row)))
    };
    verdict.functions.iter().filter(|all| !all.is_empty()).map(table).collect()
}

/// The name of a C++ function, without the types of its result and its arguments.
fn without_types(name: &str) -> &str {
    let (mut start, mut depth) = (0, 0);
    for (at, c) in name.char_indices().filter(|_| !name.contains("operator")) {
        match c {
            '<' => depth += 1,
            '>' => depth -= 1,
            ' ' if depth == 0 => start = at + 1,
            '(' if depth == 0 && at > start => return &name[start..at],
            _ => {}
        }
    }
    name
}

/// One pull-request comment: what went wrong first, and what passed folded away.
pub fn verdict_markdown(verdict: &Verdict) -> String {
    let (passed, mut others): (Vec<_>, Vec<_>) =
        verdict.judgements.iter().partition(|each| each.decision == Decision::Pass);
    others.sort_by_key(|judgement| std::cmp::Reverse(judgement.decision));
    let mut elements =
        vec![Element::Subheading(headline(verdict)), Element::Answer(verdict_sentence(verdict))];
    elements.extend(rows(&others));
    let details = others.iter().take(MAX_UNFOLDED).filter(|each| !each.details.is_empty());
    elements.extend(details.map(|each| {
        Element::Text(format!("On {}: {}", shortened(&each.dataset, 80), each.details.join(" ")))
    }));
    elements.push(Element::Notes(verdict.notes.clone()));
    elements.extend(functions(verdict));
    match passed.len() {
        0..=MAX_UNFOLDED if others.is_empty() => elements.extend(rows(&passed)),
        0 => {}
        count => elements.push(Element::Folded(
            format!("{} that passed", counted(count as u64, "row")),
            rows(&passed),
        )),
    }
    markdown::elements(&elements) + "\n"
}

pub fn verdict_sentence(verdict: &Verdict) -> String {
    let failed = || verdict.judgements.iter().filter(|each| each.decision == Decision::Fail);
    let slowdowns = failed().filter_map(|each| Some((each, each.ratio?.value)));
    let has = |measure| verdict.judgements.iter().any(|each| each.measure == measure);
    match (verdict.decision(), slowdowns.max_by(|a, b| a.1.total_cmp(&b.1))) {
        (Decision::Pass, _) if !has(Measure::Time) => {
            "No answer is wrong, and no count is worse than the baseline's. Speed was not checked."
                .into()
        }
        (Decision::Pass, _) => "No answer is wrong, and nothing got clearly slower.".into(),
        (Decision::Inconclusive, _) => "Nothing failed, but some times could not be judged.".into(),
        _ if failed().any(|each| each.measure == Measure::Counts) => {
            "Some answers or counts are worse than the baseline's.".into()
        }
        (_, Some((worst, value))) => {
            let (dataset, variant) =
                (shortened(&worst.dataset, 80), shortened(&worst.variant, 120));
            format!("It got slower, at worst {}× on {dataset}: {variant}.", ratio(value))
        }
        _ if failed().all(|each| each.figures.is_some()) => {
            "It takes much longer to start, or much more memory.".into()
        }
        (_, None) => "A solver failed, or gave a wrong answer.".into(),
    }
}

fn rows(judgements: &[&Judgement]) -> Vec<Element> {
    let row = |judgement: &&Judgement| {
        let Judgement { dataset, variant, decision, reason, .. } = judgement;
        vec![
            decision.name().to_owned(),
            shortened(dataset, 80),
            shortened(variant, 120),
            shortened(reason, 400),
        ]
    };
    let table = Table::new(
        &["verdict", "dataset", "solver", "why"],
        4,
        judgements.iter().take(MAX_ROWS).map(row),
    );
    let more = judgements.len().saturating_sub(MAX_ROWS) as u64;
    let table = (!judgements.is_empty())
        .then_some(Element::Table(Table { message_column: Some(3), ..table }));
    table
        .into_iter()
        .chain((more > 0).then(|| Element::Text(format!("And {} more.", grouped(more)))))
        .collect()
}

pub fn verdict_json(verdict: &Verdict) -> String {
    let outcome = |decision: Decision| decision.name().to_lowercase();
    let row = |judgement: &Judgement| {
        let Judgement { dataset, variant, measure, decision, reason, ratio, .. } = judgement;
        let mut row = json!({
            "dataset": dataset,
            "variant": variant,
            "measure": measure.name(),
            "outcome": outcome(*decision),
            "reason": reason,
        });
        if *measure == Measure::Time {
            let (low, high) = ratio.and_then(|ratio| ratio.bounds).unzip();
            row["ratio"] = json!(ratio.map(|ratio| ratio.value));
            (row["low"], row["high"]) = (json!(low), json!(high));
            row["work_ratio"] = json!(judgement.work.map(Work::ratio));
            row["details"] = json!(judgement.details);
        } else if let Some([old, new]) = judgement.figures {
            (row["old"], row["new"]) = (json!(old), json!(new));
        }
        row
    };
    let mut all = json!({
        "command": verdict.command,
        "outcome": outcome(verdict.decision()),
        "rows": verdict.judgements.iter().map(row).collect::<Vec<_>>(),
        "notes": verdict.notes,
        "threshold": verdict.threshold,
    });
    if let Some(functions) = &verdict.functions {
        all["functions"] = json!(functions);
    }
    for (key, value) in &verdict.facts {
        all[key] = json!(value);
    }
    format!("{all:#}\n")
}

/// An inconclusive row is a skipped test: it neither passed nor failed.
pub fn verdict_junit(verdict: &Verdict) -> String {
    let (tests, failures) = (verdict.judgements.len(), count(verdict, Decision::Fail));
    let seconds = |time: Duration| format!("{:.3}", time.as_secs_f64());
    let time = seconds(verdict.judgements.iter().map(|judgement| judgement.took).sum());
    let xml = html! {
        (PreEscaped("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"))
        testsuites tests=(tests) failures=(failures) time=(time) {
            testsuite name={ "dokubench " (verdict.command) } tests=(tests) failures=(failures) errors="0" time=(time)
                skipped=(count(verdict, Decision::Inconclusive)) {
                @for judgement in &verdict.judgements {
                    @let reason = printable(&judgement.reason);
                    @let details = printable(&judgement.details.join(" "));
                    "\n"
                    testcase classname=(printable(&judgement.dataset)) time=(seconds(judgement.took))
                        name={ (printable(&judgement.variant)) " (" (judgement.measure.name()) ")" } {
                        @match judgement.decision {
                            Decision::Fail => failure message=(reason) { (reason) "\n" (details) },
                            Decision::Inconclusive => skipped message=(reason) {},
                            Decision::Pass => system-out { (reason) },
                        }
                    }
                }
            }
        }
    };
    xml.into_string() + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_function_keeps_its_name_and_loses_its_types() {
        for (whole, name) in [
            ("void Solver<0>::Branch<1, 2>(int, State const&)", "Solver<0>::Branch<1, 2>"),
            ("std::pair<int, int> best()", "best"),
            ("<Grid as Clone>::clone", "<Grid as Clone>::clone"),
            ("(below main)", "(below main)"),
        ] {
            assert_eq!(without_types(whole), name);
        }
    }
}
