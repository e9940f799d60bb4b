//! Reads the lines in which `diff -r`, git, Mercurial or Subversion names a changed file without
//! showing it. Each becomes an entry, so that the review accounts for the file.

use super::entry::{EntrySide, PatchEntry, is_object_id};
use super::{binary, names};
use crate::code::change::version::Content;

/// An old path and a new one.
type PathPair = (String, String);

/// The entry for the file that a line mentions, if it mentions one. `svn_path` is from the last
/// `Index:` line.
pub fn entry(line: &str, svn_path: Option<&str>) -> Option<PatchEntry> {
    if let Some(paths) = differing(line, "Binary files ") {
        return Some(called_binary(paths));
    }
    if let Some(paths) = differing(line, "Files ").or_else(|| differing(line, "Symbolic links ")) {
        return Some(not_shown(paths, "use `git diff --no-index`"));
    }
    if line.starts_with("Cannot display: file marked as a binary type") {
        return Some(called_binary(on_both_sides(svn_path?)));
    }
    if let Some(rest) = line.strip_prefix("Binary file ") {
        let path = rest.strip_suffix(" has changed")?;
        return Some(called_binary(on_both_sides(path)));
    }
    if let Some(path) = line.strip_prefix("* Unmerged path ") {
        return Some(not_shown(on_both_sides(path), "resolve its conflict"));
    }
    // `File a/x is a directory while file b/x is a regular file`
    if let Some(rest) = line.strip_prefix("File ") {
        let (_, new_side) = rest.split_once(" while file ")?;
        let (path, _) = new_side.rsplit_once(" is a ")?;
        let paths = on_both_sides(names::below_top(path));
        return Some(not_shown(paths, "use `git diff --no-index`"));
    }
    if let Some(place) = line.strip_prefix("Only in ") {
        let (folder, name) = place.split_once(": ")?;
        let paths = on_both_sides(names::below_top(&format!("{folder}/{name}")));
        return Some(not_shown(paths, "use `diff -ruN`"));
    }
    let path = changed_submodule(line)?;
    Some(not_shown(on_both_sides(path), "use `--submodule=short`"))
}

/// The paths in a line of the form `OPENING a/x and b/x differ`.
fn differing(line: &str, opening: &str) -> Option<PathPair> {
    let name_pair = line.strip_prefix(opening)?.strip_suffix(" differ")?;
    let (old, new) = names::pair(name_pair, " and ")?;
    Some(names::without_prefixes(&old, &new))
}

/// The path in a line such as `Submodule lib 1234abc..5678def (rewind):`.
fn changed_submodule(line: &str) -> Option<&str> {
    let summary = line.strip_prefix("Submodule ")?;
    let (path, range) = summary.split(" (").next()?.rsplit_once(' ')?;
    let (old_id, _) = range.split_once("..")?;
    if is_object_id(old_id) {
        Some(path)
    } else {
        None
    }
}

fn on_both_sides(path: &str) -> PathPair {
    (names::confined(path), names::confined(path))
}

fn called_binary((old, new): PathPair) -> PatchEntry {
    let content = binary::by_name(&new);
    without_hunks((old, new), content)
}

fn not_shown(paths: PathPair, advice: &str) -> PatchEntry {
    let reason = format!("the patch names it but does not show it; {advice}");
    without_hunks(paths, Content::Unreadable(reason))
}

fn without_hunks((old, new): PathPair, content: Content) -> PatchEntry {
    PatchEntry {
        old: Some(EntrySide::new(old)),
        new: Some(EntrySide::new(new)),
        unshown: Some(content),
        ..PatchEntry::default()
    }
}
