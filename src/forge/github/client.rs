//! The requests of GitHub's REST API.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::payload::{parse_check_run, parse_comment, parse_hunks, parse_pull, parse_status};
use crate::code::change::Side;
use crate::forge::error::{ForgeError, ForgeResult};
use crate::forge::interface::{
    Author, Forge, ForgeHunks, InlineComment, JobState, PostDraft, Pull, PullComment, Receipt,
};
use crate::forge::rest::RestClient;
use crate::forge::wire::{oldest_first, text};

/// The bytes that are escaped when an account's name is put in a path.
const ESCAPED_IN_NAMES: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
/// The account that a workflow's token posts under.
const WORKFLOW_ACCOUNT: &str = "github-actions[bot]";

/// A client for one pull request on GitHub.
pub(in crate::forge) struct GithubClient {
    pub rest: RestClient,
    /// The project's path in the API: `/repos/OWNER/NAME`.
    pub repo_path: String,
    number: u64,
}

impl GithubClient {
    /// Makes the client of pull request `number` in `project`.
    pub fn new(rest: RestClient, project: &str, number: u64) -> Self {
        Self {
            rest,
            repo_path: format!("/repos/{project}"),
            number,
        }
    }

    /// The pull request's path in the API, followed by `suffix`.
    pub fn pull_path(&self, suffix: &str) -> String {
        format!("{}/pulls/{}{suffix}", self.repo_path, self.number)
    }

    /// Every review, with those that are still drafts.
    pub fn reviews(&self) -> ForgeResult<Vec<Value>> {
        self.rest.get_all(&self.pull_path("/reviews"))
    }

    /// The comments that are not part of a review.
    pub fn conversation(&self) -> ForgeResult<Vec<Value>> {
        let path = format!("{}/issues/{}/comments", self.repo_path, self.number);
        self.rest.get_all(&path)
    }

    /// The name of the user whom the token belongs to.
    pub fn user(&self) -> ForgeResult<String> {
        Ok(text(&self.rest.get("/user")?["login"]))
    }

    /// The jobs that report on a commit through statuses.
    pub fn statuses(&self, commit: &str) -> ForgeResult<Vec<(String, JobState)>> {
        let path = format!("{}/commits/{commit}/status", self.repo_path);
        Ok(self.rest.get_all(&path)?.iter().map(parse_status).collect())
    }

    /// The jobs that report on a commit through check runs.
    fn check_runs(&self, commit: &str) -> ForgeResult<Vec<(String, JobState)>> {
        let path = format!("{}/commits/{commit}/check-runs", self.repo_path);
        Ok(self
            .rest
            .get_all(&path)?
            .iter()
            .map(parse_check_run)
            .collect())
    }

    /// Posts a review in one request. `to_json` writes each of its inline comments.
    pub fn post_review(
        &self,
        draft: &PostDraft,
        to_json: fn(&InlineComment) -> Value,
    ) -> ForgeResult<Receipt> {
        let comments: Vec<Value> = draft.inline.iter().map(to_json).collect();
        let review = json!({
            "commit_id": draft.commit,
            "event": "COMMENT",
            "body": draft.body,
            "comments": comments,
        });
        let posted = self.rest.post(&self.pull_path("/reviews"), &review)?;
        Ok(Receipt {
            url: text(&posted["html_url"]),
            inline: comments.len(),
        })
    }
}

impl Forge for GithubClient {
    fn pull(&self) -> ForgeResult<Pull> {
        Ok(parse_pull(&self.rest.get(&self.pull_path(""))?))
    }

    fn issue(&self, number: u64) -> ForgeResult<String> {
        let issue = self
            .rest
            .get(&format!("{}/issues/{number}", self.repo_path))?;
        Ok(format!(
            "{}\n\n{}",
            text(&issue["title"]),
            text(&issue["body"])
        ))
    }

    /// A project may use check runs or statuses, and its token may be allowed to see only one kind.
    fn jobs(&self, commit: &str) -> ForgeResult<Vec<(String, JobState)>> {
        match (self.check_runs(commit), self.statuses(commit)) {
            (Ok(runs), Ok(statuses)) => Ok([runs, statuses].concat()),
            (Ok(jobs), Err(_)) | (Err(_), Ok(jobs)) => Ok(jobs),
            (Err(error), Err(_)) => Err(error),
        }
    }

    fn comments(&self) -> ForgeResult<Vec<PullComment>> {
        let mut all = self.reviews()?;
        all.extend(self.rest.get_all(&self.pull_path("/comments"))?);
        all.extend(self.conversation()?);
        all.retain(|comment| comment["state"] != "PENDING");
        Ok(oldest_first(
            all.iter().map(|comment| parse_comment(comment, "line")),
        ))
    }

    fn account(&self) -> ForgeResult<String> {
        match self.user() {
            // The token of a workflow is no user.
            Err(error)
                if error.status == Some(403) && !error.to_string().contains("rate limit") =>
            {
                Ok(WORKFLOW_ACCOUNT.into())
            }
            outcome => outcome,
        }
    }

    fn can_write(&self, author: &Author) -> ForgeResult<bool> {
        let name = utf8_percent_encode(&author.name, ESCAPED_IN_NAMES);
        let path = format!("{}/collaborators/{name}/permission", self.repo_path);
        let access = self.rest.get(&path)?;
        Ok(matches!(
            access["permission"].as_str(),
            Some("write" | "maintain" | "admin" | "owner")
        ))
    }

    fn hunks(&self) -> ForgeResult<Option<ForgeHunks>> {
        let mut hunks = ForgeHunks::new();
        for file in self.rest.get_all(&self.pull_path("/files"))? {
            let patch = file["patch"].as_str().unwrap_or_default();
            hunks.insert(text(&file["filename"]), parse_hunks(patch));
        }
        Ok(Some(hunks))
    }

    fn post(&self, draft: &PostDraft) -> ForgeResult<Receipt> {
        match self.post_review(draft, inline_comment_json) {
            Err(error) if error.cause.contains("pending review") => {
                Err(ForgeError::pending_draft())
            }
            outcome => outcome,
        }
    }
}

fn inline_comment_json(InlineComment { anchor, body }: &InlineComment) -> Value {
    let side = match anchor.side {
        Side::Head => "RIGHT",
        Side::Base => "LEFT",
    };
    let mut comment = json!({"path": anchor.path, "body": body, "line": anchor.last, "side": side});
    if anchor.first < anchor.last {
        comment["start_line"] = anchor.first.into();
        comment["start_side"] = side.into();
    }
    comment
}
