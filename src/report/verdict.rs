//! The verdict of `check` or `duel`, for a terminal, a job summary and a test dashboard.

use maud::{PreEscaped, html};
use serde_json::json;

use super::document::{Block, Document, Table};
use super::markdown;
use crate::analysis::{Decision, Judgement, Verdict};
use crate::words::printable;

fn count(verdict: &Verdict, decision: Decision) -> usize {
    verdict.judgements.iter().filter(|judgement| judgement.decision == decision).count()
}

fn headline(command: &str, verdict: &Verdict) -> String {
    let [passed, failed, unsure] =
        [Decision::Pass, Decision::Fail, Decision::Inconclusive].map(|o| count(verdict, o));
    format!(
        "dokubench {command}: {} ({passed} passed, {failed} failed, {unsure} inconclusive)",
        verdict.decision().name()
    )
}

pub fn verdict_text(command: &str, verdict: &Verdict) -> String {
    let rows = verdict.judgements.iter().map(
        |Judgement { dataset, variant, decision, reason, .. }| {
            format!("{:<4}  {dataset}  {variant}: {reason}", decision.name())
        },
    );
    let lines = rows.chain(verdict.notes.iter().cloned()).chain([headline(command, verdict)]);
    lines.map(|line| printable(&line) + "\n").collect()
}

pub fn verdict_markdown(command: &str, verdict: &Verdict) -> String {
    let mut worst_first: Vec<&Judgement> = verdict.judgements.iter().collect();
    worst_first.sort_by_key(|judgement| std::cmp::Reverse(judgement.decision));
    let rows = worst_first.into_iter().map(
        |Judgement { dataset, variant, measure, decision, reason, .. }| {
            [decision.name(), dataset, variant, measure, reason].map(str::to_owned).to_vec()
        },
    );
    let table = Table::new(&["verdict", "dataset", "variant", "measure", "why"], 5, rows);
    let blocks = vec![Block::Table(table), Block::List(verdict.notes.clone())];
    markdown::render(&Document { title: headline(command, verdict), blocks })
}

pub fn verdict_json(command: &str, verdict: &Verdict) -> String {
    let outcome = |decision: Decision| decision.name().to_lowercase();
    let row = |judgement: &Judgement| {
        let Judgement { dataset, variant, measure, decision, reason, ratio } = judgement;
        let mut row = json!({
            "dataset": dataset,
            "variant": variant,
            "measure": measure,
            "outcome": outcome(*decision),
            "reason": reason,
        });
        if *measure == "time" {
            let (low, high) = ratio.and_then(|ratio| ratio.bounds).unzip();
            row["ratio"] = json!(ratio.map(|ratio| ratio.value));
            (row["low"], row["high"]) = (json!(low), json!(high));
        }
        row
    };
    let all = json!({
        "command": command,
        "outcome": outcome(verdict.decision()),
        "rows": verdict.judgements.iter().map(row).collect::<Vec<_>>(),
        "notes": verdict.notes,
    });
    format!("{all:#}\n")
}

/// An inconclusive row is a skipped test: it neither passed nor failed.
pub fn verdict_junit(command: &str, verdict: &Verdict) -> String {
    let (tests, failures) = (verdict.judgements.len(), count(verdict, Decision::Fail));
    let xml = html! {
        (PreEscaped("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"))
        testsuites tests=(tests) failures=(failures) {
            testsuite name={ "dokubench " (command) } tests=(tests) failures=(failures) errors="0"
                skipped=(count(verdict, Decision::Inconclusive)) {
                @for judgement in &verdict.judgements {
                    @let reason = printable(&judgement.reason);
                    "\n"
                    testcase classname=(printable(&judgement.dataset))
                        name={ (printable(&judgement.variant)) " (" (judgement.measure) ")" } {
                        @match judgement.decision {
                            Decision::Fail => failure message=(reason) { (reason) },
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
