//! A traced tree is the tree that is counted, and its details add up.

use proptest::prelude::*;
use solver::grid::members;
use solver::samples::{any_puzzle, nine_by_nine, seeded};

use super::*;

const VARIANTS: [&str; 6] = [
    "first",
    "mrv+rescan",
    "exact+hidden",
    "mrv+singles",
    "degree+singles+locked+xy-wing",
    "widest+singles+alldiff+probe",
];

proptest! {
    #![proptest_config(seeded(100))]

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
        let shown = fold(search, 50).shown;
        let details = explanation.details(search, &shown);
        for (&node, detail) in shown.iter().zip(&details).skip(1) {
            let choice = search.tree.nodes[node].choice.unwrap();
            let mut cells = details[shown.binary_search(&(choice.parent as usize)).unwrap()].cells.clone();
            let placed = detail.steps.iter().flat_map(|step| &step.placed).map(|placed| (placed.cell, placed.digit));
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
