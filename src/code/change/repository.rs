//! Read access to every file at the head, changed or not.

use std::ops::ControlFlow;

use aho_corasick::AhoCorasick;

use super::version::{Content, FileMode};
use crate::code::error::{Error, Result};
use crate::code::text::Text;

/// The most text that one search returns, however long its lines.
const MAX_SEARCH_BYTES: usize = 16 << 20;

/// The files of the pinned head. No call costs more than two processes, so ask for all that is
/// needed at once.
pub trait Repository: Send + Sync {
    /// Lists every path. The list is read when it is first asked for.
    fn index(&self) -> Result<&TreeIndex>;

    /// Calls `take` once for each path, in order. A symlink is never followed.
    fn read(&self, paths: &[&str], take: &mut dyn FnMut(&str, Content)) -> Result<()>;

    /// The whole work tree, where only some of its paths were pinned. No seat may be shown it.
    fn whole_work_tree(&self) -> Result<Option<&dyn Repository>> {
        Ok(None)
    }

    /// The text of each path. `None` for what is absent, binary, too large or unreadable.
    fn texts(&self, paths: &[&str]) -> Result<Vec<Option<Text>>> {
        let mut texts = Vec::with_capacity(paths.len());
        self.read(paths, &mut |_, content| match content {
            Content::Text(text) => texts.push(Some(text)),
            _ => texts.push(None),
        })?;
        Ok(texts)
    }

    /// The bytes of each path exactly as they were saved, where those are known, or else its text.
    fn bytes(&self, paths: &[&str]) -> Result<Vec<Option<Vec<u8>>>> {
        let texts = self.texts(paths)?.into_iter();
        Ok(texts.map(|text| Some(text?.as_str().into())).collect())
    }

    /// Finds the lines that hold any of the needles. One pass serves any number of needles, where
    /// `git grep` would make one for each.
    fn search(&self, search: &TextSearch) -> Result<Matches> {
        let needles = AhoCorasick::new(search.needles).map_err(|error| {
            Error::usage(format!("cannot search: {error}"), "search for less").with_source(error)
        })?;
        let files = self.index()?.files();
        let paths: Vec<&str> = files.filter(|path| (search.within)(path)).collect();
        let mut matches = Matches::default();
        self.read(&paths, &mut |path, content| match content {
            Content::Text(text) => matches.add_file(path, &text, &needles, search.limit),
            Content::TooLarge(_) | Content::Unreadable(_) => matches.unread.push(path.to_owned()),
            Content::Binary | Content::Commit(_) | Content::Encrypted(_) => {}
        })?;
        Ok(matches)
    }
}

/// Every path at the head, sorted.
#[derive(Debug)]
pub struct TreeIndex {
    entries: Vec<(String, FileMode)>,
    pub extent: PinnedExtent,
}

/// How much of the head was pinned.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PinnedExtent {
    Whole,
    /// Only some paths were read from the work tree, so one that is not listed may still exist.
    Part,
}

/// A search for fixed strings.
pub struct TextSearch<'a> {
    pub needles: &'a [&'a str],
    /// Which paths to read.
    pub within: &'a dyn Fn(&str) -> bool,
    /// The most lines to return.
    pub limit: usize,
}

/// The result of a [`TextSearch`].
#[derive(Debug, Default)]
pub struct Matches {
    /// The matching lines, in order of path and line.
    pub found: Vec<Match>,
    /// Whether more lines match than the limit allows.
    pub is_cut: bool,
    /// The files that were too large or unreadable.
    pub unread: Vec<String>,
    /// The total length of the matching lines so far.
    bytes: usize,
}

/// A line that holds a needle. It is whole, so that a secret in it can still be masked.
#[derive(Debug, PartialEq, Eq)]
pub struct Match {
    pub path: String,
    pub line: u32,
    pub text: String,
}

impl TreeIndex {
    /// The index of a head with no files.
    pub const EMPTY: Self = Self {
        entries: Vec::new(),
        extent: PinnedExtent::Whole,
    };

    /// Indexes paths given in any order. Of two entries for one path, the first stays.
    pub fn new(mut entries: Vec<(String, FileMode)>, extent: PinnedExtent) -> Self {
        entries.sort_by(|one, other| one.0.cmp(&other.0));
        entries.dedup_by(|later, earlier| later.0 == earlier.0);
        Self { entries, extent }
    }

    /// The paths of all files, symlinks and submodules.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|(path, _)| path.as_str())
    }

    /// The paths of the files, symlinks and submodules that start with `prefix`.
    pub fn paths_starting_with<'a>(
        &'a self,
        prefix: &str,
    ) -> impl Iterator<Item = &'a str> + use<'a> {
        self.starting_with(prefix)
            .iter()
            .map(|(path, _)| path.as_str())
    }

    /// The paths of the regular files.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.files_starting_with("")
    }

    /// The paths of the regular files that start with `prefix`.
    pub fn files_starting_with<'a>(&'a self, prefix: &str) -> impl Iterator<Item = &'a str> {
        self.starting_with(prefix)
            .iter()
            .filter(|(_, mode)| matches!(mode, FileMode::File | FileMode::Executable))
            .map(|(path, _)| path.as_str())
    }

    /// A path's mode. `None` if it is absent or is a folder.
    pub fn mode(&self, path: &str) -> Option<FileMode> {
        let at = self
            .entries
            .binary_search_by(|entry| entry.0.as_str().cmp(path))
            .ok()?;
        Some(self.entries[at].1)
    }

    /// Whether a path is a folder. The root is the empty path.
    pub fn is_folder(&self, path: &str) -> bool {
        path.is_empty() || !self.starting_with(&format!("{path}/")).is_empty()
    }

    /// The path itself or, if it is the root or ends in `/`, the first one in that folder.
    pub fn first_at(&self, path: &str) -> Option<&str> {
        let first = self.starting_with(path).first()?.0.as_str();
        let is_folder = path.is_empty() || path.ends_with('/');
        if is_folder || first == path {
            Some(first)
        } else {
            None
        }
    }

    fn starting_with(&self, prefix: &str) -> &[(String, FileMode)] {
        let start = self
            .entries
            .partition_point(|entry| entry.0.as_str() < prefix);
        let rest = &self.entries[start..];
        &rest[..rest.partition_point(|entry| entry.0.starts_with(prefix))]
    }
}

impl Matches {
    /// Adds each line of a file that holds a needle, once.
    fn add_file(&mut self, path: &str, text: &Text, needles: &AhoCorasick, limit: usize) {
        if self.is_cut {
            return;
        }
        let mut last_line = 0;
        for found in needles.find_iter(text.as_str()) {
            let line = text.line_at(found.start());
            if line == last_line {
                continue;
            }
            last_line = line;
            if self.push(path, text, line, limit).is_break() {
                return;
            }
        }
    }

    /// Adds a line, unless there are `limit` already.
    pub fn push(&mut self, path: &str, text: &Text, line: u32, limit: usize) -> ControlFlow<()> {
        self.bytes += text.line(line).len();
        if self.found.len() == limit || self.bytes > MAX_SEARCH_BYTES {
            self.is_cut = true;
            return ControlFlow::Break(());
        }
        self.found.push(Match {
            path: path.to_owned(),
            line,
            text: text.line(line).to_owned(),
        });
        ControlFlow::Continue(())
    }
}

/// A head that is given as text.
#[cfg(test)]
pub struct InMemory {
    pub listing: TreeIndex,
    texts: std::collections::HashMap<String, String>,
}

#[cfg(test)]
impl InMemory {
    pub fn new<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let texts: Vec<(String, String)> = files
            .into_iter()
            .map(|(path, text)| (path.into(), text.into()))
            .collect();
        let entries = texts
            .iter()
            .map(|(path, _)| (path.clone(), FileMode::File))
            .collect();
        Self {
            listing: TreeIndex::new(entries, PinnedExtent::Whole),
            texts: texts.into_iter().collect(),
        }
    }
}

#[cfg(test)]
impl Repository for InMemory {
    fn index(&self) -> Result<&TreeIndex> {
        Ok(&self.listing)
    }

    fn read(&self, paths: &[&str], take: &mut dyn FnMut(&str, Content)) -> Result<()> {
        for &path in paths {
            let text = self
                .texts
                .get(path)
                .map(|text| Content::Text(Text::new(text)));
            take(path, text.unwrap_or(Content::Unreadable("absent".into())));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn a_folder_is_not_any_prefix() {
        let head = InMemory::new([("a-b", ""), ("a/b", ""), ("ab/c", "")]);
        let folders = ["", "a", "ab", "a/b", "a-"].map(|path| head.listing.is_folder(path));
        assert_eq!(folders, [true, true, true, false, false]);
    }

    #[test]
    fn a_search_gives_each_line_once_and_says_when_it_is_cut() {
        let head = InMemory::new([("a", "x y\n.\ny\n"), ("b", "x\n"), ("c", "x\n")]);
        let search = |limit| {
            let search = TextSearch {
                needles: &["x", "y"],
                within: &|path| path != "b",
                limit,
            };
            let Matches { found, is_cut, .. } = head.search(&search).unwrap();
            let lines = found
                .iter()
                .map(|found| format!("{}:{}:{}", found.path, found.line, found.text));
            (lines.collect::<Vec<_>>().join(" "), is_cut)
        };
        assert_eq!(search(3), ("a:1:x y a:3:y c:1:x".into(), false));
        assert_eq!(search(1), ("a:1:x y".into(), true));
    }
}
