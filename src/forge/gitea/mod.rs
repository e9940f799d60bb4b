//! Gitea and Forgejo, whose API is GitHub's but for reviews.

use serde_json::{Value, json};

use super::draft::{InlineComment, PostDraft};
use super::github::{Github, comment_of, in_order};
use super::refusal::ForgeError;
use super::{Author, Forge, ForgeResult, JobState, Pull, PullComment, Receipt, text};
use crate::code::change::Side;

pub(super) struct Gitea(pub Github);

impl Gitea {
    fn reviews(&self) -> ForgeResult<Vec<Value>> {
        self.0.rest.all(&self.0.pull_path("/reviews"))
    }
}

impl Forge for Gitea {
    fn pull(&self) -> ForgeResult<Pull> {
        self.0.pull()
    }

    fn issue(&self, number: u64) -> ForgeResult<String> {
        self.0.issue(number)
    }

    fn jobs(&self, commit: &str) -> ForgeResult<Vec<(String, JobState)>> {
        self.0.statuses(commit)
    }

    fn comments(&self) -> ForgeResult<Vec<PullComment>> {
        let mut all = Vec::new();
        for review in self
            .reviews()?
            .into_iter()
            .filter(|review| review["state"] != "PENDING")
        {
            if let Some(id) = review["id"]
                .as_u64()
                .filter(|_| review["comments_count"] != 0)
            {
                let inline = self
                    .0
                    .rest
                    .get(&self.0.pull_path(&format!("/reviews/{id}/comments")))?;
                all.extend(inline.as_array().cloned().unwrap_or_default());
            }
            all.push(review);
        }
        all.extend(self.0.conversation()?);
        Ok(in_order(all.iter().map(|it| comment_of(it, "position"))))
    }

    fn account(&self) -> ForgeResult<String> {
        self.0.rest.get("/user").map(|user| text(&user["login"]))
    }

    /// Only an administrator may ask after another's permission; anyone may list who can be
    /// assigned, and that takes write access.
    fn can_write(&self, author: &Author) -> ForgeResult<bool> {
        self.0.can_write(author).or_else(|_| {
            let writers = self.0.rest.get(&format!("{}/assignees", self.0.repo))?;
            Ok(writers
                .as_array()
                .into_iter()
                .flatten()
                .any(|user| user["login"] == author.name))
        })
    }

    /// It takes any anchor, even a wrong one, and a comment has just one line.
    fn post(&self, draft: &PostDraft) -> ForgeResult<Receipt> {
        let account = self.account()?;
        if self
            .reviews()?
            .iter()
            .any(|review| review["state"] == "PENDING" && review["user"]["login"] == account)
        {
            return Err(ForgeError::pending_draft());
        }
        let comment = |InlineComment { anchor, body }: &InlineComment| {
            let position = if anchor.side == Side::Head {
                "new_position"
            } else {
                "old_position"
            };
            json!({"path": anchor.path, "body": body, position: anchor.first})
        };
        let comments: Vec<Value> = draft.inline.iter().map(comment).collect();
        let review = json!({"commit_id": draft.commit, "event": "COMMENT", "body": draft.body, "comments": comments});
        self.0
            .rest
            .post(&self.0.pull_path("/reviews"), &review)
            .map(|review| Receipt {
                url: text(&review["html_url"]),
                inline: comments.len(),
            })
    }
}
