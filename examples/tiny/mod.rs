//! The small solver behind every example. It stands for yours, so it uses nothing of dokubench.

#[derive(Default)]
pub struct Search {
    pub solutions: u64,
    pub nodes: u64,
    pub guesses: u64,
    /// The first solution, as text.
    pub solution: Option<String>,
    /// The digits used in each row, column and box.
    used: [u16; 27],
}

/// `puzzle` has 81 characters. Anything but 1 to 9 is a blank.
pub fn solve(puzzle: &[u8], limit: u64) -> Search {
    let mut search = Search::default();
    let mut grid = puzzle.to_vec();
    let mut open = Vec::new();
    for (cell, &character) in puzzle.iter().enumerate() {
        if !matches!(character, b'1'..=b'9') {
            open.push(cell);
        } else if search.candidates(cell) & 1 << (character - b'1') == 0 {
            return Search { nodes: 1, ..search };
        } else {
            search.toggle(cell, 1 << (character - b'1'));
        }
    }
    search.visit(&mut grid, &mut open, limit);
    search
}

fn units(cell: usize) -> [usize; 3] {
    [cell / 9, 9 + cell % 9, 18 + cell / 27 * 3 + cell % 9 / 3]
}

impl Search {
    fn candidates(&self, cell: usize) -> u16 {
        units(cell).iter().fold(0x1ff, |digits, &unit| digits & !self.used[unit])
    }

    fn toggle(&mut self, cell: usize, digit: u16) {
        units(cell).iter().for_each(|&unit| self.used[unit] ^= digit);
    }

    fn visit(&mut self, grid: &mut [u8], open: &mut [usize], limit: u64) {
        self.nodes += 1;
        let Some(best) = (0..open.len()).min_by_key(|&at| self.candidates(open[at]).count_ones())
        else {
            self.solutions += 1;
            self.solution.get_or_insert_with(|| String::from_utf8_lossy(grid).into_owned());
            return;
        };
        open.swap(0, best);
        let cell = open[0];
        let mut untried = self.candidates(cell);
        while untried != 0 && self.solutions < limit {
            let digit = untried.trailing_zeros();
            untried &= untried - 1;
            self.guesses += u64::from(untried != 0);
            grid[cell] = b'1' + digit as u8;
            self.toggle(cell, 1 << digit);
            self.visit(grid, &mut open[1..], limit);
            self.toggle(cell, 1 << digit);
        }
        open.swap(0, best);
    }
}
