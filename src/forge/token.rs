//! Finds the token for a forge. Each is bound to its host.

use std::process::Command;
use std::time::{Duration, Instant};

use super::address::{NamedBy, PullAddress};
use crate::http::{Environment, host_of};
use crate::process::{self, Cancel, ProcessLimits};
use crate::record::ForgeKind;

/// Every variable that a token is taken from.
const VARIABLES: [&str; 8] = [
    "GH_TOKEN",
    "GITHUB_TOKEN",
    "GH_ENTERPRISE_TOKEN",
    "GITHUB_ENTERPRISE_TOKEN",
    "GITLAB_TOKEN",
    "GL_TOKEN",
    "GITEA_TOKEN",
    "FORGEJO_TOKEN",
];

/// Keeps the variables' tokens from a child.
pub fn withhold_tokens(command: &mut Command) {
    for variable in VARIABLES {
        command.env_remove(variable);
    }
}

pub fn token(address: &PullAddress, environment: Environment, cancel: &Cancel) -> Option<String> {
    let from_gh = || {
        (address.kind == ForgeKind::Github)
            .then(|| gh_token(&address.web_host(), cancel))
            .flatten()
    };
    variables(address, environment)
        .into_iter()
        .find_map(environment)
        .or_else(from_gh)
}

/// The variables whose token may go to this address.
pub(super) fn variables(address: &PullAddress, environment: Environment) -> Vec<&'static str> {
    let host = address.web_host();
    let is_named = |variable| {
        environment(variable)
            .and_then(|it| host_of(&it))
            .is_some_and(|named| named == host)
    };
    let is_known = |variable| address.named_by >= NamedBy::Remote || is_named(variable);
    let is_given = address.was_given();
    let only_if =
        |is_bound: bool, names: &'static [&'static str]| if is_bound { names } else { &[] };
    let lists = match address.kind {
        ForgeKind::Github => {
            let is_cloud =
                host == "github.com" || host.ends_with(".ghe.com") && is_known("GH_HOST");
            [
                only_if(
                    !is_cloud && is_known("GH_HOST"),
                    &["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"],
                ),
                only_if(is_cloud || is_given, &["GH_TOKEN", "GITHUB_TOKEN"]),
            ]
        }
        ForgeKind::Gitlab => {
            let is_default = host == "gitlab.com" && environment("GITLAB_HOST").is_none();
            [
                only_if(
                    is_default || is_known("GITLAB_HOST"),
                    &["GITLAB_TOKEN", "GL_TOKEN"],
                ),
                &[],
            ]
        }
        // Gitea's own CI hands out its token under GitHub's name.
        ForgeKind::Gitea => {
            let is_own_ci = environment("GITEA_ACTIONS")
                .or_else(|| environment("FORGEJO_ACTIONS"))
                .is_some();
            [
                only_if(is_known("GITEA_HOST"), &["GITEA_TOKEN", "FORGEJO_TOKEN"]),
                only_if(is_given && is_own_ci, &["GITHUB_TOKEN"]),
            ]
        }
    };
    lists.concat()
}

/// `gh` keeps a token for each host. Left to itself it would hand any host the variables' tokens.
fn gh_token(host: &str, cancel: &Cancel) -> Option<String> {
    let mut command = Command::new("gh");
    command.args(["auth", "token", "--hostname", host]);
    withhold_tokens(&mut command);
    let bounds = ProcessLimits {
        deadline: Instant::now() + Duration::from_secs(10),
        output_bytes: 4096,
    };
    let run = process::capture(&mut command, Vec::new(), bounds, cancel)
        .ok()
        .filter(|run| run.status.success())?;
    String::from_utf8(run.stdout)
        .ok()
        .map(|token| token.trim().to_owned())
        .filter(|token| !token.is_empty())
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::forge::address::{ForgeChoice, PullReference};

    #[test]
    fn a_token_goes_only_where_it_belongs() {
        let first = |word: &str, remote: &str, api_url: Option<&str>| {
            let choice = ForgeChoice {
                kind: None,
                api_url: api_url.map(Into::into),
            };
            let remotes = [("origin".to_owned(), remote.to_owned())];
            let address = PullAddress::candidates(
                &PullReference::parse(word).unwrap(),
                &choice,
                &remotes,
                &|_| None,
            )
            .unwrap()
            .remove(0);
            variables(&address, &|_| None).join(" ")
        };
        let home = "git@github.com:o/r";
        assert_eq!(first("7", home, None), "GH_TOKEN GITHUB_TOKEN");
        assert_eq!(
            first("7", "git@github.corp.test:o/r", None),
            "GH_ENTERPRISE_TOKEN GITHUB_ENTERPRISE_TOKEN"
        );
        assert!(first("7", home, Some("http://127.0.0.1:9")).ends_with("GITHUB_TOKEN"));
        for path in ["pull/7", "pulls/7", "-/merge_requests/7"] {
            for host in [
                "github.com.other.test",
                "other.ghe.com",
                "gitlab.other.test",
            ] {
                assert_eq!(first(&format!("https://{host}/o/r/{path}"), home, None), "");
            }
        }
    }
}
