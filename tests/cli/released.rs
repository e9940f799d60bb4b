//! What a release stored or posted opens, whole, in this one.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::mcp::client::Client;
use crate::support::forge::{Forge, Place};
use crate::support::{Sandbox, sample};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures/released/format-1")
        .join(name)
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = ignore::WalkBuilder::new(folder)
        .standard_filters(false)
        .build();
    entries
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.is_file())
        .collect()
}

/// The sample project, with a fixture as its store.
fn with_store(name: &str) -> Sandbox {
    let sandbox = sample::project();
    let root = sandbox.outside("").canonicalize().unwrap().join("");
    for path in files_under(&fixture(name)) {
        let text = fs::read_to_string(&path)
            .unwrap()
            .replace("/sandbox/", root.to_str().unwrap());
        sandbox.write(
            Path::new(".git/proofmark").join(path.strip_prefix(fixture(name)).unwrap()),
            text,
        );
    }
    sandbox
}

fn stored(name: &str) -> Value {
    serde_json::from_slice(&fs::read(fixture(name)).unwrap()).unwrap()
}

/// Every value of `old` is in `new`, which may have more fields.
#[track_caller]
fn assert_kept(old: &Value, new: &Value, path: &str) {
    match (old, new) {
        (Value::Object(fields), _) => {
            for (name, value) in fields {
                assert_kept(value, &new[name], &format!("{path}/{name}"));
            }
        }
        (Value::Array(items), Value::Array(new_items)) if items.len() == new_items.len() => {
            for (at, item) in items.iter().enumerate() {
                assert_kept(item, &new_items[at], &format!("{path}/{at}"));
            }
        }
        _ => assert_eq!(old, new, "at {path}"),
    }
}

#[test]
fn reviews_open_with_every_field() {
    let sandbox = with_store("store");
    let history = sandbox.run(&["history", "--format", "json"]).exits(0);
    assert_eq!(
        history.column("reviews", "number"),
        ["5", "4", "3", "2", "1"]
    );
    for number in 1..=5 {
        let old = stored(&format!("store/reviews/{number:06}.json"))["review"].take();
        let number = number.to_string();
        // An incomplete review is no longer given the verdict of what did run.
        let mut due = old.clone();
        if old["status"] == "incomplete" {
            (due["verdict"], due["score"]) = (Value::Null, Value::Null);
        }
        assert_kept(
            &due,
            &sandbox
                .run(&["render", &number, "--format", "json"])
                .exits(0)
                .json(),
            "",
        );
        sandbox
            .run(&["render", &number, "--format", "markdown"])
            .exits(0);
        sandbox
            .write("record.json", old.to_string())
            .run(&["validate", "record.json"])
            .exits(0);
    }
}

#[test]
fn archives_are_valid() {
    let sandbox = sample::project();
    let archives = files_under(&fixture("store/reports"));
    assert_eq!(archives.len(), 7);
    for path in archives {
        sandbox.run(&["validate", path.to_str().unwrap()]).exits(0);
    }
}

#[test]
fn a_round_follows_the_last_review_and_its_dismissal_holds() {
    let sandbox = with_store("store");
    let run = sandbox.review(&["--since", "last"]).exits(1);
    assert_eq!(run.json()["round"]["number"], 3);
    assert_eq!(run.places(), ["stats.py:6", "stats.py:10"]);
    assert_eq!(run.column("dismissed", "reason"), ["It is best effort."]);
    sandbox.run(&["dismiss", "--undo", "D1"]).exits(0);
    assert_eq!(sandbox.review(&[]).exits(1).places(), ["store.py:4"]);
}

#[test]
fn the_backlog_the_skills_and_the_worktrees_open() {
    let sandbox = with_store("store");
    let backlog = sandbox
        .run(&["backlog", "list", "--format", "json"])
        .exits(0)
        .json();
    assert_kept(
        &stored("store/backlog.json")["entries"],
        &backlog["entries"],
        "",
    );

    let skill = sandbox.run(&["skill", "skills/tax", "--since", "last", "--format", "json"]);
    assert!(skill.json().is_object());
    assert!(
        !skill.stdout.contains("no earlier review"),
        "{}",
        skill.stdout
    );

    // A setup rewrites the file, so what it could not read would be lost.
    sandbox
        .run(&[
            "worktree", "setup", "--branch", "feature", "--path", "../other",
        ])
        .exits(0);
    let claims = fs::read(sandbox.repo.join(".git/proofmark/worktrees.json")).unwrap();
    let claims: Value = serde_json::from_slice(&claims).unwrap();
    let tree = sandbox.outside("").canonicalize().unwrap().join("tree");
    let old = &stored("store/worktrees.json")["trees"]["/sandbox/tree"];
    assert!(old["token"].is_string());
    assert_eq!(
        claims["trees"][tree.to_str().unwrap()]["token"],
        old["token"]
    );
}

#[test]
fn an_approval_still_holds_and_a_paused_loop_goes_on() {
    let sandbox = with_store("jobs");
    let run = |task, args: &[&str]| {
        sandbox.run(&[&["loop", "--format", "json", "--task", task], args].concat())
    };
    assert_eq!(
        run("approved", &["--status"]).exits(0).json()["decision"],
        "APPROVED"
    );
    let paused = run("paused", &["--status"]).exits(5).json();
    assert_eq!(paused["remaining"], "May a failed save be ignored?");

    let answers =
        json!({"answers": [{"id": "F1", "disposition": "ACCEPT", "response": "Removed."}]});
    let editor = format!("echo 'import db' > store.py; echo '{answers}'");
    let ended = run(
        "paused",
        &["--checks-only", "--answer", "No.", "--editor", &editor],
    )
    .exits(0);
    assert_eq!(ended.json()["review_cycles"], 3);
}

#[test]
fn a_seat_that_waits_can_still_be_taken() {
    let sandbox = with_store("jobs");
    let seat = Client::of(&sandbox, &[]).call("take_seat", json!({}));
    assert_eq!(seat["role"], "review");
    assert!(
        seat["prompt"]
            .as_str()
            .unwrap()
            .contains("def average(items):")
    );
}

#[test]
fn a_posted_review_is_not_posted_twice_and_starts_the_next_round() {
    let forge = Forge::github(sample::project());
    let commit = forge.sandbox.git(&["rev-parse", "HEAD"]);
    let posts = [
        ("review.md", Place::Review { commit }),
        ("comment-1.md", Place::line("stats.py", 6)),
        ("comment-2.md", Place::line("store.py", 5)),
    ];
    for (name, place) in posts {
        let body = fs::read_to_string(fixture("posted").join(name)).unwrap();
        forge.say(crate::support::forge::US, &body, place);
    }
    let seat = forge.sandbox.seat(&[&sample::reply()]);
    forge
        .check(&["--post", "--quick", "--seat-command", &seat])
        .exits(1);
    assert_eq!(forge.writes().len(), 0);

    forge.push(&[("notes.txt", "To do.\n")]);
    let run = forge.check(&["--post"]).exits(1);
    assert_eq!(run.json()["round"]["number"], 2);
    assert_eq!(run.column("findings", "id"), ["F1", "F2", "F3"]);
    assert_eq!(run.places(), ["stats.py:6", "store.py:4", "stats.py:10"]);
    assert_eq!((forge.summaries().len(), forge.inline().len()), (2, 2));
}
