//! Recognises changes that alter no logic. In doubt a change is not mechanical.

use std::collections::BTreeSet;

use super::paths::Role;
use super::shape::Shape;
use crate::code::change::{
    Change, ChangeKind, Edit, FileChange, FileClass, Lines, Side, is_source_path,
};
use crate::code::text::{Text, extension_of, is_listed};

/// The mechanical shapes of a change, or `None` if any file has none.
pub fn shapes(change: &Change) -> Option<BTreeSet<Shape>> {
    let files = change
        .files
        .iter()
        .filter(|file| file.class != FileClass::Excluded);
    let mut shapes: BTreeSet<Shape> = files.map(shape_of).collect::<Option<_>>()?;
    if shapes.len() > 1 {
        shapes.remove(&Shape::DocsOnly);
    }
    Some(shapes)
}

fn shape_of(file: &FileChange) -> Option<Shape> {
    let is_docs = |path| Role::of(path) == Role::Docs;
    if file.kind() == ChangeKind::Deleted {
        return Some(Shape::PureDeletion);
    }
    if is_docs(&file.path) && file.old_path().is_none_or(is_docs) {
        return Some(Shape::DocsOnly);
    }
    let (old, new) = (file.version(Side::Base)?, file.version(Side::Head)?);
    let (before, after) = (old.text()?, new.text()?);
    if old.mode != new.mode || extension_of(&old.path) != extension_of(&new.path) {
        None
    } else if file.edits().is_empty() && file.kind() == ChangeKind::Renamed {
        Some(Shape::Rename)
    } else if essence(before, &file.path).eq(essence(after, &file.path)) {
        Some(Shape::Formatting)
    } else {
        let is_deletion = file
            .edits()
            .iter()
            .all(|edit| removes_definitions(edit, before));
        (is_deletion && is_source_path(&file.path)).then_some(Shape::PureDeletion)
    }
}

/// Whether an edit only removes whole top-level definitions. A removed guard is a change of logic.
fn removes_definitions(edit: &Edit, before: &Text) -> bool {
    const OPENINGS: &str = "def class fn pub func function export async struct enum impl interface \
        type static";
    let is_indented = |line: &str| line.starts_with([' ', '\t']);
    let removed = before.slice(Lines::new(
        edit.removed.start,
        edit.removed.end.saturating_sub(1),
    ));
    let first_word = removed
        .trim_start_matches('\n')
        .split([' ', '('])
        .next()
        .unwrap_or("");
    edit.added.is_empty()
        && is_listed(OPENINGS, first_word)
        && !is_indented(before.line(edit.removed.end))
}

/// The bytes of a text without the white space that means nothing.
fn essence<'a>(text: &'a Text, path: &str) -> impl Iterator<Item = u8> + 'a {
    const BRACED: &str = "go js jsx mjs cjs ts tsx rb kt swift lua";
    const FREE_FORM: &str = "c h cc cpp hpp cs java rs php json css scss";
    // Elsewhere a line end may close a statement, and indentation may open a block.
    let is_free_form = is_listed(FREE_FORM, extension_of(path));
    let keeps_indent = !is_free_form && !is_listed(BRACED, extension_of(path));
    // In a shell script, or a format that is not known, any space may part two words.
    let keeps_spaces = keeps_indent && extension_of(path) != "py";
    let (mut depth, mut last) = (0_usize, b'\n');
    text.lines().flat_map(move |(_, line)| {
        let code = line.trim_ascii();
        let mut kept = vec![];
        if keeps_indent && depth == 0 && !code.is_empty() {
            kept.extend(line.bytes().take_while(u8::is_ascii_whitespace));
        }
        let (mut quote, mut is_spaced) = (None, true);
        for byte in code.bytes() {
            if quote.is_none() && byte.is_ascii_whitespace() {
                is_spaced = true;
                continue;
            }
            if is_spaced && (keeps_spaces || would_join(last, byte)) {
                kept.push(b' ');
            }
            match (quote, byte) {
                (None, b'"' | b'\'' | b'`') => quote = Some(byte),
                (None, b'(' | b'[') => depth += 1,
                (None, b')' | b']') => depth = depth.saturating_sub(1),
                _ if quote == Some(byte) && last != b'\\' => quote = None,
                _ => {}
            }
            kept.push(byte);
            (last, is_spaced) = (byte, false);
        }
        let ends_statement = !is_free_form && depth == 0 && !code.is_empty();
        if ends_statement || code.contains("//") || code.contains('#') {
            kept.push(b'\n');
            last = b'\n';
        }
        kept
    })
}

/// Whether two bytes would be one token without the space between them.
fn would_join(left: u8, right: u8) -> bool {
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii();
    (is_word(left) && is_word(right)) || (left == right && b"+-&|<>=/*".contains(&left))
}
