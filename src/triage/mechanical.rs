//! Recognises changes that alter no logic. In doubt a change is not mechanical.
//!
//! A file is only reformatted if its two sides are equal once the white space that means nothing is
//! dropped. How much that is depends on the language, which is known by the extension alone.
//!
//! Nothing is parsed, and a string is followed only to the end of its line. So a change of white
//! space inside a string of several lines can pass for formatting.

use std::collections::BTreeSet;

use super::paths::FileRole;
use super::shape::ChangeShape;
use crate::code::change::{
    Change, ChangeKind, Edit, FileChange, FileClass, Lines, Side, is_source_path,
};
use crate::code::text::{Text, WordList, extension_of};

/// The words that open a top-level definition.
const DEFINITION_OPENINGS: WordList =
    WordList("def class fn pub func function export async struct enum impl interface type static");

/// The mechanical shapes of a change, or `None` if any file has none.
pub fn shapes(change: &Change) -> Option<BTreeSet<ChangeShape>> {
    let mut shapes = BTreeSet::new();
    for file in &change.files {
        if file.class != FileClass::Excluded {
            shapes.insert(shape_of(file)?);
        }
    }
    // Beside any other shape, the change is not docs only.
    if shapes.len() > 1 {
        shapes.remove(&ChangeShape::DocsOnly);
    }
    Some(shapes)
}

fn shape_of(file: &FileChange) -> Option<ChangeShape> {
    if file.kind() == ChangeKind::Deleted {
        return Some(ChangeShape::PureDeletion);
    }
    let is_docs = |path| FileRole::from_path(path) == FileRole::Docs;
    if is_docs(&file.path) && file.old_path().is_none_or(is_docs) {
        return Some(ChangeShape::DocsOnly);
    }
    let old = file.version(Side::Base)?;
    let new = file.version(Side::Head)?;
    let before = old.text()?;
    let after = new.text()?;
    if old.mode != new.mode || extension_of(&old.path) != extension_of(&new.path) {
        return None;
    }
    if file.edits().is_empty() && file.kind() == ChangeKind::Renamed {
        return Some(ChangeShape::Rename);
    }
    let layout = LayoutRules::from_path(&file.path);
    if significant_bytes(before, layout).eq(significant_bytes(after, layout)) {
        return Some(ChangeShape::Formatting);
    }
    let only_removes = file
        .edits()
        .iter()
        .all(|edit| removes_definitions(edit, before));
    if only_removes && is_source_path(&file.path) {
        return Some(ChangeShape::PureDeletion);
    }
    None
}

/// Whether an edit only removes whole top-level definitions. A removed guard is a change of logic.
fn removes_definitions(edit: &Edit, before: &Text) -> bool {
    let last_removed = edit.removed.end.saturating_sub(1);
    let removed = before.slice(Lines::new(edit.removed.start, last_removed));
    let first_word = removed
        .trim_start_matches('\n')
        .split([' ', '('])
        .next()
        .unwrap_or_default();
    // If the next line is indented, part of the definition stays.
    let next_is_indented = before.line(edit.removed.end).starts_with([' ', '\t']);
    edit.added.is_empty() && DEFINITION_OPENINGS.has_any_case(first_word) && !next_is_indented
}

/// Which white space has a meaning in a language. Each variant adds to the one before.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum LayoutRules {
    /// White space only parts tokens.
    FreeForm,
    /// A line end may close a statement.
    LineEnds,
    /// Indentation may open a block.
    Indentation,
    /// Any space may part two words, as in a shell script or a format that is not known.
    EverySpace,
}

impl LayoutRules {
    fn from_path(path: &str) -> Self {
        const FREE_FORM: WordList = WordList("c h cc cpp hpp cs java rs php json css scss");
        const LINE_ENDS: WordList = WordList("go js jsx mjs cjs ts tsx rb kt swift lua");
        let extension = extension_of(path);
        if FREE_FORM.has_any_case(extension) {
            Self::FreeForm
        } else if LINE_ENDS.has_any_case(extension) {
            Self::LineEnds
        } else if extension == "py" {
            Self::Indentation
        } else {
            Self::EverySpace
        }
    }
}

/// The bytes of a text without the white space that means nothing.
fn significant_bytes(text: &Text, layout: LayoutRules) -> impl Iterator<Item = u8> {
    let mut stripper = SpaceStripper {
        layout,
        open_brackets: 0,
        last_byte: b'\n',
    };
    text.lines().flat_map(move |(_, line)| stripper.strip(line))
}

/// Drops the white space that means nothing, one line after another.
struct SpaceStripper {
    layout: LayoutRules,
    /// How many `(` and `[` are open. Inside them, line ends and indentation mean nothing.
    open_brackets: usize,
    /// The last byte that was kept.
    last_byte: u8,
}

impl SpaceStripper {
    fn strip(&mut self, line: &str) -> Vec<u8> {
        let code = line.trim_ascii();
        let mut kept = Vec::new();
        if code.is_empty() {
            return kept;
        }
        if self.layout >= LayoutRules::Indentation && self.open_brackets == 0 {
            kept.extend(line.bytes().take_while(u8::is_ascii_whitespace));
        }
        self.strip_code(code, &mut kept);
        let ends_statement = self.layout >= LayoutRules::LineEnds && self.open_brackets == 0;
        let may_end_comment = code.contains("//") || code.contains('#');
        if ends_statement || may_end_comment {
            kept.push(b'\n');
            self.last_byte = b'\n';
        }
        kept
    }

    /// Keeps the bytes of a trimmed line, with a single space wherever one matters.
    fn strip_code(&mut self, code: &str, kept: &mut Vec<u8>) {
        let mut open_quote = None;
        let mut follows_space = true;
        for byte in code.bytes() {
            if open_quote.is_none() && byte.is_ascii_whitespace() {
                follows_space = true;
                continue;
            }
            if follows_space
                && (self.layout == LayoutRules::EverySpace || would_join(self.last_byte, byte))
            {
                kept.push(b' ');
            }
            match (open_quote, byte) {
                (None, b'"' | b'\'' | b'`') => open_quote = Some(byte),
                (None, b'(' | b'[') => self.open_brackets += 1,
                (None, b')' | b']') => self.open_brackets = self.open_brackets.saturating_sub(1),
                (Some(quote), _) if byte == quote && self.last_byte != b'\\' => open_quote = None,
                _ => {}
            }
            kept.push(byte);
            self.last_byte = byte;
            follows_space = false;
        }
    }
}

/// Whether two bytes would be one token without the space between them.
fn would_join(left: u8, right: u8) -> bool {
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii();
    (is_word(left) && is_word(right)) || (left == right && b"+-&|<>=/*".contains(&left))
}
