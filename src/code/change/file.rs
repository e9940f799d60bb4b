//! One changed path: its two sides, and the edits between them.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::edits::{self, Edit, Side};
use super::version::{Content, Version};
use crate::code::text::{Lines, Text};

/// What happened to a path.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::IntoStaticStr,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum ChangeKind {
    Added,
    Modified,
    Deleted,
    Renamed,
}

impl ChangeKind {
    /// The name used in JSON and in reports.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// Why a file is, or is not, worth reading.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileClass {
    /// People write it, so it is reviewed.
    Authored,
    /// A program wrote it.
    Generated,
    /// It is a copy of another project's file.
    Vendored,
    /// It is a package manager's lock file.
    Lock,
    /// The configuration leaves it out.
    Excluded,
    /// A new file that is generated or vendored by a header or a layout that the change brings.
    ClaimsGenerated,
    /// What git holds in place of a file that is stored with Git LFS.
    LfsPointer,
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

    /// Pairs two sides whose edits are already known and in order, as they are in a patch.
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

    /// What happened to the path.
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

    /// One side of the file. `None` where the file does not exist.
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

    /// The text of one side, if that side exists and is readable text.
    pub fn text(&self, side: Side) -> Option<&Text> {
        self.version(side).and_then(Version::text)
    }

    /// Whether the text is all there, and not just the hunks of a patch.
    pub fn is_whole(&self) -> bool {
        self.latest()
            .and_then(Version::text)
            .is_none_or(Text::is_whole)
    }

    /// The edits from the base to the head, in order.
    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }

    /// The numbers of the lines added (at the head) or removed (at the base).
    pub fn changed_lines(&self, side: Side) -> impl Iterator<Item = u32> {
        self.edits.iter().flat_map(move |edit| edit.run(side))
    }

    /// The runs of lines added (at the head) or removed (at the base).
    pub fn changed_runs(&self, side: Side) -> impl Iterator<Item = Lines> {
        let runs = self.edits.iter().map(move |edit| edit.run(side));
        runs.filter(|run| !run.is_empty())
            .map(|run| Lines::new(run.start, run.end - 1))
    }

    /// Each edit's lines on one side, from the first edit that does not end before `line`.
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
            Some(edit) if line < edit.added.end => None,
            Some(edit) => Some(edit.removed.end + (line - edit.added.end)),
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
        let side = |text: &str| match text {
            "" => None,
            _ => Some(Version::text_file(path, Text::new(text))),
        };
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
