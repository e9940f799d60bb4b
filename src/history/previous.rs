//! The round before this one, held against the present code.

use std::collections::{BTreeMap, BTreeSet};

use super::matching::Traced;
use super::trace::Tracer;
use super::{ids, memory};
use crate::code::change::{Change, FileChange, Scope};
use crate::code::error::Result;
use crate::code::finding::Finding;
use crate::config::Config;
use crate::record::{Criterion, Review, Status};
use crate::seats::prompts::hints;
use crate::vet::{Candidate, EarlierFindings};

/// The review that this one follows.
pub struct EarlierRound {
    pub review: Review,
    /// The files that it read as they are now, which need no second reading.
    pub settled: BTreeSet<String>,
    /// In a loop, the Editor's case against some of its findings, by their fingerprints.
    pub disputes: BTreeMap<String, String>,
}

/// An [`EarlierRound`] with each of its findings traced to the present code.
pub struct PreviousRound<'a> {
    pub(super) review: &'a Review,
    round: &'a EarlierRound,
    change: &'a Change,
    scope: &'a Scope,
    config: &'a Config,
    /// Its findings, with the dismissed ones, as a dismissal may end.
    pub(super) findings: Vec<Traced>,
    /// The nits that it deferred.
    pub(super) deferred: Vec<Traced>,
    /// The findings that any round has resolved.
    pub(super) closed: Vec<Traced>,
}

impl<'a> PreviousRound<'a> {
    /// Traces the round's findings. `scope` and `config` are this review's.
    pub fn new(
        round: &'a EarlierRound,
        tracer: &Tracer<'a>,
        scope: &'a Scope,
        config: &'a Config,
    ) -> Result<Self> {
        let review = &round.review;
        let dismissed = review.dismissed.iter().map(|dismissal| &dismissal.finding);
        let mut findings = tracer.trace(review.findings.iter().chain(dismissed), Some(review))?;
        for traced in &mut findings {
            traced.hand_to_seat();
        }
        let deferred = review.round.iter().flat_map(|round| &round.deferred);
        let closed = review
            .ever_resolved()
            .filter(|finding| !review.has_dismissed(finding));
        Ok(Self {
            review,
            round,
            change: tracer.change,
            scope,
            config,
            findings,
            deferred: tracer.trace(deferred, Some(review))?,
            closed: tracer.trace(closed, Some(review))?,
        })
    }

    /// The acceptance criteria as that round judged them.
    pub fn criteria(&self) -> &[Criterion] {
        &self.review.criteria
    }

    /// The highest number that any round has put in a finding's id.
    pub fn last_id(&self) -> u64 {
        ids::last_id(self.review)
    }

    /// Whether the code of a seat's resolved finding was gone, and is there again.
    pub(super) fn is_back(&self, closed: &Traced) -> bool {
        closed.then.finding.source.is_seat()
            && closed.is_there
            && self.review.memory.gone.contains(&closed.then.fingerprint)
    }

    /// Whether anything that the seats saw may differ from the last round. `edited` are the files that do.
    fn has_moved_on(&self, edited: &[&FileChange]) -> bool {
        !edited.is_empty()
            || self.review.scope.base != self.scope.base
            || self.review.status != Status::Complete
            || self
                .review
                .files
                .iter()
                .any(|file| self.change.file(&file.path).is_none())
    }

    /// Whether code that bears on an unedited finding has changed.
    fn is_near_an_edit(&self, finding: &Finding, edited: &[&FileChange]) -> bool {
        if self.has_moved_on(edited) && !self.round.settled.contains(&finding.location.path) {
            return true;
        }
        let name = finding
            .definition
            .as_deref()
            .and_then(|name| name.rsplit('.').next());
        name.is_some_and(|name| edited.iter().any(|file| memory::uses(file, &[name])))
    }
}

impl EarlierFindings for PreviousRound<'_> {
    fn dispute(&self, finding: &Finding) -> Option<&str> {
        for traced in self.findings.iter().chain(&self.closed) {
            if let Some(argument) = self.round.disputes.get(&traced.then.fingerprint)
                && (traced.is_restated_by(finding) || traced.now.finding == *finding)
            {
                return Some(argument);
            }
        }
        None
    }

    /// A seat's finding is in doubt if its code was edited, or code that bears on it was, or it is
    /// disputed. So is a resolved one whose code is back. Only a refuter can say whether it holds.
    fn doubtful(&self, fresh: &[Finding]) -> Vec<Candidate> {
        let edited: Vec<&FileChange> = memory::edited(self.review, self.change).collect();
        let contract = self.config.contract;
        let counted: Vec<&Finding> = fresh
            .iter()
            .filter(|finding| !contract.ignores_as_old(finding, self.change))
            .collect();

        let mut doubtful = Vec::new();
        for traced in &self.findings {
            if !traced.then.finding.source.is_seat() {
                continue;
            }
            let is_repeated = counted
                .iter()
                .any(|fresh| traced.is_restated_by(fresh) || traced.is_outlived_by(fresh));
            let has_lapsed = !traced.is_there && self.review.has_dismissed(&traced.then);
            if is_repeated || has_lapsed {
                continue;
            }
            let now = &traced.now.finding;
            let may_be_fixed_elsewhere = self.config.refute && self.is_near_an_edit(now, &edited);
            if traced.is_edited || may_be_fixed_elsewhere || self.dispute(now).is_some() {
                doubtful.push(candidate(traced));
            }
        }
        for traced in &self.closed {
            if self.is_back(traced) && !counted.iter().any(|fresh| traced.is_restated_by(fresh)) {
                doubtful.push(candidate(traced));
            }
        }
        doubtful
    }
}

fn candidate(traced: &Traced) -> Candidate {
    let mut candidate = Candidate::new(traced.now.finding.clone());
    if traced.is_file_gone {
        candidate.is_file_gone = true;
        candidate.hints.push(hints::FILE_IS_GONE.into());
    }
    if let Some(quote) = &traced.then.quote
        && !traced.is_there
    {
        candidate.hints.push(hints::code_changed(quote));
    }
    candidate
}
