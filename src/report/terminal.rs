//! A run's results as plain text.

use comfy_table::{CellAlignment, presets};

use super::document::{Block, Table};
use super::{sections, tables};
use crate::analysis::findings;
use crate::record::Run;
use crate::words::printable;

const WIDTH: usize = 100;

pub fn terminal(run: &Run) -> String {
    let is_ablation = run.plan.ablation.is_some();
    let mut blocks = vec![Block::Text(sections::plan_line(run))];
    for dataset in sections::with_results(run) {
        let table =
            if is_ablation { tables::ablation(run, dataset) } else { tables::ladder(run, dataset) };
        blocks.extend([Block::Heading(tables::dataset_title(dataset)), Block::Table(table)]);
    }
    blocks.push(Block::Text(sections::key(run)));
    for dataset in sections::with_results(run).filter(|_| is_ablation) {
        blocks.extend([
            Block::Heading(format!("On {}:", dataset.name)),
            Block::List(findings(run, dataset)),
        ]);
    }
    render(&blocks)
}

pub fn render(blocks: &[Block]) -> String {
    let wrapped = |text: &str, first: &str, rest: &str| {
        let options = textwrap::Options::new(WIDTH).initial_indent(first).subsequent_indent(rest);
        let options =
            options.break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation);
        textwrap::fill(&printable(text), options) + "\n"
    };
    let pieces = blocks.iter().map(|block| match block {
        Block::Heading(text) | Block::Subheading(text) => format!("\n{}\n", printable(text)),
        Block::Text(text) if !text.is_empty() => format!("\n{}", wrapped(text, "", "")),
        Block::List(items) | Block::Warnings(items) => {
            items.iter().map(|item| wrapped(item, "- ", "  ")).collect()
        }
        Block::Table(table) => render_table(table),
        _ => String::new(),
    });
    pieces.collect::<String>().trim_start().to_owned()
}

fn render_table(table: &Table) -> String {
    let mut out = comfy_table::Table::new();
    out.load_style(presets::NOTHING).set_header(table.header.iter().map(|name| printable(name)));
    out.add_rows(table.rows.iter().map(|row| row.iter().map(|cell| printable(cell))));
    out.column_iter_mut()
        .skip(table.text_columns)
        .for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    out.trim_fmt() + "\n"
}
