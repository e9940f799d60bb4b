//! Reads a patch: a git diff, a series of commits or mails, or a plain unified diff.
//!
//! The parser is our own, and not a crate, because a review of a patch must list every file or
//! fail. A library parses one diff and passes over what it does not know. This one also folds a
//! series that touches a file several times, refuses miscounted hunks and forms that it cannot
//! read, and fits hunks to the repository's texts in either direction, so that files can be shown
//! whole.
//!
//! The steps are: take mails out of their wrapping (`mail`), split the text into one entry for each
//! file and commit (`read`), fold the entries of each file (`series`), and build its two sides
//! (`apply`, `fit`).
//!
//! Combined, context, normal and `ed` diffs are refused, and binary deltas are not applied. Where
//! no known text fits, a file has only the lines that the patch shows, with gaps between them.

mod apply;
mod binary;
mod compose;
mod cursor;
mod entry;
mod error;
mod fit;
mod foreign;
mod headers;
mod hunk;
mod mail;
mod mentions;
mod messages;
mod names;
mod read;
mod rows;
mod series;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use self::entry::PatchEntries;
use self::error::{MAX_LINES, PatchError};
use self::fit::KnownTexts;
use self::series::PatchedFile;
use super::changed_files::Change;
use super::file::FileChange;
use super::version::Content;
use crate::code::text::{Text, Undecodable};

/// What a patch does to each file, with the commits of a series folded into one.
#[derive(Debug, Default)]
pub struct Patch {
    files: Vec<PatchedFile>,
    /// The size above which a side of a file is too large to review.
    file_bytes: u64,
    is_series: bool,
}

/// A file to look up in a repository, so that it can be reviewed whole.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct WantedFile {
    /// The path, which is always relative and has no `..`.
    pub path: String,
    /// Abbreviated hex ids from the `index` lines, old and new.
    pub blob_ids: Vec<String>,
}

impl Patch {
    /// Reads a patch. Blank input is an empty patch, and whatever cannot be read in full is an
    /// error. A side of a file that is over `file_bytes` is [`Content::TooLarge`].
    pub fn parse(bytes: &[u8], file_bytes: u64) -> Result<Self, PatchError> {
        let Some(entries) = entries_of(bytes, file_bytes)? else {
            return Ok(Self::default());
        };
        let is_series = entries.commits.len() > 1;
        Ok(Self {
            files: series::fold(entries)?,
            file_bytes,
            is_series,
        })
    }

    /// Whether it was folded from several commits.
    pub fn is_series(&self) -> bool {
        self.is_series
    }

    /// What each commit of a series does to each file, with that commit's id or number.
    pub fn steps(bytes: &[u8], file_bytes: u64) -> Result<Vec<(String, FileChange)>, PatchError> {
        let Some(entries) = entries_of(bytes, file_bytes)? else {
            return Ok(Vec::new());
        };
        let mut gap_budget = MAX_LINES;
        let mut changes = Vec::new();
        for (commit, file) in series::steps(entries) {
            if let Some(change) = apply::searchable(file, &mut gap_budget) {
                changes.push((commit, change));
            }
        }
        Ok(changes)
    }

    /// The message of each commit, with that commit's id or number.
    pub fn messages(bytes: &[u8]) -> Vec<(String, String)> {
        as_written(bytes)
            .map(|bytes| messages::all_in(&bytes))
            .unwrap_or_default()
    }

    /// The files whose paths pass `is_wanted`, in a form that is only good for finding secrets.
    pub fn into_searchable(self, is_wanted: impl Fn(&str) -> bool) -> Vec<FileChange> {
        let mut gap_budget = MAX_LINES;
        let mut files = self.files;
        files.retain(|file| file.new.as_ref().is_some_and(|new| is_wanted(&new.path)));
        files
            .into_iter()
            .filter_map(|file| apply::searchable(file, &mut gap_budget))
            .collect()
    }

    /// Accepts that a file is binary, as the patch says, where its blob in the repository shows it.
    /// `read_blobs` reads blobs by their ids.
    pub fn confirm_binaries<E>(
        &mut self,
        read_blobs: impl FnOnce(&[String]) -> Result<Vec<Option<Text>>, E>,
    ) -> Result<(), E> {
        let mut ids = Vec::new();
        let mut doubted = Vec::new();
        for file in &mut self.files {
            if matches!(&file.unshown, Some(Content::Unreadable(why)) if why == binary::UNPROVEN)
                && let Some(new) = &file.new
                && let Some(id) = &new.blob_id
            {
                ids.push(id.clone());
                doubted.push((&new.path, &mut file.unshown));
            }
        }
        for ((path, unshown), blob) in doubted.into_iter().zip(read_blobs(&ids)?) {
            if blob.is_some_and(|blob| Content::is_binary(path, blob.as_str().as_bytes(), None)) {
                *unshown = Some(Content::Binary);
            }
        }
        Ok(())
    }

    /// What to look up for [`Self::into_change`], each path once.
    pub fn wanted(&self) -> Vec<WantedFile> {
        let mut wanted: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        let mut seen = BTreeSet::new();
        for file in self.files.iter().filter(|file| file.needs_lookup()) {
            for path in file.paths() {
                let ids = file.blob_ids().filter(|&id| seen.insert((path, id)));
                wanted
                    .entry(path)
                    .or_default()
                    .extend(ids.map(str::to_owned));
            }
        }
        let wanted = wanted.into_iter();
        wanted
            .map(|(path, blob_ids)| WantedFile {
                path: path.to_owned(),
                blob_ids,
            })
            .collect()
    }

    /// Builds the change. A file is whole if its hunks fit a `known` text, forwards or in reverse,
    /// and otherwise has gaps. Outside a repository `known` is `None`, and no file counts as whole.
    pub fn into_change(self, known: Option<KnownTexts<'_>>) -> Change {
        let mut gap_budget = MAX_LINES;
        // Each file's rows are freed as its sides are built.
        let files = self
            .files
            .into_iter()
            .filter_map(|file| apply::change(&file, known, self.file_bytes, &mut gap_budget));
        let mut files: Vec<_> = files.filter_map(apply::with_declaration_checked).collect();
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Change { files }
    }
}

/// Splits a patch into its entries. `None` for blank input.
fn entries_of(bytes: &[u8], file_bytes: u64) -> Result<Option<PatchEntries>, PatchError> {
    let bytes = as_written(bytes)?;
    if bytes.trim_ascii().is_empty() {
        return Ok(None);
    }
    read::read(&mail::decoded(&bytes)?, file_bytes, MAX_LINES).map(Some)
}

/// Undoes what a shell or an editor may do to a whole patch: a BOM, UTF-16, and CR line ends.
fn as_written(bytes: &[u8]) -> Result<Cow<'_, [u8]>, Undecodable> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    if encoding_rs::Encoding::for_bom(bytes).is_some() {
        return Ok(Cow::Owned(Text::from_unicode(bytes)?.as_str().into()));
    }
    if bytes.iter().take(2).any(|&byte| byte == 0) {
        return Err(Undecodable::Nuls);
    }
    if bytes.contains(&b'\n') {
        return Ok(Cow::Borrowed(bytes));
    }
    Ok(bytes
        .iter()
        .map(|&byte| if byte == b'\r' { b'\n' } else { byte })
        .collect())
}

/// A path as a patch names it, taken out of C's quotes if it is in them.
pub fn unquoted_path(name: &str) -> String {
    match names::unquoted(name) {
        Some((path, _)) => path,
        None => name.to_owned(),
    }
}
