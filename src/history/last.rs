//! Finds a stored review by the word `last`.
//!
//! [`latest`] serves the commands that show or edit a review, such as `render last`. [`last_round`]
//! serves `--since last`. It is stricter, as following another branch's review would carry that
//! branch's findings into this one.

use crate::code::change::{Change, Scope, ScopeKind};
use crate::code::error::Result;
use crate::git::Repo;
use crate::record::{Review, Status};
use crate::store::{SavedReview, Store};

/// What a review is about.
#[derive(PartialEq)]
enum ReviewSubject<'a> {
    /// The work on a branch, or on a detached `HEAD`.
    Branch(Option<&'a str>),
    PullRequest {
        project: &'a str,
        number: u64,
    },
    /// Named files, a patch, or commits that name no branch; with the branch that was checked out.
    Other(ScopeKind, Option<&'a str>),
}

/// The stored review that a command means by `last`.
pub struct LatestReview {
    pub review: Review,
    /// A later review of some other branch or pull request, made while this branch was checked out.
    pub passed_over: Option<SavedReview>,
}

/// The review under way, as far as it decides which stored review came before it.
pub struct PresentReview<'a> {
    pub scope: &'a Scope,
    pub change: &'a Change,
    /// The project and the number of its pull request.
    pub pull: Option<(&'a str, u64)>,
    /// The branch that is checked out.
    pub checkout: Option<&'a str>,
}

/// The latest review of the branch that is checked out, or of its pull request.
///
/// If there is none, it is the latest review of anything that was run while this branch was checked
/// out. On the default branch both kinds count alike, since people review others' work from there.
pub fn latest(
    store: &Store,
    repo: &Repo,
    is_wanted: fn(&Review) -> bool,
) -> Result<Option<LatestReview>> {
    let checkout = repo.current_branch()?;
    let head = repo.commit("HEAD")?.map(|id| id.to_string());
    let is_feature_branch = match &checkout {
        Some(branch) => !repo.is_default_branch(branch)?,
        None => false,
    };
    // The newest review that was run on this branch, but is about something else.
    let mut newest_of_other_work = None;
    for saved in store.reviews()? {
        let saved = saved?;
        let Review { scope, pull, .. } = &saved.review;
        if !is_wanted(&saved.review) {
            continue;
        }
        let was_run_on_this_branch = saved.checkout == checkout;
        let is_about_this_branch = match (&scope.branch, pull) {
            (_, Some(_)) if head.is_some() && scope.head == head => true,
            // A fork's pull request can come from a branch called `main`.
            (Some(_), Some(_)) if !is_feature_branch => false,
            (Some(_), _) => scope.branch == checkout,
            (None, _) => was_run_on_this_branch,
        };
        if is_about_this_branch || (was_run_on_this_branch && !is_feature_branch) {
            return Ok(Some(LatestReview {
                review: saved.review,
                passed_over: newest_of_other_work,
            }));
        }
        if was_run_on_this_branch && newest_of_other_work.is_none() {
            newest_of_other_work = Some(saved);
        }
    }
    Ok(newest_of_other_work.map(|saved| LatestReview {
        review: saved.review,
        passed_over: None,
    }))
}

/// The stored review that `--since last` follows.
///
/// It is usually the newest review of the same work. But that one may have failed, had no model, or
/// read another scope, as a commit hook does. It then says nothing about what a model found earlier.
/// So the search goes back to the newest review with a model's findings, and stops early at a review
/// that did answer the older ones.
pub fn last_round(store: &Store, present: &PresentReview) -> Result<Option<Review>> {
    let mut newest = None;
    for saved in store.reviews()? {
        let saved = saved?;
        if !has_same_subject(&saved, present) {
            continue;
        }
        let review = saved.review;
        let mut findings = review.findings.iter();
        if findings.any(|accepted| accepted.finding.source.is_seat()) {
            return Ok(Some(review));
        }
        let read_same_scope =
            review.status == Status::Complete && review.scope.label == present.scope.label;
        let answers_older_reviews = read_same_scope || review.round.is_some();
        if newest.is_none() {
            newest = Some(review);
        }
        if answers_older_reviews {
            break;
        }
    }
    Ok(newest)
}

/// Whether a stored review is about the same work as the present one.
fn has_same_subject(saved: &SavedReview, present: &PresentReview) -> bool {
    let review = &saved.review;
    let pull = review.pull.as_ref();
    let pull = pull.map(|pull| (pull.project.as_str(), pull.number));
    let earlier = ReviewSubject::new(&review.scope, pull, saved.checkout.as_deref());
    let current = ReviewSubject::new(present.scope, present.pull, present.checkout);

    match (&earlier, &current) {
        // Anyone's fork can have a branch of the same name.
        (ReviewSubject::Branch(_), ReviewSubject::PullRequest { .. })
        | (ReviewSubject::PullRequest { .. }, ReviewSubject::Branch(_)) => {
            let branch = &review.scope.branch;
            branch.is_some()
                && *branch == present.scope.branch
                && shares_a_file(review, present.change)
        }
        (ReviewSubject::Other(..), _) => {
            earlier == current && shares_a_file(review, present.change)
        }
        _ => earlier == current,
    }
}

fn shares_a_file(review: &Review, change: &Change) -> bool {
    let mut files = review.files.iter();
    files.any(|file| change.file(&file.path).is_some())
}

impl<'a> ReviewSubject<'a> {
    fn new(scope: &'a Scope, pull: Option<(&'a str, u64)>, checkout: Option<&'a str>) -> Self {
        if let Some((project, number)) = pull {
            return Self::PullRequest { project, number };
        }
        if let Some(branch) = &scope.branch {
            return Self::Branch(Some(branch));
        }
        match scope.kind {
            ScopeKind::Paths | ScopeKind::Diff => Self::Other(scope.kind, checkout),
            ScopeKind::Commit | ScopeKind::Range => Self::Other(ScopeKind::Range, checkout),
            _ => Self::Branch(checkout),
        }
    }
}
