//! Gitea and Forgejo. Their API and their CI follow GitHub's closely.

mod client;

use self::client::GiteaClient;
use super::descriptor::{CiProject, ForgeDescriptor, ForgeServer, TokenRecipient};
use super::github::actions;
use super::rate_limit;
use super::rest::{Paging, RestDialect};
use crate::code::text::WordList;
use crate::http::{Environment, HttpResponse};

const TOKEN_VARIABLES: WordList = WordList("GITEA_TOKEN FORGEJO_TOKEN");

/// What sets Gitea apart.
pub(super) static DESCRIPTOR: ForgeDescriptor = ForgeDescriptor {
    pull_url_marker: "/pulls/",
    head_ref_folder: "pull",
    has_nested_groups: false,

    host_words: &["gitea", "forgejo", "codeberg"],
    host_variable: "GITEA_HOST",
    host_aliases: &[],
    api_path: "/api/v1",
    api_url,
    api_host_prefix: "",

    ci_project,
    // Its event is GitHub's, and is read as that.
    ci_event: |_| None,

    token_variables: TOKEN_VARIABLES,
    token_variables_for,
    token_command: None,

    rest: RestDialect {
        token_header: "authorization",
        token_prefix: "token ",
        headers: &[],
        paging: Paging {
            size_parameter: "limit",
            size: 50,
            list_keys: &["statuses"],
            has_more,
        },
        rate_limit_wait: rate_limit::standard_wait,
    },
    open: |rest, project, number| Box::new(GiteaClient::new(rest, project, number)),
};

fn api_url(server: &ForgeServer) -> String {
    format!("{}/{}api/v1", server.origin, server.mount_path)
}

fn is_own_ci(environment: Environment) -> bool {
    environment("GITEA_ACTIONS").is_some() || environment("FORGEJO_ACTIONS").is_some()
}

fn ci_project(environment: Environment) -> Option<CiProject> {
    if !is_own_ci(environment) {
        return None;
    }
    actions::project(environment)
}

fn token_variables_for(recipient: &TokenRecipient, environment: Environment) -> Vec<&'static str> {
    let mut variables = Vec::new();
    if recipient.is_known {
        variables.extend(TOKEN_VARIABLES.iter());
    }
    // Gitea's own CI hands out its token under GitHub's name.
    if recipient.api_was_given && is_own_ci(environment) {
        variables.push("GITHUB_TOKEN");
    }
    variables
}

fn has_more(response: &HttpResponse, items_so_far: usize) -> bool {
    let total = response.header_number("x-total-count");
    total.is_some_and(|total| total > items_so_far as u64)
}
