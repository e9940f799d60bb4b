//! What a job of GitHub Actions knows about its project and its pull request.

use serde_json::Value;

use super::payload::parse_pull;
use crate::forge::descriptor::{CiProject, PullEvent};
use crate::http::Environment;

/// The project that the job runs for.
pub(in crate::forge) fn project(environment: Environment) -> Option<CiProject> {
    let project = environment("GITHUB_REPOSITORY")?;
    let server = environment("GITHUB_SERVER_URL").unwrap_or_else(|| "https://github.com".into());
    Some(CiProject {
        url: format!("{server}/{project}"),
        api_url: environment("GITHUB_API_URL"),
    })
}

/// The pull request in the event that started the job.
pub(in crate::forge) fn event(environment: Environment) -> Option<PullEvent> {
    let bytes = std::fs::read(environment("GITHUB_EVENT_PATH")?).ok()?;
    let event: Value = serde_json::from_slice(&bytes).ok()?;
    // A comment on a pull request comes as an event on its issue.
    let is_comment = event["issue"]["pull_request"].is_object();
    let subject = if is_comment { "issue" } else { "pull_request" };
    let pull = parse_pull(&event["pull_request"]);
    let is_usable = !pull.head.is_empty() && !pull.base_branch.is_empty();
    Some(PullEvent {
        number: event[subject]["number"].as_u64()?,
        pull: if is_usable { Some(pull) } else { None },
    })
}
