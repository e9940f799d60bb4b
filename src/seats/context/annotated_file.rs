//! A whole file with the change marked in its margin.

use std::ops::Range;
use std::sync::OnceLock;

use super::indentation::IndentedBlocks;
use super::notebook::Notebook;
use crate::code::change::{FileChange, Side};
use crate::code::finding::Lead;
use crate::code::text::{Lines, Text};

/// The bytes of a row beyond its number and its code: the mark, two spaces and the line end.
const MARGIN_BYTES: usize = 4;

/// An already masked file, as rows: `12 + added`, `13   kept` and `   - removed`.
pub struct AnnotatedFile<'a> {
    pub file: &'a FileChange,
    /// Every line of the head, with each edit's removed lines above its added ones.
    pub(super) rows: Vec<AnnotatedRow>,
    /// The cells at the base and at the head, if the file is a notebook.
    notebooks: Option<[Notebook; 2]>,
    blocks: OnceLock<Option<IndentedBlocks>>,
    /// Its row in an outline, which many prompts repeat.
    pub(super) outline_row: OnceLock<String>,
    /// The questions that its edits raise, which every reviewer is asked.
    pub(in crate::seats) leads: OnceLock<Vec<Lead>>,
}

/// One line of either side, as it stands in an [`AnnotatedFile`].
pub(super) struct AnnotatedRow {
    pub side: Side,
    pub line: u32,
    pub is_changed: bool,
    /// The head's line that it is or, if it was removed, that follows it.
    pub head_line: u32,
    /// About how many bytes it takes in a prompt.
    pub bytes: usize,
    /// Whether lines that a patch does not show come just before it.
    pub follows_gap: bool,
}

impl<'a> AnnotatedFile<'a> {
    /// Lays out the rows of a file.
    pub fn new(file: &'a FileChange) -> Self {
        let mut annotated = Self {
            file,
            rows: Vec::new(),
            notebooks: notebooks_of(file),
            blocks: OnceLock::new(),
            outline_row: OnceLock::new(),
            leads: OnceLock::new(),
        };
        let mut next_line = 1;
        for edit in file.edits() {
            annotated.push_rows(Side::Head, next_line..edit.added.start, None);
            annotated.push_rows(Side::Base, edit.removed.clone(), Some(edit.added.start));
            annotated.push_rows(Side::Head, edit.added.clone(), None);
            next_line = edit.added.end;
        }
        let line_count = file.text(Side::Head).map_or(0, Text::line_count);
        annotated.push_rows(Side::Head, next_line..line_count + 1, None);
        annotated
    }

    /// Whether it is shown as a notebook's cells.
    pub fn is_notebook(&self) -> bool {
        self.notebooks.is_some()
    }

    /// Whether the change edits a notebook's outputs, of which only a summary is shown.
    pub fn has_summarised_outputs(&self) -> bool {
        self.is_notebook()
            && self.rows.iter().any(|row| {
                row.side == Side::Head && row.is_changed && self.outputs_at(row).is_some()
            })
    }

    /// How many of its rows were added or removed.
    pub fn changed_rows(&self) -> usize {
        self.rows.iter().filter(|row| row.is_changed).count()
    }

    /// The blocks of the head. A deleted file has none.
    pub fn blocks(&self) -> Option<&IndentedBlocks> {
        let find = || {
            let text = self.file.text(Side::Head)?;
            Some(IndentedBlocks::new(&self.file.path, text))
        };
        self.blocks.get_or_init(find).as_ref()
    }

    /// The rows of some lines of the head, with the removed lines among them.
    pub(super) fn rows_of(&self, lines: Lines) -> Range<usize> {
        let start = self.rows.partition_point(|row| row.head_line < lines.first);
        let end = self.rows.partition_point(|row| row.head_line <= lines.last);
        start..end
    }

    /// The rows of some lines of either side.
    pub(super) fn rows_at(&self, side: Side, lines: Lines) -> Range<usize> {
        if side == Side::Head {
            return self.rows_of(lines);
        }
        let is_cited =
            |row: &AnnotatedRow| row.side == side && lines.overlaps(Lines::one(row.line));
        let first = self.rows.iter().position(is_cited).unwrap_or(0);
        let last = self.rows.iter().rposition(is_cited).unwrap_or(0);
        first..(last + 1).min(self.rows.len())
    }

    /// Each run of changed rows.
    pub(super) fn changed_runs(&self) -> Vec<Range<usize>> {
        let mut runs = Vec::new();
        let mut start = 0;
        for run in self
            .rows
            .chunk_by(|one, other| one.is_changed == other.is_changed)
        {
            if run[0].is_changed {
                runs.push(start..start + run.len());
            }
            start += run.len();
        }
        runs
    }

    /// These rows, and `margin` more on each side.
    pub(super) fn widened(&self, rows: Range<usize>, margin: usize) -> Range<usize> {
        rows.start.saturating_sub(margin)..(rows.end + margin).min(self.rows.len())
    }

    /// Writes a row, with no more than `max_bytes` of its code.
    pub(super) fn write_row(&self, row: &AnnotatedRow, max_bytes: usize, out: &mut String) {
        let mark = match (row.is_changed, row.side) {
            (false, _) => ' ',
            (true, Side::Head) => '+',
            (true, Side::Base) => '-',
        };
        for code in self.code_of(row.side, row.line) {
            let start = out.len();
            // A removed line shows no number, as it has none at the head.
            match row.side {
                Side::Head => out.push_str(&row.line.to_string()),
                Side::Base => out.push_str(&" ".repeat(digits(row.line))),
            }
            out.extend([' ', mark, ' ']);
            let end = code.floor_char_boundary(max_bytes);
            out.push_str(&code[..end]);
            if end < code.len() {
                out.push('…');
            }
            if code.is_empty() {
                out.truncate(start + out[start..].trim_end().len());
            }
            out.push('\n');
        }
    }

    /// Adds a row for each of these lines. Removed ones stand before the head's line `before`.
    fn push_rows(&mut self, side: Side, lines: Range<u32>, before: Option<u32>) {
        let Some(text) = self.file.text(side) else {
            return;
        };
        let is_edit = !lines.is_empty() && self.file.changes(side, Lines::one(lines.start));
        for line in lines {
            if !text.knows(Lines::one(line)) {
                continue;
            }
            let margin = digits(line) + MARGIN_BYTES;
            let code = self.code_of(side, line);
            let mut row = AnnotatedRow {
                side,
                line,
                is_changed: is_edit,
                head_line: before.unwrap_or(line),
                bytes: code.map(|code| margin + code.len()).sum(),
                follows_gap: line > 1 && !text.knows(Lines::one(line - 1)),
            };
            if let Some(outputs) = self.outputs_at(&row) {
                row.is_changed |= self.file.changes(side, outputs);
            }
            if row.bytes > 0 {
                self.rows.push(row);
            }
        }
    }

    /// What is shown for a line: the line itself or, in a notebook, any number of a cell's lines.
    fn code_of(&self, side: Side, line: u32) -> impl Iterator<Item = &str> {
        let (plain, in_cells) = match self.notebook(side) {
            Some(notebook) => (None, notebook.shown(line)),
            None => (self.file.text(side).map(|text| text.line(line)), &[][..]),
        };
        plain.into_iter().chain(in_cells.iter().map(String::as_str))
    }

    fn outputs_at(&self, row: &AnnotatedRow) -> Option<Lines> {
        self.notebook(row.side)?.outputs_at(row.line)
    }

    fn notebook(&self, side: Side) -> Option<&Notebook> {
        let [base, head] = self.notebooks.as_ref()?;
        Some(match side {
            Side::Base => base,
            Side::Head => head,
        })
    }
}

/// The cells of both sides. `None` unless each side that exists is a notebook.
fn notebooks_of(file: &FileChange) -> Option<[Notebook; 2]> {
    let parse = |side| match file.version(side) {
        Some(version) => Notebook::parse(&version.path, version.text()?),
        None => Some(Notebook::default()),
    };
    Some([parse(Side::Base)?, parse(Side::Head)?])
}

fn digits(number: u32) -> usize {
    number.max(1).ilog10() as usize + 1
}
