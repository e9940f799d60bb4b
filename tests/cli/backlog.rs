//! The backlog, and a review that is given several pull requests.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Origin, Run, Sandbox};

const REGISTER: &str = ".git/proofmark/backlog.json";

fn batches(sandbox: &Sandbox) -> Value {
    sandbox
        .run(&["backlog", "list", "--format", "json"])
        .exits(0)
        .json()["entries"]
        .take()
}

fn waiting(sandbox: &Sandbox) -> Vec<String> {
    let list = sandbox.run(&["backlog"]).exits(0).stdout;
    list.split_whitespace()
        .filter(|word| word.contains('#'))
        .map(Into::into)
        .collect()
}

fn entry(id: &str, severity: &str) -> String {
    json!({"id": id, "title": "Later", "severity": severity, "source": "a", "scope": "b",
           "decision": "defer", "owner": "c", "target": "d", "tracking": "e"})
    .to_string()
}

fn add(sandbox: &Sandbox, entries: &[String]) -> Run {
    let flags: Vec<&str> = entries
        .iter()
        .flat_map(|entry| ["--entry", entry])
        .collect();
    sandbox.run(&[&["backlog", "add", "--key", "k"], &flags[..]].concat())
}

#[test]
fn the_first_is_reviewed_and_the_rest_wait_once() {
    let origin = Origin::new();
    for _ in 0..2 {
        let run = origin
            .run(&["review", "12", "15", "9", "15", "12", "--format", "json"])
            .exits(0);
        assert_eq!(run.json()["pull"]["number"], 12);
        assert!(run.says("notes", "o/r#15, o/r#9."));
        assert_eq!(waiting(&origin.sandbox), ["o/r#15", "o/r#9"]);
    }
    let batches = batches(&origin.sandbox);
    let [(key, batch)] = Vec::from_iter(batches.as_object().unwrap())[..] else {
        panic!()
    };
    assert_eq!(
        *key,
        format!(
            "pr-deep-review-{}",
            batch[0]["registered_at"].as_str().unwrap()
        )
    );
    assert_eq!(batch[0]["id"], format!("{key}-15"));
    assert_eq!(batch[0]["source_plan"], *key);
    assert_eq!(batch[0]["tracking"], "pr-deep-review backlog");
    assert_eq!(batch[0].as_object().unwrap().len(), 11);
}

#[test]
fn only_a_whole_and_finished_review_closes_an_entry() {
    let origin = Origin::new();
    origin.run(&["backlog", "add", "15", "9"]).exits(0);
    origin
        .run(&["review", "15", "--quick", "--seat-command", "false"])
        .exits(3);
    origin.run(&["review", "15", "--no-save"]).exits(0);
    origin.run(&["review", "15", "12", "--dry-run"]).exits(0);
    assert_eq!(waiting(&origin.sandbox), ["o/r#15", "o/r#9"]);
    assert!(
        origin
            .run(&["review", "15", "--format", "json"])
            .exits(0)
            .says("notes", "is closed")
    );
    assert_eq!(waiting(&origin.sandbox), ["o/r#9"]);
    origin.run(&["backlog", "close", "9"]).exits(0);
    assert!(waiting(&origin.sandbox).is_empty());
}

#[test]
fn nothing_is_reviewed_if_the_rest_cannot_be_registered() {
    let origin = Origin::new();
    origin
        .run(&["review", "12", "15", "--no-save"])
        .assert_refused(&["--no-save"]);
    origin.sandbox.write(REGISTER, r#"{"format": 2}"#);
    origin
        .run(&["review", "12", "15"])
        .assert_refused(&["later release"]);
    assert!(!origin.sandbox.repo.join(".git/proofmark/reviews").exists());
}

#[test]
fn files_with_numbers_for_names_are_still_files() {
    let sandbox = Sandbox::on_feature(&[("1", "a\n"), ("2", "b\n")]);
    assert_eq!(sandbox.review(&["1", "2"]).exits(0).paths(), ["1", "2"]);
}

#[test]
fn batches_added_at_once_each_take_a_free_key() {
    let sandbox = Sandbox::unborn();
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| add(&sandbox, &[entry("a", "low")]).exits(0));
        }
    });
    assert_eq!(
        Vec::from_iter(batches(&sandbox).as_object().unwrap().keys()),
        ["k", "k-2", "k-3"]
    );

    sandbox
        .run(&["backlog", "close", "a"])
        .assert_refused(&["--key"]);
    sandbox
        .run(&["backlog", "close", "a", "--key", "k-2"])
        .exits(0);
    sandbox
        .run(&["backlog", "close", "a", "--key", "k-2"])
        .assert_refused(&["no open entry"]);
    let all = batches(&sandbox);
    assert_eq!(all["k"][0]["lifecycle"], Value::Null);
    assert_eq!(all["k-2"][0]["lifecycle"], "resolved");
    assert_eq!(all["k-2"][0]["closure_note"], "closed by backlog close");
}

#[test]
fn a_bad_batch_leaves_the_register_unchanged() {
    let sandbox = Sandbox::unborn();
    add(&sandbox, &[entry("a", "low")]).exits(0);
    let before = fs::read(sandbox.repo.join(REGISTER)).unwrap();
    add(&sandbox, &[entry("b", "low"), entry("b", "nit")]).assert_refused(&["the id `b`"]);
    add(&sandbox, &[entry("b", "low"), entry("c", "huge")]).assert_refused(&["severity"]);
    add(&sandbox, &["{}".into()]).assert_refused(&["missing field"]);
    assert_eq!(fs::read(sandbox.repo.join(REGISTER)).unwrap(), before);
}
