//! The suggested replacements of a review, as a patch.

/// A patch, with what could not go into it.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Suggestions {
    /// The diff of each file. It is in the file's encoding, and so perhaps not UTF-8.
    pub(crate) diffs: Vec<Vec<u8>>,
    pub(crate) applied: usize,
    /// One printable line for each replacement.
    pub left_out: Vec<String>,
}
