//! Works out which API serves a pull request.
//!
//! The project comes from the pull request's URL, or else from the CI job, or else from each git
//! remote in turn. The forge comes from `--forge`, or else from that URL or job, or else is guessed
//! from the API's URL or the host's name. A server whose name gives nothing away needs `--forge`.

use super::descriptor::ForgeDescriptor;
use super::location::ProjectLocation;
use super::reference::PullReference;
use super::registry;
use crate::code::error::{Error, Result};
use crate::http::{Environment, host_of};
use crate::record::ForgeKind;

/// What the user chose with `--forge` and `--api-url`.
#[derive(Debug, Clone, Default)]
pub struct ForgeChoice {
    pub kind: Option<ForgeKind>,
    pub api_url: Option<String>,
}

/// All that is needed to ask an API about a pull request.
#[derive(Debug, Clone, PartialEq)]
pub struct PullAddress {
    pub kind: ForgeKind,
    pub api_url: String,
    /// The project's name, such as `owner/name`.
    pub project: String,
    pub number: u64,
    /// The git remote of that project, if there is one.
    pub remote: Option<String>,
    pub(super) named_by: HostNamedBy,
}

/// Who named the API's host, which decides what tokens may go there.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum HostNamedBy {
    /// Only a pull request's URL, which anyone can send.
    UrlAlone,
    /// One of the clone's git remotes.
    Remote,
    /// A flag, or the CI system's own variable.
    User,
}

impl PullAddress {
    /// The addresses that the pull request may have, likeliest first. `remotes` holds the name and
    /// the URL of each git remote.
    pub fn candidates(
        reference: &PullReference,
        choice: &ForgeChoice,
        remotes: &[(String, String)],
        environment: Environment,
    ) -> Result<Vec<Self>> {
        let finder = AddressFinder {
            number: reference.number,
            choice,
            remotes: parse_remotes(remotes),
            ci_job: CiJob::detect(environment),
            environment,
        };
        let mut addresses = match (&reference.project, &finder.ci_job) {
            (Some((location, kind)), _) => Vec::from_iter(finder.address(location, Some(*kind))),
            (None, Some(job)) => Vec::from_iter(finder.address(&job.location, Some(job.kind))),
            (None, None) => finder.addresses_of_remotes(),
        };
        addresses.dedup_by(|later, earlier| later.project == earlier.project);
        if addresses.is_empty() {
            return Err(Error::usage(
                format!(
                    "cannot tell which forge has pull request {}",
                    reference.number
                ),
                "give its URL, or add a remote and pass `--forge github|gitlab|gitea` and `--api-url`",
            ));
        }
        Ok(addresses)
    }

    /// Whether a flag or the CI system gave the API's URL.
    pub fn api_was_given(&self) -> bool {
        self.named_by == HostNamedBy::User
    }

    /// The ref under which the base repository keeps the request's head.
    pub fn head_ref(&self) -> String {
        let folder = registry::descriptor(self.kind).head_ref_folder;
        format!("refs/{folder}/{}/head", self.number)
    }

    /// The scheme and host that git may send the token to. The scheme is `http` only where the API
    /// already takes the token in the clear.
    pub fn web_origin(&self) -> String {
        let scheme = if self.api_url.starts_with("http://") {
            "http"
        } else {
            "https"
        };
        format!("{scheme}://{}", self.web_host())
    }

    /// The host of the forge's pages and repositories.
    pub fn web_host(&self) -> String {
        let host = host_of(&self.api_url).unwrap_or_default();
        let prefix = registry::descriptor(self.kind).api_host_prefix;
        host.strip_prefix(prefix).unwrap_or(&host).to_owned()
    }
}

/// A git remote of the clone.
struct GitRemote<'a> {
    name: &'a str,
    location: ProjectLocation,
}

/// The remotes that can be read, likeliest first. In a fork's clone the base repository is
/// `upstream`.
fn parse_remotes(names_and_urls: &[(String, String)]) -> Vec<GitRemote<'_>> {
    let mut remotes = Vec::new();
    for (name, url) in names_and_urls {
        if let Some(location) = ProjectLocation::parse(url) {
            remotes.push(GitRemote { name, location });
        }
    }
    remotes.sort_by_key(|remote| match remote.name {
        "upstream" => 0,
        "origin" => 1,
        _ => 2,
    });
    remotes
}

/// The CI job that Proofmark runs in.
struct CiJob {
    kind: ForgeKind,
    location: ProjectLocation,
    api_url: Option<String>,
}

impl CiJob {
    fn detect(environment: Environment) -> Option<Self> {
        for (kind, forge) in registry::in_ci_order() {
            if let Some(project) = (forge.ci_project)(environment) {
                return Some(Self {
                    kind,
                    location: ProjectLocation::parse(&project.url)?,
                    api_url: project.api_url,
                });
            }
        }
        None
    }
}

/// Turns a project's location into the address of one of its pull requests.
struct AddressFinder<'a> {
    number: u64,
    choice: &'a ForgeChoice,
    remotes: Vec<GitRemote<'a>>,
    ci_job: Option<CiJob>,
    environment: Environment<'a>,
}

impl AddressFinder<'_> {
    fn addresses_of_remotes(&self) -> Vec<PullAddress> {
        self.remotes
            .iter()
            .filter_map(|remote| self.address(&remote.location, None))
            .collect()
    }

    /// The address in one project. `implied` is the forge that a URL or a CI job points to.
    fn address(
        &self,
        location: &ProjectLocation,
        implied: Option<ForgeKind>,
    ) -> Option<PullAddress> {
        let host = location.host();
        let host = host.as_deref();
        let kind = self
            .choice
            .kind
            .or(implied)
            .or_else(|| self.guess_forge(host))?;
        let forge = registry::descriptor(kind);
        let project = location.project(forge)?;
        let (api_url, named_by) = match self.given_api_url(host) {
            Some(url) => (url.trim_end_matches('/').to_owned(), HostNamedBy::User),
            None if self.has_remote_on(host) => (location.api_url(forge)?, HostNamedBy::Remote),
            None => (location.api_url(forge)?, HostNamedBy::UrlAlone),
        };
        Some(PullAddress {
            kind,
            api_url,
            remote: self.remote_of(&project, host, forge),
            project,
            number: self.number,
            named_by,
        })
    }

    /// The forge that the ending of `--api-url` points to, or else the one that the host does.
    fn guess_forge(&self, host: Option<&str>) -> Option<ForgeKind> {
        if let Some(api_url) = &self.choice.api_url {
            for (kind, forge) in registry::all() {
                if api_url.trim_end_matches('/').ends_with(forge.api_path) {
                    return Some(kind);
                }
            }
        }
        let host = host?;
        for (kind, forge) in registry::all() {
            let has_telling_name = forge.host_words.iter().any(|word| host.contains(word));
            if has_telling_name || forge.variable_names_host(host, self.environment) {
                return Some(kind);
            }
        }
        None
    }

    /// The API's URL from `--api-url`, or else from a CI job on the same host.
    fn given_api_url(&self, host: Option<&str>) -> Option<&str> {
        if let Some(url) = &self.choice.api_url {
            return Some(url);
        }
        let job = self.ci_job.as_ref()?;
        if job.location.host().as_deref() != host {
            return None;
        }
        job.api_url.as_deref()
    }

    fn has_remote_on(&self, host: Option<&str>) -> bool {
        self.remotes
            .iter()
            .any(|remote| remote.location.host().as_deref() == host)
    }

    /// The name of the remote that leads to the project, on its host or in a folder.
    fn remote_of(
        &self,
        project: &str,
        host: Option<&str>,
        forge: &ForgeDescriptor,
    ) -> Option<String> {
        for GitRemote { name, location } in &self.remotes {
            let is_same_project = location
                .project(forge)
                .is_some_and(|other| other.eq_ignore_ascii_case(project));
            if is_same_project && (location.is_folder() || location.host().as_deref() == host) {
                return Some((*name).to_owned());
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    fn address(word: &str, remotes: &[(&str, &str)]) -> PullAddress {
        let remotes: Vec<_> = remotes
            .iter()
            .map(|&(name, url)| (name.to_owned(), url.to_owned()))
            .collect();
        PullAddress::candidates(
            &PullReference::parse(word).unwrap(),
            &ForgeChoice::default(),
            &remotes,
            &|_| None,
        )
        .unwrap()
        .remove(0)
    }

    #[test]
    fn a_remote_or_a_url_gives_the_api_and_the_project() {
        for (word, remote, api_url, project) in [
            (
                "7",
                "git@github.com:o/r.git",
                "https://api.github.com",
                "o/r",
            ),
            (
                "#7",
                "https://user:word@acme.ghe.com/o/r",
                "https://api.acme.ghe.com",
                "o/r",
            ),
            (
                "7",
                "ssh://git@github.corp.test:2222/o/r.git",
                "https://github.corp.test/api/v3",
                "o/r",
            ),
            (
                "!7",
                "https://gitlab.com/g/sub/r.git",
                "https://gitlab.com/api/v4",
                "g/sub/r",
            ),
            (
                "7",
                "https://codeberg.org/o/r/",
                "https://codeberg.org/api/v1",
                "o/r",
            ),
            (
                "http://a.test:3000/git/o/r/pulls/7/files",
                "/srv/x",
                "http://a.test:3000/git/api/v1",
                "o/r",
            ),
            (
                "https://b.test/g/r/-/merge_requests/7#note_1",
                "/srv/x",
                "https://b.test/api/v4",
                "g/r",
            ),
        ] {
            let found = address(word, &[("origin", remote)]);
            assert_eq!(
                (&*found.api_url, &*found.project, found.number),
                (api_url, project, 7),
                "{remote}"
            );
        }
        assert_eq!(
            ["main", "0123", "https://github.com/o/r"].map(PullReference::parse),
            [None, None, None]
        );
    }

    #[test]
    fn the_base_repository_comes_before_the_fork() {
        let found = address(
            "7",
            &[
                ("origin", "git@github.com:me/r"),
                ("upstream", "git@github.com:o/r"),
            ],
        );
        assert_eq!(
            (&*found.project, found.remote.as_deref()),
            ("o/r", Some("upstream"))
        );
    }
}
