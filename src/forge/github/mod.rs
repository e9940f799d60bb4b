//! GitHub, and GitHub Enterprise Server.

pub(super) mod actions;
pub(super) mod client;
pub(super) mod payload;

use std::process::Command;
use std::time::Duration;

use self::client::GithubClient;
use super::descriptor::{ForgeDescriptor, ForgeServer, TokenRecipient};
use super::rate_limit;
use super::rest::{Paging, RestDialect};
use crate::code::text::WordList;
use crate::http::{Environment, HttpResponse};

const PUBLIC_HOST: &str = "github.com";
/// The domain of the enterprises that GitHub hosts. Anyone can rent a name in it.
const ENTERPRISE_CLOUD_DOMAIN: &str = ".ghe.com";
const API_PATH: &str = "/api/v3";
/// How long to wait after a post that came too soon after the one before.
const POSTING_PAUSE: Duration = Duration::from_secs(5);

/// What sets GitHub apart.
pub(super) static DESCRIPTOR: ForgeDescriptor = ForgeDescriptor {
    pull_url_marker: "/pull/",
    head_ref_folder: "pull",
    has_nested_groups: false,

    host_words: &["github", ENTERPRISE_CLOUD_DOMAIN],
    host_variable: "GH_HOST",
    host_aliases: &[("ssh.github.com", PUBLIC_HOST)],
    api_path: API_PATH,
    api_url,
    api_host_prefix: "api.",

    ci_project: actions::project,
    ci_event: actions::event,

    token_variables: WordList("GH_TOKEN GITHUB_TOKEN GH_ENTERPRISE_TOKEN GITHUB_ENTERPRISE_TOKEN"),
    token_variables_for,
    token_command: Some(token_command),

    rest: RestDialect {
        token_header: "authorization",
        token_prefix: "Bearer ",
        headers: &[
            ("accept", "application/vnd.github+json"),
            ("x-github-api-version", "2022-11-28"),
        ],
        paging: Paging {
            size_parameter: "per_page",
            size: 100,
            list_keys: &["check_runs", "statuses"],
            has_more: |_, _| false,
        },
        rate_limit_wait,
    },
    open: |rest, project, number| Box::new(GithubClient::new(rest, project, number)),
};

fn api_url(server: &ForgeServer) -> String {
    if server.host == PUBLIC_HOST || server.host.ends_with(ENTERPRISE_CLOUD_DOMAIN) {
        format!("https://api.{}", server.host)
    } else {
        format!("{}{API_PATH}", server.origin)
    }
}

/// As in `gh`, one pair of variables is for GitHub's own servers, and one for self-hosted ones.
fn token_variables_for(recipient: &TokenRecipient, _: Environment) -> Vec<&'static str> {
    let is_own_enterprise = recipient.host.ends_with(ENTERPRISE_CLOUD_DOMAIN) && recipient.is_known;
    let is_cloud = recipient.host == PUBLIC_HOST || is_own_enterprise;
    let mut variables = Vec::new();
    if !is_cloud && recipient.is_known {
        variables.extend(["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"]);
    }
    if is_cloud || recipient.api_was_given {
        variables.extend(["GH_TOKEN", "GITHUB_TOKEN"]);
    }
    variables
}

fn token_command(host: &str) -> Command {
    let mut command = Command::new("gh");
    command.args(["auth", "token", "--hostname", host]);
    command
}

/// Beside the usual rate limit, GitHub has two that may show only in the words of the body.
fn rate_limit_wait(response: &HttpResponse) -> Option<Duration> {
    let body_has = |words: &str| memchr::memmem::find(&response.body, words.as_bytes()).is_some();
    let unstated_wait = match response.status {
        422 if body_has("submitted too quickly") => POSTING_PAUSE,
        403 if body_has("secondary rate") => rate_limit::DEFAULT_WAIT,
        _ => return rate_limit::standard_wait(response),
    };
    Some(rate_limit::stated_wait(response).unwrap_or(unstated_wait))
}
