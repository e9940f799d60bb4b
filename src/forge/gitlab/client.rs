//! The requests of GitLab's REST API. It has no review that is posted at once, so the inline threads
//! go first and the summary last.

use serde_json::{Value, json};

use crate::code::change::Side;
use crate::forge::error::ForgeResult;
use crate::forge::interface::{Author, Forge, JobState, PostDraft, Pull, PullComment, Receipt};
use crate::forge::rest::RestClient;
use crate::forge::wire::{items, job_state, line_number, oldest_first, text, text_or};
use crate::record::Anchor;

/// The access level of a Developer, the lowest role that may push.
const DEVELOPER_ACCESS: u64 = 30;

/// A client for one merge request on GitLab.
pub(super) struct GitlabClient {
    rest: RestClient,
    /// The project's path in the API: `/projects/ID`.
    project_path: String,
    number: u64,
}

impl GitlabClient {
    /// Makes the client of merge request `number` in `project`.
    pub fn new(rest: RestClient, project: &str, number: u64) -> Self {
        Self {
            rest,
            project_path: format!("/projects/{}", project.replace('/', "%2F")),
            number,
        }
    }

    /// The merge request's path in the API, followed by `suffix`.
    fn request_path(&self, suffix: &str) -> String {
        format!(
            "{}/merge_requests/{}{suffix}",
            self.project_path, self.number
        )
    }

    /// Opens a thread for each inline comment, and returns how many were taken.
    fn post_threads(&self, draft: &PostDraft) -> ForgeResult<usize> {
        if draft.inline.is_empty() {
            return Ok(0);
        }
        let versions = self.rest.get_all(&self.request_path("/versions"))?;
        let is_reviewed = |version: &&Value| version["head_commit_sha"] == draft.commit;
        let Some(version) = versions.iter().find(is_reviewed) else {
            return Ok(0);
        };
        let mut taken = 0;
        for inline in &draft.inline {
            let thread =
                json!({"body": inline.body, "position": position(version, &inline.anchor)});
            match self.rest.post(&self.request_path("/discussions"), &thread) {
                Ok(_) => taken += 1,
                // A position that it will not take costs nothing: the summary has the finding.
                Err(error) if matches!(error.status, Some(400 | 422)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(taken)
    }
}

impl Forge for GitlabClient {
    fn pull(&self) -> ForgeResult<Pull> {
        let request = self.rest.get(&self.request_path(""))?;
        let url = text(&request["web_url"]);
        let clone_url = url
            .split_once("/-/")
            .map(|(project, _)| format!("{project}.git"));
        let closed_base = match request["state"].as_str() {
            Some("merged" | "closed") => request["diff_refs"]["base_sha"].as_str(),
            _ => None,
        };
        Ok(Pull {
            url,
            title: text(&request["title"]),
            description: text(&request["description"]),
            head: text_or(&request["sha"], &request["diff_refs"]["head_sha"]),
            branch: text(&request["source_branch"]),
            base_branch: text(&request["target_branch"]),
            closed_base: closed_base.map(Into::into),
            clone_url,
        })
    }

    fn issue(&self, number: u64) -> ForgeResult<String> {
        let issue = self
            .rest
            .get(&format!("{}/issues/{number}", self.project_path))?;
        Ok(format!(
            "{}\n\n{}",
            text(&issue["title"]),
            text(&issue["description"])
        ))
    }

    fn jobs(&self, commit: &str) -> ForgeResult<Vec<(String, JobState)>> {
        let path = format!("{}/repository/commits/{commit}/statuses", self.project_path);
        let name_and_state = |job: &Value| (text(&job["name"]), job_state(&text(&job["status"])));
        Ok(self
            .rest
            .get_all(&path)?
            .iter()
            .map(name_and_state)
            .collect())
    }

    fn comments(&self) -> ForgeResult<Vec<PullComment>> {
        let threads = self.rest.get_all(&self.request_path("/discussions"))?;
        let page_url = self.pull()?.url;
        let comments = threads
            .iter()
            .flat_map(|thread| items(&thread["notes"]))
            .filter(|note| note["system"] != true)
            .map(|note| parse_note(note, &page_url));
        Ok(oldest_first(comments))
    }

    fn account(&self) -> ForgeResult<String> {
        Ok(text(&self.rest.get("/user")?["username"]))
    }

    fn can_write(&self, author: &Author) -> ForgeResult<bool> {
        let path = format!("{}/members/all/{}", self.project_path, author.id);
        let level = self.rest.get(&path)?["access_level"].as_u64();
        Ok(level.is_some_and(|level| level >= DEVELOPER_ACCESS))
    }

    /// Draft notes are not used: publishing them would publish a person's drafts too.
    fn post(&self, draft: &PostDraft) -> ForgeResult<Receipt> {
        let inline = self.post_threads(draft)?;
        let page_url = self.pull()?.url;
        let summary = json!({"body": draft.body});
        let note = self.rest.post(&self.request_path("/notes"), &summary)?;
        Ok(Receipt {
            url: note_url(&note, &page_url),
            inline,
        })
    }
}

/// Where a thread goes, in one version of the merge request's diff.
fn position(version: &Value, anchor: &Anchor) -> Value {
    let mut position = json!({
        "position_type": "text",
        "base_sha": version["base_commit_sha"],
        "start_sha": version["start_commit_sha"],
        "head_sha": version["head_commit_sha"],
        "new_path": anchor.path,
        "old_path": anchor.old_path.as_ref().unwrap_or(&anchor.path),
    });
    let line_key = match anchor.side {
        Side::Head => "new_line",
        Side::Base => "old_line",
    };
    position[line_key] = anchor.first.into();
    // A line of context needs both of its numbers.
    if let Some(old_line) = anchor.first_at_base {
        position["old_line"] = old_line.into();
    }
    position
}

fn parse_note(note: &Value, page_url: &str) -> PullComment {
    PullComment {
        author: Author {
            name: text(&note["author"]["username"]),
            id: note["author"]["id"].as_u64().unwrap_or_default(),
        },
        body: text(&note["body"]),
        url: note_url(note, page_url),
        made_at: text(&note["created_at"]),
        path: note["position"]["new_path"].as_str().map(Into::into),
        line: line_number(&note["position"]["new_line"]),
    }
}

fn note_url(note: &Value, page_url: &str) -> String {
    format!("{page_url}#note_{}", note["id"])
}
