//! The headings above the blocks of context in a prompt, and above each file.

use crate::code::change::{FileChange, FileMode, Side};

/// The heading of the guidance that holds for every file.
pub const PROJECT_GUIDANCE: &str = "The project's guidance, to judge the change by:";
/// The heading of the guidance and the specs that bear on a seat's own files.
pub const FILE_GUIDANCE: &str = "Guidance and specs for these files, to judge the change by:";
/// The heading of the commit messages.
pub const COMMIT_MESSAGES: &str = "What the author says of the change, oldest first:";
/// The heading of the uses of the signatures that changed.
pub const CALLERS: &str = "Unchanged lines that name what the change alters or removes:";
/// The heading of the outline that opens a survey.
pub const OUTLINE: &str = "The changed files, and the definitions that change:";
/// The heading of the checks' findings.
pub const ALREADY_REPORTED: &str = "Already reported, so do not repeat these:";

const SYMLINK: &str = " (a symlink; its target is shown)";

/// The heading of a changed file. `is_part` says that only some of its rows follow.
pub fn changed_file(file: &FileChange, is_part: bool) -> String {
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
    if !file.is_whole() {
        heading += " (only the patch's hunks are known)";
    } else if is_part {
        heading += " (a part of it)";
    }
    heading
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
