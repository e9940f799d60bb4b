//! Has the seats read the change: collectors first, then reviewers side by side.

use std::collections::{BTreeMap, BTreeSet};

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::desk::{Assignment, Desk};
use super::rounds::Cleared;
use crate::finding::Finding;
use crate::pipeline::{Miss, Seating, typed};
use crate::report::{Note, Rejected, Unverified};
use crate::seats::{CollectReply, Lead, ReviewReply};
use crate::triage::Job;
use crate::util::{map_on_threads, some_of};
use crate::vet::Claim;

/// What came of asking models.
#[derive(Default)]
pub(super) struct Reading {
    /// The paths of which a reviewer was shown, and said it read, every part.
    pub read: BTreeSet<String>,
    /// The paths whose reviewer failed, which `unverified` already declares.
    pub unreviewed: BTreeSet<String>,
    /// Each valid reply of a collector or reviewer, with the fields that only some contracts read.
    pub replies: Vec<SeatReply>,
    pub summary: Option<String>,
    pub findings: Vec<Finding>,
    pub cleared: Vec<Cleared>,
    pub rejected: Vec<Rejected>,
    pub unverified: Vec<Unverified>,
    pub notes: Vec<Note>,
}

pub(super) struct SeatReply {
    pub name: String,
    pub job: Job,
    pub reply: Value,
}

type Answered<'a> = (Assignment<'a>, Result<Value, Miss>);

/// The reading, as yet without findings, and the claims to vet.
pub(super) fn read(desk: &Desk, seating: &dyn Seating) -> (Reading, Vec<Claim>) {
    let (collectors, reviewers): (Vec<_>, Vec<_>) =
        desk.assignments().into_iter().partition(Assignment::collects);
    let mut failures: BTreeMap<String, Vec<Assignment>> = BTreeMap::new();
    let mut reading = Reading::default();
    let mut leads = Vec::new();
    for (assignment, reply) in run(desk, seating, collectors, &[]) {
        match reading.keep::<CollectReply>(&assignment, reply) {
            Ok(reply) => leads.extend(reply.into_leads()),
            Err(miss) => failures.entry(miss.to_string()).or_default().push(assignment),
        }
    }
    if seating.is_waiting() {
        return Default::default();
    }

    let mut answered = run(desk, seating, reviewers, &leads);
    let reminders = answered.iter_mut().filter_map(|(assignment, reply)| {
        hand_on_unread(desk, assignment, &typed(reply.as_ref().ok()?).ok()?)
    });
    let reminders: Vec<Assignment> = reminders.collect();
    answered.extend(run(desk, seating, reminders, &leads));

    let (mut claims, mut summaries) = (Vec::new(), Vec::new());
    let mut unread = BTreeSet::new();
    for (assignment, reply) in answered {
        let own = assignment.bundle.paths().into_iter().filter(|_| assignment.job == Job::Review);
        let reply = match reading.keep::<ReviewReply>(&assignment, reply) {
            Ok(reply) => reply,
            Err(miss) => {
                reading.unreviewed.extend(own.map(Into::into));
                failures.entry(miss.to_string()).or_default().push(assignment);
                continue;
            }
        };
        let listed = listed_as_read(desk, &reply);
        for path in own {
            if listed.contains(path) { &mut reading.read } else { &mut unread }
                .insert(path.to_owned());
        }
        if assignment.job == Job::Review
            && !reply.summary.trim().is_empty()
            && !summaries.contains(&reply.summary)
        {
            summaries.push(reply.summary.clone());
        }
        claims.extend(reply.into_claims(&assignment.name));
    }
    reading.read.retain(|path| !unread.contains(path) && !reading.unreviewed.contains(path));
    reading.summary = summaries
        .get(..summaries.len().min(3))
        .map(|all| all.join(" "))
        .filter(|all| !all.is_empty());
    reading.unverified.extend(failures.iter().map(|(cause, seats)| declare(cause, seats)));
    (reading, claims)
}

impl Reading {
    /// Counts as read the files that an earlier round read as they are.
    pub fn spare(&mut self, settled: &BTreeSet<String>) {
        let paths = Vec::from_iter(settled);
        let text = format!("Read in an earlier round, and unchanged since: {}.", some_of(&paths));
        self.notes.extend((!paths.is_empty()).then(|| Note::new(text)));
        self.read.extend(settled.iter().cloned());
    }

    fn keep<R: DeserializeOwned>(
        &mut self,
        seat: &Assignment,
        reply: Result<Value, Miss>,
    ) -> Result<R, Miss> {
        let reply = reply?;
        let typed = typed(&reply)?;
        self.replies.push(SeatReply { name: seat.name.clone(), job: seat.job, reply });
        Ok(typed)
    }
}

/// Asks each seat, and asks again in smaller prompts wherever the model had too little room.
fn run<'a>(
    desk: &Desk<'a>,
    seating: &dyn Seating,
    mut waiting: Vec<Assignment<'a>>,
    leads: &[Lead],
) -> Vec<Answered<'a>> {
    let mut answered = Vec::new();
    while !waiting.is_empty() {
        let replies = map_on_threads(seating.jobs(), &waiting, |assignment| {
            seating.answer(&desk.seat(assignment, leads))
        });
        for (assignment, reply) in std::mem::take(&mut waiting).into_iter().zip(replies) {
            match reply {
                Err(Miss::Overflow(_)) if let parts @ [_, ..] = &assignment.split()[..] => {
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
    desk: &Desk,
    assignment: &mut Assignment<'a>,
    reply: &ReviewReply,
) -> Option<Assignment<'a>> {
    let listed = listed_as_read(desk, reply);
    let pieces = assignment.bundle.pieces.iter().cloned();
    let (read, unread): (Vec<_>, Vec<_>) =
        pieces.partition(|it| listed.contains(it.path()) || it.listing.file.edits().is_empty());
    if assignment.job != Job::Review || read.is_empty() || unread.is_empty() {
        return None;
    }
    let mut rest = assignment.clone();
    (rest.name, rest.bundle.pieces, assignment.bundle.pieces) =
        (format!("{}-rest", assignment.name), unread, read);
    Some(rest)
}

fn listed_as_read<'a>(desk: &Desk<'a>, reply: &ReviewReply) -> BTreeSet<&'a str> {
    reply
        .reviewed
        .iter()
        .filter_map(|path| Some(desk.shown.file_as_cited(path)?.path.as_str()))
        .collect()
}

fn declare(cause: &str, seats: &[Assignment]) -> Unverified {
    let names: Vec<&str> = seats.iter().map(|seat| seat.name.as_str()).collect();
    let paths_of = |is_wanted: fn(&&Assignment) -> bool| -> Vec<&str> {
        seats
            .iter()
            .filter(is_wanted)
            .flat_map(|seat| seat.bundle.paths())
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    };
    let loss = match (paths_of(|seat| seat.job == Job::Review), paths_of(|seat| !seat.collects())) {
        (paths, _) if !paths.is_empty() => format!("Not reviewed: {}", some_of(&paths)),
        (_, paths) if !paths.is_empty() => {
            format!("Not reviewed for security: {}", some_of(&paths))
        }
        _ => "The reviewers had no leads from it".into(),
    };
    Unverified::failure(format!("Seat {} failed: {cause}. {loss}.", some_of(&names)))
}
