//! OpenAI's Codex. It reads files by running commands, in a sandbox of its own.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use toml::Table;

use super::cli::{AgentCli, AgentOutcome};
use super::codex_config::CodexConfig;
use super::events::last_of_type;
use super::launch::Launch;
use crate::model::error::ModelError;
use crate::model::json::LenientJson;
use crate::model::token_counts::TokenCounts;

/// The command line of Codex.
#[derive(Debug)]
pub(super) struct Codex;

const FLAGS: &str =
    "exec --ephemeral --skip-git-repo-check --ignore-user-config --ignore-rules --json -C .";

/// The settings, each for `-c`, that turn off all but reading.
const SETTINGS: &[&str] = &[
    "approval_policy=\"never\"",
    // No instructions but ours.
    "project_doc_max_bytes=0",
    "skills.include_instructions=false",
    // No tool that acts outside the sandbox. `apps` loads the connectors of a ChatGPT account.
    "web_search=\"disabled\"",
    "agents.enabled=false",
    "features.apps=false",
    "features.browser_use=false",
    "features.computer_use=false",
    "features.goals=false",
    "features.image_generation=false",
    "features.memories=false",
    "features.multi_agent=false",
    "features.multi_agent_v2=false",
    "features.plugins=false",
    "features.tool_suggest=false",
    // Nothing else runs, or hears of the review.
    "features.hooks=false",
    "notify=[]",
    "analytics.enabled=false",
    // Commands get no secrets, either from the environment or from the user's shell profile.
    "shell_environment_policy.inherit=\"core\"",
    "allow_login_shell=false",
    "features.shell_snapshot=false",
];

const PERMISSION_PROFILE: &str = "proofmark-read-only";

/// The arguments under which commands read only `paths` and the system's own files, write nothing and
/// have no network. `--sandbox read-only` would override them, and let the whole disk be read.
fn permission_arguments(paths: &[&Path]) -> [String; 4] {
    let mut readable = Table::new();
    readable.insert(":minimal".into(), "read".into());
    for path in paths {
        readable.insert(path.to_string_lossy().into(), "read".into());
    }
    [
        "-c".into(),
        format!("default_permissions=\"{PERMISSION_PROFILE}\""),
        "-c".into(),
        format!(
            "permissions.{PERMISSION_PROFILE}.filesystem={}",
            toml::Value::Table(readable)
        ),
    ]
}

/// Where Codex is installed, if its sandbox has to be told.
///
/// On Linux, Codex starts each command through its own binary, which must therefore be readable.
/// The `codex` on the PATH is usually a wrapper, but a trial run names the binary that it misses.
fn installation(launch: &Launch) -> Result<Option<PathBuf>, ModelError> {
    if !cfg!(target_os = "linux") {
        return Ok(None);
    }
    let mut trial = launch.command();
    trial.env("CODEX_HOME", launch.scratch());
    trial
        .arg("sandbox")
        .args(permission_arguments(&[launch.folder()]))
        .args(["--", "/bin/sh", "-c", ":"]);
    let run = launch.run(&mut trial, String::new())?;
    let missed = run
        .stderr
        .lines()
        .find_map(|line| line.strip_prefix("bwrap: execvp "));
    let Some((binary, _reason)) = missed.and_then(|rest| rest.rsplit_once(": ")) else {
        return Ok(None);
    };
    // The package also holds the `rg` that the model is told to search with.
    let binary = Path::new(binary);
    match binary.ancestors().nth(2) {
        Some(package) if package.join("codex-package.json").is_file() => Ok(Some(package.into())),
        _ => Ok(Some(binary.into())),
    }
}

impl AgentCli for Codex {
    fn confine(&self, command: &mut Command, launch: &Launch) -> Result<(), ModelError> {
        let config = CodexConfig::read()?;
        command.args(FLAGS.split(' ')).envs(config.variables);
        for setting in config.settings {
            command.arg("-c").arg(setting);
        }
        for setting in SETTINGS {
            command.args(["-c", setting]);
        }
        let installation = installation(launch)?;
        let mut readable = vec![launch.folder()];
        if let Some(installation) = &installation {
            readable.push(installation);
        }
        command.args(permission_arguments(&readable)).arg("-");
        Ok(())
    }

    fn settings_fingerprint(&self) -> String {
        CodexConfig::read()
            .map(|config| config.settings.join("\n"))
            .unwrap_or_default()
    }

    fn keys(&self) -> Vec<String> {
        CodexConfig::read()
            .map(|config| config.keys)
            .unwrap_or_default()
    }

    fn tokens(&self, events: &[Value]) -> TokenCounts {
        let Some(turn) = last_of_type(events, "turn.completed") else {
            return TokenCounts::default();
        };
        let usage = &turn["usage"];
        TokenCounts {
            input: usage["input_tokens"].count(),
            cached: usage["cached_input_tokens"].count(),
            output: usage["output_tokens"].count(),
        }
    }

    fn outcome(&self, events: &[Value]) -> AgentOutcome {
        if let Some(turn) = last_of_type(events, "turn.failed") {
            return AgentOutcome::Error(turn["error"]["message"].text().into());
        }
        // An `error` in a turn that completed was one that it got over, such as a lost connection.
        if last_of_type(events, "turn.completed").is_some()
            && let Some(message) = events.iter().rfind(|event| is_message(event))
        {
            return AgentOutcome::Reply(message["item"]["text"].text().into());
        }
        match last_of_type(events, "error") {
            Some(error) => AgentOutcome::Error(error["message"].text().into()),
            None => AgentOutcome::Unknown,
        }
    }
}

fn is_message(event: &Value) -> bool {
    event["type"] == "item.completed" && event["item"]["type"] == "agent_message"
}
