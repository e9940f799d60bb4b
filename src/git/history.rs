//! What a push sends besides the final state: each commit's message and its versions of files.
//!
//! Here "the base" is what has been sent already: `PinnedTrees::already_sent`.
//!
//! The number of git processes does not depend on the number of commits.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufReader};
use std::path::Path;

use super::command::{failure, fields};
use super::listing::paths_in;
use super::object_id::ObjectId;
use super::objects::TakeContent;
use super::pinned::PinnedTrees;
use super::repo::Repo;
use super::work_tree::{os_path, unreadable};
use crate::code::change::FileMode;
use crate::code::error::Result;
use crate::code::text::path_from_bytes;

/// A commit above the base, or an annotated tag.
#[derive(Debug)]
pub struct PushedCommit {
    pub id: String,
    pub message: String,
}

/// A version of a file, and the first commit that has it.
#[derive(Debug, PartialEq, Eq)]
pub struct CommittedVersion {
    pub commit: String,
    pub path: String,
    /// The id of its content.
    pub blob: String,
}

impl PinnedTrees {
    /// Every commit above the base, oldest first, merges included.
    pub fn commits(&self) -> Result<Vec<PushedCommit>> {
        let base = self.already_sent.as_ref();
        let tip = match self.latest_commit() {
            Some(tip) if Some(tip) != base => tip,
            _ => return Ok(Vec::new()),
        };
        let output = self
            .repo
            .git
            .call("rev-list --topo-order --reverse --encoding=UTF-8 --format=%x00%H%x00%B%x00")
            .arg(tip.as_str())
            .args(base.map(ObjectId::excluded))
            .arg("--")
            .bytes()?;
        let output = String::from_utf8_lossy(&output);
        let parts: Vec<&str> = output.split('\0').collect();
        let mut commits = Vec::new();
        for &[_heading, id, message] in parts.as_chunks().0 {
            commits.push(PushedCommit {
                id: id.to_owned(),
                message: message.to_owned(),
            });
        }
        Ok(commits)
    }

    /// The annotated tag that is being pushed, under its own id.
    pub fn tag(&self) -> Result<Option<PushedCommit>> {
        let Some(id) = &self.tag else { return Ok(None) };
        let text = self.repo.git.call("cat-file tag").arg(id.as_str()).text()?;
        let (_headers, message) = text.split_once("\n\n").unwrap_or_default();
        Ok(Some(PushedCommit {
            id: id.to_string(),
            message: message.to_owned(),
        }))
    }

    /// The versions of regular files that `commits` write and that the change may not show.
    pub fn superseded_versions(&self, commits: &[PushedCommit]) -> Result<Vec<CommittedVersion>> {
        // If the diff starts where the push does, it shows the head's version of each file.
        let shows_the_head = self.already_sent == self.merged_base;
        let is_only_the_head = shows_the_head && commits.len() == 1 && self.head_is_commit();
        if commits.is_empty() || is_only_the_head {
            return Ok(Vec::new());
        }
        let written = self.versions_written_by(commits)?;
        let paths: Vec<&str> = written
            .iter()
            .map(|version| version.path.as_str())
            .collect();
        let at_head = self.ids_at_head(&paths)?;

        let mut seen = HashSet::new();
        let mut superseded = Vec::new();
        for (version, head_blob) in written.into_iter().zip(at_head) {
            if shows_the_head && version.blob == head_blob {
                continue;
            }
            let is_first = seen.insert((version.path.clone(), version.blob.clone()));
            if is_first {
                superseded.push(version);
            }
        }
        Ok(superseded)
    }

    fn versions_written_by(&self, commits: &[PushedCommit]) -> Result<Vec<CommittedVersion>> {
        let ids: String = commits
            .iter()
            .flat_map(|commit| [commit.id.as_str(), "\n"])
            .collect();
        // With `-c`, a merge lists only the files that it has from none of its parents.
        let words = "diff-tree --stdin -r -z -c --root --raw --no-abbrev --no-renames --";
        let call = self.repo.git.call(words).args(self.pathspecs());
        let output = call.input(ids.as_bytes()).bytes()?;
        parse_written(&output)
            .ok_or_else(|| failure("diff-tree", "its output is not in the raw format"))
    }

    /// Streams these files as the head has them, even those too large for a snapshot.
    pub fn stream_at_head(&self, paths: &[&str], take: TakeContent) -> Result<()> {
        if paths.is_empty() {
            return Ok(());
        }
        let missing = self.stream_blobs(&self.ids_at_head(paths)?, take)?;
        for index in missing {
            let path = paths[index];
            if self.held_back.iter().any(|version| version.path == path) {
                let file = self.repo.work_tree()?.join(os_path(path));
                stream_file(&file, index, take).map_err(|error| unreadable(path, error))?;
            }
        }
        Ok(())
    }

    /// Streams those of these files that the base has.
    pub fn stream_at_base(&self, paths: &[&str], take: TakeContent) -> Result<()> {
        let Some(base) = &self.already_sent else {
            return Ok(());
        };
        let names: Vec<String> = paths.iter().map(|path| format!("{base}:{path}")).collect();
        self.stream_blobs(&names, take)?;
        Ok(())
    }

    /// The path of every file of the base.
    pub fn paths_at_base(&self) -> Result<Vec<String>> {
        match &self.already_sent {
            Some(base) => self.repo.tree_paths(base),
            None => Ok(Vec::new()),
        }
    }

    /// Streams each named blob, whatever its size. Returns the indexes of those that are missing.
    pub fn stream_blobs(&self, names: &[String], take: TakeContent) -> Result<Vec<usize>> {
        self.repo.stream_blobs(names, take)
    }
}

impl Repo {
    /// The paths that the commits from `base` to `tip` touch, even where a later one undoes that.
    pub fn paths_touched(&self, base: &ObjectId, tip: &ObjectId) -> Result<HashSet<String>> {
        let call = self.git.call("rev-list");
        let ids = call.args([tip.as_str(), &base.excluded(), "--"]).bytes()?;
        let words = "diff-tree --stdin -r -z -c --no-commit-id --name-only --no-renames";
        let listing = self.git.call(words).input(&ids).bytes()?;
        Ok(paths_in(&listing).collect())
    }
}

fn stream_file(path: &Path, index: usize, take: TakeContent) -> io::Result<()> {
    let file = File::open(path)?;
    take(index, file.metadata()?.len(), &mut BufReader::new(file))
}

/// Reads each commit's id, then for each of its files `:MODES IDS STATUS` and the path. There is a
/// colon for each parent, and the commit's own mode and id come after those of its parents.
fn parse_written(output: &[u8]) -> Option<Vec<CommittedVersion>> {
    let mut written = Vec::new();
    let mut commit = "";
    let mut fields = fields(output);
    while let Some(field) = fields.next() {
        let field = str::from_utf8(field).ok()?;
        let parents = field.bytes().take_while(|&byte| byte == b':').count();
        if parents == 0 {
            commit = field;
            continue;
        }
        let words: Vec<&str> = field[parents..].split(' ').collect();
        let mode = FileMode::from_octal(words.get(parents)?);
        let blob = words.get(2 * parents + 1)?;
        let path = path_from_bytes(fields.next()?);
        if matches!(mode, Some(FileMode::File | FileMode::Executable)) {
            written.push(CommittedVersion {
                commit: commit.to_owned(),
                path,
                blob: (*blob).to_owned(),
            });
        }
    }
    Some(written)
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn a_merge_and_an_ordinary_commit_give_their_own_blobs() {
        let output = "c1\0:000000 100644 0 b1 A\0:odd name\0:100644 000000 b0 0 D\0gone\0\
            c2\0::100644 100644 100755 b1 b2 b3 MM\0both\0:000000 120000 0 b4 A\0link\0";
        let written = parse_written(output.as_bytes()).unwrap();
        let rows: Vec<_> = written
            .iter()
            .map(|version| [&*version.commit, &*version.path, &*version.blob])
            .collect();
        assert_eq!(rows, [["c1", ":odd name", "b1"], ["c2", "both", "b3"]]);
        assert_eq!(parse_written(b"c1\0:100644\0"), None);
    }
}
