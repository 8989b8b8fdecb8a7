//! The shape of the 9×9 grid, as constants for vector code. Cells are numbered in reading order.

pub const CELLS: usize = 81;

/// A set of digits has bit `d - 1` for digit `d`.
pub const ALL_DIGITS: u16 = 0x1ff;

/// The rows, then the columns, then the boxes, each with its cells in reading order.
pub const UNITS: [[u8; 9]; 27] = {
    let mut units = [[0; 9]; 27];
    let mut cell = 0;
    while cell < CELLS {
        let (row, column) = (cell / 9, cell % 9);
        units[row][column] = cell as u8;
        units[9 + column][row] = cell as u8;
        units[18 + box_of(cell)][row % 3 * 3 + column % 3] = cell as u8;
        cell += 1;
    }
    units
};

/// Each cell's row, column and box, as positions in `UNITS`.
pub const UNITS_OF: [[u8; 3]; CELLS] = {
    let mut units = [[0; 3]; CELLS];
    let mut cell = 0;
    while cell < CELLS {
        units[cell] = [(cell / 9) as u8, (9 + cell % 9) as u8, (18 + box_of(cell)) as u8];
        cell += 1;
    }
    units
};

/// The 20 cells that share a unit with each cell, as bits.
pub const PEER_SETS: [u128; CELLS] = {
    let mut sets = [0; CELLS];
    let mut pair = 0;
    while pair < CELLS * CELLS {
        let (a, b) = (pair / CELLS, pair % CELLS);
        if a != b && (a / 9 == b / 9 || a % 9 == b % 9 || box_of(a) == box_of(b)) {
            sets[a] |= 1 << b;
        }
        pair += 1;
    }
    sets
};

const fn box_of(cell: usize) -> usize {
    cell / 27 * 3 + cell % 9 / 3
}

/// The positions of a set's bits, ascending.
#[inline(always)]
pub fn members<T: Into<u128>>(set: T) -> impl Iterator<Item = usize> + Clone {
    let mut rest = set.into();
    std::iter::from_fn(move || {
        let lowest = (rest != 0).then(|| rest.trailing_zeros() as usize);
        // The mask tells the compiler that a narrow set stays narrow, and needs only one register.
        rest &= rest.wrapping_sub(1) & u128::MAX >> (128 - 8 * size_of::<T>());
        lowest
    })
}

/// Such as `r1c1` for cell 0.
pub fn cell_name(cell: usize, side: usize) -> String {
    format!("r{}c{}", cell / side + 1, cell % side + 1)
}
