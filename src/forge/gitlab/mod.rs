//! GitLab, where a pull request is called a merge request.

mod ci;
mod client;

use self::client::GitlabClient;
use super::descriptor::{ForgeDescriptor, ForgeServer, TokenRecipient};
use super::rate_limit;
use super::rest::{Paging, RestDialect};
use crate::code::text::WordList;
use crate::http::{Environment, HttpResponse};

const API_PATH: &str = "/api/v4";
const HOST_VARIABLE: &str = "GITLAB_HOST";
const TOKEN_VARIABLES: WordList = WordList("GITLAB_TOKEN GL_TOKEN");

/// What sets GitLab apart.
pub(super) static DESCRIPTOR: ForgeDescriptor = ForgeDescriptor {
    pull_url_marker: "/-/merge_requests/",
    head_ref_folder: "merge-requests",
    has_nested_groups: true,

    host_words: &["gitlab"],
    host_variable: HOST_VARIABLE,
    host_aliases: &[],
    api_path: API_PATH,
    api_url,
    api_host_prefix: "",

    ci_project: ci::project,
    ci_event: ci::event,

    token_variables: TOKEN_VARIABLES,
    token_variables_for,
    token_command: None,

    rest: RestDialect {
        token_header: "private-token",
        token_prefix: "",
        headers: &[],
        paging: Paging {
            size_parameter: "per_page",
            size: 100,
            list_keys: &[],
            has_more,
        },
        rate_limit_wait: rate_limit::standard_wait,
    },
    open: |rest, project, number| Box::new(GitlabClient::new(rest, project, number)),
};

fn api_url(server: &ForgeServer) -> String {
    format!("{}{API_PATH}", server.origin)
}

fn token_variables_for(recipient: &TokenRecipient, environment: Environment) -> Vec<&'static str> {
    // Once the variable names a host, the token is taken to be that host's.
    let is_default_host = recipient.host == "gitlab.com" && environment(HOST_VARIABLE).is_none();
    if is_default_host || recipient.is_known {
        TOKEN_VARIABLES.iter().collect()
    } else {
        Vec::new()
    }
}

fn has_more(response: &HttpResponse, _items_so_far: usize) -> bool {
    let next_page = response.header("x-next-page").unwrap_or_default();
    !next_page.is_empty()
}
