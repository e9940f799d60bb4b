//! The list of a seat's tools, and the way from a call to the tool that answers it.

use serde_json::{Map, Value, json};

use super::arguments::LookupArguments;
use super::toolbox::Toolbox;
use super::{read, search};
use crate::code::error::{Error, Result};
use crate::model::Tool;
use crate::seats::prompts;

/// One tool: what a model is told of it, and the function that answers it.
struct LookupTool {
    name: &'static str,
    description: &'static str,
    /// The name and the JSON type of each parameter.
    parameters: &'static [(&'static str, &'static str)],
    required: &'static [&'static str],
    run: fn(&Toolbox, LookupArguments) -> Result<String>,
}

/// The parameter with which a tool looks at the code from before the change.
const BASE: (&str, &str) = ("base", "boolean");

const TOOLS: &[LookupTool] = &[
    LookupTool {
        name: "read_file",
        description: prompts::tools::READ_FILE,
        parameters: &[
            ("path", "string"),
            ("start", "integer"),
            ("end", "integer"),
            BASE,
        ],
        required: &["path"],
        run: read::read_file,
    },
    LookupTool {
        name: "search",
        description: prompts::tools::SEARCH,
        parameters: &[("text", "string"), ("path", "string"), BASE],
        required: &["text"],
        run: search::search,
    },
    LookupTool {
        name: "list_files",
        description: prompts::tools::LIST_FILES,
        parameters: &[("path", "string")],
        required: &[],
        run: read::list_files,
    },
    LookupTool {
        name: "find_definition",
        description: prompts::tools::FIND_DEFINITION,
        parameters: &[("name", "string"), ("path", "string"), BASE],
        required: &["name"],
        run: search::find_definition,
    },
    LookupTool {
        name: "find_uses",
        description: prompts::tools::FIND_USES,
        parameters: &[("name", "string"), ("path", "string"), BASE],
        required: &["name"],
        run: search::find_uses,
    },
];

/// The tools as a model is offered them.
pub fn tool_list() -> Vec<Tool> {
    TOOLS.iter().map(LookupTool::for_model).collect()
}

impl LookupTool {
    /// The tool with its parameters as a JSON Schema.
    fn for_model(&self) -> Tool {
        let mut properties = Map::new();
        for &(name, kind) in self.parameters {
            properties.insert(name.into(), json!({ "type": kind }));
        }
        Tool {
            name: self.name,
            description: self.description,
            parameters: json!({"type": "object", "properties": properties, "required": self.required}),
        }
    }
}

impl Toolbox<'_> {
    /// Answers a tool call, always alike for one change. An error becomes advice to the model.
    pub fn call(&self, name: &str, arguments: &Value) -> String {
        match self.try_call(name, arguments) {
            Ok(answer) => answer,
            Err(error) => {
                let advice = format!("Error: {error}; {}.\n", error.help().unwrap_or("stop"));
                self.masker.mask(&advice).into_owned()
            }
        }
    }

    fn try_call(&self, name: &str, arguments: &Value) -> Result<String> {
        let Some(tool) = TOOLS.iter().find(|tool| tool.name == name) else {
            let names: Vec<_> = TOOLS.iter().map(|tool| tool.name).collect();
            let help = format!("use {}", names.join(", "));
            return Err(Error::usage("there is no such tool", help));
        };
        if !arguments.is_object() && !tool.required.is_empty() {
            let cause = "the arguments are not a JSON object";
            return Err(Error::usage(cause, "send one"));
        }
        let arguments = LookupArguments(arguments);
        if arguments.is_true(BASE.0) {
            return self.at_base(|base| (tool.run)(base, arguments));
        }
        (tool.run)(self, arguments)
    }
}
