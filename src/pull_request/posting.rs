//! Posts a review exactly once.
//!
//! A review's post ends in a marker with a key. Before the first attempt, and after each one that may
//! have gone through, the pull request's comments are read: if the last review of our own account has
//! that key, nothing more is sent. An attempt is repeated once after an answer that leaves its fate
//! open, and once without inline comments if the forge refuses those.
//!
//! A forge has no lock to take, so two runs that post at the same moment can both succeed. So can a
//! repeated attempt, if the forge lists a post only some time after it has taken it.

use std::collections::HashSet;
use std::path::Path;

use tracing::debug;

use super::attempt::PostAttempt;
use super::open::{PullRequest, require_clone};
use crate::code::error::{Error, Result};
use crate::forge::{
    Forge, ForgeChoice, ForgeError, ForgeHunks, ForgeResult, PostDraft, PullReference, Receipt,
};
use crate::process::Cancel;
use crate::record::{AcceptedFinding, Anchor, Note, Posting, Review};
use crate::report::PostMarker;

/// The topic of the note that says how a post went.
const NOTE_TOPIC: &str = "posting";
/// The HTTP status of a request that the state of things forbids.
const CONFLICT: u16 = 409;

/// Posts a review that was made earlier. Its record's API is used only if `choice` names it.
pub fn post_stored(
    review: &mut Review,
    choice: &ForgeChoice,
    folder: Option<&Path>,
    cancel: &Cancel,
) -> Result<()> {
    let Some(pull) = &review.pull else {
        return Err(Error::usage(
            "that review is not of a pull request",
            "run `proofmark review NUMBER --post`",
        ));
    };
    let reference = match PullReference::parse(&pull.url) {
        Some(reference) if reference.number == pull.number => reference,
        _ => PullReference::number(pull.number),
    };
    let choice = ForgeChoice {
        kind: choice.kind.or(Some(pull.forge)),
        ..choice.clone()
    };
    // An earlier failure is no part of what is posted.
    record_posting(review, Posting::Skipped);
    let repo = require_clone(folder, cancel)?;
    match PullRequest::find(&reference, &choice, &repo, None, cancel) {
        Ok(request) => request.post(review),
        Err(error) if error.is_interrupted() => return Err(error),
        Err(error) => {
            let error = error.with_help();
            record_posting(review, Posting::Failed { error });
        }
    }
    Ok(())
}

impl PullRequest {
    /// Posts the review, and records in it how that went. It never fails: the report is kept either way.
    pub fn post(&self, review: &mut Review) {
        let result = ReviewPoster::new(&*self.forge, review).and_then(|poster| poster.post_once());
        let posting = result.unwrap_or_else(|refusal| Posting::Failed {
            error: refusal.to_string(),
        });
        record_posting(review, posting);
    }
}

/// One review on its way to a forge, with all that stays the same from attempt to attempt.
struct ReviewPoster<'a> {
    forge: &'a dyn Forge,
    review: &'a Review,
    marker: PostMarker,
    /// The name of the account that posts.
    account: String,
    /// The forge's own hunks, if it tells them.
    hunks: Option<ForgeHunks>,
}

/// A review or an inline comment that our account has posted.
struct OwnPost {
    marker: PostMarker,
    url: String,
}

impl<'a> ReviewPoster<'a> {
    fn new(forge: &'a dyn Forge, review: &'a Review) -> ForgeResult<Self> {
        let account = forge.account()?;
        let mut hunks = None;
        if let Some(pull) = &review.pull
            && !pull.anchors.is_empty()
        {
            // They are only a second opinion on ours, so the post can do without them.
            hunks = forge.hunks().unwrap_or(None);
        }
        Ok(Self {
            forge,
            review,
            marker: PostMarker::new(review),
            account,
            hunks,
        })
    }

    /// Sends the review, unless it is there already.
    fn post_once(&self) -> ForgeResult<Posting> {
        let own_posts = self.own_posts()?;
        if let Some(review_url) = self.url_if_posted(&own_posts) {
            debug!("this review is posted already, so nothing is sent");
            return Ok(Posting::Posted {
                review_url,
                inline_posted: 0,
                inline_attempted: 0,
            });
        }

        let mut attempt = PostAttempt::First;
        let mut draft = self.draft(attempt, &own_posts)?;
        let inline_attempted = draft.inline.len();
        let posted = |review_url, inline_posted| Posting::Posted {
            review_url,
            inline_posted,
            inline_attempted,
        };
        loop {
            let refusal = match self.forge.post(&draft) {
                Ok(Receipt { url, inline }) => return Ok(posted(url, inline)),
                Err(refusal) if PostAttempt::is_final(&refusal) => return Err(refusal),
                Err(refusal) => refusal,
            };
            // Whatever the forge answered, it may have taken the review.
            let own_posts = self.own_posts()?;
            if let Some(review_url) = self.url_if_posted(&own_posts) {
                debug!(
                    status = refusal.status,
                    "the post went through all the same"
                );
                return Ok(posted(review_url, draft.inline.len()));
            }
            let Some(next) = attempt.after(&refusal, draft.inline.len()) else {
                return Err(refusal);
            };
            attempt = next;
            debug!(
                status = refusal.status,
                with_inline_comments = attempt.has_inline_comments(),
                "the post failed, and is sent again"
            );
            draft = self.draft(attempt, &own_posts)?;
        }
    }

    /// What our account has posted on the pull request, oldest first. Anyone can write a marker, so
    /// no other account's counts.
    fn own_posts(&self) -> ForgeResult<Vec<OwnPost>> {
        let mut posts = Vec::new();
        for comment in self.forge.comments()? {
            if comment.author.name == self.account
                && let Some(marker) = PostMarker::parse_last_line(&comment.body)
            {
                let url = comment.url;
                posts.push(OwnPost { marker, url });
            }
        }
        Ok(posts)
    }

    /// The page of the last review that was posted, if that review is this one.
    fn url_if_posted(&self, own_posts: &[OwnPost]) -> Option<String> {
        let last = own_posts.iter().rfind(|post| post.marker.key().is_some())?;
        if last.marker.key() != self.marker.key() {
            return None;
        }
        Some(last.url.clone())
    }

    /// What an attempt sends. It is refused if the pull request has moved on since the review.
    fn draft(&self, attempt: PostAttempt, own_posts: &[OwnPost]) -> ForgeResult<PostDraft> {
        self.check_head()?;
        let commented = commented_fingerprints(own_posts);
        let is_wanted = |finding: &AcceptedFinding, anchor: &Anchor| {
            attempt.has_inline_comments()
                && self.is_news(finding)
                && !commented.contains(&finding.fingerprint)
                && self.is_in_forge_hunks(anchor)
        };
        Ok(PostDraft::new(self.review, &self.marker, is_wanted))
    }

    fn check_head(&self) -> ForgeResult<()> {
        let head = self.forge.pull()?.head;
        if self.review.scope.head.as_ref() == Some(&head) {
            return Ok(());
        }
        let cause = format!("the head has moved to {head:.12} since this review");
        Err(ForgeError::new(CONFLICT, cause, "review it again"))
    }

    /// Whether the finding is new in this round, or has come back. In a first round, all are new.
    fn is_news(&self, finding: &AcceptedFinding) -> bool {
        let round = self.review.round.as_ref();
        round.is_none_or(|round| round.is_new_or_regressed(&finding.id))
    }

    /// Whether the anchor lies in one of the forge's hunks, as far as those are known.
    fn is_in_forge_hunks(&self, anchor: &Anchor) -> bool {
        let Some(hunks) = &self.hunks else {
            return true;
        };
        let mut of_file = hunks.get(&anchor.path).into_iter().flatten();
        of_file.any(|&(side, lines)| {
            side == anchor.side && lines.first <= anchor.first && anchor.last <= lines.last
        })
    }
}

/// The fingerprints that have an inline comment. One that was resolved, and is back, may have another.
fn commented_fingerprints(own_posts: &[OwnPost]) -> HashSet<&String> {
    let mut fingerprints = HashSet::new();
    for post in own_posts {
        if let PostMarker::Finding(fingerprint) = &post.marker {
            fingerprints.insert(fingerprint);
        }
    }
    if let Some(last_review) = own_posts.iter().rev().find_map(|post| post.marker.review()) {
        for resolved in last_review.ever_resolved() {
            fingerprints.remove(&resolved.fingerprint);
        }
    }
    fingerprints
}

/// Says in the review how its post went, in place of what it said of an earlier one.
fn record_posting(review: &mut Review, posting: Posting) {
    let notes = &mut review.notes;
    notes.retain(|note| note.topic.as_deref() != Some(NOTE_TOPIC));
    match &posting {
        Posting::Skipped => {}
        Posting::Posted { review_url, .. } => {
            notes.push(Note::about(NOTE_TOPIC, format!("Posted at {review_url}")));
        }
        Posting::Failed { error } => {
            let text = format!(
                "Posting failed: {error}. `proofmark post` tries again, with no model call."
            );
            notes.push(Note::about(NOTE_TOPIC, text));
        }
    }
    if let Some(pull) = &mut review.pull {
        pull.posting = posting;
    }
}
