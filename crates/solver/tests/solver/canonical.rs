//! The canonical form of a classic puzzle.

use dokubench_solver::grid::{Canoniser, Kind, Puzzle};
use dokubench_solver::samples::{classic_puzzle, easy, hard, rng, seeded};
use proptest::prelude::*;

fn canonical(puzzle: &Puzzle) -> Puzzle {
    Canoniser::default().canonical(puzzle).unwrap()
}

/// All 3,359,232 orders of the cells, each with its digits named as they come.
fn by_brute_force(cells: &[u8]) -> [u8; 81] {
    const THREES: [[usize; 3]; 6] =
        [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    let order = |n: usize| -> [usize; 9] {
        std::array::from_fn(|at| {
            3 * THREES[n / 216][at / 3] + THREES[n / 6usize.pow(at as u32 / 3) % 6][at % 3]
        })
    };
    let (orders, mut least): (Vec<_>, _) = ((0..1296).map(order).collect(), [9; 81]);
    for (down, across) in [(9, 1), (1, 9)] {
        for (rows, columns) in
            orders.iter().flat_map(|rows| orders.iter().map(move |columns| (rows, columns)))
        {
            let (mut labels, mut used) = ([0; 10], 0);
            let line = (0..81).map(move |at| {
                let digit = usize::from(cells[rows[at / 9] * down + columns[at % 9] * across]);
                if digit != 0 && labels[digit] == 0 {
                    used += 1;
                    labels[digit] = used;
                }
                labels[digit]
            });
            if line.clone().lt(least) {
                least = line.collect::<Vec<u8>>().try_into().unwrap();
            }
        }
    }
    least
}

#[test]
fn it_is_the_least_of_all_isomorphs() {
    let full = Puzzle::patterned(Kind::CLASSIC, 0, 0).isomorph(&mut rng(1));
    let others = [
        ".....431...2.............5.........4.3..2..................1.3....3......5.......",
        "11.......2...2.............................9..........5.......................5..",
    ];
    for puzzle in [easy(), hard(), full].into_iter().chain(others.map(|text| text.parse().unwrap()))
    {
        assert_eq!(canonical(&puzzle).values(), by_brute_force(puzzle.values()), "{puzzle}");
    }
    assert_eq!(canonical(&Puzzle::empty(Kind::CLASSIC)), Puzzle::empty(Kind::CLASSIC));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn isomorphs_share_it(mut puzzle in classic_puzzle(), cleared in 0..70usize, seed: u64) {
        puzzle.values_mut()[..cleared].fill(0);
        prop_assert_eq!(canonical(&puzzle.isomorph(&mut rng(seed))), canonical(&puzzle));
    }
}
