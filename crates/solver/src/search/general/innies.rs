//! The rule of 45: whole units have a known total, so the cells that their cages leave over have one too.

use crate::grid::{CellSet, Layout, cell_set};

/// Some whole units that do not overlap. It grows a unit at a time.
struct Area {
    /// By cage, how many of its cells lie within.
    counts: [u8; 256],
    /// Its cells that are in no summed cage that lies wholly within, and their total.
    innies: (CellSet, i32),
    /// The cells outside it of the cages that touch it, and their total if cages cover it.
    outies: (CellSet, i32),
    is_covered: bool,
}

/// The innies and outies of every area that have from 1 cell to as many as a unit.
#[inline(always)]
pub fn for_each_area_sum(layout: &Layout, mut found: impl FnMut(CellSet, i32)) {
    let side = layout.side;
    let cages: Vec<CellSet> = layout.cages.iter().map(|cage| cell_set(cage.cells())).collect();
    for first in 0..layout.unit_count() {
        let end = if first < 2 * side { (first / side + 1) * side } else { first + 1 };
        let mut area = Area {
            counts: [0; 256],
            innies: Default::default(),
            outies: Default::default(),
            is_covered: true,
        };
        for unit in first..end {
            area.add(layout, &cages, unit);
            for (set, total) in
                [Some(area.innies), area.is_covered.then_some(area.outies)].into_iter().flatten()
            {
                if (1..=side as u32).contains(&set.iter().map(|word| word.count_ones()).sum()) {
                    found(set, total);
                }
            }
        }
    }
}

impl Area {
    #[inline(always)]
    fn add(&mut self, layout: &Layout, cages: &[CellSet], unit: usize) {
        let unit_total = (layout.side * (layout.side + 1) / 2) as i32;
        self.innies.1 += unit_total;
        self.outies.1 -= unit_total;
        let toggle = |(set, total): &mut (CellSet, i32), cells: CellSet, change: i32| {
            set.iter_mut().zip(cells).for_each(|(word, cells)| *word ^= cells);
            *total += change;
        };
        for cell in layout.unit(unit).iter().map(|&cell| usize::from(cell)) {
            self.innies.0[cell / 64] ^= 1 << (cell % 64);
            self.outies.0[cell / 64] ^= 1 << (cell % 64);
            let Some(number) =
                layout.cage_number(cell).filter(|&number| layout.cages[number].sum != 0)
            else {
                self.is_covered = false;
                continue;
            };
            let cage = &layout.cages[number];
            self.counts[number] += 1;
            if self.counts[number] == 1 {
                toggle(&mut self.outies, cages[number], cage.sum.into());
            }
            if usize::from(self.counts[number]) == cage.cells().len() {
                toggle(&mut self.innies, cages[number], -i32::from(cage.sum));
            }
        }
    }
}
