//! Chains: trials in which only the choices with two options count. Those are few, so a pass goes
//! through them, and not through all candidates.

use fearless_simd::{Simd, dispatch};

use super::copies::Copies;
use super::lanes::Lanes;
use crate::simd;

#[derive(Default)]
pub struct Chains {
    pairs: Vec<[u16; 2]>,
    by_group: Vec<[u16; 2]>,
}

impl Chains {
    /// Adds each candidate that starts a chain to a dead end. Only choices of two must have been loaded.
    pub fn refute(&mut self, copies: &mut Copies, refuted: &mut Vec<usize>) {
        copies.find_pairs(&mut self.by_group, &mut self.pairs);
        for start in (0..copies.candidates.len()).step_by(Lanes::COUNT) {
            let failed = dispatch!(simd::level(), simd => {
                copies.assume_one_each(simd, start);
                self.follow(simd, copies)
            });
            refuted.extend(failed.iter().map(|lane| start + lane));
        }
    }

    #[inline(always)]
    fn follow<S: Simd>(&mut self, simd: S, copies: &mut Copies) -> Lanes {
        loop {
            let [mut has_changed, mut has_failed] = [Lanes::NONE.load(simd); 2];
            for &pair in &self.pairs {
                let [changed, failed] = copies.settle_pair(simd, pair);
                (has_changed, has_failed) = (has_changed | changed, has_failed | failed);
            }
            if Lanes::of(has_changed & !has_failed).is_empty() {
                return Lanes::of(has_failed);
            }
            // A pass carries a chain far only in its own direction.
            self.pairs.reverse();
        }
    }
}
