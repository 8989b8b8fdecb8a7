//! Crediting each change from all the steps that make it. Nothing here depends on the order of the variants.

use solver::search::{Branching, Rule};

use super::{Change, Contrast, Payoff};
use crate::record::{Dataset, Pair, Run, Step, Unfinished};

/// A change of branching is stored in the order of the plan, and is read in this one, with the user's last.
const BRANCHINGS: [Branching; Branching::ALL.len()] =
    [Branching::First, Branching::Widest, Branching::Mrv, Branching::Degree, Branching::Exact];

/// A pair, which may have been turned round, and its position in the plan.
type Placed = (Pair, usize);

pub fn changes(run: &Run, datasets: &[&Dataset]) -> Vec<Change> {
    let is_step = |(pair, _): &Placed| pair.change != Step::Reference && !pair.adds_no_op();
    let mut all: Vec<Placed> = run.plan.pairs.iter().map(turned).zip(0..).filter(is_step).collect();
    all.sort_by_cached_key(|(pair, _)| {
        let [from, to] = names(run, pair);
        (order(&pair.change), pair.change.to_string(), from.len(), from, to)
    });
    let groups: Vec<&[Placed]> = all
        .chunk_by(|a, b| a.0.change == b.0.change)
        .filter(|steps| !steps.iter().all(|(pair, _)| is_short_cut(pair, &all)))
        .collect();
    let change = |steps: &&[Placed]| {
        let step = &steps[0].0.change;
        let subject = subject_of(step);
        let namesakes = groups.iter().filter(|other| subject_of(&other[0].0.change) == subject);
        let subject = match (namesakes.count(), step) {
            (2.., Step::Branch { from, .. }) => format!("{subject} (against {from})"),
            (2.., Step::Switch(_)) => format!("{subject} (yours)"),
            _ => subject.to_owned(),
        };
        // A step from a variant that is already wrong says little about the change.
        let mut sound = steps.to_vec();
        sound.retain(|(pair, _)| !run.is_faulty(pair.from));
        credited(run, datasets, &subject, if sound.is_empty() { steps } else { &sound })
    };
    groups.iter().map(change).collect()
}

/// What a step changes, as it stands in a sentence.
pub fn subject_of(step: &Step) -> &str {
    match step {
        Step::AddRules(rules) => rules.phrase(),
        Step::Branch { to, .. } => Branching::named(to).map_or(to, |ours| ours.phrase()),
        Step::DropRescan => "a table of candidates",
        Step::Switch(name) | Step::Set(name) => name,
        Step::Reference => "the reference",
    }
}

fn turned(pair: &Pair) -> Pair {
    let rank = |word: &str| BRANCHINGS.iter().take_while(|ours| ours.word() != word).count();
    match pair.change.clone() {
        Step::Branch { from, to } if rank(&from) > rank(&to) => {
            Pair { change: Step::Branch { from: to, to: from }, from: pair.to, to: pair.from }
        }
        _ => pair.clone(),
    }
}

/// Our rules are in the order in which they are applied.
fn order(step: &Step) -> (u8, Option<Rule>) {
    match step {
        Step::DropRescan => (0, None),
        Step::Branch { .. } => (1, None),
        Step::AddRules(rules) => (2, rules.iter().next()),
        _ => (3, None),
    }
}

/// Whether it adds two rules at once, as `singles` does, where the run also adds them one by one.
fn is_short_cut(pair: &Pair, all: &[Placed]) -> bool {
    let adding = || all.iter().map(|(pair, _)| pair).filter(|pair| pair.adds_rules());
    let mut halfway = adding().filter(|first| first.from == pair.from);
    halfway.any(|first| adding().any(|second| (second.from, second.to) == (first.to, pair.to)))
}

fn names<'a>(run: &'a Run, pair: &Pair) -> [&'a str; 2] {
    [pair.from, pair.to].map(|at| run.plan.variants[at].name.as_str())
}

/// The geometric mean of some steps. As one contrast, its interval allows for their sharing puzzles.
fn credited(run: &Run, datasets: &[&Dataset], subject: &str, steps: &[Placed]) -> Change {
    let on_dataset = |dataset: &&Dataset| gain(run, dataset, steps);
    let pair = &steps[0].0;
    let mut change = Change {
        adds_rule: pair.adds_rules(),
        is_users: match &pair.change {
            Step::Branch { to, .. } => Branching::named(to).is_none(),
            other => matches!(other, Step::Switch(_)),
        },
        is_average: steps.len() > 1,
        ..Change::new(subject, datasets.iter().map(on_dataset).collect())
    };
    if change.is_average {
        change.place = format!("the average of {} steps", steps.len());
        change.steps = steps.chunks(1).map(|one| credited(run, datasets, subject, one)).collect();
    } else {
        let [from, to] = names(run, pair);
        change.place = format!("{from} → {to}");
        change.start = format!("{} {from}", if change.adds_rule { "when added to" } else { "for" });
    }
    if steps.iter().any(|(pair, _)| run.is_faulty(pair.to) && !run.is_faulty(pair.from)) {
        change.spoil();
    }
    change
}

/// What the plan's pair at `position` gains, in the direction in which it was stored.
pub fn gain_of_step(run: &Run, dataset: &Dataset, position: usize) -> Payoff {
    gain(run, dataset, &[(run.plan.pairs[position].clone(), position)])
}

fn gain(run: &Run, dataset: &Dataset, steps: &[Placed]) -> Payoff {
    let ends = Vec::from_iter(steps.iter().map(|(pair, _)| (pair.from, pair.to)));
    let contrast = Contrast::mean_of(&ends);
    left_out(dataset, steps)
        .map(|left_out| Payoff::without(run, dataset, &contrast, &left_out))
        .filter(Payoff::is_known)
        .unwrap_or_else(|| Payoff::of(run, dataset, &contrast))
}

/// Each step leaves out the puzzles that neither of its sides finished, unless that is all of them.
/// The count is that of the step that leaves out most. `None` if two steps differ over one variant.
fn left_out(dataset: &Dataset, steps: &[Placed]) -> Option<Unfinished> {
    let of_step = |at: usize| {
        dataset.results.unfinished.get(&at).filter(|own| own.puzzles < dataset.results.puzzles)
    };
    let count = |at: usize| of_step(at).map_or(0, |own| own.puzzles);
    let mut all = Unfinished::default();
    for (pair, at) in steps {
        let mut sharing =
            steps.iter().filter(|(other, _)| other.from == pair.from || other.to == pair.to);
        if sharing.any(|(_, other)| count(*other) != count(*at)) {
            return None;
        }
        all.puzzles = all.puzzles.max(count(*at));
        all.costs.extend(of_step(*at).into_iter().flat_map(|own| own.costs.clone()));
    }
    Some(all)
}
