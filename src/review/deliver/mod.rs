//! What follows a finished record: posting it, keeping it, and whether it fails the run.

mod archive;
mod attach;

pub use self::archive::evidence;
pub use self::attach::{attach, reattach};

use super::load::PinnedChange;
use super::request::ReviewRequest;
use super::requirements::Requirements;
use crate::code::mask::Masker;
use crate::process::Progress;
use crate::pull_request;
use crate::record::{Criterion, Note, Review, Status};
use crate::report::SeatEvidence;
use crate::store::Store;

pub(super) struct Ending<'a> {
    pub request: &'a ReviewRequest,
    pub loaded: &'a PinnedChange,
    pub setting: &'a Requirements,
    pub store: Option<&'a Store>,
    pub masker: &'a Masker,
}

impl Ending<'_> {
    /// Comes before [`Self::keep`], so that what is kept says how the post went.
    pub fn post(&self, review: &mut Review, progress: &dyn Progress) {
        let Some(opened) = &self.setting.opened else {
            return;
        };
        self.setting
            .around
            .record(opened, review, &self.loaded.change, self.masker);
        if self.request.post && review.status != Status::Empty {
            progress.stage("posting");
            opened.post(review);
        }
    }

    /// What cannot be written costs a note, and never the report.
    pub fn keep(&self, review: &mut Review, evidence: &[SeatEvidence]) {
        let Self {
            request,
            loaded,
            store,
            ..
        } = *self;
        if let Some(store) = store.filter(|_| loaded.config.save && review.status != Status::Empty)
        {
            store.save_review(review, loaded.checkout().unwrap_or_default());
            review.notes.extend(
                store
                    .problem()
                    .map(|why| Note::new(format!("This review was not saved: {why}."))),
            );
        }
        archive::save(
            review,
            evidence,
            loaded,
            (request.reports_dir.as_deref(), store),
        );
        if let Some(store) = store.filter(|_| loaded.config.save) {
            review
                .notes
                .extend(pull_request::settle(review, request, store));
        }
    }

    pub fn fails(&self, review: &Review) -> bool {
        let fail_on = self.loaded.config.fail_on;
        let mut unmet = review.criteria.iter().filter_map(Criterion::severity);
        review
            .findings
            .iter()
            .any(|accepted| fail_on.fails(&accepted.finding))
            || unmet.any(|it| fail_on.fails_unmet(it))
    }
}
