//! Jobs: the calls that wait for the caller to answer their seats.
//!
//! Each job has an exchange folder in the store, with the seats' prompts and replies, and the call to
//! repeat. All of it is on disk, so a job outlives the server.

use std::path::{Path, PathBuf};
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::schema::JsonObject;
use super::server::McpCall;
use crate::code::error::{Error, Result};
use crate::code::text::{digest, some_of};
use crate::record::{PendingSeat, Waiting};
use crate::seats::{PublishedPrompt, SeatMode};
use crate::store::{ReplyRetention, SeatFolder, SeatLock};

/// How often to try for the lock of a job that another call is using.
const LOCK_INTERVAL: Duration = Duration::from_millis(50);

/// A call that is to be repeated once its seats are answered.
#[derive(Serialize, Deserialize)]
pub(super) struct SavedJob {
    pub tool: String,
    pub arguments: JsonObject,
    seats: Vec<SavedSeat>,
}

/// One seat of a saved job.
#[derive(Serialize, Deserialize)]
struct SavedSeat {
    seat: SeatLabel,
    /// The name of its prompt in the job's folder.
    #[serde(rename = "file")]
    prompt_file: PathBuf,
    is_answered: bool,
}

// A seat as the caller is told of it, with what was wrong with its last reply. A doc comment here
// would be printed in the tools' schemas.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(super) struct SeatLabel {
    pub name: String,
    pub role: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

/// One job's folder, which no other call can use until this is dropped.
pub(super) struct JobFolder {
    folder: SeatFolder,
    lock: SeatLock,
}

impl JobFolder {
    /// Opens the folder of a job. Calls with the same `job_key` share their replies, and take turns.
    pub fn open(call: McpCall, job_key: &str) -> Result<Self> {
        let folder = call.server.bounds.store().seat_folder(&digest([job_key]));
        Self::lock(call, folder)
    }

    fn lock(call: McpCall, folder: SeatFolder) -> Result<Self> {
        loop {
            if let Some(lock) = folder.lock()? {
                return Ok(Self { folder, lock });
            }
            call.cancel.sleep(LOCK_INTERVAL);
            call.cancel.check()?;
        }
    }

    /// The mode in which a review exchanges its prompts and replies through this folder.
    pub fn seat_mode(&self) -> SeatMode {
        SeatMode::Exchange(self.folder.path().to_owned())
    }

    /// Saves a call as waiting for replies, and gives its seats.
    pub fn save(
        &self,
        tool: &str,
        arguments: JsonObject,
        waiting: Waiting,
    ) -> Result<Vec<SeatLabel>> {
        let job = SavedJob {
            tool: tool.into(),
            arguments,
            seats: waiting.pending.into_iter().map(SavedSeat::new).collect(),
        };
        self.folder.save_job(&job, &self.lock)?;
        Ok(job.pending_seats())
    }

    /// Forgets the saved call, so that nothing is awaited any more.
    pub fn clear(&self, replies: ReplyRetention) {
        self.folder.clear(replies, &self.lock);
    }
}

impl SavedJob {
    /// The seats that have no reply yet.
    pub fn pending_seats(&self) -> Vec<SeatLabel> {
        let pending = self.seats.iter().filter(|saved| !saved.is_answered);
        pending.map(|saved| saved.seat.clone()).collect()
    }
}

impl SavedSeat {
    fn new(pending: PendingSeat) -> Self {
        let prompt_path = &pending.prompt;
        Self {
            prompt_file: Path::new(prompt_path)
                .file_name()
                .unwrap_or_default()
                .into(),
            seat: SeatLabel {
                // The path tells apart the same prompt in two jobs.
                name: format!("{}-{:.8}", pending.name, digest([prompt_path])),
                role: pending.role.into(),
                error: pending.error,
            },
            is_answered: false,
        }
    }

    /// Whether the caller means this seat. With no name, it means any that is pending.
    fn is_meant_by(&self, name: Option<&str>) -> bool {
        match name {
            Some(name) => self.seat.name == name,
            None => !self.is_answered,
        }
    }
}

/// Reads the prompt of the seat with this name, or else of the first that the latest job awaits.
pub(super) fn read_prompt(
    call: McpCall,
    name: Option<&str>,
) -> Result<(SeatLabel, PublishedPrompt)> {
    let (folder, saved) = find_seat(call, name)?;
    let prompt = PublishedPrompt::read(&folder.path().join(saved.prompt_file))?;
    Ok((saved.seat, prompt))
}

/// Saves a seat's reply if it is valid, and gives the job as it then stands.
pub(super) fn save_reply(call: McpCall, name: &str, reply: &str) -> Result<SavedJob> {
    let (folder, _) = find_seat(call, Some(name))?;
    let JobFolder { folder, lock } = JobFolder::lock(call, folder)?;

    // Another call may have moved the job on while this one waited for the lock.
    let Some(mut job) = folder.job::<SavedJob>()? else {
        return Err(not_pending(Some(name), &[]));
    };
    let Some(saved) = job.seats.iter_mut().find(|saved| saved.seat.name == name) else {
        return Err(not_pending(Some(name), &[]));
    };

    let prompt = PublishedPrompt::read(&folder.path().join(&saved.prompt_file))?;
    if let Err(problem) = prompt.answer(reply, call.server.config.budget.reply_bytes)? {
        return Err(Error::usage(
            format!("the reply is invalid: {problem}"),
            "the seat is still pending; answer it again, in the form that its prompt gives",
        ));
    }
    saved.is_answered = true;
    folder.save_job(&job, &lock)?;
    Ok(job)
}

/// Looks through the jobs, the latest first. A name is only ever compared, so none can lead to a file.
fn find_seat(call: McpCall, name: Option<&str>) -> Result<(SeatFolder, SavedSeat)> {
    let mut pending_names = Vec::new();
    for folder in call.server.bounds.store().seat_folders() {
        // A damaged job hides no other, and is replaced when its call is repeated.
        let Ok(Some(job)) = folder.job::<SavedJob>() else {
            continue;
        };
        for saved in job.seats {
            if saved.is_meant_by(name) {
                return Ok((folder, saved));
            }
            if !saved.is_answered {
                pending_names.push(saved.seat.name);
            }
        }
    }
    Err(not_pending(name, &pending_names))
}

fn not_pending(name: Option<&str>, pending_names: &[String]) -> Error {
    let cause = match name {
        Some(name) => format!("no pending seat is named `{name}`"),
        None => "no seat is pending".into(),
    };
    let help = if pending_names.is_empty() {
        "call `review`, `review_skill` or `loop_turn` for the current seats".into()
    } else {
        format!("these are pending: {}", some_of(pending_names))
    };
    Error::usage(cause, help)
}
