//! The tools that a seat may call.
//!
//! No answer repeats an argument that the repository does not hold: masked on its way back, it
//! would confirm a guess at a secret.

mod read;
mod search;
#[cfg(test)]
mod tests;
mod toolbox;

pub use self::toolbox::{Fit, Query, Toolbox, is_within};

use serde_json::{Map, Value, json};

use super::prompts;
use crate::code::error::{Error, Result};
use crate::model::Tool;

/// The most that one call returns, before its fence.
const ANSWER_BYTES: usize = 15 << 10;
const ARGUMENT_BYTES: usize = 1000;

struct Entry {
    name: &'static str,
    description: &'static str,
    /// Names and JSON types.
    parameters: &'static [(&'static str, &'static str)],
    required: &'static [&'static str],
    run: fn(&Toolbox, Arguments) -> Result<String>,
}

const TOOLS: &[Entry] = &[
    Entry {
        name: "read_file",
        description: prompts::tools::READ_FILE,
        parameters: &[("path", "string"), ("start", "integer"), ("end", "integer")],
        required: &["path"],
        run: read::file,
    },
    Entry {
        name: "search",
        description: prompts::tools::SEARCH,
        parameters: &[("text", "string"), ("path", "string")],
        required: &["text"],
        run: search::text,
    },
    Entry {
        name: "list_files",
        description: prompts::tools::LIST_FILES,
        parameters: &[("path", "string")],
        required: &[],
        run: read::folder,
    },
    Entry {
        name: "find_definition",
        description: prompts::tools::FIND_DEFINITION,
        parameters: &[("name", "string"), ("path", "string")],
        required: &["name"],
        run: search::definition,
    },
    Entry {
        name: "find_uses",
        description: prompts::tools::FIND_USES,
        parameters: &[("name", "string"), ("path", "string")],
        required: &["name"],
        run: search::uses,
    },
];

/// Terse, as it is sent with every request.
pub fn tool_list() -> Vec<Tool> {
    let tool = |&Entry {
                    name,
                    description,
                    parameters,
                    required,
                    ..
                }: &Entry| {
        let typed = parameters
            .iter()
            .map(|&(name, kind)| (name.into(), json!({ "type": kind })));
        let properties: Map<String, Value> = typed.collect();
        let parameters = json!({"type": "object", "properties": properties, "required": required});
        Tool {
            name,
            description,
            parameters,
        }
    };
    TOOLS.iter().map(tool).collect()
}

impl Toolbox<'_> {
    /// Answers a tool call, always alike for one head. An error is advice to the model.
    pub fn call(&self, name: &str, arguments: &Value) -> String {
        let answer = match TOOLS.iter().find(|tool| tool.name == name) {
            Some(tool) if arguments.is_object() || tool.required.is_empty() => {
                (tool.run)(self, Arguments(arguments))
            }
            Some(_) => Err(Error::usage(
                "the arguments are not a JSON object",
                "send one",
            )),
            None => {
                let names: Vec<_> = TOOLS.iter().map(|tool| tool.name).collect();
                Err(Error::usage(
                    "there is no such tool",
                    format!("use {}", names.join(", ")),
                ))
            }
        };
        answer.unwrap_or_else(|error| {
            let advice = format!("Error: {error}; {}.\n", error.help().unwrap_or("stop"));
            self.masker.mask(&advice).into_owned()
        })
    }
}

#[derive(Clone, Copy)]
struct Arguments<'a>(&'a Value);

impl<'a> Arguments<'a> {
    fn text(self, key: &str) -> Result<&'a str> {
        match self.0[key].as_str().filter(|text| !text.trim().is_empty()) {
            Some(text) if text.len() <= ARGUMENT_BYTES => Ok(text),
            Some(_) => Err(Error::usage(
                format!("`{key}` is too long"),
                "give a shorter one",
            )),
            None => Err(Error::usage(
                format!("`{key}` is missing"),
                "give it as a string",
            )),
        }
    }

    /// Models also write numbers as strings.
    fn line(self, key: &str) -> Result<Option<u32>> {
        let value = &self.0[key];
        let number = value
            .as_f64()
            .or_else(|| value.as_str()?.trim().parse().ok());
        match number {
            None if !value.is_null() => Err(Error::usage(
                format!("`{key}` is not a number"),
                "give a line number",
            )),
            number => Ok(number
                .filter(|&number| number >= 1.0)
                .map(|number| number as u32)),
        }
    }

    /// The file or folder that `path` names, or else the root.
    fn place(self, toolbox: &Toolbox) -> Result<String> {
        let path = toolbox.resolved(self.0["path"].as_str().unwrap_or_default())?;
        let listing = toolbox.repository.listing()?;
        match listing.mode(&path) {
            Some(_) if toolbox.withholds(&path) => Err(Error::usage(
                "that file is withheld, as it holds secrets",
                "do without it",
            )),
            None if !listing.is_folder(&path) => Err(read::absent(&path, listing)),
            _ => Ok(path),
        }
    }
}
