//! Reads a tool's arguments.

use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::code::error::{Error, Result};
use crate::mcp::schema::JsonObject;
use crate::sandbox::VerifyCommand;

/// The help for an argument of the wrong form.
pub(super) const SCHEMA_HELP: &str = "follow the tool's input schema";
/// How long one run of a `verify` command may take.
const VERIFY_TIMEOUT: Duration = Duration::from_secs(600);

/// Reads the arguments as a `T`. An error names the argument at fault.
pub(super) fn parse_arguments<T: DeserializeOwned>(arguments: &JsonObject) -> Result<T> {
    let error = match serde_path_to_error::deserialize(Value::Object(arguments.clone())) {
        Ok(parsed) => return Ok(parsed),
        Err(error) => error,
    };
    let cause = match error.path().iter().next() {
        Some(name) => format!("`{name}` is invalid: {}", error.inner()),
        None => format!("the arguments are invalid: {}", error.inner()),
    };
    Err(Error::usage(cause, SCHEMA_HELP))
}

/// A copy of the arguments without those of these names.
pub(super) fn without(arguments: &JsonObject, names: &[&str]) -> JsonObject {
    let mut kept = arguments.clone();
    kept.retain(|name, _| !names.contains(&name.as_str()));
    kept
}

/// Reads the `verify` argument.
pub(super) fn verify_command(argument: Option<String>) -> Result<Option<VerifyCommand>> {
    argument
        .map(|command| VerifyCommand::new(command, VERIFY_TIMEOUT))
        .transpose()
}
