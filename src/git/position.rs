//! Where the user stands in a repository, which says what "the last review" means.

use super::branches::Branches;
use super::repo::Repo;
use super::scope::PinnedTrees;
use crate::code::error::Result;

impl Repo {
    /// The branch that is checked out, even with no commit yet. `None` if `HEAD` is detached.
    pub fn current_branch(&self) -> Result<Option<String>> {
        let name = self.git.call("symbolic-ref --quiet HEAD").answer()?;
        Ok(name.map(|name| name.strip_prefix("refs/heads/").unwrap_or(&name).to_owned()))
    }

    /// Whether this is the default branch. Where that is in doubt, it is not.
    pub fn is_default_branch(&self, name: &str) -> Result<bool> {
        let branches = Branches::of(self)?;
        Ok(branches
            .default(self)
            .ok()
            .flatten()
            .is_some_and(|it| it.plain_name() == name))
    }
}

impl PinnedTrees {
    /// Whether the scope is limited to some paths.
    pub fn is_narrowed(&self) -> bool {
        !self.pathspecs.is_empty()
    }
}
