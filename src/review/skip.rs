//! Which files a review does not read, and why.

use tracing::debug;

use crate::code::change::{Change, Content, FileChange, FileClass, FileMode, Side, is_binary_path};
use crate::code::mask::Masker;
use crate::code::parallel::map_on_cores;
use crate::code::text::bytes_in_words;
use crate::seats::{is_withheld, masked};

/// Why a file's text is not reviewed.
pub(super) enum SkipReason {
    /// Nobody would want it read, as with a binary or a lock file.
    ByDesign(String),
    /// It is new, and only its own header or path says that it is generated or vendored.
    ClaimsGenerated,
    /// Git does not hold its text: it is encrypted, or stored with Git LFS.
    NotInGit(String),
    /// It is too large or unreadable, or its encoding is unclear.
    Unavailable(String),
}

impl SkipReason {
    /// Why this file is skipped; `None` if it is reviewed.
    pub fn for_file(file: &FileChange) -> Option<Self> {
        let latest = file.latest()?;
        let by_design = |reason: &str| Self::ByDesign(reason.to_owned());
        let skip = match (&latest.content, file.class) {
            (_, FileClass::Excluded) => by_design("excluded by the configuration"),
            (Content::Commit(_), _) => Self::ByDesign(submodule_move(file)),
            (Content::Unreadable(why), _) if latest.mode == FileMode::Submodule => by_design(why),
            (Content::Binary, _) => by_design("binary"),
            (_, FileClass::Lock) => by_design("lock file"),
            (_, FileClass::Generated) => by_design("generated"),
            (_, FileClass::Vendored) => by_design("vendored"),
            (_, FileClass::ClaimsGenerated) => Self::ClaimsGenerated,
            (Content::Encrypted(why), _) => Self::NotInGit(why.clone()),
            (_, FileClass::LfsPointer) => {
                Self::NotInGit("stored with Git LFS; git has only a pointer".into())
            }
            (Content::Text(text), FileClass::Authored) if text.is_ambiguous() => {
                let reason = "its encoding is unclear, and may be Shift-JIS or GBK; declare it, \
                              or save it as UTF-8";
                Self::unavailable(file, reason.to_owned())
            }
            (Content::Text(_), FileClass::Authored) => return None,
            (Content::TooLarge(size), _) => {
                let size = bytes_in_words(*size);
                Self::unavailable(
                    file,
                    format!("too large: {size} is over `limits.file_bytes`"),
                )
            }
            (Content::Unreadable(why), _) => Self::unavailable(file, format!("unreadable: {why}")),
        };
        Some(skip)
    }

    /// The reason for a file that cannot be read. That is no loss if it is binary or deleted.
    fn unavailable(file: &FileChange, reason: String) -> Self {
        if is_binary_path(&file.path) || file.version(Side::Head).is_none() {
            Self::ByDesign(reason)
        } else {
            Self::Unavailable(reason)
        }
    }

    /// The reason as a record gives it.
    pub fn text(&self) -> &str {
        match self {
            Self::ByDesign(reason) | Self::NotInGit(reason) | Self::Unavailable(reason) => reason,
            Self::ClaimsGenerated => "new, and claims to be generated or vendored",
        }
    }
}

/// The reason for skipping a submodule, which says how its pointer moves.
fn submodule_move(file: &FileChange) -> String {
    let from = submodule_commit(file, Side::Base);
    let to = submodule_commit(file, Side::Head);
    format!("submodule pointer, from {from} to {to}; its own changes are not reviewed")
}

fn submodule_commit(file: &FileChange, side: Side) -> String {
    match file.version(side).map(|version| &version.content) {
        Some(Content::Commit(id)) => format!("{id:.12}"),
        _ => "nothing".into(),
    }
}

/// Why no model may be shown a file; `None` if one may.
pub(super) fn why_hidden(file: &FileChange) -> Option<String> {
    match SkipReason::for_file(file) {
        Some(skip) => Some(skip.text().to_owned()),
        None if is_withheld(file) => Some("withheld".to_owned()),
        None => None,
    }
}

/// The files that a model may be shown, masked.
pub fn change_for_seats(change: &Change, masker: &Masker) -> Change {
    let readable: Vec<_> = change
        .files
        .iter()
        .filter(|file| why_hidden(file).is_none())
        .collect();
    Change {
        files: map_on_cores(&readable, |file| masked(file, masker)),
    }
}

/// Tells `-v` of each file that is skipped, or kept from the models.
pub(super) fn log_hidden_files(change: &Change) {
    if !tracing::enabled!(tracing::Level::DEBUG) {
        return;
    }
    for file in &change.files {
        let path = &file.path;
        if let Some(skip) = SkipReason::for_file(file) {
            debug!(path, reason = skip.text(), "a file is skipped");
        } else if is_withheld(file) {
            debug!(
                path,
                "a file is withheld from models, as it may hold secrets; the checks read it"
            );
        }
    }
}
