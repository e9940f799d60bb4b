//! Asks many seats at once. The review of a change and the review of skills both read through here.
//!
//! A task whose prompt overflows the model is split and asked again. A member of a panel that fails
//! gets a second try. The files that a reviewer passes over go to one more seat.

use std::collections::BTreeSet;

use serde::de::DeserializeOwned;
use serde_json::Value;
use tracing::debug;

use super::source::{ReplySource, SeatError, typed};
use crate::code::parallel::map_on_threads;
use crate::seats::context::Bundle;
use crate::seats::replies::ListsFiles;
use crate::seats::seat::Seat;
use crate::seats::task::SeatTask;
use crate::triage::SeatJob;

/// Words the prompt of a task.
type SeatFor<'a, 'f> = &'f (dyn Fn(&SeatTask<'a>) -> Seat + Sync);

/// A task, with its reply or the reason why it has none.
pub struct AnsweredTask<'a, R> {
    pub task: SeatTask<'a>,
    /// The reply as its type, and as it was given.
    pub reply: Result<(R, Value), SeatError>,
}

/// Has each task's files read. Gives the tasks as they were in the end, after any split.
pub fn read_files<'a, R: DeserializeOwned + ListsFiles>(
    source: &dyn ReplySource,
    tasks: Vec<SeatTask<'a>>,
    seat_for: SeatFor<'a, '_>,
) -> Vec<AnsweredTask<'a, R>> {
    let mut answered = ask_tasks(source, tasks, seat_for);
    let second_tries = answered
        .iter_mut()
        .filter_map(AnsweredTask::split_off_unread)
        .collect();
    answered.extend(ask_tasks(source, second_tries, seat_for));
    answered
}

/// Asks each task, and asks again in smaller prompts wherever the model had too little room.
pub fn ask_tasks<'a, R: DeserializeOwned>(
    source: &dyn ReplySource,
    mut tasks: Vec<SeatTask<'a>>,
    seat_for: SeatFor<'a, '_>,
) -> Vec<AnsweredTask<'a, R>> {
    let mut answered = Vec::new();
    while !tasks.is_empty() {
        let replies = map_on_threads(source.jobs(), &tasks, |task| {
            ask_one(source, task, &seat_for(task))
        });
        let mut smaller = Vec::new();
        for (task, reply) in tasks.into_iter().zip(replies) {
            if matches!(reply, Err(SeatError::Overflow(_))) {
                let parts = task.split();
                if !parts.is_empty() {
                    debug!(
                        seat = task.name,
                        "the prompt is too long, so the seat is split"
                    );
                    smaller.extend(parts);
                    continue;
                }
            }
            let reply = reply.and_then(|json| Ok((typed(&json)?, json)));
            answered.push(AnsweredTask { task, reply });
        }
        tasks = smaller;
    }
    answered
}

/// Asks one seat. A member of a panel gets a second try if it fails.
fn ask_one(source: &dyn ReplySource, task: &SeatTask, seat: &Seat) -> Result<Value, SeatError> {
    let reply = source.answer(seat);
    if task.peer.is_some() && matches!(reply, Err(SeatError::Failed(_))) {
        debug!(
            seat = seat.name,
            "a panel's seat failed, so it is asked again"
        );
        return source.answer(seat);
    }
    reply
}

impl<'a, R: ListsFiles> AnsweredTask<'a, R> {
    /// The paths that the seat says it read; none if it failed.
    pub fn paths_read(&self) -> BTreeSet<&'a str> {
        let Ok((reply, _)) = &self.reply else {
            return BTreeSet::new();
        };
        let change = self.task.shown.change;
        let files = reply
            .files_read()
            .iter()
            .filter_map(|path| change.file_as_cited(path));
        files.map(|file| file.path.as_str()).collect()
    }

    /// Moves the edited files that a reviewer passed over to a task of their own. A reviewer that
    /// read nothing gets no second try, as it would only be asked the same again.
    fn split_off_unread(&mut self) -> Option<SeatTask<'a>> {
        if self.reply.is_err() || self.task.job != SeatJob::Review {
            return None;
        }
        let paths_read = self.paths_read();
        let excerpts = self.task.bundle.excerpts.iter().cloned();
        let (read, unread): (Vec<_>, Vec<_>) = excerpts.partition(|excerpt| {
            paths_read.contains(excerpt.path())
                || excerpt.annotated.file.edits().is_empty()
                || !self.task.answers_for(excerpt.path())
        });
        if read.is_empty() || unread.is_empty() {
            return None;
        }
        let rest = self.task.part("rest", Bundle::new(unread));
        debug!(seat = self.task.name, paths = ?rest.bundle.paths(), "the reply omits files, so one more seat reads them");
        self.task.bundle.excerpts = read;
        Some(rest)
    }
}
