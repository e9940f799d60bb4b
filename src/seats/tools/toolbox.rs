//! The pinned head as a model may know it: masked, and without the withheld files.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::ControlFlow;

use aho_corasick::AhoCorasick;

use super::query::{NeedleFit, SearchHit, TextQuery, hits_in, is_within, masks_in};
use crate::code::change::{Change, Content, FileChange, Matches, Repository, TreeIndex, Version};
use crate::code::error::{Error, Result};
use crate::code::mask::{self, Masker, Secrecy};
use crate::code::text::Text;
use crate::seats::context::FileSecrecy;

/// Read-only access to the head. Every answer depends on the masked text alone.
pub struct Toolbox<'a> {
    pub(in crate::seats) repository: &'a dyn Repository,
    pub(in crate::seats) masker: &'a Masker,
    /// The secrecy of each changed file, by its path. It also depends on the file's old name.
    changed: HashMap<&'a str, FileSecrecy<'a>>,
}

/// Takes a file's path, its masked text and its hits, and says whether the search goes on.
type TakeHits<'a> = &'a mut dyn FnMut(&str, &Text, &[SearchHit]) -> ControlFlow<()>;

impl<'a> Toolbox<'a> {
    /// Opens `repository`, which is the head of `change`, to a model.
    pub fn new(repository: &'a dyn Repository, change: &'a Change, masker: &'a Masker) -> Self {
        let mut changed = HashMap::new();
        for file in &change.files {
            changed.insert(file.path.as_str(), FileSecrecy::new(file));
        }
        Self {
            repository,
            masker,
            changed,
        }
    }

    /// A whole file's masked text. `None` for what is absent, withheld or not text.
    pub(super) fn text(&self, path: &str) -> Option<Text> {
        let path = self.resolved(path).ok()?;
        match self.content(&path) {
            Ok(Some(Content::Text(text))) => Some(text),
            _ => None,
        }
    }

    /// A masked text file, as a file without edits under its real path.
    pub fn file(&self, path: &str) -> Option<FileChange> {
        let path = self.resolved(path).ok()?;
        let version = Version::text_file(&path, self.text(&path)?);
        FileChange::with_edits(None, Some(version), Vec::new())
    }

    /// The masked lines that hold `needle`, in one file or folder or else anywhere.
    pub fn find(&self, needle: &str, within: Option<&str>, limit: usize) -> Result<Matches> {
        let place = self.resolved(within.unwrap_or_default())?;
        let query = TextQuery {
            needles: &[needle],
            fit: NeedleFit::Anywhere,
            within: &|path| is_within(path, &place),
        };
        let mut matches = Matches::default();
        matches.unread = self.scan(&query, &mut |path, text, hits| {
            hits.iter()
                .try_for_each(|hit| matches.push(path, text, hit.line, limit))
        })?;
        Ok(matches)
    }

    /// The paths of the head, withheld ones included.
    pub(in crate::seats) fn index(&self) -> Result<&'a TreeIndex> {
        self.repository.index()
    }

    /// Whether no model may read the file.
    pub(in crate::seats) fn withholds(&self, path: &str) -> bool {
        match self.changed.get(path) {
            Some(secrecy) => secrecy.level == Secrecy::Withheld,
            None => mask::is_withheld(path),
        }
    }

    /// Masks a file's text as strictly as its name, or the one that it had, asks for.
    pub(in crate::seats) fn mask_file<'t>(&self, path: &str, text: &'t str) -> Cow<'t, str> {
        let name = self.changed.get(path).map_or(path, |secrecy| secrecy.path);
        self.masker.mask_file(name, text)
    }

    /// Turns a path as a model wrote it into the index's form. It is only ever looked up there.
    pub(super) fn resolved(&self, path: &str) -> Result<String> {
        if self.index()?.mode(path).is_some() {
            return Ok(path.to_owned());
        }
        let parts: Vec<&str> = path
            .trim()
            .split(['/', '\\'])
            .filter(|part| !matches!(*part, "" | "."))
            .collect();
        Ok(parts.join("/"))
    }

    /// What a path holds, masked. `None` if it is absent or withheld.
    pub(super) fn content(&self, path: &str) -> Result<Option<Content>> {
        if self.withholds(path) || self.index()?.mode(path).is_none() {
            return Ok(None);
        }
        let mut found = None;
        self.repository
            .read(&[path], &mut |_, content| found = Some(content))?;
        if let Some(Content::Text(text)) = &mut found
            && let Some(masked) = self.masked(path, text)
        {
            *text = masked;
        }
        Ok(found)
    }

    /// Gives `take` each file with hits, in one pass. Returns the files that could not be read.
    pub(in crate::seats) fn scan(&self, query: &TextQuery, take: TakeHits) -> Result<Vec<String>> {
        if query.needles.iter().any(|needle| needle.is_empty()) {
            return Err(Error::usage("cannot search for nothing", "give some text"));
        }
        let needles = AhoCorasick::new(query.needles)
            .map_err(|error| Error::usage(format!("cannot search: {error}"), "search for less"))?;
        let paths: Vec<&str> = self
            .index()?
            .files()
            .filter(|path| (query.within)(path) && !self.withholds(path))
            .collect();

        let mut unread = Vec::new();
        let mut flow = ControlFlow::Continue(());
        let mut visit = |path: &str, content| match content {
            // Masking is the slow part, so the raw text picks the files, and nothing more.
            Content::Text(raw) if flow.is_continue() && needles.is_match(raw.as_str()) => {
                let (text, hits) = self.masked_with_hits(path, raw, &needles, query.fit);
                if !hits.is_empty() {
                    flow = take(path, &text, &hits);
                }
            }
            Content::TooLarge(_) | Content::Unreadable(_) => unread.push(path.to_owned()),
            Content::Text(_) | Content::Binary | Content::Commit(_) | Content::Encrypted(_) => {}
        };
        self.repository.read(&paths, &mut visit)?;
        Ok(unread)
    }

    /// A file's masked text, and the hits in that text.
    fn masked_with_hits(
        &self,
        path: &str,
        raw: Text,
        needles: &AhoCorasick,
        fit: NeedleFit,
    ) -> (Text, Vec<SearchHit>) {
        let masked = self.masked(path, &raw);
        let masks = masked.as_ref().map(masks_in).unwrap_or_default();
        let text = masked.unwrap_or(raw);
        let hits = hits_in(&text, needles, fit, &masks);
        (text, hits)
    }

    /// A file's masked text. `None` if it has nothing to mask.
    fn masked(&self, path: &str, text: &Text) -> Option<Text> {
        match self.mask_file(path, text.as_str()) {
            Cow::Owned(masked) => Some(text.rewritten(masked)),
            Cow::Borrowed(_) => None,
        }
    }
}
