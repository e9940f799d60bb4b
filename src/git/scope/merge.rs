//! Merges commits in a scratch folder, to give a change that holds a merge one state to start from.
//!
//! What either side brought is then part of the base, and what was written while resolving a
//! conflict is not. `git merge-tree` is not used, as it runs merge drivers and needs a later git.
//!
//! Renames are not followed, and where the sides conflict the later one wins. So the merge may
//! differ from the one that the user made, and that difference is then reviewed as their work.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use super::merge_lines::merge_lines;
use crate::code::error::Result;
use crate::git::command::{Git, failure, fields};
use crate::git::listing::split_at_tab;
use crate::git::object_id::ObjectId;
use crate::git::objects::Blob;
use crate::git::repo::Repo;
use crate::git::scratch::{SCRATCH_IDENTITY, scratch_error};

/// With these dates, the same commits always give the same merge.
const FIXED_DATES: &[(&str, &str)] = &[
    ("GIT_AUTHOR_DATE", "2000-01-01T00:00:00Z"),
    ("GIT_COMMITTER_DATE", "2000-01-01T00:00:00Z"),
];

/// One version of a path that both sides changed.
struct ConflictVersion {
    /// The mode in octal, as git prints it.
    mode: String,
    id: String,
}

/// The versions of a path that both sides changed. A side that lacks the path has none.
#[derive(Default)]
struct MergeConflict {
    fork: Option<ConflictVersion>,
    ours: Option<ConflictVersion>,
    theirs: Option<ConflictVersion>,
}

impl MergeConflict {
    /// The ids of the fork's, our and their version, if all three are regular files.
    fn file_ids(&self) -> Option<[String; 3]> {
        let versions = [
            self.fork.as_ref()?,
            self.ours.as_ref()?,
            self.theirs.as_ref()?,
        ];
        if !versions
            .iter()
            .all(|version| version.mode.starts_with("100"))
        {
            return None;
        }
        Some(versions.map(|version| version.id.clone()))
    }
}

impl Repo {
    /// A commit that holds all of `commits`, or `None` if there are none. Where they conflict, the
    /// later one wins. Only this `Repo` can read a commit that was made for the purpose.
    pub(super) fn merge_all(
        &mut self,
        commits: &[ObjectId],
        max_bytes: u64,
    ) -> Result<Option<ObjectId>> {
        let Some((first, others)) = commits.split_first() else {
            return Ok(None);
        };
        let mut merged = first.clone();
        if others.is_empty() {
            return Ok(Some(merged));
        }
        let folder = self.use_scratch_objects()?;
        for other in others {
            merged = self.merge(&merged, other, &folder, max_bytes)?;
        }
        Ok(Some(merged))
    }

    /// Merges two commits, with an index of its own in the scratch `folder`.
    fn merge(
        &self,
        ours: &ObjectId,
        theirs: &ObjectId,
        folder: &Path,
        max_bytes: u64,
    ) -> Result<ObjectId> {
        let index = folder.join(format!("index-{theirs}"));
        let git = self
            .unfiltered_git()?
            .with("GIT_INDEX_FILE", index)
            .with_all(SCRATCH_IDENTITY)
            .with_all(FIXED_DATES);

        // Git settles each file that only one side changed.
        let fork = self
            .merge_base(ours, theirs)?
            .unwrap_or_else(|| self.empty_tree.clone());
        let trees = [&fork, ours, theirs].map(ObjectId::as_str);
        git.call("read-tree -i -m --aggressive --no-recurse-submodules")
            .args(trees)
            .bytes()?;
        let listing = git.call("ls-files -z --unmerged").bytes()?;
        let mut conflicts = parse_unmerged(&listing)
            .ok_or_else(|| failure("ls-files", "its output is not a listing"))?;

        // Text files are merged line by line. For any other, their version wins.
        self.merge_texts(&git, &mut conflicts, folder, max_bytes)?;
        let mut entries = Vec::new();
        for (path, conflict) in conflicts {
            let entry = match conflict.theirs.or(conflict.ours) {
                Some(ConflictVersion { mode, id }) => format!("{mode} {id}\t"),
                // Mode 0 removes the path.
                None => format!("0 {}\t", self.empty_tree),
            };
            entries.extend([entry.as_bytes(), path, b"\0"].concat());
        }
        git.call("update-index -z --index-info")
            .input(&entries)
            .bytes()?;

        let tree = git.call("write-tree --missing-ok").text()?;
        let commit = git.call("commit-tree --no-gpg-sign -m Merge");
        let id = commit
            .args(["-p", ours.as_str(), "-p", theirs.as_str(), &tree])
            .text()?;
        ObjectId::parse(&id).ok_or_else(|| failure("commit-tree", &id))
    }

    /// Puts the merge of each text file in the place of their version.
    fn merge_texts(
        &self,
        git: &Git,
        conflicts: &mut BTreeMap<&[u8], MergeConflict>,
        folder: &Path,
        max_bytes: u64,
    ) -> Result<()> {
        // Read the three versions of each regular file.
        let mut ids = Vec::new();
        let mut their_versions = Vec::new();
        for conflict in conflicts.values_mut() {
            if let Some(file_ids) = conflict.file_ids()
                && let Some(theirs) = &mut conflict.theirs
            {
                ids.extend(file_ids);
                their_versions.push(theirs);
            }
        }
        let contents = self.map_blobs(&ids, max_bytes, bytes_if_text)?;

        // Write the merge of each text to a numbered file.
        let mut file_names = String::new();
        let mut replaced = Vec::new();
        for (version, texts) in their_versions.into_iter().zip(contents.chunks_exact(3)) {
            if let [Some(fork), Some(ours), Some(theirs)] = texts {
                let name = replaced.len().to_string();
                let merged = merge_lines(fork, ours, theirs);
                fs::write(folder.join(&name), merged).map_err(scratch_error)?;
                file_names += &format!("{name}\n");
                replaced.push(version);
            }
        }

        // Store those files as blobs.
        let git = git.clone().in_folder(folder).with("GIT_WORK_TREE", folder);
        let call = git.call("hash-object -w --no-filters --stdin-paths");
        let new_ids = call.input(file_names.as_bytes()).text()?;
        for (version, id) in replaced.into_iter().zip(new_ids.lines()) {
            version.id = id.to_owned();
        }
        Ok(())
    }
}

/// A blob's content, unless it is binary, missing or too large.
fn bytes_if_text(blob: Blob) -> Option<Vec<u8>> {
    blob.into_bytes().filter(|bytes| !bytes.contains(&0))
}

/// Reads rows of `MODE ID STAGE`, a tab and the path.
fn parse_unmerged(listing: &[u8]) -> Option<BTreeMap<&[u8], MergeConflict>> {
    let mut conflicts: BTreeMap<&[u8], MergeConflict> = BTreeMap::new();
    for row in fields(listing) {
        let (header, path) = split_at_tab(row)?;
        let words: Vec<&str> = str::from_utf8(header).ok()?.split(' ').collect();
        let [mode, id, stage] = words[..] else {
            return None;
        };
        let version = Some(ConflictVersion {
            mode: mode.into(),
            id: id.into(),
        });
        let conflict = conflicts.entry(path).or_default();
        match stage {
            "1" => conflict.fork = version,
            "2" => conflict.ours = version,
            "3" => conflict.theirs = version,
            _ => return None,
        }
    }
    Some(conflicts)
}
