//! The parts of a patch that the reviewed change does not show, kept for the search for secrets.

use crate::checks::MESSAGE_PATH;
use crate::code::change::{
    Change, Content, FileChange, FileMode, Patch, Side, Version, is_binary_path,
};
use crate::code::text::Text;

/// The limit on a file's size when a patch is parsed again for the search.
const ANY_SIZE: u64 = u32::MAX as u64;

/// A change to a file that a patch holds, but the reviewed change does not show.
pub struct UnshownFile {
    /// The commit of a series that makes it. `None` for a file that cannot be reviewed.
    pub commit: Option<String>,
    pub file: FileChange,
}

/// The files of `change` that are too large or unreadable, each step of a series, and each message.
pub fn unshown_in_patch(patch: &[u8], change: &Change, is_series: bool) -> Vec<UnshownFile> {
    // The patch was parsed once already, so it can fail again only for its size.
    let mut unshown = Vec::new();
    let is_unread = |file: &FileChange| is_large_text(file) || is_unreadable_text(file);
    if change.files.iter().any(is_unread) {
        let whole = Patch::parse(patch, ANY_SIZE).unwrap_or_default();
        for file in whole.into_searchable(|path| change.file(path).is_some_and(is_unread)) {
            unshown.push(UnshownFile { commit: None, file });
        }
    }
    if is_series {
        for (commit, file) in Patch::steps(patch, ANY_SIZE).unwrap_or_default() {
            let commit = Some(commit);
            unshown.push(UnshownFile { commit, file });
        }
    }
    for (commit, message) in Patch::messages(patch) {
        let message = Version::text_file(MESSAGE_PATH, Text::new(message));
        if let Some(file) = FileChange::between(None, Some(message)) {
            let commit = Some(commit);
            unshown.push(UnshownFile { commit, file });
        }
    }
    unshown
}

/// Whether the head has a file that should be text, and could not be read.
pub fn is_unreadable_text(file: &FileChange) -> bool {
    let Some(head) = file.version(Side::Head) else {
        return false;
    };
    matches!(head.content, Content::Unreadable(_))
        && head.mode != FileMode::Submodule
        && !is_binary_path(&file.path)
}

/// Whether the head has a text file that is over the size limit.
pub fn is_large_text(file: &FileChange) -> bool {
    let head = file.version(Side::Head).map(|version| &version.content);
    matches!(head, Some(Content::TooLarge(_))) && !is_binary_path(&file.path)
}
