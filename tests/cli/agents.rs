//! Coding agents as seats. Only stand-in scripts are on the PATH, so a real one cannot be run.

use std::ffi::OsString;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use serde_json::{Value, json};

use crate::model::{one_seat, valid};
use crate::support::{AVERAGE, DIVISION, Run, Sandbox, finding, reply, token};

const AGENTS: [&str; 4] = ["claude", "codex", "gemini", "opencode"];

pub struct Bench(pub Sandbox);

impl Bench {
    fn new() -> Self {
        let sandbox = Sandbox::with_average();
        for folder in ["agents", "tools", "log"] {
            fs::create_dir(sandbox.outside(folder)).unwrap();
        }
        for tool in ["git", "sh", "cat", "env"] {
            let path = env::var_os("PATH").unwrap();
            let real = env::split_paths(&path)
                .map(|it| it.join(tool))
                .find(|it| it.is_file());
            symlink(real.unwrap(), sandbox.outside("tools").join(tool)).unwrap();
        }
        Self(sandbox)
    }

    /// With a stand-in that logs how it was run, prints `output`, and then runs `last`. It answers
    /// the questions that come before a seat without logging them.
    pub fn with(agent: &str, output: &str, last: &str) -> Self {
        let bench = Self::new();
        let (log, program) = (
            bench.0.outside("log"),
            bench.0.outside("agents").join(agent),
        );
        fs::write(log.join("output"), output).unwrap();
        fs::write(log.join("config"), r#"{"model": "maker/usual"}"#).unwrap();
        let script = format!(
            "#!/bin/sh\nlog='{}'\n\
             case $1 in debug) exec cat $log/config;; sandbox) exec cat $log/trial >&2; esac\n\
             echo \"$@\" > $log/arguments; env > $log/variables\n\
             pwd > $log/folder; cat > $log/input\n\
             for word; do case $word in *.toml) cat $word > $log/policy;;\n\
             *.json) cat $word > $log/settings; esac; done\n\
             cat $log/output; {last}\n",
            log.display()
        );
        // Written by a child: a file that this process had open could be busy when it is run.
        let mut write = bench.0.command("sh");
        Run::of(
            write
                .args(["-c", r#"printf %s "$1" > "$0""#])
                .arg(&program)
                .arg(script),
        )
        .exits(0);
        fs::set_permissions(program, fs::Permissions::from_mode(0o755)).unwrap();
        bench
    }

    pub fn review(&self, agent: &str) -> Run {
        Run::of(&mut self.command(agent))
    }

    pub fn command(&self, agent: &str) -> Command {
        let mut command = one_seat(&self.0, &["--model", &format!("agent/{agent}")]);
        command.envs(["GH_TOKEN", "GITHUB_TOKEN", "CI_JOB_TOKEN"].map(|name| (name, token())));
        command
            .env("GIT_DIR", self.0.repo.join(".git"))
            .env("PWD", &self.0.repo);
        command
            .env("PATH", self.path())
            .env("CODEX_API_KEY", "its-own");
        command
    }

    /// A PATH with the stand-in, and no real agent.
    pub fn path(&self) -> OsString {
        env::join_paths(["agents", "tools"].map(|it| self.0.outside(it))).unwrap()
    }

    pub fn logged(&self, what: &str) -> String {
        fs::read_to_string(self.0.outside("log").join(what)).unwrap()
    }
}

fn lines(events: &[Value]) -> String {
    events.iter().map(|event| format!("{event}\n")).collect()
}

/// Output that ends in `text`, at a cost of 100 tokens in, 60 of them cached, and 7 out.
pub fn answering(agent: &str, text: &str) -> String {
    let said =
        |text| json!({"type": "item.completed", "item": {"type": "agent_message", "text": text}});
    let step = |text: &str, tokens| {
        lines(&[
            json!({"type": "step_start"}),
            json!({"type": "text", "part": {"text": text}}),
            json!({"type": "step_finish", "part": {"reason": "stop", "tokens": tokens}}),
        ])
    };
    let output = match agent {
        "claude" => lines(&[
            json!({"type": "system", "subtype": "init"}),
            json!({"type": "result", "subtype": "success", "is_error": false, "result": text, "usage":
                {"input_tokens": 40, "cache_read_input_tokens": 60, "output_tokens": 7}}),
        ]),
        "codex" => lines(&[
            said("I will look."),
            json!({"type": "error", "message": "Reconnecting... 1/5"}),
            said(text),
            json!({"type": "turn.completed", "usage":
                {"input_tokens": 100, "cached_input_tokens": 60, "output_tokens": 7}}),
        ]),
        "gemini" => {
            let models = json!({"a": {"tokens": {"prompt": 90, "cached": 60, "candidates": 4}},
                "b": {"tokens": {"prompt": 10, "thoughts": 3}}});
            format!(
                "{:#}",
                json!({"response": text, "stats": {"models": models}})
            )
        }
        _ => {
            step(
                &reply(&[], &[]),
                json!({"input": 30, "output": 4, "cache": {"write": 10}}),
            ) + &step(text, json!({"reasoning": 3, "cache": {"read": 60}}))
        }
    };
    format!("A notice.\n{output}")
}

fn failing(agent: &str, message: &str) -> String {
    lines(&[match agent {
        "claude" => {
            json!({"type": "result", "subtype": "success", "is_error": true, "result": message})
        }
        "codex" => json!({"type": "turn.failed", "error": {"message": message}}),
        "gemini" => json!({"error": {"message": message}}),
        _ => json!({"type": "error", "error": {"name": "APIError", "data": {"message": message}}}),
    }])
}

#[test]
fn each_agent_runs_read_only_away_from_the_checkout() {
    for (agent, log, confinement) in [
        (
            "claude",
            "arguments",
            "--tools Read,Grep,Glob --permission-mode dontAsk --setting-sources= ",
        ),
        (
            "codex",
            "arguments",
            r#"-c default_permissions="proofmark-read-only" "#,
        ),
        ("gemini", "policy", "toolName = \"*\"\ndecision = \"deny\""),
        ("opencode", "variables", r#""permission":{"*":"deny","#),
    ] {
        let bench = Bench::with(agent, &answering(agent, &valid()), "");
        let run = bench.review(&format!("{agent}/maker/large")).exits(1);
        assert_eq!(run.places(), ["stats.py:2"]);
        let usage = &run.json()["usage"];
        let counts = ["input_tokens", "cached_tokens", "output_tokens"].map(|it| &usage[it]);
        assert_eq!(counts, [100, 60, 7], "{agent}");

        assert!(bench.logged(log).contains(confinement), "{agent}");
        assert!(
            bench
                .logged("arguments")
                .ends_with(" --model=maker/large\n")
        );
        assert!(bench.logged("input").contains(DIVISION));
        let (folder, variables) = (bench.logged("folder"), bench.logged("variables"));
        assert!(!Path::new(folder.trim()).starts_with(&bench.0.repo));
        assert!(
            !variables.contains(&token()) && !variables.contains(bench.0.repo.to_str().unwrap())
        );
        assert!(variables.contains("CODEX_API_KEY=its-own"));
    }
}

#[test]
fn an_at_sign_in_the_code_names_no_file() {
    let review = |agent, quote| {
        let text = reply(&["stats.py"], &[finding("stats.py", quote, "high")]);
        let bench = Bench::with(agent, &answering(agent, &text), "");
        bench
            .0
            .commit(&[("stats.py", &format!("@functools.cache\n{AVERAGE}"))]);
        assert_eq!(bench.review(agent).exits(1).places(), ["stats.py:1"]);
        bench.logged("input")
    };
    let message: Value = serde_json::from_str(&review("claude", "@functools.cache")).unwrap();
    assert_eq!(message["client_composed"], true);
    let input = review("gemini", r"\@functools.cache");
    assert!(input.contains(r"\@functools") && !input.replace(r"\@", "").contains('@'));
}

#[test]
fn an_agents_error_is_told_by_its_kind() {
    for agent in AGENTS {
        for (message, cause) in [
            (
                "You've hit your limit, which resets at 3pm",
                "usage limit is reached",
            ),
            ("Invalid API key. Please run /login", "is not logged in"),
            ("The sky fell.", "The sky fell.); update it"),
        ] {
            let run = Bench::with(agent, &failing(agent, message), "")
                .review(agent)
                .exits(3);
            assert!(run.says("unverified", cause), "{run:?}");
        }
    }
}

#[test]
fn an_agent_that_ends_badly_has_not_reviewed() {
    let clean = answering("codex", &reply(&["stats.py"], &[]));
    let no_login = format!(
        "echo '{}' >&2; exit 41",
        failing("gemini", "Set an Auth method.")
    );
    for (agent, output, last, cause) in [
        ("codex", &*clean, "exit 9", "exit status: 9"),
        ("claude", "", "", "no usable reply"),
        (
            "claude",
            "",
            "echo 'error: unknown option\nSee the help.' >&2; exit 1",
            "unknown option",
        ),
        (
            "gemini",
            "",
            &no_login,
            "is not logged in (Set an Auth method.)",
        ),
    ] {
        let run = Bench::with(agent, output, last).review(agent).exits(3);
        assert!(run.says("unverified", cause), "{run:?}");
    }
}

#[test]
fn a_missing_or_unknown_agent_is_named() {
    let bench = Bench::new();
    assert!(
        bench
            .review("codex")
            .exits(3)
            .says("unverified", "`codex` is not on the PATH")
    );
    bench
        .review("nobody")
        .assert_refused(&["agent/nobody", "agent/opencode"]);
}
