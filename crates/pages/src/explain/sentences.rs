//! Where searches part, why a rule acted and why a node failed, in words.

use messages::words::{counted, grouped, listed};
use solver::explain::{Difference, Explanation, Parting, Traced};
use solver::grid::{Cage, Puzzle, Symbols, cell_name, members};
use solver::search::{Cause, Claim, NodeResult, Step};

/// More singles than this are counted, and not named.
const MAX_FORCED: usize = 12;

/// One for each variant and the next.
pub fn partings(explanation: &Explanation) -> Vec<String> {
    let puzzle = &explanation.puzzle;
    let sentence = |two: &[Traced]| {
        let names = format!("`{}` and `{}`", two[0].name, two[1].name);
        match explanation.parting(&two[0], &two[1]) {
            None => format!("{names} walk the same tree."),
            Some(parting) => {
                format!("{names} part at {}: {}.", node_name(parting.node), why(&parting, puzzle))
            }
        }
    };
    explanation.searches.windows(2).map(sentence).collect()
}

fn why(
    &Parting { node, searches: [own, other], ref difference }: &Parting,
    puzzle: &Puzzle,
) -> String {
    let side = puzzle.side();
    let does = |search: &Traced| format!("`{}` {}", search.name, what_it_does(search, node, side));
    let deduction = match *difference {
        Difference::Branching => return format!("{}, while {}", does(other), does(own)),
        Difference::Deduced(ref step) => {
            let placed = step.placed.iter().map(|&(cell, digit)| {
                format!("put {} in {}", digit_name(digit), cell_name(cell, side))
            });
            let removed = step.removed.iter().map(|&(cell, digits)| {
                format!("remove {} from {}", digit_names(digits), cell_name(cell, side))
            });
            format!(
                "{} {}{}",
                own.phrase_of(step.rule),
                listed(placed.chain(removed)),
                because(step, puzzle)
            )
        }
        Difference::Failed { rule, ref failure } => {
            let finder = rule.map_or(format!("`{}` finds", own.name), |rule| {
                format!("{} show", own.phrase_of(rule))
            });
            format!("{finder} that {}", claim_text(failure, puzzle))
        }
    };
    format!("{deduction}; without that, {}", does(other))
}

fn what_it_does(search: &Traced, node: usize, side: usize) -> String {
    let below = |node: usize| {
        let size = search.sizes[node] as usize;
        let is_cut_off = search.tree.answer.is_capped() && node + size == search.tree.nodes.len();
        format!("{}{}", if is_cut_off { "at least " } else { "" }, counted(size as u64 - 1, "node"))
    };
    match (search.first_guess_below(node), search.tree.nodes[node].result) {
        (Some((guess, next)), _) => format!(
            "guesses {} in {}, with {} below that guess and {} below {}",
            digit_name(guess.digit.into()),
            cell_name(guess.cell.into(), side),
            below(next),
            below(node),
            node_name(node)
        ),
        (None, NodeResult::Branch) => {
            format!("makes no guess, but spends {} on placing digits one by one", below(node))
        }
        (None, NodeResult::DeadEnd) => "is at a dead end".to_owned(),
        (None, NodeResult::Solution) => "has the solution".to_owned(),
    }
}

/// What the name of a variant stands for.
pub fn meaning(search: &Traced) -> String {
    let ours = search.model.rules.iter().map(|rule| rule.phrase().to_owned());
    let (theirs, branching) = search.user_names();
    let rules = Vec::from_iter(ours.chain(theirs.into_iter().map(str::to_owned)));
    format!(
        "{} branches {}. It uses {}.",
        search.name,
        branching.map_or(format!("on {}", search.model.branching.summary()), |name| format!(
            "as {name} says"
        )),
        if rules.is_empty() { "no rules".to_owned() } else { listed(rules) }
    )
}

/// The end of the sentence that says what a step did, from its comma on.
pub fn because(step: &Step, puzzle: &Puzzle) -> String {
    let Some(cause) = &step.cause else { return String::new() };
    match (&cause.claim, step.placed.len()) {
        (Claim::OnlyCandidate, 1) => ", that cell's only candidate".to_owned(),
        (Claim::OnlyPlaces, 1) => {
            format!(", its only place in {}", unit_name(cause.units[0], puzzle))
        }
        _ => format!(", as {}", claim_text(cause, puzzle)),
    }
}

pub fn claim_text(cause: &Cause, puzzle: &Puzzle) -> String {
    let Cause { claim, cells, units, digits } = cause;
    let cell = |&cell: &usize| cell_name(cell, puzzle.side());
    let all = |cells: &[usize]| listed(cells.iter().map(cell));
    let any = |cells: &[usize]| all(cells).replace(" and ", " or ");
    let named = |units: &[usize]| listed(units.iter().map(|&unit| unit_name(unit, puzzle)));
    let sum = |verb: &str, total: i32| {
        let is_cage = |cage: &Cage| {
            i32::from(cage.sum) == total && cage.cells().all(|cell| cells.contains(&cell))
        };
        match puzzle.layout().cages.iter().any(is_cage) {
            true => format!("the cage at {} {verb} add up to {total}", cell(&cells[0])),
            false => format!("{} {verb} make the {total} that innies and outies give", all(cells)),
        }
    };
    let ending =
        |claim: &Claim| claim_text(&Cause { claim: claim.clone(), ..cause.clone() }, puzzle);
    let (is_one_digit, digits) = (digits.is_power_of_two(), digit_names(*digits));
    match *claim {
        Claim::OnlyCandidate => "each in turn is its cell's only candidate".to_owned(),
        Claim::OnlyPlaces => {
            let (own, other) = units.split_at(1);
            let places = if is_one_digit { any(cells) } else { all(cells) };
            let within = if other.is_empty() { "" } else { ", within " };
            format!("{} must have its {digits} in {places}{within}{}", named(own), named(other))
        }
        Claim::Subset => {
            format!("{} can hold only {digits}, and so use them up in {}", all(cells), named(units))
        }
        Claim::Fish => {
            let (own, others) = units.split_at(units.len() / 2);
            format!("{} must have their {digits} within {}", named(own), named(others))
        }
        Claim::Wing => {
            format!("either digit of {} forces {digits} into {}", cell(&cells[0]), any(&cells[1..]))
        }
        Claim::Leftovers => {
            let (first, second) = cells.split_at(cells.len() / 2);
            format!("{} must hold the same digits as {}", all(first), all(second))
        }
        Claim::Sum(total) if is_one_digit => {
            format!("{}, which needs the digit {digits}", sum("must", total))
        }
        Claim::Sum(total) => sum("must", total),
        Claim::Trial(ref failure) => {
            format!("with it there, singles go on until {}", ending(failure))
        }
        Claim::Forcing(ref forced, ref failure) => {
            let failure = ending(failure);
            let each =
                forced.iter().map(|(at, digit)| format!("{} in {}", digit_name(*digit), cell(at)));
            match forced.len() {
                0 => format!("with it there, {failure}"),
                1..=MAX_FORCED => format!("it forces {}, after which {failure}", listed(each)),
                count => format!("it forces {count} singles in turn, after which {failure}"),
            }
        }
        Claim::DoubleTrial => "with it there, singles and trials come to a dead end".to_owned(),
        Claim::NoTemplate => format!("with it there, {digits} cannot get a place in every unit"),
        Claim::GivensClash => format!("the givens in {} clash", all(cells)),
        Claim::NoCandidates => format!("{} has no candidate left", all(cells)),
        Claim::NoPlace => format!("{digits} has no place in {}", named(units)),
        Claim::WrongSum(total) => sum("cannot", total),
        Claim::NoMatching => {
            format!("the open cells of {} cannot all get different digits", named(units))
        }
        Claim::Refuted => "the grid cannot be completed".to_owned(),
    }
}

fn node_name(node: usize) -> String {
    if node == 0 { "the start".to_owned() } else { format!("node {}", grouped(node as u64 + 1)) }
}

fn digit_names(digits: u32) -> String {
    listed(members(digits).map(digit_name))
}

fn digit_name(digit: usize) -> String {
    Symbols::PLAIN.text(&[digit as u8 + 1])
}

fn unit_name(unit: usize, puzzle: &Puzzle) -> String {
    let (side, layout) = (puzzle.side(), puzzle.layout());
    let cell = |at: usize| cell_name(layout.cell_at(unit, at), side);
    match unit / side {
        2 if layout.has_regions => format!("the region at {}", cell(0)),
        family @ ..3 => format!("{} {}", ["row", "column", "box"][family], unit % side + 1),
        _ => format!("the unit from {} to {}", cell(0), cell(side - 1)),
    }
}
