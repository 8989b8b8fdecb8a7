//! What the cages and the rule of 45 rule out, and why.

use super::areas;
use super::bounds::Bound;
use super::formula::{Formula, Literal};
use super::pieces::{MAX_PIECES, Options, Piece};
use super::trail::{Reason, Trail};
use crate::grid::{CellSet, Layout, members};

/// A sum of several pieces rarely prunes if it has more pieces or cells than these.
const MAX_TERMS: usize = 4;
const MAX_LOOSE_CELLS: u32 = 8;
const MAX_BOUNDS: usize = 128;

#[derive(Default)]
pub struct Sums {
    pub pieces: Vec<Piece>,
    bounds: Vec<Bound>,
    /// By piece, the bounds that it is in.
    bounds_of: Vec<u128>,
    /// The bounds in which a piece has changed.
    pending: u128,
    /// By variable, the false literals for which a sum gave it its value. One more entry is for a conflict.
    pub causes: Vec<Vec<Literal>>,
    latest_causes: Vec<Literal>,
}

impl Sums {
    pub fn build(&mut self, formula: &mut Formula, layout: &Layout, cells: &[u32]) {
        self.pieces.clear();
        self.bounds.clear();
        self.pending = 0;
        if layout.cages.is_empty() {
            return;
        }
        self.bounds_of = vec![0; MAX_PIECES];
        for cage in areas::of_cages(layout) {
            let open = cage.of_open_cells(cells);
            let piece = self.piece(open.added, formula, layout);
            if cage.total != 0 {
                self.pieces[piece].set_total(layout.side, open.total);
            }
        }
        for sum in areas::of_areas(layout, cells) {
            let [added, taken] = [sum.added, sum.taken].map(|cells| areas::pieces(layout, cells));
            let count = added.len() + taken.len();
            if self.pieces.len() + MAX_TERMS > MAX_PIECES || !formula.has_room() {
                break;
            } else if count <= 1 {
                let piece = self.piece(sum.added, formula, layout);
                self.pieces[piece].set_total(layout.side, sum.total);
            } else if count <= MAX_TERMS
                && sum.size() <= MAX_LOOSE_CELLS
                && self.bounds.len() < MAX_BOUNDS
            {
                let [added, taken] = [added, taken].map(|all| {
                    Vec::from_iter(all.into_iter().map(|cells| self.piece(cells, formula, layout)))
                });
                self.add_bound(&added, &taken, sum.total);
                self.add_bound(&taken, &added, -sum.total);
            }
        }
        self.causes.resize(self.causes.len().max(formula.variables + 1), Vec::new());
    }

    /// Finds it, or makes it.
    fn piece(&mut self, cells: CellSet, formula: &mut Formula, layout: &Layout) -> usize {
        self.pieces.iter().position(|piece| piece.cells == cells).unwrap_or_else(|| {
            self.pieces.push(Piece::new(cells, self.pieces.len(), formula, layout));
            self.pieces.len() - 1
        })
    }

    fn add_bound(&mut self, added: &[usize], taken: &[usize], most: i32) {
        added
            .iter()
            .chain(taken)
            .for_each(|&piece| self.bounds_of[piece] |= 1 << self.bounds.len());
        self.bounds.push(Bound::new(added, taken, most, &self.pieces));
    }

    /// Makes one deduction. False if there is none. An error is a conflict.
    #[inline(never)]
    pub fn propagate(&mut self, trail: &mut Trail) -> Result<bool, Reason> {
        let Some((piece, ruled_out)) = self.next_deduction(trail) else { return Ok(false) };
        let literals = members(ruled_out).map(|option| self.pieces[piece].literals[option]);
        let owner = literals.clone().next().map_or(trail.formula.variables, Literal::variable);
        std::mem::swap(&mut self.causes[owner], &mut self.latest_causes);
        let reason = Reason::Sum(owner as u16);
        for literal in literals {
            // If an earlier one has settled it, the piece is checked again.
            if !trail.is_true(literal) && !trail.is_true(!literal) {
                trail.imply(!literal, reason);
            }
        }
        if ruled_out == 0 { Err(reason) } else { Ok(true) }
    }

    /// A piece, and the options of it that are ruled out. It leaves the reason in `latest_causes`.
    fn next_deduction(&mut self, trail: &mut Trail) -> Option<(usize, Options)> {
        let Self { pieces, bounds, bounds_of, pending, latest_causes, .. } = self;
        latest_causes.clear();
        let mut note = |piece: usize, because: Options| {
            latest_causes.extend(members(because).map(|option| pieces[piece].literals[option]));
        };
        while let Some(piece) = trail.next_changed_piece() {
            *pending |= bounds_of[piece];
            let [now, root] = trail.options();
            if let Some(finding) = pieces[piece].check(now[piece], root[piece]) {
                note(piece, finding.because & root[piece]);
                return Some((piece, finding.ruled_out));
            }
        }
        members(*pending).find_map(|bound| {
            *pending ^= 1 << bound;
            bounds[bound].check(pieces, trail.options(), &mut note)
        })
    }
}
