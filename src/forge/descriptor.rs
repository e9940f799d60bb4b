//! What the shared code needs to know about a forge.

use std::process::Command;

use super::interface::{Forge, Pull};
use super::rest::{RestClient, RestDialect};
use crate::code::text::WordList;
use crate::http::{Environment, host_of};

/// All that sets one forge apart from the others.
pub(super) struct ForgeDescriptor {
    /// What stands between the project and the number in a pull request's URL.
    pub pull_url_marker: &'static str,
    /// The `FOLDER` of `refs/FOLDER/NUMBER/head`, the ref of a pull request's head.
    pub head_ref_folder: &'static str,
    /// Whether a project's path can have more parts than `owner/name`.
    pub has_nested_groups: bool,

    /// Words that give this forge away when a host's name contains one.
    pub host_words: &'static [&'static str],
    /// The variable in which the forge's own tools take a host.
    pub host_variable: &'static str,
    /// Other names of a host, each with the name that the web pages have.
    pub host_aliases: &'static [(&'static str, &'static str)],
    /// How the API's URL ends on a self-hosted server.
    pub api_path: &'static str,
    /// Gives the URL of a server's API.
    pub api_url: fn(&ForgeServer) -> String,
    /// What the API's host may have in front of the host of the web pages.
    pub api_host_prefix: &'static str,

    /// Gives the project that this CI job runs for, if the job is on this forge.
    pub ci_project: fn(Environment) -> Option<CiProject>,
    /// Gives the pull request that this CI job was started for, if the job is on this forge.
    pub ci_event: fn(Environment) -> Option<PullEvent>,

    /// Every variable that holds this forge's tokens. They are withheld from seats.
    pub token_variables: WordList,
    /// Gives the variables whose token may be sent to a host, in order of preference.
    pub token_variables_for: fn(&TokenRecipient, Environment) -> Vec<&'static str>,
    /// Gives a command that prints the token which the forge's own tool keeps for a host.
    pub token_command: Option<fn(host: &str) -> Command>,

    /// The API's headers, paging and rate limits.
    pub rest: RestDialect,
    /// Makes the client of one pull request.
    pub open: fn(RestClient, project: &str, number: u64) -> Box<dyn Forge>,
}

impl ForgeDescriptor {
    /// Whether the user has named `host` in [`Self::host_variable`].
    pub fn variable_names_host(&self, host: &str, environment: Environment) -> bool {
        let named = environment(self.host_variable).and_then(|url| host_of(&url));
        named.as_deref() == Some(host)
    }
}

/// Where a forge's web pages are served.
pub(super) struct ForgeServer<'a> {
    /// The scheme and the host, as in `https://host`.
    pub origin: &'a str,
    pub host: &'a str,
    /// The path between the host and the project, with its last slash. It is usually empty.
    pub mount_path: &'a str,
}

/// The project that a CI job runs for, as the job's variables give it.
pub(super) struct CiProject {
    /// The URL of the project's web page.
    pub url: String,
    pub api_url: Option<String>,
}

/// The pull request that a CI job was started for.
pub(super) struct PullEvent {
    pub number: u64,
    /// What the event itself says of the pull request, if that is enough to review it.
    pub pull: Option<Pull>,
}

/// A host that a token may be sent to, and how far the user has vouched for it.
pub(super) struct TokenRecipient<'a> {
    /// The host of the forge's web pages.
    pub host: &'a str,
    /// Whether a flag, a variable or a git remote names the host, and not only a pull request's URL.
    pub is_known: bool,
    /// Whether a flag or the CI system gave the API's URL.
    pub api_was_given: bool,
}
