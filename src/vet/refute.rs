//! Has fresh seats attack candidate findings, and checks the evidence of each refutation.
//!
//! Candidates go to refuters in batches that fit a seat. A ruling against a candidate counts only if
//! its quote is in the code, and a blocker falls only if a second refuter agrees.

use super::anchorer::Anchorer;
use super::candidate::{Candidate, identity};
use super::ruling::{Fate, VerifiedRuling, fate};
use super::subject::VetSubject;
use super::twins::Twins;
use crate::code::change::{Lines, Side};
use crate::code::finding::Location;
use crate::code::parallel::map_on_threads;
use crate::seats::prompts::refute::{self as prompt, RefuterMaterial};
use crate::seats::{
    ContextSize, Excerpt, RefuteReply, ReplySource, Ruling, RulingKind, Seat, SeatError, SeatRole,
    ask, excerpt_for_citation,
};

/// The most candidates that one refuter judges.
const MAX_CANDIDATES: usize = 20;
/// Rows shown on each side of a candidate whose usual context does not fit, widest first.
const MARGINS: [usize; 2] = [15, 3];
/// The most bytes of the change's other edits that a refuter is shown.
const SURVEY_BYTES: usize = 8000;
/// The most lines of one place that are shown, as a finding may cite a whole file.
const MAX_CITED_LINES: u32 = 200;
/// The top of the scale on which a refuter rates a finding.
const MAX_WORTH: f64 = 10.0;

/// How much code round each candidate a refuter is shown: 0 is the usual, then each of [`MARGINS`].
type Narrowing = usize;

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
                if first.needs_second(&candidate.finding) {
                    contested.push(candidate);
                }
            }
        }
        let mut second_rulings = self
            .rulings(&contested, RefuterTurn::Second, &mut failure)
            .into_iter();

        let mut fates = Vec::new();
        let mut twins = Twins::default();
        for (candidate, first) in candidates.into_iter().zip(first_rulings) {
            let second = if first.needs_second(&candidate.finding) {
                second_rulings.next()
            } else {
                None
            };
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
    ) -> Vec<VerifiedRuling> {
        let batches: Vec<_> = (1..).zip(self.batches(candidates)).collect();
        let results = map_on_threads(self.source.jobs(), &batches, |&(number, batch)| {
            self.ask_batch(&turn.seat_name(number, batches.len()), turn, batch, 0)
        });
        let mut rulings = Vec::new();
        for result in results.into_iter().flatten() {
            match result {
                Ok(ruling) => rulings.push(ruling),
                Err(error) => {
                    failure.get_or_insert(error);
                    rulings.push(VerifiedRuling::Missing);
                }
            }
        }
        rulings
    }

    /// Cuts the candidates into runs whose code fits one seat together.
    fn batches<'c>(&self, mut rest: &'c [&'c Candidate]) -> Vec<&'c [&'c Candidate]> {
        let mut batches = Vec::new();
        while !rest.is_empty() {
            let mut excerpts = self.excerpts(&rest[..1], 0);
            let mut count = 1;
            while count < rest.len().min(MAX_CANDIDATES) {
                excerpts.extend(self.excerpts(&rest[count..=count], 0));
                excerpts = Excerpt::joined(excerpts);
                if excerpts.iter().map(Excerpt::size).sum::<usize>() > self.subject.budget {
                    break;
                }
                count += 1;
            }
            batches.push(&rest[..count]);
            rest = &rest[count..];
        }
        batches
    }

    /// Asks one refuter for a ruling on each candidate. If the prompt overflows the model, the batch
    /// is halved, and a lone candidate is shown less code.
    fn ask_batch(
        &self,
        name: &str,
        turn: RefuterTurn,
        batch: &[&Candidate],
        narrowing: Narrowing,
    ) -> Vec<Result<VerifiedRuling, SeatError>> {
        let seat = self.seat(name, turn, batch, narrowing);
        let rulings = ask::<RefuteReply>(self.source, &seat)
            .and_then(|reply| reply.in_order(batch.len()).map_err(SeatError::Failed));
        let error = match rulings {
            Ok(rulings) => {
                let pairs = rulings.iter().zip(batch);
                return pairs
                    .map(|(ruling, candidate)| Ok(self.verify(ruling, candidate, batch)))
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
            let size = self.size(batch, narrowing);
            let mut narrower = narrowing + 1..=MARGINS.len();
            if let Some(narrowing) = narrower.find(|&narrower| self.size(batch, narrower) < size) {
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
        let mut code = RefuterMaterial {
            findings: batch.iter().map(|candidate| &candidate.finding).collect(),
            excerpts: self.excerpts(batch, narrowing),
            other_edits_bytes: None,
            unchanged_bytes: subject.budget / 4,
        };
        // An edit elsewhere may be what breaks untouched lines, or what has fixed a finding.
        let is_untouched = |it: &&Candidate| self.is_untouched(&it.finding.location);
        if subject.context == ContextSize::WithoutLookups
            || batch.iter().any(|it| is_untouched(it) || it.is_earlier)
        {
            code.other_edits_bytes = Some(SURVEY_BYTES.min(subject.budget / 4) / (narrowing + 1));
        }
        let mut material = code.render(subject.shown, subject.toolbox, subject.rules);
        for (number, candidate) in (1..).zip(batch) {
            material += &prompt::candidate(number, &candidate.finding, &candidate.hints);
        }
        let role = SeatRole::Refute {
            candidates: batch.len(),
        };
        let mut seat = Seat::new(name, role, subject.shared, material);
        seat.number = turn as u32;
        seat
    }

    /// The parts of the changed files that a batch's candidates cite.
    fn excerpts(&self, batch: &[&Candidate], narrowing: Narrowing) -> Vec<Excerpt<'a>> {
        let mut excerpts = Vec::new();
        for Candidate { finding, .. } in batch {
            excerpts.extend(self.excerpt(&finding.location, narrowing));
            for related in &finding.related {
                excerpts.extend(self.excerpt(&related.location, narrowing.max(1)));
            }
        }
        Excerpt::joined(excerpts)
    }

    /// The widest view of a location that fits a seat, or else the narrowest.
    fn excerpt(&self, location: &Location, narrowing: Narrowing) -> Option<Excerpt<'a>> {
        let VetSubject {
            budget, context, ..
        } = *self.subject;
        let file = self.subject.shown.file(&location.path)?;
        let Some(cited) = location.lines() else {
            let all = match context {
                ContextSize::WholeFiles => Excerpt::whole(file),
                _ => Excerpt::edits(file, MARGINS[1]).start(SURVEY_BYTES),
            };
            return Some(all.start(budget / (4 * narrowing + 1)));
        };
        let lines = Lines::new(cited.first, cited.last.min(cited.first + MAX_CITED_LINES));
        let usual = excerpt_for_citation(file, location.side, lines, context);
        let [wide, narrow] = MARGINS.map(|rows| Excerpt::around(file, location.side, lines, rows));
        let mut views = [usual, wide, narrow.clone()].into_iter().skip(narrowing);
        Some(views.find(|view| view.size() <= budget).unwrap_or(narrow))
    }

    /// About how many bytes those parts take.
    fn size(&self, batch: &[&Candidate], narrowing: Narrowing) -> usize {
        let excerpts = self.excerpts(batch, narrowing);
        excerpts.iter().map(Excerpt::size).sum()
    }

    /// Whether the code at `location` was there before the change.
    fn is_old(&self, location: &Location) -> bool {
        let Some(file) = self.subject.shown.change.file(&location.path) else {
            return true;
        };
        match location.side {
            Side::Base => true,
            Side::Head => location
                .lines()
                .is_some_and(|lines| !file.changes(Side::Head, lines)),
        }
    }

    /// Whether the code at `location` is in the head, and the change left it as it was.
    fn is_untouched(&self, location: &Location) -> bool {
        location.side == Side::Head && self.is_old(location)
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
                Some(place) if self.is_old(&place) => {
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
