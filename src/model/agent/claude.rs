//! Claude Code, from 2.1.248.

use std::process::Command;

use serde_json::{Value, json};

use super::claude_settings::ClaudeSettings;
use super::cli::{AgentCli, AgentOutcome};
use super::events::last_of_type;
use super::launch::Launch;
use crate::http::variable;
use crate::model::error::ModelError;
use crate::model::json::LenientJson;
use crate::model::token_counts::TokenCounts;

/// The command line of Claude Code.
#[derive(Debug)]
pub(super) struct Claude;

/// The flags that make a run headless and read-only.
///
/// Streamed input is the only kind that can be marked as literal, and it needs streamed output.
/// `--bare` is not used, since it would disable the user's login.
const FLAGS: &str = "-p --input-format stream-json --output-format stream-json --verbose \
    --tools Read,Grep,Glob --permission-mode dontAsk --setting-sources= --strict-mcp-config \
    --safe-mode --restricted --no-session-persistence";

impl AgentCli for Claude {
    fn confine(&self, command: &mut Command, launch: &Launch) -> Result<(), ModelError> {
        command.args(FLAGS.split(' '));
        // The flags drop the user's settings, and with them the choice of a cloud or a gateway.
        let settings = ClaudeSettings::read_from_home()?;
        settings.check_against_project(launch.request.checkout)?;
        if !settings.is_empty() {
            command
                .arg("--settings")
                .arg(launch.write("settings.json", &settings.to_json())?);
            // Set directly as well, so that the server does not depend on one flag being obeyed.
            command.envs(settings.variables());
        }
        Ok(())
    }

    fn settings_fingerprint(&self) -> String {
        let settings = ClaudeSettings::read_from_home()
            .map(|settings| settings.to_json())
            .unwrap_or_default();
        settings + &variable("ANTHROPIC_MODEL").unwrap_or_default()
    }

    fn keys(&self) -> Vec<String> {
        ClaudeSettings::read_from_home()
            .map(|settings| settings.keys())
            .unwrap_or_default()
    }

    fn input(&self, prompt: &str) -> Result<String, ModelError> {
        let line = json!({"type": "user", "message": {"role": "user", "content": prompt},
                          "parent_tool_use_id": null, "client_composed": true});
        Ok(format!("{line}\n"))
    }

    fn tokens(&self, events: &[Value]) -> TokenCounts {
        last_of_type(events, "result")
            .map(|result| TokenCounts::from_anthropic(&result["usage"]))
            .unwrap_or_default()
    }

    fn outcome(&self, events: &[Value]) -> AgentOutcome {
        let Some(result) = last_of_type(events, "result") else {
            return AgentOutcome::Unknown;
        };
        let text = result["result"].text();
        let subtype = result["subtype"].text();
        // An error from the API comes with the subtype `success`.
        let has_succeeded = subtype == "success" && result["is_error"] != true;
        match result["stop_reason"].text() {
            "max_tokens" => AgentOutcome::Failed(ModelError::CutOff),
            reason @ "refusal" => AgentOutcome::Failed(ModelError::Refused(reason.into())),
            _ if has_succeeded => AgentOutcome::Reply(text.into()),
            _ if !text.is_empty() => AgentOutcome::Error(text.into()),
            _ => AgentOutcome::Error(result["errors"][0].as_str().unwrap_or(subtype).into()),
        }
    }
}
