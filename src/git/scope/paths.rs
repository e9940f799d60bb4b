//! Paths as the user typed them, made relative to the repository's root.

use std::path::{Component, Path, PathBuf};

use crate::code::error::{Error, Result};
use crate::git::object_id::ObjectId;
use crate::git::repo::Repo;

/// The ways in which a pathspec says "all but this".
const EXCLUSION_MARKS: [&str; 3] = [":!", ":^", ":(exclude)"];

/// Pathspecs that mean from the root what `typed` means from `start`. Wildcards and `:!` work as in
/// git, but brackets alone are literal: `[id].tsx` is a file's name far more often than a class.
pub(super) fn pathspecs(repo: &Repo, start: &Path, typed: &[String]) -> Result<Vec<String>> {
    let root = repo.root.as_deref().unwrap_or(start);
    typed
        .iter()
        .map(|word| pathspec(root, start, word))
        .collect()
}

fn pathspec(root: &Path, start: &Path, word: &str) -> Result<String> {
    if let Some(excluded) = EXCLUSION_MARKS
        .iter()
        .find_map(|mark| word.strip_prefix(mark))
    {
        let path = from_root(root, start, Path::new(excluded))?;
        return Ok(format!(":(top,exclude){}", with_slashes(&path)));
    }
    // Any other magic is left to git.
    if word.starts_with(':') {
        return Ok(word.to_owned());
    }
    let path = from_root(root, start, Path::new(word))?;
    if has_wildcard(word) {
        Ok(format!(":(top){}", with_slashes(&path)))
    } else {
        Ok(literal_pathspec(&path))
    }
}

/// The pathspec that matches exactly this path from the root, and all under it.
pub(super) fn literal_pathspec(path: &Path) -> String {
    format!(":(top,literal){}", with_slashes(path))
}

/// Fails if a typed path exists neither on disk nor at either of the `ends`. A mistyped path would
/// narrow the scope to nothing, and so pass whatever it was meant to cover.
pub(super) fn check_known(
    repo: &Repo,
    start: &Path,
    typed: &[String],
    ends: &[&ObjectId],
) -> Result<()> {
    let root = repo.root.as_deref().unwrap_or(start);
    for word in typed {
        if word.starts_with(':') || has_wildcard(word) {
            continue;
        }
        let path = with_slashes(&from_root(root, start, Path::new(word))?);
        let is_on_disk = start.join(word).symlink_metadata().is_ok();
        if !is_on_disk && !is_known_to_git(repo, &path, ends)? {
            let cause = format!("`{word}` is not a file or folder, before or after the change");
            return Err(
                Error::usage(cause, "check the spelling of what follows `--`")
                    .with_tool_help("check the spelling of `paths`"),
            );
        }
    }
    Ok(())
}

/// Whether a path is in one of the `ends`, in `HEAD` or in the index.
fn is_known_to_git(repo: &Repo, path: &str, ends: &[&ObjectId]) -> Result<bool> {
    const INDEX: &str = ":0";
    for revision in ends.iter().map(|id| id.as_str()).chain(["HEAD", INDEX]) {
        let call = repo.git.call("rev-parse --verify --quiet");
        if call.arg(format!("{revision}:{path}")).answer()?.is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}

fn has_wildcard(word: &str) -> bool {
    word.contains(['*', '?'])
}

/// Where `path`, taken from `start`, lies under `root`. Fails if it lies outside.
pub(super) fn from_root(root: &Path, start: &Path, path: &Path) -> Result<PathBuf> {
    let root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
    match with_folders_resolved(&start.join(path)).strip_prefix(&root) {
        Ok(relative) => Ok(relative.to_owned()),
        Err(_) => Err(Error::usage(
            format!(
                "{} is outside the repository at {}",
                path.display(),
                root.display()
            ),
            "start from its own folder with `-C DIR`",
        )),
    }
}

/// `start` if it holds all of `paths`; otherwise the deepest folder that does.
pub(super) fn common_folder(start: &Path, paths: &[PathBuf]) -> PathBuf {
    let paths: Vec<PathBuf> = paths
        .iter()
        .map(|path| with_folders_resolved(path))
        .collect();
    let holds_all =
        |folder: &Path| folder.is_dir() && paths.iter().all(|path| path.starts_with(folder));
    if !holds_all(start)
        && let Some(first) = paths.first()
        && let Some(folder) = first.ancestors().find(|folder| holds_all(folder))
    {
        return folder.to_owned();
    }
    start.to_owned()
}

/// Resolves `..` and symlinks in the folders of an absolute path, but not a final symlink. The path
/// need not exist.
fn with_folders_resolved(path: &Path) -> PathBuf {
    let mut place = PathBuf::new();
    for part in path.components() {
        place = place.canonicalize().unwrap_or(place);
        if part == Component::ParentDir {
            place.pop();
        } else {
            place.push(part);
        }
    }
    place
}

/// A path with `/` between its parts, as git writes it on every system.
fn with_slashes(path: &Path) -> String {
    path.iter()
        .map(|part| part.to_string_lossy())
        .collect::<Vec<_>>()
        .join("/")
}
