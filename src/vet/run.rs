//! The steps of vetting, in order. The review of a change and the review of skills both run them.

use super::proof_stage::reproduce;
use super::prove::Prover;
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::Value;

use super::candidate::{Candidate, identity, merge_candidates, restates};
use super::placing::place_all;
use super::refute::{Decisions, Refuter};
use super::ruling::Fate;
use super::search::search;
use super::subject::VetSubject;
use super::vetted::{Cleared, Vetted};
use crate::code::finding::{Finding, LocationIndex, Severity};
use crate::code::parallel::map_on_threads;
use crate::record::{Contract, Note, Rejected, Stage, Unverified};
use crate::seats::prompts::hints;
use crate::seats::{ReplySource, Seat, SeatError};

/// Vets each subject's claims.
///
/// A step's prompts depend on every reply before them, so no step starts while one of those is
/// awaited. The results then mean nothing, and the caller waits for the replies.
pub fn run(source: &dyn ReplySource, subjects: &[VetSubject]) -> Vec<Vetted> {
    if source.is_waiting() {
        return subjects.iter().map(|_| Vetted::default()).collect();
    }
    map_on_threads(source.jobs(), subjects, |subject| {
        let source = SubjectReplies {
            source,
            is_waiting: AtomicBool::new(false),
        };
        vet_subject(&source, subject)
    })
}

/// Takes one subject's claims through every step.
fn vet_subject(source: &dyn ReplySource, subject: &VetSubject) -> Vetted {
    let mut vetted = Vetted::default();

    // Find each claim's code, and see what a search says of it.
    let mut candidates = Vec::new();
    for (claim, mut candidate) in place_all(source, subject, &mut vetted) {
        apply_rule(subject, &mut candidate.finding);
        presume_blocker_is_new(subject, &mut candidate);
        if let Some(candidate) = search(subject, &claim, candidate, &mut vetted) {
            candidates.push(candidate);
        }
    }
    let mut candidates = merge(subject, candidates, &mut vetted);
    if source.is_waiting() {
        return vetted;
    }

    // A `low` finding holds up nothing, so to prove or refute it would cost more than to read it.
    let low = candidates.extract_if(.., |it| it.finding.severity == Severity::Low);
    vetted.findings.extend(low.map(|it| it.finding));

    // Run the code.
    if let Some(proving) = subject.proving {
        reproduce(
            &Prover {
                source,
                subject,
                proving,
            },
            &mut candidates,
            &mut vetted,
        );
        if source.is_waiting() {
            return vetted;
        }
    }

    // Have refuters attack what is left.
    let refuter = Refuter { source, subject };
    if subject.refute {
        add_disputes(subject, &mut candidates);
        refute(&refuter, candidates, &mut vetted);
    } else {
        vetted
            .findings
            .extend(candidates.into_iter().map(|candidate| candidate.finding));
        let note = "No refuter judged the seats' findings, because of `--no-refute`.";
        vetted.notes.push(Note::about(Note::DEPTH, note));
    }
    if source.is_waiting() {
        return vetted;
    }

    // In a re-review, ask whether the earlier findings that nobody repeated still hold.
    if let Some(earlier) = subject.earlier {
        let mut doubtful = earlier.doubtful(&vetted.all_findings());
        add_disputes(subject, &mut doubtful);
        recheck(&refuter, doubtful, &mut vetted);
    }
    vetted
}

/// Gives a finding the severity of the rule that it names.
///
/// A reviewer could name a mild rule by mistake, so a rule does not lower a blocker. The `rules`
/// contract is the exception: there, the rule always sets the severity.
fn apply_rule(subject: &VetSubject, finding: &mut Finding) {
    let claimed_severity = finding.severity;
    let claimed_gate = finding.gate;
    subject.rules.rules.apply_named_rule(finding);
    let unblocks = claimed_severity >= Severity::High && finding.severity < Severity::High;
    if unblocks && subject.rules.contract != Contract::Rules {
        finding.severity = claimed_severity;
        finding.gate = claimed_gate;
        finding.details.rule = None;
    }
}

/// Treats a blocker as new even if its code seems to predate the change. Only refuters may decide
/// that it is old.
fn presume_blocker_is_new(subject: &VetSubject, candidate: &mut Candidate) {
    let finding = &mut candidate.finding;
    if finding.predates_change
        && finding.severity >= Severity::High
        && !subject.counts_old_code(finding)
    {
        finding.predates_change = false;
        candidate.hints.push(hints::MAY_PREDATE.into());
    }
}

/// Merges the candidates, and gives those that are worth a refuter's time. It sets aside what is too
/// old for the contract to count, and what only restates one of the checks' findings.
fn merge(subject: &VetSubject, candidates: Vec<Candidate>, vetted: &mut Vetted) -> Vec<Candidate> {
    let before = candidates.clone();
    let merged = merge_candidates(candidates);
    record_merged_away(&before, &merged, vetted);

    let checks = LocationIndex::new(subject.known.iter().map(|check| &check.location));
    let mut open = Vec::new();
    for candidate in merged {
        let finding = &candidate.finding;
        if subject.is_too_old(finding) {
            vetted.record_removal(Stage::Age, finding);
            vetted.unchallenged.push(candidate.finding);
        } else if checks
            .near(&finding.location)
            .into_iter()
            .any(|at| restates(finding, &subject.known[at]))
        {
            vetted.unchallenged.push(candidate.finding);
        } else {
            open.push(candidate);
        }
    }
    open
}

/// Records each candidate that was there before the merge, and is not after it.
fn record_merged_away(before: &[Candidate], after: &[Candidate], vetted: &mut Vetted) {
    let mut kept: BTreeSet<_> = after.iter().map(|it| identity(&it.finding)).collect();
    for Candidate { finding, .. } in before {
        if !kept.remove(&identity(finding)) {
            vetted.record_removal(Stage::Merge, finding);
        }
    }
}

/// Tells the refuter what a loop's Editor holds against each candidate.
fn add_disputes(subject: &VetSubject, candidates: &mut [Candidate]) {
    let Some(earlier) = subject.earlier else {
        return;
    };
    for candidate in candidates {
        if let Some(argument) = earlier.dispute(&candidate.finding) {
            candidate.hints.push(hints::disputed(argument));
        }
    }
}

/// Settles each candidate. If one falls, the blockers that were merged into it get rulings of their own.
fn refute(refuter: &Refuter, mut candidates: Vec<Candidate>, vetted: &mut Vetted) {
    while !candidates.is_empty() && !refuter.source.is_waiting() {
        let Decisions {
            fates,
            twins,
            failure,
        } = refuter.decide(candidates.clone());
        if let Some(cause) = failure {
            let text =
                format!("The refuter failed: {cause}. The findings that it did not judge stand.");
            vetted.unverified.push(Unverified::failure(text));
        }
        let mut left_behind = Vec::new();
        for fate in fates {
            if let Fate::Rejected(fallen, _) | Fate::Predates(fallen, _) = &fate
                && let Some(candidate) = candidates
                    .iter()
                    .find(|candidate| identity(&candidate.finding) == identity(fallen))
            {
                left_behind.extend(candidate.merged.iter().cloned().map(Candidate::new));
            }
            record_fate(refuter.subject, fate, vetted);
        }
        twins.unite(vetted);
        candidates = left_behind;
    }
}

/// Files a finding under what became of it.
fn record_fate(subject: &VetSubject, fate: Fate, vetted: &mut Vetted) {
    match fate {
        Fate::Accepted(finding) => vetted.findings.push(finding),
        Fate::Rejected(finding, reason) => {
            vetted.record_removal(Stage::Refute, &finding);
            vetted.rejected.push(Rejected::new(finding, reason));
        }
        Fate::Predates(mut finding, _) if subject.counts_old_code(&finding) => {
            finding.predates_change = true;
            vetted.findings.push(finding);
        }
        Fate::Predates(finding, reason) => {
            vetted.record_removal(Stage::Age, &finding);
            let note = Note::predates(&finding);
            vetted
                .notes
                .push(Note::new(format!("{} {reason}", note.text)));
        }
        Fate::Unverified(finding, reason) => {
            vetted.record_removal(Stage::Unsure, &finding);
            let text = format!("{} ({}): {reason}", finding.title, finding.location);
            vetted.unverified.push(Unverified::new(text));
        }
    }
}

/// Asks whether earlier findings still hold. Any that is not disproved stays outstanding.
fn recheck(refuter: &Refuter, mut earlier: Vec<Candidate>, vetted: &mut Vetted) {
    for candidate in &mut earlier {
        candidate.is_earlier = true;
        candidate.hints.insert(0, hints::FROM_EARLIER_ROUND.into());
    }
    let Decisions { fates, failure, .. } = refuter.decide(earlier);
    if let Some(cause) = failure {
        let text = format!(
            "The refuter failed: {cause}. The earlier findings that it did not judge stand."
        );
        vetted.unverified.push(Unverified::failure(text));
    }
    for fate in fates {
        match fate {
            Fate::Rejected(finding, reason) => vetted.cleared.push(Cleared { finding, reason }),
            Fate::Predates(finding, reason) if !refuter.subject.counts_old_code(&finding) => {
                let reason = format!("it predates the change: {reason}");
                vetted.cleared.push(Cleared { finding, reason });
            }
            _ => {}
        }
    }
}

/// A source that waits only for one subject's own seats, so that an exchange folder gets the next
/// prompt of every skill at once.
struct SubjectReplies<'a> {
    source: &'a dyn ReplySource,
    is_waiting: AtomicBool,
}

impl ReplySource for SubjectReplies<'_> {
    fn answer(&self, seat: &Seat) -> Result<Value, SeatError> {
        let reply = self.source.answer(seat);
        if matches!(reply, Err(SeatError::Pending)) {
            self.is_waiting.store(true, Ordering::Relaxed);
        }
        reply
    }

    fn jobs(&self) -> usize {
        self.source.jobs()
    }

    fn is_waiting(&self) -> bool {
        self.is_waiting.load(Ordering::Relaxed)
    }
}
