//! The branch of a pull request's tree. Its reflog holds the token of the setup that made it.

use std::collections::HashSet;

use jiff::civil::Date;

use super::Worktrees;
use super::package::WorktreeCommits;
use crate::code::error::Result;

impl Worktrees {
    /// `pr-N` or, if that is taken, `pr-N-DATE-I`.
    pub fn free_branch(&self, number: u64, today: Date) -> Result<String> {
        // `pr-1/x` blocks `pr-1`, and so does `PR-1` on some file systems.
        let list = self
            .git
            .call("for-each-ref --format=%(refname:lstrip=2) refs/heads refs/tags");
        let names = list.line()?.to_lowercase();
        let taken: HashSet<&str> = names
            .lines()
            .filter_map(|it| it.split('/').next())
            .collect();
        let (mut name, mut count) = (format!("pr-{number}"), 0);
        while taken.contains(name.as_str()) {
            count += 1;
            name = format!("pr-{number}-{today}-{count}");
        }
        Ok(name)
    }

    /// Fails if the branch exists.
    pub fn create_branch(&self, name: &str, ends: &WorktreeCommits, token: &str) -> Result<()> {
        let create = self
            .git
            .call("update-ref --no-deref --create-reflog -m")
            .arg(reason(token));
        create
            .args([&full_name(name), ends.head()?.as_str(), ""])
            .bytes()
            .map(drop)
    }

    /// Deletes the branch if it is as `token`'s setup left it. Otherwise says why it stays.
    pub fn delete_branch(
        &self,
        name: &str,
        ends: &WorktreeCommits,
        token: &str,
    ) -> Result<Option<&str>> {
        let (name, head) = (full_name(name), ends.head()?);
        let Some(tip) = self
            .git
            .call("rev-parse --verify --quiet")
            .arg(&name)
            .answer()?
        else {
            return Ok(None);
        };
        let log = self
            .git
            .call("log --walk-reflogs --format=%gs")
            .args([&name, "--"])
            .line()?;
        let trees = self.git.call("worktree list --porcelain").line()?;
        Ok(if !log.lines().any(|line| line == reason(token)) {
            Some("nothing shows that Proofmark made it")
        } else if tip != head.as_str() {
            Some("it has moved")
        } else if trees
            .lines()
            .any(|line| line.strip_prefix("branch ") == Some(&name))
        {
            Some("another worktree has it checked out")
        } else {
            self.git
                .call("update-ref --no-deref -d")
                .args([&name, head.as_str()])
                .bytes()?;
            None
        })
    }
}

pub(super) fn full_name(branch: &str) -> String {
    format!("refs/heads/{branch}")
}

fn reason(token: &str) -> String {
    format!("proofmark worktree {token}")
}
