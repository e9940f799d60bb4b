//! A survey of a change, for seats that do not read whole files: an outline of every file, and then
//! the hunks that matter most.

use super::annotated_file::{AnnotatedFile, FileSlice};
use super::fence::fenced;
use crate::code::change::Side;
use crate::code::text::some_of;
use crate::seats::prompts::{headings, omissions};

/// The unchanged rows that are shown on each side of a hunk.
const CONTEXT_ROWS: usize = 3;

/// A path, and a line of its head unless the whole file is meant.
type MarkedPlace<'a> = (&'a str, Option<u32>);

/// Surveys `files` in about `budget` bytes. The hunks at the `marked` places come first.
pub fn survey<'a>(
    files: &[&'a AnnotatedFile<'a>],
    marked: &[MarkedPlace],
    budget: usize,
) -> String {
    let outline = outline(files, budget / 2);
    let mut text = format!("{}\n{}", headings::OUTLINE, fenced("outline", &outline));

    let mut hunks: Vec<FileSlice> = files
        .iter()
        .flat_map(|file| file.hunks(CONTEXT_ROWS))
        .collect();
    hunks.sort_by_cached_key(|hunk| !is_marked(hunk, marked));
    let mut left_out = 0;
    for hunk in hunks {
        let hunk = narrowed_to_mark(hunk, marked, budget / 4);
        if text.len() + hunk.size() <= budget {
            text += &hunk.render();
        } else {
            left_out += 1;
        }
    }
    if left_out > 0 {
        text += &omissions::hunks(left_out);
    }
    text
}

fn is_marked(hunk: &FileSlice, marked: &[MarkedPlace]) -> bool {
    marked.iter().any(|&(path, line)| {
        path == hunk.path() && line.is_none_or(|line| hunk.holds(Side::Head, line))
    })
}

/// Halves a long marked hunk until it fits, keeping the first half that is marked. A new file is
/// one hunk, and its start says the most.
fn narrowed_to_mark<'a>(
    mut hunk: FileSlice<'a>,
    marked: &[MarkedPlace],
    max_bytes: usize,
) -> FileSlice<'a> {
    while is_marked(&hunk, marked)
        && hunk.size() > max_bytes
        && let Some([first, second]) = hunk.halves()
    {
        let only_second_is_marked = !is_marked(&first, marked) && is_marked(&second, marked);
        hunk = if only_second_is_marked { second } else { first };
    }
    hunk
}

/// A row for each file, until the rows pass `max_bytes`.
fn outline(files: &[&AnnotatedFile], max_bytes: usize) -> String {
    let mut outline = String::new();
    for (listed, file) in files.iter().enumerate() {
        if outline.len() > max_bytes {
            outline += &omissions::outline_files(files.len() - listed);
            break;
        }
        outline += &outline_row(file);
    }
    outline
}

/// A file's path, the size of its edits, and the definitions that they are in.
fn outline_row(annotated: &AnnotatedFile) -> String {
    let file = annotated.file;
    let definition_at = |line| Some(annotated.outline()?.enclosing(line)?.name.as_str());
    let mut names: Vec<&str> = file
        .changed_lines(Side::Head)
        .filter_map(definition_at)
        .collect();
    names.dedup();
    let added = file.changed_lines(Side::Head).count();
    let removed = file.changed_lines(Side::Base).count();
    format!(
        "{:?} {} +{added} -{removed} {}\n",
        file.path,
        file.kind().name(),
        some_of(&names)
    )
}
