//! Puzzles in the values of JSON or XML: a string of cells, an array of cells, or an array of rows.
//! They may stand in arrays at any depth, or under a key of an object.

use solver::grid::{LARGEST_SIDE, Part, Puzzle};

use super::collector::{Collector, Damage};
use super::columns::{self, Holds};
use super::notation::{EMPTY, Notation, mark_of_number, number_of};
use super::parts::{Named, fpuzzles, is_map_under, unread};
use super::text::{LONGEST_GRID, grid_in_field, puzzle_in_prompt};
use super::tree::{MAX_ITEMS, Tree};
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
    /// Records with grids and no puzzle. They are damage, unless they lie within a record that has one.
    Lacking(Vec<Damage>),
    /// It lies under a key that names a part, so only its tree matters.
    Raw,
    /// An object with parts and no grid, which belong to the object around it.
    Parts(Vec<(Named, Tree)>),
    Other,
}

pub const DEEPEST_NESTING: usize = 64;
/// An array with more numbers than this is other data.
const MAX_CELLS: usize = 1000;
/// No record has more grids than this: an object with more is a list of puzzles by name.
const MAX_FIELDS: usize = 16;

#[derive(Clone, Copy)]
pub enum Written {
    Quoted,
    /// A number, `null` or the like.
    Bare,
}

fn of_text(text: &str, notation: &Notation) -> Value {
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
        _ => Value::Other,
    }
}

/// Whether some values under the names of parts really are parts.
fn constrains(parts: &[(Named, Tree)], notation: &Notation) -> bool {
    !parts.is_empty()
        && Named::add_all(Puzzle::empty(notation.kind), parts)
            .map_or(true, |empty| empty.has_parts())
}

fn of_word(word: &str, notation: &Notation) -> Value {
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

/// Whether only whole records count, so that a grid in a list is passed over. It is so where
/// answers are scored, or `--column` gives a path.
fn needs_records(notation: &Notation) -> bool {
    notation.is_scoring() || notation.column.as_ref().is_some_and(|column| column.contains('.'))
}

impl Value {
    /// A map of regions is known by its looks too, under any key.
    pub fn of(
        text: &str,
        written: Written,
        parent: Option<&Container>,
        notation: &Notation,
    ) -> Self {
        let key = parent.filter(|parent| parent.is_object).map(|parent| parent.key.as_str());
        match written {
            _ if parent.is_some_and(|parent| parent.expects_raw(notation)) => Self::Raw,
            _ if text.len() > LONGEST_GRID => Self::Other,
            Written::Bare => of_word(text, notation),
            _ if key.is_some_and(|key| {
                is_map_under(key, text, notation.side()) && !notation.is_aside(key)
            }) =>
            {
                Self::Parts(vec![(Named::Part(Part::Regions), Tree::Text(text.to_owned()))])
            }
            Written::Quoted => of_text(text, notation),
        }
    }

    /// Collects a value that is an item of a list.
    pub fn stand_alone(self, line: u64, collector: &mut Collector) {
        match self {
            Self::Grid(grid) => collector.lone_grid(line, grid),
            Self::Damaged(cause) => collector.damaged(line, cause),
            Self::Lacking(all) => {
                all.into_iter().for_each(|Damage { line, cause }| collector.damaged(line, cause))
            }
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

    /// `tree` is the same value as it was written.
    fn into_puzzle(self, tree: Option<&Tree>, notation: &Notation) -> Result<Puzzle, String> {
        let text = || tree.map(Tree::text).unwrap_or_default();
        let cause = match self {
            Self::Grid(grid) => return Ok(grid),
            _ if tree.is_some_and(
                |tree| matches!(tree.items(), [(first, _), _, ..] if first == "0"),
            ) && needs_records(notation) =>
            {
                return Err(
                    "this is a data frame saved by columns; save it with orient='records'".into()
                );
            }
            Self::Damaged(cause) => cause,
            Self::Cells(cells) => notation.wrong_count(&cells),
            Self::Number(_) => {
                return notation.word(text().as_bytes()).ok_or_else(|| notation.cause(&text(), 0));
            }
            _ => diagnose::only_text(&text()),
        };
        puzzle_in_prompt(&text(), notation).unwrap_or(Err(cause))
    }
}

/// An array or object that is still open.
#[derive(Default)]
pub struct Container {
    pub is_object: bool,
    pub line: u64,
    pub key: String,
    /// It lies under a key such as `solutions`, or beside a record's puzzle, so it holds no puzzles.
    is_aside: bool,
    has_puzzles: bool,
    /// Some of those puzzles lay under a key such as `puzzle`.
    has_named_puzzles: bool,
    /// Set if it is a column of a data frame, which shows when its first key is `0`.
    is_column: bool,
    as_column: Column,
    is_raw: bool,
    /// Whether an object is its parent, and whether any is around it.
    is_in_object: bool,
    is_nested: bool,
    /// It may be the part of a record that holds the puzzle, as against one of a list of records.
    may_be_inner: bool,
    /// Its items as they were written, but for those that held puzzles.
    tree: Tree,
    lacking: Vec<Damage>,
    /// An object's keys that name parts, with their values.
    parts: Vec<(Named, Tree)>,
    /// An object's fields that matter, with their lines.
    fields: Vec<(String, Value, u64)>,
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
    pub fn new(is_object: bool, line: u64, parent: Option<&Self>, notation: &Notation) -> Self {
        let Some(parent) = parent else { return Self { is_object, line, ..Self::default() } };
        let is_answer = match notation.is_scoring() {
            true => is_object && notation.is_answer_to_score(&parent.key),
            false => columns::names_answer(&parent.key),
        };
        let has_puzzle = || {
            parent.fields.iter().any(|(key, value, _)| {
                notation.is_wanted(key)
                    || (value.holds() == Holds::Puzzle && columns::puzzle_rank(key) > 0)
            })
        };
        let as_column = match notation.column {
            _ if !parent.is_object => Column::Puzzles,
            Some(_) if !notation.is_wanted(&parent.key) => Column::Unwanted,
            None if parent.has_puzzles
                && parent.has_named_puzzles != columns::names_puzzle(&parent.key) =>
            {
                Column::InDoubt
            }
            _ => Column::Puzzles,
        };
        Self {
            is_object,
            line,
            is_aside: parent.is_aside
                || (is_answer && !notation.is_wanted(&parent.key))
                || (notation.is_scoring() && has_puzzle()),
            as_column,
            is_raw: parent.expects_raw(notation),
            is_in_object: parent.is_object,
            is_nested: parent.is_object || parent.is_nested,
            may_be_inner: parent.is_object
                && !parent.has_puzzles
                && !parent.key.contains(char::is_numeric)
                && as_column != Column::Unwanted,
            ..Self::default()
        }
    }

    fn expects_raw(&self, notation: &Notation) -> bool {
        self.is_raw
            || (self.is_object && Named::of(&self.key).is_some() && !notation.is_aside(&self.key))
    }

    pub fn add(
        &mut self,
        value: Value,
        tree: Tree,
        line: u64,
        notation: &Notation,
        collector: &mut Collector,
    ) {
        let (before, had_puzzles) = (collector.total(), matches!(value, Value::Collected));
        let is_list = !(self.is_aside || (self.is_nested && needs_records(notation)));
        match value {
            Value::Raw if self.is_raw => {}
            Value::Raw => self.parts.extend(
                Named::of(&self.key)
                    .filter(|_| tree.says_something() && self.parts.len() < MAX_FIELDS)
                    .map(|name| (name, tree.clone())),
            ),
            Value::Lacking(more) => self.lacking.extend(more),
            Value::Parts(_) if notation.is_aside(&self.key) => {}
            Value::Parts(parts) => self
                .parts
                .extend(parts.into_iter().take(MAX_FIELDS.saturating_sub(self.parts.len()))),
            Value::Collected => {
                self.has_puzzles = true;
                self.has_named_puzzles |= self.is_object && columns::names_puzzle(&self.key);
            }
            _ if self.is_object => self.add_field(value, line, notation, collector),
            // A list beside a record may hold that record's answers.
            Value::Grid(grid)
                if is_list
                    && self.is_nested
                    && !self.has_puzzles
                    && collector.take_as_answer(&grid) => {}
            Value::Grid(_) | Value::Damaged(_) if is_list => {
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
        if !had_puzzles && collector.total() == before {
            self.tree.push(&self.key, tree);
        }
        let is_list_of_records = !self.is_object && (self.has_puzzles || !self.is_nested);
        if is_list_of_records || self.lacking.len() > MAX_ITEMS {
            Value::Lacking(std::mem::take(&mut self.lacking)).stand_alone(line, collector);
        }
    }

    pub fn has_fields(&self) -> bool {
        !self.fields.is_empty()
    }

    fn add_field(
        &mut self,
        value: Value,
        line: u64,
        notation: &Notation,
        collector: &mut Collector,
    ) {
        if notation.is_aside(&self.key) && !notation.is_wanted(&self.key) {
            return self.strays += 1;
        }
        let key = excerpt(&self.key);
        let is_named =
            columns::names_puzzle(&key) || columns::names_count(&key) || notation.is_wanted(&key);
        let may_be_list = !self.is_aside && !needs_records(notation);
        let holds_grid = value.holds() != Holds::Other;
        if holds_grid && key == "0" && self.fields.is_empty() && self.strays == 0 && may_be_list {
            (self.is_column, self.is_aside) = (true, self.as_column == Column::Unwanted);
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
        if (is_repeat || self.is_column || self.fields.len() > MAX_FIELDS)
            && may_be_list
            && !self.is_aside
        {
            self.has_puzzles = true;
            self.fields.drain(..).for_each(|(_, value, line)| value.stand_alone(line, collector));
        }
        self.fields.truncate(MAX_FIELDS);
    }

    pub fn close(mut self, notation: &Notation, collector: &mut Collector) -> (Value, Tree) {
        let tree = std::mem::take(&mut self.tree);
        (self.into_value(&tree, notation, collector), tree)
    }

    fn into_value(mut self, tree: &Tree, notation: &Notation, collector: &mut Collector) -> Value {
        if self.is_raw {
            return Value::Raw;
        }
        if self.is_object && !self.has_puzzles && !self.is_aside {
            self.find_puzzle(tree, notation);
        }
        let has_path = notation.column.as_ref().is_some_and(|column| column.contains('.'));
        let is_record = self.fields.iter().any(|(key, ..)| !has_path || notation.is_wanted(key));
        match (self.is_object, self.has_puzzles) {
            (true, false)
                if !self.parts.is_empty()
                    && !is_record
                    && self.is_in_object
                    && (!self.is_aside || notation.is_scoring()) =>
            {
                Value::Parts(self.parts)
            }
            (true, _) if self.is_aside => Value::Other,
            (true, true) if constrains(&self.parts, notation) => {
                collector.unreadable(self.line, "constraints stand beside a list of puzzles here; each puzzle's own record must have them");
                Value::Collected
            }
            (true, false)
                if notation.column.is_some()
                    || notation.is_scoring()
                    || !self.is_list_by_name() =>
            {
                self.close_record(tree, notation, collector)
            }
            (false, false) if !self.lacking.is_empty() => Value::Lacking(self.lacking),
            (false, false) => self.close_array(notation),
            _ => {
                if let Some(&length) = self.rows.iter().find(|&&length| length > notation.side()) {
                    collector.damaged(self.line, notation.wrong_row(length));
                }
                Value::Lacking(self.lacking).stand_alone(self.line, collector);
                if self.is_object && self.has_puzzles {
                    collector.check_fields(self.line, pairs(&tree.fields(&|_| true)), notation);
                }
                let goes_on = collector.fatal.is_none();
                let puzzles = self
                    .fields
                    .into_iter()
                    .filter(|(key, ..)| goes_on && !columns::names_answer(key));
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

    /// Adds a field for a puzzle that is under no single key: one that lies at the path of
    /// `--column`, or is in the form of f-puzzles, or has cages and no givens.
    fn find_puzzle(&mut self, tree: &Tree, notation: &Notation) {
        let path = notation
            .column
            .as_ref()
            .filter(|path| !self.fields.iter().any(|(key, ..)| columns::is_named(key, path)));
        let is_bare = || {
            self.fields
                .iter()
                .all(|(key, ..)| columns::names_answer(key) || columns::names_count(key))
        };
        let (key, value) =
            if let Some((path, found)) = path.and_then(|path| Some((path, tree.at(path)?))) {
                (path.as_str(), Value::of(&found.text(), Written::Quoted, None, notation))
            } else if let Some(read) = fpuzzles::read(tree, notation) {
                self.parts.clear();
                ("puzzle", read.map_or_else(Value::Damaged, Value::Grid))
            } else if is_bare()
                && !(self.fields.is_empty() && self.is_in_object)
                && Named::fill_grid(&self.parts, notation.side())
            {
                ("puzzle", Value::Grid(Puzzle::empty(notation.kind)))
            } else {
                return;
            };
        self.fields.push((key.to_owned(), value, self.line));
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
        self.strays == 0 && self.parts.is_empty() && is_even && self.fields.iter().all(is_puzzle)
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
            (Some(&length), _) if rows.len() == side || is_grid_length(0) => {
                Value::Damaged(notation.wrong_row(length))
            }
            _ => Value::Damaged(notation.wrong_count(&cells)),
        }
    }

    fn close_record(
        mut self,
        tree: &Tree,
        notation: &Notation,
        collector: &mut Collector,
    ) -> Value {
        let column = notation.column.as_deref();
        let names: Vec<_> =
            self.fields.iter().map(|(key, value, _)| (key.as_str(), value.holds())).collect();
        // A record with nothing like a grid is damaged only if a key promises a puzzle.
        let promised = || {
            self.fields.iter().position(|(key, value, _)| {
                let is_tally = matches!(value, Value::Number(..10_000_000)) || key.ends_with('s');
                columns::names_puzzle(key) && !is_tally
            })
        };
        let chosen = match columns::choose(&names, column, notation.is_scoring()) {
            Ok(chosen) => chosen.or_else(|| promised().filter(|_| column.is_none())),
            Err(cause) if column.is_some() => return self.without_puzzle(Some(cause), collector),
            Err(cause) => {
                collector.column_in_doubt(self.line, cause);
                return Value::Collected;
            }
        };
        let Some(chosen) = chosen else {
            let cause = self.why_it_needs_a_puzzle(tree, notation);
            return self.without_puzzle(cause, collector);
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
        let (key, value, line) = self.fields.swap_remove(chosen);
        let is_named = column.is_some() || columns::puzzle_rank(&key) > 0;
        // Rows of numbers are slow to write out, and a bare grid holds no constraint.
        let is_bare = matches!(value, Value::Grid(_)) && !collector.keeps_rows;
        let is_other = |own: &str| !is_bare || (own != key && !columns::names_answer(own));
        let with_parts =
            |grid| if self.parts.is_empty() { Ok(grid) } else { Named::add_all(grid, &self.parts) };
        let answers = || notation.answers.iter().filter_map(|answer| tree.at(answer));
        match value.into_puzzle(tree.at(&key), notation).and_then(with_parts) {
            Ok(grid) if !is_named && collector.take_as_answer(&grid) => {}
            // The record is the object around this one, which has the answer to score.
            Ok(grid)
                if notation.is_scoring() && answers().next().is_none() && self.may_be_inner =>
            {
                return Value::Grid(grid);
            }
            Ok(puzzle) => {
                let all = tree.fields(&is_other);
                let fields = collector.keeps_rows.then(|| {
                    let (names, values): (Vec<_>, _) = all.iter().cloned().unzip();
                    Fields { names: names.into(), values, are_columns: false }
                });
                collector.puzzle(
                    line,
                    puzzle,
                    Metadata { count, fields, ..answer.unwrap_or_default() },
                );
                collector.check_fields(line, pairs(&all), notation);
            }
            Err(cause) => {
                collector.has_grids_in_doubt |=
                    answers().any(|answer| notation.word(answer.text().as_bytes()).is_some());
                let unread = (!is_named).then(|| unread_in(tree, notation)).flatten();
                collector.damaged(line, unread.unwrap_or(cause))
            }
        }
        Value::Collected
    }

    fn has_grids(&self) -> bool {
        self.fields.iter().any(|(_, value, _)| value.holds() != Holds::Other)
    }

    /// `None` for an object that is just other data.
    fn why_it_needs_a_puzzle(&self, tree: &Tree, notation: &Notation) -> Option<String> {
        let has_answer = notation.answers.iter().any(|answer| tree.at(answer).is_some());
        let has_lists = tree.items().iter().any(|(_, value)| value.items().len() > notation.side());
        if notation.is_scoring() && (self.has_grids() || (has_answer && !self.is_in_object)) {
            let absent = |column| format!("this record has no `{column}` for --column");
            Some(notation.column.as_ref().map_or(columns::NO_PUZZLE.to_owned(), absent))
        } else if self.has_grids() {
            unread_in(tree, notation).or(Some("this record has an answer, but no puzzle".into()))
        } else if constrains(&self.parts, notation) {
            let flaw = Named::add_all(Puzzle::empty(notation.kind), &self.parts).err();
            flaw.or(Some("this record has constraints, but no puzzle beside them".into()))
        } else if let Some(path) = (!self.is_in_object).then(|| prompt_in(tree, notation)).flatten()
        {
            Some(format!(
                "`{}` has a puzzle inside other text; name it with --column",
                excerpt(&path)
            ))
        } else {
            (has_lists && !self.is_nested).then(|| unread_in(tree, notation))?
        }
    }

    /// Its own `cause` is nearer the point than those of the records within it.
    fn without_puzzle(self, cause: Option<String>, collector: &mut Collector) -> Value {
        collector.has_grids_in_doubt |= self.has_grids();
        let lacking = cause.map_or(self.lacking, |cause| vec![Damage { line: self.line, cause }]);
        if lacking.is_empty() { Value::Other } else { Value::Lacking(lacking) }
    }
}

/// The cause, if a record with no puzzle may be one that has no givens, in a form that is not read.
fn unread_in(tree: &Tree, notation: &Notation) -> Option<String> {
    unread(&Puzzle::empty(notation.kind), pairs(&tree.fields(&|_| true)), notation)
}

/// The path of the first text that has a puzzle among its words.
fn prompt_in(tree: &Tree, notation: &Notation) -> Option<String> {
    let has_puzzle = |text: &str| {
        text.len() > notation.kind.cells()
            && puzzle_in_prompt(text, notation).is_some_and(|read| read.is_ok())
    };
    tree.fields(&|_| true).into_iter().find(|(_, text)| has_puzzle(text)).map(|(path, _)| path)
}

fn pairs(fields: &[(String, String)]) -> impl Iterator<Item = (&str, &str)> {
    fields.iter().map(|(name, value)| (name.as_str(), value.as_str()))
}
