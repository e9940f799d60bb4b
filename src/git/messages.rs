//! The messages of the commits under review.

use super::object_id::ObjectId;
use super::pinned::PinnedTrees;
use crate::code::error::Result;
use crate::code::text::Text;

/// How many messages a model is shown. One more is read, to tell that there are more.
pub const MAX_MESSAGES: usize = 100;

impl PinnedTrees {
    /// The latest messages above the base, oldest first, without those of merges.
    pub fn commit_messages(&self) -> Result<Vec<String>> {
        let tip = match self.latest_commit() {
            Some(tip) if Some(tip) != self.base.as_ref() => tip,
            _ => return Ok(Vec::new()),
        };
        // Unlike `log`, this reads none of the user's `log.*` and `notes.*` settings.
        let words = "rev-list --topo-order --reverse --no-merges --encoding=UTF-8 \
            --format=%x00%B%x00";
        let output = self
            .repo
            .git
            .call(words)
            .arg(format!("--max-count={}", MAX_MESSAGES + 1))
            .arg(tip.as_str())
            .args(self.merged_base.as_ref().map(ObjectId::excluded))
            .arg("--")
            .bytes()?;

        // Each message stands between two NULs, so every second part is one.
        let mut messages = Vec::new();
        for bytes in output.split(|&byte| byte == 0).skip(1).step_by(2) {
            let text = Text::decode(bytes.to_vec());
            let message = text.as_str().trim();
            if !message.is_empty() {
                messages.push(message.to_owned());
            }
        }
        Ok(messages)
    }
}
