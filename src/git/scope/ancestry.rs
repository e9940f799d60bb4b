//! Finds the commits that new work stands on.

use std::{fs, io};

use crate::code::error::Result;
use crate::git::object_id::ObjectId;
use crate::git::repo::Repo;
use crate::git::work_tree::unreadable;

impl Repo {
    /// Whether `commit` is `tip`, or in its history.
    pub(super) fn reaches(&self, tip: &ObjectId, commit: &ObjectId) -> Result<bool> {
        let call = self.git.call("merge-base --is-ancestor");
        Ok(call
            .args([commit.as_str(), tip.as_str()])
            .answer()?
            .is_some())
    }

    /// The latest commits of `head`'s history that the `known` commits have too. There are several
    /// after a merge, and then the one on `head`'s own line comes first.
    pub(super) fn shared_commits(
        &self,
        head: &ObjectId,
        known: &[ObjectId],
    ) -> Result<Vec<ObjectId>> {
        if known.is_empty() {
            return Ok(Vec::new());
        }
        let listing = self.list_above("rev-list --stdin --boundary", head, known)?;
        if listing.is_empty() {
            return Ok(vec![head.clone()]);
        }
        // Git marks with `-` each known commit that is a parent of a listed one.
        let boundary: Vec<&str> = listing
            .lines()
            .filter_map(|line| line.strip_prefix('-'))
            .collect();
        if boundary.len() < 2 {
            return Ok(boundary.into_iter().filter_map(ObjectId::parse).collect());
        }
        let latest = self
            .git
            .call("merge-base --independent")
            .args(boundary)
            .text()?;
        let mut shared: Vec<ObjectId> = latest.lines().filter_map(ObjectId::parse).collect();
        let own_line_start = self.own_line_start(head, known)?;
        shared.sort_by_key(|commit| Some(commit) != own_line_start.as_ref());
        Ok(shared)
    }

    /// The first commit that the `known` commits have, going from `head` by first parents.
    pub(super) fn own_line_start(
        &self,
        head: &ObjectId,
        known: &[ObjectId],
    ) -> Result<Option<ObjectId>> {
        let listing = self.list_above("rev-list --stdin --first-parent --parents", head, known)?;
        // Each line is a commit and then its parents.
        let oldest = listing.lines().last().unwrap_or_default();
        Ok(oldest.split(' ').nth(1).and_then(ObjectId::parse))
    }

    /// The commits that are being merged into `HEAD`, while a merge waits to be concluded.
    pub(super) fn merge_heads(&self) -> Result<Vec<ObjectId>> {
        // As a revision, `MERGE_HEAD` would name only the first of them.
        match fs::read_to_string(self.git_dir().join("MERGE_HEAD")) {
            Ok(text) => Ok(text.lines().filter_map(ObjectId::parse).collect()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
            Err(error) => Err(unreadable("MERGE_HEAD", error)),
        }
    }

    /// Runs a `rev-list` of the commits that `head` has and the `known` commits lack.
    fn list_above(&self, words: &str, head: &ObjectId, known: &[ObjectId]) -> Result<String> {
        let input: String = known.iter().map(|commit| format!("^{commit}\n")).collect();
        self.git
            .call(words)
            .args([head.as_str(), "--"])
            .input(input.as_bytes())
            .text()
    }
}
