//! The headings above the blocks of context in a prompt, and above each file.

use crate::code::change::{FileChange, FileMode, Side, Version};
use crate::code::text::Text;

/// The heading of the guidance that holds for every file.
pub const PROJECT_GUIDANCE: &str = "The project's guidance, to judge the change by:";
/// The heading of the guidance and the specs that bear on a seat's own files.
pub const FILE_GUIDANCE: &str = "Guidance and specs for these files, to judge the change by:";
/// The heading of the commit messages.
pub const COMMIT_MESSAGES: &str = "What the author says of the change, oldest first:";
/// The heading of the uses of the signatures that changed.
pub const CALLERS: &str = "Unchanged lines that name what the change alters or removes:";
/// The heading of the definitions that the added lines call.
pub const CALLEES: &str = "Unchanged definitions that the added lines seem to call:";
/// The heading of the collectors' leads.
pub const HANDED_OVER: &str =
    "What scouts found that bears on the change. Check it before you use it:";
/// The heading of the outline that a seat gets if it has only a part of the change.
pub const OTHER_PARTS: &str =
    "The change is too long for one reading. Other reviewers have the rest, which is in:";
/// The heading of the outline that opens a survey.
pub const OUTLINE: &str = "The changed files, and the definitions that change:";
/// The heading of the checks' findings.
pub const ALREADY_REPORTED: &str = "Already reported, so do not repeat these:";

/// Follows the heading of a notebook.
pub const NOTEBOOK: &str = " (a notebook, shown as its cells)";
/// Follows the heading of a file that is known only from a patch.
pub const ONLY_HUNKS: &str = " (only the patch's hunks are known)";
/// Follows the heading of a file of which a re-review shows only some edits.
pub const READ_EARLIER: &str = " (its other edits were reviewed earlier, and are unchanged since)";
const SYMLINK: &str = " (a symlink; its target is shown)";

/// The heading of a changed file.
pub fn changed_file(file: &FileChange) -> String {
    let mut heading = format!("file={} {}", quoted(&file.path), file.kind().name());
    if let Some(old_path) = file.old_path() {
        heading += &format!(" from={}", quoted(old_path));
    }
    let mode_on = |side| file.version(side).map(|version| version.mode);
    heading += match (mode_on(Side::Base), mode_on(Side::Head)) {
        (_, Some(FileMode::Symlink)) | (Some(FileMode::Symlink), None) => SYMLINK,
        (Some(FileMode::File), Some(FileMode::Executable)) => " (now executable)",
        (Some(FileMode::Executable), Some(FileMode::File)) => " (no longer executable)",
        _ => "",
    };
    heading
}

/// Follows the heading of a file of which only some lines are shown.
pub fn in_part(file: &FileChange) -> String {
    let text = file.latest().and_then(Version::text);
    format!(" (parts of {} lines)", text.map_or(0, Text::line_count))
}

/// Follows the heading of test data whose edits are cut short.
pub fn test_data(file: &FileChange) -> String {
    let added = file.changed_lines(Side::Head).count();
    let removed = file.changed_lines(Side::Base).count();
    format!(" (test data, +{added} -{removed}; only the start of its edits is shown)")
}

/// The heading of a file that a seat has asked to read.
pub fn requested_file(path: &str, line_count: u32, mode: FileMode) -> String {
    let mut heading = format!("file={} lines={line_count}", quoted(path));
    if mode == FileMode::Symlink {
        heading += SYMLINK;
    }
    heading
}

/// The heading of a guide or a spec.
pub fn guidance_file(path: &str) -> String {
    format!("guidance={}", quoted(path))
}

/// The heading of the uses of one name, of which `shown` are listed.
pub fn uses(name: &str, shown: usize, total: usize) -> String {
    if shown < total {
        format!("{name} ({shown} of {total}):")
    } else {
        format!("{name}:")
    }
}

/// Writes a path as a JSON string, which stays on one line whatever the path holds.
pub fn quoted(path: &str) -> String {
    serde_json::Value::from(path).to_string()
}
