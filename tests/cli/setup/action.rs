//! The action's script, given what `action.yml` gives it, against a loopback GitHub.

use std::collections::BTreeMap;
use std::fs;

use serde_json::{Value, json};

use super::{path_with, stand_in};
use crate::support::{Response, Run, SWALLOWED, Sandbox, Server, reply};

const ACTION: &str = include_str!("../../../action.yml");
const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/action/run.sh");
const TOOLS: [&str; 10] = [
    "bash", "bwrap", "cat", "curl", "dirname", "find", "git", "jq", "mktemp", "sort",
];

/// A checkout of `main`, whose pull request 7 adds a swallowed error.
struct Job {
    sandbox: Sandbox,
    github: Server,
    model: Server,
    pull: Value,
}

/// The last step that ran, and the outputs of all.
struct Ended {
    run: Run,
    outputs: BTreeMap<String, String>,
}

impl Job {
    fn new() -> Self {
        Self::with_branch_in("o/r")
    }

    fn with_branch_in(repository: &str) -> Self {
        let sandbox = Sandbox::on_feature(&[]);
        let head = sandbox.commit(&[("store.py", SWALLOWED)]);
        sandbox.git(&["init", "-q", "--bare", "../o/r"]);
        sandbox.git(&[
            "remote",
            "add",
            "origin",
            sandbox.outside("o/r").to_str().unwrap(),
        ]);
        sandbox.git(&["push", "-q", "origin", "main", "feature:refs/pull/7/head"]);
        sandbox.git(&["checkout", "-q", "main"]);
        let pull = json!({"number": 7, "title": "$(exit 9)", "user": {"type": "User"}, "labels": [],
            "head": {"sha": head, "ref": "feature", "repo": {"full_name": repository}}, "base": {"ref": "main"}});
        let served = pull.clone();
        let github = Server::answering(move |request| {
            let body = match request.path.split('?').next().unwrap() {
                "/v1/repos/o/r/pulls/7" => served.clone(),
                "/v1/user" => return Response::json(403, &json!({})),
                "/v1/repos/o/r/collaborators/owner/permission" => json!({"permission": "admin"}),
                "/v1/repos/o/r/collaborators/reader/permission" => json!({"permission": "read"}),
                path if path.contains("/stranger/") => return Response::json(404, &json!({})),
                path if path.contains("/hidden/") => return Response::json(403, &json!({})),
                _ if request.body.is_null() => json!([]),
                _ if request.header("authorization") == Some("Bearer read-only") => {
                    return Response::json(403, &json!({"message": "Resource not accessible"}));
                }
                _ => json!({"html_url": "https://example.invalid/review"}),
            };
            Response::json(200, &body)
        });
        let model = Server::scripted(vec![Response::chat(&reply(&["store.py"], &[]), "stop")]);
        Self {
            sandbox,
            github,
            model,
            pull,
        }
    }

    fn on_push(&self, inputs: &[(&str, &str)]) -> Ended {
        self.run("pull_request", &json!({"pull_request": self.pull}), inputs)
    }

    fn on_comment(&self, login: &str, body: &str) -> Ended {
        let event = json!({"action": "created", "issue": {"number": 7, "pull_request": {}},
            "comment": {"body": body, "user": {"login": login}}});
        self.run("issue_comment", &event, &self.with_model())
    }

    fn with_model(&self) -> [(&str, &str); 2] {
        [("model", "openai-chat/m"), ("base-url", &self.model.url)]
    }

    fn posts(&self) -> usize {
        self.github
            .requests()
            .iter()
            .filter(|it| !it.body.is_null())
            .count()
    }

    fn run(&self, name: &str, event: &Value, inputs: &[(&str, &str)]) -> Ended {
        fs::write(self.sandbox.outside("event"), event.to_string()).unwrap();
        fs::write(self.sandbox.outside("outputs"), "").unwrap();
        let inputs = [inputs, &[("binary", "proofmark"), ("token", "read-write")]].concat();
        let mut ended = self.step("plan", name, &inputs, &BTreeMap::new());
        if ended.outputs.contains_key("cache-key") {
            ended = self.step("install", name, &inputs, &ended.outputs);
        }
        if ended.run.code == Some(0) && ended.outputs.contains_key("mode") {
            ended = self.step("review", name, &inputs, &ended.outputs);
        }
        ended
    }

    fn step(
        &self,
        step: &str,
        event: &str,
        inputs: &[(&str, &str)],
        planned: &BTreeMap<String, String>,
    ) -> Ended {
        let sandbox = &self.sandbox;
        let mut command = sandbox.command("bash");
        command
            .args([SCRIPT, step])
            .env("PATH", path_with(sandbox, &TOOLS))
            .envs([
                ("GITHUB_ACTIONS", "true"),
                (
                    "GITHUB_ACTOR",
                    self.pull["user"]["login"].as_str().unwrap_or("someone"),
                ),
                ("GITHUB_API_URL", &self.github.url),
                ("GITHUB_EVENT_NAME", event),
                ("GITHUB_REPOSITORY", "o/r"),
                ("GITHUB_SERVER_URL", self.github.url.trim_end_matches("/v1")),
                ("RUNNER_ARCH", "X64"),
                ("RUNNER_OS", "Linux"),
            ]);
        for (variable, name) in [
            ("GITHUB_EVENT_PATH", "event"),
            ("GITHUB_OUTPUT", "outputs"),
            ("GITHUB_STEP_SUMMARY", "summary"),
            ("RUNNER_TEMP", "tmp"),
        ] {
            command.env(variable, sandbox.outside(name));
        }
        let (_, rest) = ACTION.split_once(&format!("run.sh\" {step}\n")).unwrap();
        for line in rest
            .lines()
            .skip(1)
            .take_while(|line| line.starts_with("        "))
        {
            let (variable, source) = line.trim_matches([' ', '}']).split_once(": ${{ ").unwrap();
            let value = match source.strip_prefix("inputs.") {
                Some(name) => inputs
                    .iter()
                    .find(|it| it.0 == name)
                    .map_or(default(name), |it| it.1),
                None => &planned[source.strip_prefix("steps.plan.outputs.").unwrap()],
            };
            command.env(variable, value);
        }
        let run = Run::of(&mut command);
        let outputs = fs::read_to_string(sandbox.outside("outputs")).unwrap();
        let pairs = outputs.lines().map(|line| line.split_once('=').unwrap());
        Ended {
            run,
            outputs: pairs
                .map(|(key, value)| (key.into(), value.into()))
                .collect(),
        }
    }
}

fn default(input: &str) -> &'static str {
    let (_, rest) = ACTION.split_once(&format!("\n  {input}:\n")).unwrap();
    rest.lines()
        .nth(1)
        .unwrap()
        .strip_prefix("    default: ")
        .unwrap_or("")
        .trim_matches('"')
}

impl Ended {
    #[track_caller]
    fn is(self, code: i32, status: &str, verdict: &str) -> Self {
        let (run, outputs) = (self.run.exits(code), self.outputs);
        let found = (
            &*outputs["status"],
            outputs.get("verdict").map_or("", |it| it),
        );
        assert_eq!(found, (status, verdict), "{run:?}");
        Self { run, outputs }
    }

    fn annotations(&self) -> usize {
        format!("{}{}", self.run.stdout, self.run.stderr)
            .matches("::error file=store.py")
            .count()
    }
}

#[test]
#[ignore = "needs jq and curl"]
fn a_request_is_reviewed_once_and_fails_the_job_only_if_asked() {
    let job = Job::new();
    let inputs = [&job.with_model()[..], &[("formats", "sarif, html json")]].concat();
    let ended = job.on_push(&inputs).is(0, "complete", "blocked");
    assert_eq!((job.posts(), ended.annotations()), (1, 0));
    assert_eq!(
        fs::read_dir(job.sandbox.repo.join(".git/proofmark/reviews"))
            .unwrap()
            .count(),
        1
    );
    let report = |format| format!("{}/review.{format}", ended.outputs["reports"]);
    let summary = job.sandbox.outside("summary").display().to_string();
    for path in [
        ended.outputs["record"].clone(),
        report("sarif"),
        report("html"),
        summary,
    ] {
        assert!(fs::read_to_string(path).unwrap().contains("store.py"));
    }
    let gated = job.on_push(&[("fail-on", "blocked"), ("post", "false")]);
    assert_eq!(
        (
            gated.is(1, "checks-only", "blocked").annotations(),
            job.posts()
        ),
        (1, 1)
    );
}

#[test]
#[ignore = "needs jq and curl"]
fn what_went_wrong_is_never_a_pass() {
    let mut job = Job::new();
    for wrong in [
        ("model", "nobody"),
        ("fail-on", "x"),
        ("skip-drafts", "yes"),
        ("pull-request", "main"),
    ] {
        job.on_push(&[wrong]).is(2, "error", "");
    }
    job.run("push", &json!({}), &[]).is(2, "error", "");
    let unposted = job.on_push(&[("token", "read-only")]);
    assert_eq!(unposted.is(3, "checks-only", "blocked").annotations(), 1);
    job.model = Server::scripted(vec![Response::error(401, "invalid_api_key", "No.")]);
    job.on_push(&job.with_model()).is(3, "incomplete", "");
}

#[test]
#[ignore = "needs jq and curl"]
fn a_fork_and_dependabot_get_annotations_from_the_checks() {
    for (field, value) in [
        ("/head/repo", json!({"full_name": "other/r"})),
        ("/head/repo", Value::Null),
        ("/user", json!({"login": "dependabot[bot]", "type": "Bot"})),
    ] {
        let mut job = Job::new();
        *job.pull.pointer_mut(field).unwrap() = value;
        let ended = job.on_push(&[&job.with_model()[..], &[("token", "read-only")]].concat());
        assert_eq!(ended.is(0, "checks-only", "blocked").annotations(), 1);
        assert_eq!((job.posts(), job.model.requests().len()), (0, 0));
    }
}

#[test]
#[ignore = "needs jq and curl"]
fn drafts_bots_and_labels_can_be_skipped() {
    for (field, value, input, skips, reviews) in [
        ("draft", json!(true), "skip-drafts", "true", "false"),
        ("user", json!({"type": "Bot"}), "skip-bots", "true", "false"),
        (
            "labels",
            json!([{"name": "No review"}]),
            "skip-labels",
            "wip,\n no Review ",
            "review",
        ),
    ] {
        let mut job = Job::new();
        job.pull[field] = value;
        job.on_push(&[(input, skips)]).is(0, "skipped", "");
        assert!(job.github.requests().is_empty());
        job.on_push(&[(input, reviews)])
            .is(0, "checks-only", "blocked");
    }
}

#[test]
#[ignore = "needs jq and curl"]
fn only_a_writer_starts_a_review_and_nothing_is_checked_out() {
    let job = Job::new();
    job.on_comment("reader", "/proofmark review")
        .is(0, "skipped", "");
    job.on_comment("stranger", "/proofmark review")
        .is(0, "skipped", "");
    job.on_comment("hidden", "/proofmark review")
        .is(2, "error", "");
    job.on_comment("owner", "Do not say\n/proofmark review")
        .is(0, "skipped", "");
    assert_eq!((job.posts(), job.model.requests().len()), (0, 0));
    assert_eq!(
        job.github.requests()[0].header("authorization"),
        Some("Bearer read-write")
    );
    job.on_comment("owner", "/proofmark review\r\nThanks")
        .is(0, "complete", "blocked");
    assert!(job.posts() == 1 && !job.sandbox.repo.join("store.py").exists());
}

#[test]
#[ignore = "needs jq and curl"]
fn a_matrix_answers_the_prompts_until_there_is_a_verdict() {
    let job = Job::new();
    let seats = job.sandbox.outside("seats");
    let inputs = [("pull-request", "7"), ("exchange", seats.to_str().unwrap())];
    let ask = || job.run("workflow_dispatch", &json!({}), &inputs);
    let waiting = ask().is(0, "waiting", "");
    for name in serde_json::from_str::<Vec<String>>(&waiting.outputs["prompts"]).unwrap() {
        let (prompt, seat) = (
            format!("../seats/{name}"),
            job.sandbox.seat(&[&reply(&["store.py"], &[])]),
        );
        job.sandbox
            .run(&["seat", &prompt, "--seat-command", &seat])
            .exits(0);
    }
    assert_eq!(job.posts(), 0);
    ask().is(0, "complete", "blocked");
}

#[test]
#[ignore = "needs jq and curl"]
fn with_no_binary_it_builds_its_own_source_away_from_the_workspace() {
    let job = Job::new();
    let cargo = path_with(&job.sandbox, &["mkdir", "ln"]).join("cargo");
    stand_in(&cargo, "exit 101");
    job.on_push(&[("binary", "")]).is(2, "error", "");
    let link = r#"[ "$*" = "install --locked --path . --root $6" ] && [ -f action.yml ] &&
        mkdir -p "$6/bin" && ln -s "$(command -v proofmark)" "$6/bin""#;
    stand_in(&cargo, link);
    let key = &job
        .on_push(&[("binary", "")])
        .is(0, "checks-only", "blocked")
        .outputs["cache-key"];
    assert_eq!(key.strip_prefix("proofmark-Linux-X64-").unwrap().len(), 40);
}

#[test]
#[ignore = "needs jq, curl and bubblewrap"]
fn only_the_code_of_this_repositorys_own_branches_is_run() {
    let comment = json!({"action": "created", "issue": {"number": 7, "pull_request": {}},
        "comment": {"body": "/proofmark review", "user": {"login": "owner"}}});
    for (repository, is_run) in [("o/r", true), ("stranger/r", false)] {
        let job = Job::with_branch_in(repository);
        let events = [
            ("pull_request_target", json!({"pull_request": job.pull})),
            ("issue_comment", comment.clone()),
        ];
        for (name, event) in events {
            let inputs = [
                ("prove", "true"),
                (
                    "setup",
                    "echo \"[$GH_TOKEN$INPUT_API_KEY$PROOFMARK_API_KEY]\" > seen",
                ),
                ("verify", "read -r seen < seen; [ \"$seen\" = '[]' ]"),
                ("api-key", "a-key"),
            ];
            let ended = job
                .run(name, &event, &inputs)
                .is(0, "checks-only", "blocked");
            let record = fs::read_to_string(&ended.outputs["record"]).unwrap();
            assert_eq!(
                record.contains("passes with the change"),
                is_run,
                "{name}: {record}"
            );
            assert_eq!(ended.outputs["prove"], is_run.to_string(), "{name}");
        }
    }
}
