//! The branch of a pull request's tree. Its reflog holds the token of the setup that made it.

use std::collections::HashSet;

use jiff::civil::Date;

use super::commits::WorktreeCommits;
use super::trees::{Worktrees, branch_ref};
use crate::code::error::Result;

impl Worktrees {
    /// A name for a new branch: `pr-N` or, if that is taken, `pr-N-DATE-I`.
    pub fn free_branch(&self, number: u64, today: Date) -> Result<String> {
        // `pr-1/x` blocks `pr-1`, and so does `PR-1` on some file systems.
        let list = self
            .git
            .call("for-each-ref --format=%(refname:lstrip=2) refs/heads refs/tags");
        let names = list.text()?.to_lowercase();
        let taken: HashSet<&str> = names
            .lines()
            .filter_map(|name| name.split('/').next())
            .collect();
        let mut name = format!("pr-{number}");
        let mut count = 0;
        while taken.contains(name.as_str()) {
            count += 1;
            name = format!("pr-{number}-{today}-{count}");
        }
        Ok(name)
    }

    /// Makes a branch at the head, marked with `token`. Fails if the branch exists.
    pub fn create_branch(&self, name: &str, commits: &WorktreeCommits, token: &str) -> Result<()> {
        // The empty old value means that there must be none.
        self.git
            .call("update-ref --no-deref --create-reflog -m")
            .arg(reflog_message(token))
            .args([&branch_ref(name), commits.head()?.as_str(), ""])
            .bytes()?;
        Ok(())
    }

    /// Deletes the branch if it is as `token`'s setup left it. Otherwise says why it stays.
    pub fn delete_branch(
        &self,
        name: &str,
        commits: &WorktreeCommits,
        token: &str,
    ) -> Result<Option<&str>> {
        let branch = branch_ref(name);
        let head = commits.head()?;
        let Some(tip) = self
            .git
            .call("rev-parse --verify --quiet")
            .arg(&branch)
            .answer()?
        else {
            return Ok(None);
        };
        let reflog = self
            .git
            .call("log --walk-reflogs --format=%gs")
            .args([&branch, "--"])
            .text()?;
        let trees = self.git.call("worktree list --porcelain").text()?;

        if !reflog.lines().any(|line| line == reflog_message(token)) {
            return Ok(Some("nothing shows that Proofmark made it"));
        }
        if tip != head.as_str() {
            return Ok(Some("it has moved"));
        }
        if trees
            .lines()
            .any(|line| line.strip_prefix("branch ") == Some(&branch))
        {
            return Ok(Some("another worktree has it checked out"));
        }
        // Given the old value, git refuses if the branch has moved in the meantime.
        self.git
            .call("update-ref --no-deref -d")
            .args([&branch, head.as_str()])
            .bytes()?;
        Ok(None)
    }
}

fn reflog_message(token: &str) -> String {
    format!("proofmark worktree {token}")
}
