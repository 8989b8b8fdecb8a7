//! A limit on the total of several pieces. A sum of several pieces is two of these.
//!
//! Digits count from 0 here, and in a *mirrored* piece they count down from the top, which turns its greatest total into a least.

use super::pieces::{LACKS, Options, Piece};
use crate::grid::members;

#[derive(Clone, Copy)]
struct Term {
    piece: usize,
    is_mirrored: bool,
}

pub struct Bound {
    terms: Vec<Term>,
    most: i32,
}

/// The digits with which a piece makes its least total: those that it must have, and the lowest of the open ones.
struct Least {
    needed: u32,
    chosen: u32,
    /// The open digits that are not chosen.
    others: u32,
}

/// Options that would take the total past the bound.
struct Excess {
    options: Options,
    /// The digit that they would replace, or be replaced by.
    pivot: i32,
    /// The least by which one of them would raise the total.
    rise: i32,
}

impl Bound {
    /// The pieces that are added, less those that are taken, make at most `total`.
    pub fn new(added: &[usize], taken: &[usize], total: i32, pieces: &[Piece]) -> Self {
        let term = |&piece: &usize| Term { piece, is_mirrored: taken.contains(&piece) };
        let terms = Vec::from_iter(added.iter().chain(taken).map(term));
        let shift = |term: &Term| {
            pieces[term.piece].size as i32 * if term.is_mirrored { LACKS as i32 } else { -1 }
        };
        Self { most: total + terms.iter().map(shift).sum::<i32>(), terms }
    }

    /// Gives a piece, with the options of it that are ruled out, or with none for a conflict. `note` gets each piece
    /// with its options that are to blame. Every piece must have passed its own check.
    pub fn check(
        &self,
        pieces: &[Piece],
        [now, root]: [&[Options]; 2],
        mut note: impl FnMut(usize, Options),
    ) -> Option<(usize, Options)> {
        let least = |term: &Term| Least::of(pieces[term.piece].size, term.view(now[term.piece]));
        let slack = self.most - self.terms.iter().map(|term| least(term).total()).sum::<i32>();
        let found = match slack {
            ..0 => None,
            15.. => return None,
            _ => Some(self.terms.iter().find_map(|term| Some((term, least(term).excess(slack)?)))?),
        };
        // A digit that is gone below a piece's pivot, or needed above it, adds its distance from there to the least total.
        // So those that add less than can be spared are no part of the reason.
        let mut spare = found.as_ref().map_or(0, |(_, excess)| excess.rise) - slack - 1;
        for term in &self.terms {
            let pivot = match &found {
                Some((own, excess)) if own.piece == term.piece => excess.pivot,
                _ => least(term).pivot(),
            };
            let gone = term.view(root[term.piece] & !now[term.piece]);
            let mut because = gone & (((1 << pivot) - 1) | !1 << pivot << LACKS);
            for option in members(because) {
                let distance = (pivot - (option % LACKS) as i32).abs();
                if distance <= spare {
                    (spare, because) = (spare - distance, because ^ 1 << option);
                }
            }
            note(term.piece, term.view(because));
        }
        Some(found.map_or((0, 0), |(term, excess)| (term.piece, term.view(excess.options))))
    }
}

impl Term {
    /// It is its own inverse.
    #[inline(always)]
    fn view(self, options: Options) -> Options {
        if self.is_mirrored { options.reverse_bits().rotate_left(LACKS as u32) } else { options }
    }
}

impl Least {
    #[inline(always)]
    fn of(size: u32, left: Options) -> Self {
        let (needed, open) = (!left >> LACKS, left & left >> LACKS);
        let others = (needed.count_ones()..size).fold(open, |rest, _| rest & rest.wrapping_sub(1));
        Self { needed, chosen: open ^ others, others }
    }

    #[inline(always)]
    fn total(&self) -> i32 {
        members(self.needed | self.chosen).sum::<usize>() as i32
    }

    /// No chosen digit lies above it, and no other open digit below it.
    fn pivot(&self) -> i32 {
        (if self.chosen == 0 { self.needed } else { self.chosen }).ilog2() as i32
    }

    /// The digits that are too high to replace the top chosen one, or else those too low to be replaced by the next.
    #[inline(always)]
    fn excess(&self, slack: i32) -> Option<Excess> {
        let (top, next) =
            (self.chosen.checked_ilog2()? as i32, self.others.trailing_zeros() as i32);
        let too_high = self.others & !1 << (top + slack);
        if too_high != 0 {
            let rise = too_high.trailing_zeros() as i32 - top;
            return Some(Excess { options: too_high, pivot: top, rise });
        }
        let too_low = self.chosen & !(!0 << (next - slack).max(0));
        let rise = next - too_low.checked_ilog2()? as i32;
        Some(Excess { options: too_low << LACKS, pivot: next, rise })
    }
}
