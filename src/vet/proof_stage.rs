//! The step of vetting that runs code: which candidates are probed, and what follows for them.

use super::candidate::Candidate;
use super::prove::Prover;
use super::vetted::Vetted;
use crate::code::finding::{Finding, Proof, ProofOutcome, Severity};
use crate::record::{Stage, Unverified};
use crate::sandbox::check_setup;

/// Gives each candidate a proof, and adds those that exploring finds. A `medium` one whose probes all
/// pass is taken out, and reported as unverified.
pub(super) fn reproduce(prover: &Prover, candidates: &mut Vec<Candidate>, vetted: &mut Vetted) {
    if let Some(earlier) = prover.subject.earlier {
        for candidate in candidates.iter_mut() {
            if let Some(proof) = earlier.standing_proof(&candidate.finding) {
                candidate.finding.offer_proof(proof);
            }
        }
    }
    if candidates.is_empty() && !prover.proving.explores {
        return;
    }
    if let Err(error) = check_setup(prover.proving.sandbox) {
        let text = format!("No finding was probed: {}.", error.with_help());
        vetted.unverified.push(Unverified::failure(text));
        for candidate in candidates {
            candidate
                .finding
                .offer_proof(&Proof::without_probe("the setup failed"));
        }
        return;
    }

    vetted.unverified.extend(prover.prove(candidates));
    if prover.proving.explores {
        let open = candidates.iter().map(|candidate| &candidate.finding);
        let claimed: Vec<&Finding> = open
            .chain(&vetted.findings)
            .chain(prover.subject.known)
            .collect();
        let mut found = Vec::new();
        if let Err(failure) = prover.explore(&claimed, &mut found) {
            let text = format!("What nobody had claimed was not probed: {failure}.");
            vetted.unverified.push(Unverified::failure(text));
        }
        candidates.extend(found);
    }
    let proofs = candidates.iter().filter_map(|it| it.finding.proven());
    if let Some(base) = proofs
        .flat_map(|proof| &proof.base)
        .find(|run| run.exit.is_none())
    {
        let text = format!(
            "No probe could show whether its defect is older than the change: {}",
            base.output
        );
        vetted.unverified.push(Unverified::new(text));
    }

    for Candidate { finding, .. } in candidates.extract_if(.., |it| is_disproved(&it.finding)) {
        vetted.record_removal(Stage::Prove, &finding);
        let command = finding
            .proof
            .as_ref()
            .map_or("", |proof| &proof.probe.command);
        vetted.unverified.push(Unverified::new(format!(
            "{} ({}): it was not reproduced, as its probe passes with the change: `{command}`",
            finding.title, finding.location
        )));
    }
}

/// Whether a finding that is no blocker has a probe that passes.
fn is_disproved(finding: &Finding) -> bool {
    let outcome = finding.proof.as_ref().map(|proof| proof.outcome);
    outcome == Some(ProofOutcome::NotReproduced) && finding.severity < Severity::High
}
