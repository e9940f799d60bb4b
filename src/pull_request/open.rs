//! Finds the pull request that a scope means, and fetches its commits.

use std::path::Path;

use crate::code::error::{Error, Result};
use crate::forge::{self, Forge, ForgeChoice, ForgeError, Pull, PullAddress, PullReference};
use crate::git::{Fetch, PullEnds, Repo, ScopeRequest};
use crate::http::variable;
use crate::process::Cancel;
use crate::record::{Anchor, Posting, PullRecord};

/// A pull request, as its forge has it now.
pub struct PullRequest {
    pub address: PullAddress,
    pub pull: Pull,
    /// The token that the forge is asked with, if there is one.
    pub token: Option<String>,
    pub(super) forge: Box<dyn Forge>,
}

/// What a word that is also a path or a revision means, if no pull request has that number.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PullLookup {
    /// Then it means the path or the revision.
    Optional,
    /// Then it is an error, as the review is to be posted.
    Required,
}

/// An abbreviated commit id can be all digits; from this length on, that is what a number means.
const MIN_COMMIT_ID_CHARS: usize = 7;
/// The HTTP status for a pull request that does not exist, or may not be seen.
const NOT_FOUND: u16 = 404;

/// The pull request that a scope means, fetched. `None` if the scope is something else. In a CI job
/// for a pull request, no scope at all means that request.
pub fn open_scope(
    scope: &ScopeRequest,
    choice: &ForgeChoice,
    lookup: PullLookup,
    cancel: &Cancel,
) -> Result<Option<(PullRequest, PullEnds)>> {
    match &scope.words[..] {
        [] if scope.base.is_none() => open_from_ci_event(scope, choice, cancel),
        [word] => open_word(word, scope, choice, lookup, cancel),
        _ => Ok(None),
    }
}

/// The pull request that this CI job runs for, if it runs for one.
fn open_from_ci_event(
    scope: &ScopeRequest,
    choice: &ForgeChoice,
    cancel: &Cancel,
) -> Result<Option<(PullRequest, PullEnds)>> {
    let Some((reference, from_event)) = forge::ci_event(&variable) else {
        return Ok(None);
    };
    tracing::debug!(
        number = reference.number,
        "the CI job's pull request is the scope"
    );
    let repo = require_clone(scope.folder.as_deref(), cancel)?;
    let request = PullRequest::find(&reference, choice, &repo, from_event, cancel)?;
    let ends = request.fetch(&repo)?;
    Ok(Some((request, ends)))
}

/// The pull request that the scope's one word names. A number may also be a path or a revision.
fn open_word(
    word: &str,
    scope: &ScopeRequest,
    choice: &ForgeChoice,
    lookup: PullLookup,
    cancel: &Cancel,
) -> Result<Option<(PullRequest, PullEnds)>> {
    let Some(reference) = PullReference::parse(word) else {
        return Ok(None);
    };
    let is_path = scope.start().is_ok_and(|start| start.join(word).exists());
    let repo = match require_clone(scope.folder.as_deref(), cancel) {
        Ok(repo) => repo,
        Err(_) if is_path => return Ok(None),
        Err(error) => return Err(error),
    };
    let is_revision = repo.commit(word)?.is_some();
    if is_revision && word.len() >= MIN_COMMIT_ID_CHARS {
        return Ok(None);
    }
    let has_other_meaning = (is_revision || is_path) && lookup == PullLookup::Optional;
    match PullRequest::find(&reference, choice, &repo, None, cancel) {
        Ok(request) => {
            let ends = request.fetch(&repo)?;
            Ok(Some((request, ends)))
        }
        Err(error) if has_other_meaning && !error.is_interrupted() => {
            tracing::debug!(
                number = reference.number,
                "no such pull request was found, so the number is a path or a revision"
            );
            Ok(None)
        }
        Err(error) => Err(error),
    }
}

/// The clone around `folder`, which a pull request is read through.
pub fn require_clone(folder: Option<&Path>, cancel: &Cancel) -> Result<Repo> {
    match Repo::discover(folder, cancel)? {
        Some(repo) => Ok(repo),
        None => Err(Error::usage(
            "a pull request is read through a clone, and this is none",
            "run inside a clone of its repository",
        )),
    }
}

impl PullRequest {
    /// Asks each forge that the reference may mean, until one has the pull request. `from_event`
    /// serves if the API will not answer, as for a fork's job with no token.
    pub(super) fn find(
        reference: &PullReference,
        choice: &ForgeChoice,
        repo: &Repo,
        from_event: Option<Pull>,
        cancel: &Cancel,
    ) -> Result<Self> {
        let mut first_refusal: Option<ForgeError> = None;
        for address in PullAddress::candidates(reference, choice, &repo.remotes()?, &variable)? {
            let token = forge::token(&address, &variable, cancel);
            let forge = forge::open(&address, token.as_deref(), cancel)?;
            let answer = forge
                .pull()
                .or_else(|refusal| from_event.clone().ok_or(refusal));
            cancel.check()?;
            match answer {
                Ok(pull) => {
                    return Ok(Self {
                        address,
                        pull,
                        token,
                        forge,
                    });
                }
                Err(refusal) if refusal.status == Some(NOT_FOUND) => {
                    let cause = format!(
                        "{} has no pull request {} that can be seen: {}",
                        address.project, address.number, refusal.cause
                    );
                    first_refusal.get_or_insert(ForgeError { cause, ..refusal });
                }
                Err(refusal) => return Err(refusal.into()),
            }
        }
        match first_refusal {
            Some(refusal) => Err(refusal.into()),
            None => Err(Error::bug("no forge was asked")),
        }
    }

    /// Fetches the pull request's commits into the clone.
    fn fetch(&self, repo: &Repo) -> Result<PullEnds> {
        let Self {
            address,
            pull,
            token,
            ..
        } = self;
        // The forge's word is taken for a web address only: git would run a helper for some others.
        let clone_url = pull
            .clone_url
            .as_deref()
            .filter(|url| url.starts_with("https://") || url.starts_with("http://"));
        repo.fetch_pull(&Fetch {
            from: address.remote.as_deref().or(clone_url).unwrap_or("origin"),
            number: address.number,
            head_ref: &address.head_ref(),
            head: &pull.head,
            branch: &pull.branch,
            base_branch: &pull.base_branch,
            base: pull.closed_base.as_deref(),
            credentials: token.as_deref().map(|token| (address.web_origin(), token)),
        })
    }

    /// The pull request as a record holds it, as yet unposted.
    pub(super) fn record(&self, anchors: Vec<Anchor>) -> PullRecord {
        PullRecord {
            forge: self.address.kind,
            api_url: self.address.api_url.clone(),
            api_was_given: self.address.api_was_given(),
            project: self.address.project.clone(),
            number: self.address.number,
            url: self.pull.url.clone(),
            base_branch: self.pull.base_branch.clone(),
            anchors,
            posting: Posting::Skipped,
        }
    }
}
