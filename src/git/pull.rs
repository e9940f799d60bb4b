//! Fetches a pull request into `refs/proofmark/`, and moves no other ref.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::command::{Git, failure, fields};
use super::repo::{ObjectId, Repo, SHALLOW_HELP};
use crate::code::error::{Error, Result};

/// What to fetch, and from where.
#[derive(Debug)]
pub struct Fetch<'a> {
    /// A remote's name, or a URL.
    pub from: &'a str,
    pub number: u64,
    pub head_ref: &'a str,
    /// The head as the forge has it.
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
        let listing = self
            .git
            .call(r"config -z --get-regexp ^remote\..*\.url$")
            .answer()?
            .unwrap_or_default();
        let remote = |entry: &[u8]| {
            let (key, url) = str::from_utf8(entry).ok()?.split_once('\n')?;
            Some((
                key.strip_prefix("remote.")?
                    .strip_suffix(".url")?
                    .to_owned(),
                url.to_owned(),
            ))
        };
        Ok(fields(listing.as_bytes()).filter_map(remote).collect())
    }

    pub fn fetch_pull(&self, fetch: &Fetch) -> Result<PullEnds> {
        let Fetch {
            number,
            base_branch,
            ..
        } = *fetch;
        let is_branch = self
            .git
            .call("check-ref-format")
            .arg(format!("refs/heads/{base_branch}"))
            .answer()?
            .is_some();
        let Some(head) = ObjectId::parse(fetch.head).filter(|_| is_branch) else {
            return Err(Error::usage(
                format!("the forge gave no valid head or base for #{number}"),
                "check `--forge` and `--api-url`",
            ));
        };
        let [head_ref, base_ref] =
            ["head", "base"].map(|end| format!("refs/proofmark/pull/{number}/{end}"));
        let base = fetch
            .base
            .and_then(ObjectId::parse)
            .map_or(format!("refs/heads/{base_branch}"), |id| id.to_string());
        let refspecs = [
            format!("+{}:{head_ref}", fetch.head_ref),
            format!("+{base}:{base_ref}"),
        ];
        self.fetch(fetch, None, &refspecs)?;

        // Just after a push, either of the two can lag.
        if self.commit(&head_ref)?.as_ref() != Some(&head) {
            return Err(Error::usage(
                format!(
                    "{} is not at {head}, the head that the forge gives",
                    fetch.head_ref
                ),
                "the request has just moved: try again",
            ));
        }
        let base = self
            .commit(&base_ref)?
            .ok_or_else(|| failure("fetch", "the base did not arrive"))?;
        for deeper in ["--deepen=100", "--deepen=2000", "--unshallow"] {
            if !self.is_shallow || self.merge_base(&base, &head)?.is_some() {
                break;
            }
            self.fetch(fetch, Some(deeper), &refspecs)
                .map_err(|error| {
                    Error::usage(format!("this clone is shallow, and {error}"), SHALLOW_HELP)
                })?;
        }
        Ok(PullEnds {
            number,
            branch: fetch.branch.to_owned(),
            base_branch: base_branch.to_owned(),
            base,
            head,
        })
    }

    fn fetch(&self, fetch: &Fetch, option: Option<&str>, refspecs: &[String]) -> Result<()> {
        let attempt = |git: &Git| {
            let call = git.call("fetch --quiet --no-tags --no-prune --no-recurse-submodules --no-write-fetch-head --refmap=");
            let (_, exit) = call
                .args(option)
                .args(["--end-of-options", fetch.from])
                .args(refspecs)
                .outcome()?;
            Ok::<_, Error>(Some(exit.stderr).filter(|_| !exit.status.success()))
        };
        let mut complaint = attempt(&self.git)?;
        if let (Some(_), Some((origin, token))) = (&complaint, &fetch.credentials) {
            let header = format!(
                "Authorization: Basic {}",
                STANDARD.encode(format!("x-access-token:{token}"))
            );
            let key = format!("http.{origin}/.extraheader");
            // The empty value drops a header that a checkout left behind.
            let settings = [
                (&*key, ""),
                (&*key, &header),
                ("http.followRedirects", "false"),
            ];
            complaint = attempt(&self.git.clone().with_settings(settings))?;
        }
        complaint.map_or(Ok(()), |complaint| Err(failure("fetch", &complaint)))
    }
}
