//! Gemini CLI. Its plan mode is not read-only when headless, so a policy confines it.

use std::path::Path;
use std::process::Command;
use std::{fs, io};

use serde_json::Value;

use super::cli::{Cli, Ending, OPENING};
use crate::model::Failure;
use crate::model::json::Lenient;
use crate::model::tokens::Tokens;

#[derive(Debug)]
pub(super) struct Gemini;

/// No server has the name given here, so none of the user's starts.
const FLAGS: &str =
    "-o json -e none --skip-trust --allowed-mcp-server-names proofmark-none --admin-policy";
const POLICY: &str = r#"[[rule]]
toolName = "*"
decision = "deny"
priority = 100

[[rule]]
toolName = ["read_file", "glob", "grep_search", "list_directory"]
decision = "allow"
priority = 200
"#;
const ESCAPES: &str = "A backslash was put before each at sign in it. That is no part of the code.";
/// It drops the rest.
const INPUT_BYTES: usize = 8_000_000;

impl Cli for Gemini {
    fn confine(&self, command: &mut Command, scratch: &Path) -> io::Result<()> {
        let policy = scratch.join("policy.toml");
        fs::write(&policy, POLICY)?;
        command.args(["-p", "Do the task above."]).args(FLAGS.split(' ')).arg(policy);
        Ok(())
    }

    fn input(&self, prompt: &str) -> Result<String, Failure> {
        let input = format!("{OPENING} {ESCAPES}\n\n{}", prompt.replace('@', r"\@"));
        if input.len() > INPUT_BYTES {
            return Err(Failure::Overflow("`gemini` reads 8 MB at most".into()));
        }
        Ok(input)
    }

    /// A quote that kept the backslash would match no line. If the code has such backslashes of
    /// its own, the two kinds cannot be told apart.
    fn restore(&self, reply: String, prompt: &str) -> String {
        if prompt.contains(r"\@") { reply } else { reply.replace(r"\\@", "@").replace(r"\@", "@") }
    }

    fn tokens(&self, events: &[Value]) -> Tokens {
        let models = events.iter().filter_map(|event| event["stats"]["models"].as_object());
        let tokens = |tokens: &Value| Tokens {
            input: tokens["prompt"].count(),
            cached: tokens["cached"].count(),
            output: tokens.total(&["candidates", "thoughts"]),
        };
        models.flat_map(|models| models.values()).map(|model| tokens(&model["tokens"])).sum()
    }

    fn ending(&self, events: &[Value]) -> Ending {
        let ending = |event: &Value| match &event["error"] {
            Value::Null => Some(Ending::Reply(event["response"].as_str()?.into())),
            error => Some(Ending::Error(error["message"].text().into())),
        };
        events.iter().rev().find_map(ending).unwrap_or(Ending::Unsaid)
    }
}
