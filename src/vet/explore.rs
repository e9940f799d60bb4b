//! Has a seat probe the riskiest differences of behaviour that nobody has made a claim about.

use super::anchorer::Anchorer;
use super::candidate::Candidate;
use super::prove::{Prover, ProverFailure};
use crate::code::finding::{Finding, Severity};
use crate::seats::prompts::prove as prompt;
use crate::seats::{Claim, ProveReply, SeatRole, ask, survey};

const SEAT_NAME: &str = "prove-unclaimed";
/// The most of its probes that are run.
const MAX_PROBES: usize = 3;

impl Prover<'_> {
    /// Adds a candidate for each of the seat's probes that shows a defect. `claimed` is what is known
    /// already.
    pub fn explore(
        &self,
        claimed: &[&Finding],
        candidates: &mut Vec<Candidate>,
    ) -> Result<(), ProverFailure> {
        let subject = self.subject;
        let material =
            survey(&subject.shown.files(), &[], subject.budget) + &prompt::claims_made(claimed);
        let reply = ask::<ProveReply>(
            self.source,
            &self.seat(SEAT_NAME, SeatRole::Explore, material),
        )?;

        let read_head = |path: &str| subject.read_head(path);
        let mut anchorer = Anchorer::new(subject.shown.change).with_head(&read_head);
        for (claim, proposed) in reply.into_claims(SEAT_NAME).into_iter().take(MAX_PROBES) {
            let proof = self.run(&claim.title, &claim.path, &proposed)?.proof;
            if !proof.is_proven() {
                continue;
            }
            // The run is the evidence, so a wrong quote or path costs the finding only its place.
            let in_file = Claim {
                quote: None,
                replacement: None,
                ..claim.clone()
            };
            let changed = subject.shown.change.files.iter();
            let elsewhere = changed.map(|file| Claim {
                path: file.path.clone(),
                ..in_file.clone()
            });
            let mut citations = [claim, in_file.clone()].into_iter().chain(elsewhere);
            if let Some(mut candidate) = citations.find_map(|claim| anchorer.anchor(&claim).ok()) {
                let finding = &mut candidate.finding;
                finding.predates_change = false;
                // A refuter must read its probe, and refuters skip what is `low`.
                finding.severity = finding.severity.max(Severity::Medium);
                finding.offer_proof(&proof);
                candidates.push(candidate);
            }
        }
        Ok(())
    }
}
