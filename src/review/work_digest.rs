//! The work under review, known by its bytes.

use super::check::masker_for;
use super::load::{PinnedChange, pin_scope};
use crate::code::change::{Content, Side};
use crate::code::error::Result;
use crate::code::mask::Masker;
use crate::code::text::{digest, optional_in_key};
use crate::config::{Budget, UserSettings};
use crate::git::ScopeRequest;
use crate::process::Cancel;

pub struct WorkDigest {
    pub digest: String,
    /// Knows the secrets in it.
    pub masker: Masker,
    /// With the repository's settings applied.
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
    pub(super) fn new(loaded: &PinnedChange, masker: Masker) -> Result<Self> {
        Ok(Self {
            digest: digest_of(loaded)?,
            masker,
            spending: loaded.config.spending,
        })
    }
}

/// Unlike a tree's id, it does not change when our own report is committed.
fn digest_of(pinned: &PinnedChange) -> Result<String> {
    let change = &pinned.change;
    let paths = Vec::from_iter(change.files.iter().map(|file| file.path.as_str()));
    let saved = pinned
        .repository()
        .map(|head| head.bytes(&paths))
        .transpose()?
        .unwrap_or_default();
    let parts = change.files.iter().zip(saved).flat_map(|(file, bytes)| {
        let head = file.version(Side::Head);
        let bytes = bytes
            .unwrap_or_else(|| optional_in_key(head.map(|it| content_in_key(&it.content))).into());
        let old_path = optional_in_key(file.old_path().map(|path| format!("{path:?}")));
        let mode = optional_in_key(head.map(|it| it.mode.in_key()));
        [format!("{} {old_path} {mode}", file.path).into(), bytes]
    });
    Ok(digest(parts))
}

/// Stands in for bytes that cannot be read. A ledger stores the digest, so these spellings are fixed.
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
