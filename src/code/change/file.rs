//! One changed path.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::class::{FileClass, is_binary_path, is_text_path};
use super::edits::{self, Edit};
use crate::code::text::Lines;
use crate::code::text::Text;

/// What happened to a path.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ChangeKind {
    Added,
    Modified,
    Deleted,
    Renamed,
}

impl ChangeKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Modified => "modified",
            Self::Deleted => "deleted",
            Self::Renamed => "renamed",
        }
    }
}

/// The state before the change, or after it.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Default,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::Display,
)]
#[serde(rename_all = "kebab-case")]
pub enum Side {
    #[default]
    Head,
    Base,
}

/// The kinds of entry that git tracks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileMode {
    File,
    Executable,
    Symlink,
    Submodule,
}

impl FileMode {
    /// Its spelling in a stored digest, which must never change.
    pub fn in_key(self) -> &'static str {
        match self {
            Self::File => "File",
            Self::Executable => "Executable",
            Self::Symlink => "Symlink",
            Self::Submodule => "Submodule",
        }
    }

    /// Reads git's octal form. `000000`, an absent side, is `None`.
    pub fn from_octal(octal: &str) -> Option<Self> {
        match octal {
            "100755" => Some(Self::Executable),
            "120000" => Some(Self::Symlink),
            "160000" => Some(Self::Submodule),
            _ => octal.starts_with("100").then_some(Self::File),
        }
    }
}

/// What one side of a path holds.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Content {
    /// A file's text, or a symlink's target.
    Text(Text),
    Binary,
    /// The id of a submodule's commit.
    Commit(String),
    /// The size in bytes of a file over the limit.
    TooLarge(u64),
    /// Why it could not be read.
    Unreadable(String),
    /// Git stores it encrypted, or may. With what is known of that.
    Encrypted(String),
}

impl Content {
    /// Reads a file's bytes.
    pub fn decode(path: &str, bytes: Vec<u8>, earlier: Option<&Version>) -> Self {
        if Self::is_ciphertext(&bytes) {
            return Self::Encrypted("encrypted by git-crypt".into());
        }
        if Self::is_binary(path, &bytes, earlier) {
            return Self::Binary;
        }
        match Text::from_source(&bytes) {
            Ok(text) if let Err(why) = text.check_declaration(path) => {
                Self::Unreadable(why.to_string())
            }
            Ok(text) => Self::Text(text),
            Err(why) => Self::Unreadable(why.to_string()),
        }
    }

    /// Whether git-crypt wrote these bytes.
    pub fn is_ciphertext(bytes: &[u8]) -> bool {
        bytes.starts_with(b"\0GITCRYPT\0")
    }

    /// A NUL does not make binary what its name, its `#!` line, its `earlier` version or the rest
    /// of its bytes show to be text.
    pub fn is_binary(path: &str, bytes: &[u8], earlier: Option<&Version>) -> bool {
        // An MPEG stream is also `.ts`; each of its 188-byte packets starts with `G`.
        let is_video =
            || bytes.len() >= 188 * 4 && bytes.iter().step_by(188).all(|&byte| byte == b'G');
        let must_be_text = || {
            let was_text = earlier.and_then(Version::text).is_some();
            bytes.starts_with(b"#!")
                || (is_text_path(path) && !is_video())
                || (!is_binary_path(path) && (was_text || has_few_controls(bytes)))
        };
        Text::looks_binary(bytes) && !must_be_text()
    }
}

/// Whether a few bytes at most are of the kinds that text does not have. In compressed data, one
/// byte in ten is.
fn has_few_controls(bytes: &[u8]) -> bool {
    let is_control = |byte: &&u8| **byte < b' ' && !b"\t\n\r\x0c\x1b".contains(byte);
    let few = (bytes.len() / 100).max(4).min(bytes.len() / 5);
    bytes.iter().filter(is_control).nth(few).is_none()
}

/// One side of a changed path.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Version {
    pub path: String,
    pub mode: FileMode,
    pub content: Content,
}

impl Version {
    /// An ordinary text file.
    pub fn text_file(path: &str, text: Text) -> Self {
        Self {
            path: path.to_owned(),
            mode: FileMode::File,
            content: Content::Text(text),
        }
    }

    pub fn text(&self) -> Option<&Text> {
        match &self.content {
            Content::Text(text) => Some(text),
            _ => None,
        }
    }
}

/// A path with its two sides, of which at least one exists.
#[derive(Debug, Clone, PartialEq)]
pub struct FileChange {
    /// The path at the head or, for a deletion, at the base. Always relative, with `/`.
    pub path: String,
    pub class: FileClass,
    /// Whether its text is yet to pass through a git filter that may encrypt it, so that no model
    /// may see it.
    pub is_filtered: bool,
    old: Option<Version>,
    new: Option<Version>,
    edits: Vec<Edit>,
}

impl FileChange {
    /// Compares two sides. `None` when neither exists.
    pub fn between(old: Option<Version>, new: Option<Version>) -> Option<Self> {
        let edits = edits::between(text_of(&old), text_of(&new));
        Self::with_edits(old, new, edits)
    }

    /// Two sides whose edits are already known, in order, as they are in a patch.
    pub fn with_edits(
        old: Option<Version>,
        new: Option<Version>,
        edits: Vec<Edit>,
    ) -> Option<Self> {
        let path = new.as_ref().or(old.as_ref())?.path.clone();
        Some(Self {
            path,
            class: FileClass::Authored,
            is_filtered: false,
            old,
            new,
            edits,
        })
    }

    /// The same change with each side's text rewritten. `rewrite` must keep every line in place.
    pub fn rewritten(&self, rewrite: impl Fn(&Text) -> String) -> Self {
        let mut file = self.clone();
        for version in [&mut file.old, &mut file.new].into_iter().flatten() {
            if let Content::Text(text) = &mut version.content {
                *text = text.rewritten(rewrite(text));
            }
        }
        file
    }

    pub fn kind(&self) -> ChangeKind {
        match (&self.old, &self.new) {
            (None, _) => ChangeKind::Added,
            (_, None) => ChangeKind::Deleted,
            _ if self.old_path().is_some() => ChangeKind::Renamed,
            _ => ChangeKind::Modified,
        }
    }

    /// The path before a rename.
    pub fn old_path(&self) -> Option<&str> {
        self.old
            .as_ref()
            .map(|old| old.path.as_str())
            .filter(|&old| old != self.path)
    }

    pub fn version(&self, side: Side) -> Option<&Version> {
        match side {
            Side::Head => self.new.as_ref(),
            Side::Base => self.old.as_ref(),
        }
    }

    /// The head's version or, for a deletion, the base's.
    pub fn latest(&self) -> Option<&Version> {
        self.new.as_ref().or(self.old.as_ref())
    }

    pub fn text(&self, side: Side) -> Option<&Text> {
        self.version(side).and_then(Version::text)
    }

    /// Whether the text is all there, and not just the hunks of a patch.
    pub fn is_whole(&self) -> bool {
        self.latest()
            .and_then(Version::text)
            .is_none_or(Text::is_whole)
    }

    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }

    /// The numbers of the lines added (at the head) or removed (at the base).
    pub fn changed_lines(&self, side: Side) -> impl Iterator<Item = u32> {
        self.edits.iter().flat_map(move |edit| edit.run(side))
    }

    /// The same lines, in runs.
    pub fn changed_runs(&self, side: Side) -> impl Iterator<Item = Lines> {
        let runs = self.edits.iter().map(move |edit| edit.run(side));
        runs.filter(|run| !run.is_empty())
            .map(|run| Lines::new(run.start, run.end - 1))
    }

    /// One side of each edit, from the first that does not end before `line`.
    pub fn runs_from(&self, side: Side, line: u32) -> impl Iterator<Item = Range<u32>> {
        let next = self
            .edits
            .partition_point(|edit| edit.run(side).end <= line);
        self.edits[next..].iter().map(move |edit| edit.run(side))
    }

    /// Whether any of `lines` was added (at the head) or removed (at the base).
    pub fn changes(&self, side: Side, lines: Lines) -> bool {
        let runs = self.runs_from(side, lines.first);
        runs.take_while(|run| run.start <= lines.last)
            .any(|run| !run.is_empty())
    }

    /// Where a line of the head was at the base. `None` if the change adds it.
    pub fn line_at_base(&self, line: u32) -> Option<u32> {
        let before = self.edits.partition_point(|edit| edit.added.start <= line);
        match self.edits[..before].last() {
            Some(edit) => Some(edit.removed.end + line.checked_sub(edit.added.end)?),
            None => Some(line),
        }
    }

    /// Whether the change adds one of these head lines, or removes lines from between them.
    pub fn touches(&self, lines: Lines) -> bool {
        self.runs_from(Side::Head, lines.first)
            .next()
            .is_some_and(|run| run.start <= lines.last)
    }
}

fn text_of(version: &Option<Version>) -> Option<&Text> {
    version.as_ref().and_then(Version::text)
}

#[cfg(test)]
impl FileChange {
    /// A change from `old` to `new`, where an empty text stands for an absent file.
    pub fn for_test(path: &str, old: &str, new: &str) -> Self {
        let side =
            |text: &str| (!text.is_empty()).then(|| Version::text_file(path, Text::new(text)));
        Self::between(side(old), side(new)).unwrap()
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn a_removal_touches_the_lines_around_it_but_changes_none() {
        let file = FileChange::for_test("f", "a\nb\nc\nd\n", "a\nc\nd\ne\n");
        assert!(file.touches(Lines::new(1, 2)));
        assert!(!file.touches(Lines::new(2, 3)));
        assert!(!file.changes(Side::Head, Lines::new(1, 3)));
        assert!(file.changes(Side::Head, Lines::new(1, 4)));
        assert_eq!(file.changed_lines(Side::Base).collect::<Vec<_>>(), [2]);
    }
}
