//! Puzzles in the values of JSON or XML: a string of cells, an array of cells, or an array of rows.
//! They may stand in arrays at any depth, or under a key of an object.

use solver::grid::{LARGEST_SIDE, Part, Puzzle};

use super::collector::Collector;
use super::columns::{self, Holds};
use super::notation::{EMPTY, Notation, mark_of_number, number_of};
use super::parts::{Named, Tree, is_map_under};
use super::text::grid_in_field;
use super::{Fields, Metadata, StatedCount, diagnose};
use crate::words::excerpt;

/// What a finished value amounts to.
pub enum Value {
    Number(u64),
    /// The mark of `null`, `-1`, or a string of one cell or none.
    Cell(u8),
    /// Too few marks to be a puzzle. It may be a row.
    Cells(Vec<u8>),
    Grid(Puzzle),
    Damaged(String),
    /// A container whose puzzles have been collected already.
    Collected,
    /// The start of a string that is none of the above.
    Text(String),
    /// It lies under a key that names a part, or an answer to be scored.
    Raw(Tree),
    /// An object with parts and no grid, which belong to the object around it.
    Parts(Vec<(Named, Tree)>),
    Other,
}

pub const DEEPEST_NESTING: usize = 64;
/// An array with more numbers than this is other data.
const MAX_CELLS: usize = 1000;
/// No record has more grids than this: an object with more is a list of puzzles by name.
const MAX_FIELDS: usize = 16;
const MAX_PLAIN: usize = 100;

pub fn of_text(text: &str, notation: &Notation) -> Value {
    let text = &*notation.narrowed(text);
    if let Some(grid) = grid_in_field(text, notation) {
        return Value::Grid(grid);
    }
    if notation.is_suspect(text) {
        return Value::Damaged(notation.cause(text, 0));
    }
    let cells = text.chars().filter(|&c| c != ' ').take(notation.kind.cells());
    let marks = cells.map(|c| notation.is_cell(c).then_some(c as u8)).collect::<Option<Vec<u8>>>();
    let numbers =
        text.split_whitespace().map(|token| notation.mark(token)).collect::<Option<Vec<u8>>>();
    // Where letters are symbols, names can be made of them.
    let is_word =
        |marks: &[u8]| marks.iter().all(u8::is_ascii_alphabetic) && marks.len() != notation.side();
    let quoted = || excerpt(&text.replace(['\r', '\n'], " "));
    match numbers.or(marks) {
        Some(marks) if marks.len() <= 1 => Value::Cell(marks.first().copied().unwrap_or(EMPTY)),
        Some(marks) if marks.len() > 2 * notation.side() && text.trim().contains('\n') => {
            Value::Damaged(format!("{}, in the text `{}`", notation.wrong_count(&marks), quoted()))
        }
        Some(marks) if !is_word(&marks) => Value::Cells(marks),
        _ => Value::Text(quoted()),
    }
}

/// Whether some values under the names of parts really are parts.
fn constrains(parts: &[(Named, Tree)], notation: &Notation) -> bool {
    !parts.is_empty()
        && Named::add_all(Puzzle::empty(notation.kind), parts)
            .map_or(true, |empty| empty.has_parts())
}

pub fn of_word(word: &str, notation: &Notation) -> Value {
    match word.strip_suffix(".0").unwrap_or(word) {
        "null" | "-1" | "NaN" | "nan" => Value::Cell(EMPTY),
        whole => match whole.parse() {
            Ok(number) => Value::Number(number),
            _ if notation.is_grid_length(word.len()) || notation.is_suspect(word) => {
                of_text(word, notation)
            }
            _ => Value::Other,
        },
    }
}

impl Value {
    /// Collects a value that is an item of a list.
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

    fn into_puzzle(self, notation: &Notation) -> Result<Puzzle, String> {
        match self {
            Self::Grid(grid) => Ok(grid),
            Self::Damaged(cause) => Err(cause),
            Self::Cells(cells) => Err(notation.wrong_count(&cells)),
            Self::Text(text) => {
                Err(format!("this holds no puzzle, where one belongs, but the text `{text}`"))
            }
            _ => Err("this holds no puzzle, where one belongs".into()),
        }
    }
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
    /// Some of those puzzles lay under a key such as `puzzle`.
    has_named_puzzles: bool,
    /// Set if it is a column of a data frame, which shows when its first key is `0`.
    is_column: bool,
    as_column: Column,
    /// Set if it will be a `Value::Raw`. It then keeps its items as they are.
    as_raw: Option<Tree>,
    is_in_object: bool,
    /// An object's keys that name parts, with their values.
    parts: Vec<(Named, Tree)>,
    /// An object's fields that matter, with their lines.
    fields: Vec<(String, Value, u64)>,
    /// Its keys that have plain values, and those as text.
    plain_keys: Vec<String>,
    plain_values: Vec<String>,
    /// An array's marks, and the length of each row if they came in rows.
    cells: Vec<u8>,
    rows: Vec<usize>,
    /// How many of an array's items are neither, or of an object's fields do not matter.
    strays: usize,
}

/// What the grids of a container would be, if it were a column of a data frame.
#[derive(Clone, Copy, Default, PartialEq)]
enum Column {
    #[default]
    Puzzles,
    /// `--column` names another.
    Unwanted,
    /// An earlier column has puzzles too, and only one of the two is named for them.
    InDoubt,
}

impl Container {
    pub fn new(
        is_object: bool,
        line: u64,
        parent: Option<&Self>,
        column: Option<&str>,
        notation: &Notation,
    ) -> Self {
        let is_answer = parent.is_some_and(|parent| {
            let is_wanted = column.is_some_and(|column| columns::is_named(&parent.key, column));
            parent.is_answer || (columns::names_answer(&parent.key) && !is_wanted)
        });
        let as_column = match (parent.filter(|parent| parent.is_object), column) {
            (Some(frame), Some(column)) if !columns::is_named(&frame.key, column) => {
                Column::Unwanted
            }
            (Some(frame), None)
                if frame.has_puzzles && frame.has_named_puzzles != frame.key_names_puzzle() =>
            {
                Column::InDoubt
            }
            _ => Column::Puzzles,
        };
        let as_raw = parent
            .is_some_and(|parent| parent.expects_raw(notation))
            .then(|| Tree::Items(Vec::new()));
        Self {
            is_object,
            line,
            is_answer,
            as_column,
            as_raw,
            is_in_object: parent.is_some_and(|parent| parent.is_object),
            ..Self::default()
        }
    }

    /// Whether the next value is to be kept as it was written.
    pub fn expects_raw(&self, notation: &Notation) -> bool {
        self.as_raw.is_some()
            || (self.is_object
                && (Named::of(&self.key).is_some() || notation.is_answer_to_score(&self.key)))
    }

    fn key_names_puzzle(&self) -> bool {
        columns::puzzle_rank(&self.key) == columns::CERTAIN
    }

    pub fn add(&mut self, value: Value, line: u64, notation: &Notation, collector: &mut Collector) {
        match value {
            Value::Raw(item) => match &mut self.as_raw {
                Some(tree) => tree.push(&self.key, item),
                None if notation.is_answer_to_score(&self.key) => {
                    if matches!(item, Tree::Items(_)) {
                        self.keep_plain(&item.texts().join(" "));
                    }
                }
                None => self.parts.extend(
                    Named::of(&self.key)
                        .filter(|_| item.says_something() && self.parts.len() < MAX_FIELDS)
                        .map(|name| (name, item)),
                ),
            },
            Value::Parts(parts) => self
                .parts
                .extend(parts.into_iter().take(MAX_FIELDS.saturating_sub(self.parts.len()))),
            Value::Collected => {
                self.has_puzzles = true;
                self.has_named_puzzles |= self.is_object && self.key_names_puzzle();
            }
            _ if self.is_object => self.add_field(value, line, collector),
            Value::Grid(_) | Value::Damaged(_) if !self.is_answer => {
                self.has_puzzles = true;
                value.stand_alone(line, collector);
            }
            Value::Cells(cells) if self.has_puzzles && cells.len() > notation.side() => {
                collector.damaged(line, notation.wrong_count(&cells));
            }
            _ if self.cells.len() > MAX_CELLS => self.strays += 1,
            Value::Number(number) => self.cells.push(mark_of_number(number)),
            Value::Cell(cell) => self.cells.push(cell),
            Value::Cells(cells) => {
                self.rows.push(cells.len());
                self.cells.extend(cells);
            }
            _ => self.strays += 1,
        }
    }

    /// A map of regions is known by its looks too, under any key.
    pub fn value_of_text(&self, text: &str, notation: &Notation) -> Value {
        match text {
            _ if self.expects_raw(notation) => Value::Raw(Tree::Text(text.to_owned())),
            _ if self.is_object && is_map_under(&self.key, text, notation.side()) => {
                Value::Parts(vec![(Named::Part(Part::Regions), Tree::Text(text.to_owned()))])
            }
            _ => of_text(text, notation),
        }
    }

    pub fn has_fields(&self) -> bool {
        !self.fields.is_empty()
    }

    /// Notes the text of a string or number, for `--by`.
    pub fn keep_plain(&mut self, text: &str) {
        if self.is_object && self.plain_keys.len() < MAX_PLAIN {
            self.plain_keys.push(excerpt(&self.key));
            self.plain_values.push(text.to_owned());
        }
    }

    fn add_field(&mut self, value: Value, line: u64, collector: &mut Collector) {
        let key = excerpt(&self.key);
        let is_named = columns::puzzle_rank(&key) == columns::CERTAIN || columns::names_count(&key);
        let holds_grid = value.holds() != Holds::Other;
        if holds_grid && key == "0" && self.fields.is_empty() && self.strays == 0 && !self.is_answer
        {
            (self.is_column, self.is_answer) = (true, self.as_column == Column::Unwanted);
            if self.as_column == Column::InDoubt {
                let cause = "this is a data frame saved by columns, and several of them hold grids; name one with --column";
                return collector.column_in_doubt(line, cause.to_owned());
            }
        }
        // Elements of XML that share a name are a list.
        let is_repeat = holds_grid && self.fields.iter().any(|(own, ..)| *own == key);
        if holds_grid || is_named {
            self.fields.push((key, value, line));
        } else {
            self.strays += 1;
        }
        if (is_repeat || self.is_column || self.fields.len() > MAX_FIELDS) && !self.is_answer {
            self.has_puzzles = true;
            self.fields.drain(..).for_each(|(_, value, line)| value.stand_alone(line, collector));
        }
        self.fields.truncate(MAX_FIELDS);
    }

    pub fn close(
        self,
        column: Option<&str>,
        notation: &Notation,
        collector: &mut Collector,
    ) -> Value {
        if let Some(tree) = self.as_raw {
            return Value::Raw(tree);
        }
        match (self.is_object, self.has_puzzles) {
            (true, _) if self.is_answer => Value::Other,
            (true, false)
                if !self.parts.is_empty() && self.fields.is_empty() && self.is_in_object =>
            {
                Value::Parts(self.parts)
            }
            (true, false) if !self.parts.is_empty() => {
                self.close_record(column, notation, collector)
            }
            (true, true) if constrains(&self.parts, notation) => {
                collector.unreadable(self.line, "constraints stand beside a list of puzzles here; each puzzle's own record must have them");
                Value::Collected
            }
            (true, false) if column.is_some() || !self.is_list_by_name() => {
                self.close_record(column, notation, collector)
            }
            (false, false) => self.close_array(notation),
            _ => {
                if let Some(&length) = self.rows.iter().find(|&&length| length > notation.side()) {
                    collector.damaged(self.line, notation.wrong_row(length));
                }
                let puzzles =
                    self.fields.into_iter().filter(|(key, ..)| !columns::names_answer(key));
                for (_, value, line) in puzzles {
                    if !matches!(&value, Value::Grid(grid) if self.has_puzzles && collector.take_as_answer(grid))
                    {
                        value.stand_alone(line, collector);
                    }
                }
                Value::Collected
            }
        }
    }

    /// Whether every value of an object is a puzzle, and no key stands out as the one that is meant.
    fn is_list_by_name(&self) -> bool {
        let ranks: Vec<u8> =
            self.fields.iter().map(|(key, ..)| columns::puzzle_rank(key)).collect();
        let is_puzzle = |(key, value, _): &(String, Value, u64)| {
            value.holds() == Holds::Puzzle && !columns::names_answer(key)
        };
        let is_even = matches!(ranks[..], [first, second] if first == second)
            || (ranks.len() > 2 && !ranks.contains(&columns::CERTAIN));
        self.strays == 0 && is_even && self.fields.iter().all(is_puzzle)
    }

    fn close_array(self, notation: &Notation) -> Value {
        let (Self { cells, rows, strays, .. }, side) = (self, notation.side());
        let is_coordinates =
            matches!(rows[..], [first @ (2 | 3), ..] if rows.iter().all(|&length| length == first));
        if is_coordinates {
            return Value::Other;
        }
        let odd_row = rows.iter().find(|&&length| length != side);
        let is_grid_length = |extra: usize| notation.is_grid_length(cells.len() + extra);
        if (is_grid_length(0) || is_grid_length(strays.min(1))) && odd_row.is_none() {
            let is_other_data = side < 9 && cells.iter().any(|&mark| number_of(mark) > Some(9));
            return match notation.grid_or_cause(&cells) {
                _ if is_other_data => Value::Other,
                _ if strays > 0 => Value::Damaged(format!(
                    "an item of the grid is no cell: {}",
                    notation.what_a_cell_is()
                )),
                Ok(grid) => Value::Grid(grid),
                Err(cause) => Value::Damaged(cause),
            };
        }
        let is_row_or_less = rows.is_empty() && cells.len() <= side.max(23) + usize::from(side > 9);
        if is_row_or_less && strays == 0 && !cells.is_empty() {
            return Value::Cells(cells);
        }
        let numbers: Vec<_> = cells.iter().map(|&mark| number_of(mark).map(u64::from)).collect();
        // Large numbers in an array that is not a grid's size are ids, times or the like.
        let is_other_data = numbers.iter().any(|&number| number > Some(LARGEST_SIDE as u64));
        let has_blanks =
            cells.iter().filter(|&&mark| notation.value(mark) == Some(0)).count() * 4 > cells.len();
        match (odd_row, diagnose::too_large_row(&numbers)) {
            (None, Some(cause)) if rows.is_empty() && has_blanks => Value::Damaged(cause),
            _ if cells.len() < 16 || cells.len() > MAX_CELLS || is_row_or_less || is_other_data => {
                Value::Other
            }
            (Some(&length), _) if rows.len() == side => Value::Damaged(notation.wrong_row(length)),
            _ if notation.is_grid_length(cells.len()) => {
                Value::Damaged(notation.wrong_row(odd_row.copied().unwrap_or_default()))
            }
            _ => Value::Damaged(notation.wrong_count(&cells)),
        }
    }

    fn close_record(
        mut self,
        column: Option<&str>,
        notation: &Notation,
        collector: &mut Collector,
    ) -> Value {
        if self
            .fields
            .iter()
            .all(|(key, ..)| columns::names_answer(key) || columns::names_count(key))
            && Named::fill_grid(&self.parts, notation.side())
        {
            self.fields.push((
                "puzzle".to_owned(),
                Value::Grid(Puzzle::empty(notation.kind)),
                self.line,
            ));
        }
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
            // The object around this one may have the column.
            Err(cause) if column.is_some() && self.is_in_object => return Value::Damaged(cause),
            Err(cause) => {
                collector.column_in_doubt(self.line, cause);
                return Value::Collected;
            }
        };
        let Some(chosen) = chosen else {
            if names.iter().any(|&(_, holds)| holds != Holds::Other) {
                collector.damaged(self.line, "this record has an answer, but no puzzle");
            } else if let Err(cause) = Named::add_all(Puzzle::empty(notation.kind), &self.parts) {
                collector.damaged(self.line, cause);
            } else if constrains(&self.parts, notation) {
                collector
                    .damaged(self.line, "this record has constraints, but no puzzle beside them");
            }
            return Value::Other;
        };
        let is_passed_over = |&(at, &(name, holds)): &(usize, &(&str, Holds))| {
            at != chosen && holds == Holds::Puzzle && !columns::names_answer(name)
        };
        if let Some((_, (other, _))) = names
            .iter()
            .enumerate()
            .find(is_passed_over)
            .filter(|_| column.is_none() && collector.notes.is_empty())
        {
            collector.notes.push(format!(
                "read `{}` and not `{other}`, which also holds a puzzle; --column chooses",
                names[chosen].0
            ));
        }
        let answer =
            columns::answer_beside(&names, chosen).and_then(|at| match &self.fields[at].1 {
                Value::Grid(grid) => Some(Metadata::answer(grid)),
                Value::Damaged(_) => Some(Metadata::damaged_answer()),
                _ => None,
            });
        let count = self.fields.iter().find_map(|(key, value, _)| match value {
            Value::Number(count) if columns::names_count(key) => Some(StatedCount::Exactly(*count)),
            _ => None,
        });
        let (keys, values) = (self.plain_keys, self.plain_values);
        let fields =
            collector.keeps_rows.then(|| Fields { names: keys.into(), values, are_columns: false });
        let (key, value, line) = self.fields.swap_remove(chosen);
        let is_named = column.is_some() || columns::puzzle_rank(&key) > 0;
        let with_parts =
            |grid| if self.parts.is_empty() { Ok(grid) } else { Named::add_all(grid, &self.parts) };
        match value.into_puzzle(notation).and_then(with_parts) {
            Ok(grid) if !is_named && collector.take_as_answer(&grid) => {}
            Ok(puzzle) => collector.puzzle(
                line,
                puzzle,
                Metadata { count, fields, ..answer.unwrap_or_default() },
            ),
            Err(cause) => collector.damaged(line, cause),
        }
        Value::Collected
    }
}
