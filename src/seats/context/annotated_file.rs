//! A whole file with the change marked in its margin, and the pieces that it can be cut into.

use std::ops::Range;
use std::sync::OnceLock;

use super::fence::fenced;
use crate::code::change::{FileChange, FileMode, Lines, Side};
use crate::code::syntax::{DefinitionKind, Outline};
use crate::code::text::Text;

/// An already masked file, as rows: `12 + added`, `13   kept` and `   - removed`.
#[derive(Debug)]
pub struct AnnotatedFile<'a> {
    pub file: &'a FileChange,
    body: String,
    rows: Vec<Row>,
    outline: OnceLock<Option<Outline>>,
}

#[derive(Debug)]
struct Row {
    side: Side,
    line: u32,
    is_changed: bool,
    /// Where it starts in the body.
    start: usize,
}

/// Some consecutive rows of a listing.
#[derive(Debug, Clone)]
pub struct FileSlice<'a> {
    pub listing: &'a AnnotatedFile<'a>,
    rows: Range<usize>,
}

impl<'a> AnnotatedFile<'a> {
    pub fn of(file: &'a FileChange) -> Self {
        let mut listing = Self {
            file,
            body: String::new(),
            rows: Vec::new(),
            outline: OnceLock::new(),
        };
        let mut next = 1;
        for edit in file.edits() {
            listing.push(Side::Head, next..edit.added.start, ' ');
            listing.push(Side::Base, edit.removed.clone(), '-');
            listing.push(Side::Head, edit.added.clone(), '+');
            next = edit.added.end;
        }
        listing.push(
            Side::Head,
            next..file.text(Side::Head).map_or(0, Text::line_count) + 1,
            ' ',
        );
        listing
    }

    pub fn whole(&'a self) -> FileSlice<'a> {
        FileSlice {
            listing: self,
            rows: 0..self.rows.len(),
        }
    }

    /// The rows of some lines, and `margin` more on each side.
    pub fn around(&'a self, side: Side, lines: Lines, margin: usize) -> FileSlice<'a> {
        let is_cited = |row: &Row| row.side == side && lines.overlaps(Lines::one(row.line));
        let first = self.rows.iter().position(is_cited).unwrap_or(0);
        let last = self.rows.iter().rposition(is_cited).unwrap_or(0);
        self.widened(first..last + 1, margin)
    }

    /// Each run of changed rows, with `margin` rows of context.
    pub fn hunks(&'a self, margin: usize) -> Vec<FileSlice<'a>> {
        let changed = self
            .rows
            .iter()
            .enumerate()
            .filter(|(_, row)| row.is_changed);
        FileSlice::joined(changed.map(|(at, _)| self.widened(at..at + 1, margin)))
    }

    /// The definitions at the head or, of a deleted file, at the base.
    pub fn outline(&self) -> Option<&Outline> {
        self.outline
            .get_or_init(|| Outline::of(&self.file.path, self.file.latest()?.text()?))
            .as_ref()
    }

    fn widened(&'a self, rows: Range<usize>, margin: usize) -> FileSlice<'a> {
        FileSlice {
            listing: self,
            rows: rows.start.saturating_sub(margin)..(rows.end + margin).min(self.rows.len()),
        }
    }

    fn push(&mut self, side: Side, lines: Range<u32>, mark: char) {
        let Some(text) = self.file.text(side) else {
            return;
        };
        for line in lines {
            if !text.knows(Lines::one(line)) {
                if !self.body.ends_with("⋮\n") {
                    self.body.push_str("⋮\n");
                }
                continue;
            }
            self.rows.push(Row {
                side,
                line,
                is_changed: mark != ' ',
                start: self.body.len(),
            });
            let digits = line.to_string();
            let margin = if side == Side::Base {
                " ".repeat(digits.len())
            } else {
                digits
            };
            let row = format!("{margin} {mark} {}", text.line(line));
            self.body.push_str(if text.line(line).is_empty() {
                row.trim_end()
            } else {
                &row
            });
            self.body.push('\n');
        }
    }
}

impl<'a> FileSlice<'a> {
    /// Joins pieces of one listing that overlap. They must come in order.
    pub fn joined(pieces: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut joined: Vec<Self> = Vec::new();
        for piece in pieces {
            match joined.last_mut() {
                Some(last) if last.path() == piece.path() && piece.rows.start <= last.rows.end => {
                    last.rows =
                        last.rows.start.min(piece.rows.start)..last.rows.end.max(piece.rows.end);
                }
                _ => joined.push(piece),
            }
        }
        joined
    }

    pub fn path(&self) -> &'a str {
        &self.listing.file.path
    }

    pub fn holds(&self, side: Side, line: u32) -> bool {
        self.listing.rows[self.rows.clone()]
            .iter()
            .any(|row| (row.side, row.line) == (side, line))
    }

    pub fn has_edits(&self) -> bool {
        self.listing.rows[self.rows.clone()]
            .iter()
            .any(|row| row.is_changed)
    }

    /// About how many bytes [`Self::render`] gives.
    pub fn size(&self) -> usize {
        self.body().len() + self.path().len() + 64
    }

    pub fn render(&self) -> String {
        fenced(&self.heading(), self.body())
    }

    /// Cuts near the middle: between functions if that can be done, else between any two rows.
    pub fn halves(&self) -> Option<[Self; 2]> {
        let Range { start, end } = self.rows;
        let rows = &self.listing.rows;
        let middle = rows.get(start)?.start + self.body().len() / 2;
        let distance = |&at: &usize| rows[at].start.abs_diff(middle);
        let side = if self.listing.file.version(Side::Head).is_some() {
            Side::Head
        } else {
            Side::Base
        };
        let function_at = |at: usize| {
            let definition = self.listing.outline()?.enclosing(rows[at].line)?;
            (definition.kind == DefinitionKind::Function).then_some(definition.lines)
        };
        // Right after a function ends, so that the next one keeps its comment and attributes.
        let ends_function = |&at: &usize| {
            rows[at - 1].side == side
                && function_at(at - 1).is_some_and(|lines| lines.last == rows[at - 1].line)
                && function_at(at).is_none_or(|next| next.first == rows[at].line)
        };
        let is_balanced = |at: &usize| distance(at) <= self.body().len() * 2 / 5;
        let between_functions = (start + 1..end)
            .filter(is_balanced)
            .filter(ends_function)
            .min_by_key(distance);
        let cut = between_functions.or_else(|| (start + 1..end).min_by_key(distance))?;
        Some([start..cut, cut..end].map(|rows| Self {
            listing: self.listing,
            rows,
        }))
    }

    fn body(&self) -> &'a str {
        let AnnotatedFile { body, rows, .. } = self.listing;
        let start_of = |at: usize| rows.get(at).map_or(body.len(), |row| row.start);
        &body[start_of(self.rows.start)..start_of(self.rows.end)]
    }

    fn heading(&self) -> String {
        let file = self.listing.file;
        let quoted = |path: &str| serde_json::Value::from(path).to_string();
        let mut heading = format!("file={} {}", quoted(&file.path), file.kind().name());
        if let Some(old_path) = file.old_path() {
            heading += &format!(" from={}", quoted(old_path));
        }
        let [old_mode, new_mode] =
            [Side::Base, Side::Head].map(|side| file.version(side).map(|it| it.mode));
        heading += match (old_mode, new_mode) {
            (_, Some(FileMode::Symlink)) | (Some(FileMode::Symlink), None) => {
                " (a symlink; its target is shown)"
            }
            (Some(FileMode::File), Some(FileMode::Executable)) => " (now executable)",
            (Some(FileMode::Executable), Some(FileMode::File)) => " (no longer executable)",
            _ => "",
        };
        if !file.is_whole() {
            heading += " (only the patch's hunks are known)";
        } else if self.rows.len() < self.listing.rows.len() {
            heading += " (a part of it)";
        }
        heading
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn shows_the_whole_file_with_both_sides_of_each_edit() {
        let file = FileChange::for_test("a.py", "a\nb\nc\n", "a\nB\nc\n\n");
        let text = AnnotatedFile::of(&file).whole().render();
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
        let listing = AnnotatedFile::of(&file);
        let [first, second] = listing.whole().halves().unwrap();
        assert!(second.body().starts_with("32 +\n33 + @cached"));
        assert_eq!([first.body(), second.body()].concat(), listing.body);
    }
}
