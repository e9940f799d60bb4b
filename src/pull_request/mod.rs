//! The review of a pull request: finding it, reading round it, and posting to it.

mod anchors;
mod backlog;
mod context;
mod criteria;
mod criteria_list;
mod posting;

pub use self::backlog::{PullName, batch_key, defer, not_yet_waiting, settle, split};
pub use self::context::PullContext;
pub use self::criteria::{brief, judge, of};
pub use self::posting::post_stored;

use std::path::Path;

use crate::code::error::{Error, Result};
use crate::forge::{self, Forge, ForgeChoice, ForgeError, Pull, PullAddress, PullReference};
use crate::git::{Fetch, PullEnds, Repo};
use crate::http::variable;
use crate::process::Cancel;
use crate::record::{Posting, PullRecord};
use crate::review::ReviewRequest;

/// A pull request, as its forge has it now.
pub struct PullRequest {
    pub address: PullAddress,
    pub pull: Pull,
    pub token: Option<String>,
    forge: Box<dyn Forge>,
}

/// The pull request that a scope means, fetched. `None` if the scope is something else.
pub(super) fn of_scope(
    request: &ReviewRequest,
    cancel: &Cancel,
) -> Result<Option<(PullRequest, PullEnds)>> {
    let (reference, from_event, word) = match &request.scope.words[..] {
        _ if request.patch.is_some() => return Ok(None),
        [] if request.scope.base.is_none()
            && let Some((reference, pull)) = forge::event(&variable) =>
        {
            (reference, pull, None)
        }
        [word] if let Some(reference) = PullReference::parse(word) => (reference, None, Some(word)),
        _ => return Ok(None),
    };
    let is_path = word.is_some_and(|word| {
        request
            .scope
            .start()
            .is_ok_and(|start| start.join(word).exists())
    });
    let repo = match repository(request.scope.folder.as_deref(), cancel) {
        Err(_) if is_path => return Ok(None),
        repo => repo?,
    };
    let is_revision = word
        .map(|word| repo.commit(word))
        .transpose()?
        .flatten()
        .is_some();
    // An abbreviated id can be all digits.
    if is_revision && word.is_some_and(|word| word.len() >= 7) {
        return Ok(None);
    }
    match PullRequest::find(&reference, &request.forge, &repo, from_event, cancel) {
        Ok(opened) => opened.fetch(&repo).map(|ends| Some((opened, ends))),
        Err(error) if !error.is_interrupted() && (is_revision || is_path) && !request.post => {
            Ok(None)
        }
        Err(error) => Err(error),
    }
}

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

    fn record(&self) -> PullRecord {
        PullRecord {
            forge: self.address.kind,
            api_url: self.address.api_url.clone(),
            api_was_given: self.address.was_given(),
            project: self.address.project.clone(),
            number: self.address.number,
            url: self.pull.url.clone(),
            base_branch: self.pull.base_branch.clone(),
            anchors: Vec::new(),
            posting: Posting::Skipped,
        }
    }
}
