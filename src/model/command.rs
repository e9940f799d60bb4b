//! Any program as a seat: the prompt on standard input, the reply on standard output.

use std::path::PathBuf;

use super::backend::{CallLimits, Model};
use super::conversation::{Conversation, ModelMessage};
use super::error::ModelError;
use super::program_io::{as_one_text, reply_text};
use crate::code::text::bytes_in_words;
use crate::process::{self, EnvironmentPolicy, ProcessLimits, RunError, platform};

/// A shell command line that answers seats.
pub(super) struct SeatCommand {
    pub line: String,
    /// The folder that the command runs in.
    pub folder: PathBuf,
    /// The variables that the command does not inherit.
    pub policy: EnvironmentPolicy,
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
        self.policy.apply(&mut command);
        let limits = ProcessLimits {
            deadline: call.deadline,
            output_bytes: call.reply_bytes,
        };
        let prompt = as_one_text(conversation);
        call.meter.admit(prompt.as_bytes())?;
        match process::capture(&mut command, prompt.into_bytes(), limits, call.cancel) {
            Ok(run) if run.status.success() => Ok(ModelMessage {
                text: reply_text(run.stdout, "the seat command")?,
                ..ModelMessage::default()
            }),
            Ok(run) => {
                let last_line = run.stderr.lines().next_back().unwrap_or("no message");
                Err(ModelError::Other(format!(
                    "the seat command ended with {} ({last_line}); run it by hand",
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
