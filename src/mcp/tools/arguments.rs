//! Reads a tool's arguments.

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::code::error::{Error, Result};
use crate::mcp::schema::JsonObject;
use crate::sandbox::{ProveOptions, VerifyCommand};

/// The help for an argument of the wrong form.
pub(super) const SCHEMA_HELP: &str = "follow the tool's input schema";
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
        .map(|command| VerifyCommand::new(command, None))
        .transpose()
}

/// Reads the `prove` and `setup` arguments. Only the user can do without the sandbox.
pub(super) fn prove_options(
    prove: bool,
    setup: Option<String>,
    is_unconfined: bool,
) -> Result<Option<ProveOptions>> {
    if !prove && setup.is_some() {
        return Err(Error::usage(
            "`setup` is only for `prove`",
            "add `prove`, or leave `setup` out",
        ));
    }
    if !prove {
        return Ok(None);
    }
    let mut options = ProveOptions::new(setup)?;
    options.is_unconfined = is_unconfined;
    Ok(Some(options))
}
