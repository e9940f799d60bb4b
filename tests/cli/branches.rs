//! State belongs to its branch or request: what `last` means, and when a reading is used again.

use std::fs;

use serde_json::{Value, json};

use crate::support::{
    AVERAGE, DIVISION, Origin, Panel, Run, SWALLOWED, Sandbox, finding, one_seat, reply, token,
};

/// `feature` swallows an error, and `leak` commits a token. Each was reviewed, `leak` last.
fn two_branches() -> Sandbox {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.commit(&[("store.py", SWALLOWED)]);
    sandbox.review(&[]).exits(1);
    sandbox.git(&["checkout", "-qb", "leak", "main"]);
    sandbox.commit(&[("key.py", &format!("key = \"{}\"\n", token()))]);
    sandbox.review(&[]).exits(1);
    sandbox
}

fn rendered(sandbox: &Sandbox) -> Run {
    sandbox.run(&["render", "--format", "json"])
}

#[test]
fn dismiss_render_and_plan_mean_this_branchs_review() {
    let sandbox = two_branches();
    sandbox.git(&["checkout", "-q", "feature"]);
    assert_eq!(rendered(&sandbox).places(), ["store.py:4"]);
    let plan = sandbox
        .run(&["plan", "F1", "--output", "../plans"])
        .exits(0)
        .stdout;
    assert!(plan.contains("empty-handler"), "{plan}");
    assert!(
        sandbox
            .run(&["dismiss", "F1", "--reason", "best effort"])
            .stdout
            .contains("store.py:4")
    );
    sandbox.review(&[]).exits(0);

    sandbox.git(&["checkout", "-q", "leak"]);
    sandbox.review(&[]).exits(1);
    sandbox
        .run(&["dismiss", "--undo", "F1"])
        .assert_refused(&["F1 is not dismissed"]);
    sandbox.git(&["checkout", "-q", "main"]);
    sandbox
        .run(&["dismiss", "F1", "--reason", "x"])
        .assert_refused(&["no stored review for this branch"]);
}

#[test]
fn from_the_default_branch_last_is_whatever_was_reviewed_from_there() {
    let sandbox = two_branches();
    sandbox.review(&["feature"]).exits(1);
    let own = rendered(&sandbox);
    assert_eq!(own.places(), ["key.py:1"]);
    assert!(
        own.stderr
            .contains("the later one of feature against main is number 3"),
        "{own:?}"
    );

    sandbox.git(&["checkout", "-q", "main"]);
    sandbox.write("note.txt", "A note.\n").review(&[]).exits(0);
    sandbox.review(&["feature"]).exits(1);
    assert_eq!(rendered(&sandbox).places(), ["store.py:4"]);
}

#[test]
fn post_means_this_branchs_request_and_a_round_its_own_request() {
    let origin = Origin::new();
    let sandbox = &origin.sandbox;
    origin.run(&["review", "12"]).exits(0);
    let other = origin
        .run(&["review", "15", "--since", "last", "--format", "json"])
        .exits(0);
    assert!(other.says("notes", "first round"));

    // A later review of another request, as if that came from another branch.
    let path = sandbox.repo.join(".git/proofmark/reviews/000002.json");
    let mut saved: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    saved["review"]["scope"]["branch"] = json!("other");
    saved["review"]["scope"]["head"] = json!("a".repeat(40));
    fs::write(&path, saved.to_string()).unwrap();
    sandbox.review(&[]).exits(0);
    origin.run(&["post"]);
    assert_eq!(rendered(sandbox).json()["pull"]["number"], 12);
}

#[test]
fn a_review_of_named_files_is_no_round_of_the_branch() {
    let sandbox = Sandbox::on_feature(&[("old.py", AVERAGE)]);
    sandbox.commit(&[("new.py", "a = 1\n")]);
    sandbox.review(&[]).exits(0);
    sandbox
        .review_with(
            &reply(&["old.py"], &[finding("old.py", DIVISION, "high")]),
            &["old.py"],
        )
        .exits(1);
    assert_eq!(
        sandbox.review(&["--since", "last"]).exits(0).json()["round"]["earlier"],
        json!([])
    );
    assert_eq!(
        sandbox
            .review(&["old.py", "--since", "last"])
            .exits(1)
            .places(),
        ["old.py:2"]
    );
}

#[test]
fn a_reading_is_used_again_only_while_all_that_shaped_it_is_unchanged() {
    let on_main = |sandbox: &Sandbox, path, text| {
        sandbox.git(&["checkout", "-q", "main"]);
        sandbox.commit(&[(path, text)]);
        sandbox.git(&["checkout", "-q", "feature"]);
    };
    let rule = "| Kind | Rule |\n|-|-|\n| Flag | Guard every division |\n";
    for cause in ["none", "rebase", "rule", "guidance", "spec", "no-cache"] {
        let sandbox = Sandbox::with_average();
        Panel::finding(Vec::new())
            .review(&sandbox, &["feature"])
            .exits(0);
        let mut args = vec!["feature", "--since", "last"];
        match cause {
            "rebase" => {
                on_main(&sandbox, "builtins.py", "def len(items):\n    return 0\n");
                sandbox.git(&["rebase", "-q", "main"]);
            }
            "rule" => on_main(&sandbox, "CODE_REVIEW_RULES.md", rule),
            "guidance" => on_main(&sandbox, "AGENTS.md", "Lists may be empty.\n"),
            "spec" => {
                fs::write(sandbox.outside("spec.md"), "Lists may be empty.\n").unwrap();
                args.extend(["--spec", "../spec.md"]);
            }
            "no-cache" => args.push("--no-cache"),
            _ => {}
        }
        let run =
            Panel::finding(vec![finding("stats.py", DIVISION, "high")]).review(&sandbox, &args);
        assert_eq!(run.code, Some(i32::from(cause != "none")), "{cause}");
    }
}

#[test]
fn another_seat_command_reads_it_all_again() {
    let sandbox = Sandbox::with_average();
    let review = |said: String| {
        let seat = format!("cat > /dev/null; echo '{said}'");
        sandbox.review(&[
            "--quick",
            "--no-refute",
            "--since",
            "last",
            "--seat-command",
            &seat,
        ])
    };
    review(reply(&["stats.py"], &[])).exits(0);
    review(reply(
        &["stats.py"],
        &[finding("stats.py", DIVISION, "high")],
    ))
    .exits(1);
}

#[test]
fn an_id_is_never_given_to_another_finding() {
    let sandbox = Sandbox::on_feature(&[]);
    let swallow = |name: &str| SWALLOWED.replace("save", name);
    sandbox
        .write("b.py", swallow("b"))
        .write("c.py", swallow("c"))
        .review(&[])
        .exits(1);
    sandbox
        .run(&["dismiss", "F2", "--reason", "best effort"])
        .exits(0);
    let again = || {
        sandbox
            .review(&["--since", "last"])
            .exits(1)
            .column("findings", "id")
    };
    sandbox.write("a.py", swallow("a"));
    assert_eq!(again(), ["F3", "F1"]);
    sandbox.write("a.py", "a = 1\n").write("c.py", "c = 1\n");
    assert_eq!([again(), again()], [["F1"], ["F1"]]);
    sandbox.write("d.py", swallow("d"));
    assert_eq!(again(), ["F1", "F4"]);
}

#[test]
fn a_checks_only_round_in_between_counts_no_defect_twice() {
    let sandbox = Sandbox::with_average();
    let review = |claim| {
        let seat = sandbox.seat(&[&reply(&["stats.py"], &[claim])]);
        sandbox.review(&one_seat(&seat, &["--since", "last"]))
    };
    review(finding("stats.py", DIVISION, "high")).exits(1);
    let edited = "    total = math.fsum(items)\n    return total / len(items)\n";
    sandbox.write("stats.py", format!("def average(items):\n{edited}"));
    assert_eq!(
        sandbox.review(&["--since", "last"]).exits(1).places(),
        ["stats.py:3"]
    );

    let mut anew = finding("stats.py", "def average(items):", "high");
    anew["title"] = "An empty list divides by zero".into();
    assert_eq!(review(anew).exits(1).column("findings", "id"), ["F1"]);
}
