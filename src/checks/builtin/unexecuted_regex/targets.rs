//! The files that a search would read.

use std::collections::BTreeSet;

use globset::GlobBuilder;

use super::command::{Grep, Walk};
use crate::code::change::TreeIndex;
use crate::code::text::file_name;

/// `None` if a target names no file.
pub(super) fn targets<'a>(grep: &Grep, listing: &'a TreeIndex) -> Option<BTreeSet<&'a str>> {
    let glob = |pattern: &str| {
        let glob = GlobBuilder::new(pattern)
            .literal_separator(grep.walk != Walk::Pathspecs)
            .build();
        Some(glob.ok()?.compile_matcher())
    };
    let includes = grep
        .includes
        .iter()
        .map(|it| glob(it))
        .collect::<Option<Vec<_>>>()?;
    let is_included =
        |path: &&str| includes.is_empty() || includes.iter().any(|it| it.is_match(file_name(path)));
    let is_walked = |below: &str| {
        let is_hidden = below.split('/').any(|name| name.starts_with('.'));
        grep.has('r') && !(is_hidden && grep.walk == Walk::Visible)
    };
    let mut paths = BTreeSet::new();
    for target in &grep.targets {
        let target = target.trim_start_matches("./").trim_end_matches('/');
        let is_root = target.is_empty() || target == ".";
        let (named, fixed) = (glob(target)?, target.split(['*', '?', '[']).next()?);
        let is_named = |path: &&str| {
            let mut splits = path.match_indices('/').map(|(at, _)| path.split_at(at));
            named.is_match(path)
                || is_root && is_walked(path)
                || splits.any(|(folder, below)| named.is_match(folder) && is_walked(below))
        };
        let start = if is_root { "" } else { fixed };
        let mut files = listing
            .files_starting_with(start)
            .filter(is_named)
            .peekable();
        files.peek()?;
        paths.extend(files.filter(is_included));
    }
    Some(paths)
}
