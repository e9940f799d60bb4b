//! opencode. It merges `OPENCODE_PERMISSION` into the user's rules, but an agent's own rules beat
//! all others. So a seat runs as an agent of ours, beside the user's providers and logins.

use std::fs;
use std::process::{self, Command};

use serde_json::{Map, Value, json};

use super::cli::{AgentCli, AgentOutcome};
use super::events::{json_objects, last_of_type};
use super::launch::Launch;
use super::user_files;
use crate::http::variable;
use crate::model::error::ModelError;
use crate::model::json::LenientJson;
use crate::model::token_counts::TokenCounts;

/// The command line of opencode.
#[derive(Debug)]
pub(super) struct Opencode;

/// The variable whose configuration is applied after the user's files.
const INLINE_CONFIG: &str = "OPENCODE_CONFIG_CONTENT";

const VARIABLES: [(&str, &str); 5] = [
    ("OPENCODE_AUTO_SHARE", "0"),
    ("OPENCODE_DISABLE_AUTOUPDATE", "1"),
    ("OPENCODE_DISABLE_CLAUDE_CODE", "1"),
    ("OPENCODE_DISABLE_EXTERNAL_SKILLS", "1"),
    ("OPENCODE_DISABLE_PROJECT_CONFIG", "1"),
];

/// The user's configuration, as opencode merges it from its many files, variables and servers.
fn resolved_config(launch: &Launch) -> Result<Value, ModelError> {
    // Into a pipe, opencode may print only the first 64 kB.
    let mut command = launch.shell("opencode debug config > config.json");
    let run = launch.run(command.envs(VARIABLES), String::new())?;
    if !run.status.success() {
        let message = Opencode.error_message(&run.stderr);
        return Err(launch
            .request
            .program
            .error("could not show its configuration", &message));
    }
    let printed = fs::read_to_string(launch.scratch().join("config.json")).unwrap_or_default();
    json_objects(&printed).pop().ok_or_else(|| {
        ModelError::Setup("`opencode debug config` printed no JSON; run it by hand".into())
    })
}

/// The model of the user's default agent, or else the general one. With neither, opencode would
/// pick one itself, which may be a free model on its maker's servers.
fn configured_model(config: &Value) -> Result<&str, ModelError> {
    let agent = config["default_agent"].as_str().unwrap_or("build");
    for model in [&config["agent"][agent]["model"], &config["model"]] {
        if !model.text().is_empty() {
            return Ok(model.text());
        }
    }
    Err(ModelError::Setup(
        "`opencode` has no model set, and would choose where to send the code; name one, as in \
         `--model agent/opencode/PROVIDER/MODEL`"
            .into(),
    ))
}

/// What the user put in [`INLINE_CONFIG`]. It may name their server, so it is kept.
fn inline_config() -> Result<Value, ModelError> {
    let text = variable(INLINE_CONFIG).unwrap_or_else(|| "{}".into());
    match serde_json::from_str::<Map<String, Value>>(&text) {
        Ok(config) => Ok(config.into()),
        Err(error) => Err(ModelError::Setup(format!(
            "{INLINE_CONFIG} is not a plain JSON object (line {}); correct it, or move it to the \
             file that OPENCODE_CONFIG names",
            error.line()
        ))),
    }
}

/// Adds `changes` to `config`, object by object.
fn merge(config: &mut Value, changes: Value) {
    match (config, changes) {
        (Value::Object(fields), Value::Object(changes)) => {
            for (name, change) in changes {
                merge(fields.entry(name).or_insert(Value::Null), change);
            }
        }
        (config, changes) => *config = changes,
    }
}

/// Fails if the folder is inside a repository, since opencode would let the seat read all of that.
fn check_outside_repositories(launch: &Launch) -> Result<(), ModelError> {
    match launch
        .folder()
        .ancestors()
        .find(|above| above.join(".git").exists())
    {
        Some(repository) => Err(ModelError::Setup(format!(
            "`opencode` could read all of {}, since the temporary folder is in that repository; \
             set TMPDIR to a folder outside it",
            repository.display()
        ))),
        None => Ok(()),
    }
}

/// The configuration under which only a read-only agent of this name runs, on this model alone.
fn confinement(agent: &str, model: &str) -> Value {
    let permission = json!({"*": "deny", "read": "allow", "grep": "allow", "glob": "allow"});
    json!({
        "agent": {
            agent: {"mode": "primary", "permission": permission},
            // These two would send the conversation to models of their own.
            "compaction": {"model": model},
            "title": {"disable": true},
        },
        "default_agent": agent,
        "model": model,
        "small_model": model,
        "share": "disabled",
        // Reading a file starts its language server, and many of those run the project's code.
        "lsp": false,
        "formatter": false,
    })
}

impl AgentCli for Opencode {
    fn confine(&self, command: &mut Command, launch: &Launch) -> Result<(), ModelError> {
        check_outside_repositories(launch)?;
        let mut config = inline_config()?;
        let resolved = resolved_config(launch)?;
        let model = match launch.request.model {
            Some(model) => model,
            None => configured_model(&resolved)?,
        };

        // An agent of the same name in any configuration would be merged into ours.
        let agent = format!("proofmark-seat-{}", process::id());
        merge(&mut config, confinement(&agent, model));
        if let Some(servers) = resolved["mcp"].as_object() {
            for server in servers.keys() {
                merge(&mut config, json!({"mcp": {server: {"enabled": false}}}));
            }
        }

        command.args([
            "run",
            "--format",
            "json",
            "--title",
            "Proofmark",
            "--agent",
            &agent,
        ]);
        command
            .envs(VARIABLES)
            .env(INLINE_CONFIG, config.to_string());
        if launch.request.model.is_none() {
            command.arg(format!("--model={model}"));
        }
        Ok(())
    }

    fn settings_fingerprint(&self) -> String {
        let folder = user_files::folder("XDG_CONFIG_HOME", ".config").unwrap_or_default();
        let own =
            ["opencode.json", "opencode.jsonc"].map(|name| folder.join("opencode").join(name));
        let named = variable("OPENCODE_CONFIG").map(Into::into);
        user_files::joined_texts(own.into_iter().chain(named))
            + &variable(INLINE_CONFIG).unwrap_or_default()
    }

    fn tokens(&self, events: &[Value]) -> TokenCounts {
        let steps = events.iter().filter(|event| event["type"] == "step_finish");
        steps
            .map(|step| parse_tokens(&step["part"]["tokens"]))
            .sum()
    }

    fn outcome(&self, events: &[Value]) -> AgentOutcome {
        // Earlier steps hold what it said between look-ups.
        let last_step = events
            .rsplit(|event| event["type"] == "step_start")
            .next()
            .unwrap_or_default();
        if let Some(error) = last_of_type(last_step, "error").map(|event| &event["error"]) {
            let message = error["data"]["message"].text();
            return AgentOutcome::Error(format!("{} {message}", error["name"].text()));
        }
        let texts = last_step.iter().filter(|event| event["type"] == "text");
        let text: String = texts.map(|event| event["part"]["text"].text()).collect();
        match last_of_type(last_step, "step_finish").map(|event| event["part"]["reason"].text()) {
            Some("length") => AgentOutcome::Failed(ModelError::CutOff),
            Some(reason @ "content-filter") => {
                AgentOutcome::Failed(ModelError::Refused(reason.into()))
            }
            Some("tool-calls") => AgentOutcome::Unknown,
            _ if text.is_empty() => AgentOutcome::Unknown,
            _ => AgentOutcome::Reply(text),
        }
    }
}

/// Reads a step's counts, in which the input leaves out the cache and the output the reasoning.
fn parse_tokens(tokens: &Value) -> TokenCounts {
    let through_cache = tokens["cache"].total(&["read", "write"]);
    TokenCounts {
        input: through_cache.saturating_add(tokens["input"].count()),
        cached: tokens["cache"]["read"].count(),
        output: tokens.total(&["output", "reasoning"]),
    }
}
