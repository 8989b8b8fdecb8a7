//! Seeded randomness. Stored runs and built-in datasets depend on these streams: they never change.

use chacha20::ChaCha8Rng;
use chacha20::rand_core::{Rng as _, SeedableRng};

/// What a stream is for, so that one seed gives unrelated choices to each use.
#[derive(Clone, Copy)]
pub enum Purpose {
    Isomorph = 1,
    Generate = 2,
    RuleOrder = 3,
    TimingOrder = 4,
    WarmUp = 5,
    Fuzz = 6,
}

pub struct Rng(ChaCha8Rng);

impl Rng {
    /// The stream for one `position`, such as a puzzle's index and isomorph number.
    pub fn new(purpose: Purpose, seed: u64, position: [u64; 2]) -> Self {
        let words = [purpose as u64, seed, position[0], position[1]].map(u64::to_le_bytes);
        let mut key = [0; 32];
        key.copy_from_slice(words.as_flattened());
        Self(ChaCha8Rng::from_seed(key))
    }

    /// A number in `0..bound`. The bias is under `bound / 2^64`.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
