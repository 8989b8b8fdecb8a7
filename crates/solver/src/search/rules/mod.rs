//! The pruning rules. On 9×9, a rule is one function over the board and one row of the table below.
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

pub use propagate::{RuleCounter, RuleCounts, Uncounted, propagate};
pub use set::RuleSet;

use super::state::Pruned;
use crate::board::Board;
use crate::simd::out_of_line;

macro_rules! rules {
    ($($rule:ident, $word:literal, $function:path, $phrase:literal, $summary:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Rule { $($rule),* }

        impl Rule {
            pub const ALL: &[Self] = &[$(Self::$rule),*];

            pub fn word(self) -> &'static str {
                match self { $(Self::$rule => $word),* }
            }

            /// Its name in a sentence, in the plural.
            pub fn phrase(self) -> &'static str {
                match self { $(Self::$rule => $phrase),* }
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
    Naked, "naked", singles::naked, "naked singles", "place the only candidate of a cell";
    Hidden, "hidden", singles::hidden, "hidden singles", "place a digit that has one place in a row, column or box";
    Pointing, "pointing", locked::pointing, "pointing candidates", "a box holds a digit in one line: clear the rest of the line";
    Claiming, "claiming", locked::claiming, "claiming candidates", "a line holds a digit in one box: clear the rest of the box";
    NakedPair, "naked-pair", subsets::naked::<S, 2>, "naked pairs", "two cells of a row, column or box hold only two digits: clear those from its other cells";
    NakedTriple, "naked-triple", subsets::naked::<S, 3>, "naked triples", "up to three cells of a row, column or box hold only as many digits: clear those from its other cells";
    HiddenPair, "hidden-pair", subsets::hidden::<S, 2>, "hidden pairs", "two digits have only two places in a row, column or box: clear other digits from them";
    HiddenTriple, "hidden-triple", subsets::hidden::<S, 3>, "hidden triples", "up to three digits have only as many places in a row, column or box: clear other digits from them";
    XWing, "x-wing", subsets::fish::<S, 2>, "x-wings", "two lines hold a digit in only two crossing lines: clear the rest of those";
    Swordfish, "swordfish", subsets::fish::<S, 3>, "swordfish", "up to three lines hold a digit in only as many crossing lines: clear the rest of those";
    XyWing, "xy-wing", xy_wing::xy_wing, "xy-wings", "a cell {x,y} sees {x,z} and {y,z}: no cell that sees both of those holds z";
    Alldiff, "alldiff", alldiff::alldiff, "all-different checks", "remove a candidate with which its row, column or box cannot be completed";
    Probe, "probe", probe::probe, "probes", "remove one of two candidates if placing it makes singles fail";
}
