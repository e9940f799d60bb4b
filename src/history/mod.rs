//! A memory between reviews: what `--since` carries forward, and what the user has dismissed.
//!
//! Everything is matched by content, so it survives moved lines, a rebase and a force-push.

mod context;
mod dismissals;
mod disposition;
mod ids;
mod last;
mod matching;
mod memory;
mod trace;

pub use self::context::{Contexts, contexts};
pub use self::dismissals::set_aside;
pub use self::disposition::Evidence;
pub use self::ids::keep_ids;
pub use self::last::{LatestReview, earlier, latest};
pub use self::memory::{keep_as_read, remember};
pub use self::trace::{Tracer, quote};

use std::collections::BTreeSet;

use self::matching::Traced;
use crate::code::error::Result;
use crate::code::finding::Finding;
use crate::record::{Criterion, Review, Status};
use crate::review::{PinnedChange, ReviewRequest};
use crate::triage::Triage;
use crate::vet::Candidate;

/// The round before this one, held against the present code.
pub(super) struct PreviousRound {
    review: Review,
    /// Its findings, with the dismissed ones, as a dismissal may end; then the nits that it deferred;
    /// then those that were ever resolved.
    findings: Vec<Traced>,
    deferred: Vec<Traced>,
    closed: Vec<Traced>,
    /// The files that need no second reading.
    pub settled: BTreeSet<String>,
}

impl PreviousRound {
    /// `model` is the one that reads in this round.
    pub fn of(
        review: Review,
        tracer: &Tracer,
        triage: &Triage,
        model: Option<&str>,
        contexts: &Contexts,
    ) -> Result<Self> {
        let PinnedChange { change, config, .. } = tracer.loaded;
        // An incomplete review may have read a file, and then lost what it found there.
        let can_stand_in = config.spending.use_cache
            && review.status == Status::Complete
            && review.tier >= triage.tier
            && review.model.as_deref() == model;
        let settled = if can_stand_in {
            memory::settled(&review, change, contexts)
        } else {
            BTreeSet::new()
        };
        let deferred = review.round.iter().flat_map(|round| &round.deferred);
        let dismissed = review.dismissed.iter().map(|it| &it.finding);
        let closed = review
            .ever_resolved()
            .filter(|it| !review.has_dismissed(it));
        let mut findings = tracer.trace(review.findings.iter().chain(dismissed), Some(&review))?;
        findings.iter_mut().for_each(Traced::hand_to_seat);
        Ok(Self {
            findings,
            deferred: tracer.trace(deferred, Some(&review))?,
            closed: tracer.trace(closed, Some(&review))?,
            settled,
            review,
        })
    }

    pub fn criteria(&self) -> &[Criterion] {
        &self.review.criteria
    }

    /// The highest number that any round has put in a finding's id.
    pub fn last_id(&self) -> u64 {
        ids::last_id(&self.review)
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
    pub fn dispute<'a>(&self, finding: &Finding, request: &'a ReviewRequest) -> Option<&'a String> {
        let disputes = &request.rejoinder.as_ref()?.disputes;
        let mut earlier = self.findings.iter().chain(&self.closed);
        earlier.find_map(|it| {
            let is_same = it.is_restated_by(finding) || it.now.finding == *finding;
            disputes.get(&it.then.fingerprint).filter(|_| is_same)
        })
    }

    /// The seats' earlier findings that `fresh` does not repeat, and that may no longer hold: their
    /// code was edited, or code that bears on it was, or they are disputed. Only a refuter can say.
    pub fn doubtful(
        &self,
        fresh: &[Finding],
        loaded: &PinnedChange,
        request: &ReviewRequest,
    ) -> Vec<Candidate> {
        let PinnedChange { change, config, .. } = loaded;
        let edited: Vec<_> = memory::edited(&self.review, change).collect();
        let has_moved_on = !edited.is_empty()
            || self.review.scope.base != loaded.scope.base
            || self.review.status != Status::Complete
            || self
                .review
                .files
                .iter()
                .any(|file| change.file(&file.path).is_none());
        let is_near_an_edit = |finding: &Finding| {
            let name = finding
                .definition
                .as_deref()
                .and_then(|name| name.rsplit('.').next());
            (has_moved_on && !self.settled.contains(&finding.location.path))
                || name.is_some_and(|name| edited.iter().any(|file| memory::uses(file, &[name])))
        };
        let counted: Vec<&Finding> = fresh
            .iter()
            .filter(|it| !config.contract.ignores_as_old(it, change))
            .collect();

        let mut doubtful = Vec::new();
        for traced in self
            .findings
            .iter()
            .filter(|it| it.then.finding.source.is_seat())
        {
            let now = &traced.now.finding;
            let is_repeated = counted
                .iter()
                .any(|it| traced.is_restated_by(it) || traced.is_outlived_by(it));
            if is_repeated || (!traced.is_there && self.review.has_dismissed(&traced.then)) {
                continue;
            }
            let may_be_fixed_elsewhere = config.refute && is_near_an_edit(now);
            if traced.is_edited || may_be_fixed_elsewhere || self.dispute(now, request).is_some() {
                doubtful.push(candidate(traced));
            }
        }
        for traced in self.closed.iter().filter(|it| self.is_back(it)) {
            if !counted.iter().any(|it| traced.is_restated_by(it)) {
                doubtful.push(candidate(traced));
            }
        }
        doubtful
    }

    /// Whether the code of a seat's resolved finding was gone, and is there again.
    fn is_back(&self, closed: &Traced) -> bool {
        closed.then.finding.source.is_seat()
            && closed.is_there
            && self.review.memory.gone.contains(&closed.then.fingerprint)
    }
}

fn candidate(traced: &Traced) -> Candidate {
    let mut candidate = Candidate::new(traced.now.finding.clone());
    if traced.is_file_gone {
        candidate.is_file_gone = true;
        candidate.hints.push(
            "its file is gone, so it is refuted, with no quote, unless the code moved".into(),
        );
    }
    if let Some(quote) = traced.then.quote.as_ref().filter(|_| !traced.is_there) {
        candidate.hints.push(format!(
            "the code that it cited has since changed. It read:\n{quote}"
        ));
    }
    candidate
}
