//! How `review`, `review_skill` and `loop_turn` have their caller answer the seats.
//!
//! Each opens the seats, runs its job in their [mode](CallerSeats::mode), and then either waits for
//! replies or clears them.

use serde_json::Value;

use super::result::{ToolStatus, to_json};
use super::tool::McpTool;
use crate::code::error::{Error, Result};
use crate::mcp::job::JobFolder;
use crate::mcp::schema::JsonObject;
use crate::mcp::server::McpCall;
use crate::record::{Status, Waiting};
use crate::seats::SeatMode;
use crate::store::ReplyRetention;

/// The seats of one call that its caller answers.
pub(super) struct CallerSeats {
    /// `None` if the call has no seats, or the server's own model answers them.
    folder: Option<JobFolder>,
}

impl CallerSeats {
    /// Opens the job's folder if the caller must answer, and waits for any other call that is using it.
    pub fn open(call: McpCall, job_key: &str, wants_seats: bool) -> Result<Self> {
        let mut folder = None;
        if wants_seats && !call.server.has_model() {
            folder = Some(JobFolder::open(call, job_key)?);
        }
        Ok(Self { folder })
    }

    /// Who is to answer the job's seats.
    pub fn mode(&self) -> SeatMode {
        match &self.folder {
            Some(folder) => folder.seat_mode(),
            None => SeatMode::Ask,
        }
    }

    /// Saves the call, to be repeated after the last reply. Gives the result that lists the seats.
    pub fn wait(&self, tool: &McpTool, arguments: JsonObject, waiting: Waiting) -> Result<Value> {
        let Some(folder) = &self.folder else {
            return Err(Error::bug("the job waits, but has no seats"));
        };
        let pending = folder.save(tool.name, arguments, waiting)?;
        to_json(&ToolStatus::waiting(pending))
    }

    /// Ends the job, so that no seat is pending.
    pub fn clear(&self, replies: ReplyRetention) {
        if let Some(folder) = &self.folder {
            folder.clear(replies);
        }
    }

    /// Ends the job of a finished review. Replies that left it incomplete are discarded.
    pub fn clear_after(&self, status: Status) {
        self.clear(ReplyRetention::unless(status == Status::Incomplete));
    }
}
