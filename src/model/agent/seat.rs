//! Asks an agent: one run of its program for each message.

use std::path::PathBuf;

use super::catalog::Agent;
use super::cli::AgentOutcome;
use super::environment;
use super::events::json_objects;
use super::launch::{Launch, LaunchRequest};
use crate::code::text::bytes_in_words;
use crate::model::backend::{CallLimits, Model};
use crate::model::conversation::{Conversation, ModelMessage};
use crate::model::error::ModelError;
use crate::model::program_io::{as_one_text, reply_text};
use crate::process::EnvironmentPolicy;

/// A coding agent that answers seats.
pub(in crate::model) struct AgentSeat {
    pub agent: &'static Agent,
    /// The agent's model, or `None` to leave the choice to the user's configuration of the agent.
    pub model: Option<String>,
    /// The folder that the review was started in. The agent never runs there.
    pub checkout: PathBuf,
    /// The variables that the agent does not inherit, beside those that no agent does.
    pub policy: EnvironmentPolicy,
}

impl Model for AgentSeat {
    fn ask(
        &self,
        conversation: &Conversation,
        call: &CallLimits,
    ) -> Result<ModelMessage, ModelError> {
        let Agent { program, cli, .. } = self.agent;
        let prompt = as_one_text(conversation);
        let input = cli.input(&prompt)?;

        // Build a command that can only read the masked code.
        let launch = Launch::prepare(LaunchRequest {
            program,
            model: self.model.as_deref(),
            checkout: &self.checkout,
            policy: &self.policy,
            call,
        })?;
        let mut command = launch.command();
        cli.confine(&mut command, &launch)?;
        if let Some(model) = &self.model {
            command.arg(format!("--model={model}"));
        }

        // Run it, and count its cost whatever came of it.
        let ticket = call.meter.admit(input.as_bytes())?;
        let run = launch.run(&mut command, input)?;
        let events = json_objects(&reply_text(run.stdout, &format!("`{}`", program.name))?);
        ticket.charge(cli.tokens(&events));
        cli.check_confined(&run.stderr)?;

        match cli.outcome(&events) {
            AgentOutcome::Reply(text) if text.len() as u64 > call.reply_bytes => {
                Err(ModelError::TooLong(bytes_in_words(call.reply_bytes)))
            }
            AgentOutcome::Reply(text) if run.status.success() => Ok(ModelMessage {
                text: cli.restore(text, &prompt),
                ..ModelMessage::default()
            }),
            AgentOutcome::Failed(error) => Err(error),
            AgentOutcome::Error(message) => Err(program.error("failed", &message)),
            AgentOutcome::Reply(_) | AgentOutcome::Unknown => {
                let what_happened = format!("gave no usable reply and ended with {}", run.status);
                Err(program.error(&what_happened, &cli.error_message(&run.stderr)))
            }
        }
    }

    fn keys(&self) -> Vec<String> {
        [environment::inherited_keys(), self.agent.cli.keys()].concat()
    }
}
