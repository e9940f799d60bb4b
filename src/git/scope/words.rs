//! What the words of a scope mean, when they are not paths.

use super::revisions::{NamedCommit, Revisions, range_ends};
use super::target::ScopeTarget;
use crate::code::change::ScopeKind;
use crate::code::error::{Error, Result};

impl Revisions<'_> {
    /// The scope that the words stand for, or `None` if they are no revisions, and may be paths.
    pub fn read_words(&self, words: &[String]) -> Result<Option<ScopeTarget>> {
        match words {
            [] => self.working().map(Some),
            [word] => self.read_word(word),
            [pushed, others @ ..] => self.read_push(pushed, others),
        }
    }

    fn read_word(&self, word: &str) -> Result<Option<ScopeTarget>> {
        match word {
            "uncommitted" => self.uncommitted_work(ScopeKind::Uncommitted).map(Some),
            "staged" => self.staged().map(Some),
            "unpushed" => self.unpushed().map(Some),
            _ => match range_ends(word) {
                Some([from, to]) => self.read_range(word, from, to),
                None => self.read_revision(word),
            },
        }
    }

    /// Reads `B ^A…`, a push of B to a remote that has each A.
    fn read_push(&self, pushed: &str, others: &[String]) -> Result<Option<ScopeTarget>> {
        let on_remote: Option<Vec<&str>> =
            others.iter().map(|word| word.strip_prefix('^')).collect();
        match on_remote {
            Some(on_remote) => self.push(pushed, &on_remote).map(Some),
            None => Ok(None),
        }
    }

    fn read_range(&self, word: &str, from: &str, to: &str) -> Result<Option<ScopeTarget>> {
        let (Some(from), Some(to)) = (self.find(from)?, self.find(to)?) else {
            return Ok(None);
        };
        if self.base.is_some() {
            return Err(
                Error::usage(format!("`{word}` already has a base"), "drop `--base`")
                    .with_tool_help("drop `base`"),
            );
        }
        if self.is_another_branch(&from, &to) {
            self.between(ScopeKind::Range, &from, to).map(Some)
        } else {
            self.latest_work(ScopeKind::Range, &from, to).map(Some)
        }
    }

    /// A branch is compared with the default branch, and any other commit with its parent, unless
    /// `--base` says otherwise.
    fn read_revision(&self, word: &str) -> Result<Option<ScopeTarget>> {
        let Some(head) = self.find(word)? else {
            return Ok(None);
        };
        let is_branch = self.branches.named(&head.name).is_some();
        let target = if is_branch && let Some(against) = self.base_or_default()? {
            self.between(ScopeKind::Branch, &against, head)?
        } else if let Some(against) = &self.base {
            self.between(ScopeKind::Range, against, head)?
        } else {
            self.one_commit(head)?
        };
        Ok(Some(target))
    }

    /// Whether `from` was named as a branch, and not as the head's own branch on a remote.
    fn is_another_branch(&self, from: &NamedCommit, head: &NamedCommit) -> bool {
        let branch = self.branches.named(&from.name);
        branch.is_some_and(|branch| !self.branches.ends_at(branch.plain_name(), &head.id))
    }

    /// The plain name of the branch that a scope's words are about.
    pub fn branch_of(&self, words: &[String]) -> Option<String> {
        let word = words.first().map_or("HEAD", String::as_str);
        let name = range_ends(word).map_or(word, |[_, to]| to);
        let branch = match name {
            "HEAD" | "uncommitted" | "staged" | "unpushed" => self.branches.current(),
            _ => self
                .branches
                .named(name)
                .or_else(|| self.branches.with_plain_name(name)),
        };
        Some(branch?.plain_name().to_owned())
    }
}
