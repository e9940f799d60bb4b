//! A whole file with the change marked in its margin, and the slices that it can be cut into.

use std::ops::Range;
use std::sync::OnceLock;

use super::fence::fenced;
use crate::code::change::{FileChange, Lines, Side};
use crate::code::syntax::{DefinitionKind, Outline};
use crate::code::text::Text;
use crate::seats::prompts::headings;

/// The row that stands for the lines that a patch does not show.
const GAP_ROW: &str = "⋮\n";
/// About how many bytes the fence round a slice takes, apart from its path.
const FENCE_BYTES: usize = 64;

/// An already masked file, as rows: `12 + added`, `13   kept` and `   - removed`.
#[derive(Debug)]
pub struct AnnotatedFile<'a> {
    pub file: &'a FileChange,
    /// The text of all the rows.
    body: String,
    rows: Vec<AnnotatedRow>,
    outline: OnceLock<Option<Outline>>,
}

/// One line of either side, as it stands in an [`AnnotatedFile`].
#[derive(Debug)]
struct AnnotatedRow {
    side: Side,
    line: u32,
    is_changed: bool,
    /// The byte of the body at which the row starts.
    start: usize,
}

/// Some consecutive rows of an [`AnnotatedFile`].
#[derive(Debug, Clone)]
pub struct FileSlice<'a> {
    pub annotated: &'a AnnotatedFile<'a>,
    /// Indexes into the file's rows.
    range: Range<usize>,
}

impl<'a> AnnotatedFile<'a> {
    /// Lays out every line of the head, with each edit's removed lines above its added ones.
    pub fn new(file: &'a FileChange) -> Self {
        let mut annotated = Self {
            file,
            body: String::new(),
            rows: Vec::new(),
            outline: OnceLock::new(),
        };
        let mut next_line = 1;
        for edit in file.edits() {
            annotated.push_rows(Side::Head, next_line..edit.added.start, ' ');
            annotated.push_rows(Side::Base, edit.removed.clone(), '-');
            annotated.push_rows(Side::Head, edit.added.clone(), '+');
            next_line = edit.added.end;
        }
        let line_count = file.text(Side::Head).map_or(0, Text::line_count);
        annotated.push_rows(Side::Head, next_line..line_count + 1, ' ');
        annotated
    }

    /// The slice that has every row.
    pub fn whole(&'a self) -> FileSlice<'a> {
        self.slice(0..self.rows.len())
    }

    /// The rows of some lines, and `margin` more on each side.
    pub fn around(&'a self, side: Side, lines: Lines, margin: usize) -> FileSlice<'a> {
        let is_cited =
            |row: &AnnotatedRow| row.side == side && lines.overlaps(Lines::one(row.line));
        let first = self.rows.iter().position(is_cited).unwrap_or(0);
        let last = self.rows.iter().rposition(is_cited).unwrap_or(0);
        self.slice_with_margin(first..last + 1, margin)
    }

    /// Each run of changed rows, with `margin` rows of context.
    pub fn hunks(&'a self, margin: usize) -> Vec<FileSlice<'a>> {
        let changed = (0..self.rows.len()).filter(|&index| self.rows[index].is_changed);
        FileSlice::joined(changed.map(|index| self.slice_with_margin(index..index + 1, margin)))
    }

    /// The definitions at the head or, of a deleted file, at the base.
    pub fn outline(&self) -> Option<&Outline> {
        self.outline
            .get_or_init(|| Outline::parse(&self.file.path, self.file.latest()?.text()?))
            .as_ref()
    }

    fn slice(&'a self, range: Range<usize>) -> FileSlice<'a> {
        FileSlice {
            annotated: self,
            range,
        }
    }

    fn slice_with_margin(&'a self, range: Range<usize>, margin: usize) -> FileSlice<'a> {
        let start = range.start.saturating_sub(margin);
        let end = (range.end + margin).min(self.rows.len());
        self.slice(start..end)
    }

    /// Adds a row for each of these lines, with `mark` between its number and its code.
    fn push_rows(&mut self, side: Side, lines: Range<u32>, mark: char) {
        let Some(text) = self.file.text(side) else {
            return;
        };
        for line in lines {
            if !text.knows(Lines::one(line)) {
                if !self.body.ends_with(GAP_ROW) {
                    self.body.push_str(GAP_ROW);
                }
                continue;
            }
            self.rows.push(AnnotatedRow {
                side,
                line,
                is_changed: mark != ' ',
                start: self.body.len(),
            });

            // A removed line shows no number, as it has none at the head.
            let mut number = line.to_string();
            if side == Side::Base {
                number = " ".repeat(number.len());
            }
            let code = text.line(line);
            let row = format!("{number} {mark} {code}");
            if code.is_empty() {
                self.body.push_str(row.trim_end());
            } else {
                self.body.push_str(&row);
            }
            self.body.push('\n');
        }
    }

    /// The byte of the body at which a row starts. The row after the last starts at its end.
    fn start_of_row(&self, index: usize) -> usize {
        self.rows
            .get(index)
            .map_or(self.body.len(), |row| row.start)
    }

    /// Whether a function ends just above the row at `index`. A cut there leaves the next function
    /// its comment and its attributes.
    fn follows_a_function(&self, index: usize) -> bool {
        let outlined_side = match self.file.version(Side::Head) {
            Some(_) => Side::Head,
            None => Side::Base,
        };
        let above = &self.rows[index - 1];
        let row = &self.rows[index];
        above.side == outlined_side
            && self
                .function_at(above.line)
                .is_some_and(|function| function.last == above.line)
            && self
                .function_at(row.line)
                .is_none_or(|function| function.first == row.line)
    }

    /// The lines of the innermost definition round a line, if that is a function.
    fn function_at(&self, line: u32) -> Option<Lines> {
        let definition = self.outline()?.enclosing(line)?;
        match definition.kind {
            DefinitionKind::Function => Some(definition.lines),
            _ => None,
        }
    }
}

impl<'a> FileSlice<'a> {
    /// Joins the slices of one file that overlap or touch. They must come in order.
    pub fn joined(slices: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut joined: Vec<Self> = Vec::new();
        for slice in slices {
            if let Some(last) = joined.last_mut()
                && last.path() == slice.path()
                && slice.range.start <= last.range.end
            {
                last.range.start = last.range.start.min(slice.range.start);
                last.range.end = last.range.end.max(slice.range.end);
            } else {
                joined.push(slice);
            }
        }
        joined
    }

    /// The path of the file that this is a slice of.
    pub fn path(&self) -> &'a str {
        &self.annotated.file.path
    }

    /// Whether one of its rows shows this line.
    pub fn holds(&self, side: Side, line: u32) -> bool {
        self.rows()
            .iter()
            .any(|row| row.side == side && row.line == line)
    }

    /// Whether one of its rows was added or removed.
    pub fn has_edits(&self) -> bool {
        self.rows().iter().any(|row| row.is_changed)
    }

    /// About how many bytes [`Self::render`] gives.
    pub fn size(&self) -> usize {
        self.body().len() + self.path().len() + FENCE_BYTES
    }

    /// The rows as a model sees them: fenced as data, under a heading that describes the file.
    pub fn render(&self) -> String {
        let is_part = self.range.len() < self.annotated.rows.len();
        let heading = headings::changed_file(self.annotated.file, is_part);
        fenced(&heading, self.body())
    }

    /// Cuts the slice near its middle: between functions if that can be done, or else between any
    /// two rows. `None` if it has fewer than two.
    pub fn halves(&self) -> Option<[Self; 2]> {
        let file = self.annotated;
        let Range { start, end } = self.range;
        let middle = file.start_of_row(start) + self.body().len() / 2;
        let distance_from_middle = |&cut: &usize| file.start_of_row(cut).abs_diff(middle);

        // A cut between functions must leave at least a tenth of the bytes on each side.
        let max_distance = self.body().len() * 2 / 5;
        let between_functions = (start + 1..end)
            .filter(|cut| distance_from_middle(cut) <= max_distance)
            .filter(|&cut| file.follows_a_function(cut))
            .min_by_key(distance_from_middle);
        let between_rows = || (start + 1..end).min_by_key(distance_from_middle);
        let cut = between_functions.or_else(between_rows)?;
        Some([file.slice(start..cut), file.slice(cut..end)])
    }

    fn rows(&self) -> &'a [AnnotatedRow] {
        &self.annotated.rows[self.range.clone()]
    }

    fn body(&self) -> &'a str {
        let file = self.annotated;
        &file.body[file.start_of_row(self.range.start)..file.start_of_row(self.range.end)]
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn shows_the_whole_file_with_both_sides_of_each_edit() {
        let file = FileChange::for_test("a.py", "a\nb\nc\n", "a\nB\nc\n\n");
        let text = AnnotatedFile::new(&file).whole().render();
        let lines: Vec<&str> = text.lines().collect();
        assert!(lines[0].ends_with(r#" file="a.py" modified>"#));
        assert_eq!(lines[1..6], ["1   a", "  - b", "2 + B", "3   c", "4 +"]);
    }

    #[test]
    fn a_file_is_cut_between_functions() {
        let code = format!(
            "def a():\n{}\n@cached\ndef b():\n{}",
            "    x()\n".repeat(30),
            "    y()\n".repeat(10)
        );
        let file = FileChange::for_test("a.py", "", &code);
        let annotated = AnnotatedFile::new(&file);
        let [first, second] = annotated.whole().halves().unwrap();
        assert!(second.body().starts_with("32 +\n33 + @cached"));
        assert_eq!([first.body(), second.body()].concat(), annotated.body);
    }
}
