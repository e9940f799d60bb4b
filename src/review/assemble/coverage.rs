//! Accounts for every path: who looked at it, and if nobody did, why.

use std::collections::{BTreeSet, HashMap};

use super::encodings::encoding_note;
use super::shortfall::{self, Shortfall};
use crate::checks::{Gap, GapKind};
use crate::code::change::{
    Change, FileChange, FileClass, FileMode, Side, is_source_path, is_text_path,
};
use crate::code::syntax::Language;
use crate::code::text::some_of;
use crate::record::{Coverage, Extent, FileRecord, Note, Unverified};
use crate::review::ask::SeatResults;
use crate::review::plan::ReviewPlan;
use crate::review::skip::SkipReason;
use crate::seats::is_withheld;

/// The reason of a file whose edits a model saw only in summary.
const SUMMARISED: &str = "test data or a notebook's outputs, of which a model saw a summary";

/// The coverage of a change, and what it leaves open.
pub(super) struct ChangeCoverage {
    /// One row for each file, in the order of the change.
    pub files: Vec<FileRecord>,
    pub unverified: Vec<Unverified>,
    pub notes: Vec<Note>,
}

/// Which files the model read.
pub(super) struct ModelCoverage<'a> {
    /// The paths that it read in this round, or in the one before as they still are.
    pub read: BTreeSet<&'a String>,
    /// The paths whose reviewer failed, which is already declared.
    unreviewed: &'a BTreeSet<String>,
    /// The paths of which it was shown every line.
    whole: BTreeSet<&'a String>,
    /// The paths that have edits of which it was shown only a summary.
    summarised: BTreeSet<&'a String>,
}

impl<'a> ModelCoverage<'a> {
    /// Joins what this round's seats read to what the plan took from the round before.
    pub fn new(results: &'a SeatResults, plan: &'a ReviewPlan) -> Self {
        let mut coverage = Self {
            read: results.read.iter().chain(plan.settled_files()).collect(),
            unreviewed: &results.unreviewed,
            whole: results.whole.iter().collect(),
            summarised: results.summarised.iter().collect(),
        };
        // What the round before left out is still unread, unless this one showed the whole file.
        for file in plan.earlier.iter().flat_map(|round| &round.review.files) {
            let Some(reread) = plan.reread.get(&file.path) else {
                continue;
            };
            if file.coverage.reason() == Some(SUMMARISED) && !results.whole.contains(&file.path) {
                coverage.summarised.insert(&file.path);
            }
            if reread.is_empty() && file.extent == Some(Extent::Whole) {
                coverage.whole.insert(&file.path);
            }
        }
        coverage
    }

    /// How much of a file it was shown, if it read that.
    fn extent(&self, file: &FileChange) -> Option<Extent> {
        let path = &file.path;
        if !self.read.contains(path) {
            None
        } else if self.whole.contains(path) && !self.summarised.contains(path) && file.is_whole() {
            Some(Extent::Whole)
        } else {
            Some(Extent::Changes)
        }
    }
}

/// Gives each file its coverage. `gaps` are what the checks could not do, and `model` is `None` when
/// no model was named.
pub(super) fn account(
    change: &Change,
    gaps: &[Gap],
    model: Option<&ModelCoverage>,
) -> ChangeCoverage {
    let mut shortfalls = Vec::new();
    let mut gap_reasons = HashMap::new();
    for gap in gaps {
        gap_reasons.insert(gap.path.as_str(), gap.reason.as_str());
        if gap.kind == GapKind::Unchecked {
            shortfalls.push((Shortfall::Unchecked, gap.path.as_str()));
        }
    }
    shortfalls.dedup();

    let mut files = Vec::new();
    let mut notes = Vec::new();
    for file in &change.files {
        let path = file.path.as_str();
        let gap = gap_reasons.get(path).copied();
        let (coverage, shortfall) = cover(file, gap, model);
        if let Some(shortfall) = shortfall {
            shortfalls.push((shortfall, path));
        }
        // A gap that the file's row does not tell of is told in a note.
        if let Some(gap) = gap
            && coverage.reason() != Some(gap)
        {
            notes.push(Note::new(format!("{path}: {gap}.")));
        }
        let extent = model.and_then(|model| model.extent(file));
        files.push(file_record(file, coverage, extent));
    }

    if shortfalls.is_empty() && are_all_skipped(&files) {
        for file in &change.files {
            shortfalls.push((Shortfall::AllSkipped, &file.path));
        }
    }
    notes.extend(extent_note(&files));
    if let Some(note) = encoding_note(change) {
        notes.push(note);
    }
    ChangeCoverage {
        files,
        unverified: shortfall::declare(&shortfalls),
        notes,
    }
}

/// The note that names the files of which a model read the edits, but not every line.
fn extent_note(files: &[FileRecord]) -> Option<Note> {
    let paths: Vec<&str> = files
        .iter()
        .filter(|file| file.coverage == Coverage::Read && file.extent == Some(Extent::Changes))
        .map(|file| file.path.as_str())
        .collect();
    if paths.is_empty() {
        return None;
    }
    let text = format!("Read round the edits, and not whole: {}.", some_of(&paths));
    Some(Note::about(Note::DEPTH, text))
}

/// Whether no file was reviewed.
pub(super) fn are_all_skipped(files: &[FileRecord]) -> bool {
    let mut files = files.iter();
    files.all(|file| matches!(file.coverage, Coverage::Skipped(_)))
}

/// Whether the change adds source that the code checks have no grammar for.
pub(super) fn adds_unparsed_code(file: &FileChange) -> bool {
    let Some(head) = file.version(Side::Head) else {
        return false;
    };
    let Some(text) = head.text() else {
        return false;
    };
    let is_source = is_source_path(&file.path) || text.as_str().starts_with("#!/");
    is_source
        && head.mode != FileMode::Symlink
        && file.changed_runs(Side::Head).next().is_some()
        && Language::of_code(&file.path, text).is_none()
}

fn file_record(file: &FileChange, coverage: Coverage, extent: Option<Extent>) -> FileRecord {
    FileRecord {
        path: file.path.clone(),
        old_path: file.old_path().map(Into::into),
        change: file.kind(),
        added: file.changed_lines(Side::Head).count(),
        removed: file.changed_lines(Side::Base).count(),
        coverage,
        extent,
    }
}

/// One file's coverage, and its shortfall if that must be declared. `gap` is what the checks could not
/// do there.
fn cover(
    file: &FileChange,
    gap: Option<&str>,
    model: Option<&ModelCoverage>,
) -> (Coverage, Option<Shortfall>) {
    if let Some(skip) = SkipReason::for_file(file) {
        let shortfall = shortfall_of_skipped(file, &skip, model);
        return (Coverage::Skipped(skip.text().into()), shortfall);
    }

    let mut was_read = false;
    if let Some(model) = model {
        if is_withheld(file) {
            let coverage = Coverage::Skipped(why_withheld(file).into());
            return (coverage, Some(Shortfall::Withheld));
        }
        was_read = model.read.contains(&file.path);
        if !was_read && !file.edits().is_empty() {
            let reason = "the checks ran, but no reviewer read all of it";
            let coverage = Coverage::Partial(reason.into());
            if model.unreviewed.contains(&file.path) {
                return (coverage, None);
            }
            return (coverage, Some(Shortfall::Unread));
        }
        if was_read && model.summarised.contains(&file.path) {
            return (Coverage::Partial(SUMMARISED.into()), None);
        }
    }
    if !file.is_whole() {
        let coverage = Coverage::Partial("only the patch's hunks are known".into());
        return (coverage, Some(Shortfall::HunksOnly));
    }

    let coverage = if was_read {
        Coverage::Read
    } else if let Some(gap) = gap {
        Coverage::Partial(gap.into())
    } else if adds_unparsed_code(file) {
        Coverage::Partial("no code check can parse it, so only the text checks ran".into())
    } else {
        Coverage::Checked
    };
    (coverage, None)
}

/// What must be declared of a skipped file, if anything.
fn shortfall_of_skipped(
    file: &FileChange,
    skip: &SkipReason,
    model: Option<&ModelCoverage>,
) -> Option<Shortfall> {
    match skip {
        SkipReason::ByDesign(_) => None,
        SkipReason::ClaimsGenerated => Some(Shortfall::ClaimsGenerated),
        SkipReason::NotInGit(_) if hides_text(file) => Some(Shortfall::NotInGit),
        SkipReason::NotInGit(_) => None,
        SkipReason::Unavailable(_) if model.is_some() && is_source_path(&file.path) => {
            Some(Shortfall::UnavailableToModel)
        }
        SkipReason::Unavailable(_) => Some(Shortfall::Unavailable),
    }
}

fn why_withheld(file: &FileChange) -> &'static str {
    if file.is_filtered {
        "withheld from the model, as a git filter may encrypt it; the checks ran"
    } else {
        "withheld from the model, as it may hold secrets; the checks ran"
    }
}

/// Whether a file whose text git does not hold is one that a reviewer would have read. An encrypted
/// file is expected to be unreadable, unless it is source.
fn hides_text(file: &FileChange) -> bool {
    if file.version(Side::Head).is_none() {
        false
    } else if file.class == FileClass::LfsPointer {
        is_text_path(&file.path)
    } else {
        is_source_path(&file.path)
    }
}
