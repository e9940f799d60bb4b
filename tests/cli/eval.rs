//! `proofmark eval`.

use std::fs;

use serde_json::{Value, json};

use crate::support::{AVERAGE, Asked, DIVISION, Run, Sandbox, finding, reply, ruling, token};

const LABEL: &str = "An empty list is divided by.";

/// One case with two labels, in the clone `repo` beside the file of cases.
fn with_case() -> Sandbox {
    let sandbox = Sandbox::with_average();
    let labels = [
        json!({"path": "./stats.py", "line": 2, "text": LABEL}),
        json!({"path": "other.py", "line": 9, "text": "Stale."}),
    ];
    let case = json!({"id": "a/repo#1", "repo": "a/repo", "base": "main", "head": "feature", "labels": labels});
    fs::write(
        sandbox.outside("cases.jsonl"),
        format!("\u{feff}{case}\r\n\r\n"),
    )
    .unwrap();
    sandbox
}

fn eval(sandbox: &Sandbox, args: &[&str]) -> Run {
    sandbox.run(
        &[
            &[
                "eval",
                "../cases.jsonl",
                "--repos",
                "..",
                "--quick",
                "--format",
                "json",
            ],
            args,
        ]
        .concat(),
    )
}

fn findings() -> Vec<Value> {
    let mut other = finding("stats.py", "def average(items):", "low");
    (other["title"], other["impact"], other["fix"]) = (
        "No type hints".into(),
        "Callers guess.".into(),
        "Annotate.".into(),
    );
    vec![
        finding("stats.py", DIVISION, "high"),
        other,
        finding("stats.py", "invented()", "low"),
    ]
}

#[test]
fn an_exchange_is_judged_one_to_one_and_reviewers_see_no_label() {
    let sandbox = with_case();
    let done = loop {
        let step = eval(&sandbox, &["--exchange", "../seats"]);
        if step.code != Some(5) {
            break step.exits(0).json();
        }
        let pending = &step.json()["pending"][0];
        let asked = Asked::of(fs::read_to_string(pending["prompt"].as_str().unwrap()).unwrap());
        assert_eq!(asked.prompt.contains(LABEL), pending["role"] == "judge");
        let pair = |label: &str, comment: &str| json!({"label": label, "comment": comment});
        let answer = match pending["role"] == "judge" {
            true => json!({"matches": [pair("L1", "C1"), pair("L1", "C2"), pair("L2", "C3")]})
                .to_string(),
            false => asked.reply(&findings(), &ruling("confirmed")),
        };
        fs::write(pending["reply"].as_str().unwrap(), answer).unwrap();
    };
    let totals = &done["totals"];
    assert_eq!(
        [
            &totals["precision"],
            &totals["recall"],
            &totals["f1"],
            &totals["comments_per_change"]
        ],
        [0.5, 0.5, 0.5, 2.0]
    );
    assert_eq!(done["vetting"], json!({"anchor": {"right": 0, "wrong": 1}}));
    assert!(totals["estimated_tokens"].as_u64().unwrap() > 300);
    sandbox.run(&["render", "last"]).exits(2);
}

#[test]
fn location_matching_is_labelled_and_a_second_run_asks_nothing() {
    let sandbox = with_case();
    eval(&sandbox, &[]).assert_refused(&["--match location"]);
    let seat = sandbox.seat(&[&reply(&["stats.py"], &findings())]);
    let args = [
        "eval",
        "../cases.jsonl",
        "--repos",
        "..",
        "--quick",
        "--no-refute",
        "--match",
        "location",
        "--seat-command",
        &seat,
    ];
    let (first, asked) = (sandbox.run(&args).exits(0).stdout, sandbox.prompts());
    assert!(
        first.starts_with("precision 50.0 · recall 50.0 · F1 50.0\nlocation-only"),
        "{first}"
    );
    assert!(
        sandbox
            .run(&args)
            .exits(0)
            .stdout
            .starts_with("precision 50.0")
            && sandbox.prompts() == asked
    );
}

#[test]
fn the_bare_model_gets_only_the_diff() {
    let sandbox = with_case();
    let seat = sandbox.seat(&[r#"{"comments": [{"path": "stats.py", "line": 1, "text": "Hm."}]}"#]);
    let run = eval(
        &sandbox,
        &["--bare", "--match", "location", "--seat-command", &seat],
    )
    .exits(0);
    assert_eq!(
        (&run.json()["reviewer"], &run.json()["totals"]["precision"]),
        (&json!("bare"), &json!(1.0))
    );
    assert!(sandbox.prompts().contains(DIVISION) && sandbox.prompts().len() < 500);
}

#[test]
fn a_case_that_fails_is_named_and_never_passes_for_measured() {
    let sandbox = with_case();
    let run = eval(
        &sandbox,
        &["--match", "location", "--seat-command", "exit 1"],
    )
    .exits(3);
    assert!(run.says("cases", "failed"));
    let run = sandbox
        .run(&[
            "eval",
            "../cases.jsonl",
            "--repos",
            ".",
            "--match",
            "location",
        ])
        .exits(3);
    assert!(run.stdout.contains("not run: a/repo#1: no clone"));
    fs::write(sandbox.outside("cases.jsonl"), "\n{\"id\": \"x\"}\n").unwrap();
    eval(&sandbox, &["--match", "location"]).assert_refused(&["line 2", "repo"]);
}

#[test]
fn the_estimates_cover_rank_severity_and_the_changes_without_labels() {
    let sandbox = with_case();
    let labelled = fs::read_to_string(sandbox.outside("cases.jsonl")).unwrap();
    let ordinary = json!({"id": "b", "repo": "a/repo", "head": "feature", "labels": []});
    fs::write(
        sandbox.outside("cases.jsonl"),
        format!("{labelled}{ordinary}\n"),
    )
    .unwrap();
    let seat = sandbox.seat(&[&reply(&["stats.py"], &findings()[..1])]);
    let args = [
        "--match",
        "location",
        "--no-refute",
        "--seat-command",
        &seat,
    ];
    let estimates = &eval(&sandbox, &args).exits(0).json()["estimates"];
    let share = |name: &str| [&estimates[name]["count"], &estimates[name]["of"]];
    assert_eq!(share("found_at_medium_or_worse"), [1, 2]);
    assert_eq!(
        [share("unlabelled_failed"), share("unlabelled_blocked")],
        [[1, 1]; 2]
    );
    assert_eq!(
        estimates["rank"],
        json!({"mean": 1.0, "low": null, "high": null})
    );
    assert!(estimates["found"]["low"].as_f64().unwrap() < 0.1);
}

/// A history in which one fix blames a commit, and others name commits that they cannot blame.
fn with_fixes() -> (Sandbox, String) {
    let sandbox = Sandbox::on_feature(&[("stats.py", "")]);
    let commit = |path: &str, text: &str, message: &str| {
        sandbox.write(path, text).git(&["add", "."]);
        sandbox.git(&["commit", "-qm", message]);
        sandbox.git(&["rev-parse", "HEAD"])
    };
    let culprit = commit("stats.py", AVERAGE, "Add the average (#7)");
    commit("notes.txt", "a\n", "Follow-up to #7");
    commit("notes.txt", "b\n", "Fix a regression from #9");
    commit("notes.txt", "c\n", "Take notes (#9)");
    let fixed = AVERAGE.replace("len(items)", "max(len(items), 1)");
    let message = format!(
        "Allow no items\n\nThis broke in #7. Try it with {}",
        token()
    );
    commit("stats.py", &fixed, &message);
    (sandbox, culprit.trim().to_owned())
}

#[test]
fn mined_cases_can_be_run_as_they_are() {
    let (sandbox, culprit) = with_fixes();
    let mined = sandbox.run(&["eval", "--mine"]).exits(0);
    let case = mined.json();
    assert_eq!(
        [&case["head"], &case["labelling"]],
        [&culprit, "unconfirmed"]
    );
    assert_eq!(case["labels"][0]["line"], 2);
    assert!(mined.stdout.lines().count() == 1 && !mined.stdout.contains(&token()));
    assert!(
        mined
            .stderr
            .contains("1 case, from 1 blamed commit in 6 commits"),
        "{mined:?}"
    );

    fs::write(sandbox.outside("cases.jsonl"), &mined.stdout).unwrap();
    for repos in [&[][..], &["--repos", ".."]] {
        let args = [
            "eval",
            "../cases.jsonl",
            "--match",
            "location",
            "--format",
            "json",
        ];
        let run = sandbox.run(&[&args, repos].concat()).exits(0);
        assert_eq!(run.json()["totals"]["labels"], 1);
    }
    Sandbox::with_average().run(&["eval", "--mine"]).exits(4);
}

#[test]
fn a_seat_confirms_each_mined_case_and_writes_its_label() {
    let label = json!({"labels": [{"path": "stats.py", "quote": DIVISION, "text": LABEL}]});
    for (answer, code) in [(label, 0), (json!({"labels": []}), 4), (json!({}), 3)] {
        let (sandbox, _) = with_fixes();
        let seat = sandbox.seat(&[&answer.to_string()]);
        let run = sandbox
            .run(&["eval", "--mine", "--seat-command", &seat])
            .exits(code);
        let prompts = sandbox.prompts();
        assert!(prompts.contains("max(len(items), 1)") && !prompts.contains(&token()));
        if code == 0 {
            let expected = json!([{"path": "stats.py", "line": 2, "end_line": 2, "text": LABEL}]);
            assert_eq!(run.json()["labels"], expected);
        } else {
            assert_eq!(run.stdout, "");
        }
    }
}
