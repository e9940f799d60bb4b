//! The requests of Gitea's REST API, which is GitHub's but for reviews.

use serde_json::{Value, json};

use crate::code::change::Side;
use crate::forge::error::{ForgeError, ForgeResult};
use crate::forge::github::client::GithubClient;
use crate::forge::github::payload::parse_comment;
use crate::forge::interface::{
    Author, Forge, InlineComment, JobState, PostDraft, Pull, PullComment, Receipt,
};
use crate::forge::rest::RestClient;
use crate::forge::wire::{items, oldest_first};

/// A client for one pull request on Gitea or Forgejo.
pub(super) struct GiteaClient {
    /// Makes the requests that are the same as GitHub's.
    common: GithubClient,
}

impl GiteaClient {
    /// Makes the client of pull request `number` in `project`.
    pub fn new(rest: RestClient, project: &str, number: u64) -> Self {
        Self {
            common: GithubClient::new(rest, project, number),
        }
    }

    /// The inline comments of one review. No request lists those of all reviews.
    fn inline_comments(&self, review: &Value) -> ForgeResult<Vec<Value>> {
        let Some(id) = review["id"].as_u64() else {
            return Ok(Vec::new());
        };
        if review["comments_count"] == 0 {
            return Ok(Vec::new());
        }
        let path = self.common.pull_path(&format!("/reviews/{id}/comments"));
        Ok(items(&self.common.rest.get(&path)?).to_vec())
    }

    fn can_be_assigned(&self, author: &Author) -> ForgeResult<bool> {
        let path = format!("{}/assignees", self.common.repo_path);
        let users = self.common.rest.get(&path)?;
        Ok(items(&users)
            .iter()
            .any(|user| user["login"] == author.name))
    }
}

impl Forge for GiteaClient {
    fn pull(&self) -> ForgeResult<Pull> {
        self.common.pull()
    }

    fn issue(&self, number: u64) -> ForgeResult<String> {
        self.common.issue(number)
    }

    fn jobs(&self, commit: &str) -> ForgeResult<Vec<(String, JobState)>> {
        self.common.statuses(commit)
    }

    fn comments(&self) -> ForgeResult<Vec<PullComment>> {
        let mut all = Vec::new();
        for review in self.common.reviews()? {
            if review["state"] != "PENDING" {
                all.extend(self.inline_comments(&review)?);
                all.push(review);
            }
        }
        all.extend(self.common.conversation()?);
        Ok(oldest_first(
            all.iter().map(|comment| parse_comment(comment, "position")),
        ))
    }

    fn account(&self) -> ForgeResult<String> {
        self.common.user()
    }

    /// Only an administrator may ask after another's permission; anyone may list who can be
    /// assigned, and that takes write access.
    fn can_write(&self, author: &Author) -> ForgeResult<bool> {
        self.common
            .can_write(author)
            .or_else(|_| self.can_be_assigned(author))
    }

    /// Gitea takes any anchor, even a wrong one. It would also publish the account's draft review.
    fn post(&self, draft: &PostDraft) -> ForgeResult<Receipt> {
        let account = self.account()?;
        for review in self.common.reviews()? {
            if review["state"] == "PENDING" && review["user"]["login"] == account {
                return Err(ForgeError::pending_draft());
            }
        }
        self.common.post_review(draft, inline_comment_json)
    }
}

/// A comment has just one line here, so it goes on the anchor's first.
fn inline_comment_json(InlineComment { anchor, body }: &InlineComment) -> Value {
    let line_key = match anchor.side {
        Side::Head => "new_position",
        Side::Base => "old_position",
    };
    json!({"path": anchor.path, "body": body, line_key: anchor.first})
}
