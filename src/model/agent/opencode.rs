//! opencode. It allows most tools by default, and hangs when headless on one that has to ask.

use std::io;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use super::cli::{Cli, Ending, last};
use crate::model::Failure;
use crate::model::json::Lenient;
use crate::model::tokens::Tokens;

#[derive(Debug)]
pub(super) struct Opencode;

const VARIABLES: [(&str, &str); 3] = [
    ("OPENCODE_PERMISSION", r#"{"*":"deny","read":"allow","grep":"allow","glob":"allow"}"#),
    ("OPENCODE_CONFIG_CONTENT", r#"{"share":"disabled","autoupdate":false}"#),
    ("OPENCODE_DISABLE_PROJECT_CONFIG", "1"),
];

impl Cli for Opencode {
    fn confine(&self, command: &mut Command, _: &Path) -> io::Result<()> {
        command.args(["run", "--format", "json"]).envs(VARIABLES);
        Ok(())
    }

    fn tokens(&self, events: &[Value]) -> Tokens {
        let tokens = |tokens: &Value| Tokens {
            input: tokens["cache"]
                .total(&["read", "write"])
                .saturating_add(tokens["input"].count()),
            cached: tokens["cache"]["read"].count(),
            output: tokens.total(&["output", "reasoning"]),
        };
        let steps = events.iter().filter(|event| event["type"] == "step_finish");
        steps.map(|step| tokens(&step["part"]["tokens"])).sum()
    }

    fn ending(&self, events: &[Value]) -> Ending {
        // Earlier steps hold what it said between look-ups.
        let step = events.rsplit(|event| event["type"] == "step_start").next().unwrap_or_default();
        if let Some(error) = last(step, "error").map(|event| &event["error"]) {
            let message = error["data"]["message"].text();
            return Ending::Error(format!("{} {message}", error["name"].text()));
        }
        let texts = step.iter().filter(|event| event["type"] == "text");
        let text: String = texts.map(|event| event["part"]["text"].text()).collect();
        match last(step, "step_finish").map(|event| event["part"]["reason"].text()) {
            Some("length") => Ending::Failed(Failure::CutOff),
            Some(reason @ "content-filter") => Ending::Failed(Failure::Refused(reason.into())),
            Some("tool-calls") => Ending::Unsaid,
            _ if text.is_empty() => Ending::Unsaid,
            _ => Ending::Reply(text),
        }
    }
}
