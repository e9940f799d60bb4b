//! The reasons for which a patch is refused.

use crate::code::text::Undecodable;

/// The most lines that a patch may show, that it may stand for unseen, and that a file may have.
/// Each takes memory, and a header can claim any number.
pub const MAX_LINES: usize = 10_000_000;

/// Why a text cannot be read as a patch. Each number is a line of the patch.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum PatchError {
    #[error("the input holds no unified diff")]
    NoDiff,
    #[error("line {0} of the patch starts a combined diff of a merge, which cannot be read")]
    Combined(usize),
    #[error("line {0} of the patch is not a valid header")]
    BadHeader(usize),
    #[error("line {0} of the patch starts a hunk of no file")]
    NoFile(usize),
    #[error("the patch is cut off in the part that starts on line {0}")]
    CutOff(usize),
    #[error("line {line} of the patch does not fit the counts of the hunk on line {header}")]
    Miscounted { header: usize, line: usize },
    #[error("line {0} of the patch has a line number over {MAX_LINES}")]
    AbsurdLine(usize),
    #[error(
        "the hunk on line {0} of the patch does not follow from the earlier changes to its file"
    )]
    Disjointed(usize),
    #[error("the patch shows more than {0} lines")]
    TooLong(usize),
    #[error("line {0} of the patch starts {1}, which cannot be read")]
    Foreign(usize, &'static str),
    #[error("the mail on line {line} cannot be read: {cause}")]
    Mail { line: usize, cause: String },
    #[error("{0}")]
    Undecodable(#[from] Undecodable),
}

impl PatchError {
    /// The next step for the user.
    pub fn help(&self) -> &'static str {
        match self {
            Self::NoDiff => "make one with `git diff` or `diff -u`",
            Self::Combined(_) => "use `git show --first-parent`",
            Self::BadHeader(_) => "make the patch again",
            Self::NoFile(_) => "include the `---` and `+++` lines",
            Self::CutOff(_) => "make it again, whole",
            Self::Miscounted { .. } => "make the patch again, or mend it with `recountdiff`",
            Self::AbsurdLine(_) => "make the patch again, or leave that file out",
            Self::Disjointed(_) => "make one diff of the whole range with `git diff A..B`",
            Self::TooLong(_) => "review it in parts",
            Self::Foreign(..) => "make the whole patch with `git diff` or `diff -u`",
            Self::Mail { .. } => "save the patch by itself, or apply it and review the branch",
            Self::Undecodable(_) => "make the patch with `git diff --output FILE`",
        }
    }
}
