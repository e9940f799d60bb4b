//! GitLab. It has no review that is posted at once, so threads go first and the summary last.

use serde_json::{Value, json};

use super::draft::PostDraft;
use super::github::in_order;
use super::refusal::ForgeError;
use super::rest::Rest;
use super::{Author, Forge, ForgeResult, JobState, Pull, PullComment, Receipt, line, text};
use crate::code::change::Side;
use crate::record::Anchor;

/// The access level of a Developer.
const MAY_PUSH: u64 = 30;

pub(super) struct Gitlab {
    pub rest: Rest,
    /// `/projects/ID`.
    pub project: String,
    pub number: u64,
}

impl Gitlab {
    fn path(&self, rest: &str) -> String {
        format!("{}/merge_requests/{}{rest}", self.project, self.number)
    }

    fn position(version: &Value, anchor: &Anchor) -> Value {
        let mut position = json!({
            "position_type": "text", "base_sha": version["base_commit_sha"], "start_sha": version["start_commit_sha"],
            "head_sha": version["head_commit_sha"], "new_path": anchor.path,
            "old_path": anchor.old_path.as_ref().unwrap_or(&anchor.path),
        });
        position[if anchor.side == Side::Head {
            "new_line"
        } else {
            "old_line"
        }] = anchor.first.into();
        // A line of context needs both of its numbers.
        if let Some(old_line) = anchor.first_at_base {
            position["old_line"] = old_line.into();
        }
        position
    }
}

impl Forge for Gitlab {
    fn pull(&self) -> ForgeResult<Pull> {
        let request = self.rest.get(&self.path(""))?;
        let url = text(&request["web_url"]);
        let is_over = matches!(request["state"].as_str(), Some("merged" | "closed"));
        Ok(Pull {
            clone_url: url
                .split_once("/-/")
                .map(|(project, _)| format!("{project}.git")),
            url,
            title: text(&request["title"]),
            description: text(&request["description"]),
            head: text(if request["sha"].is_string() {
                &request["sha"]
            } else {
                &request["diff_refs"]["head_sha"]
            }),
            branch: text(&request["source_branch"]),
            base_branch: text(&request["target_branch"]),
            closed_base: request["diff_refs"]["base_sha"]
                .as_str()
                .filter(|_| is_over)
                .map(Into::into),
        })
    }

    fn issue(&self, number: u64) -> ForgeResult<String> {
        let issue = self
            .rest
            .get(&format!("{}/issues/{number}", self.project))?;
        Ok(format!(
            "{}\n\n{}",
            text(&issue["title"]),
            text(&issue["description"])
        ))
    }

    fn jobs(&self, commit: &str) -> ForgeResult<Vec<(String, JobState)>> {
        let jobs = self.rest.all(&format!(
            "{}/repository/commits/{commit}/statuses",
            self.project
        ))?;
        Ok(jobs
            .iter()
            .map(|job| (text(&job["name"]), JobState::of(&text(&job["status"]))))
            .collect())
    }

    fn comments(&self) -> ForgeResult<Vec<PullComment>> {
        let (threads, page) = (self.rest.all(&self.path("/discussions"))?, self.pull()?.url);
        let notes = threads
            .iter()
            .filter_map(|thread| thread["notes"].as_array())
            .flatten();
        let comment = |note: &Value| PullComment {
            author: Author {
                name: text(&note["author"]["username"]),
                id: note["author"]["id"].as_u64().unwrap_or_default(),
            },
            body: text(&note["body"]),
            url: format!("{page}#note_{}", note["id"]),
            made_at: text(&note["created_at"]),
            path: note["position"]["new_path"].as_str().map(Into::into),
            line: line(&note["position"]["new_line"]),
        };
        Ok(in_order(
            notes.filter(|note| note["system"] != true).map(comment),
        ))
    }

    fn account(&self) -> ForgeResult<String> {
        self.rest.get("/user").map(|user| text(&user["username"]))
    }

    fn can_write(&self, author: &Author) -> ForgeResult<bool> {
        let member = self
            .rest
            .get(&format!("{}/members/all/{}", self.project, author.id))?;
        Ok(member["access_level"].as_u64() >= Some(MAY_PUSH))
    }

    /// Draft notes are not used: publishing them would publish a person's drafts too.
    fn post(&self, draft: &PostDraft) -> ForgeResult<Receipt> {
        let versions = if draft.inline.is_empty() {
            Vec::new()
        } else {
            self.rest.all(&self.path("/versions"))?
        };
        let mut taken = 0;
        if let Some(version) = versions
            .iter()
            .find(|version| version["head_commit_sha"] == draft.commit)
        {
            for inline in &draft.inline {
                let thread = json!({"body": inline.body, "position": Self::position(version, &inline.anchor)});
                match self.rest.post(&self.path("/discussions"), &thread) {
                    Ok(_) => taken += 1,
                    // A position that it will not take costs nothing: the summary has the finding.
                    Err(ForgeError {
                        status: Some(400 | 422),
                        ..
                    }) => {}
                    Err(refusal) => return Err(refusal),
                }
            }
        }
        let page = self.pull()?.url;
        let note = self
            .rest
            .post(&self.path("/notes"), &json!({"body": draft.body}))?;
        Ok(Receipt {
            url: format!("{page}#note_{}", note["id"]),
            inline: taken,
        })
    }
}
