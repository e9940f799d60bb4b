//! OpenAI's Codex. It reads files by running commands, in its own read-only sandbox.

use std::io;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use super::cli::{Cli, Ending, last};
use crate::model::json::Lenient;
use crate::model::tokens::Tokens;

#[derive(Debug)]
pub(super) struct Codex;

const FLAGS: &str = "exec --sandbox read-only --ephemeral --skip-git-repo-check \
    --ignore-user-config --ignore-rules -c project_doc_max_bytes=0 -c web_search=\"disabled\" \
    --json -C . -";

impl Cli for Codex {
    fn confine(&self, command: &mut Command, _: &Path) -> io::Result<()> {
        command.args(FLAGS.split(' '));
        Ok(())
    }

    fn tokens(&self, events: &[Value]) -> Tokens {
        let tokens = |usage: &Value| Tokens {
            input: usage["input_tokens"].count(),
            cached: usage["cached_input_tokens"].count(),
            output: usage["output_tokens"].count(),
        };
        last(events, "turn.completed").map(|turn| tokens(&turn["usage"])).unwrap_or_default()
    }

    fn ending(&self, events: &[Value]) -> Ending {
        if let Some(turn) = last(events, "turn.failed") {
            return Ending::Error(turn["error"]["message"].text().into());
        }
        let is_message =
            |it: &&Value| it["type"] == "item.completed" && it["item"]["type"] == "agent_message";
        match (last(events, "turn.completed"), events.iter().rfind(is_message)) {
            // An `error` before that was one that it got over, such as a lost connection.
            (Some(_), Some(message)) => Ending::Reply(message["item"]["text"].text().into()),
            _ => last(events, "error")
                .map_or(Ending::Unsaid, |error| Ending::Error(error["message"].text().into())),
        }
    }
}
