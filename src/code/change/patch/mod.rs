//! Reads a patch: a git diff, a series of commits or mails, or a plain unified diff.
//!
//! The parser is our own because it also folds a series into one change, fits hunks to the
//! repository's files, and refuses whatever it would otherwise pass over.

mod apply;
mod binary;
mod cursor;
mod foreign;
mod hunk;
mod mail;
mod messages;
mod names;
mod read;
mod rows;
mod series;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use self::series::PatchedFile;
use super::Change;
use super::file::{Content, FileChange};
use crate::code::text::{Text, Undecodable};

/// The most lines that a patch may show, that it may stand for unseen, and that a file may have.
/// Each takes memory, and a header can claim any number.
const LINE_LIMIT: usize = 10_000_000;

/// What a patch does to each file, with the commits of a series folded into one.
#[derive(Debug, Default)]
pub struct Patch {
    files: Vec<PatchedFile>,
    file_bytes: u64,
    is_series: bool,
}

/// A file to look up in a repository, so that it can be reviewed whole.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Wanted {
    /// Always relative, and without `..`.
    pub path: String,
    /// Abbreviated hex ids from the `index` lines, old and new.
    pub blob_ids: Vec<String>,
}

/// Gives the texts that a wanted path may have had before or after the patch, the likeliest first.
pub type Known<'a> = &'a dyn Fn(&str) -> Vec<Text>;

/// Why a text cannot be read as a patch. Each number is a line of the patch.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum PatchError {
    #[error("the input holds no unified diff")]
    NoDiff,
    #[error("line {0} of the patch starts a combined diff of a merge, which cannot be read")]
    Combined(usize),
    #[error("line {0} of the patch is not a valid header")]
    BadHeader(usize),
    #[error("line {0} of the patch starts a hunk of no file")]
    NoFile(usize),
    #[error("the patch is cut off in the part that starts on line {0}")]
    CutOff(usize),
    #[error("line {line} of the patch does not fit the counts of the hunk on line {header}")]
    Miscounted { header: usize, line: usize },
    #[error("line {0} of the patch has a line number over {LINE_LIMIT}")]
    AbsurdLine(usize),
    #[error(
        "the hunk on line {0} of the patch does not follow from the earlier changes to its file"
    )]
    Disjointed(usize),
    #[error("the patch shows more than {0} lines")]
    TooLong(usize),
    #[error("line {0} of the patch starts {1}, which cannot be read")]
    Foreign(usize, &'static str),
    #[error("the mail on line {line} cannot be read: {cause}")]
    Mail { line: usize, cause: String },
    #[error("{0}")]
    Undecodable(#[from] Undecodable),
}

impl PatchError {
    /// The next step for the user.
    pub fn help(&self) -> &'static str {
        match self {
            Self::NoDiff => "make one with `git diff` or `diff -u`",
            Self::Combined(_) => "use `git show --first-parent`",
            Self::BadHeader(_) => "make the patch again",
            Self::NoFile(_) => "include the `---` and `+++` lines",
            Self::CutOff(_) => "make it again, whole",
            Self::Miscounted { .. } => "make the patch again, or mend it with `recountdiff`",
            Self::AbsurdLine(_) => "make the patch again, or leave that file out",
            Self::Disjointed(_) => "make one diff of the whole range with `git diff A..B`",
            Self::TooLong(_) => "review it in parts",
            Self::Foreign(..) => "make the whole patch with `git diff` or `diff -u`",
            Self::Mail { .. } => "save the patch by itself, or apply it and review the branch",
            Self::Undecodable(_) => "make the patch with `git diff --output FILE`",
        }
    }
}

impl Patch {
    /// Blank input is an empty patch. Whatever cannot be read in full is an error. A side of a
    /// file that is over `file_bytes` is [`Content::TooLarge`](super::Content::TooLarge).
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
        let steps = entries_of(bytes, file_bytes)?
            .map(series::steps)
            .unwrap_or_default();
        let mut gap_budget = LINE_LIMIT;
        let changes = steps
            .into_iter()
            .filter_map(|(commit, file)| Some((commit, apply::searchable(file, &mut gap_budget)?)));
        Ok(changes.collect())
    }

    /// The message of each commit, with that commit's id or number.
    pub fn messages(bytes: &[u8]) -> Vec<(String, String)> {
        as_written(bytes)
            .map(|bytes| messages::all_in(&bytes))
            .unwrap_or_default()
    }

    /// The files whose paths pass `is_wanted`, in a form that is only good for finding secrets.
    pub fn into_searchable(self, is_wanted: impl Fn(&str) -> bool) -> Vec<FileChange> {
        let mut gap_budget = LINE_LIMIT;
        let mut files = self.files;
        files.retain(|file| file.new.as_ref().is_some_and(|new| is_wanted(&new.path)));
        files
            .into_iter()
            .filter_map(|file| apply::searchable(file, &mut gap_budget))
            .collect()
    }

    /// Believes that a file is binary, as the patch says, where its blob shows it. `blobs` reads
    /// ids from the repository.
    pub fn confirm_binaries<E>(
        &mut self,
        blobs: impl FnOnce(&[String]) -> Result<Vec<Option<Text>>, E>,
    ) -> Result<(), E> {
        let (mut ids, mut doubted) = (Vec::new(), Vec::new());
        for file in &mut self.files {
            if matches!(&file.unshown, Some(Content::Unreadable(why)) if why == binary::UNPROVEN)
                && let Some(new) = &file.new
                && let Some(id) = &new.blob_id
            {
                ids.push(id.clone());
                doubted.push((&new.path, &mut file.unshown));
            }
        }
        for ((path, unshown), blob) in doubted.into_iter().zip(blobs(&ids)?) {
            if blob.is_some_and(|blob| Content::is_binary(path, blob.as_str().as_bytes(), None)) {
                *unshown = Some(Content::Binary);
            }
        }
        Ok(())
    }

    /// What to look up for [`Self::into_change`], each path once.
    pub fn wanted(&self) -> Vec<Wanted> {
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
            .map(|(path, blob_ids)| Wanted {
                path: path.to_owned(),
                blob_ids,
            })
            .collect()
    }

    /// A file is whole if its hunks fit a `known` text, forwards or in reverse, and otherwise has
    /// gaps. Outside a repository `known` is `None`, and no file counts as whole.
    pub fn into_change(self, known: Option<Known<'_>>) -> Change {
        let mut gap_budget = LINE_LIMIT;
        // Each file's rows are freed as its sides are built.
        let files = self
            .files
            .into_iter()
            .filter_map(|file| apply::change(&file, known, self.file_bytes, &mut gap_budget));
        let mut files: Vec<_> = files.filter_map(apply::checked).collect();
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Change { files }
    }
}

/// `None` for blank input.
fn entries_of(bytes: &[u8], file_bytes: u64) -> Result<Option<read::Entries>, PatchError> {
    let bytes = as_written(bytes)?;
    if bytes.trim_ascii().is_empty() {
        return Ok(None);
    }
    read::read(&mail::decoded(&bytes)?, file_bytes, LINE_LIMIT).map(Some)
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
