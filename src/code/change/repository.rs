//! Read access to every file at the head, changed or not.

use std::ops::ControlFlow;

use aho_corasick::AhoCorasick;

use super::file::{Content, FileMode};
use crate::code::error::{Error, Result};
use crate::code::text::Text;

/// The most text that one search returns, however long its lines.
const SEARCH_BYTES: usize = 16 << 20;

/// The pinned head. No call costs more than two processes, so ask for all that is needed at once.
pub trait Repository: Send + Sync {
    /// Read when first asked for.
    fn listing(&self) -> Result<&TreeIndex>;

    /// Calls `take` once for each path, in order. A symlink is never followed.
    fn read(&self, paths: &[&str], take: &mut dyn FnMut(&str, Content)) -> Result<()>;

    /// Where only some paths of the work tree were pinned, all of it. No seat may be shown that.
    fn unnarrowed(&self) -> Result<Option<&dyn Repository>> {
        Ok(None)
    }

    /// `None` for what is absent, binary, too large or unreadable.
    fn texts(&self, paths: &[&str]) -> Result<Vec<Option<Text>>> {
        let mut texts = Vec::with_capacity(paths.len());
        self.read(paths, &mut |_, content| {
            texts.push(if let Content::Text(text) = content {
                Some(text)
            } else {
                None
            });
        })?;
        Ok(texts)
    }

    /// Files exactly as they were saved, where that is known; else their text.
    fn bytes(&self, paths: &[&str]) -> Result<Vec<Option<Vec<u8>>>> {
        let texts = self.texts(paths)?.into_iter();
        Ok(texts.map(|text| Some(text?.as_str().into())).collect())
    }

    /// One pass serves any number of needles, where `git grep` would make one for each.
    fn search(&self, search: &TextSearch) -> Result<Matches> {
        let needles = AhoCorasick::new(search.needles)
            .map_err(|error| Error::usage(format!("cannot search: {error}"), "search for less"))?;
        let files = self.listing()?.files().filter(|path| (search.within)(path));
        let mut matches = Matches::default();
        self.read(
            &files.collect::<Vec<_>>(),
            &mut |path, content| match content {
                Content::Text(text) if !matches.is_cut => {
                    matches.add(path, &text, &needles, search)
                }
                Content::TooLarge(_) | Content::Unreadable(_) => {
                    matches.unread.push(path.to_owned())
                }
                Content::Text(_) | Content::Binary | Content::Commit(_) | Content::Encrypted(_) => {
                }
            },
        )?;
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

#[derive(Debug, Default)]
pub struct Matches {
    /// By path and line.
    pub found: Vec<Match>,
    /// Whether more lines match than the limit allows.
    pub is_cut: bool,
    /// The files that were too large or unreadable.
    pub unread: Vec<String>,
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
    pub const EMPTY: Self = Self {
        entries: Vec::new(),
        extent: PinnedExtent::Whole,
    };

    pub fn new(mut entries: Vec<(String, FileMode)>, extent: PinnedExtent) -> Self {
        entries.sort_by(|one, other| one.0.cmp(&other.0));
        entries.dedup_by(|later, earlier| later.0 == earlier.0);
        Self { entries, extent }
    }

    /// Files, symlinks and submodules.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|(path, _)| path.as_str())
    }

    pub fn paths_starting_with<'a>(
        &'a self,
        prefix: &str,
    ) -> impl Iterator<Item = &'a str> + use<'a> {
        self.starting_with(prefix)
            .iter()
            .map(|(path, _)| path.as_str())
    }

    /// The regular files.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.files_starting_with("")
    }

    pub fn files_starting_with<'a>(&'a self, prefix: &str) -> impl Iterator<Item = &'a str> {
        let regular =
            |entry: &&(_, FileMode)| matches!(entry.1, FileMode::File | FileMode::Executable);
        self.starting_with(prefix)
            .iter()
            .filter(regular)
            .map(|(path, _)| path.as_str())
    }

    /// `None` for a folder too.
    pub fn mode(&self, path: &str) -> Option<FileMode> {
        let at = self
            .entries
            .binary_search_by(|entry| entry.0.as_str().cmp(path))
            .ok()?;
        Some(self.entries[at].1)
    }

    /// The root is the empty path.
    pub fn is_folder(&self, path: &str) -> bool {
        path.is_empty() || !self.starting_with(&format!("{path}/")).is_empty()
    }

    /// The path itself or, if it is the root or ends in `/`, the first one in that folder.
    pub fn first_at(&self, path: &str) -> Option<&str> {
        let first = self.starting_with(path).first()?.0.as_str();
        (first == path || path.is_empty() || path.ends_with('/')).then_some(first)
    }

    fn starting_with(&self, prefix: &str) -> &[(String, FileMode)] {
        let rest = &self.entries[self
            .entries
            .partition_point(|entry| entry.0.as_str() < prefix)..];
        &rest[..rest.partition_point(|entry| entry.0.starts_with(prefix))]
    }
}

impl Matches {
    fn add(&mut self, path: &str, text: &Text, needles: &AhoCorasick, search: &TextSearch) {
        let mut last = 0;
        for line in needles
            .find_iter(text.as_str())
            .map(|found| text.line_at(found.start()))
        {
            if std::mem::replace(&mut last, line) == line {
                continue;
            }
            if self.push(path, text, line, search.limit).is_break() {
                return;
            }
        }
    }

    /// Adds a line, unless there are `limit` already.
    pub fn push(&mut self, path: &str, text: &Text, line: u32, limit: usize) -> ControlFlow<()> {
        self.bytes += text.line(line).len();
        if self.found.len() == limit || self.bytes > SEARCH_BYTES {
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
    fn listing(&self) -> Result<&TreeIndex> {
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
                .map(|it| format!("{}:{}:{}", it.path, it.line, it.text));
            (lines.collect::<Vec<_>>().join(" "), is_cut)
        };
        assert_eq!(search(3), ("a:1:x y a:3:y c:1:x".into(), false));
        assert_eq!(search(1), ("a:1:x y".into(), true));
    }
}
