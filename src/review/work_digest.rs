//! The work under review, known by its bytes.

use super::check::masker_for;
use super::load::{PinnedChange, pin_scope};
use crate::code::change::{Content, FileChange, Side};
use crate::code::error::Result;
use crate::code::mask::Masker;
use crate::code::text::{digest, optional_in_key};
use crate::config::{Budget, UserSettings};
use crate::git::ScopeRequest;
use crate::process::Cancel;

/// What a loop keeps of the work, to tell whether the Editor has changed it.
pub struct WorkDigest {
    /// A digest of every changed file's path, mode and bytes.
    pub digest: String,
    /// A masker that knows the secrets in the work.
    pub masker: Masker,
    /// The limits on spending, with the repository's settings applied.
    pub spending: Budget,
}

/// The work in a scope as it is now, with no review of it.
pub fn digest_work(
    scope: &ScopeRequest,
    settings: &UserSettings,
    cancel: &Cancel,
) -> Result<WorkDigest> {
    let pinned = pin_scope(scope, settings, cancel)?;
    WorkDigest::new(&pinned, masker_for(&pinned)?)
}

impl WorkDigest {
    /// Takes the digest of a pinned change, whose secrets `masker` knows.
    pub(super) fn new(pinned: &PinnedChange, masker: Masker) -> Result<Self> {
        Ok(Self {
            digest: digest_of(pinned)?,
            masker,
            spending: pinned.config.budget,
        })
    }
}

/// The digest of a change's files. Unlike a tree's id, it stays the same when our own report is
/// committed.
fn digest_of(pinned: &PinnedChange) -> Result<String> {
    let files = &pinned.change.files;
    let paths: Vec<&str> = files.iter().map(|file| file.path.as_str()).collect();
    let contents = match pinned.repository() {
        Some(head) => head.bytes(&paths)?,
        None => Vec::new(),
    };
    let mut parts: Vec<Vec<u8>> = Vec::new();
    for (file, bytes) in files.iter().zip(contents) {
        parts.push(header_in_key(file).into());
        parts.push(bytes.unwrap_or_else(|| stand_in_for_bytes(file).into()));
    }
    Ok(digest(parts))
}

/// A file's paths and its mode. A ledger stores the digest, so this spelling is fixed.
fn header_in_key(file: &FileChange) -> String {
    let old_path = optional_in_key(file.old_path().map(|path| format!("{path:?}")));
    let mode = optional_in_key(file.version(Side::Head).map(|head| head.mode.in_key()));
    format!("{} {old_path} {mode}", file.path)
}

/// What the digest holds of a file that is deleted, or whose bytes cannot be read.
fn stand_in_for_bytes(file: &FileChange) -> String {
    let head = file.version(Side::Head);
    optional_in_key(head.map(|head| content_in_key(&head.content)))
}

/// A content as text. A ledger stores the digest, so these spellings are fixed.
fn content_in_key(content: &Content) -> String {
    match content {
        Content::Commit(id) => format!("Commit({id:?})"),
        Content::TooLarge(size) => format!("TooLarge({size})"),
        Content::Unreadable(why) => format!("Unreadable({why:?})"),
        Content::Text(text) => text.as_str().to_owned(),
        Content::Binary => "Binary".to_owned(),
        Content::Encrypted(_) => "Encrypted".to_owned(),
    }
}
