//! Claude Code, from 2.1.248.

use std::process::Command;

use serde_json::{Value, json};

use super::claude_settings::Settings;
use super::cli::{Cli, Ending, last};
use super::launch::Launch;
use crate::model::ModelError;
use crate::model::json::Lenient;
use crate::model::tokens::Tokens;

#[derive(Debug)]
pub(super) struct Claude;

/// Streamed input is the only kind that can be marked as literal, and it needs streamed output.
/// `--bare` is not used, since it would disable the user's login.
const FLAGS: &str = "-p --input-format stream-json --output-format stream-json --verbose \
    --tools Read,Grep,Glob --permission-mode dontAsk --setting-sources= --strict-mcp-config \
    --safe-mode --restricted --no-session-persistence";

impl Cli for Claude {
    fn confine(&self, command: &mut Command, launch: &Launch) -> Result<(), ModelError> {
        command.args(FLAGS.split(' '));
        // The flags drop the user's settings, and with them the choice of a cloud or a gateway.
        let settings = Settings::of_user()?;
        settings.check_against_project(launch.checkout())?;
        if !settings.is_empty() {
            command
                .arg("--settings")
                .arg(launch.write("settings.json", &settings.to_json())?);
            // Set directly as well, so that the server does not depend on one flag being obeyed.
            command.envs(settings.variables());
        }
        Ok(())
    }

    fn setup(&self) -> String {
        let settings = Settings::of_user()
            .map(|it| it.to_json())
            .unwrap_or_default();
        settings + &crate::http::variable("ANTHROPIC_MODEL").unwrap_or_default()
    }

    fn keys(&self) -> Vec<String> {
        Settings::of_user()
            .map(|settings| settings.keys())
            .unwrap_or_default()
    }

    fn input(&self, prompt: &str) -> Result<String, ModelError> {
        let line = json!({"type": "user", "message": {"role": "user", "content": prompt},
                          "parent_tool_use_id": null, "client_composed": true});
        Ok(format!("{line}\n"))
    }

    fn tokens(&self, events: &[Value]) -> Tokens {
        last(events, "result")
            .map(|it| Tokens::of_anthropic(&it["usage"]))
            .unwrap_or_default()
    }

    fn ending(&self, events: &[Value]) -> Ending {
        let Some(result) = last(events, "result") else {
            return Ending::Unsaid;
        };
        let (text, subtype) = (result["result"].text(), result["subtype"].text());
        match result["stop_reason"].text() {
            "max_tokens" => Ending::Failed(ModelError::CutOff),
            reason @ "refusal" => Ending::Failed(ModelError::Refused(reason.into())),
            // An error from the API comes with the subtype `success`.
            _ if result["is_error"] != true && subtype == "success" => Ending::Reply(text.into()),
            _ if !text.is_empty() => Ending::Error(text.into()),
            _ => Ending::Error(result["errors"][0].as_str().unwrap_or(subtype).into()),
        }
    }
}
