//! What a job of GitLab CI knows about its project and its merge request.

use crate::forge::descriptor::{CiProject, PullEvent};
use crate::forge::interface::Pull;
use crate::http::Environment;

/// The project of the job's merge request, or else the one that the job runs in.
pub(super) fn project(environment: Environment) -> Option<CiProject> {
    let project =
        environment("CI_MERGE_REQUEST_PROJECT_PATH").or_else(|| environment("CI_PROJECT_PATH"))?;
    let server = environment("CI_SERVER_URL")?;
    Some(CiProject {
        url: format!("{server}/{project}"),
        api_url: environment("CI_API_V4_URL"),
    })
}

/// The merge request that the job was started for.
pub(super) fn event(environment: Environment) -> Option<PullEvent> {
    let number = environment("CI_MERGE_REQUEST_IID")?.parse().ok()?;
    Some(PullEvent {
        number,
        pull: merge_request(number, environment),
    })
}

fn merge_request(number: u64, environment: Environment) -> Option<Pull> {
    let project_url = environment("CI_MERGE_REQUEST_PROJECT_URL").unwrap_or_default();
    // The first is set only where the job's own commit is a trial merge.
    let head = environment("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA")
        .or_else(|| environment("CI_COMMIT_SHA"))?;
    Some(Pull {
        url: format!("{project_url}/-/merge_requests/{number}"),
        title: environment("CI_MERGE_REQUEST_TITLE").unwrap_or_default(),
        description: environment("CI_MERGE_REQUEST_DESCRIPTION").unwrap_or_default(),
        head,
        branch: environment("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME").unwrap_or_default(),
        base_branch: environment("CI_MERGE_REQUEST_TARGET_BRANCH_NAME")?,
        closed_base: None,
        clone_url: None,
    })
}
