//! Accounts for every path: who looked at it, and if nobody did, why.

use std::collections::{BTreeSet, HashMap};

use crate::checks::{Gap, GapKind};
use crate::code::change::{
    Change, FileChange, FileClass, FileMode, Side, is_source_path, is_text_path,
};
use crate::code::syntax::Language;
use crate::code::text::{counted, some_of};
use crate::record::{Coverage, FileRecord, Note, Unverified};
use crate::review::skip::Skip;
use crate::seats::is_withheld;

/// The coverage of a change, and what it leaves open.
#[derive(Default)]
pub(super) struct Accounts {
    pub files: Vec<FileRecord>,
    pub unverified: Vec<Unverified>,
    pub notes: Vec<Note>,
}

/// Which files the model read.
pub(super) struct ModelCoverage<'a> {
    pub read: &'a BTreeSet<String>,
    /// The paths whose reviewer failed, which is already declared.
    pub unreviewed: &'a BTreeSet<String>,
}

/// What keeps a file from a full review, where that must be said beyond the file's own row.
#[derive(Clone, Copy, PartialEq)]
enum Shortfall {
    Claimed,
    NotInGit,
    Unavailable,
    UnavailableToModel,
    Withheld,
    Unread,
    HunksOnly,
    Unchecked,
    /// It is skipped by design, but so is every other file.
    AllSkipped,
}

/// `reading` is `None` when no model was named.
pub(super) fn account(change: &Change, gaps: &[Gap], reading: Option<&ModelCoverage>) -> Accounts {
    let unchecked = gaps.iter().filter(|gap| gap.kind == GapKind::Unchecked);
    let mut shortfalls: Vec<_> = unchecked
        .map(|gap| (Shortfall::Unchecked, &*gap.path))
        .collect();
    shortfalls.dedup();
    let gaps: HashMap<&str, &str> = gaps
        .iter()
        .map(|gap| (gap.path.as_str(), gap.reason.as_str()))
        .collect();
    let mut accounts = Accounts::default();
    for file in &change.files {
        let gap = gaps.get(file.path.as_str()).copied();
        let (coverage, shortfall) = cover(file, gap, reading);
        shortfalls.extend(shortfall.map(|shortfall| (shortfall, file.path.as_str())));
        if let Some(gap) = gap.filter(|&gap| coverage.reason() != Some(gap)) {
            accounts
                .notes
                .push(Note::new(format!("{}: {gap}.", file.path)));
        }
        accounts.files.push(FileRecord {
            path: file.path.clone(),
            old_path: file.old_path().map(Into::into),
            change: file.kind(),
            added: file.changed_lines(Side::Head).count(),
            removed: file.changed_lines(Side::Base).count(),
            coverage,
        });
    }
    let is_skipped = |file: &FileRecord| matches!(file.coverage, Coverage::Skipped(_));
    if shortfalls.is_empty() && accounts.files.iter().all(is_skipped) {
        shortfalls.extend(
            change
                .files
                .iter()
                .map(|file| (Shortfall::AllSkipped, &*file.path)),
        );
    }

    let (open, failure) = (
        Unverified::new as fn(String) -> _,
        Unverified::failure as fn(String) -> _,
    );
    for (kind, item, text) in [
        (Shortfall::Unread, failure, "Not read by the model"),
        (
            Shortfall::UnavailableToModel,
            failure,
            "Too large or unreadable, so not read by the model",
        ),
        (
            Shortfall::Unavailable,
            open,
            "Too large or unreadable, so not reviewed",
        ),
        (
            Shortfall::Claimed,
            open,
            "New, and skipped on their own claim to be generated or vendored",
        ),
        (
            Shortfall::NotInGit,
            open,
            "Encrypted or stored with Git LFS, so not reviewed",
        ),
        (
            Shortfall::Withheld,
            open,
            "Withheld from the model, as it may hold secrets",
        ),
        (
            Shortfall::AllSkipped,
            open,
            "Every file is skipped, so none was reviewed",
        ),
        (
            Shortfall::HunksOnly,
            open,
            "Known only from the patch's hunks",
        ),
        (
            Shortfall::Unchecked,
            open,
            "Too complex to parse, or a check failed, so not fully checked",
        ),
    ] {
        let paths: Vec<&str> = shortfalls
            .iter()
            .filter(|(of, _)| *of == kind)
            .map(|&(_, path)| path)
            .collect();
        if !paths.is_empty() {
            accounts.unverified.push(item(format!(
                "{text} ({}): {}.",
                counted(paths.len(), "file"),
                some_of(&paths)
            )));
        }
    }
    accounts.notes.extend(encoding_note(change));
    accounts
}

fn cover(
    file: &FileChange,
    gap: Option<&str>,
    reading: Option<&ModelCoverage>,
) -> (Coverage, Option<Shortfall>) {
    let is_source = is_source_path(&file.path);
    if let Some(skip) = Skip::of(file) {
        let shortfall = match skip {
            Skip::ByDesign(_) => None,
            Skip::Claimed => Some(Shortfall::Claimed),
            Skip::NotInGit(_) if hides_text(file) => Some(Shortfall::NotInGit),
            Skip::NotInGit(_) => None,
            Skip::Unavailable(_) if is_source && reading.is_some() => {
                Some(Shortfall::UnavailableToModel)
            }
            Skip::Unavailable(_) => Some(Shortfall::Unavailable),
        };
        return (Coverage::Skipped(skip.reason().into()), shortfall);
    }
    let was_read = reading.is_some_and(|reading| reading.read.contains(&file.path));
    match reading {
        Some(_) if is_withheld(file) => {
            let reason = if file.is_filtered {
                "withheld from the model, as a git filter may encrypt it; the checks ran"
            } else {
                "withheld from the model, as it may hold secrets; the checks ran"
            };
            (Coverage::Skipped(reason.into()), Some(Shortfall::Withheld))
        }
        Some(reading) if !was_read && !file.edits().is_empty() => {
            let is_declared = reading.unreviewed.contains(&file.path);
            (
                Coverage::Partial("the checks ran, but no reviewer read all of it".into()),
                (!is_declared).then_some(Shortfall::Unread),
            )
        }
        _ if !file.is_whole() => (
            Coverage::Partial("only the patch's hunks are known".into()),
            Some(Shortfall::HunksOnly),
        ),
        _ if was_read => (Coverage::Read, None),
        _ if let Some(gap) = gap => (Coverage::Partial(gap.into()), None),
        _ if adds_unparsed_code(file) => {
            let reason = "no code check can parse it, so only the text checks ran";
            (Coverage::Partial(reason.into()), None)
        }
        _ => (Coverage::Checked, None),
    }
}

/// Whether the change adds source that the code checks have no grammar for.
pub(super) fn adds_unparsed_code(file: &FileChange) -> bool {
    let Some(head) = file
        .version(Side::Head)
        .filter(|it| it.mode != FileMode::Symlink)
    else {
        return false;
    };
    let Some(text) = head.text() else {
        return false;
    };
    let is_source = is_source_path(&file.path) || text.as_str().starts_with("#!/");
    is_source
        && file.changed_runs(Side::Head).next().is_some()
        && Language::of_code(&file.path, text).is_none()
}

/// Whether a file whose text git does not hold is one that a reviewer would have read. An encrypted
/// file is expected to be unreadable, unless it is source.
fn hides_text(file: &FileChange) -> bool {
    let is_readable_kind = if file.class == FileClass::LfsPointer {
        is_text_path
    } else {
        is_source_path
    };
    file.version(Side::Head).is_some() && is_readable_kind(&file.path)
}

/// Names the encoding of each file that was not plain UTF-8.
fn encoding_note(change: &Change) -> Option<Note> {
    let mut readings = Vec::new();
    for file in &change.files {
        let Some(text) = file.text(Side::Head) else {
            continue;
        };
        let encoding = text.encoding();
        let reads_as_utf8 =
            encoding.is_utf8() || (!encoding.is_utf16() && text.as_str().is_ascii());
        let doubt = match (text.is_lossy(), encoding.is_guess()) {
            (true, _) => ", with invalid bytes replaced",
            (false, true) => ", by a guess",
            (false, false) if reads_as_utf8 => continue,
            (false, false) => "",
        };
        readings.push(format!("{} (as {}{doubt})", file.path, encoding.name()));
    }
    if readings.is_empty() {
        return None;
    }
    Some(Note::new(format!(
        "Read though not in UTF-8: {}.",
        some_of(&readings)
    )))
}
