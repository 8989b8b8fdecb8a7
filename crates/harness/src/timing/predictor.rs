//! A CPU that meets the same puzzles again soon remembers their branches, and looks faster than it is.

use std::hint::black_box;

/// About a millisecond's worth, which is more than today's predictors hold.
const BRANCHES: u32 = 200_000;

/// Fills this core's branch predictor with branches that follow no pattern.
pub fn scramble_branch_predictor() {
    // The seed differs each time, or this sequence would itself be learned.
    let mut state = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ()) | 1;
    for _ in 0..BRANCHES / 2 {
        state = state.wrapping_mul(0xd134_2543_de82_ef95);
        if state >> 63 == 1 {
            black_box(0u8);
        }
        if state >> 62 & 1 == 1 {
            black_box(1u16);
        }
    }
}
