//! The entries of a patch, each of which is what one commit does to one file.

use super::hunk::PatchHunk;
use crate::code::change::version::{Content, FileMode};

/// All the entries of a patch, in the order in which it has them.
#[derive(Debug, Default)]
pub struct PatchEntries {
    pub entries: Vec<PatchEntry>,
    /// Whether it is the output of `git log`, which usually lists the newest commit first.
    pub is_log: bool,
    /// For each commit of a series, from the first: its id or, if it has none, its number.
    pub commits: Vec<String>,
}

/// What one commit does to one file.
#[derive(Debug, Default)]
pub struct PatchEntry {
    /// Which commit of a series it belongs to, from 1. It is 0 outside any commit.
    pub commit: usize,
    /// The file before. `None` if the entry adds it.
    pub old: Option<EntrySide>,
    /// The file after. `None` if the entry deletes it.
    pub new: Option<EntrySide>,
    /// Whether the old file stays.
    pub is_copy: bool,
    /// What stands for both sides when the patch does not show their text.
    pub unshown: Option<Content>,
    pub hunks: Vec<PatchHunk>,
}

/// What an entry's headers say about one side of its file.
#[derive(Debug, Clone, Default)]
pub struct EntrySide {
    pub path: String,
    pub mode: Option<FileMode>,
    /// The abbreviated id on the `index` line.
    pub blob_id: Option<String>,
}

impl PatchEntry {
    /// The sides that exist, the old one first.
    pub fn sides(&self) -> impl Iterator<Item = &EntrySide> {
        self.old.iter().chain(&self.new)
    }
}

impl EntrySide {
    /// A side of which only the path is known.
    pub fn new(path: String) -> Self {
        Self {
            path,
            ..Self::default()
        }
    }

    /// Whether the id is that of the empty blob, under SHA-1 or SHA-256.
    pub fn is_empty(&self) -> bool {
        const EMPTY_BLOBS: [&str; 2] = ["e69de29b", "473a0f4c"];
        let Some(id) = &self.blob_id else {
            return false;
        };
        EMPTY_BLOBS
            .iter()
            .any(|empty| id.starts_with(empty) || empty.starts_with(id))
    }
}

/// Whether text is an object's id, perhaps abbreviated, and not the zeros of an absent side.
pub fn is_object_id(text: &str) -> bool {
    (4..=64).contains(&text.len())
        && text.bytes().all(|byte| byte.is_ascii_hexdigit())
        && text.bytes().any(|byte| byte != b'0')
}

/// Whether the first word of the text is a commit's id.
pub fn starts_with_commit_id(text: &str) -> bool {
    const MIN_DIGITS: usize = 7;
    let word = text.split(' ').next().unwrap_or_default();
    word.len() >= MIN_DIGITS && is_object_id(word)
}

/// The id in the line that starts a commit or, if there is none, the commit's `number`.
pub fn commit_label(line: &str, number: usize) -> String {
    let mut first_words = line.split(' ').take(2);
    match first_words.find(|word| starts_with_commit_id(word)) {
        Some(id) => id.to_owned(),
        None => number.to_string(),
    }
}
