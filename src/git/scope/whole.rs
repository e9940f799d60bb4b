//! The whole work tree round a scope that pins only some of its paths.

use super::resolved::ResolvedScope;
use super::target::{ScopeHead, ScopeTarget};
use crate::code::error::{Error, Result};
use crate::git::config_source::ConfigSource;
use crate::git::pinned::PinnedTrees;
use crate::git::snapshot::WorkSelection;

impl PinnedTrees {
    /// A second snapshot, of every path, taken when first asked for. It is kept apart from the
    /// first, so that no seat is shown uncommitted work that the user did not name.
    pub fn whole_work_tree(&self) -> Result<&Self> {
        if self.repo.common_dir.is_none() {
            return Err(Error::usage(
                "it is in no repository",
                "review it in its repository",
            ));
        }
        let whole = self.whole.get_or_init(|| {
            self.pin_whole()
                .map(Box::new)
                .map_err(|error| error.to_string())
        });
        whole
            .as_deref()
            .map_err(|cause| Error::usage(cause, "review `uncommitted` to learn more"))
    }

    fn pin_whole(&self) -> Result<Self> {
        let target = ScopeTarget {
            kind: self.scope.kind,
            label: self.scope.label.clone(),
            base: None,
            head: ScopeHead::WorkTree,
            config_source: ConfigSource::Nowhere,
            increment: None,
        };
        let selection = WorkSelection {
            pathspecs: Vec::new(),
            ..self.selection.clone()
        };
        let resolved = ResolvedScope {
            repo: self.repo.reopened()?,
            target,
            branch: None,
            selection,
        };
        resolved.pin(self.limits)
    }
}
