//! A memory between reviews: what `--since` carries forward, and what the user has dismissed.
//!
//! Everything is matched by content, so it survives moved lines, a rebase and a force-push.

mod dismissed;
mod disposition;
mod memory;
mod trace;

use std::collections::BTreeSet;

pub(super) use dismissed::set_aside;
pub(super) use disposition::Evidence;
pub(super) use memory::{keep_as_read, remember};
pub(super) use trace::Tracer;

use self::trace::Traced;
use super::Request;
use super::load::Loaded;
use crate::error::Result;
use crate::finding::Finding;
use crate::pipeline::{Since, input_name, read_text};
use crate::report::{Criterion, Review, Status};
use crate::store::{Store, review_in};
use crate::triage::Triage;

const MOST_PASSED_OVER: usize = 50;

/// The round before this one, held against the present code.
pub(super) struct Previous {
    review: Review,
    /// Its findings, with the dismissed ones, as a dismissal may end; then the nits that it deferred;
    /// then those that were ever resolved.
    findings: Vec<Traced>,
    deferred: Vec<Traced>,
    closed: Vec<Traced>,
    /// The files that need no second reading.
    pub settled: BTreeSet<String>,
}

impl Previous {
    /// `model` is the one that reads in this round.
    pub fn of(
        review: Review,
        tracer: &Tracer,
        triage: &Triage,
        model: Option<&str>,
    ) -> Result<Self> {
        let loaded = tracer.loaded;
        // A shallower reading, or one by another playbook or model, does not stand in for this one.
        let is_comparable = review.contract == loaded.config.contract
            && review.tier >= triage.tier
            && model.is_none_or(|it| review.model.as_deref() == Some(it));
        let settled =
            if is_comparable { memory::settled(&review, &loaded.change) } else { BTreeSet::new() };
        let deferred = review.round.iter().flat_map(|round| &round.deferred);
        let dismissed = review.dismissed.iter().map(|it| &it.finding);
        let closed = review.ever_resolved().filter(|it| !review.has_dismissed(it));
        Ok(Self {
            findings: tracer.trace(review.findings.iter().chain(dismissed), Some(&review))?,
            deferred: tracer.trace(deferred, Some(&review))?,
            closed: tracer.trace(closed, Some(&review))?,
            settled,
            review,
        })
    }

    pub fn criteria(&self) -> &[Criterion] {
        &self.review.criteria
    }

    /// Takes the settled files off the seats' hands.
    pub fn spare(&self, triage: &mut Triage) {
        triage
            .seats
            .iter_mut()
            .for_each(|seat| seat.paths.retain(|path| !self.settled.contains(path)));
        triage.seats.retain(|seat| !seat.paths.is_empty());
    }

    /// What the Editor of a loop holds against the earlier finding that this one restates.
    pub fn dispute<'a>(&self, finding: &Finding, request: &'a Request) -> Option<&'a String> {
        let disputes = &request.rejoinder.as_ref()?.disputes;
        let mut earlier = self.findings.iter().chain(&self.closed);
        earlier.find_map(|it| {
            disputes.get(&it.then.fingerprint).filter(|_| it.is_restated_by(finding))
        })
    }

    /// The seats' earlier findings that `fresh` does not repeat and whose code is still there, but
    /// that an edit elsewhere may have fixed, or that are disputed. Only a refuter can say.
    pub fn doubtful(&self, fresh: &[Finding], loaded: &Loaded, request: &Request) -> Vec<Finding> {
        let edited: Vec<_> = memory::edited(&self.review, &loaded.change).collect();
        let is_near_an_edit = |finding: &&Finding| {
            let name = finding.definition.as_deref().and_then(|name| name.rsplit('.').next());
            !self.settled.contains(&finding.location.path) && !edited.is_empty()
                || name.is_some_and(|name| edited.iter().any(|file| memory::uses(file, &[name])))
        };
        let unrepeated =
            self.findings.iter().filter(|traced| !fresh.iter().any(|it| traced.is_restated_by(it)));
        let present = unrepeated.filter_map(|traced| traced.now.as_ref());
        present
            .filter(|finding| finding.source.is_seat())
            .filter(|finding| is_near_an_edit(finding) || self.dispute(finding, request).is_some())
            .cloned()
            .collect()
    }
}

/// The review that this one follows, if any. What was posted is what a pull request's readers have
/// seen, so a post always follows that.
pub(super) fn earlier(
    request: &Request,
    loaded: &Loaded,
    store: Option<&Store>,
    posted: Option<Review>,
) -> Result<Option<Review>> {
    match (&request.since, store) {
        _ if let Some(rejoinder) = &request.rejoinder => Ok(rejoinder.earlier.clone()),
        (Some(Since::File(path)), _) => {
            let help = "give `--since` a JSON record, or `last`";
            let text = read_text(&request.scope.start()?, path, loaded.config.sizes, help)?;
            review_in(&text, &input_name(path)).map(Some)
        }
        _ if request.post => Ok(posted),
        (Some(Since::Last), Some(store)) => Ok(last_of_branch(store, loaded)?.or(posted)),
        _ => Ok(None),
    }
}

/// A review in between that failed, or had no model, says nothing of what seats found before it.
fn last_of_branch(store: &Store, loaded: &Loaded) -> Result<Option<Review>> {
    let (mut latest, mut passed_over) = (None, 0);
    for saved in store.reviews()? {
        let review = saved?.review;
        let branches = review.scope.branch.as_ref().zip(loaded.scope.branch.as_ref());
        if branches.is_some_and(|(then, now)| then != now) {
            continue;
        }
        if review.findings.iter().any(|it| it.finding.source.is_seat()) {
            return Ok(Some(review));
        }
        let supersedes = review.status == Status::Complete || review.round.is_some();
        latest.get_or_insert(review);
        passed_over += 1;
        if supersedes || passed_over > MOST_PASSED_OVER {
            break;
        }
    }
    Ok(latest)
}
