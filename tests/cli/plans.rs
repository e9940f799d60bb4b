//! Specs and plans: their acceptance criteria, and the searches that gate G5 runs.

use std::fs;

use crate::loops::editor;
use crate::support::{Sandbox, reply};

fn plan(target: &str, count: u32) -> String {
    format!(
        "# Plan\n\n## Acceptance criteria\n\n- `grep -rc 'class Shelf' {target}` returns {count}\n"
    )
}

/// A repository in which `lib/shelf.py` has two such classes, of which one is committed.
fn with_shelves() -> Sandbox {
    let sandbox = Sandbox::on_feature(&[("lib/shelf.py", "class ShelfA: ...\n")]);
    sandbox.write("lib/shelf.py", "class ShelfA: ...\nclass ShelfB: ...\n");
    sandbox
}

#[test]
fn a_named_plan_is_searched_against_the_work_tree() {
    let sandbox = with_shelves();
    for scope in [&["plan.md"][..], &["uncommitted", "--", "plan.md"]] {
        let run = sandbox
            .write("plan.md", plan("lib/shelf.py", 3))
            .review(scope)
            .exits(1);
        assert_eq!(run.json()["gates"]["G5"], "triggered");
        assert!(run.says("findings", "expected 3, actual 2"));
        let run = sandbox
            .write("plan.md", plan("lib/shelf.py", 2))
            .review(scope)
            .exits(0);
        assert_eq!(run.json()["gates"]["G5"], "passed");
        assert_eq!(run.paths(), ["plan.md"]);
    }
    sandbox
        .write("lib/new.py", "class ShelfC: ...\n")
        .write("plan.md", plan("lib", 3));
    assert_eq!(
        sandbox.review(&["plan.md"]).exits(0).json()["gates"]["G5"],
        "passed"
    );
}

#[test]
fn a_staged_plan_is_searched_against_the_index() {
    let sandbox = with_shelves();
    sandbox
        .write("plan.md", plan("lib/shelf.py", 2))
        .git(&["add", "plan.md"]);
    assert!(
        sandbox
            .review(&["staged", "--", "plan.md"])
            .exits(1)
            .says("findings", "actual 1")
    );
}

#[test]
fn a_search_that_cannot_run_leaves_the_gate_not_examined() {
    let (repository, folder) = (with_shelves(), Sandbox::folder());
    for (sandbox, why) in [
        (&repository, "does not exist"),
        (&folder, "in no repository"),
    ] {
        let run = sandbox
            .write("plan.md", plan("lib/later.py", 1))
            .review(&["plan.md"])
            .exits(0);
        assert_eq!(run.json()["gates"]["G5"], "not-examined");
        assert!(run.says("unverified", "Gate G5 was not fully examined: in plan.md"));
        assert!(run.says("unverified", why), "{}", run.stdout);
    }
    repository.commit(&[]);
    repository.git(&["diff", "main", "--output", "../p"]);
    assert_eq!(
        repository.review(&["--diff", "../p"]).json()["gates"]["G5"],
        "not-examined"
    );
}

#[test]
fn a_loop_on_a_plan_runs_its_searches_or_reports_that_it_could_not() {
    for (target, said) in [
        ("lib/shelf.py", "expected 3, actual 2"),
        ("lib/later.py", "Gate G5 was not"),
    ] {
        let sandbox = with_shelves();
        sandbox.write("plan.md", plan(target, 3));
        let editor = editor("true", "ACCEPT");
        sandbox.run(&[
            "loop",
            "--task",
            "t",
            "--checks-only",
            "--editor",
            &editor,
            "plan.md",
        ]);
        let report = sandbox.repo.join("reports/adversarial-review/t.md");
        let report = fs::read_to_string(report).unwrap();
        assert!(report.contains(said), "{report}");
    }
}

#[test]
fn a_specs_criteria_survive_its_fences_and_notes() {
    let sandbox = Sandbox::with_average();
    let spec = "## Acceptance criteria\n\n- First\n\n~~~\n- sample\n~~~\n\n````\n```\n````\n\n- Second\n\n\
                **Note** that it is slow.\n\n- Third\n\n```\n- Fourth\n";
    let run = sandbox
        .write("../spec.md", spec)
        .review_with(&reply(&["stats.py"], &[]), &["--spec", "../spec.md"]);
    assert_eq!(run.column("criteria", "text"), ["First", "Second", "Third"]);
    assert!(run.says(
        "unverified",
        "never closed, so no acceptance criterion in it was read, from line 20"
    ));
}
