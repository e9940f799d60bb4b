//! A coding agent's command line as a seat: read-only, and never in the checkout.

mod claude;
mod cli;
mod codex;
mod environment;
mod gemini;
mod opencode;

use std::io;

use serde_json::{Deserializer, Value};

use super::prompt::as_one_text;
use super::wording::{BAD_KEY, CREDIT, NO_LOGIN, OVERFLOW, USAGE_LIMIT, excerpt, says};
use super::{Answer, Call, Conversation, Failure, Model};
use crate::change::Text;
use crate::process::{self, Bounds, Captured, RunError};
use crate::util::bytes_in_words;
use cli::{Cli, Ending};

#[derive(Debug)]
pub struct Agent {
    /// Also the program's.
    pub name: &'static str,
    login: &'static str,
    cli: &'static dyn Cli,
}

pub static AGENTS: [Agent; 4] = [
    Agent { name: "claude", login: "claude auth login", cli: &claude::Claude },
    Agent { name: "codex", login: "codex login", cli: &codex::Codex },
    Agent { name: "gemini", login: "gemini", cli: &gemini::Gemini },
    Agent { name: "opencode", login: "opencode auth login", cli: &opencode::Opencode },
];

pub(super) struct AgentSeat {
    pub agent: &'static Agent,
    /// `None` leaves the choice to the agent.
    pub model: Option<String>,
}

/// Beside the reply, the output repeats each file that the agent read.
const TRANSCRIPT_BYTES: u64 = 64 << 20;

impl Model for AgentSeat {
    fn ask(&self, conversation: &Conversation, call: &Call) -> Result<Answer, Failure> {
        let (agent, prompt) = (self.agent, as_one_text(conversation));
        let input = agent.cli.input(&prompt)?;
        let ticket = call.meter.admit(input.as_bytes())?;
        let run = self.run(input, call).map_err(|error| agent.not_run(error))?;
        let events = objects(Text::decode(run.stdout).as_str());
        agent.cli.tokens(&events).charge(ticket);
        match agent.cli.ending(&events) {
            Ending::Reply(text) if text.len() as u64 > call.reply_bytes => {
                Err(Failure::TooLong(bytes_in_words(call.reply_bytes)))
            }
            Ending::Reply(text) if run.status.success() => {
                Ok(Answer { text: agent.cli.restore(text, &prompt), ..Answer::default() })
            }
            Ending::Failed(failure) => Err(failure),
            Ending::Error(said) => Err(agent.failure("failed", &said)),
            Ending::Reply(_) | Ending::Unsaid => {
                let what = format!("gave no usable reply and ended with {}", run.status);
                Err(agent.failure(&what, &agent.complaint(&run.stderr)))
            }
        }
    }
}

impl AgentSeat {
    fn run(&self, input: String, call: &Call) -> Result<Captured, RunError> {
        // Wrapped, so that a missing temporary folder is not taken for a missing program.
        let temporary = || tempfile::tempdir().map_err(io::Error::other);
        let (scratch, empty) = (temporary()?, temporary()?);
        let mut command =
            environment::command(self.agent.name, call.export.unwrap_or(empty.path()))?;
        self.agent.cli.confine(&mut command, scratch.path())?;
        command.args(self.model.iter().map(|model| format!("--model={model}")));
        let output_bytes = call.reply_bytes.saturating_add(TRANSCRIPT_BYTES);
        let bounds = Bounds { deadline: call.deadline, output_bytes };
        process::capture(&mut command, input.into_bytes(), bounds, call.cancel)
    }
}

impl Agent {
    fn not_run(&self, error: RunError) -> Failure {
        let name = self.name;
        match error {
            RunError::TimedOut => Failure::TimedOut,
            RunError::TooMuchOutput => Failure::TooLong(bytes_in_words(TRANSCRIPT_BYTES)),
            // As with a missing key, no other seat need try.
            RunError::Io(error) if error.kind() == io::ErrorKind::NotFound => Failure::Key(
                format!("`{name}` is not on the PATH; install it, or name another model"),
            ),
            RunError::Io(error) => {
                Failure::Other(format!("`{name}` could not be run ({error}); run it by hand"))
            }
        }
    }

    /// The part of standard error that tells most.
    fn complaint(&self, stderr: &str) -> String {
        if let Ending::Error(said) = self.cli.ending(&objects(stderr)) {
            return said;
        }
        let line_with = |signs| stderr.lines().rfind(|line| says(line, signs));
        let telling = [CREDIT, USAGE_LIMIT, NO_LOGIN, BAD_KEY, OVERFLOW, &["error"]];
        let line = telling.into_iter().find_map(line_with).or(stderr.lines().next_back());
        line.unwrap_or_default().into()
    }

    fn failure(&self, what: &str, message: &str) -> Failure {
        let (Self { name, login, .. }, said) = (self, excerpt(message));
        if says(message, CREDIT) {
            Failure::Credit(said)
        } else if says(message, OVERFLOW) {
            Failure::Overflow(said)
        } else if says(message, USAGE_LIMIT) {
            Failure::UsageLimit(said)
        } else if says(message, NO_LOGIN) || says(message, BAD_KEY) {
            Failure::Key(format!("`{name}` is not logged in ({said}); run `{login}`"))
        } else {
            Failure::Other(format!("`{name}` {what} ({said}); update it, or run it by hand"))
        }
    }
}

impl PartialEq for Agent {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// Each JSON object that starts a line. Notices between them are passed over.
fn objects(mut output: &str) -> Vec<Value> {
    let mut found = Vec::new();
    while !output.is_empty() {
        let mut stream = Deserializer::from_str(output).into_iter();
        if output.starts_with('{')
            && let Some(Ok(object)) = stream.next()
        {
            found.push(object);
            output = &output[stream.byte_offset()..];
        }
        output = output.split_once('\n').unwrap_or_default().1;
    }
    found
}
