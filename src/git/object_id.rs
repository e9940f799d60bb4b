//! The ids of git's objects.
//!
//! A name that comes from a user, a forge or a stored record is turned into an [`ObjectId`] once,
//! behind `--end-of-options`. Other calls get the id, which cannot be read as an option, and which
//! means the same object for the whole review.

use std::fmt;

const SHA1_DIGITS: usize = 40;
const SHA256_DIGITS: usize = 64;

/// The full id of a commit, a tree, a blob or a tag.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ObjectId(String);

impl ObjectId {
    /// Reads a full id in hexadecimal. An abbreviated one is refused.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let has_full_length = matches!(text.len(), SHA1_DIGITS | SHA256_DIGITS);
        if !has_full_length || !text.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return None;
        }
        Some(Self(text.to_owned()))
    }

    /// The id of the tree with no entries, under the hash function that git names so.
    pub(super) fn empty_tree(object_format: &[u8]) -> Self {
        let id = match object_format {
            b"sha256" => "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
            _ => "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
        };
        Self(id.to_owned())
    }

    /// The id in hexadecimal.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The argument that leaves this commit and its history out of a listing.
    pub(super) fn excluded(&self) -> String {
        format!("^{self}")
    }

    /// The name of its hash function, as `git init` takes it.
    pub(super) fn object_format(&self) -> &'static str {
        if self.0.len() == SHA256_DIGITS {
            "sha256"
        } else {
            "sha1"
        }
    }
}

impl fmt::Display for ObjectId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}
