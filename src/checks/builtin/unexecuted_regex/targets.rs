//! Finds the files that a search would read.

use std::collections::BTreeSet;

use globset::{GlobBuilder, GlobMatcher};

use super::command::{FileWalk, Grep};
use crate::code::change::TreeIndex;
use crate::code::text::file_name;

/// The files of `listing` that `grep` would read, or `None` if one of its targets names no file.
pub(super) fn files_searched<'a>(grep: &Grep, listing: &'a TreeIndex) -> Option<BTreeSet<&'a str>> {
    let includes: Vec<GlobMatcher> = grep
        .includes
        .iter()
        .map(|pattern| glob(grep, pattern))
        .collect::<Option<_>>()?;
    let is_included = |path: &&str| {
        includes.is_empty()
            || includes
                .iter()
                .any(|include| include.is_match(file_name(path)))
    };
    let mut paths = BTreeSet::new();
    for target in &grep.targets {
        let files = files_under(grep, target, listing)?;
        if files.is_empty() {
            return None;
        }
        paths.extend(files.into_iter().filter(is_included));
    }
    Some(paths)
}

/// The files that one target names, and those that the search reaches in the folders that it names.
/// Returns `None` if the target is no valid glob.
fn files_under<'a>(grep: &Grep, target: &str, listing: &'a TreeIndex) -> Option<Vec<&'a str>> {
    let target = target.trim_start_matches("./").trim_end_matches('/');
    if target.is_empty() || target == "." {
        return Some(
            listing
                .files()
                .filter(|path| descends_to(grep, path))
                .collect(),
        );
    }
    let named = glob(grep, target)?;
    let is_in_named_folder = |path: &str| {
        let mut splits = path.match_indices('/').map(|(at, _)| path.split_at(at));
        splits.any(|(folder, below)| named.is_match(folder) && descends_to(grep, below))
    };
    let before_wildcards = target.split(['*', '?', '[']).next()?;
    let files = listing
        .files_starting_with(before_wildcards)
        .filter(|path| named.is_match(path) || is_in_named_folder(path));
    Some(files.collect())
}

/// Whether the search, when it is given a folder, reads the file at the path `below` that folder.
fn descends_to(grep: &Grep, below: &str) -> bool {
    let is_hidden = below.split('/').any(|name| name.starts_with('.'));
    grep.has_flag('r') && !(is_hidden && grep.walk == FileWalk::Visible)
}

fn glob(grep: &Grep, pattern: &str) -> Option<GlobMatcher> {
    let glob = GlobBuilder::new(pattern)
        .literal_separator(grep.walk != FileWalk::Pathspecs)
        .build();
    Some(glob.ok()?.compile_matcher())
}
