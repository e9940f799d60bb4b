//! A survey of a change, for a seat that is not shown all of it: an outline of every file, and then
//! the hunks that matter most.

use super::annotated_file::AnnotatedFile;
use super::excerpt::Excerpt;
use super::fence::fenced;
use super::surroundings::EDIT_MARGIN;
use crate::code::change::Side;
use crate::code::syntax::is_test_path;
use crate::code::text::some_of;
use crate::seats::prompts::{headings, omissions};

/// A path, and a line of its head unless the whole file is meant.
type MarkedPlace<'a> = (&'a str, Option<u32>);

/// Surveys `files` in about `budget` bytes. The hunks at the `marked` places come first, and those of
/// tests last.
pub fn survey<'a>(
    files: &[&'a AnnotatedFile<'a>],
    marked: &[MarkedPlace],
    budget: usize,
) -> String {
    let outline = format!("{}\n{}", headings::OUTLINE, outline(files, budget / 2));

    let mut hunks: Vec<Excerpt> = files
        .iter()
        .flat_map(|file| Excerpt::edits(file, EDIT_MARGIN).runs())
        .collect();
    hunks.sort_by_cached_key(|hunk| (!is_marked(hunk, marked), is_test_path(hunk.path())));
    let mut room = budget.saturating_sub(outline.len());
    let mut shown = Vec::new();
    let mut left_out = 0;
    for hunk in hunks {
        let hunk = narrowed_to_mark(hunk, marked, budget / 4);
        if hunk.size() <= room {
            room -= hunk.size();
            shown.push(hunk);
        } else {
            left_out += 1;
        }
    }

    let mut text = outline;
    text.extend(Excerpt::joined(shown).iter().map(Excerpt::render));
    if left_out > 0 {
        text += &omissions::hunks(left_out);
    }
    text
}

/// A row for each file, until the rows pass `max_bytes`, fenced as data.
pub fn outline(files: &[&AnnotatedFile], max_bytes: usize) -> String {
    let mut outline = String::new();
    for (listed, file) in files.iter().enumerate() {
        if outline.len() > max_bytes {
            outline += &omissions::outline_files(files.len() - listed);
            break;
        }
        outline += file.outline_row.get_or_init(|| outline_row(file));
    }
    fenced("outline", &outline)
}

fn is_marked(hunk: &Excerpt, marked: &[MarkedPlace]) -> bool {
    marked
        .iter()
        .any(|&(path, line)| path == hunk.path() && line.is_none_or(|line| hunk.holds(line)))
}

/// Halves a long marked hunk until it fits, keeping the first half that is marked. A new file is one
/// hunk, and its start says the most.
fn narrowed_to_mark<'a>(
    mut hunk: Excerpt<'a>,
    marked: &[MarkedPlace],
    max_bytes: usize,
) -> Excerpt<'a> {
    while is_marked(&hunk, marked)
        && hunk.size() > max_bytes
        && let Some([first, second]) = hunk.halves()
    {
        let only_second_is_marked = !is_marked(&first, marked) && is_marked(&second, marked);
        hunk = if only_second_is_marked { second } else { first };
    }
    hunk
}

/// A file's path, the size of its edits, and the definitions that they are in.
fn outline_row(annotated: &AnnotatedFile) -> String {
    let file = annotated.file;
    let name_at = |line| {
        let definition = annotated.blocks()?.definition_at(line)?;
        definition.name(file.text(Side::Head)?)
    };
    let mut names: Vec<&str> = file.changed_lines(Side::Head).filter_map(name_at).collect();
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
