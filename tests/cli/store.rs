//! `history`, `render` and `dismiss`, and the store under them.

use std::fs;
use std::process::Stdio;

use crate::support::{AVERAGE, DIVISION, Run, SWALLOWED, Sandbox, finding, reply};

fn history(sandbox: &Sandbox) -> Run {
    sandbox.run(&["history", "--format", "json"])
}

#[test]
fn a_stored_review_renders_as_it_was_printed() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.write("a.py", SWALLOWED);
    for format in ["text", "markdown", "json"] {
        let printed = sandbox.run(&["review", "--format", format]).exits(1).stdout;
        assert_eq!(
            sandbox.run(&["render", "--format", format]).exits(0).stdout,
            printed
        );
        assert_eq!(
            sandbox
                .run(&["history", "show", "1", "--format", format])
                .exits(0)
                .stdout,
            printed
        );
    }
    let forged = sandbox.review(&[]).stdout.replace("blocked", "ship it");
    assert!(
        sandbox
            .write("../r.json", format!("\u{feff}{forged}"))
            .run(&["render", "../r.json"])
            .stdout
            .starts_with("blocked")
    );
    sandbox.run(&["render", "99"]).assert_refused(&["99"]);
}

#[test]
fn history_lists_and_prunes_and_a_damaged_entry_hides_no_other() {
    let sandbox = Sandbox::with_average();
    for args in [
        &[][..],
        &["--no-save"],
        &["feature"],
        &["uncommitted"],
        &["HEAD"],
    ] {
        sandbox.review(args);
    }
    assert_eq!(
        history(&sandbox).column("reviews", "number"),
        ["3", "2", "1"]
    );
    sandbox.write(".git/proofmark/reviews/000002.json", r#"{"format": 2}"#);
    let run = history(&sandbox).exits(3);
    assert!(run.column("reviews", "number") == ["3", "1"] && run.stderr.contains("later release"));
    assert_eq!(
        sandbox
            .run(&["history", "prune", "--keep", "1"])
            .exits(0)
            .stdout,
        "removed 2 reviews\n"
    );
    assert!(
        sandbox
            .run(&["history"])
            .exits(0)
            .stdout
            .contains("ship it")
    );
}

#[test]
fn a_dismissal_holds_until_the_code_changes_or_it_is_undone() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.write("a.py", SWALLOWED).review(&[]).exits(1);
    sandbox
        .run(&["dismiss", "F9", "--reason", "x"])
        .assert_refused(&["F9"]);
    sandbox
        .run(&["dismiss", "F1", "--reason", " "])
        .assert_refused(&["blank"]);
    sandbox
        .run(&["dismiss", "f1", "--reason", "only a cache"])
        .exits(0);

    let moved = sandbox
        .write("a.py", format!("import os\n{SWALLOWED}"))
        .review(&[])
        .exits(0);
    assert!(
        moved.column("dismissed", "reason") == ["only a cache"]
            && moved.says("notes", "only a cache")
    );
    sandbox
        .write("a.py", SWALLOWED.replace("Exception", "BaseException"))
        .review(&[])
        .exits(1);
    let twin = SWALLOWED.to_owned() + &SWALLOWED.replace("save", "keep");
    assert_eq!(sandbox.write("a.py", twin).review(&[]).places(), ["a.py:9"]);

    assert!(
        sandbox
            .run(&["dismiss", "--list"])
            .stdout
            .starts_with("D1: ")
    );
    sandbox.run(&["dismiss", "--undo", "F1"]).exits(0);
    sandbox.write("a.py", SWALLOWED).review(&[]).exits(1);
    sandbox
        .run(&["dismiss", "--undo", "D1"])
        .assert_refused(&["D1"]);
}

#[test]
fn a_dismissal_covers_a_rewording_but_not_another_defect_on_its_line() {
    let sandbox = Sandbox::with_average();
    let review = |title: &str, impact: &str| {
        let mut claim = finding("stats.py", DIVISION, "high");
        (claim["title"], claim["impact"], claim["fix"]) = (title.into(), impact.into(), "".into());
        sandbox.review_with(&reply(&["stats.py"], &[claim]), &[])
    };
    review(
        "Empty input divides by zero",
        "A call with no items raises.",
    )
    .exits(1);
    sandbox
        .run(&["dismiss", "F1", "--reason", "never empty"])
        .exits(0);
    sandbox.write("stats.py", format!("\n{AVERAGE}"));
    review(
        "Division by zero when the input is empty",
        "With no items the call raises.",
    )
    .exits(0);
    review(
        "A generator has no length",
        "Lazy sequences fail with a TypeError.",
    )
    .exits(1);
}

#[test]
fn twenty_reviews_at_once_some_of_them_killed_lose_and_corrupt_nothing() {
    let sandbox = Sandbox::on_feature(&[]);
    for number in 0..20 {
        sandbox.write(format!("{number}.py"), SWALLOWED);
    }
    let start = |number| {
        sandbox
            .review_command(&["--", &format!("{number}.py")])
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    let mut reviews: Vec<_> = (0..20).map(start).collect();
    let mut finished = Vec::new();
    for (number, review) in reviews.iter_mut().enumerate() {
        if number % 4 == 1 {
            review.kill().unwrap();
        }
        finished.extend((review.wait().unwrap().code() == Some(1)).then(|| format!("{number}.py")));
    }
    let numbers = history(&sandbox).exits(0).column("reviews", "number");
    let stored: Vec<String> = numbers
        .iter()
        .flat_map(|it| sandbox.run(&["render", it, "--format", "json"]).paths())
        .collect();
    assert!(finished.len() >= 15 && finished.iter().all(|path| stored.contains(path)));

    let dismiss = |number: &String| {
        sandbox
            .proofmark(&["dismiss", "F1", "--from", number, "--reason", "x"])
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    let dismissals: Vec<_> = numbers.iter().map(dismiss).collect();
    assert!(
        dismissals
            .into_iter()
            .all(|mut it| it.wait().unwrap().success())
    );
    assert_eq!(
        sandbox.run(&["dismiss", "--list"]).stdout.lines().count(),
        numbers.len()
    );
}

#[test]
fn a_full_disk_or_a_blocked_store_still_prints_the_report() {
    let sandbox = Sandbox::with_average();
    let no_room = format!(
        "trap '' XFSZ; ulimit -f 0; exec {} review feature",
        env!("CARGO_BIN_EXE_proofmark")
    );
    let report = Run::of(sandbox.command("sh").args(["-c", &no_room]))
        .exits(0)
        .stdout;
    assert!(
        report.starts_with("ship it") && report.contains("not saved"),
        "{report}"
    );
    assert!(
        history(&sandbox)
            .exits(0)
            .column("reviews", "number")
            .is_empty()
    );

    fs::remove_dir_all(sandbox.repo.join(".git/proofmark")).unwrap();
    assert!(
        sandbox
            .write(".git/proofmark", "")
            .review(&[])
            .exits(0)
            .says("notes", "not saved")
    );
}
