//! The verdict of `check` or `duel`, for a terminal, a job summary and a test dashboard.

use std::time::Duration;

use corpus::words::{counted, grouped, printable, ratio, shortened};
use maud::{PreEscaped, html};
use results::analysis::{Decision, Judgement, Verdict};
use serde_json::json;

use super::document::{Element, Table};
use super::markdown;

/// Of each table, which keeps a comment well under GitHub's limit of 65,536 characters.
const MAX_ROWS: usize = 40;
const MAX_UNFOLDED: usize = 6;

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

/// One pull-request comment: what went wrong first, and what passed folded away.
pub fn verdict_markdown(command: &str, verdict: &Verdict) -> String {
    let mut worst_first: Vec<&Judgement> = verdict.judgements.iter().collect();
    worst_first.sort_by_key(|judgement| std::cmp::Reverse(judgement.decision));
    let (passed, others): (Vec<_>, Vec<_>) =
        worst_first.into_iter().partition(|each| each.decision == Decision::Pass);
    let answer = answer(verdict);
    let mut elements =
        vec![Element::Subheading(headline(command, verdict)), Element::Answer(answer)];
    elements.extend(rows(&others));
    elements.push(Element::Notes(verdict.notes.clone()));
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

fn answer(verdict: &Verdict) -> String {
    let failed = || verdict.judgements.iter().filter(|each| each.decision == Decision::Fail);
    let slowdowns = failed().filter_map(|each| Some((each, each.ratio?.value)));
    let has = |measure| verdict.judgements.iter().any(|each| each.measure == measure);
    match (verdict.decision(), slowdowns.max_by(|a, b| a.1.total_cmp(&b.1))) {
        (Decision::Pass, _) if !has("time") => {
            "No answer is wrong, and no count is worse than the baseline's. Speed was not checked."
                .into()
        }
        (Decision::Pass, _) => "No answer is wrong, and nothing got clearly slower.".into(),
        (Decision::Inconclusive, _) => "Nothing failed, but some times could not be judged.".into(),
        _ if failed().any(|each| each.measure == "counts") => {
            "Some answers or counts are worse than the baseline's.".into()
        }
        (_, Some((worst, value))) => {
            let (dataset, variant) =
                (shortened(&worst.dataset, 80), shortened(&worst.variant, 120));
            format!("It got slower, at worst {}× on {dataset}: {variant}.", ratio(value))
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

pub fn verdict_json(command: &str, verdict: &Verdict) -> String {
    let outcome = |decision: Decision| decision.name().to_lowercase();
    let row = |judgement: &Judgement| {
        let Judgement { dataset, variant, measure, decision, reason, ratio, .. } = judgement;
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
    let mut all = json!({
        "command": command,
        "outcome": outcome(verdict.decision()),
        "rows": verdict.judgements.iter().map(row).collect::<Vec<_>>(),
        "notes": verdict.notes,
    });
    for (key, value) in &verdict.facts {
        all[key] = json!(value);
    }
    format!("{all:#}\n")
}

/// An inconclusive row is a skipped test: it neither passed nor failed.
pub fn verdict_junit(command: &str, verdict: &Verdict) -> String {
    let (tests, failures) = (verdict.judgements.len(), count(verdict, Decision::Fail));
    let seconds = |time: Duration| format!("{:.3}", time.as_secs_f64());
    let time = seconds(verdict.judgements.iter().map(|judgement| judgement.took).sum());
    let xml = html! {
        (PreEscaped("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"))
        testsuites tests=(tests) failures=(failures) time=(time) {
            testsuite name={ "dokubench " (command) } tests=(tests) failures=(failures) errors="0" time=(time)
                skipped=(count(verdict, Decision::Inconclusive)) {
                @for judgement in &verdict.judgements {
                    @let reason = printable(&judgement.reason);
                    "\n"
                    testcase classname=(printable(&judgement.dataset)) time=(seconds(judgement.took))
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
