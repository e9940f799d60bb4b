//! Reads a review's record as a Reviewer pass, which is all that the ledger knows of it.

use crate::report::proof_in_sentences;
use std::collections::BTreeMap;

use super::exemption::{Exemption, exemptions_in};
use super::item::LoopFinding;
use crate::code::finding::Severity;
use crate::code::text::digest;
use crate::record::{AcceptedFinding, Disposition, ItemKind, Note, Point, Review, Status};

/// What one review of the work gave.
#[derive(Debug, Clone, Default)]
pub(super) struct ReviewerPass {
    /// If the pass is incomplete, what must happen before one can be complete.
    pub blocked_until: Option<String>,
    pub exemptions: Vec<Exemption>,
    /// Its findings, and then its questions.
    pub findings: Vec<LoopFinding>,
    /// Why each resolved finding is gone, by its key.
    pub resolved: BTreeMap<String, String>,
    /// The digest of the work that it read.
    pub work_digest: String,
}

impl ReviewerPass {
    /// Reads `review` as a pass. `previous` is the review of the last pass that counted.
    pub fn from_review(review: &Review, previous: Option<&Review>, work_digest: String) -> Self {
        let mut findings = Vec::new();
        for accepted in &review.findings {
            findings.push(loop_finding(accepted, earlier_key(review, accepted)));
        }
        findings.extend(questions(review));
        Self {
            blocked_until: blocked_until(review),
            exemptions: exemptions_in(review, previous),
            findings,
            resolved: resolved(review),
            work_digest,
        }
    }
}

fn loop_finding(accepted: &AcceptedFinding, earlier_key: Option<String>) -> LoopFinding {
    let finding = &accepted.finding;
    let kind = if finding.severity >= Severity::Medium {
        ItemKind::Blocker
    } else {
        ItemKind::Note
    };
    let mut risk = finding.impact.clone();
    if finding.is_proven()
        && let Some(proof) = proof_in_sentences(accepted)
    {
        let id = &accepted.id;
        risk += &format!(
            " {proof} It closes when that probe passes. `proofmark apply {id} --with-test` adds the probe's files."
        );
    }
    let point = Point {
        kind,
        title: finding.title.clone(),
        criterion: format!("{} ({})", finding.source, finding.severity.name()),
        place: Some(finding.location.to_string()),
        evidence: accepted.quote.clone(),
        risk,
        required_outcome: finding.fix.clone(),
    };
    LoopFinding {
        key: accepted.fingerprint.clone(),
        earlier_key,
        is_arguable: finding.source.is_seat() && !finding.is_proven(),
        point,
    }
}

/// The fingerprint of the earlier finding that the review has matched to this one, if there is one.
fn earlier_key(review: &Review, accepted: &AcceptedFinding) -> Option<String> {
    let mut earlier_findings = review.round.as_ref()?.earlier.iter();
    let matched = earlier_findings.find(|earlier| earlier.now.as_ref() == Some(&accepted.id))?;
    Some(matched.finding.fingerprint.clone())
}

fn resolved(review: &Review) -> BTreeMap<String, String> {
    let mut reasons = BTreeMap::new();
    for earlier in review.round.iter().flat_map(|round| &round.earlier) {
        if earlier.disposition == Disposition::Resolved {
            let key = earlier.finding.fingerprint.clone();
            reasons.insert(key, earlier.evidence.clone());
        }
    }
    reasons
}

/// What the Editor is asked: the review's unverified items, and its models' questions.
fn questions(review: &Review) -> Vec<LoopFinding> {
    let mut questions = Vec::new();
    for item in &review.unverified {
        // An item with a topic is not for the Editor: the outcome says that there was no model, and
        // a marker is for the user to rule on.
        if item.topic.is_none() {
            questions.push(question(&item.text));
        }
    }
    for note in &review.notes {
        if note.topic.as_deref() == Some(Note::QUESTION) {
            questions.push(question(&note.text));
        }
    }
    questions
}

fn question(text: &str) -> LoopFinding {
    let point = Point {
        kind: ItemKind::Question,
        title: text.to_owned(),
        criterion: "The Reviewer could not settle this".into(),
        place: None,
        evidence: None,
        risk: String::new(),
        required_outcome: "Say how it stands.".into(),
    };
    LoopFinding {
        key: digest([text]),
        earlier_key: None,
        is_arguable: true,
        point,
    }
}

fn blocked_until(review: &Review) -> Option<String> {
    match review.status {
        Status::Complete | Status::ChecksOnly => None,
        Status::Empty => {
            Some("Nothing is left to review. Restore the work, and run the loop again.".into())
        }
        Status::Incomplete => {
            let failures = review.unverified.iter().filter(|item| item.incomplete);
            let failures: Vec<&str> = failures.map(|item| item.text.as_str()).collect();
            Some(format!(
                "The Reviewer's pass was incomplete. {} Mend that, and run the loop again.",
                failures.join(" ")
            ))
        }
    }
}
