//! Templates: the ways to give one digit a place in every unit. A set of cells is one number here.

use crate::grid::{Layout, members};
use crate::search::MAX_SIDE_FOR_TEMPLATES;

#[derive(Default)]
pub struct Templates {
    /// By digit, the places that the rule last left it. It would remove nothing from those again.
    settled: [u128; MAX_SIDE_FOR_TEMPLATES],
    /// The rest is the layout, once a puzzle has needed it. By cell, this has all cells but its peers.
    strangers: Vec<u128>,
    rows: Vec<u128>,
    extra_units: Vec<u128>,
}

impl Templates {
    /// Before another puzzle.
    pub fn forget(&mut self) {
        self.settled.fill(0);
        self.rows.clear();
    }

    /// Adds each cell and digit that is in no template.
    pub fn find(&mut self, grid: &[u32], layout: &Layout, removals: &mut Vec<(usize, usize)>) {
        if layout.side > MAX_SIDE_FOR_TEMPLATES {
            return;
        } else if self.rows.is_empty() {
            self.learn(layout);
        }
        let [open, by_digit @ ..] = cells_by_digit(grid);
        for (digit, &places) in by_digit[..layout.side].iter().enumerate() {
            if places == self.settled[digit] {
                continue;
            }
            let (mut rows, mut count) = ([0; MAX_SIDE_FOR_TEMPLATES], 0);
            for row in &self.rows {
                rows[count] = row & places & open;
                count += usize::from(rows[count] != 0);
            }
            let mut used = places & !open;
            for cell in members(places & open) {
                if used >> cell & 1 == 0 {
                    match self.complete(places & self.strangers[cell], &rows[..count]) {
                        Some(template) => used |= template,
                        None => removals.push((cell, digit)),
                    }
                }
            }
            self.settled[digit] = used;
        }
    }

    fn learn(&mut self, layout: &Layout) {
        let number =
            |words: &[u64]| words.iter().rev().fold(0, |set, &word| set << 64 | u128::from(word));
        let unit = |unit| number(layout.unit_set(unit));
        self.rows.extend((0..layout.side).map(unit));
        self.extra_units = (3 * layout.side..layout.unit_count()).map(unit).collect();
        self.strangers.clear();
        self.strangers.extend((0..layout.cells()).map(|cell| !number(layout.peer_set(cell))));
    }

    /// A template within `places`, which has one place in each row but these.
    fn complete(&self, places: u128, rows: &[u128]) -> Option<u128> {
        let [row, later @ ..] = rows else {
            // With a place in each row, and no two of them peers, only an extra unit can have none.
            return self.extra_units.iter().all(|unit| unit & places != 0).then_some(places);
        };
        members(places & row).find_map(|cell| {
            let places = places & self.strangers[cell];
            let is_possible = later.iter().fold(true, |all, row| all & (row & places != 0));
            if is_possible { self.complete(places, later) } else { None }
        })
    }
}

/// The open cells, and then those that have each digit.
fn cells_by_digit(grid: &[u32]) -> [u128; 1 + MAX_SIDE_FOR_TEMPLATES] {
    let mut all = [0; 1 + MAX_SIDE_FOR_TEMPLATES];
    for (chunk, cells) in grid.chunks(16).enumerate() {
        // In this form the compiler does all the digits of a cell at once.
        let mut sets = [0u16; 16];
        for (at, &digits) in cells.iter().enumerate() {
            let flags = (digits as u16) << 1 | u16::from(!digits.is_power_of_two());
            (0..16).for_each(|flag| sets[flag] |= if flags & 1 << flag == 0 { 0 } else { 1 << at });
        }
        all.iter_mut().zip(sets).for_each(|(all, set)| *all |= u128::from(set) << (16 * chunk));
    }
    all
}
