//! What differs between coding agents' command lines.

use std::fmt::Debug;
use std::process::Command;

use serde_json::Value;

use super::events::json_objects;
use super::launch::Launch;
use crate::model::error::ModelError;
use crate::model::error_patterns::{BAD_KEY, CREDIT, NO_LOGIN, OVERFLOW, USAGE_LIMIT, mentions};
use crate::model::prompt_text::AGENT_OPENING;
use crate::model::token_counts::TokenCounts;

/// How one agent is started, confined and understood.
pub(super) trait AgentCli: Debug + Sync {
    /// Makes the run headless and read-only, and points it at the server that the user set up.
    /// Fails if either cannot be made sure of.
    fn confine(&self, command: &mut Command, launch: &Launch) -> Result<(), ModelError>;

    /// Fails if the agent's standard error says that it was not confined after all.
    fn check_confined(&self, _stderr: &str) -> Result<(), ModelError> {
        Ok(())
    }

    /// A text that changes when the user's choice of model or server does. It is only ever digested.
    fn settings_fingerprint(&self) -> String;

    /// The credentials in the user's configuration that [`Self::confine`] passes on.
    fn keys(&self) -> Vec<String> {
        Vec::new()
    }

    /// The standard input for a prompt, in which nothing is taken for a `/command` or an `@path`.
    fn input(&self, prompt: &str) -> Result<String, ModelError> {
        Ok(format!("{AGENT_OPENING}\n\n{prompt}"))
    }

    /// Undoes in a reply what [`Self::input`] did to the prompt.
    fn restore(&self, reply: String, _prompt: &str) -> String {
        reply
    }

    /// What the run cost, from the events that it printed.
    fn tokens(&self, events: &[Value]) -> TokenCounts;

    /// How the run ended, from the events that it printed.
    fn outcome(&self, events: &[Value]) -> AgentOutcome;

    /// The part of standard error that tells most about a failure.
    fn error_message(&self, stderr: &str) -> String {
        if let AgentOutcome::Error(message) = self.outcome(&json_objects(stderr)) {
            return message;
        }
        for phrases in [CREDIT, USAGE_LIMIT, NO_LOGIN, BAD_KEY, OVERFLOW, &["error"]] {
            if let Some(line) = stderr.lines().rfind(|line| mentions(line, phrases)) {
                return line.into();
            }
        }
        stderr.lines().next_back().unwrap_or_default().into()
    }
}

/// What an agent's output says of its run.
pub(super) enum AgentOutcome {
    /// The model's final text.
    Reply(String),
    /// An error in the agent's own words, which have yet to be understood.
    Error(String),
    /// An error whose kind the output states.
    Failed(ModelError),
    /// The output holds neither a reply nor an error.
    Unknown,
}
