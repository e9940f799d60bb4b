//! Finds the pull request that a scope means, and fetches its commits.

use std::path::Path;

use crate::code::error::{Error, Result};
use crate::forge::{self, Forge, ForgeChoice, ForgeError, Pull, PullAddress, PullReference};
use crate::git::{Fetch, PullEnds, Repo, ScopeRequest};
use crate::http::variable;
use crate::process::Cancel;
use crate::record::{Posting, PullRecord};

/// A pull request, as its forge has it now.
pub struct PullRequest {
    pub address: PullAddress,
    pub pull: Pull,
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

/// The pull request that a scope means, fetched. `None` if the scope is something else. In a CI job
/// for a pull request, no scope at all means that request.
pub fn open_scope(
    scope: &ScopeRequest,
    choice: &ForgeChoice,
    lookup: PullLookup,
    cancel: &Cancel,
) -> Result<Option<(PullRequest, PullEnds)>> {
    let (reference, from_event, word) = match &scope.words[..] {
        [] if scope.base.is_none()
            && let Some((reference, pull)) = forge::ci_event(&variable) =>
        {
            (reference, pull, None)
        }
        [word] if let Some(reference) = PullReference::parse(word) => (reference, None, Some(word)),
        _ => return Ok(None),
    };
    let is_path =
        word.is_some_and(|word| scope.start().is_ok_and(|start| start.join(word).exists()));
    let repo = match repository(scope.folder.as_deref(), cancel) {
        Err(_) if is_path => return Ok(None),
        repo => repo?,
    };
    let mut is_revision = false;
    if let Some(word) = word {
        is_revision = repo.commit(word)?.is_some();
        if is_revision && word.len() >= MIN_COMMIT_ID_CHARS {
            return Ok(None);
        }
    }
    let has_other_meaning = (is_revision || is_path) && lookup == PullLookup::Optional;
    match PullRequest::find(&reference, choice, &repo, from_event, cancel) {
        Ok(request) => {
            let ends = request.fetch(&repo)?;
            Ok(Some((request, ends)))
        }
        Err(error) if has_other_meaning && !error.is_interrupted() => Ok(None),
        Err(error) => Err(error),
    }
}

/// The clone around `folder`, which a pull request is read through.
pub fn repository(folder: Option<&Path>, cancel: &Cancel) -> Result<Repo> {
    let outside = || {
        Error::usage(
            "a pull request is read through a clone, and this is none",
            "run inside a clone of its repository",
        )
    };
    Repo::discover(folder, cancel)?.ok_or_else(outside)
}

impl PullRequest {
    /// `from_event` serves if the API will not answer, as for a fork's job with no token.
    pub fn find(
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
                Err(refusal) if refusal.status == Some(404) => {
                    let cause = format!(
                        "{} has no pull request {} that can be seen: {}",
                        address.project, address.number, refusal.cause
                    );
                    first_refusal.get_or_insert(ForgeError { cause, ..refusal });
                }
                Err(refusal) => return Err(refusal.into()),
            }
        }
        Err(first_refusal.map_or_else(|| Error::bug("no forge was asked"), Into::into))
    }

    pub fn fetch(&self, repo: &Repo) -> Result<PullEnds> {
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
            .filter(|url| ["https://", "http://"].iter().any(|it| url.starts_with(it)));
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

    pub(super) fn record(&self) -> PullRecord {
        PullRecord {
            forge: self.address.kind,
            api_url: self.address.api_url.clone(),
            api_was_given: self.address.api_was_given(),
            project: self.address.project.clone(),
            number: self.address.number,
            url: self.pull.url.clone(),
            base_branch: self.pull.base_branch.clone(),
            anchors: Vec::new(),
            posting: Posting::Skipped,
        }
    }
}
