//! Any program as a seat: the prompt on standard input, the reply on standard output.

use std::path::PathBuf;

use super::prompt::as_one_text;
use super::{CallLimits, Conversation, Model, ModelError, ModelMessage, reply_text};
use crate::code::text::bytes_in_words;
use crate::forge::withhold_tokens;
use crate::process::{self, ProcessLimits, RunError, platform};

pub(super) struct SeatCommand {
    pub line: String,
    pub folder: PathBuf,
}

impl Model for SeatCommand {
    fn ask(
        &self,
        conversation: &Conversation,
        call: &CallLimits,
    ) -> Result<ModelMessage, ModelError> {
        let mut command = platform::shell(&self.line);
        command
            .current_dir(&self.folder)
            .env("PROOFMARK_SEAT_ROLE", conversation.role);
        // The change may steer it, and with a token it could post a review in our name.
        withhold_tokens(&mut command);
        let bounds = ProcessLimits {
            deadline: call.deadline,
            output_bytes: call.reply_bytes,
        };
        let prompt = as_one_text(conversation);
        call.meter.admit(prompt.as_bytes())?;
        match process::capture(&mut command, prompt.into_bytes(), bounds, call.cancel) {
            Ok(run) if run.status.success() => Ok(ModelMessage {
                text: reply_text(run.stdout, "the seat command")?,
                ..ModelMessage::default()
            }),
            Ok(run) => {
                let said = run.stderr.lines().next_back().unwrap_or("no message");
                Err(ModelError::Other(format!(
                    "the seat command ended with {} ({said}); run it by hand",
                    run.status
                )))
            }
            Err(RunError::TimedOut) => Err(ModelError::TimedOut),
            Err(RunError::TooMuchOutput) => {
                Err(ModelError::TooLong(bytes_in_words(call.reply_bytes)))
            }
            Err(error) => Err(ModelError::Other(format!("the seat command {error}"))),
        }
    }
}
