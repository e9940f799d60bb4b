//! Has a seat read the change, and holds what it claims against the code.

use std::collections::BTreeSet;

use super::coverage::Skip;
use crate::change::{Change, FileChange};
use crate::context::{is_withheld, masked};
use crate::finding::{Finding, Severity};
use crate::pipeline::Runner;
use crate::report::{Note, Rejected, Unverified};
use crate::seats::{ReviewReply, requote_seat, review_seat};
use crate::util::map_on_cores;
use crate::vet::{Anchorer, Claim, Flaw};

const SEAT: &str = "review";

/// What came of asking a model.
#[derive(Default)]
pub(super) struct Reading {
    /// The paths that a seat was shown and said it read.
    pub read: BTreeSet<String>,
    /// Why the seat gave no reply.
    pub failure: Option<String>,
    pub summary: Option<String>,
    pub findings: Vec<Finding>,
    pub rejected: Vec<Rejected>,
    pub unverified: Vec<Unverified>,
    pub notes: Vec<Note>,
}

impl Reading {
    /// `known` is what the checks found.
    pub fn of(change: &Change, known: &[Finding], runner: &Runner) -> Self {
        let (readable, hidden): (Vec<_>, Vec<_>) =
            change.files.iter().partition(|file| Skip::of(file).is_none() && !is_withheld(file));
        let shown = Change { files: map_on_cores(&readable, |file| masked(file, runner.masker)) };
        let describe = |file: &&FileChange| {
            format!(
                "{:?} {}: {}",
                file.path,
                file.kind().name(),
                Skip::of(file).as_ref().map_or("withheld", Skip::reason)
            )
        };
        let others: Vec<String> = hidden.iter().map(describe).collect();
        let files: Vec<&FileChange> = shown.files.iter().collect();

        let mut reading = Self::default();
        if files.is_empty() {
            return reading;
        }
        match runner.ask::<ReviewReply>(&review_seat(SEAT, &files, &others, known)) {
            Err(reason) => reading.failure = Some(format!("The {SEAT} seat failed: {reason}")),
            Ok(reply) => {
                let read = reply.reviewed.iter().filter_map(|path| shown.file_as_cited(path));
                reading.read = read.map(|file| file.path.clone()).collect();
                reading.summary =
                    Some(reply.summary.clone()).filter(|summary| !summary.trim().is_empty());
                reading.vet(reply.into_claims(SEAT), &shown, runner);
            }
        }
        reading
    }

    fn vet(&mut self, claims: Vec<Claim>, shown: &Change, runner: &Runner) {
        let mut anchorer = Anchorer::new(shown);
        let mut anchor = |claim: &Claim| {
            let quote = claim.quote.as_deref().map(|quote| runner.masker.mask(quote).into_owned());
            anchorer.anchor(claim).or_else(|_| anchorer.anchor(&Claim { quote, ..claim.clone() }))
        };
        let mut lost = Vec::new();
        for claim in claims {
            match anchor(&claim) {
                Ok(finding) => self.accept(finding, &claim, shown),
                Err(flaw) if flaw != Flaw::AlreadyThere && claim.severity >= Severity::High => {
                    lost.push((claim, flaw))
                }
                Err(flaw) => self.rejected.push(Rejected {
                    reason: format!("cites {}, but {flaw}", claim.path),
                    title: claim.title,
                    path: claim.path,
                    severity: claim.severity,
                }),
            }
        }

        let second_tries = requote(&lost, shown, runner);
        for (claim, flaw) in lost {
            let mut tries =
                second_tries.iter().filter(|again| again.title.eq_ignore_ascii_case(&claim.title));
            let requoted = |again: &Claim| Claim {
                path: again.path.clone(),
                quote: again.quote.clone(),
                line_hint: again.line_hint,
                ..claim.clone()
            };
            match tries.find_map(|again| anchor(&requoted(again)).ok()) {
                Some(finding) => self.accept(finding, &claim, shown),
                None => self.unverified.push(Unverified::new(format!(
                    "{} (claimed {}): cites {}, but {flaw}.",
                    claim.title,
                    claim.severity.name(),
                    claim.path
                ))),
            }
        }
    }

    fn accept(&mut self, finding: Finding, claim: &Claim, shown: &Change) {
        if shown.file_as_cited(&claim.path).is_none_or(|cited| cited.path != finding.location.path)
        {
            let text = format!(
                "\"{}\" cited {}, but its quote is at {}.",
                claim.title, claim.path, finding.location
            );
            self.notes.push(Note::new(text));
        }
        self.findings.push(finding);
    }
}

/// A failed repair changes nothing: the claims stay unverified, and say so.
fn requote(lost: &[(Claim, Flaw)], shown: &Change, runner: &Runner) -> Vec<Claim> {
    let claims: Vec<Claim> = lost.iter().map(|(claim, _)| claim.clone()).collect();
    let is_cited = |file: &&FileChange| {
        claims.iter().any(|claim| {
            shown.file_as_cited(&claim.path).is_some_and(|cited| cited.path == file.path)
        })
    };
    let files: Vec<&FileChange> = shown.files.iter().filter(is_cited).collect();
    if files.is_empty() {
        return Vec::new();
    }
    let reply = runner.ask::<ReviewReply>(&requote_seat("requote", &files, &claims));
    reply.map(|reply| reply.into_claims(SEAT)).unwrap_or_default()
}
