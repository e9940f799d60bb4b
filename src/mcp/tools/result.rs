//! Builds a tool's result, which has to fit in its caller's context.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::code::error::{Error, Result};
use crate::mcp::job::SeatLabel;

/// The longest list in a result.
const MAX_LISTED: usize = 50;

/// How every job's result begins.
#[derive(Serialize, JsonSchema)]
pub(super) struct ToolStatus {
    status: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pending: Vec<SeatLabel>,
    // What the caller should do now.
    next: String,
}

impl ToolStatus {
    /// The status of a job that awaits no seat.
    pub fn new(status: impl Into<String>, next: impl Into<String>) -> Self {
        Self {
            status: status.into(),
            pending: Vec::new(),
            next: next.into(),
        }
    }

    /// The status of a job that awaits these seats.
    pub fn waiting(pending: Vec<SeatLabel>) -> Self {
        let next = "Nothing is decided yet. For each pending seat, call take_seat and then \
                    answer_seat, from a fresh subagent if you can start one.";
        Self {
            pending,
            ..Self::new("waiting", next)
        }
    }

    /// One object, with the fields of this status and then those of `result`.
    pub fn with_fields(&self, result: &impl Serialize) -> Result<Value> {
        let mut whole = to_json(self)?;
        if let Value::Object(fields) = &mut whole
            && let Value::Object(result_fields) = to_json(result)?
        {
            fields.extend(result_fields);
        }
        Ok(whole)
    }
}

/// A result as JSON. As the schemas promise, a field that has no value is left out.
pub(super) fn to_json(result: &impl Serialize) -> Result<Value> {
    let mut value = serde_json::to_value(result).map_err(|error| Error::bug(error.to_string()))?;
    remove_null_fields(&mut value);
    Ok(value)
}

fn remove_null_fields(value: &mut Value) {
    match value {
        Value::Array(items) => {
            for item in items {
                remove_null_fields(item);
            }
        }
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            for field in fields.values_mut() {
                remove_null_fields(field);
            }
        }
        _ => {}
    }
}

/// An enum's value, as the record spells it.
pub(super) fn spelling(value: impl Serialize) -> String {
    match serde_json::to_value(value) {
        Ok(Value::String(word)) => word,
        _ => String::new(),
    }
}

/// The first items of a list. If there are more, a note says how many of the `plural_noun` are left out.
pub(super) fn capped<T>(
    items: impl IntoIterator<Item = T>,
    plural_noun: &str,
    notes: &mut Vec<String>,
) -> Vec<T> {
    let mut items = items.into_iter();
    let shown = items.by_ref().take(MAX_LISTED).collect();
    let left_out = items.count();
    if left_out > 0 {
        notes.push(format!(
            "Of the {plural_noun}, {left_out} more are not shown."
        ));
    }
    shown
}
