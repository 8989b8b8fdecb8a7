//! A classic puzzle's canonical form: the least line among its isomorphs, with blanks sorting first.
//!
//! It is built a row at a time, keeping every way that ties for the least rows so far. Columns that
//! have held only blanks are not yet told apart, so a sparse puzzle has few such ways.

use crate::grid::CELLS;

/// Only a puzzle whose givens clash has more ways than this that differ in nothing but their past.
const MANY_WAYS: usize = 50_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Way {
    is_transposed: bool,
    rows_used: u16,
    columns: [u8; 9],
    /// For each stack, how many of its first columns have held only blanks. Those may still swap,
    /// and so may stacks in which all three have.
    loose: [u8; 3],
    /// By digit, or 0 for one that has not come yet.
    labels: [u8; 10],
    labels_used: u8,
}

#[derive(Default)]
pub struct RowByRow {
    ways: Vec<Way>,
    /// Those that give `least` as the next row.
    next_ways: Vec<Way>,
    least: [u8; 9],
}

impl RowByRow {
    pub fn canonical(&mut self, cells: &[u8; CELLS]) -> [u8; CELLS] {
        let grids = [*cells, std::array::from_fn(|cell| cells[cell % 9 * 9 + cell / 9])];
        let start = |is_transposed| Way {
            is_transposed,
            rows_used: 0,
            columns: [0, 1, 2, 3, 4, 5, 6, 7, 8],
            loose: [3; 3],
            labels: [0; 10],
            labels_used: 0,
        };
        self.next_ways.clear();
        self.next_ways.extend([false, true].map(start));
        let mut canonical = [0; CELLS];
        for row in canonical.as_chunks_mut().0 {
            std::mem::swap(&mut self.ways, &mut self.next_ways);
            self.least = [u8::MAX; 9];
            for at in 0..self.ways.len() {
                let way = self.ways[at];
                for next in crate::grid::members(next_rows(way.rows_used)) {
                    let cells = &grids[usize::from(way.is_transposed)].as_chunks().0[next];
                    self.arrange(Way { rows_used: way.rows_used | 1 << next, ..way }, cells, 0);
                }
            }
            if self.next_ways.len() > MANY_WAYS {
                self.next_ways.sort_unstable();
                self.next_ways.dedup();
            }
            *row = self.least;
        }
        canonical
    }

    /// Tries each order of the loose stacks from `stack` on.
    fn arrange(&mut self, way: Way, cells: &[u8; 9], stack: usize) {
        if stack == 3 {
            return self.next_ways.push(way);
        }
        if way.loose[stack] < 3 {
            return self.arrange_stack(way, cells, stack, 0, 0);
        }
        let loose = (stack..3).take_while(|&other| way.loose[other] == 3);
        let givens = |other: usize| {
            way.columns[3 * other..][..3].iter().filter(|&&c| cells[usize::from(c)] != 0).count()
        };
        let fewest = loose.clone().map(givens).min().unwrap_or(0);
        let tied = loose.filter(|&other| givens(other) == fewest);
        for other in tied.take(if fewest == 0 { 1 } else { 3 }) {
            let mut swapped = way;
            (0..3).for_each(|k| swapped.columns.swap(3 * stack + k, 3 * other + k));
            self.arrange_stack(swapped, cells, stack, 0, 0);
        }
    }

    /// Tries each order of a stack's loose columns from `k` on. So many before `k` stay loose.
    fn arrange_stack(&mut self, mut way: Way, cells: &[u8; 9], stack: usize, k: usize, blanks: u8) {
        if k == 3 {
            way.loose[stack] = blanks;
            return self.arrange(way, cells, stack + 1);
        }
        let (at, is_loose) = (3 * stack + k, k < way.loose[stack].into());
        let choices = at..(3 * stack + usize::from(way.loose[stack])).max(at + 1);
        let digit_at = |other: usize| usize::from(cells[usize::from(way.columns[other])]);
        let blank = choices.clone().find(|&other| digit_at(other) == 0);
        for other in blank.map_or(choices, |blank| blank..blank + 1) {
            let (digit, mut next) = (digit_at(other), way);
            if digit != 0 && next.labels[digit] == 0 {
                next.labels_used += 1;
                next.labels[digit] = next.labels_used;
            }
            if next.labels[digit] < self.least[at] {
                self.least[at..].fill(u8::MAX);
                self.least[at] = next.labels[digit];
                self.next_ways.clear();
            }
            if next.labels[digit] == self.least[at] {
                next.columns.swap(at, other);
                self.arrange_stack(
                    next,
                    cells,
                    stack,
                    k + 1,
                    blanks + u8::from(is_loose && digit == 0),
                );
            }
        }
    }
}

/// The rest of a band that has been begun, or else any row of another.
fn next_rows(used: u16) -> u16 {
    let bands = [0b111, 0b111 << 3, 0b111 << 6];
    let begun = bands.into_iter().find(|&band| used & band != 0 && used & band != band);
    begun.unwrap_or(0x1ff) & !used
}
