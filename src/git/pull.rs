//! Fetches a pull request into `refs/proofmark/`, and moves no other ref.
//!
//! What a forge says is not trusted: its head must be a full id, its base a valid branch name, and
//! the commit that arrives must be the one that it named.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::command::{Git, failure, fields};
use super::object_id::ObjectId;
use super::repo::{Repo, SHALLOW_HELP};
use crate::code::error::{Error, Result};
use crate::process::ProcessExit;

/// The options that deepen a shallow clone, in the order in which they are tried.
const DEEPENING_STEPS: [&str; 3] = ["--deepen=100", "--deepen=2000", "--unshallow"];

/// What to fetch, and from where.
#[derive(Debug)]
pub struct Fetch<'a> {
    /// A remote's name, or a URL.
    pub from: &'a str,
    pub number: u64,
    /// The ref under which the forge keeps the request's head.
    pub head_ref: &'a str,
    /// The id of the head, as the forge's API gives it.
    pub head: &'a str,
    pub branch: &'a str,
    pub base_branch: &'a str,
    /// A commit to compare with in place of the branch's tip.
    pub base: Option<&'a str>,
    /// `SCHEME://HOST` and its token, for when git's own credentials do not serve.
    pub credentials: Option<(String, &'a str)>,
}

/// The two ends of a pull request.
#[derive(Debug, Clone)]
pub struct PullEnds {
    pub number: u64,
    pub branch: String,
    pub base_branch: String,
    pub base: ObjectId,
    pub head: ObjectId,
}

impl Repo {
    /// Each remote's name, and its URL as it was written.
    pub fn remotes(&self) -> Result<Vec<(String, String)>> {
        let call = self.git.call(r"config -z --get-regexp ^remote\..*\.url$");
        let listing = call.answer()?.unwrap_or_default();
        Ok(fields(listing.as_bytes())
            .filter_map(parse_remote)
            .collect())
    }

    /// Fetches both ends of a pull request, and enough history to find where they part.
    pub fn fetch_pull(&self, fetch: &Fetch) -> Result<PullEnds> {
        let number = fetch.number;
        let base_branch_ref = format!("refs/heads/{}", fetch.base_branch);
        let is_valid_base = self.is_valid_ref(&base_branch_ref)?;
        let head = match ObjectId::parse(fetch.head) {
            Some(head) if is_valid_base => head,
            _ => {
                let cause = format!("the forge gave no valid head or base for #{number}");
                return Err(Error::network(cause, "check `--forge` and `--api-url`"));
            }
        };
        let remote_base = match fetch.base.and_then(ObjectId::parse) {
            Some(id) => id.to_string(),
            None => base_branch_ref,
        };
        let local_head = format!("refs/proofmark/pull/{number}/head");
        let local_base = format!("refs/proofmark/pull/{number}/base");
        let refspecs = [
            format!("+{}:{local_head}", fetch.head_ref),
            format!("+{remote_base}:{local_base}"),
        ];
        self.fetch(fetch, None, &refspecs)?;

        // Just after a push, either the API or the ref can lag.
        if self.commit(&local_head)?.as_ref() != Some(&head) {
            return Err(Error::network(
                format!(
                    "{} is not at {head}, the head that the forge gives",
                    fetch.head_ref
                ),
                "the request has just moved: try again",
            ));
        }
        let Some(base) = self.commit(&local_base)? else {
            return Err(failure("fetch", "the base did not arrive"));
        };
        for step in DEEPENING_STEPS {
            if !self.is_shallow || self.merge_base(&base, &head)?.is_some() {
                break;
            }
            if let Err(error) = self.fetch(fetch, Some(step), &refspecs) {
                let cause = format!("this clone is shallow, and {error}");
                return Err(Error::system(cause, SHALLOW_HELP).with_source(error));
            }
        }
        Ok(PullEnds {
            number,
            branch: fetch.branch.to_owned(),
            base_branch: fetch.base_branch.to_owned(),
            base,
            head,
        })
    }

    fn is_valid_ref(&self, name: &str) -> Result<bool> {
        Ok(self
            .git
            .call("check-ref-format")
            .arg(name)
            .answer()?
            .is_some())
    }

    /// Fetches with git's own credentials and, if that fails, with the forge's token.
    fn fetch(&self, fetch: &Fetch, option: Option<&str>, refspecs: &[String]) -> Result<()> {
        let mut exit = run_fetch(&self.git, fetch.from, option, refspecs)?;
        if !exit.status.success()
            && let Some((origin, token)) = &fetch.credentials
        {
            tracing::debug!(
                origin,
                "the fetch failed, so trying it with the forge's token"
            );
            let git = with_token(self.git.clone(), origin, token);
            exit = run_fetch(&git, fetch.from, option, refspecs)?;
        }
        if !exit.status.success() {
            return Err(failure("fetch", &exit.stderr));
        }
        Ok(())
    }
}

/// Reads `remote.NAME.url`, a line end and the URL.
fn parse_remote(entry: &[u8]) -> Option<(String, String)> {
    let (key, url) = str::from_utf8(entry).ok()?.split_once('\n')?;
    let name = key.strip_prefix("remote.")?.strip_suffix(".url")?;
    Some((name.to_owned(), url.to_owned()))
}

/// Runs one fetch. Its options keep git from writing any ref but those of `refspecs`.
fn run_fetch(
    git: &Git,
    from: &str,
    option: Option<&str>,
    refspecs: &[String],
) -> Result<ProcessExit> {
    let words = "fetch --quiet --no-tags --no-prune --no-recurse-submodules \
        --no-write-fetch-head --refmap=";
    let (_, exit) = git
        .call(words)
        .args(option)
        .args(["--end-of-options", from])
        .args(refspecs)
        .outcome()?;
    Ok(exit)
}

/// A git that sends the token to `origin` alone, and follows no redirect away from there.
fn with_token(git: Git, origin: &str, token: &str) -> Git {
    let credentials = STANDARD.encode(format!("x-access-token:{token}"));
    let header = format!("Authorization: Basic {credentials}");
    let key = format!("http.{origin}/.extraheader");
    git.with_settings([
        // The empty value drops a header that a checkout left behind.
        (key.as_str(), ""),
        (key.as_str(), &header),
        ("http.followRedirects", "false"),
    ])
}
