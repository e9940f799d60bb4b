//! The ways in which a file falls short of a full review, and how a record declares each.

use strum::VariantArray;

use crate::code::text::{counted, some_of};
use crate::record::Unverified;

/// What keeps a file from a full review, where that must be said beyond the file's own row. A record
/// lists them in this order.
#[derive(Clone, Copy, PartialEq, VariantArray)]
pub(super) enum Shortfall {
    /// No reviewer read all of it, though none failed.
    Unread,
    /// It is source that a model should have read, but is too large or unreadable.
    UnavailableToModel,
    /// It is too large or unreadable, and either is no source or had no model to read it.
    Unavailable,
    /// It is new, and only its own header or path says that it is generated or vendored.
    ClaimsGenerated,
    /// It is encrypted, or stored with Git LFS.
    NotInGit,
    /// It may hold secrets, so no model saw it.
    Withheld,
    /// It is skipped by design, but so is every other file.
    AllSkipped,
    /// It comes from a patch, and the rest of its text is not known.
    HunksOnly,
    /// A check did not run on it, or did not finish.
    Unchecked,
}

/// One item for each kind of shortfall that some path has.
pub(super) fn declare(shortfalls: &[(Shortfall, &str)]) -> Vec<Unverified> {
    let mut items = Vec::new();
    for &kind in Shortfall::VARIANTS {
        let of_kind = shortfalls.iter().filter(|(other, _)| *other == kind);
        let paths: Vec<&str> = of_kind.map(|&(_, path)| path).collect();
        if paths.is_empty() {
            continue;
        }
        let count = counted(paths.len(), "file");
        let text = format!("{} ({count}): {}.", kind.statement(), some_of(&paths));
        if kind.leaves_review_incomplete() {
            items.push(Unverified::failure(text));
        } else {
            items.push(Unverified::new(text));
        }
    }
    items
}

impl Shortfall {
    /// Whether a model was to read the file, and did not.
    fn leaves_review_incomplete(self) -> bool {
        matches!(self, Self::Unread | Self::UnavailableToModel)
    }

    /// What a record says before it lists the paths.
    fn statement(self) -> &'static str {
        match self {
            Self::Unread => "Not read by the model",
            Self::UnavailableToModel => "Too large or unreadable, so not read by the model",
            Self::Unavailable => "Too large or unreadable, so not reviewed",
            Self::ClaimsGenerated => {
                "New, and skipped on their own claim to be generated or vendored"
            }
            Self::NotInGit => "Encrypted or stored with Git LFS, so not reviewed",
            Self::Withheld => "Withheld from the model, as it may hold secrets",
            Self::AllSkipped => "Every file is skipped, so none was reviewed",
            Self::HunksOnly => "Known only from the patch's hunks",
            Self::Unchecked => "Too complex to parse, or a check failed, so not fully checked",
        }
    }
}
