//! `scores.csv`. A key may first come in the last record, so the rows wait in a temporary file for the header.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::sync::Arc;

use corpus::Fields;
use results::scores::Mark;
use results::tables::rows::{defuse, to_csv, unused_name, with_columns};

/// Records with ever new keys would make a table that grows as the square of their number.
const MAX_COLUMNS: usize = 1000;

pub struct Table {
    /// Each row's own cells, and those that follow all the columns.
    rows: BufWriter<File>,
    columns: Vec<String>,
    places: HashMap<String, usize>,
    /// The header of a table whose rows can be copied as they are.
    header: Option<Arc<[String]>>,
    pub has_all_keys: bool,
}

impl Table {
    pub fn new() -> io::Result<Self> {
        let (columns, places, header) = Default::default();
        let rows = BufWriter::new(tempfile::tempfile()?);
        Ok(Self { rows, columns, places, header, has_all_keys: true })
    }

    pub fn add(&mut self, fields: Fields, marks: &[Mark]) -> io::Result<()> {
        if self.columns.is_empty() && fields.are_columns {
            (self.columns, self.header) = (fields.names.to_vec(), Some(fields.names.clone()));
            self.places = self.columns.iter().cloned().zip(0..).collect();
        }
        let (own, beyond) = match self.header.as_ref().filter(|&header| *header == fields.names) {
            Some(header) => {
                let mut own = fields.values;
                let beyond = own.split_off(header.len().min(own.len()));
                (own, beyond)
            }
            None => (self.by_name(fields), Vec::new()),
        };
        let added = marks
            .iter()
            .flat_map(|mark| [mark.grade.name().to_owned(), mark.cells_right.to_string()]);
        serde_json::to_writer(&mut self.rows, &(own, Vec::from_iter(added.chain(beyond))))?;
        Ok(())
    }

    fn by_name(&mut self, fields: Fields) -> Vec<String> {
        let mut row = Vec::new();
        for (name, value) in fields.names.iter().zip(fields.values) {
            if !self.places.contains_key(name) && self.columns.len() < MAX_COLUMNS {
                self.places.insert(name.clone(), self.columns.len());
                self.columns.push(name.clone());
            }
            row.resize(self.columns.len(), String::new());
            match self.places.get(name) {
                Some(&at) => row[at] = value,
                None => self.has_all_keys = false,
            }
        }
        row
    }

    pub fn write(self, answers: &[String], file: &mut File) -> io::Result<()> {
        let (width, mut header) = (self.columns.len(), self.columns);
        for answer in answers {
            for name in ["verdict", "cells_right"] {
                let name = if answers.len() > 1 { format!("{answer}_{name}") } else { name.into() };
                header.push(unused_name(name, &header));
            }
        }
        header.iter_mut().for_each(defuse);
        let (mut rows, mut file) = (self.rows.into_inner()?, BufWriter::new(file));
        rows.rewind()?;
        file.write_all(&to_csv([header]))?;
        for row in serde_json::Deserializer::from_reader(io::BufReader::new(rows)).into_iter() {
            let (own, mut added): (Vec<String>, Vec<String>) = row?;
            added.iter_mut().for_each(defuse);
            file.write_all(&to_csv([with_columns(own, width, added)]))?;
        }
        file.flush()
    }
}
