//! Makes a change of a patch, with whole files wherever the repository around it has them.

use std::collections::HashMap;

use super::pinned::paths_of;
use crate::code::change::{Change, Patch};
use crate::code::error::Result;
use crate::code::text::Text;
use crate::git::{Repo, SizeLimits};

/// The change that a patch makes.
pub(super) fn change_of(
    mut patch: Patch,
    repo: Option<&Repo>,
    limits: SizeLimits,
) -> Result<Change> {
    let Some(repo) = repo else {
        return Ok(patch.into_change(None));
    };
    patch.confirm_binaries(|ids| repo.texts(ids, limits.file_bytes))?;
    let known = whole_texts(&patch, repo, limits)?;
    let versions_of = |path: &str| known.get(path).cloned().unwrap_or_default();
    let mut change = patch.into_change(Some(&versions_of));
    mark_filtered(&mut change, repo)?;
    Ok(change)
}

/// Marks the files that a git filter may encrypt. `git diff` shows such a file in plain text, where a
/// `diff` driver is set up to.
fn mark_filtered(change: &mut Change, repo: &Repo) -> Result<()> {
    let paths: Vec<String> = paths_of(change).map(str::to_owned).collect();
    let encrypted = repo.encrypted_among(&paths)?;
    for file in &mut change.files {
        let was_encrypted = file.old_path().is_some_and(|path| encrypted.contains(path));
        file.is_filtered = was_encrypted || encrypted.contains(&file.path);
    }
    Ok(())
}

/// The repository's versions of each patched file, against which the hunks may make it whole.
fn whole_texts(
    patch: &Patch,
    repo: &Repo,
    limits: SizeLimits,
) -> Result<HashMap<String, Vec<Text>>> {
    // Each version is asked for by a name that git knows: an id from the patch, or the path at `HEAD`.
    let mut paths = Vec::new();
    let mut names = Vec::new();
    for file in patch.wanted() {
        let at_head = format!("HEAD:{}", file.path);
        for name in file.blob_ids.into_iter().chain([at_head]) {
            paths.push(file.path.clone());
            names.push(name);
        }
    }
    let texts = repo.texts(&names, limits.file_bytes)?;
    let mut known: HashMap<String, Vec<Text>> = HashMap::new();
    for (path, text) in paths.into_iter().zip(texts) {
        if let Some(text) = text {
            known.entry(path).or_default().push(text);
        }
    }
    Ok(known)
}
