//! What "the last review" means: the latest of this branch or request, and never another's.

use crate::code::change::{Change, Scope, ScopeKind};
use crate::code::error::Result;
use crate::git::Repo;
use crate::record::{Review, Status};
use crate::store::{SavedReview, Store};

/// What a review is about.
#[derive(PartialEq)]
enum Subject<'a> {
    /// The work on a branch, or on a detached `HEAD`.
    Branch(Option<&'a str>),
    Request {
        project: &'a str,
        number: u64,
    },
    /// Named files, a patch, or commits that name no branch; with the branch that was checked out.
    Other(ScopeKind, Option<&'a str>),
}

/// The stored review that a command means by `last`.
pub struct LatestReview {
    pub review: Review,
    /// A later one of some other branch or request, made while this branch was checked out.
    pub passed_over: Option<SavedReview>,
}

/// The latest review of the branch that is checked out, or of its request. With none, or on the
/// default branch, from where people review anything, it is the latest that was made from here.
pub fn latest(
    store: &Store,
    repo: &Repo,
    is_wanted: fn(&Review) -> bool,
) -> Result<Option<LatestReview>> {
    let checkout = repo.current_branch()?;
    let head = repo.commit("HEAD")?.map(|id| id.to_string());
    let has_own_work = match &checkout {
        Some(branch) => !repo.is_default_branch(branch)?,
        None => false,
    };
    let mut made_here = None;
    for saved in store.reviews()? {
        let saved = saved?;
        let Review { scope, pull, .. } = &saved.review;
        if !is_wanted(&saved.review) {
            continue;
        }
        let is_made_here = saved.checkout == checkout;
        let is_own = match (&scope.branch, pull) {
            (_, Some(_)) if head.is_some() && scope.head == head => true,
            // A fork's request can come from a branch called `main`.
            (Some(_), Some(_)) if !has_own_work => false,
            (Some(_), _) => scope.branch == checkout,
            (None, _) => is_made_here,
        };
        if is_own || (is_made_here && !has_own_work) {
            return Ok(Some(LatestReview {
                review: saved.review,
                passed_over: made_here,
            }));
        }
        if is_made_here && made_here.is_none() {
            made_here = Some(saved);
        }
    }
    Ok(made_here.map(|saved| LatestReview {
        review: saved.review,
        passed_over: None,
    }))
}

/// The stored review that `--since last` follows. `pull` is the project and the number of the pull
/// request under review, and `checkout` the branch that is checked out.
///
/// A review in between that failed, had no model or read another scope, as a hook's does, says
/// nothing of what seats found before it.
pub fn last_round(
    store: &Store,
    scope: &Scope,
    change: &Change,
    pull: Option<(&str, u64)>,
    checkout: Option<&str>,
) -> Result<Option<Review>> {
    let subject = Subject::of(scope, pull, checkout);
    let mut latest = None;
    for saved in store.reviews()? {
        let saved = saved?;
        if !is_about(&saved, &subject, scope, change) {
            continue;
        }
        let review = saved.review;
        if review.findings.iter().any(|it| it.finding.source.is_seat()) {
            return Ok(Some(review));
        }
        let read_the_same = review.status == Status::Complete && review.scope.label == scope.label;
        let supersedes = read_the_same || review.round.is_some();
        latest.get_or_insert(review);
        if supersedes {
            break;
        }
    }
    Ok(latest)
}

fn is_about(saved: &SavedReview, subject: &Subject, present: &Scope, change: &Change) -> bool {
    let Review {
        scope, pull, files, ..
    } = &saved.review;
    let request = pull.as_ref().map(|it| (it.project.as_str(), it.number));
    let then = Subject::of(scope, request, saved.checkout.as_deref());
    let shares_a_file = || files.iter().any(|file| change.file(&file.path).is_some());
    match (&then, subject) {
        // Anyone's fork can have a branch of the same name.
        (Subject::Branch(_), Subject::Request { .. })
        | (Subject::Request { .. }, Subject::Branch(_)) => {
            scope.branch.is_some() && scope.branch == present.branch && shares_a_file()
        }
        (Subject::Other(..), _) => then == *subject && shares_a_file(),
        _ => then == *subject,
    }
}

impl<'a> Subject<'a> {
    fn of(scope: &'a Scope, request: Option<(&'a str, u64)>, checkout: Option<&'a str>) -> Self {
        match (request, scope.branch.as_deref(), scope.kind) {
            (Some((project, number)), ..) => Self::Request { project, number },
            (None, Some(branch), _) => Self::Branch(Some(branch)),
            (None, None, kind @ (ScopeKind::Paths | ScopeKind::Diff)) => {
                Self::Other(kind, checkout)
            }
            (None, None, ScopeKind::Commit | ScopeKind::Range) => {
                Self::Other(ScopeKind::Range, checkout)
            }
            (None, None, _) => Self::Branch(checkout),
        }
    }
}
