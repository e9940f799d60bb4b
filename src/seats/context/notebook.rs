//! A Jupyter notebook as its cells, in place of its JSON.
//!
//! Each line of a cell keeps the number of the file's line that holds it, so a finding lands where
//! a forge can show it. A cell's outputs become one line, and metadata is left out.

use std::collections::BTreeMap;

use crate::code::data::Data;
use crate::code::text::{Lines, Text, extension_of, shortened};
use crate::seats::prompts::omissions;

/// How much of one output's text is shown.
const MAX_OUTPUT_CHARS: usize = 100;
/// The most outputs of one cell that are described.
const MAX_OUTPUTS: usize = 3;

/// What a model is shown of a notebook.
#[derive(Default)]
pub struct Notebook {
    /// What stands for each line of the file. Most lines of the JSON have nothing.
    lines: BTreeMap<u32, Vec<String>>,
    /// The lines of each cell's outputs, by the first of them, which has the summary.
    outputs: BTreeMap<u32, Lines>,
}

/// Whether the name is that of a notebook.
pub fn is_notebook(path: &str) -> bool {
    extension_of(path).eq_ignore_ascii_case("ipynb")
}

impl Notebook {
    /// Reads a file's cells. `None` if it is no notebook, or not one whose every cell is understood.
    pub fn parse(path: &str, text: &Text) -> Option<Self> {
        if !is_notebook(path) || !text.is_whole() {
            return None;
        }
        let data = Data::from_json(text.as_str()).ok()?;
        let mut notebook = Self::default();
        for cell in only_value(&data, "cells")?.items() {
            notebook.add_cell(cell)?;
        }
        Some(notebook)
    }

    /// What is shown for a line of the file.
    pub fn shown(&self, line: u32) -> &[String] {
        self.lines.get(&line).map_or(&[], Vec::as_slice)
    }

    /// The lines of the outputs that this line's summary stands for, if it has one.
    pub fn outputs_at(&self, line: u32) -> Option<Lines> {
        self.outputs.get(&line).copied()
    }

    fn add_cell(&mut self, cell: &Data) -> Option<()> {
        self.add(cell.line, format!("# %% [{}]", cell.text_at("cell_type")?));
        for piece in only_value(cell, "source")?.one_or_many() {
            for line in piece.text()?.lines() {
                self.add(piece.line, line.to_owned());
            }
        }
        if let Some(outputs) = cell.get("outputs")
            && !outputs.items().is_empty()
        {
            let first = outputs.items().iter().take(MAX_OUTPUTS);
            let described: Vec<String> = first.map(describe_output).collect();
            self.add(outputs.line, omissions::cell_outputs(&described));
            let lines = Lines::new(outputs.line, last_line(outputs));
            self.outputs.insert(outputs.line, lines);
        }
        Some(())
    }

    fn add(&mut self, line: u32, text: String) {
        self.lines.entry(line).or_default().push(text);
    }
}

/// The value of a key that occurs once. With two, Jupyter might run the one that is not shown.
fn only_value<'a>(data: &'a Data, key: &str) -> Option<&'a Data> {
    let mut entries = data.entries().iter().filter(|(name, _)| name == key);
    let (_, value) = entries.next()?;
    entries.next().is_none().then_some(value)
}

/// An error's name, the start of some printed text, or the media types of a display.
fn describe_output(output: &Data) -> String {
    let description = if let Some(name) = output.text_at("ename") {
        format!("{name}: {}", output.text_at("evalue").unwrap_or_default())
    } else if let Some(text) = output.get("text") {
        let first = text.one_or_many().first().and_then(Data::text);
        first.unwrap_or_default().to_owned()
    } else {
        let media = output.get("data").map_or(&[][..], Data::entries);
        let types: Vec<&str> = media.iter().map(|(name, _)| name.as_str()).collect();
        types.join(", ")
    };
    shortened(
        description.lines().next().unwrap_or_default(),
        MAX_OUTPUT_CHARS,
    )
}

/// The line on which the last thing in a value starts.
fn last_line(mut data: &Data) -> u32 {
    while let Some((_, last)) = data.children().last() {
        data = last;
    }
    data.line
}
