//! The verdict of `check` or `duel`, for a terminal, a job summary and a test dashboard.

use maud::{PreEscaped, html};

use super::document::{Block, Document, Table};
use super::markdown;
use crate::analysis::{Judgement, Outcome, Verdict};
use crate::words::printable;

fn count(verdict: &Verdict, outcome: Outcome) -> usize {
    verdict.judgements.iter().filter(|judgement| judgement.outcome == outcome).count()
}

fn headline(command: &str, verdict: &Verdict) -> String {
    let [passed, failed, unsure] =
        [Outcome::Pass, Outcome::Fail, Outcome::Inconclusive].map(|o| count(verdict, o));
    format!(
        "dokubench {command}: {} ({passed} passed, {failed} failed, {unsure} inconclusive)",
        verdict.outcome().name()
    )
}

pub fn verdict_text(command: &str, verdict: &Verdict) -> String {
    let rows =
        verdict.judgements.iter().map(|Judgement { dataset, variant, outcome, reason, .. }| {
            format!("{:<4}  {dataset}  {variant}: {reason}", outcome.name())
        });
    let lines = rows.chain(verdict.notes.iter().cloned()).chain([headline(command, verdict)]);
    lines.map(|line| printable(&line) + "\n").collect()
}

pub fn verdict_markdown(command: &str, verdict: &Verdict) -> String {
    let mut worst_first: Vec<&Judgement> = verdict.judgements.iter().collect();
    worst_first.sort_by_key(|judgement| std::cmp::Reverse(judgement.outcome));
    let rows =
        worst_first.into_iter().map(|Judgement { dataset, variant, measure, outcome, reason }| {
            [outcome.name(), dataset, variant, measure, reason].map(str::to_owned).to_vec()
        });
    let table = Table::new(&["verdict", "dataset", "variant", "measure", "why"], 5, rows);
    let blocks = vec![Block::Table(table), Block::List(verdict.notes.clone())];
    markdown::render(&Document { title: headline(command, verdict), blocks })
}

/// An inconclusive row is a skipped test: it neither passed nor failed.
pub fn verdict_junit(command: &str, verdict: &Verdict) -> String {
    let (tests, failures) = (verdict.judgements.len(), count(verdict, Outcome::Fail));
    let xml = html! {
        (PreEscaped("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"))
        testsuites tests=(tests) failures=(failures) {
            testsuite name={ "dokubench " (command) } tests=(tests) failures=(failures) errors="0"
                skipped=(count(verdict, Outcome::Inconclusive)) {
                @for judgement in &verdict.judgements {
                    @let reason = printable(&judgement.reason);
                    "\n"
                    testcase classname=(printable(&judgement.dataset))
                        name={ (printable(&judgement.variant)) " (" (judgement.measure) ")" } {
                        @match judgement.outcome {
                            Outcome::Fail => failure message=(reason) { (reason) },
                            Outcome::Inconclusive => skipped message=(reason) {},
                            Outcome::Pass => system-out { (reason) },
                        }
                    }
                }
            }
        }
    };
    xml.into_string() + "\n"
}
