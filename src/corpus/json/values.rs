//! Puzzles in JSON values: a string of 81 cells, 81 cells in an array, or nine rows in an array.
//! They may stand in arrays at any depth, or under a key of an object.

use crate::corpus::collector::{Claim, Collector, StatedCount};
use crate::corpus::columns::{self, Holds};
use crate::corpus::diagnose;
use crate::corpus::text::grid_in_field;
use crate::grid::{CELLS, Puzzle, cell_value};

/// What a finished value amounts to.
pub enum Value {
    Number(u64),
    /// `null`, or a string of one cell or none.
    Cell(u8),
    /// Too few cells to be a puzzle. It may be a row.
    Cells(Vec<u8>),
    Grid(Puzzle),
    Damaged(String),
    /// A container whose puzzles have been harvested already.
    Harvested,
    Other,
}

/// An array with more numbers than this is other data.
const MOST_CELLS: usize = 1000;
/// No record has more grids than this: an object with more is a list of puzzles by name.
const MOST_FIELDS: usize = 16;

pub fn of_text(text: &str) -> Value {
    let cells = text.bytes().filter(|&byte| byte != b' ').map(cell_value);
    match (grid_in_field(text), cells.take(CELLS).collect::<Option<Vec<u8>>>()) {
        (Some(grid), _) => Value::Grid(grid),
        _ if diagnose::is_suspect(text) => Value::Damaged(diagnose::cause(text, 0)),
        (_, Some(cells)) if cells.len() <= 1 => Value::Cell(cells.first().copied().unwrap_or(0)),
        (_, Some(cells)) => Value::Cells(cells),
        _ => Value::Other,
    }
}

pub fn of_word(word: &str) -> Value {
    match word.strip_suffix(".0").unwrap_or(word).parse() {
        Ok(number) => Value::Number(number),
        _ if word == "null" => Value::Cell(0),
        _ if word.len() == CELLS || diagnose::is_suspect(word) => of_text(word),
        _ => Value::Other,
    }
}

impl Value {
    /// Harvests a value that is an item of a list.
    pub fn stand_alone(self, line: u64, collector: &mut Collector) {
        match self {
            Self::Grid(grid) => collector.lone_grid(line, grid),
            Self::Damaged(cause) => collector.damaged(line, cause),
            _ => {}
        }
    }

    fn holds(&self) -> Holds {
        match self {
            Self::Grid(grid) if grid.is_full() => Holds::FullGrid,
            Self::Grid(_) | Self::Damaged(_) => Holds::Puzzle,
            _ => Holds::Other,
        }
    }

    fn into_puzzle(self) -> Result<Puzzle, String> {
        match self {
            Self::Grid(grid) => Ok(grid),
            Self::Damaged(cause) => Err(cause),
            Self::Cells(cells) => Err(wrong_count(&cells)),
            _ => Err("this holds no puzzle, where one belongs".into()),
        }
    }
}

fn wrong_count(cells: &[u8]) -> String {
    diagnose::wrong_count(cells.len(), cells.iter().copied().max().unwrap_or(0))
}

/// An array or object that is still open.
#[derive(Default)]
pub struct Container {
    pub is_object: bool,
    pub line: u64,
    pub key: String,
    /// It lies under a key such as `solutions`, so its lists are not of puzzles.
    is_answer: bool,
    has_puzzles: bool,
    /// An object's fields that matter, with their lines.
    fields: Vec<(String, Value, u64)>,
    /// An array's cells, and the length of each row if they came in rows.
    cells: Vec<u8>,
    rows: Vec<usize>,
    /// How many of an array's items are neither.
    strays: usize,
}

impl Container {
    pub fn new(is_object: bool, line: u64, parent: Option<&Self>, column: Option<&str>) -> Self {
        let is_answer = parent.is_some_and(|parent| {
            let is_wanted = column.is_some_and(|column| columns::is_named(&parent.key, column));
            parent.is_answer || (columns::names_answer(&parent.key) && !is_wanted)
        });
        Self { is_object, line, is_answer, ..Self::default() }
    }

    pub fn add(&mut self, value: Value, line: u64, collector: &mut Collector) {
        match value {
            Value::Harvested => self.has_puzzles = true,
            _ if self.is_object => self.add_field(value, line, collector),
            Value::Grid(_) | Value::Damaged(_) if !self.is_answer => {
                self.has_puzzles = true;
                value.stand_alone(line, collector);
            }
            Value::Cells(cells) if self.has_puzzles && cells.len() > 9 => {
                collector.damaged(line, wrong_count(&cells));
            }
            _ if self.cells.len() > MOST_CELLS => self.strays += 1,
            Value::Number(number) => self.cells.push(number.min(99) as u8),
            Value::Cell(cell) => self.cells.push(cell),
            Value::Cells(cells) => {
                self.rows.push(cells.len());
                self.cells.extend(cells);
            }
            _ => self.strays += 1,
        }
    }

    fn add_field(&mut self, value: Value, line: u64, collector: &mut Collector) {
        let key = crate::words::excerpt(&self.key);
        let is_named = columns::puzzle_rank(&key) == columns::CERTAIN || columns::names_count(&key);
        if value.holds() != Holds::Other || is_named {
            self.fields.push((key, value, line));
        }
        if self.fields.len() > MOST_FIELDS && !self.is_answer {
            self.has_puzzles = true;
            self.fields.drain(..).for_each(|(_, value, line)| value.stand_alone(line, collector));
        }
        self.fields.truncate(MOST_FIELDS);
    }

    pub fn close(self, column: Option<&str>, collector: &mut Collector) -> Value {
        match (self.is_object, self.has_puzzles) {
            (true, _) if self.is_answer => Value::Other,
            (true, false) => self.close_record(column, collector),
            (false, false) => self.close_array(),
            (_, true) => {
                if let Some(&length) = self.rows.iter().find(|&&length| length > 9) {
                    collector.damaged(self.line, diagnose::wrong_count(length, 9));
                }
                let puzzles =
                    self.fields.into_iter().filter(|(key, ..)| !columns::names_answer(key));
                puzzles.for_each(|(_, value, line)| value.stand_alone(line, collector));
                Value::Harvested
            }
        }
    }

    fn close_array(self) -> Value {
        let Self { cells, rows, strays, .. } = self;
        let is_row_or_less = rows.is_empty() && cells.len() < 24;
        if is_row_or_less && strays == 0 && !cells.is_empty() {
            return Value::Cells(cells);
        }
        if cells.len() < 16 || cells.len() > MOST_CELLS || is_row_or_less {
            return Value::Other;
        }
        let odd_row = rows.iter().find(|&&length| length != 9);
        match (<[u8; CELLS]>::try_from(&cells[..]), odd_row) {
            (Ok(grid), None) if strays == 0 && grid.iter().all(|&cell| cell <= 9) => {
                Value::Grid(Puzzle(grid))
            }
            // Large numbers in an array that is not a grid's size are ids, times or the like.
            (Err(_), _) if cells.iter().any(|&cell| cell > 25) => Value::Other,
            (Ok(_), None) => {
                Value::Damaged("an item of the grid is no cell: a cell is 0 to 9 or null".into())
            }
            (_, Some(length)) if rows.len() == 9 => {
                Value::Damaged(format!("a row of {length} cells where 9 are needed"))
            }
            _ => Value::Damaged(wrong_count(&cells)),
        }
    }

    fn close_record(mut self, column: Option<&str>, collector: &mut Collector) -> Value {
        let names: Vec<_> =
            self.fields.iter().map(|(key, value, _)| (key.as_str(), value.holds())).collect();
        // A record with nothing like a grid is damaged only if a key promises a puzzle.
        let promised = || {
            self.fields.iter().position(|(key, value, _)| {
                let is_tally = matches!(value, Value::Number(_)) || key.ends_with('s');
                columns::puzzle_rank(key) == columns::CERTAIN && !is_tally
            })
        };
        let chosen = match columns::choose(&names, column) {
            Ok(chosen) => chosen.or_else(promised),
            Err(cause) => {
                collector.unreadable(self.line, cause);
                return Value::Harvested;
            }
        };
        let Some(chosen) = chosen else {
            if names.iter().any(|&(_, holds)| holds != Holds::Other) {
                collector.damaged(self.line, "this record has an answer, but no puzzle");
            }
            return Value::Other;
        };
        let answer =
            columns::answer_beside(&names, chosen).and_then(|at| match self.fields[at].1 {
                Value::Grid(grid) => Some(grid),
                Value::Damaged(_) => Some(Puzzle::EMPTY),
                _ => None,
            });
        let count = self.fields.iter().find_map(|(key, value, _)| match value {
            Value::Number(count) if columns::names_count(key) => Some(StatedCount::Exactly(*count)),
            _ => None,
        });
        let (_, value, line) = self.fields.swap_remove(chosen);
        match value.into_puzzle() {
            Ok(puzzle) => collector
                .puzzle(puzzle, Claim { count, ..answer.map(Claim::answer).unwrap_or_default() }),
            Err(cause) => collector.damaged(line, cause),
        }
        Value::Harvested
    }
}
