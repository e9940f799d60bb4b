//! The pinned head as a model may know it: masked, and without the withheld files.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::{ControlFlow, Range};

use aho_corasick::AhoCorasick;

use crate::code::change::{Change, Content, FileChange, Lines, Matches, Repository, Version};
use crate::code::error::{Error, Result};
use crate::code::mask::{self, Masker, Secrecy};
use crate::code::text::{Pattern, Text, shortened};
use crate::seats::context::secrecy;

/// Read-only access to the head. Every answer depends on the masked text alone.
pub struct Toolbox<'a> {
    pub(crate) repository: &'a dyn Repository,
    pub(crate) masker: &'a Masker,
    /// For each changed file, the name that decides how much of it is shown, and how much that is.
    changed: HashMap<&'a str, (&'a str, Secrecy)>,
}

/// A search for fixed strings.
pub struct Query<'a> {
    pub needles: &'a [&'a str],
    pub fit: Fit,
    pub within: &'a dyn Fn(&str) -> bool,
}

/// Where a needle counts.
#[derive(Clone, Copy, PartialEq)]
pub enum Fit {
    Anywhere,
    WholeWord,
}

/// The first place on a line where a needle stands.
#[derive(Clone, Copy)]
pub struct Hit {
    /// Its index in the query.
    pub needle: usize,
    pub line: u32,
    pub offset: usize,
}

/// Takes a file's path, its masked text and its hits.
pub(super) type TakeHits<'a> = &'a mut dyn FnMut(&str, &Text, &[Hit]) -> ControlFlow<()>;

impl<'a> Toolbox<'a> {
    pub fn new(repository: &'a dyn Repository, change: &'a Change, masker: &'a Masker) -> Self {
        let changed = change
            .files
            .iter()
            .map(|file| (file.path.as_str(), secrecy(file)));
        Self {
            repository,
            masker,
            changed: changed.collect(),
        }
    }

    /// A whole file, masked. `None` for what is absent, withheld or not text.
    pub fn text(&self, path: &str) -> Option<Text> {
        match self.content(&self.resolved(path).ok()?).ok()?? {
            Content::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The same, as a file without edits under its real path.
    pub fn file(&self, path: &str) -> Option<FileChange> {
        let path = self.resolved(path).ok()?;
        let version = Version::text_file(&path, self.text(&path)?);
        FileChange::with_edits(None, Some(version), Vec::new())
    }

    /// The masked lines that hold `needle`, in one file or folder or else anywhere.
    pub fn find(&self, needle: &str, within: Option<&str>, limit: usize) -> Result<Matches> {
        let place = self.resolved(within.unwrap_or_default())?;
        let within = &|path: &str| is_within(path, &place);
        let mut matches = Matches::default();
        let query = Query {
            needles: &[needle],
            fit: Fit::Anywhere,
            within,
        };
        matches.unread = self.scan(&query, &mut |path, text, hits| {
            hits.iter()
                .try_for_each(|hit| matches.push(path, text, hit.line, limit))
        })?;
        Ok(matches)
    }

    pub(crate) fn withholds(&self, path: &str) -> bool {
        match self.changed.get(path) {
            Some(&(_, secrecy)) => secrecy == Secrecy::Withheld,
            None => mask::is_withheld(path),
        }
    }

    /// A file's text, masked as strictly as its name, or the one that it had, asks for.
    pub(crate) fn mask_file<'t>(&self, path: &str, text: &'t str) -> Cow<'t, str> {
        let name = self.changed.get(path).map_or(path, |&(name, _)| name);
        self.masker.mask_file(name, text)
    }

    /// A path as a model wrote it, in the listing's form. It is only ever looked up there.
    pub(super) fn resolved(&self, path: &str) -> Result<String> {
        if self.repository.listing()?.mode(path).is_some() {
            return Ok(path.to_owned());
        }
        let parts = path
            .trim()
            .split(['/', '\\'])
            .filter(|part| !matches!(*part, "" | "."));
        Ok(parts.collect::<Vec<_>>().join("/"))
    }

    /// What a path holds, masked. `None` if it is absent or withheld.
    pub(super) fn content(&self, path: &str) -> Result<Option<Content>> {
        let mut found = None;
        if !self.withholds(path) && self.repository.listing()?.mode(path).is_some() {
            self.repository
                .read(&[path], &mut |_, content| found = Some(content))?;
        }
        Ok(found.map(|content| match content {
            Content::Text(text) => Content::Text(self.masked(path, &text).unwrap_or(text)),
            other => other,
        }))
    }

    /// Gives `take` each file with hits, in one pass. Returns the files that could not be read.
    pub(crate) fn scan(&self, query: &Query, take: TakeHits) -> Result<Vec<String>> {
        if query.needles.iter().any(|needle| needle.is_empty()) {
            return Err(Error::usage("cannot search for nothing", "give some text"));
        }
        let needles = AhoCorasick::new(query.needles)
            .map_err(|error| Error::usage(format!("cannot search: {error}"), "search for less"))?;
        let files = self.repository.listing()?.files();
        let files: Vec<_> = files
            .filter(|it| (query.within)(it) && !self.withholds(it))
            .collect();
        let (mut unread, mut flow) = (Vec::new(), ControlFlow::Continue(()));
        self.repository
            .read(&files, &mut |path, content| match content {
                // Masking is the slow part, so the raw text picks the files, and nothing more.
                Content::Text(raw) if flow.is_continue() && needles.is_match(raw.as_str()) => {
                    let masked = self.masked(path, &raw);
                    let masks = masked.as_ref().map(masks_in).unwrap_or_default();
                    let text = masked.unwrap_or(raw);
                    let hits = hits_in(&text, &needles, query.fit, &masks);
                    if !hits.is_empty() {
                        flow = take(path, &text, &hits);
                    }
                }
                Content::TooLarge(_) | Content::Unreadable(_) => unread.push(path.to_owned()),
                Content::Text(_) | Content::Binary | Content::Commit(_) | Content::Encrypted(_) => {
                }
            })?;
        Ok(unread)
    }

    /// `None` if there is nothing to mask.
    fn masked(&self, path: &str, text: &Text) -> Option<Text> {
        match self.mask_file(path, text.as_str()) {
            Cow::Owned(masked) => Some(text.rewritten(masked)),
            Cow::Borrowed(_) => None,
        }
    }
}

impl Hit {
    /// `path:line: text`, with no more of a long line than what is around the hit.
    pub fn row(self, path: &str, text: &Text) -> String {
        const BEFORE: usize = 80;
        const LENGTH: usize = 200;
        let line = text.line(self.line);
        let column = self.offset - text.byte_range(Lines::one(self.line)).start;
        let skipped = if line.len() > LENGTH {
            column.saturating_sub(BEFORE)
        } else {
            0
        };
        let shown = shortened(line[line.floor_char_boundary(skipped)..].trim(), LENGTH);
        format!(
            "{path}:{}: {}{shown}",
            self.line,
            if skipped > 0 { "…" } else { "" }
        )
    }
}

/// Whether `path` is `place`, or lies under it. The root is the empty path.
pub fn is_within(path: &str, place: &str) -> bool {
    let rest = path.strip_prefix(place);
    place.is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// A hit on a mask's own letters would tell that the value behind it has them too.
fn masks_in(text: &Text) -> Vec<Range<usize>> {
    static MASK: Pattern = Pattern::new(r"\[masked:[^\]\n]{1,40}\]");
    MASK.find_iter(text.as_str())
        .map(|mask| mask.range())
        .collect()
}

fn hits_in(text: &Text, needles: &AhoCorasick, fit: Fit, masks: &[Range<usize>]) -> Vec<Hit> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let counts = |found: &aho_corasick::Match| {
        let (before, after) = (
            &text.as_str()[..found.start()],
            &text.as_str()[found.end()..],
        );
        let next_mask = masks.get(masks.partition_point(|mask| mask.end <= found.start()));
        next_mask.is_none_or(|mask| mask.start >= found.end())
            && (fit == Fit::Anywhere || !before.ends_with(is_word) && !after.starts_with(is_word))
    };
    let mut last_lines = vec![0; needles.patterns_len()];
    let hits = needles
        .find_overlapping_iter(text.as_str())
        .filter(counts)
        .map(|found| Hit {
            needle: found.pattern().as_usize(),
            line: text.line_at(found.start()),
            offset: found.start(),
        });
    hits.filter(|hit| std::mem::replace(&mut last_lines[hit.needle], hit.line) != hit.line)
        .collect()
}
