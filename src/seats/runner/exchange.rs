//! Replies from files, written by a host agent, a person or the jobs of a CI matrix.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tracing::debug;

use super::source::{SeatContext, SeatError};
use crate::code::error::Result;
use crate::code::parallel::map_on_cores;
use crate::code::text::digest;
use crate::record::PendingSeat;
use crate::seats::prompts::dialogue::exchange_directions;
use crate::seats::role::SeatRole;
use crate::seats::seat::Seat;
use crate::store::{ExchangeFolder, PromptFile};

/// Opens the first line of a prompt file.
pub(super) const HEADER_START: &str = "<!-- proofmark.seat/v1 ";
/// Ends that line.
pub(super) const HEADER_END: &str = " -->\n";

/// The first line of a prompt file: what `proofmark seat` needs to know about the prompt.
#[derive(Serialize, Deserialize)]
pub(super) struct PromptHeader {
    #[serde(flatten)]
    pub role: SeatRole,
    /// The name of the export beside the prompt.
    pub code: Option<String>,
}

/// The replies in an exchange folder, and the seats that still lack one.
pub(super) struct ExchangeReplies {
    folder: ExchangeFolder,
    reply_bytes: u64,
    unanswered: Mutex<Vec<UnansweredSeat>>,
}

/// A seat whose prompt is to be written to the folder.
struct UnansweredSeat {
    seat: Seat,
    file: PromptFile,
    /// Why the reply that is there cannot be used.
    error: Option<String>,
}

impl ExchangeReplies {
    /// Opens the folder, and makes it if need be.
    pub fn open(folder: &Path, reply_bytes: u64) -> Result<Self> {
        Ok(Self {
            folder: ExchangeFolder::open(folder)?,
            reply_bytes,
            unanswered: Mutex::default(),
        })
    }

    /// The seat's reply, if the folder has a valid one. Otherwise the seat is noted for [`Self::publish`].
    pub fn answer(
        &self,
        seat: &Seat,
        context: &SeatContext,
    ) -> std::result::Result<Value, SeatError> {
        let file = self.prompt_file(seat, &context.tree);
        let error = match valid_reply(&file, seat.role, self.reply_bytes) {
            Some(Ok(reply)) => return Ok(context.masker.mask_json(reply)),
            Some(Err(error)) => Some(context.masker.mask(&error).into_owned()),
            None => None,
        };
        debug!(seat = seat.name, file = %file.reply_path.display(), error, "the exchange folder has no valid reply");
        self.unanswered().push(UnansweredSeat {
            seat: seat.clone(),
            file,
            error,
        });
        Err(SeatError::Pending)
    }

    /// Whether a seat lacks its reply.
    pub fn is_waiting(&self) -> bool {
        !self.unanswered().is_empty()
    }

    /// Writes the prompt of each seat that lacks a valid reply, and returns those seats.
    pub fn publish(&self, context: &SeatContext) -> Result<Vec<PendingSeat>> {
        let unanswered = self.unanswered();
        let current: Vec<PathBuf> = unanswered
            .iter()
            .map(|seat| seat.file.path.clone())
            .collect();
        self.folder
            .remove_stale(&current, |text| text.starts_with(HEADER_START))?;
        if unanswered.is_empty() {
            return Ok(Vec::new());
        }
        let code = self.export_code(context)?;
        let written = map_on_cores(&unanswered, |UnansweredSeat { seat, file, error }| {
            let header = header(seat.role, code.as_deref());
            let prompt = context.masker.mask(&seat.prompt()).into_owned();
            let directions = exchange_directions(&file.reply_path, code.as_deref());
            file.write(&format!("{header}{prompt}{directions}"))?;
            Ok(PendingSeat {
                name: seat.name.clone(),
                role: seat.role.name(),
                prompt: file.path.display().to_string(),
                reply: file.reply_path.display().to_string(),
                error: error.clone(),
            })
        });
        written.into_iter().collect()
    }

    /// The file for a seat's prompt. Its name holds a key of the prompt and the tree, so a reply to
    /// any other is never found.
    fn prompt_file(&self, seat: &Seat, tree: &str) -> PromptFile {
        let role = seat.role.name();
        let key = digest([role, &seat.number.to_string(), &seat.stable_prompt(), tree]);
        if seat.name.starts_with(role) {
            self.folder.prompt(&format!("{}-{key:.16}", seat.name))
        } else {
            self.folder
                .prompt(&format!("{role}-{}-{key:.16}", seat.name))
        }
    }

    /// Puts a masked copy of the head beside the prompts, in place of any earlier one.
    fn export_code(&self, context: &SeatContext) -> Result<Option<PathBuf>> {
        let Some(toolbox) = &context.toolbox else {
            return Ok(None);
        };
        let code = self
            .folder
            .code(&digest([&context.tree]), |into| toolbox.export(into))?;
        self.folder.remove_other_code(&code)?;
        Ok(Some(code))
    }

    fn unanswered(&self) -> MutexGuard<'_, Vec<UnansweredSeat>> {
        self.unanswered
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

/// The first line of a prompt file.
fn header(role: SeatRole, code: Option<&Path>) -> String {
    let code = code
        .and_then(Path::file_name)
        .map(|name| name.to_string_lossy().into_owned());
    let fields = serde_json::to_string(&PromptHeader { role, code }).unwrap_or_default();
    format!("{HEADER_START}{fields}{HEADER_END}")
}

/// The reply beside a prompt, or why it is invalid. `None` if there is no reply.
pub(super) fn valid_reply(
    file: &PromptFile,
    role: SeatRole,
    max_bytes: u64,
) -> Option<std::result::Result<Value, String>> {
    let text = file.reply(max_bytes)?;
    Some(text.and_then(|text| role.validate(text.as_str())))
}
