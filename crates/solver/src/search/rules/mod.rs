//! The table of rules, and their forms for the 9×9 vector board.
//!
//! There, a rule makes one pass over all cells; `propagate` repeats the passes until nothing changes. A
//! rule with no such form makes a variant use the general search.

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
    ($($rule:ident $(as $function:path)?, $word:literal, $phrase:literal, $summary:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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

            pub fn has_vector_form(self) -> bool {
                match self { $(Self::$rule => false $(|| !stringify!($function).is_empty())?),* }
            }

            #[inline(always)]
            fn apply<S: Simd>(self, board: &mut Board<S>) -> Pruned {
                match self { $(Self::$rule => { $(out_of_line!(board.simd(), $function(board))?;)? }),* }
                Ok(())
            }
        }
    };
}

// In the order of canonical names, which is also the order of application. The rules from
// `naked-pair` to `probe` need `singles`, and only ever see a board on which it has nothing left to do.
rules! {
    Forward as singles::forward, "forward", "forward checks", "fail as soon as a cell has no candidate, and remove nothing";
    Naked as singles::naked, "naked", "naked singles", "place the only candidate of a cell";
    Hidden as singles::hidden, "hidden", "hidden singles", "place a digit that has one place in a row, column or box";
    Pointing as locked::pointing, "pointing", "pointing candidates", "a box holds a digit in one line: clear the rest of the line";
    Claiming as locked::claiming, "claiming", "claiming candidates", "a line holds a digit in one box: clear the rest of the box";
    CommonPeers, "common-peers", "common peers", "a cell sees all the places of a digit in some unit: it cannot hold that digit";
    Leftovers, "leftovers", "leftovers", "in a jigsaw, the cells by which some regions stick out of some lines hold the same digits as the gaps that they leave";
    Bounds, "bounds", "bounds on sums", "remove a candidate with which a sum would be too large or too small, whatever the other cells hold";
    Combinations, "combinations", "combinations", "remove a candidate that is in no set of digits that makes a cage's sum";
    Permutations, "permutations", "permutations", "remove a candidate that is in no way of filling its cage";
    Required, "required", "required digits", "a digit is in every set that makes a cage's sum: clear it from the cells that see all its places there";
    Innies, "innies", "innies and outies", "before the search, find more sums from the total of whole rows, columns and boxes: the rule of 45";
    NakedPair as subsets::naked::<S, 2>, "naked-pair", "naked pairs", "two cells of a row, column or box hold only two digits: clear those from its other cells";
    NakedTriple as subsets::naked::<S, 3>, "naked-triple", "naked triples", "up to three cells of a row, column or box hold only as many digits: clear those from its other cells";
    HiddenPair as subsets::hidden::<S, 2>, "hidden-pair", "hidden pairs", "two digits have only two places in a row, column or box: clear other digits from them";
    HiddenTriple as subsets::hidden::<S, 3>, "hidden-triple", "hidden triples", "up to three digits have only as many places in a row, column or box: clear other digits from them";
    XWing as subsets::fish::<S, 2>, "x-wing", "x-wings", "two lines hold a digit in only two crossing lines: clear the rest of those";
    Swordfish as subsets::fish::<S, 3>, "swordfish", "swordfish", "up to three lines hold a digit in only as many crossing lines: clear the rest of those";
    XyWing as xy_wing::xy_wing, "xy-wing", "xy-wings", "a cell {x,y} sees {x,z} and {y,z}: no cell that sees both of those holds z";
    Alldiff as alldiff::alldiff, "alldiff", "all-different checks", "remove a candidate with which its row, column or box cannot be completed";
    Probe as probe::probe, "probe", "probes", "remove one of two candidates if placing it makes singles fail";
    Lcv, "lcv", "least constraining values", "try first the digit that is a candidate of the fewest open peers";
}
