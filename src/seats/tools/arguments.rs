//! Reads the arguments of a tool call, and advises the model on those that are wrong.

use serde_json::Value;

use super::toolbox::Toolbox;
use crate::code::change::{PinnedExtent, TreeIndex};
use crate::code::error::{Error, Result};
use crate::code::text::file_name;
use crate::seats::prompts::headings::quoted;

const MAX_ARGUMENT_BYTES: usize = 1000;
/// The most paths that are suggested in place of a wrong one.
const MAX_SUGGESTIONS: usize = 5;
/// A path of this length is not suggested.
const LONG_SUGGESTION_BYTES: usize = 300;

/// The JSON object that a model sent with a tool call.
#[derive(Clone, Copy)]
pub(super) struct LookupArguments<'a>(pub &'a Value);

impl<'a> LookupArguments<'a> {
    /// A required argument that is text.
    pub fn text(self, key: &str) -> Result<&'a str> {
        let text = self.0[key].as_str().unwrap_or_default();
        if text.trim().is_empty() {
            let cause = format!("`{key}` is missing");
            return Err(Error::usage(cause, "give it as a string"));
        }
        if text.len() > MAX_ARGUMENT_BYTES {
            let cause = format!("`{key}` is too long");
            return Err(Error::usage(cause, "give a shorter one"));
        }
        Ok(text)
    }

    /// Whether an optional switch is on, which a model may write as a string.
    pub fn is_true(self, key: &str) -> bool {
        let value = &self.0[key];
        value == true
            || value
                .as_str()
                .is_some_and(|it| it.eq_ignore_ascii_case("true"))
    }

    /// An optional line number, which a model may write as a string. One below 1 counts as absent.
    pub fn line(self, key: &str) -> Result<Option<u32>> {
        let number: Option<f64> = match &self.0[key] {
            Value::Null => return Ok(None),
            Value::String(digits) => digits.trim().parse().ok(),
            other => other.as_f64(),
        };
        match number {
            Some(number) if number >= 1.0 => Ok(Some(number as u32)),
            Some(_) => Ok(None),
            None => {
                let cause = format!("`{key}` is not a number");
                Err(Error::usage(cause, "give a line number"))
            }
        }
    }

    /// The file or folder that the argument `path` names, or else the root.
    pub fn path(self, toolbox: &Toolbox) -> Result<String> {
        let path = toolbox.resolved(self.0["path"].as_str().unwrap_or_default())?;
        let index = toolbox.index()?;
        let is_file = index.mode(&path).is_some();
        if is_file && toolbox.withholds(&path) {
            let cause = "that file is withheld, as it holds secrets";
            return Err(Error::usage(cause, "do without it"));
        }
        if !is_file && !index.is_folder(&path) {
            return Err(no_such_path(&path, index));
        }
        Ok(path)
    }
}

/// The error for a path that names nothing. It suggests the files that have the same name.
fn no_such_path(path: &str, index: &TreeIndex) -> Error {
    let cause = match index.extent {
        PinnedExtent::Whole => "the repository has no such path",
        PinnedExtent::Part => "that path is not in the part of the repository that can be read",
    };
    let suggestions: Vec<String> = index
        .paths()
        .filter(|other| file_name(other).eq_ignore_ascii_case(file_name(path)))
        .take(MAX_SUGGESTIONS)
        .map(quoted)
        .filter(|suggestion| suggestion.len() < LONG_SUGGESTION_BYTES)
        .collect();
    if suggestions.is_empty() {
        let help = "paths start at its root, and `list_files` shows them";
        return Error::usage(cause, help);
    }
    Error::usage(cause, format!("try {}", suggestions.join(" or ")))
}
