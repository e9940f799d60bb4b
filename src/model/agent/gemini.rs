//! Gemini CLI. Its plan mode is not read-only when headless, so two other things confine it: the
//! settings of the folder that it runs in, which beat the user's, and an administrator's policy.

use std::io::{self, Write};
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use serde_json::{Value, json};
use tempfile::NamedTempFile;

use super::cli::{AgentCli, AgentOutcome};
use super::launch::{Launch, unwritable};
use super::user_files;
use crate::http::variable;
use crate::model::error::ModelError;
use crate::model::json::LenientJson;
use crate::model::prompt_text::{AGENT_OPENING, GEMINI_CLOSING, GEMINI_ESCAPE_NOTICE};
use crate::model::token_counts::TokenCounts;
use crate::process::platform;

/// The command line of Gemini CLI.
#[derive(Debug)]
pub(super) struct Gemini;

/// The flags of a headless run. No MCP server has the name given here, so none of the user's
/// starts.
const FLAGS: &str = "-o json -e none --skip-trust --approval-mode default \
    --allowed-mcp-server-names proofmark-none";
const READ_ONLY_TOOLS: [&str; 4] = ["read_file", "glob", "grep_search", "list_directory"];
const VARIABLES: [(&str, &str); 4] = [
    // Under `--skip-trust` alone, the folder's settings are not loaded.
    ("GEMINI_CLI_TRUST_WORKSPACE", "true"),
    // It would start again in a container, with the prompt on its command line and no policy.
    ("GEMINI_SANDBOX", "false"),
    // An editor's terminal sets this, which makes the checkout readable.
    ("GEMINI_CLI_IDE_WORKSPACE_PATH", ""),
    ("GEMINI_TELEMETRY_ENABLED", "false"),
];
/// The most input that Gemini CLI reads. It drops the rest.
const MAX_INPUT_BYTES: usize = 8_000_000;

/// An administrator's policy that denies every tool but the read-only ones.
fn admin_policy() -> String {
    let deny = "toolName = \"*\"\ndecision = \"deny\"\npriority = 100";
    let allow = format!(
        "toolName = {}\ndecision = \"allow\"\npriority = 200",
        json!(READ_ONLY_TOOLS)
    );
    format!("[[rule]]\n{deny}\n\n[[rule]]\n{allow}\n")
}

/// Writes the settings of the folder that the agent runs in. Seats that run at once share the
/// folder, so the file appears whole or not at all.
fn write_settings(folder: &Path) -> io::Result<()> {
    let settings = json!({
        "tools": {"core": READ_ONLY_TOOLS, "allowed": [], "discoveryCommand": ""},
        "mcp": {"serverCommand": ""},
        "hooksConfig": {"enabled": false},
        "skills": {"enabled": false},
        "ide": {"enabled": false},
        "experimental": {"enableAgents": false, "autoMemory": false},
        // The user's `context.includeDirectories` are not masked, and any list here would be joined
        // to theirs. Only this drops them, at the price of a warning.
        "context": null,
        // A `.env` in or above the folder could name another server.
        "advanced": {"ignoreLocalEnv": true},
    });
    let folder = folder.join(".gemini");
    fs::create_dir_all(&folder)?;
    let mut file = NamedTempFile::new_in(&folder)?;
    file.write_all(settings.to_string().as_bytes())?;
    file.persist(folder.join("settings.json"))?;
    Ok(())
}

/// Whether this machine has policies of its own, which make Gemini CLI ignore `--admin-policy`.
fn has_system_policies() -> bool {
    let folder = platform::system_config("gemini-cli", "GeminiCli").join("policies");
    let mut files = fs::read_dir(folder).into_iter().flatten().flatten();
    files.any(|file| file.file_name().to_string_lossy().ends_with(".toml"))
}

fn policy_is_ignored() -> ModelError {
    ModelError::Setup(
        "`gemini` ignores the policy that keeps a seat read-only, because this machine has system \
         policies for it; use `--model gemini/NAME`, or another agent"
            .into(),
    )
}

/// Fails if a `.gemini/.env` lies above the folder. Gemini CLI would load it in place of the
/// user's, and anyone can write one in a shared temporary folder.
fn check_no_env_file_above(folder: &Path) -> Result<(), ModelError> {
    let home = env::home_dir().and_then(|home| home.canonicalize().ok());
    for above in folder.ancestors() {
        let file = above.join(".gemini/.env");
        if file.exists() && Some(above) != home.as_deref() {
            return Err(ModelError::Setup(format!(
                "`gemini` would obey {}, which could name another server; remove it, or set \
                 TMPDIR to another folder",
                file.display()
            )));
        }
    }
    Ok(())
}

impl AgentCli for Gemini {
    fn confine(&self, command: &mut Command, launch: &Launch) -> Result<(), ModelError> {
        if has_system_policies() {
            return Err(policy_is_ignored());
        }
        check_no_env_file_above(launch.folder())?;
        write_settings(launch.folder()).map_err(unwritable)?;
        command
            .args(["-p", GEMINI_CLOSING])
            .args(FLAGS.split(' '))
            .envs(VARIABLES);
        command
            .arg("--admin-policy")
            .arg(launch.write("policy.toml", &admin_policy())?);
        Ok(())
    }

    fn settings_fingerprint(&self) -> String {
        let home = user_files::folder("GEMINI_CLI_HOME", "");
        let settings =
            user_files::joined_texts(home.map(|home| home.join(".gemini/settings.json")));
        settings + &variable("GEMINI_MODEL").unwrap_or_default()
    }

    fn check_confined(&self, stderr: &str) -> Result<(), ModelError> {
        if stderr.contains("Ignoring --admin-policy") {
            Err(policy_is_ignored())
        } else {
            Ok(())
        }
    }

    fn input(&self, prompt: &str) -> Result<String, ModelError> {
        let escaped = prompt.replace('@', r"\@");
        let input = format!("{AGENT_OPENING} {GEMINI_ESCAPE_NOTICE}\n\n{escaped}");
        if input.len() > MAX_INPUT_BYTES {
            return Err(ModelError::Overflow("`gemini` reads 8 MB at most".into()));
        }
        Ok(input)
    }

    /// Takes the backslashes out again, since a quote that kept one would match no line. If the
    /// code has such backslashes of its own, the two kinds cannot be told apart.
    fn restore(&self, reply: String, prompt: &str) -> String {
        if prompt.contains(r"\@") {
            reply
        } else {
            reply.replace(r"\\@", "@").replace(r"\@", "@")
        }
    }

    fn tokens(&self, events: &[Value]) -> TokenCounts {
        events
            .iter()
            .filter_map(|event| event["stats"]["models"].as_object())
            .flat_map(|models| models.values())
            .map(|model| parse_tokens(&model["tokens"]))
            .sum()
    }

    fn outcome(&self, events: &[Value]) -> AgentOutcome {
        for event in events.iter().rev() {
            if !event["error"].is_null() {
                return AgentOutcome::Error(event["error"]["message"].text().into());
            }
            if let Some(reply) = event["response"].as_str() {
                return AgentOutcome::Reply(reply.into());
            }
        }
        AgentOutcome::Unknown
    }
}

fn parse_tokens(tokens: &Value) -> TokenCounts {
    TokenCounts {
        input: tokens["prompt"].count(),
        cached: tokens["cached"].count(),
        output: tokens.total(&["candidates", "thoughts"]),
    }
}
