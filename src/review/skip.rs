//! Which files a review does not read, and why.

use tracing::debug;

use crate::code::change::{Change, Content, FileChange, FileClass, FileMode, Side, is_binary_path};
use crate::code::mask::Masker;
use crate::code::parallel::map_on_cores;
use crate::code::text::bytes_in_words;
use crate::seats::{is_withheld, masked};

/// Why a file's text is not reviewed.
pub(super) enum Skip {
    ByDesign(String),
    Claimed,
    /// Git does not hold its text: it is encrypted, or stored with Git LFS.
    NotInGit(String),
    /// Too large or unreadable.
    Unavailable(String),
}

impl Skip {
    pub fn of(file: &FileChange) -> Option<Self> {
        let latest = file.latest()?;
        let by_design = |reason: &str| Some(Self::ByDesign(reason.to_owned()));
        let unavailable = match (&latest.content, file.class) {
            (_, FileClass::Excluded) => return by_design("excluded by the configuration"),
            (Content::Commit(_), _) => return by_design(&submodule_move(file)),
            (Content::Unreadable(why), _) if latest.mode == FileMode::Submodule => {
                return by_design(why);
            }
            (Content::Binary, _) => return by_design("binary"),
            (_, FileClass::Lock) => return by_design("lock file"),
            (_, FileClass::Generated) => return by_design("generated"),
            (_, FileClass::Vendored) => return by_design("vendored"),
            (_, FileClass::Claimed) => return Some(Self::Claimed),
            (Content::Encrypted(why), _) => return Some(Self::NotInGit(why.clone())),
            (_, FileClass::LfsPointer) => {
                return Some(Self::NotInGit("stored with Git LFS; git has only a pointer".into()));
            }
            (Content::Text(text), FileClass::Authored) if text.is_ambiguous() => {
                "its encoding is unclear, and may be Shift-JIS or GBK; declare it, or save it as UTF-8"
                    .to_owned()
            }
            (Content::Text(_), FileClass::Authored) => return None,
            (Content::TooLarge(size), _) => {
                format!("too large: {} is over `limits.file_bytes`", bytes_in_words(*size))
            }
            (Content::Unreadable(why), _) => format!("unreadable: {why}"),
        };
        if is_binary_path(&file.path) || file.version(Side::Head).is_none() {
            return by_design(&unavailable);
        }
        Some(Self::Unavailable(unavailable))
    }

    pub fn reason(&self) -> &str {
        match self {
            Self::ByDesign(reason) | Self::NotInGit(reason) | Self::Unavailable(reason) => reason,
            Self::Claimed => "new, and claims to be generated or vendored",
        }
    }
}

fn submodule_move(file: &FileChange) -> String {
    let [from, to] =
        [Side::Base, Side::Head].map(|side| match file.version(side).map(|it| &it.content) {
            Some(Content::Commit(id)) => format!("{id:.12}"),
            _ => "nothing".into(),
        });
    format!("submodule pointer, from {from} to {to}; its own changes are not reviewed")
}

/// Why no model may be shown a file; `None` if one may.
pub(super) fn why_hidden(file: &FileChange) -> Option<String> {
    match Skip::of(file) {
        Some(skip) => Some(skip.reason().to_owned()),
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
pub(super) fn log_hidden_files(change: &Change, masker: &Masker) {
    if !tracing::enabled!(tracing::Level::DEBUG) {
        return;
    }
    for file in &change.files {
        let path = masker.mask(&file.path);
        if let Some(skip) = Skip::of(file) {
            debug!(
                path = &*path,
                reason = &*masker.mask(skip.reason()),
                "a file is skipped"
            );
        } else if is_withheld(file) {
            debug!(
                path = &*path,
                "a file is withheld from models, as it may hold secrets; the checks read it"
            );
        }
    }
}
