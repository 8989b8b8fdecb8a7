//! The table of rules, and their forms for the 9×9 vector board.
//!
//! There, a rule makes one pass over all cells; `propagate` repeats the passes until nothing changes. A
//! rule with no such form makes a variant use the general search, unless it is one of those in `deep`.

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
pub use set::{MAX_SIDE_FOR_TEMPLATES, RuleSet};

use super::state::Pruned;
use crate::board::Board;
use crate::simd::out_of_line;

macro_rules! rules {
    ($($rule:ident $(as $function:path)?, $word:expr, $phrase:expr, $summary:expr;)*) => {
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
// `naked-pair` to `double-trial` need `singles`, and only ever see a board on which it has nothing left to do.
macro_rules! table { ($($braid:ident $length:literal)*) => { rules! {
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
    NakedQuad as subsets::naked::<S, 4>, "naked-quad", "naked quads", "up to four cells of a row, column or box hold only as many digits: clear those from its other cells";
    HiddenPair as subsets::hidden::<S, 2>, "hidden-pair", "hidden pairs", "two digits have only two places in a row, column or box: clear other digits from them";
    HiddenTriple as subsets::hidden::<S, 3>, "hidden-triple", "hidden triples", "up to three digits have only as many places in a row, column or box: clear other digits from them";
    HiddenQuad as subsets::hidden::<S, 4>, "hidden-quad", "hidden quads", "up to four digits have only as many places in a row, column or box: clear other digits from them";
    XWing as subsets::fish::<S, 2>, "x-wing", "x-wings", "two lines hold a digit in only two crossing lines: clear the rest of those";
    Swordfish as subsets::fish::<S, 3>, "swordfish", "swordfish", "up to three lines hold a digit in only as many crossing lines: clear the rest of those";
    Jellyfish as subsets::fish::<S, 4>, "jellyfish", "jellyfish", "up to four lines hold a digit in only as many crossing lines: clear the rest of those";
    XyWing as xy_wing::xy_wing, "xy-wing", "xy-wings", "a cell {x,y} sees {x,z} and {y,z}: no cell that sees both of those holds z";
    Templates, "templates", "templates", "remove a candidate that is in no way of giving its digit a place in every row, column and box; for sides up to 9";
    Chains, "chains", "chains", "remove a candidate that forces one that clashes with it, through cells and digits that have just two options";
    Alldiff as alldiff::alldiff, "alldiff", "all-different checks", "remove a candidate with which its row, column or box cannot be completed";
    Probe as probe::probe, "probe", "probes", "remove one of two candidates if placing it makes singles fail";
    $($braid, concat!("braid-", $length), concat!("braids up to length ", $length), concat!("remove a candidate if it and the singles after it, ", $length, " at most in all, can leave a cell or a digit with no option");)*
    Trial, "trial", "trials", "remove any candidate if placing it makes singles fail";
    DoubleTrial, "double-trial", "double trials", "remove any candidate if placing it makes singles and trials fail";
    Lcv, "lcv", "least constraining values", "try first the digit that is a candidate of the fewest open peers";
} } }

table!(
    Braid2 2 Braid3 3 Braid4 4 Braid5 5 Braid6 6 Braid7 7 Braid8 8 Braid9 9 Braid10 10 Braid11 11
    Braid12 12 Braid13 13 Braid14 14 Braid15 15 Braid16 16 Braid17 17 Braid18 18 Braid19 19 Braid20 20 Braid21 21
    Braid22 22 Braid23 23 Braid24 24 Braid25 25 Braid26 26 Braid27 27 Braid28 28 Braid29 29 Braid30 30
);

impl Rule {
    /// The N of `braid-N`.
    pub fn braid_length(self) -> Option<usize> {
        let is_braid = (Self::Braid2..=Self::Braid30).contains(&self);
        is_braid.then(|| self as usize - Self::Braid2 as usize + 2)
    }
}
