//! Says what became of each earlier finding: it is resolved, outstanding or back.
//!
//! A finding that this round repeats is outstanding. One that nobody repeats is resolved only on the
//! word of its own source: the check or the tool run again, or a refuter that was asked about it.
//! Silence from a model resolves nothing. A proven finding is resolved only when its probe passes.

use super::evidence::RoundEvidence;
use super::matching::{FindingMatcher, MatchRule};
use super::memory;
use super::previous::PreviousRound;
use super::round::{PendingDisposition, PendingRound};
use super::traced::TracedFinding;
use crate::code::error::Result;
use crate::code::finding::{Finding, Proof, ProofOutcome, Restatement, Severity, Source};
use crate::code::text::digest;
use crate::record::{AcceptedFinding, Disposition, Review, Status};

/// The ways in which a fresh finding can repeat an earlier one.
const MATCH_RULES: &[MatchRule] = &[
    MatchRule::SameFingerprint,
    MatchRule::SameCode,
    MatchRule::EditedCode,
];
/// The most hex digits of a fingerprint that is made here.
const MAX_FINGERPRINT_DIGITS: usize = 16;

/// Gives each earlier finding its disposition. The review gains the findings that still count though
/// nobody repeated them, and loses its late nits.
pub fn carry<'a>(
    previous: &'a PreviousRound<'a>,
    review: &mut Review,
    evidence: &RoundEvidence,
) -> Result<PendingRound<'a>> {
    // Open findings have the first pick of the fresh ones.
    let mut matcher = FindingMatcher::new(&review.findings, MATCH_RULES);
    let repeats_of_open = matcher.pair(&previous.open);
    let repeats_of_resolved = matcher.pair(&previous.resolved);
    let is_repeat = matcher.into_paired();

    let mut builder = RoundBuilder {
        previous,
        evidence,
        review,
        round: PendingRound::after(previous.review),
        carried: Vec::new(),
    };
    for (traced, repeat) in previous.open.iter().zip(repeats_of_open) {
        match repeat {
            Some(index) => builder.add_repeated(traced, index),
            None => builder.add_unrepeated(traced)?,
        }
    }
    for (traced, repeat) in previous.resolved.iter().zip(repeats_of_resolved) {
        builder.add_resolved_earlier(traced, repeat);
    }
    builder.sort_out_fresh_findings(&is_repeat);
    Ok(builder.finish())
}

/// A round while [`carry`] fills it in.
struct RoundBuilder<'a, 'r> {
    previous: &'a PreviousRound<'a>,
    evidence: &'r RoundEvidence<'r>,
    /// This round's review. Until the end, its findings are only the fresh ones.
    review: &'r mut Review,
    round: PendingRound<'a>,
    /// The earlier findings that still count, though nobody repeated them.
    carried: Vec<AcceptedFinding>,
}

/// What became of a finding that nobody repeated, with the evidence as a clause.
enum CarryOver {
    Resolved(String),
    Outstanding(String),
}

impl<'a> RoundBuilder<'a, '_> {
    /// Adds an open finding that the fresh one at `index` repeats.
    fn add_repeated(&mut self, traced: &TracedFinding, index: usize) {
        let fresh = &mut self.review.findings[index];
        keep_severity(&traced.earlier.finding, &mut fresh.finding);
        if let Some(proof) = traced.open_proof() {
            fresh.finding.offer_proof(proof);
            // To call it `low` would close it without its probe.
            fresh.finding.severity = fresh.finding.severity.max(traced.earlier.severity());
        }
        let why = format!("found again at {}", fresh.finding.location);
        let fingerprint = fresh.fingerprint.clone();
        self.add_counting(traced, Disposition::Outstanding, why, fingerprint);
    }

    /// Adds an open finding that nobody repeated.
    fn add_unrepeated(&mut self, traced: &TracedFinding) -> Result<()> {
        match self.judge_unrepeated(traced)? {
            CarryOver::Resolved(why) => self.add_newly_resolved(traced, why),
            CarryOver::Outstanding(why) => {
                let fingerprint = self.carry_forward(traced);
                if traced.is_edited && self.review.status != Status::Complete {
                    self.review.memory.unconfirmed.push(fingerprint.clone());
                }
                self.add_counting(traced, Disposition::Outstanding, why, fingerprint);
            }
        }
        Ok(())
    }

    /// Adds a finding that an earlier round resolved, if it is back. Otherwise it is only remembered.
    fn add_resolved_earlier(&mut self, traced: &TracedFinding, repeat: Option<usize>) {
        let current = &traced.current.finding;
        if let Some(index) = repeat {
            let fresh = &self.review.findings[index];
            let why = format!("it was resolved, and is back at {}", fresh.finding.location);
            let fingerprint = fresh.fingerprint.clone();
            self.add_counting(traced, Disposition::Regressed, why, fingerprint);
        } else if self.previous.is_back(traced) && self.evidence.why_cleared(current).is_none() {
            let why = format!("its code is back at {}", current.location);
            let fingerprint = self.carry_forward(traced);
            self.add_counting(traced, Disposition::Regressed, why, fingerprint);
        } else {
            self.review.memory.closed.push(traced.earlier.clone());
            self.remember_if_gone(traced);
        }
    }

    /// Notes which fresh findings are new, and defers each new nit on code that the last round read.
    fn sort_out_fresh_findings(&mut self, is_repeat: &[bool]) {
        let change = self.evidence.tracer.change;
        let all = std::mem::take(&mut self.review.findings);
        for (fresh, &is_repeat) in all.into_iter().zip(is_repeat) {
            if is_repeat {
                self.review.findings.push(fresh);
            } else if fresh.severity() == Severity::Low
                && memory::has_seen(self.previous.review, change, &fresh.finding.location)
            {
                self.round.deferred.push(fresh);
            } else {
                self.round.new_fingerprints.push(fresh.fingerprint.clone());
                self.review.findings.push(fresh);
            }
        }
    }

    /// Gives the review the carried findings, and keeps the deferred nits whose code is still there.
    fn finish(mut self) -> PendingRound<'a> {
        self.review.findings.append(&mut self.carried);
        for nit in self.previous.deferred.iter().filter(|nit| nit.is_present) {
            let mut listed = self.round.deferred.iter().chain(&self.review.findings);
            if !listed.any(|other| nit.is_repeated_by(&other.finding)) {
                self.round.deferred.push(nit.current.clone());
            }
        }
        self.round
    }

    /// Decides what became of an open finding that nobody repeated.
    fn judge_unrepeated(&self, traced: &TracedFinding) -> Result<CarryOver> {
        if self.previous.has_lapsed_dismissal(traced) {
            let why = "it was dismissed, and its code has since changed";
            return Ok(CarryOver::Resolved(why.into()));
        }
        let finding = &traced.current.finding;
        if finding.is_proven() {
            return Ok(judge_by_probe(traced.rerun.as_ref()));
        }
        let source = &finding.source;
        if source.is_seat()
            && let Some(reason) = self.evidence.why_cleared(finding)
        {
            return Ok(CarryOver::Resolved(reason.to_owned()));
        }
        if self.has_source_dropped(traced)? {
            let why = format!("{source} no longer reports it in {}", finding.location.path);
            return Ok(CarryOver::Resolved(why));
        }
        let why = if *source == Source::Verify {
            "that command has not run since".to_owned()
        } else if !traced.is_edited {
            format!("the cited code is still at {}", finding.location)
        } else if source.is_seat() {
            "its code changed, but no seat has shown that it is fixed".to_owned()
        } else {
            format!("its code changed, but {source} has not run since")
        };
        Ok(CarryOver::Outstanding(why))
    }

    /// Whether the source of an unrepeated finding has looked at its code again, and so dropped it.
    fn has_source_dropped(&self, traced: &TracedFinding) -> Result<bool> {
        let evidence = self.evidence;
        let finding = &traced.current.finding;
        let would_be_repeated = !traced.is_present || evidence.is_in_diff(&finding.location);
        Ok(match finding.source {
            Source::Seat(_) => false,
            Source::Verify => {
                evidence.ran_command_of(finding)
                    && (finding.is_failing_command() || evidence.has_sandbox)
            }
            Source::Import(_) => evidence.has_imports && would_be_repeated,
            Source::Check(_) | Source::Rule(_) => {
                would_be_repeated || !evidence.still_fires(finding)?
            }
        })
    }

    /// Adds a finding that counts in this round, where it has this fingerprint.
    fn add_counting(
        &mut self,
        traced: &TracedFinding,
        disposition: Disposition,
        evidence: String,
        fingerprint: String,
    ) {
        self.round.dispositions.push(PendingDisposition {
            earlier: traced.earlier.clone(),
            disposition,
            evidence,
            current_fingerprint: Some(fingerprint),
            moved_to: None,
        });
    }

    fn add_newly_resolved(&mut self, traced: &TracedFinding, evidence: String) {
        let mut moved_to = None;
        let has_moved = traced.is_present && traced.current.path() != traced.earlier.path();
        if has_moved && !traced.is_from_seat() {
            moved_to = Some(traced.current.path().to_owned());
        }
        self.remember_if_gone(traced);
        self.round.dispositions.push(PendingDisposition {
            earlier: traced.earlier.clone(),
            disposition: Disposition::Resolved,
            evidence,
            current_fingerprint: None,
            moved_to,
        });
    }

    /// Makes an earlier finding one of this round's, and gives the fingerprint that it has here.
    fn carry_forward(&mut self, traced: &TracedFinding) -> String {
        let mut fingerprint = traced.earlier.fingerprint.clone();
        // Another defect in the same code may have been given the same fingerprint.
        let mut fresh = self.review.findings.iter();
        if fresh.any(|fresh| fresh.fingerprint == fingerprint) {
            let digits = fingerprint.len().min(MAX_FINGERPRINT_DIGITS);
            fingerprint = digest([&fingerprint])[..digits].to_owned();
        }
        let mut carried = AcceptedFinding {
            fingerprint: fingerprint.clone(),
            ..traced.current.clone()
        };
        if let Some(proof) = traced.open_proof() {
            let mut proof = proof.clone();
            // What it printed, and its patch, were for the code as it was.
            if traced.is_edited && !traced.rerun.as_ref().is_some_and(Proof::is_proven) {
                proof.keep_only_probe();
            }
            carried.finding.proof = Some(Box::new(proof));
        }
        self.carried.push(carried);
        fingerprint
    }

    /// Remembers that a resolved finding's code is gone, so that a later round can tell if it returns.
    fn remember_if_gone(&mut self, traced: &TracedFinding) {
        if !traced.is_present {
            let fingerprint = traced.earlier.fingerprint.clone();
            self.review.memory.gone.push(fingerprint);
        }
    }
}

/// What became of a proven finding, given what its probe shows now.
fn judge_by_probe(rerun: Option<&Proof>) -> CarryOver {
    let Some(rerun) = rerun else {
        let why = "only its probe can close it, and that has not run since; review with `--prove`";
        return CarryOver::Outstanding(why.into());
    };
    match (rerun.outcome, &rerun.reason) {
        (ProofOutcome::NotReproduced, _) => CarryOver::Resolved("its probe passes".into()),
        (ProofOutcome::NotRun, Some(reason)) => CarryOver::Outstanding(format!(
            "{reason}; give it the `--setup` that it had, or dismiss the finding if the code that it \
             calls is gone"
        )),
        _ => CarryOver::Outstanding("its probe still fails".into()),
    }
}

/// Keeps the severity that a seat gave a finding, when this round finds it again as a milder one.
///
/// If a check found it again, the seat's severity stands, because a check cannot judge what the seat
/// saw. If a seat did, a blocker stays a blocker, unless a rule sets the new severity.
fn keep_severity(earlier: &Finding, fresh: &mut Finding) {
    if fresh.severity >= earlier.severity {
        return;
    }
    if fresh.source.is_seat() {
        let unblocks = earlier.severity >= Severity::High && fresh.severity < Severity::High;
        if earlier.source.is_seat() && unblocks && fresh.details.rule.is_none() {
            fresh.severity = earlier.severity;
        }
        return;
    }
    let restatement = match earlier.raised_by() {
        Some(restatement) => restatement.clone(),
        None if earlier.source.is_seat() => Restatement {
            source: earlier.source.clone(),
            title: earlier.title.clone(),
            raised: true,
        },
        None => return,
    };
    fresh.severity = earlier.severity;
    fresh.impact.clone_from(&earlier.impact);
    fresh.duplicates.push(restatement);
}
