//! The steps of the load stage.

use std::path::PathBuf;

use super::disclosures::Audience;
use super::pin::{pin_patch, pin_scope_for};
use super::pinned::PinnedChange;
use super::requirements::Requirements;
use crate::code::error::{Error, Result};
use crate::forge::PullReference;
use crate::git::{PullEnds, ScopeRequest};
use crate::process::Cancel;
use crate::pull_request::{self, PullLookup, PullRequest};
use crate::record::Note;
use crate::review::request::ReviewRequest;
use crate::store::Store;

/// All that the load stage read.
pub struct LoadedReview {
    pub pinned: PinnedChange,
    pub requirements: Requirements,
    /// The repository's store; `None` outside a repository.
    pub store: Option<Store>,
    /// The working folder, from which the user's paths count.
    pub start: PathBuf,
    /// The note that names the other pull requests that were given, which wait in the backlog.
    pub backlog_note: Option<Note>,
}

/// Reads the change that a request names.
pub fn load(request: &ReviewRequest, cancel: &Cancel) -> Result<LoadedReview> {
    // One run reviews one pull request. Any more go to the backlog.
    let (mut scope, other_pulls) = pull_request::split_scope(&request.scope);
    let mut pull = None;
    if let Some((found, ends)) = open_pull_request(request, &scope, cancel)? {
        pull = Some(found);
        scope.pull = Some(ends);
    }
    if request.post && pull.is_none() {
        return Err(Error::usage(
            "`--post` needs a pull request",
            "name one by its number or URL",
        )
        .with_tool_cause("`post` needs a pull request"));
    }

    let pinned = match &request.patch {
        Some(path) => pin_patch(path, &scope, &request.settings, cancel)?,
        None if request.post => pin_scope_for(Audience::Public, &scope, &request.settings, cancel)?,
        None => pin_scope_for(Audience::User, &scope, &request.settings, cancel)?,
    };
    // The change's secrets are not known yet, so its branch is not named.
    tracing::debug!(
        base = pinned.scope.base,
        head = pinned.scope.head,
        snapshot = pinned.scope.snapshot,
        files = pinned.change.files.len(),
        "the change is pinned"
    );
    let start = scope.start()?;
    let requirements = Requirements::read(&pinned, pull, request.spec.as_deref(), &start)?;
    request
        .playbook
        .refuse_unless_playbook(pinned.config.contract)?;

    let first_pull = requirements.pull.as_ref();
    let backlog_note = defer(&other_pulls, first_pull, &pinned, request, cancel)?;
    Ok(LoadedReview {
        store: pinned.store(),
        pinned,
        requirements,
        start,
        backlog_note,
    })
}

/// The pull request that the scope means, if it means one, with its commits fetched.
fn open_pull_request(
    request: &ReviewRequest,
    scope: &ScopeRequest,
    cancel: &Cancel,
) -> Result<Option<(PullRequest, PullEnds)>> {
    if request.patch.is_some() {
        return Ok(None);
    }
    let lookup = if request.post {
        PullLookup::Required
    } else {
        PullLookup::Optional
    };
    pull_request::open_scope(scope, &request.forge, lookup, cancel)
}

/// Puts the other pull requests in the backlog. If that fails the review must not start, or nothing
/// would track them.
fn defer(
    others: &[PullReference],
    first: Option<&PullRequest>,
    pinned: &PinnedChange,
    request: &ReviewRequest,
    cancel: &Cancel,
) -> Result<Option<Note>> {
    if others.is_empty() {
        return Ok(None);
    }
    let (Some(first), Some(store)) = (first, pinned.store()) else {
        return Err(Error::usage(
            "the first number is not a pull request",
            "give its URL",
        ));
    };
    if !pinned.config.save {
        return Err(Error::usage(
            "all pull requests but the first go to the backlog, which `--no-save` forbids",
            "name one pull request, or allow saving",
        ));
    }
    let repo = pull_request::require_clone(request.scope.folder.as_deref(), cancel)?;
    let pulls = first.others(others, &request.forge, &repo, cancel)?;
    if pulls.is_empty() || request.mode.is_dry_run() {
        return Ok(None);
    }
    pull_request::defer(&pulls, &store).map(Some)
}
