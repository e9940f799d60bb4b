//! The messages of the commits under review.

use super::config_source::ConfigSource;
use super::repo::ObjectId;
use super::scope::PinnedTrees;
use crate::code::error::Result;
use crate::code::text::Text;

/// One more than this is read, to tell that there are more.
pub const MAX_MESSAGES: usize = 100;

impl PinnedTrees {
    /// The latest messages above the base, oldest first, without those of merges.
    pub fn commit_messages(&self) -> Result<Vec<String>> {
        let Some(tip) = self.tip().filter(|&tip| Some(tip) != self.base.as_ref()) else {
            return Ok(Vec::new());
        };
        // Unlike `log`, this reads none of the user's `log.*` and `notes.*` settings.
        let words = "rev-list --topo-order --reverse --no-merges --encoding=UTF-8 \
            --format=%x00%B%x00";
        let call = self
            .repo
            .git
            .call(words)
            .arg(format!("--max-count={}", MAX_MESSAGES + 1));
        let below = self.before.iter().map(|base| format!("^{base}"));
        let output = call.arg(tip.as_str()).args(below).arg("--").bytes()?;
        let messages = output.split(|&byte| byte == 0).skip(1).step_by(2);
        let messages =
            messages.map(|bytes| Text::decode(bytes.to_vec()).as_str().trim().to_owned());
        Ok(messages.filter(|message| !message.is_empty()).collect())
    }

    /// The head commit, or the one that uncommitted work lies on.
    pub(super) fn tip(&self) -> Option<&ObjectId> {
        match &self.trusted {
            _ if self.scope.head.is_some() => Some(&self.tree),
            ConfigSource::CommitOrOwnEdit { head, .. } => Some(head),
            _ => self.base.as_ref(),
        }
    }
}
