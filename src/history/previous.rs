//! The round before this one, held against the present code, and which of its findings are in doubt.

use std::collections::{BTreeMap, BTreeSet};

use super::matching::FreshIndex;
use super::memory::edited_files;
use super::settled::mentions;
use super::trace::Tracer;
use super::traced::TracedFinding;
use crate::code::change::{Change, FileChange, Scope};
use crate::code::error::Result;
use crate::code::finding::{Finding, Proof};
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
    /// Its findings. The dismissed ones are among them, as a dismissal may end.
    pub(super) open: Vec<TracedFinding>,
    /// The nits that it deferred.
    pub(super) deferred: Vec<TracedFinding>,
    /// The findings that it, or any round before it, resolved.
    pub(super) resolved: Vec<TracedFinding>,
    round: &'a EarlierRound,
    // The rest are the present review's.
    change: &'a Change,
    scope: &'a Scope,
    config: &'a Config,
}

impl<'a> PreviousRound<'a> {
    /// Traces the round's findings. `scope` and `config` are the present review's.
    pub fn new(
        round: &'a EarlierRound,
        tracer: &Tracer<'a>,
        scope: &'a Scope,
        config: &'a Config,
    ) -> Result<Self> {
        let review = &round.review;
        let dismissed = review.dismissed.iter().map(|dismissal| &dismissal.finding);
        let mut open = tracer.trace(review.findings.iter().chain(dismissed), Some(review))?;
        for traced in &mut open {
            traced.hand_to_seat_if_edited();
        }
        let deferred = review.round.iter().flat_map(|round| &round.deferred);
        let resolved = review
            .ever_resolved()
            .filter(|finding| !review.has_dismissed(finding));
        Ok(Self {
            review,
            open,
            deferred: tracer.trace(deferred, Some(review))?,
            resolved: tracer.trace(resolved, Some(review))?,
            round,
            change: tracer.change,
            scope,
            config,
        })
    }

    /// Has `rerun` run the probe of each proven finding that is still open, given its path.
    pub fn rerun_probes(&mut self, rerun: impl Fn(&Proof, &str) -> Result<Proof>) -> Result<()> {
        for traced in &mut self.open {
            if let Some(proof) = traced.earlier.finding.proven()
                && !self.review.has_dismissed(&traced.earlier)
            {
                traced.rerun = Some(rerun(proof, traced.current.path())?);
            }
        }
        Ok(())
    }

    /// The acceptance criteria as that round judged them.
    pub fn criteria(&self) -> &[Criterion] {
        &self.review.criteria
    }

    /// Whether the code of a seat's resolved finding was gone, and is there again.
    pub(super) fn is_back(&self, resolved: &TracedFinding) -> bool {
        let gone = &self.review.memory.gone;
        resolved.is_from_seat()
            && resolved.is_present
            && gone.contains(&resolved.earlier.fingerprint)
    }

    /// Whether the finding was dismissed, and the code that the dismissal held for is gone.
    pub(super) fn has_lapsed_dismissal(&self, traced: &TracedFinding) -> bool {
        !traced.is_present && self.review.has_dismissed(&traced.earlier)
    }

    /// Whether anything that the seats see may differ from the last round. `edited` are the files
    /// that are known to.
    fn may_differ(&self, edited: &[&FileChange]) -> bool {
        let mut earlier_files = self.review.files.iter();
        !edited.is_empty()
            || self.review.scope.base != self.scope.base
            || self.review.status != Status::Complete
            || earlier_files.any(|file| self.change.file(&file.path).is_none())
    }

    /// Whether code that bears on an unedited finding has changed.
    fn is_near_an_edit(&self, finding: &Finding, edited: &[&FileChange]) -> bool {
        if self.may_differ(edited) && !self.round.settled.contains(&finding.location.path) {
            return true;
        }
        let Some(definition) = &finding.definition else {
            return false;
        };
        edited.iter().any(|file| mentions(file, definition))
    }

    /// Whether an open finding that nobody repeated may have been fixed, or is disputed.
    fn is_in_doubt(&self, traced: &TracedFinding, edited: &[&FileChange]) -> bool {
        let finding = &traced.current.finding;
        let may_be_fixed_elsewhere = self.config.refute && self.is_near_an_edit(finding, edited);
        traced.is_edited || may_be_fixed_elsewhere || self.dispute(finding).is_some()
    }
}

impl EarlierFindings for PreviousRound<'_> {
    fn dispute(&self, finding: &Finding) -> Option<&str> {
        if self.round.disputes.is_empty() {
            return None;
        }
        for traced in self.open.iter().chain(&self.resolved) {
            if let Some(argument) = self.round.disputes.get(&traced.earlier.fingerprint)
                && (traced.is_repeated_by(finding)
                    || is_same_but_for_proof(&traced.current.finding, finding))
            {
                return Some(argument);
            }
        }
        None
    }

    fn standing_proof(&self, finding: &Finding) -> Option<&Proof> {
        let mut rerun = self
            .open
            .iter()
            .filter(|traced| traced.rerun.as_ref().is_some_and(Proof::is_proven));
        let same = rerun.find(|traced| {
            traced.is_repeated_by(finding) || traced.is_repeated_after_edit_by(finding)
        })?;
        same.rerun.as_ref()
    }

    /// A seat's finding is in doubt if its code was edited, or code that bears on it was, or it is
    /// disputed. So is a resolved one whose code is back. Only a refuter can say whether it holds.
    fn doubtful(&self, fresh: &[Finding]) -> Vec<Candidate> {
        let edited = edited_files(self.review, self.change);
        let contract = self.config.contract;
        let counted: Vec<&Finding> = fresh
            .iter()
            .filter(|finding| !contract.ignores_as_old(finding, self.change))
            .collect();

        let index = FreshIndex::new(counted.iter().copied());
        let is_repeated_as_it_was = |traced: &TracedFinding| {
            let mut near = index.near(traced).into_iter();
            near.any(|at| traced.is_repeated_by(counted[at]))
        };

        let mut doubtful = Vec::new();
        for traced in self.open.iter().filter(|traced| traced.is_from_seat()) {
            let mut in_edited_code = index.in_edited_code_of(traced).into_iter();
            let is_repeated = is_repeated_as_it_was(traced)
                || in_edited_code.any(|at| traced.is_repeated_after_edit_by(counted[at]));
            // Only its probe can close a proven finding.
            let is_proven = traced.earlier.finding.is_proven();
            if is_repeated || is_proven || self.has_lapsed_dismissal(traced) {
                continue;
            }
            if self.is_in_doubt(traced, &edited) {
                doubtful.push(candidate(traced));
            }
        }
        for traced in &self.resolved {
            if self.is_back(traced) && !is_repeated_as_it_was(traced) {
                doubtful.push(candidate(traced));
            }
        }
        doubtful
    }
}

fn is_same_but_for_proof(one: &Finding, other: &Finding) -> bool {
    (&one.location, &one.title, &one.source) == (&other.location, &other.title, &other.source)
}

/// An earlier finding as a refuter is given it, with hints on what became of its code.
fn candidate(traced: &TracedFinding) -> Candidate {
    let mut candidate = Candidate::new(traced.current.finding.clone());
    // Its runs were of other code.
    candidate.finding.proof = None;
    if traced.is_file_gone {
        candidate.is_file_gone = true;
        candidate.hints.push(hints::FILE_IS_GONE.into());
    }
    if let Some(quote) = &traced.earlier.quote
        && !traced.is_present
    {
        candidate.hints.push(hints::code_changed(quote));
    }
    candidate
}
