//! A triad is the three cells where a line crosses a box. Nearly all pruning is said in triads.

use std::ops::{Add, BitAnd, BitOr};

use crate::simd::unroll;

/// A value for each of the six triads of a box.
#[derive(Clone, Copy)]
pub struct Triads<V> {
    pub rows: [V; 3],
    pub columns: [V; 3],
}

impl<V: Copy + Add<Output = V> + BitAnd<Output = V> + BitOr<Output = V>> Triads<V> {
    /// The digits that some cell of each triad has. `cells` is a box in reading order.
    #[inline(always)]
    pub fn union(cells: &[V; 9]) -> Self {
        Self {
            rows: unroll!([r in 3] => cells[3 * r] | cells[3 * r + 1] | cells[3 * r + 2]),
            columns: unroll!([c in 3] => cells[c] | cells[c + 3] | cells[c + 6]),
        }
    }

    /// The digits that two or more cells of each triad have.
    #[inline(always)]
    pub fn repeated(cells: &[V; 9]) -> Self {
        Self {
            rows: unroll!([r in 3] => majority([cells[3 * r], cells[3 * r + 1], cells[3 * r + 2]])),
            columns: unroll!([c in 3] => majority([cells[c], cells[c + 3], cells[c + 6]])),
        }
    }

    #[inline(always)]
    pub fn sum(cells: &[V; 9]) -> Self {
        Self {
            rows: unroll!([r in 3] => cells[3 * r] + cells[3 * r + 1] + cells[3 * r + 2]),
            columns: unroll!([c in 3] => cells[c] + cells[c + 3] + cells[c + 6]),
        }
    }

    /// For each triad, the two that lie beside it in the box.
    #[inline(always)]
    pub fn beside(&self) -> [Self; 2] {
        let [_, a, b] = unroll!([step in 3] => Self {
            rows: unroll!([r in 3] => self.rows[(r + step) % 3]),
            columns: unroll!([c in 3] => self.columns[(c + step) % 3]),
        });
        [a, b]
    }

    /// For each triad, the union of the two beside it.
    #[inline(always)]
    pub fn rest_of_box(&self) -> Self {
        let [a, b] = self.beside();
        each_triad!(|a, b| a | b)
    }

    /// The union of the two triads that cross at a cell of the box.
    #[inline(always)]
    pub fn at(&self, cell: usize) -> V {
        self.rows[cell / 3] | self.columns[cell % 3]
    }
}

/// The bits that at least two of three have.
#[inline(always)]
pub fn majority<V: Copy + BitAnd<Output = V> + BitOr<Output = V>>([a, b, c]: [V; 3]) -> V {
    (a & b) | (c & (a | b))
}

/// Works out an expression for each of the six triads: `each_triad!(|a, b| a & !b)`, where `a` and
/// `b` name `Triads` outside the expression and one triad's vector inside it.
macro_rules! each_triad {
    (|$($name:ident),+| $value:expr) => {
        $crate::board::Triads {
            rows: $crate::simd::unroll!([i in 3] => { $(let $name = $name.rows[i];)+ $value }),
            columns: $crate::simd::unroll!([i in 3] => { $(let $name = $name.columns[i];)+ $value }),
        }
    };
}
pub(crate) use each_triad;
