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
pub enum Audience {
    User,
    /// The report is posted.
    Public,
}

/// A note for each file that configures reviews and is edited, by the change or by uncommitted
/// work, which says which version counted.
pub fn of_settings(
    edited: &[&str],
    rules: &Rules,
    source: Option<(&Repo, &ConfigSource)>,
) -> Result<Vec<Note>> {
    let configures = |path: &&str| {
        *path == REPOSITORY_FILE
            || file_name(path) == ATTRIBUTES_FILE
            || is_guide(path)
            || is_rules_file(path)
    };
    let edited: BTreeSet<&str> = edited.iter().copied().filter(configures).collect();
    let mut paths = edited.clone();
    paths.insert(REPOSITORY_FILE);
    paths.extend(rules.files().iter().map(|file| file.path.as_str()));
    let paths: Vec<String> = paths.into_iter().map(str::to_owned).collect();
    let own_edits = match source {
        // In a plain folder, nothing could be committed.
        Some((repo, trusted)) if repo.common_dir.is_some() => trusted.own_edits(repo, &paths)?,
        _ => vec![UncommittedConfigEdit::Absent; paths.len()],
    };

    let mut notes = Vec::new();
    for (path, own_edit) in paths.iter().zip(own_edits) {
        let is_edited = edited.contains(path.as_str());
        let effect = match own_edit {
            _ if file_name(path) == ATTRIBUTES_FILE => "the edit had no effect on this review",
            UncommittedConfigEdit::Absent if !is_edited => continue,
            UncommittedConfigEdit::Absent => "the edit had no effect on this review",
            UncommittedConfigEdit::Used => "this review used your uncommitted version",
            UncommittedConfigEdit::SetAside => {
                "this review used the base's version and not your uncommitted one, as the \
                 branch's committed version is not the base's"
            }
            UncommittedConfigEdit::Encrypted => {
                "this review used the committed version, as a git filter may encrypt it"
            }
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

pub fn of_checks_turned_off(config: &Config) -> Option<Note> {
    let is_off = |id: &&String| config.checks[*id].0.is_none();
    let ids: Vec<&str> = config
        .checks
        .keys()
        .filter(is_off)
        .map(String::as_str)
        .collect();
    if ids.is_empty() {
        return None;
    }
    let count = counted(ids.len(), "check");
    Some(Note::new(format!(
        "The configuration turns off {count}: {}.",
        ids.join(", ")
    )))
}

/// The work in the checkout that the scope does not hold. Failing to look for it fails no review.
pub fn of_work_left_out(pinned: &PinnedTrees, audience: Audience, cancel: &Cancel) -> Vec<Note> {
    let left_out = match pinned.left_out(cancel) {
        Ok(left_out) => left_out,
        Err(error) => {
            let cause = format!("Could not tell whether uncommitted work is left out: {error}.");
            return vec![Note::new(cause)];
        }
    };
    let work = if pinned.scope.head.is_some() {
        "Uncommitted work"
    } else {
        "Unstaged work"
    };
    let mut notes = Vec::new();
    for (text, paths, noun) in [
        (
            format!("{work} is outside this scope, and was not reviewed"),
            &left_out.files[..],
            "file",
        ),
        (
            "Uncommitted work inside a submodule was not reviewed".to_owned(),
            &left_out.submodules[..],
            "submodule",
        ),
        (
            "Taken as unchanged by size alone, as comparing would run a git filter".to_owned(),
            pinned.presumed_unchanged(),
            "file",
        ),
    ] {
        if paths.is_empty() {
            continue;
        }
        let count = counted(paths.len(), noun);
        notes.push(Note::new(match audience {
            Audience::User => format!("{text} ({count}): {}.", some_of(paths)),
            Audience::Public => format!("{text} ({count})."),
        }));
    }
    notes
}
