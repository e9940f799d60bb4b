//! The pull request that a CI job was started for.

use serde_json::Value;

use super::address::PullReference;
use super::{Pull, github};
use crate::http::Environment;

/// With what the event itself says of it, which serves when the API will not answer.
pub fn event(environment: Environment) -> Option<(PullReference, Option<Pull>)> {
    if let Some(number) = environment("CI_MERGE_REQUEST_IID") {
        let pull = || {
            let project = environment("CI_MERGE_REQUEST_PROJECT_URL").unwrap_or_default();
            Some(Pull {
                url: format!("{project}/-/merge_requests/{number}"),
                title: environment("CI_MERGE_REQUEST_TITLE").unwrap_or_default(),
                description: environment("CI_MERGE_REQUEST_DESCRIPTION").unwrap_or_default(),
                // The first is set only where the job's own commit is a trial merge.
                head: environment("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA")
                    .or_else(|| environment("CI_COMMIT_SHA"))?,
                branch: environment("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME").unwrap_or_default(),
                base_branch: environment("CI_MERGE_REQUEST_TARGET_BRANCH_NAME")?,
                ..Pull::default()
            })
        };
        return Some((PullReference::number(number.parse().ok()?), pull()));
    }
    let bytes = std::fs::read(environment("GITHUB_EVENT_PATH")?).ok()?;
    let payload: Value = serde_json::from_slice(&bytes).ok()?;
    // A comment on a pull request comes as an event on its issue.
    let commented = Some(&payload["issue"]).filter(|issue| issue["pull_request"].is_object());
    let number = commented.unwrap_or(&payload["pull_request"])["number"].as_u64()?;
    let pull = Some(github::pull_of(&payload["pull_request"]))
        .filter(|pull| !pull.head.is_empty() && !pull.base_branch.is_empty());
    Some((PullReference::number(number), pull))
}
