//! A value of JSON or XML, or a field of a table, as it was written.

use crate::columns::is_named;
use crate::words::excerpt;

/// An array or object keeps at most so many items.
pub const MAX_ITEMS: usize = 4096;

#[derive(Clone)]
pub enum Tree {
    Text(String),
    /// The items of an array have empty keys.
    Items(Vec<(String, Tree)>),
}

/// Whether a text is more than a way of saying "none".
pub fn says_something(text: &str) -> bool {
    let nothing = ["", "0", "false", "no", "none", "null", "nan", "[]"];
    !nothing.iter().any(|word| word.eq_ignore_ascii_case(text))
}

impl Default for Tree {
    fn default() -> Self {
        Self::Items(Vec::new())
    }
}

impl Tree {
    pub fn push(&mut self, key: &str, item: Self) {
        if let Self::Items(items) = self
            && items.len() < MAX_ITEMS
        {
            items.push((if key.is_empty() { String::new() } else { excerpt(key) }, item));
        }
    }

    pub fn is_true(&self) -> bool {
        matches!(self, Self::Text(text) if ["true", "yes", "1"].contains(&text.to_ascii_lowercase().as_str()))
    }

    pub fn says_something(&self) -> bool {
        match self {
            Self::Text(text) => says_something(text),
            Self::Items(items) => !items.is_empty(),
        }
    }

    pub fn items(&self) -> &[(String, Self)] {
        if let Self::Items(items) = self { items } else { &[] }
    }

    pub fn number(&self) -> Option<u64> {
        let Self::Text(text) = self else { return None };
        text.strip_suffix(".0").unwrap_or(text).parse().ok()
    }

    pub fn texts(&self) -> Vec<&str> {
        match self {
            Self::Text(text) => vec![text],
            Self::Items(items) => items.iter().flat_map(|(_, item)| item.texts()).collect(),
        }
    }

    /// The value under a key, or at a path of keys and positions, such as `doc.puzzle` or `resps.0`.
    pub fn at(&self, path: &str) -> Option<&Self> {
        let under = |name: &str| {
            let keyed = self.items().iter().find(|(key, _)| is_named(key, name));
            let placed = || self.items().get(name.parse::<usize>().ok()?);
            keyed.or_else(|| placed().filter(|(key, _)| key.is_empty())).map(|(_, value)| value)
        };
        under(path)
            .or_else(|| path.split_once('.').and_then(|(first, rest)| under(first)?.at(rest)))
    }

    /// All of its text, with a line for each row.
    pub fn text(&self) -> String {
        let mut text = String::new();
        self.add_text(&mut text);
        text
    }

    fn add_text(&self, text: &mut String) {
        if let Self::Text(own) = self {
            return text.push_str(own);
        }
        let between = if self.is_row() { ' ' } else { '\n' };
        for (at, (_, item)) in self.items().iter().enumerate() {
            text.extend((at > 0).then_some(between));
            item.add_text(text);
        }
    }

    /// An array of cells or of numbers, as against one of texts, grids or records.
    fn is_row(&self) -> bool {
        let is_number = |text: &str| text.len() < 16 || text.contains('.');
        self.items().iter().all(|item| match item {
            (key, Self::Text(text)) if key.is_empty() => {
                text.len() < 2 || text == "null" || (text.parse::<f64>().is_ok() && is_number(text))
            }
            _ => false,
        })
    }

    /// As many rows as each has cells.
    fn is_square(&self) -> bool {
        let side = self.items().len();
        self.items().iter().all(|(key, row)| match row {
            _ if !key.is_empty() || side < 4 => false,
            Self::Text(text) => text.len() == side,
            Self::Items(cells) => cells.len() == side && row.is_row(),
        })
    }

    /// The texts under the keys that are wanted, each with its path. A row or a grid stays in one piece.
    pub fn fields(&self, is_wanted: &dyn Fn(&str) -> bool) -> Vec<(String, String)> {
        let mut fields = Vec::new();
        self.add_fields("", is_wanted, &mut fields);
        fields
    }

    fn add_fields(
        &self,
        start: &str,
        is_wanted: &dyn Fn(&str) -> bool,
        fields: &mut Vec<(String, String)>,
    ) {
        for (at, (key, item)) in
            self.items().iter().enumerate().filter(|(_, (key, _))| is_wanted(key))
        {
            let path =
                if key.is_empty() { format!("{start}{at}") } else { format!("{start}{key}") };
            if matches!(item, Self::Text(_)) || item.is_row() || item.is_square() {
                fields.push((path, item.text()));
            } else {
                item.add_fields(&(path + "."), &|_| true, fields);
            }
        }
    }
}
