//! Posts a review exactly once.

use std::collections::HashSet;
use std::path::Path;

use super::open::{PullRequest, repository};
use crate::code::error::{Error, Result};
use crate::forge::{
    ForgeChoice, ForgeError, ForgeHunks, ForgeResult, PostDraft, PullComment, PullReference,
    Receipt,
};
use crate::process::Cancel;
use crate::record::{AcceptedFinding, Anchor, Note, Posting, Review};
use crate::report::PostMarker;

/// Posts a review that was made earlier. Its record's API is used only if `choice` names it.
pub fn post_stored(
    review: &mut Review,
    choice: &ForgeChoice,
    folder: Option<&Path>,
    cancel: &Cancel,
) -> Result<()> {
    let not_of_one = || {
        Error::usage(
            "that review is not of a pull request",
            "run `proofmark review NUMBER --post`",
        )
    };
    let pull = review.pull.as_ref().ok_or_else(not_of_one)?;
    let reference = PullReference::parse(&pull.url)
        .filter(|it| it.number == pull.number)
        .unwrap_or(PullReference::number(pull.number));
    let choice = ForgeChoice {
        kind: choice.kind.or(Some(pull.forge)),
        ..choice.clone()
    };
    // An earlier failure is no part of what is posted.
    note(review, Posting::Skipped);
    let posting = match PullRequest::find(
        &reference,
        &choice,
        &repository(folder, cancel)?,
        None,
        cancel,
    ) {
        Ok(opened) => opened.posting(review),
        Err(error) if error.is_interrupted() => return Err(error),
        Err(error) => Posting::Failed {
            error: error.with_help(),
        },
    };
    note(review, posting);
    Ok(())
}

impl PullRequest {
    /// Records how it went, and never fails: the report is kept either way.
    pub fn post(&self, review: &mut Review) {
        let posting = self.posting(review);
        note(review, posting);
    }

    fn posting(&self, review: &Review) -> Posting {
        self.post_once(review)
            .unwrap_or_else(|refusal| Posting::Failed {
                error: refusal.to_string(),
            })
    }

    fn post_once(&self, review: &Review) -> ForgeResult<Posting> {
        let (account, marker) = (self.forge.account()?, PostMarker::of(review));
        let own = || -> ForgeResult<Vec<(PostMarker, PullComment)>> {
            let comments = self
                .forge
                .comments()?
                .into_iter()
                .filter(|it| it.author.name == account);
            Ok(comments
                .filter_map(|it| Some((PostMarker::ending(&it.body)?, it)))
                .collect())
        };
        // The forge's hunks are only a second opinion on ours.
        let hunks = review
            .pull
            .as_ref()
            .filter(|pull| !pull.anchors.is_empty())
            .and_then(|_| self.forge.hunks().ok()?);
        let (mut attempted, mut sent) = (None, 0);
        let (mut may_fold, mut may_resend, mut is_folded) = (true, true, false);
        let mut refused: Option<ForgeError> = None;
        loop {
            let own = own()?;
            let posted = |review_url, sent| Posting::Posted {
                review_url,
                inline_posted: sent,
                inline_attempted: attempted.unwrap_or(0),
            };
            if let Some((_, comment)) = own
                .iter()
                .rfind(|(it, _)| it.key().is_some())
                .filter(|(it, _)| it.key() == marker.key())
            {
                return Ok(posted(comment.url.clone(), sent));
            }
            match refused.take() {
                // A 422 does not say which comment was bad, and the body holds them all.
                Some(refusal)
                    if refusal.status == Some(422) && sent > 0 && std::mem::take(&mut may_fold) =>
                {
                    is_folded = true
                }
                Some(refusal)
                    if refusal.may_have_succeeded() && std::mem::take(&mut may_resend) => {}
                Some(refusal) => return Err(refusal),
                None => {}
            }
            self.check_head(review)?;
            let said = already_said(&own);
            let is_wanted = |finding: &AcceptedFinding, anchor: &Anchor| {
                let is_new = review
                    .round
                    .as_ref()
                    .is_none_or(|round| round.is_news(&finding.id));
                !is_folded
                    && is_new
                    && !said.contains(&finding.fingerprint)
                    && hunks.as_ref().is_none_or(|hunks| holds(hunks, anchor))
            };
            let draft = PostDraft::of(review, &marker, is_wanted);
            sent = draft.inline.len();
            let inline_attempted = *attempted.get_or_insert(sent);
            match self.forge.post(&draft) {
                Ok(Receipt {
                    url: review_url,
                    inline: inline_posted,
                }) => {
                    return Ok(Posting::Posted {
                        review_url,
                        inline_posted,
                        inline_attempted,
                    });
                }
                Err(refusal) if refusal.status == Some(422) || refusal.may_have_succeeded() => {
                    refused = Some(refusal)
                }
                Err(refusal) => return Err(refusal),
            }
        }
    }

    fn check_head(&self, review: &Review) -> ForgeResult<()> {
        let head = self.forge.pull()?.head;
        if review.scope.head.as_ref() == Some(&head) {
            return Ok(());
        }
        let cause = format!("the head has moved to {head:.12} since this review");
        Err(ForgeError::new(409, cause, "review it again"))
    }
}

/// The fingerprints that have a comment. One that was resolved, and is back, may have another.
fn already_said(own: &[(PostMarker, PullComment)]) -> HashSet<&String> {
    let last = own.iter().rev().find_map(|(marker, _)| marker.review());
    let was_resolved = |fingerprint: &String| {
        last.as_ref().is_some_and(|last| {
            last.ever_resolved()
                .any(|it| it.fingerprint == *fingerprint)
        })
    };
    let fingerprints = own.iter().filter_map(|(marker, _)| {
        if let PostMarker::Finding(it) = marker {
            Some(it)
        } else {
            None
        }
    });
    fingerprints.filter(|it| !was_resolved(it)).collect()
}

fn holds(hunks: &ForgeHunks, anchor: &Anchor) -> bool {
    let mut own = hunks.get(&anchor.path).into_iter().flatten();
    own.any(|&(side, lines)| {
        side == anchor.side && lines.first <= anchor.first && anchor.last <= lines.last
    })
}

fn note(review: &mut Review, posting: Posting) {
    const TOPIC: &str = "posting";
    review
        .notes
        .retain(|note| note.topic.as_deref() != Some(TOPIC));
    review.notes.extend(match &posting {
        Posting::Skipped => None,
        Posting::Posted { review_url, .. } => {
            Some(Note::about(TOPIC, format!("Posted at {review_url}")))
        }
        Posting::Failed { error } => Some(Note::about(
            TOPIC,
            format!("Posting failed: {error}. `proofmark post` tries again, with no model call."),
        )),
    });
    review
        .pull
        .iter_mut()
        .for_each(|pull| pull.posting = posting.clone());
}
