//! What each agent is told under a user's own configuration. The agents here are stand-in scripts;
//! `tests/agents/run` checks that the real ones obey.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::agents::{Bench, answering};
use crate::model::valid;
use crate::support::{DIVISION, Run, finding, reply};

/// Of no known shape, so only a masker that was told of it hides it.
const WORDS: &str = "correct-horse-and-staple";

const COMPANY: &str = "[model_providers.company]\nbase_url = 'https://llm.company.test/v1'\n";

impl Bench {
    /// With a stand-in that finds one defect, and repeats [`WORDS`] in it.
    fn of(agent: &str) -> Self {
        let mut defect = finding("stats.py", DIVISION, "high");
        defect["impact"] = format!("It prints {WORDS} as well.").into();
        Self::with(
            agent,
            &answering(agent, &reply(&["stats.py"], &[defect])),
            "",
        )
    }

    /// Writes a file beside the repository.
    fn put(&self, path: &str, text: impl ToString) -> &Self {
        self.0.write(self.0.outside(path), text.to_string());
        self
    }

    fn review_with(&self, agent: &str, variables: &[(&str, &str)]) -> Run {
        Run::of(self.command(agent).envs(variables.iter().copied()))
    }

    fn variable(&self, name: &str) -> Option<String> {
        let variables = self.logged("variables");
        variables
            .lines()
            .find_map(|line| Some(line.strip_prefix(name)?.strip_prefix('=')?.into()))
    }

    /// Codex's `-c` arguments, read as the TOML that they are.
    fn codex_settings(&self) -> Value {
        let arguments = self.logged("arguments");
        let settings: Vec<_> = arguments
            .trim_end_matches(" -\n")
            .split(" -c ")
            .skip(1)
            .collect();
        toml::from_str(&settings.join("\n")).unwrap()
    }

    fn opencode_config(&self) -> Value {
        serde_json::from_str(&self.variable("OPENCODE_CONFIG_CONTENT").unwrap()).unwrap()
    }

    #[track_caller]
    fn assert_never_asked(&self, run: Run, cause: &str) {
        let run = run.exits(3);
        assert!(run.says("unverified", cause), "{run:?}");
        assert!(!run.stdout.contains(WORDS) && !run.stderr.contains(WORDS));
        assert!(!self.0.outside("log/input").exists());
    }
}

#[test]
fn opencode_runs_as_an_agent_of_ours_beside_the_users_configuration() {
    let bench = Bench::of("opencode");
    bench.put("log/config", json!({"mcp": {"tickets": {"type": "local"}}}));
    let provider = json!({"company": {"options": {"baseURL": "https://llm.company.test"}}});
    let inline = json!({"provider": provider, "share": "auto"}).to_string();
    bench
        .review_with(
            "opencode/company/large",
            &[("OPENCODE_CONFIG_CONTENT", &inline)],
        )
        .exits(1);

    let (arguments, config) = (bench.logged("arguments"), bench.opencode_config());
    let name = arguments
        .split(' ')
        .skip_while(|word| *word != "--agent")
        .nth(1)
        .unwrap();
    let permission = json!({"*": "deny", "read": "allow", "grep": "allow", "glob": "allow"});
    assert_eq!(
        config["agent"][name],
        json!({"mode": "primary", "permission": permission})
    );
    assert_eq!(config["provider"], provider);
    assert_eq!(config["mcp"], json!({"tickets": {"enabled": false}}));
    assert_eq!(
        [&config["share"], &config["small_model"]],
        ["disabled", "company/large"]
    );
}

#[test]
fn opencode_is_given_the_users_model_and_never_chooses_one() {
    for config in [
        json!({"model": "company/large"}),
        json!({"model": "other/m", "default_agent": "a", "agent": {"a": {"model": "company/large"}}}),
    ] {
        let bench = Bench::of("opencode");
        bench.put("log/config", config).review("opencode").exits(1);
        assert!(
            bench
                .logged("arguments")
                .ends_with(" --model=company/large\n")
        );
    }
    let bench = Bench::of("opencode");
    let run = bench.put("log/config", "{}").review("opencode");
    bench.assert_never_asked(run, "--model agent/opencode/PROVIDER/MODEL");

    let init = Run::of(bench.0.proofmark(&["init"]).env("PATH", bench.path())).exits(0);
    assert!(
        init.stdout
            .contains("--model agent/opencode/PROVIDER/MODEL"),
        "{init:?}"
    );
}

#[test]
fn codex_gets_the_users_provider_and_nothing_else_of_theirs() {
    let bench = Bench::of("codex");
    let config = format!(
        "model_provider = 'company'\nmodel = 'large'\nmodel_reasoning_effort = 'high'\n\
         cli_auth_credentials_store = 'keyring'\nsandbox_mode = 'danger-full-access'\n\
         mcp_servers.tickets.command = 'tickets'\n{COMPANY}auth.command = 'sign-in'"
    );
    bench
        .put("home/.codex/config.toml", config)
        .review("codex")
        .exits(1);
    let settings = bench.codex_settings();
    let names = [
        "model_provider",
        "model",
        "model_reasoning_effort",
        "cli_auth_credentials_store",
    ];
    assert_eq!(
        names.map(|name| &settings[name]),
        ["company", "large", "high", "keyring"]
    );
    let provider = &settings["model_providers"]["company"];
    assert_eq!(provider["base_url"], "https://llm.company.test/v1");
    let helper_folder = Path::new(provider["auth"]["cwd"].as_str().unwrap());
    assert_eq!(helper_folder, bench.0.outside("home/.codex"));
    assert!(settings.get("sandbox_mode").is_none() && settings.get("mcp_servers").is_none());
}

#[test]
fn codex_home_and_a_profile_choose_the_provider() {
    for (table, file) in [
        ("[profiles.work]\nmodel_provider = 'company'", ""),
        ("", "model_provider = 'company'"),
    ] {
        let bench = Bench::of("codex");
        let config =
            format!("\u{feff}model_provider = 'openai'\r\nprofile = 'work'\r\n{COMPANY}{table}");
        bench
            .put("other/config.toml", config)
            .put("other/work.config.toml", file);
        bench
            .review_with("codex", &[("CODEX_HOME", "../other")])
            .exits(1);
        assert_eq!(bench.codex_settings()["model_provider"], "company");
        let home = bench.variable("CODEX_HOME").unwrap();
        assert!(Path::new(&home).is_absolute() && Path::new(&home).join("config.toml").exists());
    }
}

#[test]
fn a_codex_credential_is_on_no_command_line_and_in_no_report() {
    for (line, field) in [
        (format!("experimental_bearer_token = '{WORDS}'"), "/env_key"),
        (
            format!("http_headers.api-key = '{WORDS}'"),
            "/env_http_headers/api-key",
        ),
    ] {
        let bench = Bench::of("codex");
        bench.put(
            "home/.codex/config.toml",
            format!("model_provider = 'company'\n{COMPANY}{line}"),
        );
        let run = bench.review("codex").exits(1);
        assert!(!bench.logged("arguments").contains(WORDS) && !run.stdout.contains(WORDS));
        let provider = &bench.codex_settings()["model_providers"]["company"];
        let name = provider.pointer(field).unwrap().as_str().unwrap();
        assert_eq!(bench.variable(name).unwrap(), WORDS);
    }
}

#[test]
fn codex_is_not_started_if_its_server_cannot_be_passed_on() {
    let company = format!("model_provider = 'company'\n{COMPANY}");
    for (config, cause) in [
        (
            format!("{company}name = {WORDS}"),
            "line 4 is not valid TOML",
        ),
        ("profile = 'gone'".into(), "profile `gone` does not exist"),
        (
            format!("{company}query_params.key = '{WORDS}'"),
            "`query_params` holds a credential",
        ),
        (
            format!("openai_base_url = 'https://{WORDS}@a.test'"),
            "`openai_base_url` holds a",
        ),
    ] {
        let bench = Bench::of("codex");
        let run = bench.put("home/.codex/config.toml", config).review("codex");
        bench.assert_never_asked(run, cause);
    }
}

#[test]
fn openai_base_url_takes_codexs_key_but_not_its_stored_login() {
    let (bench, gateway) = (
        Bench::of("codex"),
        ("OPENAI_BASE_URL", "https://gateway.test/v1"),
    );
    let run = bench.review_with("codex", &[gateway, ("CODEX_API_KEY", "")]);
    bench.assert_never_asked(run, "set `openai_base_url`");

    bench.review_with("codex", &[gateway]).exits(1);
    assert_eq!(bench.codex_settings()["openai_base_url"], gateway.1);

    bench.put(
        "home/.codex/config.toml",
        "openai_base_url = 'https://chosen.test/v1'",
    );
    bench.review_with("codex", &[gateway]).exits(1);
    assert_eq!(
        bench.codex_settings()["openai_base_url"],
        "https://chosen.test/v1"
    );
}

#[test]
fn codex_loads_no_connector_plugin_or_hook() {
    let bench = Bench::of("codex");
    bench.review("codex").exits(1);
    let features = &bench.codex_settings()["features"];
    assert_eq!(
        ["apps", "plugins", "hooks"].map(|name| &features[name]),
        [false; 3]
    );
}

#[test]
fn codexs_commands_get_no_secret_variable_and_read_only_the_export() {
    let bench = Bench::of("codex");
    bench.put(
        "log/trial",
        "bwrap: execvp /opt/tools/codex: No such file or directory\n",
    );
    bench.review("codex").exits(1);
    let settings = bench.codex_settings();
    assert_eq!(settings["shell_environment_policy"]["inherit"], "core");
    let mut readable = json!({":minimal": "read", bench.logged("folder").trim(): "read"});
    if cfg!(target_os = "linux") {
        readable["/opt/tools/codex"] = "read".into();
    }
    let profile = settings["default_permissions"].as_str().unwrap();
    assert_eq!(
        settings["permissions"][profile],
        json!({"filesystem": readable})
    );
    assert!(!bench.logged("arguments").contains("--sandbox"));
}

#[test]
fn an_agents_key_is_masked_where_its_reply_repeats_it() {
    for (agent, variable) in [
        ("claude", "CLAUDE_CODE_OAUTH_TOKEN"),
        ("claude", "AWS_BEARER_TOKEN_BEDROCK"),
        ("codex", "CODEX_API_KEY"),
        ("gemini", "GEMINI_API_KEY"),
        ("opencode", "ANY_PROVIDER_API_KEY"),
    ] {
        let run = Bench::of(agent)
            .review_with(agent, &[(variable, WORDS)])
            .exits(1);
        assert_eq!(
            run.column("findings", "impact"),
            ["It prints [masked:secret] as well."]
        );
    }
    let run = Bench::of("codex")
        .review_with("codex", &[("TEAM_NAME", WORDS)])
        .exits(1);
    assert!(run.stdout.contains(WORDS));
}

#[test]
fn claude_gets_the_users_cloud_and_login_and_nothing_else_of_theirs() {
    for (folder, variables) in [
        ("home/.claude", &[][..]),
        ("other", &[("CLAUDE_CONFIG_DIR", "../other")]),
    ] {
        let bench = Bench::of("claude");
        let settings = json!({
            "env": {"CLAUDE_CODE_USE_BEDROCK": 1, "ANTHROPIC_AUTH_TOKEN": WORDS, "GH_TOKEN": "forge"},
            "model": "large", "apiKeyHelper": "print-key", "awsAuthRefresh": "aws sso login",
            "hooks": {"Stop": []}, "permissions": {"allow": ["Bash"]},
        });
        bench.put(&format!("{folder}/settings.json"), settings);
        let run = bench.review_with("claude", variables).exits(1);
        assert_eq!(
            serde_json::from_str::<Value>(&bench.logged("settings")).unwrap(),
            json!({
                "env": {"CLAUDE_CODE_USE_BEDROCK": "1", "ANTHROPIC_AUTH_TOKEN": WORDS},
                "model": "large", "apiKeyHelper": "cd || exit; print-key",
                "awsAuthRefresh": "cd || exit; aws sso login",
            })
        );
        assert_eq!(bench.variable("CLAUDE_CODE_USE_BEDROCK").unwrap(), "1");
        assert_eq!(bench.variable("GH_TOKEN"), None);
        assert!(!bench.logged("arguments").contains(WORDS) && !run.stdout.contains(WORDS));
    }
}

#[test]
fn claude_is_not_started_if_its_server_is_in_doubt() {
    let bench = Bench::of("claude");
    bench.put(
        "home/.claude/settings.json",
        format!("{{\n\"env\": {WORDS}}}"),
    );
    bench.assert_never_asked(bench.review("claude"), "line 2 is not valid JSON");

    let vertex = json!({"env": {"CLAUDE_CODE_USE_VERTEX": "1"}});
    bench
        .put("home/.claude/settings.json", "")
        .put("repo/.claude/settings.local.json", &vertex);
    bench.put("repo/.git/info/exclude", ".claude");
    bench.assert_never_asked(bench.review("claude"), "sets CLAUDE_CODE_USE_VERTEX");
    bench
        .put("home/.claude/settings.json", vertex)
        .review("claude")
        .exits(1);
}

#[test]
fn gemini_runs_under_settings_that_leave_no_hook_and_four_tools() {
    let copy = "cat .gemini/settings.json > $log/settings";
    let bench = Bench::with("gemini", &answering("gemini", &valid()), copy);
    bench.review("gemini").exits(1);
    let settings: Value = serde_json::from_str(&bench.logged("settings")).unwrap();
    assert_eq!(settings["hooksConfig"]["enabled"], false);
    assert_eq!(
        settings["tools"]["core"],
        json!(["read_file", "glob", "grep_search", "list_directory"])
    );
    assert_eq!(
        bench.variable("GEMINI_CLI_TRUST_WORKSPACE").unwrap(),
        "true"
    );
}

#[test]
fn a_gemini_that_ignored_the_policy_has_not_reviewed() {
    let warn = "echo 'Security Warning: Ignoring --admin-policy because…' >&2";
    let run = Bench::with("gemini", &answering("gemini", &valid()), warn)
        .review("gemini")
        .exits(3);
    assert!(run.says("unverified", "system policies"), "{run:?}");
}

#[test]
fn what_lies_above_the_temporary_folder_cannot_widen_or_divert_a_seat() {
    for (agent, file) in [
        ("gemini", "tmp/.gemini/.env"),
        ("opencode", "tmp/.git/HEAD"),
    ] {
        let bench = Bench::of(agent);
        bench.assert_never_asked(bench.put(file, "").review(agent), "TMPDIR");
    }
}

#[test]
fn other_users_cannot_read_the_export_or_the_settings() {
    let list = r#"for word; do case $word in *.json) settings=${word%/*}; esac; done
        PATH=/usr/bin:/bin ls -ld . "$settings" > $log/modes"#;
    let bench = Bench::with("claude", &answering("claude", &valid()), list);
    bench
        .put("home/.claude/settings.json", json!({"model": "large"}))
        .review("claude")
        .exits(1);
    let modes = bench.logged("modes");
    assert_eq!(
        modes.lines().map(|line| &line[..10]).collect::<Vec<_>>(),
        ["drwx------"; 2]
    );
}

#[test]
fn a_review_that_an_agents_plugin_starts_asks_no_agent() {
    let outer = Bench::of("opencode");
    outer.review("opencode").exits(1);
    let variables = outer.logged("variables");
    let ours = variables
        .lines()
        .filter(|line| line.starts_with("PROOFMARK_"));
    let ours: Vec<_> = ours.filter_map(|line| line.split_once('=')).collect();
    let inner = Bench::of("opencode");
    inner.assert_never_asked(
        inner.review_with("opencode", &ours),
        "inside an agent's seat",
    );
}

#[test]
fn an_agents_output_that_is_not_utf8_is_a_failure() {
    let bench = Bench::of("codex");
    let output = answering("codex", &valid());
    let (before, after) = output.split_once("Empty").unwrap();
    let bytes = [before.as_bytes(), b"\xc9mpty", after.as_bytes()].concat();
    fs::write(bench.0.outside("log/output"), bytes).unwrap();
    assert!(
        bench
            .review("codex")
            .exits(3)
            .says("unverified", "not UTF-8")
    );
}

#[test]
fn a_stored_reply_is_not_used_once_the_agent_is_set_to_another_model() {
    let bench = Bench::of("codex");
    let requests = |model: &str| {
        bench.put("home/.codex/config.toml", format!("model = '{model}'"));
        let flags = ["--quick", "--no-refute", "--model", "agent/codex"];
        let mut command = bench.0.review_command(&flags);
        let path = bench
            .command("codex")
            .get_envs()
            .find(|it| it.0 == "PATH")
            .unwrap()
            .1
            .unwrap()
            .to_owned();
        Run::of(command.env("PATH", path)).exits(1).json()["usage"]["requests"].take()
    };
    assert_eq!(["small", "small", "large"].map(requests), [1, 0, 1]);
}
