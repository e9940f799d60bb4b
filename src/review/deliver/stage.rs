//! The steps of the deliver stage.

use super::archive;
use super::attach::attach;
use crate::code::error::Result;
use crate::code::mask::Masker;
use crate::process::Progress;
use crate::pull_request::close_backlog_entry;
use crate::record::{Note, Review, Status};
use crate::review::load::LoadedReview;
use crate::review::request::ReviewRequest;
use crate::seats::SeatReply;

/// Posts and saves the review, as the request asks. What cannot be written costs a note, and never
/// the report.
pub fn deliver(
    review: &mut Review,
    request: &ReviewRequest,
    loaded: &LoadedReview,
    replies: &[SeatReply],
    masker: &Masker,
    progress: &dyn Progress,
) -> Result<()> {
    let pinned = &loaded.pinned;

    // Posting comes first, so that what is saved says how the post went.
    if let Some(pull) = &loaded.requirements.pull {
        let context = &loaded.requirements.context;
        context.add_to_record(pull, review, &pinned.change, masker);
        if request.post && review.status != Status::Empty {
            progress.stage("posting");
            pull.post(review);
        }
        // These notes quote the forge.
        review.notes = masker.mask_all(&review.notes)?;
    }
    if pinned.config.save && !request.purpose.is_eval() {
        save(review, request, loaded, replies, masker);
    }
    attach(review, &request.formats, pinned, masker)
}

/// Saves the record and the archive, and closes the backlog's entry for a pull request that is done.
fn save(
    review: &mut Review,
    request: &ReviewRequest,
    loaded: &LoadedReview,
    replies: &[SeatReply],
    masker: &Masker,
) {
    let pinned = &loaded.pinned;
    let store = loaded.store.as_ref();
    if let Some(store) = store
        && review.status != Status::Empty
    {
        store.save_review(review, pinned.current_branch().unwrap_or_default());
        if let Some(why) = store.problem() {
            let text = format!("This review was not saved: {why}.");
            review.notes.push(Note::new(text));
        }
    }

    let evidence = archive::evidence(replies, masker);
    let reports_dir = request.reports_dir.as_deref();
    archive::save(review, &evidence, pinned, reports_dir, store);

    let is_whole = review.status != Status::Incomplete && request.scope.paths.is_empty();
    if is_whole
        && let Some(store) = store
        && let Some(note) = close_backlog_entry(review, store)
    {
        review.notes.push(note);
    }
}
