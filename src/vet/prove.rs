//! Has seats write probes for candidate findings, and has the sandbox run them.
//!
//! A probe that shows nothing goes back to its seat with what it printed, and so does a patch that is
//! no fix. A candidate keeps the best proof of all its tries.

use std::cmp::Reverse;

use super::candidate::Candidate;
use super::cited_code::OtherEdits;
use super::subject::{Proving, VetSubject};
use crate::code::error::Error;
use crate::code::finding::{FixStatus, Probe, Proof, ProofOutcome};
use crate::code::parallel::map_on_threads;
use crate::code::text::counted;
use crate::record::Unverified;
use crate::sandbox::{ProbeTrial, try_probe};
use crate::seats::prompts::{prove as prompt, refute::candidate};
use crate::seats::{ProposedProbe, ProveReply, ReplySource, Seat, SeatError, SeatRole, ask};

/// The most candidates of one review that get a probe.
const MAX_PROBED: usize = 16;
/// The most candidates that one seat writes probes for.
const MAX_IN_A_SEAT: usize = 4;
/// How often a seat is asked about one candidate: once, and then three times more.
const MAX_TRIES: u32 = 4;

/// Asks for probes about one subject, and runs them.
pub(super) struct Prover<'a> {
    pub source: &'a dyn ReplySource,
    pub subject: &'a VetSubject<'a>,
    pub proving: Proving<'a>,
}

/// Why some candidates have no proof.
#[derive(Debug, thiserror::Error)]
pub(super) enum ProverFailure {
    #[error("the seat that writes probes failed: {0}")]
    Seat(#[from] SeatError),
    #[error("{}", .0.with_help())]
    Sandbox(#[from] Error),
}

/// How far the proving of one candidate has come.
struct ProvingState<'c> {
    candidate: &'c Candidate,
    best: Option<Proof>,
    /// The try that goes back to the seat.
    last: Option<FailedTry>,
    is_done: bool,
}

/// A probe that showed nothing, or whose patch is no fix.
struct FailedTry {
    probe: Probe,
    patch: Option<String>,
    trial: ProbeTrial,
}

impl Prover<'_> {
    /// Gives a proof to each candidate that has none. Returns what was left undone.
    pub fn prove(&self, candidates: &mut [Candidate]) -> Vec<Unverified> {
        let mut open: Vec<usize> = (0..candidates.len()).collect();
        open.retain(|&at| candidates[at].finding.proof.is_none());
        open.sort_by_key(|&at| Reverse(candidates[at].finding.severity));
        let left_out = open.split_off(open.len().min(MAX_PROBED));
        open.sort_by_key(|&at| &candidates[at].finding.location);

        let chosen: Vec<&Candidate> = open.iter().map(|&at| &candidates[at]).collect();
        let batches: Vec<_> = (1..)
            .zip(self.subject.batches(&chosen, MAX_IN_A_SEAT))
            .collect();
        let results = map_on_threads(
            self.source.jobs(),
            &batches,
            |&(number, batch)| match batches.len() {
                1 => self.prove_batch("prove", batch),
                _ => self.prove_batch(&format!("prove-{number}"), batch),
            },
        );

        let (proofs, failures): (Vec<_>, Vec<_>) = results.into_iter().unzip();
        for (at, proof) in open.into_iter().zip(proofs.into_iter().flatten()) {
            candidates[at].finding.offer_proof(&proof);
        }
        let mut undone = Vec::new();
        if let Some(failure) = failures.into_iter().flatten().next() {
            undone.push(Unverified::failure(format!(
                "Some findings were not probed: {failure}."
            )));
        }
        if !left_out.is_empty() {
            let reason = format!("a review probes only its {MAX_PROBED} gravest findings");
            let count = counted(left_out.len(), "finding");
            undone.push(Unverified::new(format!(
                "No probe was written for {count}: {reason}."
            )));
            for at in left_out {
                candidates[at]
                    .finding
                    .offer_proof(&Proof::without_probe(&reason));
            }
        }
        undone
    }

    /// A seat that writes probes, which is told what they will run on.
    pub fn seat(&self, name: &str, role: SeatRole, material: String) -> Seat {
        let sandbox = self.proving.sandbox;
        let commands = prompt::commands(sandbox.options().setup(), sandbox.verify_command());
        let mut seat = Seat::new(name, role, self.subject.shared, material + &commands);
        let seconds = sandbox.options().probe_time().as_secs();
        seat.observations = prompt::machine(&sandbox.tools(), &sandbox.dependency_paths(), seconds);
        seat
    }

    /// Runs a probe for the finding with this title and path, and tells the user what came of it.
    pub fn run(
        &self,
        title: &str,
        path: &str,
        proposed: &ProposedProbe,
    ) -> Result<ProbeTrial, Error> {
        let trial = try_probe(
            self.proving.sandbox,
            proposed.probe(),
            proposed.patch(),
            path,
        )?;
        let result = trial.proof.summary();
        self.proving
            .progress
            .event(&format!("probe of \"{title}\": {result}"));
        Ok(trial)
    }

    /// A proof for each candidate of a batch, and why it was cut short if it was.
    fn prove_batch(&self, name: &str, batch: &[&Candidate]) -> (Vec<Proof>, Option<ProverFailure>) {
        let mut states: Vec<ProvingState> = batch.iter().map(|it| ProvingState::new(it)).collect();
        let mut failure = None;
        for try_number in 1..=MAX_TRIES {
            let mut open: Vec<_> = states.iter_mut().filter(|state| !state.is_done).collect();
            if open.is_empty() {
                break;
            }
            if let Err(error) = self.try_once(name, try_number, &mut open) {
                failure = Some(error);
                break;
            }
        }
        let cut_short = || Proof::without_probe("proving was cut short");
        let proofs = states
            .into_iter()
            .map(|state| state.best.unwrap_or_else(cut_short));
        (proofs.collect(), failure)
    }

    /// Asks one seat about these candidates, and runs what it writes.
    fn try_once(
        &self,
        name: &str,
        try_number: u32,
        open: &mut [&mut ProvingState],
    ) -> Result<(), ProverFailure> {
        let batch: Vec<&Candidate> = open.iter().map(|state| state.candidate).collect();
        let mut material = self.subject.cited_code(&batch, 0, OtherEdits::Always);
        let mut outputs = String::new();
        for (number, state) in (1..).zip(open.iter()) {
            material += &candidate(number, &state.candidate.finding, &state.candidate.hints);
            if let Some(FailedTry {
                probe,
                patch,
                trial,
            }) = &state.last
            {
                material += &prompt::last_try(number, probe, patch.as_deref(), &trial.proof);
                outputs += &prompt::output(&format!("the last run for C{number}"), &trial.output);
            }
        }
        let name = match try_number {
            1 => name.to_owned(),
            _ => format!("{name}-try-{try_number}"),
        };
        let mut seat = self.seat(&name, SeatRole::Prove, material);
        seat.number = try_number;
        seat.observations += &outputs;

        let reply = ask::<ProveReply>(self.source, &seat)?;
        for (number, state) in (1..).zip(open) {
            match reply.answer_for(number) {
                None => state.give_up("the model wrote no probe"),
                Some(proposed) => match proposed.why_not() {
                    Some(reason) => {
                        state.give_up(&format!("the model could not write a probe: {reason}"))
                    }
                    None => {
                        let finding = &state.candidate.finding;
                        let trial = self.run(&finding.title, &finding.location.path, proposed)?;
                        state.record(proposed, trial);
                    }
                },
            }
        }
        Ok(())
    }
}

impl<'c> ProvingState<'c> {
    fn new(candidate: &'c Candidate) -> Self {
        Self {
            candidate,
            best: None,
            last: None,
            is_done: false,
        }
    }

    /// Ends the proving, with whatever an earlier try has shown.
    fn give_up(&mut self, reason: &str) {
        self.is_done = true;
        self.keep_if_best(&Proof::without_probe(reason));
    }

    /// Takes the result of a try. A patch gets one more try, and a probe all that there are.
    fn record(&mut self, proposed: &ProposedProbe, trial: ProbeTrial) {
        let was_proven = self.best.as_ref().is_some_and(Proof::is_proven);
        let shows_nothing = trial.proof.outcome <= ProofOutcome::NotReproduced;
        self.is_done = was_proven || !(shows_nothing || trial.proof.fix == Some(FixStatus::Failed));
        self.keep_if_best(&trial.proof);
        self.last = Some(FailedTry {
            probe: proposed.probe(),
            patch: proposed.patch().map(String::from),
            trial,
        });
    }

    fn keep_if_best(&mut self, proof: &Proof) {
        if !self
            .best
            .as_ref()
            .is_some_and(|best| best.is_better_than(proof))
        {
            self.best = Some(proof.clone());
        }
    }
}
