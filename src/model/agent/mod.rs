//! A coding agent's command line as a seat: read-only, and never in the checkout.

mod claude;
mod claude_settings;
mod cli;
mod codex;
mod codex_config;
mod environment;
mod gemini;
mod launch;
mod opencode;
mod user_files;

pub use self::environment::is_on_path;

use std::path::PathBuf;

use serde_json::{Deserializer, Value};

use self::cli::{Cli, Ending};
use self::launch::Launch;
use super::error_patterns::{BAD_KEY, CREDIT, NO_LOGIN, OVERFLOW, USAGE_LIMIT, excerpt, says};
use super::prompt::as_one_text;
use super::{CallLimits, Conversation, Model, ModelError, ModelMessage, reply_text};
use crate::code::text::bytes_in_words;

#[derive(Debug)]
pub struct Agent {
    /// Also the program's.
    pub name: &'static str,
    /// What `--model` takes, with placeholders for what the user must add.
    pub example: &'static str,
    login: &'static str,
    cli: &'static dyn Cli,
}

pub static AGENTS: [Agent; 4] = [
    Agent {
        name: "claude",
        example: "agent/claude",
        login: "claude auth login",
        cli: &claude::Claude,
    },
    Agent {
        name: "codex",
        example: "agent/codex",
        login: "codex login",
        cli: &codex::Codex,
    },
    Agent {
        name: "gemini",
        example: "agent/gemini",
        login: "gemini",
        cli: &gemini::Gemini,
    },
    Agent {
        name: "opencode",
        example: "agent/opencode/PROVIDER/MODEL",
        login: "opencode auth login",
        cli: &opencode::Opencode,
    },
];

pub(super) struct AgentSeat {
    pub agent: &'static Agent,
    /// `None` leaves the choice to the user's configuration of the agent.
    pub model: Option<String>,
    /// The folder that the review was started in. The agent never runs there.
    pub checkout: PathBuf,
}

impl Model for AgentSeat {
    fn ask(
        &self,
        conversation: &Conversation,
        call: &CallLimits,
    ) -> Result<ModelMessage, ModelError> {
        let (agent, prompt) = (self.agent, as_one_text(conversation));
        let input = agent.cli.input(&prompt)?;
        let launch = Launch::new(self, call)?;
        let mut command = launch.command();
        agent.cli.confine(&mut command, &launch)?;
        if let Some(model) = &self.model {
            command.arg(format!("--model={model}"));
        }

        let ticket = call.meter.admit(input.as_bytes())?;
        let run = launch.run(&mut command, input)?;
        let events = objects(&reply_text(run.stdout, &format!("`{}`", agent.name))?);
        agent.cli.tokens(&events).charge(ticket);
        agent.cli.check_confined(&run.stderr)?;
        match agent.cli.ending(&events) {
            Ending::Reply(text) if text.len() as u64 > call.reply_bytes => {
                Err(ModelError::TooLong(bytes_in_words(call.reply_bytes)))
            }
            Ending::Reply(text) if run.status.success() => Ok(ModelMessage {
                text: agent.cli.restore(text, &prompt),
                ..ModelMessage::default()
            }),
            Ending::Failed(failure) => Err(failure),
            Ending::Error(said) => Err(agent.failure("failed", &said)),
            Ending::Reply(_) | Ending::Unsaid => {
                let what = format!("gave no usable reply and ended with {}", run.status);
                Err(agent.failure(&what, &agent.complaint(&run.stderr)))
            }
        }
    }

    fn keys(&self) -> Vec<String> {
        [environment::inherited_keys(), self.agent.cli.keys()].concat()
    }
}

impl Agent {
    /// The user's settings that choose its model and server, or a text that changes when they do.
    pub(super) fn setup(&self) -> String {
        self.cli.setup()
    }

    /// The part of standard error that tells most.
    fn complaint(&self, stderr: &str) -> String {
        if let Ending::Error(said) = self.cli.ending(&objects(stderr)) {
            return said;
        }
        let line_with = |signs| stderr.lines().rfind(|line| says(line, signs));
        let telling = [CREDIT, USAGE_LIMIT, NO_LOGIN, BAD_KEY, OVERFLOW, &["error"]];
        let line = telling
            .into_iter()
            .find_map(line_with)
            .or(stderr.lines().next_back());
        line.unwrap_or_default().into()
    }

    fn failure(&self, what: &str, message: &str) -> ModelError {
        let (Self { name, login, .. }, said) = (self, excerpt(message));
        if says(message, CREDIT) {
            ModelError::Credit(said)
        } else if says(message, OVERFLOW) {
            ModelError::Overflow(said)
        } else if says(message, USAGE_LIMIT) {
            ModelError::UsageLimit(said)
        } else if says(message, NO_LOGIN) || says(message, BAD_KEY) {
            ModelError::Key(format!("`{name}` is not logged in ({said}); run `{login}`"))
        } else {
            ModelError::Other(format!(
                "`{name}` {what} ({said}); update it, or run it by hand"
            ))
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
