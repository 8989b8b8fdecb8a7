//! The sets of digits that make each sum.

use std::sync::OnceLock;

use super::{MAX_SIDE_WITH_CAGES, members};

const TOTALS: usize = MAX_SIDE_WITH_CAGES * (MAX_SIDE_WITH_CAGES + 1) / 2 + 1;

/// Every set of `count` digits up to `side` that adds up to `total`.
pub fn sets_with_sum(side: usize, count: usize, total: i32) -> &'static [u32] {
    static BY_SIDE: [OnceLock<Vec<Vec<u32>>>; MAX_SIDE_WITH_CAGES + 1] =
        [const { OnceLock::new() }; MAX_SIDE_WITH_CAGES + 1];
    let lists = BY_SIDE[side].get_or_init(|| {
        let mut lists = vec![Vec::new(); (side + 1) * TOTALS];
        for set in 0..1u32 << side {
            lists[set.count_ones() as usize * TOTALS
                + members(set).map(|digit| digit + 1).sum::<usize>()]
            .push(set);
        }
        lists
    });
    usize::try_from(total)
        .ok()
        .filter(|&total| total < TOTALS)
        .map_or(&[], |total| &lists[count * TOTALS + total])
}
