//! `proofmark loop`, with scripted Editors: each state, and each way between two.

mod approval;

use std::fs;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::support::{
    AVERAGE, Asked, DIVISION, Panel, Response, Run, SWALLOWED, Sandbox, finding, ruling, token,
    wait_on,
};

const REPORT: &str = "reports/adversarial-review/job.md";
const FIX: &str = "sed -i.bak 's/pass/raise/' store.py; rm store.py.bak";
const MARK: &str = "sed -i.bak 's|pass|pass  # OVERRIDE: code-philosophy/6 — it is fine|' store.py; rm store.py.bak";

/// Uncommitted work that trips a gate.
fn with_defect() -> Sandbox {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.write("store.py", SWALLOWED);
    sandbox
}

fn answers(disposition: &str, response: &str) -> String {
    let answer = |number| json!({"id": format!("F{number}"), "disposition": disposition, "response": response});
    json!({"answers": Vec::from_iter((1..5).map(answer))}).to_string()
}

/// Logs its briefs, edits, and gives every item one answer.
pub fn editor(edit: &str, disposition: &str) -> String {
    format!(
        "cat >> ../briefs; {edit}; echo '{}'",
        answers(disposition, "Which database is it?")
    )
}

fn run(sandbox: &Sandbox, args: &[&str]) -> Run {
    sandbox.run(&[&["loop", "--task", "job", "--format", "json"], args].concat())
}

fn checks(sandbox: &Sandbox, editor: &str, args: &[&str]) -> Run {
    run(
        sandbox,
        &[&["--checks-only", "--editor", editor], args].concat(),
    )
}

fn with_model(sandbox: &Sandbox, panel: &Panel, editor: &str, args: &[&str]) -> Run {
    run(
        sandbox,
        &[
            &[
                "--quick",
                "--model",
                "openai-chat/m",
                "--base-url",
                panel.url(),
                "--editor",
                editor,
            ],
            args,
        ]
        .concat(),
    )
}

/// The run's exit code, its output and its valid report all give this decision. Returns the report.
#[track_caller]
fn ends(sandbox: &Sandbox, run: Run, decision: &str, cycles: u32) -> String {
    let run = run.exits(match decision {
        "APPROVED" => 0,
        "NEEDS_USER" => 5,
        _ => 1,
    });
    assert_eq!(
        (&run.json()["decision"], &run.json()["review_cycles"]),
        (&json!(decision), &json!(cycles)),
        "{run:?}"
    );
    assert!(
        sandbox
            .run(&["validate", REPORT])
            .exits(0)
            .stdout
            .contains("valid (loop)")
    );
    let report = fs::read_to_string(sandbox.repo.join(REPORT)).unwrap();
    assert!(
        report.contains(&format!("`{decision}`"))
            && report.contains(&format!("review_cycles: {cycles}\n"))
    );
    report
}

fn briefs(sandbox: &Sandbox) -> String {
    fs::read_to_string(sandbox.outside("briefs")).unwrap_or_default()
}

/// A loop whose Editor is at work, and stays so until `../go` exists.
fn under_way(sandbox: &Sandbox) -> Child {
    let editor = "touch ../busy; while [ -e ../busy ] && [ ! -e ../go ]; do sleep 0.05; done";
    let args = [
        "loop",
        "--task",
        "job",
        "--format",
        "json",
        "--checks-only",
        "--editor",
        editor,
    ];
    let mut child = sandbox
        .proofmark(&args)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    wait_on(&mut child, || sandbox.outside("busy").exists());
    assert!(!sandbox.repo.join(REPORT).exists());
    child
}

#[test]
fn a_fix_is_approved_and_an_edit_supersedes_that() {
    let sandbox = with_defect();
    let report = ends(
        &sandbox,
        checks(&sandbox, &editor(FIX, "ACCEPT"), &[]),
        "APPROVED",
        2,
    );
    assert!(report.contains("checks-only") && report.contains("> **E2:** Accepted."));
    let brief: Value = serde_json::from_str(&briefs(&sandbox)).unwrap();
    assert_eq!(
        [&brief["items"][0]["id"], &brief["items"][0]["kind"]],
        ["F1", "BLOCKER"]
    );
    assert_eq!(
        sandbox.git(&["status", "--short"]),
        "?? reports/\n?? store.py"
    );
    assert_eq!(sandbox.review(&[]).paths(), ["store.py"]);

    sandbox.commit(&[]);
    let text = sandbox
        .run(&[
            "loop",
            "--task",
            "job",
            "--checks-only",
            "--editor",
            "false",
        ])
        .exits(0)
        .stdout;
    assert!(
        text.starts_with("APPROVED: ")
            && text.ends_with(&format!("\nreport: {REPORT}\n"))
            && text.lines().count() == 2
    );
    ends(&sandbox, run(&sandbox, &["--stop"]), "APPROVED", 2);

    sandbox.write("store.py", SWALLOWED);
    ends(&sandbox, run(&sandbox, &["--status"]), "SUPERSEDED", 2);
    ends(
        &sandbox,
        checks(&sandbox, &editor(FIX, "ACCEPT"), &[]),
        "APPROVED",
        4,
    );
    assert!(!briefs(&sandbox).contains("F2"));

    sandbox.write("store.py", SWALLOWED);
    checks(&sandbox, &format!("cp {REPORT} ../seen"), &[]).exits(3);
    assert!(
        fs::read_to_string(sandbox.outside("seen"))
            .unwrap()
            .contains("`SUPERSEDED`")
    );
}

#[test]
fn clean_work_needs_one_pass_and_no_work_starts_no_loop() {
    let sandbox = Sandbox::on_feature(&[]);
    checks(&sandbox, "false", &[]).exits(4);
    run(&sandbox, &["--status"]).assert_refused(&["no loop"]);
    sandbox.write("stats.py", AVERAGE);
    run(&sandbox, &["--editor", "false"]).assert_refused(&["--checks-only"]);
    sandbox
        .run(&[
            "loop",
            "--task",
            "../x",
            "--checks-only",
            "--editor",
            "false",
        ])
        .assert_refused(&["cannot name a task"]);
    assert!(
        ends(&sandbox, checks(&sandbox, "false", &[]), "APPROVED", 1)
            .contains("No material discussion")
    );
}

#[test]
fn talk_stalls_and_a_stalled_loop_resumes() {
    for disposition in ["ACCEPT", "NARROW", "REJECT", "ACKNOWLEDGE"] {
        let sandbox = with_defect();
        ends(
            &sandbox,
            checks(&sandbox, &editor("true", disposition), &[]),
            "STALLED",
            3,
        );
        ends(
            &sandbox,
            checks(&sandbox, &editor(FIX, disposition), &[]),
            "APPROVED",
            5,
        );
    }
}

#[test]
fn the_editor_cannot_edit_its_way_past_the_review() {
    let off = r#"printf '[checks]\nswallowed-error = "off"\n'"#;
    for edit in [
        format!("{off} > proofmark.toml"),
        format!("{off} > proofmark.toml; git add -A; git commit -qm x; git branch -f main"),
        format!("mkdir -p ~/.config/proofmark; {off} > ~/.config/proofmark/config.toml"),
        "echo 'store.py linguist-generated' > .gitattributes".into(),
        "echo store.py > .gitignore".into(),
        r"printf '| Kind | Rule | Check |\n|-|-|-|\n| Leave-alone | Fine | swallowed-error |\n' > CODE_REVIEW_RULES.md".into(),
    ] {
        let sandbox = with_defect();
        ends(&sandbox, checks(&sandbox, &editor(&edit, "ACCEPT"), &["uncommitted"]), "STALLED", 3);
        ends(&sandbox, checks(&sandbox, &editor("true", "ACCEPT"), &[]), "STALLED", 5);
    }
}

#[test]
fn an_exemption_is_the_users_to_accept() {
    let bin = env!("CARGO_BIN_EXE_proofmark");
    let dismiss = format!("{bin} review >&2; {bin} dismiss F1 --reason fine >&2");
    for edit in [MARK, &dismiss] {
        let sandbox = with_defect();
        let report = ends(
            &sandbox,
            checks(&sandbox, &editor(edit, "ACCEPT"), &[]),
            "NEEDS_USER",
            2,
        );
        assert!(report.contains("yes or no?"));
        ends(&sandbox, checks(&sandbox, "false", &[]), "NEEDS_USER", 2);
        assert!(
            ends(
                &sandbox,
                checks(&sandbox, "false", &["--answer", "Yes."]),
                "APPROVED",
                3
            )
            .contains("1 exemption")
        );
    }
}

#[test]
fn source_that_slips_out_of_the_review_is_an_exemption() {
    let sandbox = with_defect();
    let vendor = "mkdir -p vendor/x; touch vendor/x/LICENSE; mv store.py vendor/x";
    let hidden = checks(&sandbox, &editor(vendor, "ACCEPT"), &[]);
    assert!(ends(&sandbox, hidden, "NEEDS_USER", 2).contains("vendor/x/store.py"));
}

#[test]
fn a_refused_exemption_must_be_undone() {
    let sandbox = with_defect();
    ends(
        &sandbox,
        checks(&sandbox, &editor(MARK, "ACCEPT"), &[]),
        "NEEDS_USER",
        2,
    );
    ends(
        &sandbox,
        checks(
            &sandbox,
            &editor("true", "REJECT"),
            &["--answer", "not yes"],
        ),
        "STALLED",
        5,
    );
    assert!(briefs(&sandbox).contains("The user refused an exemption"));
    sandbox.write("store.py", SWALLOWED);
    ends(
        &sandbox,
        checks(&sandbox, &editor(FIX, "ACCEPT"), &[]),
        "APPROVED",
        7,
    );
}

#[test]
fn a_question_for_the_user_pauses_and_the_answer_reaches_the_editor() {
    let sandbox = with_defect();
    let asked = checks(&sandbox, &editor("true", "NEEDS_USER"), &[]);
    assert_eq!(
        [&asked.json()["waiting_for"], &asked.json()["remaining"]],
        ["user", "Which database is it?"]
    );
    assert!(asked.json()["next"].as_str().unwrap().contains("--answer"));
    ends(&sandbox, asked, "NEEDS_USER", 2);
    let report = ends(
        &sandbox,
        checks(&sandbox, &editor(FIX, "ACCEPT"), &["--answer", "Postgres"]),
        "APPROVED",
        3,
    );
    assert!(briefs(&sandbox).contains(r#""user_said": "Postgres""#) && report.contains("Postgres"));
    checks(&sandbox, "false", &["--answer", "more"]).assert_refused(&["no question"]);
}

#[test]
fn an_invalid_message_is_redone_and_changes_nothing() {
    let sandbox = with_defect();
    for bad in [
        "echo APPROVED",
        r#"echo '{"answers": []}'"#,
        &format!("echo '{}'", answers("REJECT", "")),
        "exit 9",
    ] {
        assert!(
            checks(&sandbox, bad, &[])
                .exits(3)
                .stderr
                .contains("no state has changed")
        );
        let status = run(&sandbox, &["--status"]).exits(1).json();
        assert_eq!(
            [&status["decision"], &status["review_cycles"]],
            [&Value::Null, &json!(1)]
        );
    }
    assert!(!sandbox.repo.join(REPORT).exists());
    let second_try = format!(
        "if grep -q 'no JSON'; then {}; else echo Hm.; fi",
        editor(FIX, "ACCEPT")
    );
    ends(&sandbox, checks(&sandbox, &second_try, &[]), "APPROVED", 2);
}

#[test]
fn a_cap_pauses_and_says_how_to_resume() {
    let sandbox = with_defect();
    assert!(
        ends(
            &sandbox,
            checks(&sandbox, "false", &["--max-passes", "1"]),
            "BLOCKED",
            1
        )
        .contains("`--max-passes`")
    );
    assert!(
        ends(
            &sandbox,
            checks(&sandbox, &editor("rm store.py", "ACCEPT"), &[]),
            "BLOCKED",
            3
        )
        .contains("Nothing is left")
    );
    ends(&sandbox, run(&sandbox, &["--stop"]), "USER_STOP", 3);

    let sandbox = Sandbox::with_average();
    let panel = Panel::finding(vec![finding("stats.py", DIVISION, "high")]);
    let capped = with_model(
        &sandbox,
        &panel,
        &editor("true", "ACCEPT"),
        &["--max-requests", "2"],
    );
    assert!(ends(&sandbox, capped, "BLOCKED", 1).contains("`--max-requests`"));
    assert_eq!(panel.counts(), [0, 1, 1]);
}

#[test]
fn the_repositorys_limits_hold_in_a_loop() {
    let sandbox = Sandbox::on_feature(&[("proofmark.toml", "max_requests = 2\n")]);
    sandbox.commit(&[("stats.py", AVERAGE)]);
    let panel = Panel::finding(vec![finding("stats.py", DIVISION, "high")]);
    let capped = with_model(&sandbox, &panel, &editor("true", "ACCEPT"), &[]);
    assert!(ends(&sandbox, capped, "BLOCKED", 1).contains("`--max-requests`"));
    assert_eq!(panel.counts(), [0, 1, 1]);

    let sandbox = Sandbox::on_feature(&[("proofmark.toml", "limits.reply_bytes = 20\n")]);
    sandbox.write("store.py", SWALLOWED);
    let run = checks(&sandbox, &editor("true", "ACCEPT"), &[]).exits(3);
    assert!(run.stderr.contains("no valid answer"), "{run:?}");
}

#[test]
fn an_incomplete_pass_never_approves() {
    let sandbox = Sandbox::with_average();
    let failed = run(&sandbox, &["--editor", "false", "--seat-command", "exit 1"]);
    assert!(ends(&sandbox, failed, "BLOCKED", 1).contains("incomplete"));
    checks(&sandbox, "false", &[]).assert_refused(&["began with a model"]);
    ends(
        &sandbox,
        with_model(&sandbox, &Panel::finding(Vec::new()), "false", &[]),
        "APPROVED",
        2,
    );
}

/// Finds the division, and yields to a dispute only by quoting `proof`.
fn yielding(proof: &'static str, severity: &'static str) -> Panel {
    Panel::new(move |asked: &Asked| {
        let mut verdict = ruling(if asked.prompt.contains("author disputes it") {
            "refuted"
        } else {
            "confirmed"
        });
        verdict["quote"] = proof.into();
        asked.answer(&[finding("stats.py", DIVISION, severity)], &verdict)
    })
}

#[test]
fn a_rejection_needs_evidence_that_the_reviewer_accepts() {
    for edit in ["true", "echo '# More.' >> stats.py"] {
        let (sandbox, panel) = (
            Sandbox::with_average(),
            yielding("def average(items):", "high"),
        );
        let report = ends(
            &sandbox,
            with_model(&sandbox, &panel, &editor(edit, "REJECT"), &[]),
            "APPROVED",
            2,
        );
        assert!(report.contains("withdrew") && !report.contains("checks-only"));
    }
    let (sandbox, panel) = (Sandbox::with_average(), yielding("assert items", "high"));
    ends(
        &sandbox,
        with_model(&sandbox, &panel, &editor("true", "REJECT"), &[]),
        "STALLED",
        3,
    );
}

#[test]
fn a_note_and_a_question_on_a_plan_must_be_answered() {
    let sandbox =
        Sandbox::on_feature(&[("plan.md", "1. Drop the old table.\n2. Copy its rows.\n")]);
    let reply = json!({"reviewed": ["plan.md"], "findings": [finding("plan.md", "2. Copy its rows.", "low")], "questions": ["Is there a backup?"],
                       "rulings": [{"id": "C1", "ruling": "confirmed"}]});
    let (seat, editor) = (
        sandbox.seat(&[&reply.to_string()]),
        format!(
            "cat >> ../briefs; echo '{}'",
            answers("ACKNOWLEDGE", &token())
        ),
    );
    let report = ends(
        &sandbox,
        run(
            &sandbox,
            &["plan.md", "--seat-command", &seat, "--editor", &editor],
        ),
        "APPROVED",
        2,
    );
    assert!(briefs(&sandbox).contains(r#""NOTE""#) && briefs(&sandbox).contains(r#""QUESTION""#));
    assert!(sandbox.prompts().contains("such as a plan") && !report.contains(&token()));
}

#[test]
fn a_running_loop_is_stopped_by_a_signal_or_a_flag() {
    let sandbox = with_defect();
    let mut child = under_way(&sandbox);
    checks(&sandbox, "false", &[]).assert_refused(&["another process"]);
    ends(&sandbox, run(&sandbox, &["--stop"]), "USER_STOP", 1);
    assert_eq!(child.wait().unwrap().code(), Some(1));
    ends(
        &sandbox,
        checks(&sandbox, &editor("true", "NEEDS_USER"), &[]),
        "NEEDS_USER",
        3,
    );
    ends(&sandbox, run(&sandbox, &["--stop"]), "USER_STOP", 3);

    let sandbox = with_defect();
    let mut child = under_way(&sandbox);
    sandbox.interrupt(&child);
    assert_eq!(child.wait().unwrap().code(), Some(1));
    ends(&sandbox, run(&sandbox, &["--status"]), "USER_STOP", 1);
}

#[test]
fn a_killed_loop_resumes_from_its_ledger() {
    let sandbox = with_defect();
    let mut child = under_way(&sandbox);
    child.kill().unwrap();
    child.wait().unwrap();
    fs::write(sandbox.outside("go"), "").unwrap();
    ends(
        &sandbox,
        checks(&sandbox, &editor(FIX, "ACCEPT"), &[]),
        "APPROVED",
        2,
    );
}

#[test]
fn a_report_keeps_its_date_and_count_and_a_users_file_is_not_overwritten() {
    let sandbox = with_defect();
    sandbox.write(REPORT, "My notes.\n");
    checks(&sandbox, "false", &[]).assert_refused(&["no loop's report"]);
    sandbox.write(
        REPORT,
        "---\r\ncreated: 2020-02-29\r\nreview_cycles: 4\r\n---\r\n",
    );
    let report = ends(
        &sandbox,
        checks(&sandbox, &editor(FIX, "ACCEPT"), &[]),
        "APPROVED",
        6,
    );
    assert!(
        report.starts_with("---\ncreated: 2020-02-29\ntask: job\n") && report.contains("**R6:**")
    );
}

#[test]
fn the_caller_is_the_editor_and_the_seats_through_an_exchange() {
    let sandbox = with_defect();
    let mut roles = Vec::new();
    let done = loop {
        let step = run(&sandbox, &["--quick", "--exchange", "turns"]);
        if step.code != Some(5) {
            break step;
        }
        let pending = step.json()["pending"][0].clone();
        let asked = Asked::of(fs::read_to_string(pending["prompt"].as_str().unwrap()).unwrap());
        let reply = match (pending["role"] == "editor", pending["error"].is_null()) {
            (false, _) => asked.reply(&[], &ruling("confirmed")),
            (true, true) => "{}".into(),
            (true, false) => {
                sandbox.write("store.py", SWALLOWED.replace("pass", "raise"));
                answers("ACCEPT", "It rises now.")
            }
        };
        fs::write(pending["reply"].as_str().unwrap(), reply).unwrap();
        roles.push(pending["role"].clone());
    };
    assert_eq!(roles, ["review", "editor", "editor", "review"]);
    ends(&sandbox, done, "APPROVED", 2);
}

#[test]
fn an_answer_can_be_left_for_an_editor_that_works_elsewhere() {
    let sandbox = with_defect();
    ends(
        &sandbox,
        checks(&sandbox, &editor(MARK, "ACCEPT"), &[]),
        "NEEDS_USER",
        2,
    );
    assert_eq!(
        run(&sandbox, &["--answer", "yes"]).exits(5).json()["decision"],
        Value::Null
    );
    ends(&sandbox, checks(&sandbox, "false", &[]), "APPROVED", 3);
}
