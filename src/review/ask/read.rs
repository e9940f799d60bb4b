//! Has the seats read the change: collectors first, then reviewers side by side.

use std::collections::{BTreeMap, BTreeSet};

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::prompt_builder::{PromptBuilder, SeatTask};
use crate::code::parallel::map_on_threads;
use crate::code::text::some_of;
use crate::record::{Note, Unverified};
use crate::seats::{
    Claim, CollectReply, CollectorLead, ReplySource, ReviewReply, SeatError, typed,
};
use crate::triage::SeatJob;
use crate::vet::Vetted;

/// What came of asking models.
#[derive(Default)]
pub struct SeatResults {
    /// The paths of which a reviewer was shown, and said it read, every part.
    pub read: BTreeSet<String>,
    /// The paths whose reviewer failed, which `unverified` already declares.
    pub unreviewed: BTreeSet<String>,
    /// Each valid reply of a collector or reviewer, with the fields that only some contracts read.
    pub replies: Vec<SeatReply>,
    /// One of a panel's pair failed twice, and the other answered.
    pub lost_a_peer: bool,
    pub summary: Option<String>,
    pub vetted: Vetted,
    pub estimated_tokens: u64,
}

pub struct SeatReply {
    pub name: String,
    pub job: SeatJob,
    pub peer: Option<u32>,
    /// The files, and the guidance and specs, that it was shown.
    pub paths: Vec<String>,
    pub documents: Vec<String>,
    pub reply: Value,
}

type Answered<'a> = (SeatTask<'a>, Result<Value, SeatError>);

/// The reading, as yet without findings, and the claims to vet.
pub(super) fn read(desk: &PromptBuilder, seating: &dyn ReplySource) -> (SeatResults, Vec<Claim>) {
    let (collectors, reviewers): (Vec<_>, Vec<_>) =
        desk.assignments().into_iter().partition(SeatTask::collects);
    let mut failures: BTreeMap<String, Vec<SeatTask>> = BTreeMap::new();
    let mut reading = SeatResults::default();
    let mut leads = Vec::new();
    for (assignment, reply) in run(desk, seating, collectors, &[]) {
        match reading.keep::<CollectReply>(desk, &assignment, reply) {
            Ok(reply) => leads.extend(reply.into_leads()),
            Err(miss) => failures
                .entry(miss.to_string())
                .or_default()
                .push(assignment),
        }
    }
    if seating.is_waiting() {
        return Default::default();
    }

    let mut answered = run(desk, seating, reviewers, &leads);
    let reminders = answered.iter_mut().filter_map(|(assignment, reply)| {
        hand_on_unread(desk, assignment, &typed(reply.as_ref().ok()?).ok()?)
    });
    let reminders: Vec<SeatTask> = reminders.collect();
    answered.extend(run(desk, seating, reminders, &leads));

    let (mut claims, mut summaries) = (Vec::new(), Vec::new());
    // Whether each reader, of whom a panel has two, read every part of a path.
    let mut readers: BTreeMap<&str, BTreeMap<Option<u32>, bool>> = BTreeMap::new();
    for (assignment, reply) in answered {
        let own = assignment
            .bundle
            .paths()
            .into_iter()
            .filter(|_| assignment.job == SeatJob::Review);
        let reply = reading.keep::<ReviewReply>(desk, &assignment, reply);
        let listed = reply
            .as_ref()
            .map(|reply| listed_as_read(desk, reply))
            .unwrap_or_default();
        for path in own.clone() {
            *readers
                .entry(path)
                .or_default()
                .entry(assignment.peer)
                .or_insert(true) &= listed.contains(path);
        }
        let reply = match reply {
            Ok(reply) => reply,
            Err(miss) => {
                reading.unreviewed.extend(own.map(Into::into));
                failures
                    .entry(miss.to_string())
                    .or_default()
                    .push(assignment);
                continue;
            }
        };
        let is_repeat = assignment.peer > Some(1) && !summaries.is_empty();
        if assignment.job == SeatJob::Review
            && !is_repeat
            && !reply.summary.trim().is_empty()
            && !summaries.contains(&reply.summary)
        {
            summaries.push(reply.summary.clone());
        }
        claims.extend(reply.into_claims(&assignment.name));
    }
    readers.retain(|_, readers| readers.values().any(|&has_read| has_read));
    reading.read = readers.keys().map(|&path| path.to_owned()).collect();
    readers.retain(|&path, readers| {
        let has_edits = || {
            desk.shown
                .file(path)
                .is_some_and(|file| !file.edits().is_empty())
        };
        readers.values().any(|&has_read| !has_read)
            && !reading.unreviewed.contains(path)
            && has_edits()
    });
    if !readers.is_empty() {
        let paths = some_of(&Vec::from_iter(readers.keys()));
        reading.vetted.unverified.push(Unverified::failure(format!(
            "Read by only one of the panel's reviewers: {paths}."
        )));
    }
    reading.lost_a_peer = failures
        .values()
        .flatten()
        .any(|seat| reading.has_peer_of(seat));
    reading.summary = summaries
        .get(..summaries.len().min(3))
        .map(|all| all.join(" "))
        .filter(|all| !all.is_empty());
    let declared = Vec::from_iter(
        failures
            .iter()
            .map(|(cause, seats)| declare(cause, seats, &reading)),
    );
    reading.vetted.unverified.extend(declared);
    (reading, claims)
}

impl SeatReply {
    pub fn is_reviewers(&self) -> bool {
        !matches!(self.job, SeatJob::Collect | SeatJob::CollectSecurity)
    }
}

impl SeatResults {
    /// Counts as read the files that an earlier round read as they are.
    pub fn spare(&mut self, settled: &BTreeSet<String>) {
        let paths = Vec::from_iter(settled);
        let text = format!(
            "Read in an earlier round, and unchanged since: {}.",
            some_of(&paths)
        );
        self.vetted
            .notes
            .extend((!paths.is_empty()).then(|| Note::new(text)));
        self.read.extend(settled.iter().cloned());
    }

    /// Whether the other of a panel's pair answered for all that `seat` was given.
    fn has_peer_of(&self, seat: &SeatTask) -> bool {
        let peers = self
            .replies
            .iter()
            .filter(|it| it.job == seat.job && it.peer != seat.peer);
        let covered: BTreeSet<&str> = peers.flat_map(|it| &it.paths).map(String::as_str).collect();
        seat.peer.is_some()
            && seat
                .bundle
                .paths()
                .iter()
                .all(|path| covered.contains(path))
    }

    fn keep<R: DeserializeOwned>(
        &mut self,
        desk: &PromptBuilder,
        seat: &SeatTask,
        reply: Result<Value, SeatError>,
    ) -> Result<R, SeatError> {
        let reply = reply?;
        let typed = typed(&reply)?;
        let paths = seat.bundle.paths();
        self.replies.push(SeatReply {
            name: seat.name.clone(),
            job: seat.job,
            peer: seat.peer,
            documents: desk.background.documents(&paths),
            paths: paths.into_iter().map(Into::into).collect(),
            reply,
        });
        Ok(typed)
    }
}

/// Asks each seat, and asks again in smaller prompts wherever the model had too little room.
/// A member of a panel gets a second try.
fn run<'a>(
    desk: &PromptBuilder<'a>,
    seating: &dyn ReplySource,
    mut waiting: Vec<SeatTask<'a>>,
    leads: &[CollectorLead],
) -> Vec<Answered<'a>> {
    let mut answered = Vec::new();
    while !waiting.is_empty() {
        let replies = map_on_threads(seating.jobs(), &waiting, |assignment| {
            let seat = desk.seat(assignment, leads);
            match seating.answer(&seat) {
                Err(SeatError::Failed(_)) if assignment.peer.is_some() => seating.answer(&seat),
                answer => answer,
            }
        });
        for (assignment, reply) in std::mem::take(&mut waiting).into_iter().zip(replies) {
            match reply {
                Err(SeatError::Overflow(_)) if let parts @ [_, ..] = &assignment.split()[..] => {
                    waiting.extend_from_slice(parts)
                }
                reply => answered.push((assignment, reply)),
            }
        }
    }
    answered
}

/// Moves the files that a reviewer passed over to a seat of their own, once. One that read nothing
/// would only be asked the same again.
fn hand_on_unread<'a>(
    desk: &PromptBuilder,
    assignment: &mut SeatTask<'a>,
    reply: &ReviewReply,
) -> Option<SeatTask<'a>> {
    let listed = listed_as_read(desk, reply);
    let pieces = assignment.bundle.pieces.iter().cloned();
    let (read, unread): (Vec<_>, Vec<_>) =
        pieces.partition(|it| listed.contains(it.path()) || it.listing.file.edits().is_empty());
    if assignment.job != SeatJob::Review || read.is_empty() || unread.is_empty() {
        return None;
    }
    let mut rest = assignment.clone();
    (rest.name, rest.bundle.pieces, assignment.bundle.pieces) =
        (format!("{}-rest", assignment.name), unread, read);
    Some(rest)
}

fn listed_as_read<'a>(desk: &PromptBuilder<'a>, reply: &ReviewReply) -> BTreeSet<&'a str> {
    reply
        .reviewed
        .iter()
        .filter_map(|path| Some(desk.shown.file_as_cited(path)?.path.as_str()))
        .collect()
}

fn declare(cause: &str, seats: &[SeatTask], reading: &SeatResults) -> Unverified {
    let names: Vec<&str> = seats.iter().map(|seat| seat.name.as_str()).collect();
    let paths_of = |is_wanted: fn(&&SeatTask) -> bool| -> Vec<&str> {
        seats
            .iter()
            .filter(is_wanted)
            .flat_map(|seat| seat.bundle.paths())
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    };
    let loss = match (
        paths_of(|seat| seat.job == SeatJob::Review),
        paths_of(|seat| !seat.collects()),
    ) {
        _ if seats.iter().all(|seat| reading.has_peer_of(seat)) => "Its peer read alone".into(),
        (paths, _) if !paths.is_empty() => format!("Not reviewed: {}", some_of(&paths)),
        (_, paths) if !paths.is_empty() => {
            format!("Not reviewed for security: {}", some_of(&paths))
        }
        _ => "The reviewers had no leads from it".into(),
    };
    Unverified::failure(format!("Seat {} failed: {cause}. {loss}.", some_of(&names)))
}
