//! A job whose seats the caller answers. All of it is on disk, so it outlives the server.

use std::path::{Path, PathBuf};
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::schema::Object;
use crate::code::error::{Error, Result};
use crate::code::text::{digest, some_of};
use crate::mcp::server::Call;
use crate::record::{PendingSeat, Waiting};
use crate::seats::{PublishedPrompt, SeatMode};
use crate::store::{ReplyRetention, SeatFolder, SeatLock};

/// The call to repeat once its seats are answered.
#[derive(Serialize, Deserialize)]
pub(super) struct Job {
    pub tool: String,
    pub arguments: Object,
    seats: Vec<Awaited>,
}

#[derive(Serialize, Deserialize)]
struct Awaited {
    seat: Seat,
    /// The prompt's name in the folder.
    file: PathBuf,
    is_answered: bool,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(super) struct Seat {
    pub name: String,
    pub role: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

/// The sole use of one job's folder.
pub(super) struct PendingSeats {
    folder: SeatFolder,
    lock: SeatLock,
}

impl PendingSeats {
    /// Calls with the same `subject` share their replies, and take turns.
    pub fn open(call: Call, subject: &str) -> Result<Self> {
        Self::at(
            call,
            call.server.bounds.store().seat_folder(&digest([subject])),
        )
    }

    fn at(call: Call, folder: SeatFolder) -> Result<Self> {
        loop {
            if let Some(lock) = folder.lock()? {
                return Ok(Self { folder, lock });
            }
            call.cancel.sleep(Duration::from_millis(50));
            call.cancel.check()?;
        }
    }

    pub fn mode(&self) -> SeatMode {
        SeatMode::Exchange(self.folder.path().to_owned())
    }

    pub fn wait(&self, tool: &str, arguments: Object, waiting: Waiting) -> Result<Vec<Seat>> {
        let awaited = |PendingSeat {
                           name,
                           role,
                           prompt,
                           error,
                           ..
                       }| Awaited {
            file: Path::new(&prompt).file_name().unwrap_or_default().into(),
            // The path tells apart the same prompt in two jobs.
            seat: Seat {
                name: format!("{name}-{:.8}", digest([prompt])),
                role: role.into(),
                error,
            },
            is_answered: false,
        };
        let seats = waiting.pending.into_iter().map(awaited).collect();
        let job = Job {
            tool: tool.into(),
            arguments,
            seats,
        };
        self.folder
            .save_job(&job, &self.lock)
            .map(|()| job.pending())
    }

    /// Nothing is awaited any more.
    pub fn clear(&self, replies: ReplyRetention) {
        self.folder.clear(replies, &self.lock);
    }
}

impl Job {
    pub fn pending(&self) -> Vec<Seat> {
        self.seats
            .iter()
            .filter(|it| !it.is_answered)
            .map(|it| it.seat.clone())
            .collect()
    }
}

/// The seat of that name, or else the first that the latest job awaits.
pub(super) fn take(call: Call, name: Option<&str>) -> Result<(Seat, PublishedPrompt)> {
    let (folder, Awaited { seat, file, .. }) = find(call, name)?;
    Ok((seat, PublishedPrompt::read(&folder.path().join(file))?))
}

/// Stores a valid reply, and gives the job as it then stands.
pub(super) fn answer(call: Call, name: &str, reply: &str) -> Result<Job> {
    let PendingSeats { folder, lock } = PendingSeats::at(call, find(call, Some(name))?.0)?;
    // Another call may have moved the job on while this one waited for its turn.
    let gone = || not_pending(Some(name), &[]);
    let mut job: Job = folder.job()?.ok_or_else(gone)?;
    let awaited = job
        .seats
        .iter_mut()
        .find(|it| it.seat.name == name)
        .ok_or_else(gone)?;
    let prompt = PublishedPrompt::read(&folder.path().join(&awaited.file))?;
    prompt
        .answer(reply, call.server.config.spending.reply_bytes)?
        .map_err(|why| {
            Error::usage(
                format!("the reply is invalid: {why}"),
                "the seat is still pending; answer it again, in the form that its prompt gives",
            )
        })?;
    awaited.is_answered = true;
    folder.save_job(&job, &lock).map(|()| job)
}

/// A name is only ever compared, so none can lead to a file.
fn find(call: Call, name: Option<&str>) -> Result<(SeatFolder, Awaited)> {
    let mut pending = Vec::new();
    for folder in call.server.bounds.store().seat_folders() {
        // A damaged job hides no other, and is replaced when its call is repeated.
        let Ok(Some(job)) = folder.job::<Job>() else {
            continue;
        };
        pending.extend(job.pending().into_iter().map(|seat| seat.name));
        let is_meant = |it: &Awaited| name.map_or(!it.is_answered, |name| it.seat.name == name);
        if let Some(awaited) = job.seats.into_iter().find(is_meant) {
            return Ok((folder, awaited));
        }
    }
    Err(not_pending(name, &pending))
}

fn not_pending(name: Option<&str>, pending: &[String]) -> Error {
    let cause = name.map_or("no seat is pending".into(), |name| {
        format!("no pending seat is named `{name}`")
    });
    match pending {
        [] => Error::usage(
            cause,
            "call `review`, `review_skill` or `loop_turn` for the current seats",
        ),
        _ => Error::usage(cause, format!("these are pending: {}", some_of(pending))),
    }
}
