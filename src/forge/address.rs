//! Which pull request is meant, and which API serves it.

use crate::code::error::{Error, Result};
use crate::http::{Environment, host_of};
use crate::record::ForgeKind;

/// `--forge` and `--api-url`.
#[derive(Debug, Clone, Default)]
pub struct ForgeChoice {
    pub kind: Option<ForgeKind>,
    pub api_url: Option<String>,
}

/// A pull request as the user named it.
#[derive(Debug, Clone, PartialEq)]
pub struct PullReference {
    pub number: u64,
    /// For a URL: its project, and the forge that its form implies.
    place: Option<(Place, ForgeKind)>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct PullAddress {
    pub kind: ForgeKind,
    pub api_url: String,
    /// `owner/name`.
    pub project: String,
    pub number: u64,
    /// The git remote of that project, if there is one.
    pub remote: Option<String>,
    pub(super) named_by: NamedBy,
}

/// Who named the API's host, which decides what tokens may go there.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum NamedBy {
    /// Only a pull request's URL, which anyone can send.
    Nobody,
    Remote,
    /// A flag, or the CI system's own variable.
    User,
}

/// A project's place, from a remote or a URL.
#[derive(Debug, Clone, PartialEq)]
struct Place {
    /// `https://host`; `None` for a folder.
    origin: Option<String>,
    path: String,
}

impl PullReference {
    /// `123`, `#123`, `!123` or a URL.
    pub fn parse(word: &str) -> Option<Self> {
        if !word.starts_with("http") {
            let digits = word.strip_prefix(['#', '!']).unwrap_or(word);
            return digits
                .parse()
                .ok()
                .filter(|_| !digits.starts_with(['0', '+']))
                .map(Self::number);
        }
        let forms = [
            ("/-/merge_requests/", ForgeKind::Gitlab),
            ("/pull/", ForgeKind::Github),
            ("/pulls/", ForgeKind::Gitea),
        ];
        let ((project, rest), kind) = forms
            .into_iter()
            .find_map(|(mark, kind)| Some((word.rsplit_once(mark)?, kind)))?;
        let number = rest.split(['/', '#', '?']).next()?.parse().ok()?;
        Some(Self {
            number,
            place: Some((Place::of(project)?, kind)),
        })
    }

    pub fn number(number: u64) -> Self {
        Self {
            number,
            place: None,
        }
    }
}

impl PullAddress {
    /// Where the request may be, likeliest first. `remotes` are names and URLs; in a fork's clone
    /// the base repository is `upstream`.
    pub fn candidates(
        reference: &PullReference,
        choice: &ForgeChoice,
        remotes: &[(String, String)],
        environment: Environment,
    ) -> Result<Vec<Self>> {
        let mut remotes: Vec<(&str, Place)> = remotes
            .iter()
            .filter_map(|(name, url)| Some((name.as_str(), Place::of(url)?)))
            .collect();
        remotes.sort_by_key(|&(name, _)| (name != "upstream", name != "origin"));
        let ci = Ci::of(environment);
        let places: Vec<(Place, Option<ForgeKind>)> = match (&reference.place, &ci) {
            (Some((place, kind)), _) => vec![(place.clone(), Some(*kind))],
            (None, Some(ci)) => vec![(ci.place.clone(), Some(ci.kind))],
            (None, None) => remotes
                .iter()
                .map(|(_, place)| (place.clone(), None))
                .collect(),
        };
        let address = |(place, implied): (Place, Option<ForgeKind>)| {
            let ci = ci.as_ref().filter(|ci| ci.place.host() == place.host());
            let kind = choice.kind.or(implied).or_else(|| {
                guess(
                    choice.api_url.as_deref(),
                    place.host().as_deref(),
                    environment,
                )
            })?;
            let project = place.project(kind)?;
            let is_same = |other: &Place| {
                other
                    .project(kind)
                    .is_some_and(|it| it.eq_ignore_ascii_case(&project))
            };
            let is_on_host = |other: &Place| other.host() == place.host();
            let remote = remotes
                .iter()
                .find(|(_, other)| is_same(other) && (is_on_host(other) || other.origin.is_none()));
            let (api_url, named_by) = match choice
                .api_url
                .as_ref()
                .or(ci.and_then(|ci| ci.api_url.as_ref()))
            {
                Some(url) => (url.trim_end_matches('/').to_owned(), NamedBy::User),
                None if remotes.iter().any(|(_, other)| is_on_host(other)) => {
                    (place.api_url(kind)?, NamedBy::Remote)
                }
                None => (place.api_url(kind)?, NamedBy::Nobody),
            };
            let remote = remote.map(|&(name, _)| name.to_owned());
            Some(Self {
                kind,
                api_url,
                project,
                number: reference.number,
                remote,
                named_by,
            })
        };
        let mut addresses: Vec<Self> = places.into_iter().filter_map(address).collect();
        addresses.dedup_by(|later, earlier| later.project == earlier.project);
        if addresses.is_empty() {
            let cause = format!(
                "cannot tell which forge has pull request {}",
                reference.number
            );
            return Err(Error::usage(
                cause,
                "give its URL, or add a remote and pass `--forge github|gitlab|gitea` and `--api-url`",
            ));
        }
        Ok(addresses)
    }

    pub fn was_given(&self) -> bool {
        self.named_by == NamedBy::User
    }

    /// The ref under which the base repository keeps the request's head.
    pub fn head_ref(&self) -> String {
        let folder = if self.kind == ForgeKind::Gitlab {
            "merge-requests"
        } else {
            "pull"
        };
        format!("refs/{folder}/{}/head", self.number)
    }

    /// Git may carry the token in the clear only where the API already does.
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
        host.strip_prefix("api.")
            .filter(|_| self.kind == ForgeKind::Github)
            .unwrap_or(&host)
            .to_owned()
    }
}

impl Place {
    fn of(url: &str) -> Option<Self> {
        let url = url.trim_end_matches('/').trim_end_matches(".git");
        let bare = |authority: &str| {
            authority
                .rsplit('@')
                .next()
                .unwrap_or(authority)
                .to_lowercase()
        };
        let (origin, path) = match (url.split_once("://"), url.split_once(':')) {
            (Some(("file", path)), _) => (None, path),
            (Some((scheme, rest)), _) => {
                let (authority, path) = rest.split_once('/')?;
                let host = bare(authority);
                // An SSH port says nothing about the web's.
                let origin = if scheme.starts_with("http") {
                    format!("{scheme}://{host}")
                } else {
                    format!("https://{}", host.split(':').next()?)
                };
                (Some(origin), path)
            }
            (None, Some((authority, path))) if authority.len() > 1 && !authority.contains('/') => {
                (Some(format!("https://{}", bare(authority))), path)
            }
            _ => (None, url),
        };
        Some(Self {
            origin: origin.map(|it| it.replace("://ssh.github.com", "://github.com")),
            path: path.trim_matches('/').to_owned(),
        })
    }

    fn host(&self) -> Option<String> {
        host_of(self.origin.as_ref()?)
    }

    /// Only GitLab nests groups; elsewhere, what comes before is where the forge is mounted.
    fn project(&self, kind: ForgeKind) -> Option<String> {
        let parts: Vec<&str> = self.path.split('/').collect();
        let from = if kind == ForgeKind::Gitlab && self.origin.is_some() {
            0
        } else {
            parts.len().checked_sub(2)?
        };
        let is_name = |part: &&str| {
            !part.trim_matches('.').is_empty()
                && part
                    .chars()
                    .all(|it| it.is_ascii_alphanumeric() || "._-".contains(it))
        };
        parts[from..]
            .iter()
            .all(is_name)
            .then(|| parts[from..].join("/"))
    }

    fn api_url(&self, kind: ForgeKind) -> Option<String> {
        let (origin, host) = (self.origin.as_ref()?, self.host()?);
        let mount = self.path.strip_suffix(&self.project(kind)?)?;
        Some(match kind {
            ForgeKind::Github if host == "github.com" || host.ends_with(".ghe.com") => {
                format!("https://api.{host}")
            }
            ForgeKind::Github => format!("{origin}/api/v3"),
            ForgeKind::Gitlab => format!("{origin}/api/v4"),
            ForgeKind::Gitea => format!("{origin}/{mount}api/v1"),
        })
    }
}

/// The project that a CI job runs for.
struct Ci {
    kind: ForgeKind,
    place: Place,
    api_url: Option<String>,
}

impl Ci {
    fn of(environment: Environment) -> Option<Self> {
        let ci = |kind, server: String, project: String, api_url| {
            Some(Self {
                kind,
                place: Place::of(&format!("{server}/{project}"))?,
                api_url,
            })
        };
        if let Some(project) =
            environment("CI_MERGE_REQUEST_PROJECT_PATH").or_else(|| environment("CI_PROJECT_PATH"))
        {
            return ci(
                ForgeKind::Gitlab,
                environment("CI_SERVER_URL")?,
                project,
                environment("CI_API_V4_URL"),
            );
        }
        let project = environment("GITHUB_REPOSITORY")?;
        let is_gitea = environment("GITEA_ACTIONS")
            .or_else(|| environment("FORGEJO_ACTIONS"))
            .is_some();
        let server = environment("GITHUB_SERVER_URL").unwrap_or("https://github.com".into());
        ci(
            if is_gitea {
                ForgeKind::Gitea
            } else {
                ForgeKind::Github
            },
            server,
            project,
            environment("GITHUB_API_URL"),
        )
    }
}

fn guess(api_url: Option<&str>, host: Option<&str>, environment: Environment) -> Option<ForgeKind> {
    let signs = [
        (
            ForgeKind::Github,
            "/api/v3",
            &["github", ".ghe.com"][..],
            "GH_HOST",
        ),
        (ForgeKind::Gitlab, "/api/v4", &["gitlab"], "GITLAB_HOST"),
        (
            ForgeKind::Gitea,
            "/api/v1",
            &["gitea", "forgejo", "codeberg"],
            "GITEA_HOST",
        ),
    ];
    let by_api = signs.iter().find(|(_, ending, ..)| {
        api_url.is_some_and(|url| url.trim_end_matches('/').ends_with(ending))
    });
    let is_named = |variable| {
        environment(variable)
            .and_then(|it| host_of(&it))
            .is_some_and(|it| Some(it.as_str()) == host)
    };
    let by_host = signs.iter().find(|(_, _, words, variable)| {
        is_named(variable)
            || words
                .iter()
                .any(|word| host.is_some_and(|it| it.contains(word)))
    });
    by_api.or(by_host).map(|&(kind, ..)| kind)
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
