//! Any program as a seat: the prompt on standard input, the reply on standard output.

use std::path::PathBuf;

use super::prompt::as_one_text;
use super::{Answer, Call, Conversation, Failure, Model, reply_text};
use crate::forge::withhold_tokens;
use crate::process::{self, Bounds, RunError, platform};
use crate::util::bytes_in_words;

pub(super) struct SeatCommand {
    pub line: String,
    pub folder: PathBuf,
}

impl Model for SeatCommand {
    fn ask(&self, conversation: &Conversation, call: &Call) -> Result<Answer, Failure> {
        let mut command = platform::shell(&self.line);
        command.current_dir(&self.folder).env("PROOFMARK_SEAT_ROLE", conversation.role);
        // The change may steer it, and with a token it could post a review in our name.
        withhold_tokens(&mut command);
        let bounds = Bounds { deadline: call.deadline, output_bytes: call.reply_bytes };
        let prompt = as_one_text(conversation);
        call.meter.admit(prompt.as_bytes())?;
        match process::capture(&mut command, prompt.into_bytes(), bounds, call.cancel) {
            Ok(run) if run.status.success() => Ok(Answer {
                text: reply_text(run.stdout, "the seat command")?,
                ..Answer::default()
            }),
            Ok(run) => {
                let said = run.stderr.lines().next_back().unwrap_or("no message");
                Err(Failure::Other(format!(
                    "the seat command ended with {} ({said}); run it by hand",
                    run.status
                )))
            }
            Err(RunError::TimedOut) => Err(Failure::TimedOut),
            Err(RunError::TooMuchOutput) => Err(Failure::TooLong(bytes_in_words(call.reply_bytes))),
            Err(error) => Err(Failure::Other(format!("the seat command {error}"))),
        }
    }
}
