//! The notes that say which settings shaped a review, and which work it left out.

use std::collections::BTreeSet;

use crate::checks::{Rules, is_rules_file};
use crate::code::error::Result;
use crate::code::text::{counted, file_name, some_of};
use crate::config::{ATTRIBUTES_FILE, Config, REPOSITORY_FILE};
use crate::git::{ConfigSource, PinnedTrees, Repo, UncommittedConfigEdit};
use crate::process::Cancel;
use crate::record::Note;
use crate::seats::is_guide;

/// Whether the notes may name files that exist only in this checkout.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Audience {
    /// Only the user sees the report.
    User,
    /// The report is posted.
    Public,
}

/// A note for each file that configures reviews and is edited, by the change or by uncommitted
/// work, which says which version counted.
pub(super) fn on_settings(
    edited: &[&str],
    rules: &Rules,
    source: Option<(&Repo, &ConfigSource)>,
) -> Result<Vec<Note>> {
    let edited: BTreeSet<&str> = edited
        .iter()
        .copied()
        .filter(|path| configures_reviews(path))
        .collect();
    let mut paths = edited.clone();
    paths.insert(REPOSITORY_FILE);
    paths.extend(rules.files().iter().map(|file| file.path.as_str()));
    let paths: Vec<String> = paths.into_iter().map(str::to_owned).collect();
    let own_edits = match source {
        // In a plain folder, nothing could be committed.
        Some((repo, source)) if repo.common_dir.is_some() => source.own_edits(repo, &paths)?,
        _ => vec![UncommittedConfigEdit::Absent; paths.len()],
    };

    let mut notes = Vec::new();
    for (path, own_edit) in paths.iter().zip(own_edits) {
        let is_edited = edited.contains(path.as_str());
        let Some(effect) = effect_of_edit(path, is_edited, own_edit) else {
            continue;
        };
        let subject = if is_edited {
            "The change edits"
        } else {
            "Uncommitted work edits"
        };
        notes.push(Note::new(format!(
            "{subject} {path}, which configures reviews; {effect}."
        )));
    }
    Ok(notes)
}

fn configures_reviews(path: &str) -> bool {
    path == REPOSITORY_FILE
        || file_name(path) == ATTRIBUTES_FILE
        || is_guide(path)
        || is_rules_file(path)
}

/// Which version of a file of settings counted, as a clause; `None` if nothing edits the file.
/// `is_edited` says whether the change does.
fn effect_of_edit(
    path: &str,
    is_edited: bool,
    own_edit: UncommittedConfigEdit,
) -> Option<&'static str> {
    const NO_EFFECT: &str = "the edit had no effect on this review";
    // Attributes always come from the base.
    if file_name(path) == ATTRIBUTES_FILE {
        return Some(NO_EFFECT);
    }
    match own_edit {
        UncommittedConfigEdit::Absent if is_edited => Some(NO_EFFECT),
        UncommittedConfigEdit::Absent => None,
        UncommittedConfigEdit::Used => Some("this review used your uncommitted version"),
        UncommittedConfigEdit::SetAside => Some(
            "this review used the base's version and not your uncommitted one, as the \
             branch's committed version is not the base's",
        ),
        UncommittedConfigEdit::Encrypted => {
            Some("this review used the committed version, as a git filter may encrypt it")
        }
    }
}

/// A note that names the checks which the configuration turns off, if there are any.
pub(super) fn on_checks_turned_off(config: &Config) -> Option<Note> {
    let turned_off = config.checks.iter().filter(|(_, level)| level.0.is_none());
    let ids: Vec<&str> = turned_off.map(|(id, _)| id.as_str()).collect();
    if ids.is_empty() {
        return None;
    }
    let count = counted(ids.len(), "check");
    Some(Note::new(format!(
        "The configuration turns off {count}: {}.",
        ids.join(", ")
    )))
}

/// The notes on work in the checkout that the scope does not hold. Failing to look for it fails no
/// review.
pub(super) fn on_work_left_out(
    trees: &PinnedTrees,
    audience: Audience,
    cancel: &Cancel,
) -> Vec<Note> {
    let left_out = match trees.left_out(cancel) {
        Ok(left_out) => left_out,
        Err(error) => {
            let cause = format!("Could not tell whether uncommitted work is left out: {error}.");
            return vec![Note::new(cause)];
        }
    };
    let work = if trees.scope.head.is_some() {
        "Uncommitted work"
    } else {
        "Unstaged work"
    };
    let outside = format!("{work} is outside this scope, and was not reviewed");
    let in_submodule = "Uncommitted work inside a submodule was not reviewed";
    let presumed = "Taken as unchanged by size alone, as comparing would run a git filter";
    let notes = [
        on_paths(&outside, &left_out.files, "file", audience),
        on_paths(in_submodule, &left_out.submodules, "submodule", audience),
        on_paths(presumed, trees.presumed_unchanged(), "file", audience),
    ];
    notes.into_iter().flatten().collect()
}

/// A note that makes a statement of some paths, if there are any. `noun` is what they are counted as.
fn on_paths(statement: &str, paths: &[String], noun: &str, audience: Audience) -> Option<Note> {
    if paths.is_empty() {
        return None;
    }
    let count = counted(paths.len(), noun);
    Some(Note::new(match audience {
        Audience::User => format!("{statement} ({count}): {}.", some_of(paths)),
        Audience::Public => format!("{statement} ({count})."),
    }))
}
