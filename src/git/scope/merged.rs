//! Merges commits in a scratch folder, to give a change that holds a merge one state to start from.
//!
//! What either side brought is then part of the base, and what was written while resolving a
//! conflict is not. `git merge-tree` is not used, as it runs merge drivers and needs a later git.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use imara_diff::{Algorithm, Diff, Hunk, InternedInput};

use crate::code::error::Result;
use crate::git::command::{Git, failure, fields};
use crate::git::repo::{ObjectId, Repo, scratch_error};

/// With these, the same commits always give the same merge.
const IDENTITY: &[(&str, &str)] = &[
    ("GIT_AUTHOR_NAME", "Proofmark"),
    ("GIT_AUTHOR_EMAIL", "proofmark@invalid"),
    ("GIT_AUTHOR_DATE", "2000-01-01T00:00:00Z"),
    ("GIT_COMMITTER_NAME", "Proofmark"),
    ("GIT_COMMITTER_EMAIL", "proofmark@invalid"),
    ("GIT_COMMITTER_DATE", "2000-01-01T00:00:00Z"),
];

/// One side's version of a file that both sides changed.
struct Stage {
    mode: String,
    id: String,
}

/// The versions of one path: the merge base's, ours and theirs.
type Stages = [Option<Stage>; 3];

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

    fn merge(
        &self,
        ours: &ObjectId,
        theirs: &ObjectId,
        folder: &Path,
        max_bytes: u64,
    ) -> Result<ObjectId> {
        let index = folder.join(format!("index-{theirs}"));
        let mut git = self.unfiltered_git()?.with("GIT_INDEX_FILE", index);
        for (name, value) in IDENTITY {
            git = git.with(name, value);
        }

        // Git settles each file that only one side changed.
        let fork = self
            .merge_base(ours, theirs)?
            .unwrap_or_else(|| self.empty_tree.clone());
        let trees = [&fork, ours, theirs].map(ObjectId::as_str);
        git.call("read-tree -i -m --aggressive --no-recurse-submodules")
            .args(trees)
            .bytes()?;
        let listing = git.call("ls-files -z --unmerged").bytes()?;
        let mut unmerged = parse_unmerged(&listing)
            .ok_or_else(|| failure("ls-files", "its output is not a listing"))?;

        self.merge_texts(&git, &mut unmerged, folder, max_bytes)?;
        let mut entries = Vec::new();
        for (path, [_, ours, theirs]) in unmerged {
            let entry = match theirs.or(ours) {
                Some(Stage { mode, id }) => format!("{mode} {id}\t"),
                // Mode 0 removes the path.
                None => format!("0 {}\t", self.empty_tree),
            };
            entries.extend([entry.as_bytes(), path, b"\0"].concat());
        }
        git.call("update-index -z --index-info")
            .input(&entries)
            .bytes()?;

        let tree = git.call("write-tree --missing-ok").line()?;
        let commit = git.call("commit-tree --no-gpg-sign -m Merge");
        let id = commit
            .args(["-p", ours.as_str(), "-p", theirs.as_str(), &tree])
            .line()?;
        ObjectId::parse(&id).ok_or_else(|| failure("commit-tree", &id))
    }

    /// Puts the merge of each text file in the place of their version.
    fn merge_texts(
        &self,
        git: &Git,
        unmerged: &mut BTreeMap<&[u8], Stages>,
        folder: &Path,
        max_bytes: u64,
    ) -> Result<()> {
        let is_file = |stage: &Option<Stage>| {
            stage
                .as_ref()
                .is_some_and(|stage| stage.mode.starts_with("100"))
        };
        let files: Vec<&mut Stages> = unmerged
            .values_mut()
            .filter(|stages| stages.iter().all(is_file))
            .collect();
        let ids: Vec<String> = files
            .iter()
            .flat_map(|it| it.iter().flatten())
            .map(|it| it.id.clone())
            .collect();
        let mut blobs = Vec::new();
        self.each_blob(&ids, max_bytes, |blob| {
            blobs.push(blob.into_bytes().filter(|bytes| !bytes.contains(&0)));
            Ok(())
        })?;

        let mut names = String::new();
        let mut replaced = Vec::new();
        for (stages, versions) in files.into_iter().zip(blobs.chunks_exact(3)) {
            if let [Some(fork), Some(ours), Some(theirs)] = versions
                && let [_, _, Some(stage)] = stages
            {
                let name = replaced.len().to_string();
                let text = merge_lines(fork, ours, theirs);
                fs::write(folder.join(&name), text).map_err(scratch_error)?;
                names += &format!("{name}\n");
                replaced.push(stage);
            }
        }
        let git = git.clone().in_folder(folder).with("GIT_WORK_TREE", folder);
        let call = git.call("hash-object -w --no-filters --stdin-paths");
        for (stage, id) in replaced
            .into_iter()
            .zip(call.input(names.as_bytes()).line()?.lines())
        {
            id.clone_into(&mut stage.id);
        }
        Ok(())
    }
}

/// Reads rows of `MODE ID STAGE`, a tab and the path.
fn parse_unmerged(listing: &[u8]) -> Option<BTreeMap<&[u8], Stages>> {
    let mut unmerged: BTreeMap<&[u8], Stages> = BTreeMap::new();
    for row in fields(listing) {
        let (header, path) = row.split_at(memchr::memchr(b'\t', row)?);
        let words: Vec<&str> = str::from_utf8(header).ok()?.split(' ').collect();
        let [mode, id, number] = words[..] else {
            return None;
        };
        let index = ["1", "2", "3"].iter().position(|it| *it == number)?;
        unmerged.entry(&path[1..]).or_default()[index] = Some(Stage {
            mode: mode.into(),
            id: id.into(),
        });
    }
    Some(unmerged)
}

/// `fork` with all of their edits, and those of ours that collide with none of theirs.
fn merge_lines(fork: &[u8], ours: &[u8], theirs: &[u8]) -> Vec<u8> {
    let (our_lines, their_lines) = (lines(ours), lines(theirs));
    let their_hunks = hunks(fork, theirs);
    let mut edits: Vec<(Hunk, &[&[u8]])> = Vec::new();
    for hunk in hunks(fork, ours) {
        let (start, end) = (hunk.before.start, hunk.before.end);
        let next =
            their_hunks.partition_point(|it| it.before.start < start && it.before.end <= start);
        let collides = |it: &Hunk| it.before.start < end || it.before.start == start;
        if !their_hunks.get(next).is_some_and(collides) {
            edits.push((hunk, &our_lines));
        }
    }
    edits.extend(their_hunks.into_iter().map(|hunk| (hunk, &their_lines[..])));
    edits.sort_by_key(|(hunk, _)| hunk.before.start);

    let fork_lines = lines(fork);
    let mut merged: Vec<&[u8]> = Vec::new();
    let mut copied = 0;
    for (Hunk { before, after }, side) in edits {
        merged.extend(&fork_lines[copied..before.start as usize]);
        merged.extend(&side[after.start as usize..after.end as usize]);
        copied = before.end as usize;
    }
    merged.extend(&fork_lines[copied..]);
    merged.concat()
}

fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split_inclusive(|&byte| byte == b'\n').collect()
}

fn hunks(before: &[u8], after: &[u8]) -> Vec<Hunk> {
    let input = InternedInput::new(before, after);
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_lines(&input);
    diff.hunks().collect()
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn both_sides_edits_are_kept_and_theirs_win_a_conflict() {
        let merged = merge_lines(
            b"a\nb\nc\nd\ne\n",
            b"A\nb\nours\nd\ne\n",
            b"a\nb\ntheirs\nd\n",
        );
        assert_eq!(merged, b"A\nb\ntheirs\nd\n");
    }

    #[test]
    fn a_merge_with_an_unchanged_or_equal_side_is_the_other_side() {
        let mut texts = vec![String::new()];
        for index in 0..13 {
            for line in ["a\n", "b\n", "c"] {
                texts.push(format!("{}{line}", texts[index]));
            }
        }
        for fork in texts.iter().map(String::as_bytes) {
            for side in texts.iter().map(String::as_bytes) {
                assert_eq!(merge_lines(fork, side, fork), side);
                assert_eq!(merge_lines(fork, fork, side), side);
                assert_eq!(merge_lines(fork, side, side), side);
                for other in &texts {
                    // Edits that overlapped would make it panic.
                    merge_lines(fork, side, other.as_bytes());
                }
            }
        }
    }
}
