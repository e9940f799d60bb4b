//! Has fresh seats attack candidate findings, and checks the evidence of each refutation.
//!
//! Candidates go to refuters in batches that fit a seat. A ruling against a candidate counts only if
//! its quote is in the code, and a blocker falls only if a second refuter agrees.

use super::anchorer::Anchorer;
use super::candidate::{Candidate, identity};
use super::cited_code::{MARGINS, Narrowing, OtherEdits};
use super::ruling::{Fate, VerifiedRuling, fate};
use super::subject::VetSubject;
use super::twins::Twins;
use crate::code::change::Side;
use crate::code::finding::{Location, ProofOutcome};
use crate::code::parallel::map_on_threads;
use crate::seats::prompts::prove;
use crate::seats::prompts::refute::{self as prompt};
use crate::seats::{RefuteReply, ReplySource, Ruling, RulingKind, Seat, SeatError, SeatRole, ask};

/// The most candidates that one refuter judges.
const MAX_CANDIDATES: usize = 20;
/// The top of the scale on which a refuter rates a finding.
const MAX_WORTH: f64 = 10.0;

/// Asks refuters about one subject's candidates.
pub(super) struct Refuter<'a> {
    pub source: &'a dyn ReplySource,
    pub subject: &'a VetSubject<'a>,
}

/// What refuters made of some candidates.
pub(super) struct Decisions {
    pub fates: Vec<Fate>,
    /// The candidates that a refuter calls one defect.
    pub twins: Twins,
    /// Why a refuter failed, if one did.
    pub failure: Option<SeatError>,
}

/// What one refuter made of one candidate.
#[derive(Clone)]
struct RefuterOpinion {
    ruling: VerifiedRuling,
    /// Why the candidate's probe shows nothing, if the refuter holds so.
    probe_fault: Option<String>,
}

/// The first refuter of a candidate, or the second, who is asked only about a blocker that fell.
#[derive(Clone, Copy)]
enum RefuterTurn {
    First = 1,
    Second = 2,
}

impl RefuterTurn {
    /// The name of the seat for batch `number` of `count`.
    fn seat_name(self, number: usize, count: usize) -> String {
        let name = match self {
            Self::First => "refute",
            Self::Second => "refute-again",
        };
        if count == 1 {
            return name.to_owned();
        }
        format!("{name}-{number}")
    }
}

impl<'a> Refuter<'a> {
    /// Has the candidates ruled on.
    pub fn decide(&self, mut candidates: Vec<Candidate>) -> Decisions {
        candidates.sort_by(|one, other| one.finding.location.cmp(&other.finding.location));
        let mut failure = None;
        let all: Vec<&Candidate> = candidates.iter().collect();
        let first_rulings = self.rulings(&all, RefuterTurn::First, &mut failure);

        // A second refuter's prompt depends on every first ruling, so it waits for them all.
        let mut contested = Vec::new();
        if !self.source.is_waiting() {
            for (candidate, first) in candidates.iter().zip(&first_rulings) {
                if first.ruling.needs_second(&candidate.finding) {
                    contested.push(candidate);
                }
            }
        }
        let mut second_rulings = self
            .rulings(&contested, RefuterTurn::Second, &mut failure)
            .into_iter();

        let mut fates = Vec::new();
        let mut twins = Twins::default();
        for (mut candidate, opinion) in candidates.into_iter().zip(first_rulings) {
            let first = opinion.ruling;
            let mut probe_fault = opinion.probe_fault;
            let mut second = None;
            if first.needs_second(&candidate.finding)
                && let Some(opinion) = second_rulings.next()
            {
                second = Some(opinion.ruling);
                probe_fault = probe_fault.or(opinion.probe_fault);
            }
            if let Some(proof) = &mut candidate.finding.proof
                && let Some(fault) = probe_fault
            {
                proof.discredit(fault);
            }
            if let VerifiedRuling::Confirmed {
                same_as: Some(twin),
                ..
            } = &first
            {
                twins.add(identity(&candidate.finding), twin.clone());
            }
            fates.push(fate(candidate.finding, first, second));
        }
        Decisions {
            fates,
            twins,
            failure,
        }
    }

    /// A ruling for each candidate. `failure` keeps the first reason why one has none.
    fn rulings(
        &self,
        candidates: &[&Candidate],
        turn: RefuterTurn,
        failure: &mut Option<SeatError>,
    ) -> Vec<RefuterOpinion> {
        let batches: Vec<_> = (1..)
            .zip(self.subject.batches(candidates, MAX_CANDIDATES))
            .collect();
        let results = map_on_threads(self.source.jobs(), &batches, |&(number, batch)| {
            self.ask_batch(&turn.seat_name(number, batches.len()), turn, batch, 0)
        });
        let mut rulings = Vec::new();
        for result in results.into_iter().flatten() {
            match result {
                Ok(ruling) => rulings.push(ruling),
                Err(error) => {
                    failure.get_or_insert(error);
                    rulings.push(RefuterOpinion {
                        ruling: VerifiedRuling::Missing,
                        probe_fault: None,
                    });
                }
            }
        }
        rulings
    }

    /// Asks one refuter for a ruling on each candidate. If the prompt overflows the model, the batch
    /// is halved, and a lone candidate is shown less code.
    fn ask_batch(
        &self,
        name: &str,
        turn: RefuterTurn,
        batch: &[&Candidate],
        narrowing: Narrowing,
    ) -> Vec<Result<RefuterOpinion, SeatError>> {
        let seat = self.seat(name, turn, batch, narrowing);
        let rulings = ask::<RefuteReply>(self.source, &seat)
            .and_then(|reply| reply.in_order(batch.len()).map_err(SeatError::Failed));
        let error = match rulings {
            Ok(rulings) => {
                let pairs = rulings.iter().zip(batch);
                return pairs
                    .map(|(ruling, candidate)| Ok(self.weigh(ruling, candidate, batch)))
                    .collect();
            }
            Err(error) => error,
        };
        if matches!(error, SeatError::Overflow(_)) {
            tracing::debug!(seat = name, "a refuter's prompt is too long");
            if batch.len() > 1 {
                let (first, second) = batch.split_at(batch.len() / 2);
                let mut results = self.ask_batch(&format!("{name}-a"), turn, first, narrowing);
                results.extend(self.ask_batch(&format!("{name}-b"), turn, second, narrowing));
                return results;
            }
            let size = self.subject.cited_bytes(batch, narrowing);
            let mut narrower = narrowing + 1..=MARGINS.len();
            if let Some(narrowing) =
                narrower.find(|&narrower| self.subject.cited_bytes(batch, narrower) < size)
            {
                return self.ask_batch(name, turn, batch, narrowing);
            }
        }
        vec![Err(error); batch.len()]
    }

    /// The seat that rules on a batch.
    fn seat(
        &self,
        name: &str,
        turn: RefuterTurn,
        batch: &[&Candidate],
        narrowing: Narrowing,
    ) -> Seat {
        let subject = self.subject;
        let mut material = subject.cited_code(batch, narrowing, OtherEdits::WhereNeeded);
        let mut observations = String::new();
        for (number, candidate) in (1..).zip(batch) {
            material += &prompt::candidate(number, &candidate.finding, &candidate.hints);
            if let Some(proof) = &candidate.finding.proof {
                material += &prove::probe_for_refuter(proof);
                observations += &prove::runs_for_refuter(number, proof);
            }
        }
        if !observations.is_empty() {
            material += prove::FOR_REFUTER;
        }
        let role = SeatRole::Refute {
            candidates: batch.len(),
        };
        let mut seat = Seat::new(name, role, subject.shared, material);
        seat.number = turn as u32;
        seat.observations = observations;
        seat
    }

    /// Holds a ruling against the code and against the candidate's runs. What a run shows is not open
    /// to doubt, unless the probe itself is at fault.
    fn weigh(
        &self,
        ruling: &Ruling,
        candidate: &Candidate,
        batch: &[&Candidate],
    ) -> RefuterOpinion {
        let mut verified = self.verify(ruling, candidate, batch);
        let mut outcome = candidate.finding.proof.as_ref().map(|proof| proof.outcome);
        let mut probe_fault = None;
        if ruling.probe_is_sound == Some(false) && outcome >= Some(ProofOutcome::Predates) {
            probe_fault = Some(format!(
                "the refuter found the probe unsound: {}",
                ruling.reason
            ));
            outcome = None;
        }
        match (outcome, &verified) {
            (Some(ProofOutcome::Predates), _) if ruling.ruling == RulingKind::Predates => {
                let reason = format!("{} (its probe fails at the base too)", ruling.reason);
                verified = VerifiedRuling::Predates(reason);
            }
            (Some(ProofOutcome::Regression), VerifiedRuling::Predates(_))
            | (
                Some(ProofOutcome::Regression | ProofOutcome::Reproduced),
                VerifiedRuling::Unsure(_),
            ) => {
                verified = VerifiedRuling::Confirmed {
                    worth: None,
                    same_as: None,
                };
            }
            _ => {}
        }
        RefuterOpinion {
            ruling: verified,
            probe_fault,
        }
    }

    /// Checks a ruling's evidence. A ruling against a candidate whose quote is not in the code
    /// counts as doubt, and no more.
    fn verify(
        &self,
        ruling: &Ruling,
        candidate: &Candidate,
        batch: &[&Candidate],
    ) -> VerifiedRuling {
        let reason = &ruling.reason;
        let location = &candidate.finding.location;
        match ruling.ruling {
            RulingKind::Confirmed => VerifiedRuling::Confirmed {
                worth: ruling.worth.map(|worth| worth.clamp(0.0, MAX_WORTH) as u8),
                same_as: ruling
                    .index_of_twin()
                    .and_then(|index| batch.get(index))
                    .map(|twin| identity(&twin.finding)),
            },
            RulingKind::Unsure => {
                VerifiedRuling::Unsure(format!("the refuter was unsure: {reason}"))
            }
            RulingKind::Refuted => match self.evidence(ruling, location) {
                Some(place) => VerifiedRuling::Refuted(format!("{reason} (see {place})")),
                None if candidate.is_file_gone => {
                    VerifiedRuling::Refuted(format!("{reason} ({} is gone)", location.path))
                }
                None => VerifiedRuling::Unsure(format!(
                    "the refuter disputed it, but showed no real code: {reason}"
                )),
            },
            RulingKind::Predates => match self.evidence(ruling, location) {
                Some(place) if self.subject.is_old(&place) => {
                    VerifiedRuling::Predates(format!("{reason} (see {place})"))
                }
                _ => VerifiedRuling::Unsure(format!(
                    "the refuter called it old, but showed no code from before the change: {reason}"
                )),
            },
        }
    }

    /// Where the code that a ruling quotes is. `cited` is its candidate's location.
    fn evidence(&self, ruling: &Ruling, cited: &Location) -> Option<Location> {
        let read_head = |path: &str| self.subject.read_head(path);
        let anchorer = Anchorer::new(self.subject.shown.change).with_head(&read_head);
        let path = ruling.path.as_deref().unwrap_or(&cited.path);
        let quote = ruling.quote.as_deref()?;
        // A guard that the change deletes protects nothing.
        if ruling.ruling == RulingKind::Refuted && cited.side == Side::Head {
            anchorer.locate_at_head(path, quote)
        } else {
            anchorer.locate(path, quote)
        }
    }
}
