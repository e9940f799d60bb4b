//! Turns a patched file into its two sides: whole where a known text fits, else with gaps.

use super::binary;
use super::entry::EntrySide;
use super::fit::{self, KnownTexts};
use super::rows::{self, PatchRow};
use super::series::PatchedFile;
use crate::code::change::edits::Side;
use crate::code::change::file::FileChange;
use crate::code::change::file_types::is_text_path;
use crate::code::change::version::{Content, FileMode, Version};
use crate::code::text::{Text, Undecodable};

/// Builds the change to one file. `gap_budget` is how many more unseen lines the patch may stand
/// for, and this file's are taken from it.
pub fn change(
    file: &PatchedFile,
    known: Option<KnownTexts<'_>>,
    file_bytes: u64,
    gap_budget: &mut usize,
) -> Option<FileChange> {
    // One NUL makes git call a file binary, which must not exempt source from review.
    if file.unshown == Some(Content::Binary) && file.paths().into_iter().any(is_text_path) {
        return unreadable(file, binary::UNPROVEN);
    }
    if let Some(content) = &file.unshown {
        return compare(file, content.clone(), content.clone());
    }

    if let Some(known) = known {
        let content = |text| content_within(text, file_bytes);
        if file.shows_all() {
            let whole = |side| content(Text::from_source(&rows::shown(&file.rows, side)));
            return compare(file, whole(Side::Base), whole(Side::Head));
        }
        if let Some((old, new)) = fit::whole_sides(file, known) {
            return compare(file, content(old.legible()), content(new.legible()));
        }
        tracing::debug!(paths = ?file.paths(), "no text in the repository fits the patch's hunks");
    }

    let gaps = file.rows.iter().filter(|row| row.is_gap());
    let unseen_lines: usize = gaps.map(|gap| gap.length(Side::Base)).sum();
    if unseen_lines > *gap_budget {
        let reason = "the patch spans too many lines; review it in its repository, or in parts";
        return unreadable(file, reason);
    }
    *gap_budget -= unseen_lines;
    change_with_gaps(file, file_bytes)
}

/// Builds the change from the lines that the patch shows, with the patch's own edits.
fn change_with_gaps(file: &PatchedFile, file_bytes: u64) -> Option<FileChange> {
    let content = |side| content_within(rows::text_with_gaps(&file.rows, side), file_bytes);
    let old = version(file, Side::Base, content(Side::Base));
    let new = version(file, Side::Head, content(Side::Head));
    if old.iter().chain(&new).any(|side| side.text().is_none()) {
        return FileChange::between(old, new);
    }
    let mut edits = rows::edits(&file.rows);
    // A copy is an addition, so it removes nothing.
    if old.is_none() {
        edits.retain(|edit| !edit.added.is_empty());
        for edit in &mut edits {
            edit.removed = 1..1;
        }
    }
    FileChange::with_edits(old, new, edits)
}

/// The same change, but unreadable if its head declares an encoding that cannot be honoured.
pub fn with_declaration_checked(file: FileChange) -> Option<FileChange> {
    if let Some(text) = file.text(Side::Head)
        && let Err(why) = text.check_declaration(&file.path)
    {
        let old = file.version(Side::Base).map(|old| as_unreadable(old, &why));
        let new = file.version(Side::Head).map(|new| as_unreadable(new, &why));
        return FileChange::between(old, new);
    }
    Some(file)
}

fn as_unreadable(version: &Version, why: &Undecodable) -> Version {
    Version {
        path: version.path.clone(),
        mode: version.mode,
        content: Content::Unreadable(why.to_string()),
    }
}

/// The change as a search for secrets needs it: of any size, and in ASCII whatever its encoding.
pub fn searchable(mut file: PatchedFile, gap_budget: &mut usize) -> Option<FileChange> {
    for row in &mut file.rows {
        if let PatchRow::Same(line) | PatchRow::Removed(line) | PatchRow::Added(line) = row {
            *line = String::from_utf8_lossy(line).replace('\0', "").into_bytes();
        }
    }
    change(&file, None, u64::MAX, gap_budget)
}

/// Makes a side's content from its text. Hunks that are within the size limit can still take a
/// file beyond it.
fn content_within(text: Result<Text, Undecodable>, file_bytes: u64) -> Content {
    match text {
        Ok(text) if text.as_str().len() as u64 > file_bytes && text.is_whole() => {
            Content::TooLarge(text.as_str().len() as u64)
        }
        Ok(text) => Content::Text(text),
        Err(why) => Content::Unreadable(why.to_string()),
    }
}

fn unreadable(file: &PatchedFile, reason: &str) -> Option<FileChange> {
    let content = Content::Unreadable(reason.into());
    compare(file, content.clone(), content)
}

/// Builds the change by comparing the content of its two sides.
fn compare(file: &PatchedFile, old: Content, new: Content) -> Option<FileChange> {
    FileChange::between(
        version(file, Side::Base, old),
        version(file, Side::Head, new),
    )
}

/// One side of the file with the given content. `None` if the change has no such side.
fn version(file: &PatchedFile, side: Side, content: Content) -> Option<Version> {
    let EntrySide {
        path,
        mode,
        blob_id,
    } = match side {
        Side::Base if file.is_copy => return None,
        Side::Base => file.old.as_ref()?,
        Side::Head => file.new.as_ref()?,
    };
    let mode = mode.unwrap_or(FileMode::File);
    let content = match content {
        Content::Text(text) if mode == FileMode::Submodule => {
            let shown = text.line(1).strip_prefix("Subproject commit ");
            Content::Commit(shown.or(blob_id.as_deref()).unwrap_or_default().to_owned())
        }
        other => other,
    };
    Some(Version {
        path: path.clone(),
        mode,
        content,
    })
}
