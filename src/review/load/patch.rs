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
    let mut change = patch.into_change(Some(&|path: &str| {
        known.get(path).cloned().unwrap_or_default()
    }));
    mark_filtered(&mut change, repo)?;
    Ok(change)
}

/// `git diff` shows an encrypted file in plain text, where a `diff` driver is set up to.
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
    let wanted = patch.wanted().into_iter().flat_map(|wanted| {
        let names = wanted
            .blob_ids
            .into_iter()
            .chain([format!("HEAD:{}", wanted.path)]);
        names.map(move |name| (wanted.path.clone(), name))
    });
    let (paths, names): (Vec<_>, Vec<_>) = wanted.unzip();
    let mut known: HashMap<String, Vec<Text>> = HashMap::new();
    for (path, text) in paths
        .into_iter()
        .zip(repo.texts(&names, limits.file_bytes)?)
    {
        known.entry(path).or_default().extend(text);
    }
    Ok(known)
}
