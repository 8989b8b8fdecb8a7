//! The pruning rules. A rule is one function over the board and one row of the table below.
//!
//! A rule makes one pass, on all cells at once; `propagate` repeats the passes until nothing changes.

mod alldiff;
mod locked;
mod probe;
mod propagate;
mod set;
mod singles;
mod subsets;
mod xy_wing;

use fearless_simd::Simd;

pub use propagate::{Observer, RuleCounts, Unobserved, propagate};
pub use set::RuleSet;

use super::state::Pruned;
use crate::simd::{Board, out_of_line};

macro_rules! rules {
    ($($rule:ident, $word:literal, $function:path, $summary:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Rule { $($rule),* }

        impl Rule {
            pub const ALL: &[Self] = &[$(Self::$rule),*];

            pub fn word(self) -> &'static str {
                match self { $(Self::$rule => $word),* }
            }

            pub fn summary(self) -> &'static str {
                match self { $(Self::$rule => $summary),* }
            }

            #[inline(always)]
            fn apply<S: Simd>(self, board: &mut Board<S>) -> Pruned {
                match self { $(Self::$rule => out_of_line!(board.simd(), $function(board))),* }
            }
        }
    };
}

// In the order of canonical names, which is also the order of application. The rules after
// `claiming` need `singles`, and only ever see a board on which it has nothing left to do.
rules! {
    Naked, "naked", singles::naked, "place the only candidate of a cell";
    Hidden, "hidden", singles::hidden, "place a digit that has one place in a unit";
    Pointing, "pointing", locked::pointing, "a box holds a digit in one line: clear the rest of the line";
    Claiming, "claiming", locked::claiming, "a line holds a digit in one box: clear the rest of the box";
    NakedPair, "naked-pair", subsets::naked::<S, 2>, "two cells of a unit hold only two digits";
    NakedTriple, "naked-triple", subsets::naked::<S, 3>, "the same for two or three cells";
    HiddenPair, "hidden-pair", subsets::hidden::<S, 2>, "two digits have only two places in a unit";
    HiddenTriple, "hidden-triple", subsets::hidden::<S, 3>, "the same for two or three digits";
    XWing, "x-wing", subsets::fish::<S, 2>, "two lines hold a digit in only two crossing lines";
    Swordfish, "swordfish", subsets::fish::<S, 3>, "the same for two or three lines";
    XyWing, "xy-wing", xy_wing::xy_wing, "{x,y} sees {x,z} and {y,z}: no peer of both holds z";
    Alldiff, "alldiff", alldiff::alldiff, "remove what is in no assignment of a unit's digits to its cells";
    Probe, "probe", probe::probe, "remove one of two candidates if placing it makes singles fail";
}
