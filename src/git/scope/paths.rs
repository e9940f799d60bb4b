//! Paths as the user typed them, made relative to the repository's root.

use std::path::{Component, Path, PathBuf};

use crate::code::error::{Error, Result};
use crate::git::repo::{ObjectId, Repo};

/// Pathspecs that mean from the root what `typed` means from `start`. Wildcards and `:!` work as in
/// git, but brackets alone are literal: `[id].tsx` is a file's name far more often than a class.
pub(super) fn pathspecs(repo: &Repo, start: &Path, typed: &[String]) -> Result<Vec<String>> {
    let root = repo.root.as_deref().unwrap_or(start);
    let pathspec = |word: &String| {
        let excluded = [":!", ":^", ":(exclude)"]
            .iter()
            .find_map(|mark| word.strip_prefix(mark));
        if excluded.is_none() && word.starts_with(':') {
            return Ok(word.clone());
        }
        let path = inside(root, start, Path::new(excluded.unwrap_or(word)))?;
        Ok(match excluded {
            Some(_) => format!(":(top,exclude){}", slashed(&path)),
            None if word.contains(['*', '?']) => format!(":(top){}", slashed(&path)),
            None => literal(&path),
        })
    };
    typed.iter().map(pathspec).collect()
}

/// A mistyped path would narrow the scope to nothing, and so pass whatever it was meant to cover.
pub(super) fn check_known(
    repo: &Repo,
    start: &Path,
    typed: &[String],
    ends: &[&ObjectId],
) -> Result<()> {
    let root = repo.root.as_deref().unwrap_or(start);
    let is_plain = |word: &&String| !word.starts_with(':') && !word.contains(['*', '?']);
    for word in typed.iter().filter(is_plain) {
        let path = slashed(&inside(root, start, Path::new(word))?);
        // `:0` is the index.
        let revisions = ends.iter().map(|id| id.as_str()).chain(["HEAD", ":0"]);
        let mut found = revisions.map(|revision| {
            repo.git
                .call("rev-parse --verify --quiet")
                .arg(format!("{revision}:{path}"))
                .answer()
        });
        if start.join(word).symlink_metadata().is_err()
            && found.find_map(Result::transpose).transpose()?.is_none()
        {
            let cause = format!("`{word}` is not a file or folder, before or after the change");
            return Err(Error::usage(
                cause,
                "check the spelling of what follows `--`",
            ));
        }
    }
    Ok(())
}

pub(super) fn literal(path: &Path) -> String {
    format!(":(top,literal){}", slashed(path))
}

/// Where `path`, taken from `start`, lies under `root`.
pub(super) fn inside(root: &Path, start: &Path, path: &Path) -> Result<PathBuf> {
    let root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
    located(&start.join(path))
        .strip_prefix(&root)
        .map(Path::to_owned)
        .map_err(|_| {
            let cause = format!(
                "{} is outside the repository at {}",
                path.display(),
                root.display()
            );
            Error::usage(cause, "start from its own folder with `-C DIR`")
        })
}

/// `start` if it holds all of `paths`; otherwise the deepest folder that does.
pub(super) fn common_folder(start: &Path, paths: &[PathBuf]) -> PathBuf {
    let paths: Vec<PathBuf> = paths.iter().map(|path| located(path)).collect();
    let holds_all =
        |folder: &&Path| folder.is_dir() && paths.iter().all(|path| path.starts_with(folder));
    let above_first = paths.first().into_iter().flat_map(|path| path.ancestors());
    std::iter::once(start)
        .chain(above_first)
        .find(holds_all)
        .unwrap_or(start)
        .to_owned()
}

/// Resolves `..` and symlinks in the folders of an absolute path, but not a final symlink. The path
/// need not exist.
fn located(path: &Path) -> PathBuf {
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

fn slashed(path: &Path) -> String {
    path.iter()
        .map(|part| part.to_string_lossy())
        .collect::<Vec<_>>()
        .join("/")
}
