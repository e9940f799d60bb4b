//! The pinned head as a model may know it: masked, and without the withheld files.

use super::base_tree::BaseTree;
use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow;

use aho_corasick::AhoCorasick;

use super::query::{NeedleFit, SearchHit, TextQuery, hits_in, is_within, masks_in};
use crate::code::change::{
    Change, Content, FileChange, Matches, Repository, Side, TreeIndex, Version,
};
use crate::code::error::{Error, Result};
use crate::code::mask::{self, Masker, Secrecy};
use crate::code::parallel::map_on_cores;
use crate::code::text::Text;
use crate::seats::context::FileSecrecy;

/// Read-only access to the head. Every answer depends on the masked text alone.
pub struct Toolbox<'a> {
    pub(in crate::seats) repository: &'a dyn Repository,
    pub(in crate::seats) masker: &'a Masker,
    pub(in crate::seats) change: &'a Change,
    /// The secrecy of each changed file, by its path on this side. It depends on both its names.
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
            change,
            changed,
        }
    }

    /// Does some work with a toolbox on the base.
    pub(in crate::seats) fn at_base<T>(&self, work: impl FnOnce(&Toolbox) -> T) -> T {
        let mut changed = HashMap::new();
        for file in &self.change.files {
            if let Some(version) = file.version(Side::Base)
                && let Some(&secrecy) = self.changed.get(file.path.as_str())
            {
                changed.insert(version.path.as_str(), secrecy);
            }
        }
        work(&Toolbox {
            repository: &BaseTree::new(self.repository, self.change),
            masker: self.masker,
            change: self.change,
            changed,
        })
    }

    /// A whole file's masked text. `None` for what is absent, withheld or not text.
    pub(in crate::seats) fn text(&self, path: &str) -> Option<Text> {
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
        let needles = searcher_for(query.needles)?;
        let paths = self.searchable_paths(query.within)?;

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

    /// Gives `take` the lines that hold each word, without their text. Nothing is masked, which is
    /// quicker, so the words must not be a model's: a hit could tell it of a secret.
    pub(in crate::seats) fn locate_words(
        &self,
        words: &[&str],
        within: &dyn Fn(&str) -> bool,
        take: &mut dyn FnMut(&str, SearchHit),
    ) -> Result<()> {
        let needles = searcher_for(words)?;
        let paths = self.searchable_paths(within)?;
        self.repository.read(&paths, &mut |path, content| {
            if let Content::Text(raw) = content
                && needles.is_match(raw.as_str())
            {
                for hit in hits_in(&raw, &needles, NeedleFit::WholeWord, &[]) {
                    take(path, hit);
                }
            }
        })
    }

    /// The masked text of each of these files that a model may read.
    pub(in crate::seats) fn texts(
        &self,
        paths: &BTreeSet<String>,
    ) -> Result<HashMap<String, Text>> {
        let paths = self.searchable_paths(&|path| paths.contains(path))?;
        let files: Vec<_> = paths.iter().zip(self.repository.texts(&paths)?).collect();
        let masked = map_on_cores(&files, |&(&path, ref text)| {
            let text = text.as_ref()?;
            let masked = self.masked(path, text).unwrap_or_else(|| text.clone());
            Some((path.to_owned(), masked))
        });
        Ok(masked.into_iter().flatten().collect())
    }

    fn searchable_paths(&self, within: &dyn Fn(&str) -> bool) -> Result<Vec<&'a str>> {
        let files = self.index()?.files();
        Ok(files
            .filter(|path| within(path) && !self.withholds(path))
            .collect())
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

fn searcher_for(needles: &[&str]) -> Result<AhoCorasick> {
    if needles.iter().any(|needle| needle.is_empty()) {
        return Err(Error::usage("cannot search for nothing", "give some text"));
    }
    AhoCorasick::new(needles)
        .map_err(|error| Error::usage(format!("cannot search: {error}"), "search for less"))
}
