//! What differs between coding agents' command lines.

use std::fmt::Debug;
use std::process::Command;

use serde_json::Value;

use super::launch::Launch;
use crate::model::ModelError;
use crate::model::tokens::Tokens;

pub(super) trait Cli: Debug + Sync {
    /// Makes the run headless and read-only, and points it at the server that the user set up.
    /// Fails if either cannot be made sure of.
    fn confine(&self, command: &mut Command, launch: &Launch) -> Result<(), ModelError>;

    /// Fails if the agent's standard error says that it was not confined after all.
    fn check_confined(&self, _stderr: &str) -> Result<(), ModelError> {
        Ok(())
    }

    /// A text that changes when the user's choice of model or server does. It is only ever digested.
    fn setup(&self) -> String;

    /// The credentials in the user's configuration that [`Self::confine`] passes on.
    fn keys(&self) -> Vec<String> {
        Vec::new()
    }

    /// Standard input, in which nothing is taken for a `/command` or an `@path`.
    fn input(&self, prompt: &str) -> Result<String, ModelError> {
        Ok(format!("{OPENING}\n\n{prompt}"))
    }

    /// Undoes in a reply what [`Self::input`] did to the prompt.
    fn restore(&self, reply: String, _prompt: &str) -> String {
        reply
    }

    fn tokens(&self, events: &[Value]) -> Tokens;

    fn ending(&self, events: &[Value]) -> Ending;
}

/// Only the start of a prompt can be a command.
pub(super) const OPENING: &str = "Your task follows.";

/// What an agent's output says of its run.
pub(super) enum Ending {
    Reply(String),
    /// In the agent's own words.
    Error(String),
    Failed(ModelError),
    Unsaid,
}

pub(super) fn last<'a>(events: &'a [Value], kind: &str) -> Option<&'a Value> {
    events.iter().rfind(|event| event["type"] == kind)
}
