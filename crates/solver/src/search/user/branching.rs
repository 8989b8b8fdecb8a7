//! A branching of the user's own, and the check of what it gives.

use crate::grid::{Layout, Symbols, cell_name, members};
use crate::tracker::{Halt, Tracker};

pub trait Branch {
    /// Adds cells, each with a digit from 0, in the order to try them. Singles have stalled, so a
    /// cell is open if it has more than one candidate, and there is such a cell.
    fn branch(
        &mut self,
        candidates: &[u32],
        layout: &Layout,
        alternatives: &mut Vec<(usize, usize)>,
    );
}

pub struct UserBranching {
    function: Box<dyn Branch>,
    grid: Vec<u32>,
    latest: Vec<(usize, usize)>,
    /// The untried alternatives of all the nodes on the way here. The next is last.
    untried: Vec<(usize, usize)>,
}

impl UserBranching {
    pub fn new(function: Box<dyn Branch>) -> Self {
        Self { function, grid: Vec::new(), latest: Vec::new(), untried: Vec::new() }
    }

    /// Forgets what an earlier search left untried.
    pub(crate) fn clear(&mut self) {
        self.untried.clear();
    }

    /// Where the search puts each cell's candidates before `choose`.
    pub(crate) fn grid(&mut self) -> &mut Vec<u32> {
        &mut self.grid
    }

    /// How many alternatives there are, or `None` if the grid is solved. Wrong ones end the search.
    pub(crate) fn choose(
        &mut self,
        layout: &Layout,
        has_lcv: bool,
        tracker: &mut Tracker,
    ) -> Result<Option<usize>, Halt> {
        let Self { function, grid, latest, untried } = self;
        if grid.iter().fold(0, |any, set| any | set & set.wrapping_sub(1)) == 0 {
            return Ok(None);
        }
        latest.clear();
        function.branch(grid, layout, latest);
        if fault_in_alternatives(latest, grid, layout).is_some() {
            return Err(tracker.give_up());
        }
        if has_lcv {
            latest.sort_by_key(|&(cell, digit)| {
                let peers = layout.peers(cell).iter();
                peers.filter(|&&peer| grid[usize::from(peer)] >> digit & 1 == 1).count()
            });
        }
        untried.extend(latest.iter().rev());
        Ok(Some(latest.len()))
    }

    pub(crate) fn take(&mut self) -> (usize, usize) {
        self.untried.pop().unwrap_or_default()
    }
}

/// What is wrong with them, unless they are all the candidates of an open cell, or all the places of an
/// unplaced digit in a unit.
pub fn fault_in_alternatives(
    alternatives: &[(usize, usize)],
    grid: &[u32],
    layout: &Layout,
) -> Option<String> {
    let (side, count) = (layout.side, alternatives.len());
    let name = |&(cell, digit): &(usize, usize)| {
        format!("{} in {}", Symbols::PLAIN.text(&[digit as u8 + 1]), cell_name(cell, side))
    };
    if !(1..=side).contains(&count) {
        return Some(format!("gave {} alternatives", if count == 0 { "no" } else { "too many" }));
    }
    for (at, each @ &(cell, digit)) in alternatives.iter().enumerate() {
        if cell >= grid.len() || digit >= side {
            return Some("gave an alternative that lies outside the grid".to_owned());
        } else if grid[cell] >> digit & 1 == 0 {
            return Some(format!("gave {}, which is no candidate", name(each)));
        } else if grid[cell].is_power_of_two() {
            return Some(format!("gave {}, which is placed already", name(each)));
        } else if alternatives[..at].contains(each) {
            return Some(format!("gave {} twice", name(each)));
        }
    }
    let (cell, digit) = alternatives[0];
    let of_cell = members(grid[cell]).map(|digit| (cell, digit));
    let in_unit = |unit: u8| {
        let cells = layout.unit(unit.into()).iter().map(|&cell| usize::from(cell));
        cells.filter(|&cell| grid[cell] >> digit & 1 == 1).map(|cell| (cell, digit))
    };
    let is_whole = are_same(of_cell, alternatives)
        || layout.all_homes(cell).any(|home| are_same(in_unit(home.unit), alternatives));
    (!is_whole).then(|| {
        format!(
            "gave {}: neither all the candidates of a cell, nor all the places of a digit in a unit",
            Vec::from_iter(alternatives.iter().map(name)).join(", ")
        )
    })
}

fn are_same(options: impl Iterator<Item = (usize, usize)> + Clone, all: &[(usize, usize)]) -> bool {
    options.clone().count() == all.len() && options.into_iter().all(|option| all.contains(&option))
}
