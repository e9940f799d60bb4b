//! Finds the token for a forge. A token goes only to a host that it is meant for.

use std::process::Command;
use std::time::{Duration, Instant};

use super::address::{HostNamedBy, PullAddress};
use super::descriptor::TokenRecipient;
use super::registry;
use crate::http::{Environment, variable};
use crate::process::{self, Cancel, EnvironmentPolicy, ProcessLimits, VariableNames};

const TOKEN_COMMAND_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_TOKEN_BYTES: u64 = 4096;

/// The policy that keeps every forge's token variables from a child process.
pub fn token_policy() -> EnvironmentPolicy {
    let mut policy = EnvironmentPolicy::default();
    for (_, forge) in registry::all() {
        // Windows finds a variable under any spelling of its name.
        policy = policy.withhold(if cfg!(windows) {
            VariableNames::AnyCase(forge.token_variables)
        } else {
            VariableNames::Exact(forge.token_variables)
        });
    }
    policy
}

/// The token for an address: from a variable, or else from the forge's own tool.
pub fn token(address: &PullAddress, environment: Environment, cancel: &Cancel) -> Option<String> {
    if let Some(token) = variables(address, environment)
        .into_iter()
        .find_map(environment)
    {
        return Some(token);
    }
    let command_for = registry::descriptor(address.kind).token_command?;
    printed_token(command_for(&address.web_host()), cancel)
}

/// What the user should do if the forge refuses access, given the token that is sent.
pub(super) fn advice(address: &PullAddress, token: Option<&str>) -> String {
    if token.is_some() {
        return "check that the token may read and write pull requests there".into();
    }
    match variables(address, &variable).first() {
        Some(name) => format!("no token was sent, so set {name}"),
        None => "no token is sent to a host that only a URL names, so pass `--api-url` if you \
                 trust it"
            .into(),
    }
}

/// The variables whose token may go to this address, in order of preference.
fn variables(address: &PullAddress, environment: Environment) -> Vec<&'static str> {
    let forge = registry::descriptor(address.kind);
    let host = address.web_host();
    let recipient = TokenRecipient {
        host: &host,
        is_known: address.named_by != HostNamedBy::UrlAlone
            || forge.variable_names_host(&host, environment),
        api_was_given: address.api_was_given(),
    };
    (forge.token_variables_for)(&recipient, environment)
}

/// Runs a forge's tool, and returns the token that it prints.
fn printed_token(mut command: Command, cancel: &Cancel) -> Option<String> {
    // The tool keeps a token for each host, but would hand any host the variables' tokens.
    token_policy().apply(&mut command);
    let limits = ProcessLimits {
        deadline: Instant::now() + TOKEN_COMMAND_TIMEOUT,
        output_bytes: MAX_TOKEN_BYTES,
    };
    let run = process::capture(&mut command, Vec::new(), limits, cancel).ok()?;
    let token = str::from_utf8(&run.stdout).ok()?.trim();
    if !run.status.success() || token.is_empty() {
        return None;
    }
    Some(token.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::forge::address::ForgeChoice;
    use crate::forge::reference::PullReference;

    /// The variables that may be used for the pull request `word`, in a clone of `remote`.
    fn allowed(word: &str, remote: &str, api_url: Option<&str>) -> String {
        let choice = ForgeChoice {
            kind: None,
            api_url: api_url.map(Into::into),
        };
        let remotes = [("origin".to_owned(), remote.to_owned())];
        let reference = PullReference::parse(word).unwrap();
        let addresses = PullAddress::candidates(&reference, &choice, &remotes, &|_| None).unwrap();
        variables(&addresses[0], &|_| None).join(" ")
    }

    #[test]
    fn a_token_goes_only_where_it_belongs() {
        let home = "git@github.com:o/r";
        assert_eq!(allowed("7", home, None), "GH_TOKEN GITHUB_TOKEN");
        assert_eq!(
            allowed("7", "git@github.corp.test:o/r", None),
            "GH_ENTERPRISE_TOKEN GITHUB_ENTERPRISE_TOKEN"
        );
        assert!(allowed("7", home, Some("http://127.0.0.1:9")).ends_with("GITHUB_TOKEN"));
        for path in ["pull/7", "pulls/7", "-/merge_requests/7"] {
            for host in [
                "github.com.other.test",
                "other.ghe.com",
                "gitlab.other.test",
            ] {
                assert_eq!(
                    allowed(&format!("https://{host}/o/r/{path}"), home, None),
                    ""
                );
            }
        }
    }

    #[test]
    fn every_variable_that_a_token_is_read_from_is_withheld() {
        let recipient = TokenRecipient {
            host: "forge.test",
            is_known: true,
            api_was_given: true,
        };
        let policy = token_policy();
        for (_, forge) in registry::all() {
            let names = (forge.token_variables_for)(&recipient, &|_| Some("set".into()));
            assert!(!names.is_empty());
            for name in names {
                assert!(policy.withholds(name), "{name}");
            }
        }
    }
}
