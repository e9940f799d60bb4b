//! Gets the Editor's message: from a command, from an exchange folder, or from the caller.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::ledger::Ledger;
use crate::code::error::Result;
use crate::code::mask::Masker;
use crate::code::text::{Text, digest, json, shortened};
use crate::process::{self, Cancel, ProcessLimits, platform};
use crate::record::{Brief, PendingSeat};
use crate::seats::prompts::dialogue::editor_prompt;
use crate::store::ExchangeFolder;

/// The first line of the Editor's prompt in an exchange folder.
const PROMPT_HEADER: &str = "<!-- proofmark.editor/v1 -->\n";
/// How many times a command is run before its turn fails.
const MAX_ATTEMPTS: u32 = 2;
/// How much of one response is kept.
const MAX_RESPONSE_LENGTH: usize = 4000;
/// How much a command is told of what was wrong with its last attempt.
const MAX_PROBLEM_LENGTH: usize = 600;

/// Who fixes the work and answers the items.
#[derive(Debug, Clone)]
pub enum Editor {
    /// A shell command, which gets the brief on standard input and answers on standard output.
    Command { line: String, timeout: Duration },
    /// Whoever answers the prompt in this exchange folder.
    Exchange(PathBuf),
    /// Whoever runs the loop, with their message if they have brought one.
    Caller(Option<String>),
}

/// How the Editor's turn ends.
pub(super) enum EditorOutcome {
    /// The ledger has taken a valid message.
    Answered,
    /// A reply is awaited in the exchange folder.
    AwaitingFile(PendingSeat),
    /// The caller is to answer this brief.
    AwaitingCaller(Brief),
    /// The command gave no valid message, for this reason.
    Failed(String),
}

/// One turn of the Editor.
pub(super) struct EditorTurn<'a> {
    pub ledger: &'a mut Ledger,
    pub brief: Brief,
    /// Tells this loop from any earlier one with the same task.
    pub loop_identity: &'a str,
    /// The folder in which a command runs.
    pub start: &'a Path,
    /// The longest message that is read.
    pub reply_bytes: u64,
    pub masker: &'a Masker,
    pub cancel: &'a Cancel,
}

impl EditorTurn<'_> {
    /// Gets the Editor's message into the ledger, if there is one yet. A caller's message is used up.
    pub fn run(self, editor: &mut Editor) -> Result<EditorOutcome> {
        match editor {
            Editor::Command { line, timeout } => self.ask_command(line, *timeout),
            Editor::Exchange(folder) => self.ask_through_files(folder),
            Editor::Caller(message) => Ok(self.ask_caller(message.take())),
        }
    }

    /// Runs the Editor's command. If it fails or its message is invalid, it is told why and run again.
    fn ask_command(mut self, line: &str, timeout: Duration) -> Result<EditorOutcome> {
        for attempt in 1..=MAX_ATTEMPTS {
            tracing::debug!(attempt, "running the editor's command");
            let mut command = platform::shell(line);
            command
                .current_dir(self.start)
                .env("PROOFMARK_SEAT_ROLE", "editor");
            let limits = ProcessLimits {
                deadline: Instant::now() + timeout,
                output_bytes: self.reply_bytes,
            };
            let brief = json(&self.brief).into();
            let captured = process::capture(&mut command, brief, limits, self.cancel);
            self.cancel.check()?;
            let output = match captured {
                Ok(output) => output,
                Err(error) => return Ok(EditorOutcome::Failed(format!("it {error}"))),
            };

            let submitted = if output.status.success() {
                self.submit_bytes(&output.stdout)
            } else {
                let last_line = output.stderr.lines().next_back().unwrap_or("no message");
                Err(format!("it ended with {} ({last_line})", output.status))
            };
            let Err(problem) = submitted else {
                return Ok(EditorOutcome::Answered);
            };
            self.brief.error = Some(shortened(&self.masker.mask(&problem), MAX_PROBLEM_LENGTH));
        }
        Ok(EditorOutcome::Failed(self.brief.error.unwrap_or_default()))
    }

    /// Takes the reply from an exchange folder, or else writes the prompt there.
    fn ask_through_files(mut self, folder: &Path) -> Result<EditorOutcome> {
        let folder = ExchangeFolder::open(folder)?;
        // The name follows from the brief, so that a reply to any other is never read.
        let key = digest([self.loop_identity, &json(&self.brief)]);
        let prompt_file = folder.prompt(&format!("editor-{}-{key:.16}", self.ledger.passes));

        let mut error = None;
        if let Some(reply) = prompt_file.reply(self.reply_bytes) {
            match reply.and_then(|text| self.submit(text.as_str())) {
                Ok(()) => return Ok(EditorOutcome::Answered),
                Err(problem) => error = Some(problem),
            }
        }

        let reply_path = prompt_file.reply_path.display().to_string();
        let prompt = editor_prompt(&json(&self.brief.items), &reply_path);
        prompt_file.write(&format!("{PROMPT_HEADER}{prompt}"))?;
        Ok(EditorOutcome::AwaitingFile(PendingSeat {
            name: "editor".into(),
            role: "editor",
            prompt: prompt_file.path.display().to_string(),
            reply: reply_path,
            error,
        }))
    }

    /// Takes the message that the caller has brought, or else asks for one.
    fn ask_caller(mut self, message: Option<String>) -> EditorOutcome {
        if let Some(message) = message {
            match self.submit(&message) {
                Ok(()) => return EditorOutcome::Answered,
                Err(problem) => self.brief.error = Some(problem),
            }
        }
        EditorOutcome::AwaitingCaller(self.brief)
    }

    fn submit_bytes(&mut self, message: &[u8]) -> std::result::Result<(), String> {
        let text = Text::from_unicode(message).map_err(|error| error.to_string())?;
        self.submit(text.as_str())
    }

    /// Hands a message to the ledger. Both what is kept of it and the error are masked.
    fn submit(&mut self, message: &str) -> std::result::Result<(), String> {
        let mask = |text: &str| shortened(&self.masker.mask(text), MAX_RESPONSE_LENGTH);
        self.ledger
            .take_editor_message(message, &mask)
            .map_err(|problem| mask(&problem))
    }
}
