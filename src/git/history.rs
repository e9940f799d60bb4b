//! What a push sends besides the final state: each commit's message and its versions of files.
//!
//! Here "the base" is what has been sent already: `Pinned::sent`.
//!
//! The number of git processes does not depend on the number of commits.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};

use super::command::{failure, fields};
use super::repo::{ObjectId, Repo};
use super::scope::PinnedTrees;
use crate::code::change::FileMode;
use crate::code::error::{Error, Result};
use crate::code::text::{path_from_bytes, path_to_bytes};
use crate::process::platform;

/// A commit above the base.
#[derive(Debug)]
pub struct Commit {
    pub id: String,
    pub message: String,
}

/// A version of a file, and the first commit that has it.
#[derive(Debug, PartialEq, Eq)]
pub struct CommittedVersion {
    pub commit: String,
    pub path: String,
    pub blob: String,
}

/// Takes the index of what was asked for, its size in bytes, and its content. It need not read all.
pub type TakeContent<'a> = &'a mut dyn FnMut(usize, u64, &mut dyn BufRead) -> io::Result<()>;

impl PinnedTrees {
    /// Every commit above the base, oldest first, merges included.
    pub fn commits(&self) -> Result<Vec<Commit>> {
        let Some(tip) = self.tip().filter(|&tip| Some(tip) != self.sent.as_ref()) else {
            return Ok(Vec::new());
        };
        let words = "rev-list --topo-order --reverse --encoding=UTF-8 --format=%x00%H%x00%B%x00";
        let below = self.sent.iter().map(|base| format!("^{base}"));
        let output = self
            .repo
            .git
            .call(words)
            .arg(tip.as_str())
            .args(below)
            .arg("--")
            .bytes()?;
        let output = String::from_utf8_lossy(&output);
        let parts: Vec<&str> = output.split('\0').collect();
        let commit = |parts: &[&str]| Commit {
            id: parts[1].into(),
            message: parts[2].into(),
        };
        Ok(parts.chunks_exact(3).map(commit).collect())
    }

    /// The annotated tag that is being pushed, under its own id.
    pub fn tag(&self) -> Result<Option<Commit>> {
        let Some(id) = &self.tag else { return Ok(None) };
        let text = self.repo.git.call("cat-file tag").arg(id.as_str()).line()?;
        let (_, message) = text.split_once("\n\n").unwrap_or_default();
        Ok(Some(Commit {
            id: id.to_string(),
            message: message.to_owned(),
        }))
    }

    /// The versions of regular files that `commits` write and that the change may not show.
    pub fn superseded_versions(&self, commits: &[Commit]) -> Result<Vec<CommittedVersion>> {
        let shows_the_head = self.sent == self.before;
        let is_only_the_head = shows_the_head && commits.len() == 1 && self.scope.head.is_some();
        if commits.is_empty() || is_only_the_head {
            return Ok(Vec::new());
        }
        let ids: String = commits
            .iter()
            .flat_map(|commit| [commit.id.as_str(), "\n"])
            .collect();
        // With `-c`, a merge lists only the files that it has from none of its parents.
        let words = "diff-tree --stdin -r -z -c --root --raw --no-abbrev --no-renames --";
        let output = self
            .repo
            .git
            .call(words)
            .args(&self.pathspecs)
            .input(ids.as_bytes())
            .bytes()?;
        let written = parse_written(&output)
            .ok_or_else(|| failure("diff-tree", "its output is not in the raw format"))?;

        let paths: Vec<&str> = written.iter().map(|it| it.path.as_str()).collect();
        let at_head = self.ids(&paths)?;
        let mut seen = HashSet::new();
        let mut superseded = Vec::new();
        for (version, head_blob) in written.into_iter().zip(at_head) {
            let is_shown = shows_the_head && version.blob == head_blob;
            if !is_shown && seen.insert((version.path.clone(), version.blob.clone())) {
                superseded.push(version);
            }
        }
        Ok(superseded)
    }

    /// Streams these files as the head has them, even those too large for a snapshot.
    pub fn stream_at_head(&self, paths: &[&str], take: TakeContent) -> Result<()> {
        if paths.is_empty() {
            return Ok(());
        }
        for index in self.stream_blobs(&self.ids(paths)?, take)? {
            if self
                .held_back
                .iter()
                .any(|version| version.path == paths[index])
            {
                let path = platform::path_of(&path_to_bytes(paths[index]));
                let read = File::open(self.repo.work_tree()?.join(path)).and_then(|file| {
                    take(index, file.metadata()?.len(), &mut BufReader::new(file))
                });
                read.map_err(|error| {
                    let cause = format!("cannot read {}: {error}", paths[index]);
                    Error::usage(cause, "check its permissions")
                })?;
            }
        }
        Ok(())
    }

    /// Streams those of these files that the base has.
    pub fn stream_at_base(&self, paths: &[&str], take: TakeContent) -> Result<()> {
        let Some(base) = &self.sent else {
            return Ok(());
        };
        let names: Vec<String> = paths.iter().map(|path| format!("{base}:{path}")).collect();
        self.stream_blobs(&names, take).map(drop)
    }

    /// The path of every file of the base.
    pub fn paths_at_base(&self) -> Result<Vec<String>> {
        let Some(base) = &self.sent else {
            return Ok(Vec::new());
        };
        Ok(self
            .repo
            .rows(base)?
            .into_iter()
            .map(|(path, ..)| path)
            .collect())
    }

    /// Streams each named blob, whatever its size. Returns the indexes of those that are missing.
    pub fn stream_blobs(&self, names: &[String], take: TakeContent) -> Result<Vec<usize>> {
        let mut missing = Vec::new();
        if names.is_empty() {
            return Ok(missing);
        }
        // The protocol is one name a line, so a name with a line end in it cannot be asked for.
        let lines = names
            .iter()
            .flat_map(|it| [if it.contains('\n') { "" } else { it }, "\n"]);
        let input: String = lines.collect();
        let call = self
            .repo
            .git
            .call("cat-file --batch=%(objectsize) --buffer");
        call.input(input.as_bytes()).stream(|output| {
            for index in 0..names.len() {
                let mut header = String::new();
                if output.read_line(&mut header)? == 0 {
                    return Err(io::ErrorKind::UnexpectedEof.into());
                }
                let Ok(size) = header.trim_end().parse::<u64>() else {
                    missing.push(index);
                    continue;
                };
                let mut content = Read::take(&mut *output, size);
                take(index, size, &mut content)?;
                io::copy(&mut content, &mut io::sink())?;
                output.read_exact(&mut [0])?;
            }
            Ok(())
        })?;
        Ok(missing)
    }
}

impl Repo {
    /// The paths that the commits from `base` to `tip` touch, even where a later one undoes that.
    pub fn paths_touched(&self, base: &ObjectId, tip: &ObjectId) -> Result<HashSet<String>> {
        let call = self
            .git
            .call("rev-list")
            .arg(tip.as_str())
            .arg(format!("^{base}"));
        let ids = call.arg("--").bytes()?;
        let words = "diff-tree --stdin -r -z -c --no-commit-id --name-only --no-renames";
        Ok(fields(&self.git.call(words).input(&ids).bytes()?)
            .map(path_from_bytes)
            .collect())
    }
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
            .map(|it| [&*it.commit, &*it.path, &*it.blob])
            .collect();
        assert_eq!(rows, [["c1", ":odd name", "b1"], ["c2", "both", "b3"]]);
        assert_eq!(parse_written(b"c1\0:100644\0"), None);
    }
}
