//! The `staff` and `security` contracts: their playbooks, the panel and the vote.

use serde_json::{Value, json};

use crate::support::{DIVISION, Panel, Run, SWALLOWED, Sandbox, finding, one_seat, reply};

fn review(sandbox: &Sandbox, [contract, format]: [&str; 2], args: &[&str]) -> Run {
    sandbox.run(
        &[
            &["review", "--contract", contract, "--format", format],
            args,
        ]
        .concat(),
    )
}

/// With seats that give these replies in turn.
fn answered(sandbox: &Sandbox, shape: [&str; 2], replies: &[&str], args: &[&str]) -> Run {
    let seat = sandbox.seat(replies);
    review(
        sandbox,
        shape,
        &one_seat(&seat, &[&["--jobs", "1"], args].concat()),
    )
}

fn opinion(findings: &[Value], mut fields: Value) -> String {
    (fields["reviewed"], fields["findings"]) = (json!(["stats.py"]), json!(findings));
    fields.to_string()
}

#[track_caller]
fn assert_says(run: &Run, texts: &[&str]) {
    for text in texts {
        assert!(run.stdout.contains(text), "no `{text}` in:\n{}", run.stdout);
    }
}

#[test]
fn the_checks_alone_can_block_but_never_approve() {
    let sandbox = Sandbox::with_average();
    let run = review(&sandbox, ["staff", "markdown"], &[]).exits(0);
    assert_says(
        &run,
        &[
            "engineer)\n\n> checks-only",
            "patch):** Not examined",
            "(Approve with follow-up).\n",
        ],
    );

    sandbox.write("store.py", SWALLOWED);
    let run = review(&sandbox, ["security", "markdown"], &["uncommitted"]).exits(1);
    assert!(
        run.stdout
            .starts_with("Reviewed local working tree at this point in time — 1 files")
    );
    assert_says(
        &run,
        &[
            "**Critical** (1):\n- store.py:4 — G1",
            "(Block (security)).\n",
        ],
    );
    assert_says(
        &review(&sandbox, ["staff", "text"], &[]),
        &["Block\nblockers=1 concerns=0", "Blocker[F1]"],
    );
    let record = review(&sandbox, ["staff", "json"], &[]).json();
    assert_eq!(
        [&record["verdict"], &record["score"]],
        [&json!("Block"), &Value::Null]
    );
}

#[test]
fn an_override_is_listed_verbatim_and_blocks_only_when_strict() {
    let (sandbox, marker) = (
        Sandbox::on_feature(&[]),
        "OVERRIDE: code-philosophy/6 — a *best* effort",
    );
    sandbox.commit(&[(
        "store.py",
        &SWALLOWED.replace("pass", &format!("pass  # {marker}")),
    )]);
    let run = review(&sandbox, ["staff", "markdown"], &[]).exits(0);
    assert_says(
        &run,
        &[&format!(
            "Recognized** (1):\n- store.py:5 — gate G1 — `{marker}` (operator"
        )],
    );
    let run = review(&sandbox, ["staff", "markdown"], &["--strict-overrides"]).exits(1);
    assert_says(
        &run,
        &[
            "Recognized** (0)",
            "**Blockers** (1)",
            &format!("not honoured: `{marker}`"),
        ],
    );
}

#[test]
fn the_playbook_is_asked_and_its_answers_are_notes() {
    let sandbox =
        Sandbox::on_feature(&[("docs/spec/stats.md", "Averages in `stats.py` are exact.\n")]);
    sandbox.commit(&[("stats.py", crate::support::AVERAGE)]);
    let said = opinion(
        &[],
        json!({"questions": ["Who calls it?"], "dimensions": {"testing": "pass", "authn": "pass"},
               "risk": {"rollback": "hard"}, "threat_model": {"asset": "the ledger"}}),
    );
    answered(&sandbox, ["pr", "json"], &[&said], &[]).exits(0);
    assert!(!sandbox.prompts().contains("dimensions"));
    let run = answered(&sandbox, ["staff", "markdown"], &[&said], &[]).exits(0);
    assert!(sandbox.prompts().contains("six dimensions"));
    assert_says(
        &run,
        &[
            "**Questions** (1):\n- Who calls it?",
            "| Testing | pass |",
            "| Operations | N/A |",
        ],
    );
    assert_says(
        &run,
        &[
            "complexity: hard",
            "docs: `docs/spec/stats.md`",
            "**Approve with follow-up**",
        ],
    );
    let run = answered(&sandbox, ["security", "markdown"], &[&said], &[]).exits(0);
    assert_says(
        &run,
        &[
            "defense: the ledger",
            "| Authn / Authz | pass |",
            "**Approve (security)**",
        ],
    );
}

#[test]
fn a_clean_trivial_change_gets_one_line() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.commit(&[("README.md", "A fine project.\n")]);
    let run = answered(
        &sandbox,
        ["staff", "markdown"],
        &[&reply(&["README.md"], &[])],
        &[],
    )
    .exits(0);
    assert_eq!(
        run.stdout,
        "LGTM - Adds an average.\n\nCode review emitted (Approve).\n"
    );
}

#[test]
fn banned_phrases_reach_no_format() {
    let (sandbox, mut claim) = (
        Sandbox::with_average(),
        finding("stats.py", DIVISION, "medium"),
    );
    (claim["title"], claim["fix"]) = (
        json!("This obviously fails"),
        json!("`clearly()` should work"),
    );
    for format in ["markdown", "text", "json", "vote"] {
        let said = opinion(&[claim.clone()], json!({"praise": ["Definitely tidy."]}));
        let run = answered(&sandbox, ["staff", format], &[&said], &[]).exits(1);
        assert_says(&run, &["This fails", "`clearly()` ought to work"]);
        assert!(!run.stdout.contains("efinitely"));
    }
}

#[test]
fn votes_follow_the_map() {
    let sandbox = Sandbox::with_average();
    for (severity, vote, bucket) in [
        ("high", "reject", "blockers"),
        ("medium", "approve-with-concerns", "concerns"),
        ("low", "approve-with-concerns", "suggestions"),
    ] {
        let said = reply(&["stats.py"], &[finding("stats.py", DIVISION, severity)]);
        let cast = answered(&sandbox, ["staff", "vote"], &[&said], &[]).json();
        assert_eq!(cast["verdict"], vote);
        assert!(
            cast[bucket][0]
                .as_str()
                .unwrap()
                .starts_with("stats.py:2 — Empty input")
        );
    }
    let vote = |said: &str| answered(&sandbox, ["security", "vote"], &[said], &[]);
    assert_eq!(
        vote(&reply(&["stats.py"], &[])).exits(0).json()["verdict"],
        "approve"
    );
    assert_eq!(vote("no").exits(3).json()["verdict"], Value::Null);

    let other = Sandbox::with_average();
    answered(&other, ["pr", "vote"], &["{}"], &[])
        .assert_refused(&["--format vote", "--contract staff"]);
    assert_eq!(other.prompts(), "");
}

#[test]
fn over_fifty_files_must_be_split_unless_cohesive() {
    let sandbox = Sandbox::on_feature(&[]);
    let recommended = |args| review(&sandbox, ["staff", "json"], args).json()["verdict"].clone();
    for at in 0..50 {
        sandbox.write(format!("m{at}.py"), format!("x = {at}\n"));
    }
    assert_eq!(recommended(&[]), "Approve with follow-up");
    sandbox.write("last.py", "y = 1\n");
    assert_eq!(recommended(&[]), "Split required");
    assert_eq!(recommended(&["--cohesive"]), "Approve with follow-up");
    let run = review(&sandbox, ["security", "vote"], &[]);
    assert!(
        run.stderr
            .contains("51 files, 51 lines — recommend Split required")
    );
    assert!(run.json()["verdict"].is_null() && run.stdout.contains("Split required is not a vote"));
}

#[test]
fn a_panel_sits_by_size_surface_or_flag() {
    let seats = |sandbox: &Sandbox, args: &[&str]| {
        let plan = review(sandbox, ["staff", "json"], &[&["--dry-run"], args].concat()).exits(0);
        let names = plan.column("seats", "name").into_iter();
        names
            .filter(|name| name.starts_with("reviewer-") || name.starts_with("security-"))
            .collect::<Vec<_>>()
    };
    let (sandbox, pair) = (Sandbox::on_feature(&[]), ["reviewer-1", "reviewer-2"]);
    sandbox.write("long.py", "x = 1\n".repeat(499));
    assert_eq!(
        (seats(&sandbox, &[]).len(), seats(&sandbox, &["--panel"])),
        (0, pair.map(String::from).into())
    );
    sandbox.write("long.py", "x = 1\n".repeat(500));
    assert_eq!(seats(&sandbox, &[]), pair);
    sandbox
        .write("long.py", "")
        .write("Dockerfile", "FROM scratch\n");
    assert_eq!(
        seats(&sandbox, &[]),
        [pair, ["security-1", "security-2"]].concat()
    );
}

#[test]
fn peers_are_asked_and_stored_apart() {
    let (sandbox, model) = (Sandbox::with_average(), Panel::finding(Vec::new()));
    for stored in [0, 2] {
        let run = model
            .review(&sandbox, &["--contract", "staff", "--panel", "--jobs", "1"])
            .exits(0);
        assert_eq!(
            (model.counts(), &run.json()["usage"]["stored_replies"]),
            ([0, 2, 0], &json!(stored))
        );
    }
    assert_eq!(model.asked()[0].prompt, model.asked()[1].prompt);
}

#[test]
fn a_panel_merges_what_is_equal_and_shows_what_is_not() {
    let said = |severity, mark| {
        opinion(
            &[finding("stats.py", DIVISION, severity)],
            json!({"dimensions": {"testing": mark}}),
        )
    };
    let replies = [said("low", "pass"), said("high", "fail")];
    let run = answered(
        &Sandbox::with_average(),
        ["staff", "markdown"],
        &[&replies[0], &replies[1]],
        &["--panel"],
    )
    .exits(1);
    assert_says(
        &run,
        &[
            "**Blockers** (1)",
            "**Suggestions** (0)",
            "seat:reviewer-1",
            "seat:reviewer-2",
        ],
    );
    assert_says(
        &run,
        &[
            "reviewer-1 says low, reviewer-2 says high",
            "Testing: reviewer-1 says pass, reviewer-2 says fail",
        ],
    );
}

#[test]
fn a_peer_that_fails_twice_degrades_the_panel() {
    let good = reply(&["stats.py"], &[]);
    let panel = |replies: &[&str]| {
        answered(
            &Sandbox::with_average(),
            ["staff", "markdown"],
            replies,
            &["--panel"],
        )
    };
    assert_says(
        &panel(&[&good, "no", "no", &good]).exits(0),
        &["**Approve**"],
    );

    let run = panel(&[&good, "no"]).exits(3);
    let (header, _) = run.stdout.split_once("### Summary").unwrap();
    assert!(header.contains("DEGRADED: single-reviewer (one-shot reviewer failed 2×)"));
    assert_says(&run, &["Its peer read alone", "1 read", "**incomplete**"]);
    assert!(!panel(&["no"]).exits(3).stdout.contains("DEGRADED"));
    assert_says(
        &panel(&[&good, &reply(&[], &[])]).exits(3),
        &["Read by only one"],
    );
}

#[test]
fn no_gate_passes_over_source_that_nothing_could_read() {
    let sandbox = Sandbox::with_average();
    assert_says(
        &review(&sandbox, ["staff", "markdown"], &[]),
        &["error):** None"],
    );
    sandbox.write(
        "Save.kt",
        "fun save() { try { write() } catch (e: Exception) {} }\n",
    );
    assert_says(
        &review(&sandbox, ["staff", "markdown"], &[]),
        &["error):** Not examined"],
    );
}

#[test]
fn a_finding_must_cite_a_file_of_the_change() {
    let sandbox = Sandbox::on_feature(&[("old.py", SWALLOWED)]);
    sandbox.commit(&[("store.py", SWALLOWED)]);
    let report = review(&sandbox, ["staff", "markdown"], &["feature"])
        .exits(1)
        .stdout;
    sandbox
        .write("true.md", &report)
        .write("false.md", report.replace("store.py", "old.py"));
    sandbox.run(&["validate", "true.md"]).exits(0);
    assert_says(
        &sandbox.run(&["validate", "false.md"]).exits(1),
        &["does not touch `old.py`"],
    );
}
