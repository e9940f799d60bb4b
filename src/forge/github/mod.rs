//! GitHub, and Enterprise Server.

use serde_json::{Value, json};

use super::draft::{InlineComment, PostDraft};
use super::refusal::ForgeError;
use super::rest::Rest;
use super::{
    Author, Forge, ForgeHunks, ForgeResult, JobState, Pull, PullComment, Receipt, line, text,
};
use crate::code::change::{Lines, Side};

pub(super) struct Github {
    pub rest: Rest,
    /// `/repos/OWNER/NAME`.
    pub repo: String,
    pub number: u64,
}

impl Github {
    pub fn pull_path(&self, rest: &str) -> String {
        format!("{}/pulls/{}{rest}", self.repo, self.number)
    }

    /// The comments that are not part of a review.
    pub fn conversation(&self) -> ForgeResult<Vec<Value>> {
        self.rest
            .all(&format!("{}/issues/{}/comments", self.repo, self.number))
    }

    pub fn statuses(&self, commit: &str) -> ForgeResult<Vec<(String, JobState)>> {
        let statuses = self
            .rest
            .all(&format!("{}/commits/{commit}/status", self.repo))?;
        let job = |it: &Value| {
            (
                text(&it["context"]),
                JobState::of(
                    it["state"]
                        .as_str()
                        .or(it["status"].as_str())
                        .unwrap_or_default(),
                ),
            )
        };
        Ok(statuses.iter().map(job).collect())
    }
}

impl Forge for Github {
    fn pull(&self) -> ForgeResult<Pull> {
        self.rest
            .get(&self.pull_path(""))
            .map(|pull| pull_of(&pull))
    }

    fn issue(&self, number: u64) -> ForgeResult<String> {
        let issue = self.rest.get(&format!("{}/issues/{number}", self.repo))?;
        Ok(format!(
            "{}\n\n{}",
            text(&issue["title"]),
            text(&issue["body"])
        ))
    }

    /// A project may use either kind, and its token may be allowed to see only one.
    fn jobs(&self, commit: &str) -> ForgeResult<Vec<(String, JobState)>> {
        let job = |run: &Value| (text(&run["name"]), JobState::of(&text(&run["conclusion"])));
        let runs = self
            .rest
            .all(&format!("{}/commits/{commit}/check-runs", self.repo));
        match (
            runs.map(|runs| runs.iter().map(job).collect()),
            self.statuses(commit),
        ) {
            (Err(refusal), Err(_)) => Err(refusal),
            (runs, statuses) => Ok([runs, statuses].into_iter().flatten().flatten().collect()),
        }
    }

    fn comments(&self) -> ForgeResult<Vec<PullComment>> {
        let all = [
            self.rest.all(&self.pull_path("/reviews"))?,
            self.rest.all(&self.pull_path("/comments"))?,
            self.conversation()?,
        ];
        Ok(in_order(
            all.iter()
                .flatten()
                .filter(|it| it["state"] != "PENDING")
                .map(|it| comment_of(it, "line")),
        ))
    }

    fn account(&self) -> ForgeResult<String> {
        match self.rest.get("/user") {
            // The token of a workflow is no user.
            Err(it) if it.status == Some(403) && !it.to_string().contains("rate limit") => {
                Ok("github-actions[bot]".into())
            }
            user => user.map(|user| text(&user["login"])),
        }
    }

    fn can_write(&self, author: &Author) -> ForgeResult<bool> {
        let name = percent_encoding::utf8_percent_encode(&author.name, NOT_IN_A_NAME);
        let access = self
            .rest
            .get(&format!("{}/collaborators/{name}/permission", self.repo))?;
        Ok(matches!(
            access["permission"].as_str(),
            Some("write" | "maintain" | "admin" | "owner")
        ))
    }

    fn hunks(&self) -> ForgeResult<Option<ForgeHunks>> {
        let hunks = |file: &Value| {
            let headers = file["patch"]
                .as_str()
                .unwrap_or_default()
                .lines()
                .filter_map(|line| line.strip_prefix("@@ "));
            let sides = headers
                .flat_map(|header| [Side::Base, Side::Head].into_iter().zip(header.split(' ')));
            (
                text(&file["filename"]),
                sides
                    .filter_map(|(side, range)| Some((side, lines_of(range)?)))
                    .collect(),
            )
        };
        Ok(Some(
            self.rest
                .all(&self.pull_path("/files"))?
                .iter()
                .map(hunks)
                .collect(),
        ))
    }

    fn post(&self, draft: &PostDraft) -> ForgeResult<Receipt> {
        let comment = |InlineComment { anchor, body }: &InlineComment| {
            let side = if anchor.side == Side::Head {
                "RIGHT"
            } else {
                "LEFT"
            };
            let mut comment =
                json!({"path": anchor.path, "body": body, "line": anchor.last, "side": side});
            if anchor.first < anchor.last {
                (comment["start_line"], comment["start_side"]) = (anchor.first.into(), side.into());
            }
            comment
        };
        let comments: Vec<Value> = draft.inline.iter().map(comment).collect();
        let review = json!({"commit_id": draft.commit, "event": "COMMENT", "body": draft.body, "comments": comments});
        match self.rest.post(&self.pull_path("/reviews"), &review) {
            Err(refusal) if refusal.cause.contains("pending review") => {
                Err(ForgeError::pending_draft())
            }
            posted => posted.map(|review| Receipt {
                url: text(&review["html_url"]),
                inline: comments.len(),
            }),
        }
    }
}

const NOT_IN_A_NAME: &percent_encoding::AsciiSet = &percent_encoding::NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.');

/// Gitea's has the same shape, and so has the one in a workflow's event.
pub(super) fn pull_of(pull: &Value) -> Pull {
    let base = pull["merge_base"].as_str().or(pull["base"]["sha"].as_str());
    Pull {
        url: text(&pull["html_url"]),
        title: text(&pull["title"]),
        description: text(&pull["body"]),
        head: text(&pull["head"]["sha"]),
        branch: text(&pull["head"]["ref"]),
        base_branch: text(&pull["base"]["ref"]),
        closed_base: base.filter(|_| pull["state"] == "closed").map(Into::into),
        clone_url: pull["base"]["repo"]["clone_url"].as_str().map(Into::into),
    }
}

pub(super) fn comment_of(comment: &Value, line_field: &str) -> PullComment {
    PullComment {
        author: Author {
            name: text(&comment["user"]["login"]),
            id: comment["user"]["id"].as_u64().unwrap_or_default(),
        },
        body: text(&comment["body"]),
        url: text(&comment["html_url"]),
        made_at: text(if comment["submitted_at"].is_string() {
            &comment["submitted_at"]
        } else {
            &comment["created_at"]
        }),
        path: comment["path"].as_str().map(Into::into),
        line: line(&comment[line_field]),
    }
}

pub(super) fn in_order(comments: impl Iterator<Item = PullComment>) -> Vec<PullComment> {
    let mut comments: Vec<PullComment> = comments.collect();
    // One with no time stays behind those that were listed before it.
    comments.sort_by_cached_key(|it| it.made_at.parse().unwrap_or(jiff::Timestamp::MAX));
    comments
}

/// `+12,3` of a hunk's header.
fn lines_of(range: &str) -> Option<Lines> {
    let (first, count) = range
        .get(1..)?
        .split_once(',')
        .unwrap_or((range.get(1..)?, "1"));
    let first: u32 = first.parse().ok()?;
    Some(Lines::new(
        first,
        first.checked_add(count.parse::<u32>().ok()?.checked_sub(1)?)?,
    ))
}
