//! A traced tree is the tree that is counted, its details add up, and its reasons are true.

use dokubench_solver::Limits;
use dokubench_solver::explain::{Explanation, fold};
use dokubench_solver::grid::{Puzzle, members};
use dokubench_solver::samples::{any_puzzle, nine_by_nine, puzzle_with_parts, seeded};
use dokubench_solver::search::{Cause, Claim, Model, NodeResult, Step};
use proptest::prelude::*;

const VARIANTS: [&str; 6] = [
    "first",
    "mrv+rescan",
    "exact+hidden",
    "mrv+singles",
    "degree+singles+locked+xy-wing",
    "widest+singles+alldiff+probe",
];

const WITH_EVERY_CAUSE: [&str; 9] = [
    "mrv+locked+common-peers+leftovers",
    "mrv+singles+naked-triple+hidden-triple+bounds+innies",
    "mrv+singles+x-wing+swordfish+xy-wing+required",
    "mrv+singles+hidden-pair+combinations",
    "mrv+singles+alldiff+permutations",
    "mrv+singles+probe",
    "mrv+singles+naked-quad+hidden-quad+jellyfish+templates+chains",
    "mrv+singles+braid-3",
    "mrv+singles+trial",
];

/// Whether a step's claim is true of the candidates before it, and bears on what the step did.
fn is_justified(step: &Step, grid: &[u32], puzzle: &Puzzle) -> bool {
    let (layout, Some(Cause { claim, cells, units, digits })) = (puzzle.layout(), &step.cause)
    else {
        return false;
    };
    let is_in = |unit: usize, cell: usize| layout.unit(unit).contains(&(cell as u16));
    let places = |unit: usize| {
        let all = layout.unit(unit).iter().map(|&cell| usize::from(cell));
        all.filter(|&cell| grid[cell] & digits != 0)
    };
    let sees_all = |cell: usize, others: &[usize]| {
        others.iter().all(|&other| layout.peers(cell).contains(&(other as u16)))
    };
    let removes_only =
        |may: &dyn Fn(usize, u32) -> bool| step.removed.iter().all(|&(cell, lost)| may(cell, lost));
    let is_tight = cells.len() == digits.count_ones() as usize;
    match claim {
        Claim::OnlyCandidate => step.removed.is_empty(),
        Claim::OnlyPlaces => {
            places(units[0]).all(|cell| cells.contains(&cell))
                && step
                    .placed
                    .iter()
                    .all(|&(cell, digit)| *cells == [cell] && *digits == 1 << digit)
                && removes_only(&|cell, lost| match cells.contains(&cell) {
                    true => is_tight && lost & digits == 0,
                    false => lost == *digits && sees_all(cell, cells),
                })
        }
        Claim::Subset => {
            is_tight
                && cells.iter().all(|&cell| grid[cell] & !digits == 0)
                && removes_only(&|cell, lost| {
                    is_in(units[0], cell) && !cells.contains(&cell) && lost & !digits == 0
                })
        }
        Claim::Fish => {
            let (own, others) = units.split_at(units.len() / 2);
            let is_crossed = |cell| others.iter().any(|&unit| is_in(unit, cell));
            own.iter().flat_map(|&unit| places(unit)).all(is_crossed)
                && removes_only(&|cell, lost| is_crossed(cell) && lost == *digits)
        }
        Claim::Wing => {
            sees_all(cells[0], &cells[1..])
                && removes_only(&|cell, lost| lost == *digits && sees_all(cell, &cells[1..]))
        }
        Claim::Sum(_) if *digits != 0 => removes_only(&|_, lost| lost == *digits),
        Claim::Sum(_) | Claim::Leftovers => removes_only(&|cell, _| cells.contains(&cell)),
        Claim::Trial(failure) => step.removed.len() == 1 && **failure != Claim::Refuted,
        Claim::NoTemplate => removes_only(&|_, lost| lost == *digits),
        Claim::Forcing(forced, failure) => {
            let [(cell, lost)] = step.removed[..] else { return false };
            let mut grid = grid.to_vec();
            let has_no_place = |grid: &[u32], unit: usize, digits: u32, but: usize| {
                layout
                    .unit(unit)
                    .iter()
                    .all(|&cell| usize::from(cell) == but || grid[usize::from(cell)] & digits == 0)
            };
            for (at, (cell, digit)) in [(cell, lost.ilog2() as usize)]
                .into_iter()
                .chain(forced.iter().copied())
                .enumerate()
            {
                let is_single = grid[cell] & !(1 << digit) == 0
                    || layout
                        .all_homes(cell)
                        .any(|home| has_no_place(&grid, home.unit.into(), 1 << digit, cell));
                if at > 0 && !is_single {
                    return false;
                }
                layout
                    .peers(cell)
                    .iter()
                    .for_each(|&peer| grid[usize::from(peer)] &= !(1 << digit));
                grid[cell] &= 1 << digit;
            }
            match **failure {
                Claim::NoCandidates => grid[cells[0]] == 0,
                Claim::NoPlace => has_no_place(&grid, units[0], *digits, usize::MAX),
                Claim::WrongSum(_) => cells.iter().all(|&cell| grid[cell].count_ones() <= 1),
                _ => false,
            }
        }
        _ => false,
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn each_step_and_dead_end_has_a_true_reason(puzzle in prop_oneof![nine_by_nine(), puzzle_with_parts()]) {
        let variants = WITH_EVERY_CAUSE.map(|name| (name.to_owned(), name.parse().unwrap(), Vec::new()));
        let explanation = Explanation::new(puzzle.clone(), variants.into(), Limits::default().with_max_nodes(30));
        let layout = puzzle.layout();
        let place = |grid: &mut [u32], (cell, digit): (usize, usize)| {
            layout.peers(cell).iter().for_each(|&peer| grid[usize::from(peer)] &= !(1 << digit));
            grid[cell] = 1 << digit;
        };
        for search in &explanation.searches {
            let details = explanation.details(search, &Vec::from_iter(0..search.tree.nodes.len()));
            for (node, detail) in search.tree.nodes.iter().zip(&details) {
                prop_assert!(detail.failure.as_ref().is_none_or(|failure| failure.claim != Claim::Refuted));
                let Some(choice) = node.choice else { continue };
                let mut grid = details[choice.parent as usize].cells.clone();
                place(&mut grid, (choice.cell.into(), choice.digit.into()));
                for step in &detail.steps {
                    prop_assert!(is_justified(step, &grid, &puzzle), "{:?} in {}", step.rule, search.name);
                    step.placed.iter().for_each(|&placed| place(&mut grid, placed));
                    step.removed.iter().for_each(|&(cell, digits)| grid[cell] &= !digits);
                }
            }
        }
    }

    #[test]
    fn a_traced_tree_has_the_counted_nodes(puzzle in prop_oneof![nine_by_nine(), any_puzzle()], name in prop::sample::select(&VARIANTS[..])) {
        let (model, limits): (Model, _) = (name.parse().unwrap(), Limits::default().with_max_nodes(400));
        let counted = model.solver().solve(&puzzle, &limits);
        let explanation = Explanation::new(puzzle.clone(), vec![(name.to_owned(), model, Vec::new())], limits);
        let search = &explanation.searches[0];
        prop_assert_eq!(&search.tree.answer, &counted);
        prop_assert_eq!([search.tree.nodes.len() as u64, search.sizes[0].into()], [counted.nodes; 2]);
        prop_assert_eq!(search.count(NodeResult::Solution), counted.solutions);

        // Each node's candidates are its parent's, less what its choice and its steps took.
        let shown = fold(search, 50);
        let details = explanation.details(search, &shown);
        for (&node, detail) in shown.iter().zip(&details).skip(1) {
            let choice = search.tree.nodes[node].choice.unwrap();
            let mut cells = details[shown.binary_search(&(choice.parent as usize)).unwrap()].cells.clone();
            let placed = detail.steps.iter().flat_map(|step| &step.placed).copied();
            for (cell, digit) in placed.chain([(choice.cell.into(), choice.digit.into())]) {
                puzzle.layout().peers(cell).iter().for_each(|&peer| cells[usize::from(peer)] &= !(1 << digit));
                cells[cell] = 1 << digit;
            }
            for &(cell, digits) in detail.steps.iter().flat_map(|step| &step.removed) {
                prop_assert!(members(digits).count() > 0);
                cells[cell] &= !digits;
            }
            prop_assert_eq!(&cells, &detail.cells);
        }
    }
}
