//! The XY-wing: whichever digit a pivot {x,y} takes, one of its wings {x,z} and {y,z} becomes z.

use super::cause::{Claim, Witness};
use super::state::State;
use crate::grid::{MAX_WORDS, cells_in};

pub fn xy_wing(state: &mut State, why: &mut impl Witness) {
    let (layout, mut pairs, mut wings) = (state.layout, [0u64; MAX_WORDS], Vec::with_capacity(64));
    for (word, first) in pairs.iter_mut().zip((0..layout.cells()).step_by(64)) {
        *word = (first..layout.cells().min(first + 64))
            .fold(0, |word, cell| word | u64::from(state.has_two(cell)) << (cell % 64));
    }
    for pivot in cells_in(pairs.into_iter()) {
        let (digits, peers) = (state.digits_of(pivot), layout.peer_set(pivot));
        let near = cells_in(peers.iter().zip(pairs).map(|(peers, pairs)| peers & pairs));
        wings.clear();
        wings.extend(
            near.map(|cell| (cell, state.digits_of(cell)))
                .filter(|&(_, own)| own & digits != 0 && own & !digits != 0),
        );
        for (at, &(first, xz)) in wings.iter().enumerate() {
            for &(second, _) in wings[..at].iter().filter(|&&(_, yz)| xz ^ yz == digits) {
                let z = (xz & !digits).trailing_zeros() as usize;
                why.note(state, || Claim::Wing.about([pivot, second, first], [], 1 << z));
                state.remove_from_common_peers(
                    [first, second].into_iter(),
                    z,
                    &[0; MAX_WORDS][..peers.len()],
                );
            }
        }
    }
}
