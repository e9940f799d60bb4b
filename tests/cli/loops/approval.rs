//! What may not pass for an approval: silence, a vague answer, a failed pass or another branch.

use super::*;

#[test]
fn a_question_that_is_left_to_the_user_pauses_the_loop() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.write("plan.md", "# Plan\n\nShare each list by mail.\n");
    let said =
        json!({"reviewed": ["plan.md"], "findings": [], "questions": ["Must they consent?"]});
    let seat = sandbox.seat(&[&said.to_string()]);
    let go = |disposition, more: &[&str]| {
        let editor = editor("true", disposition);
        run(
            &sandbox,
            &[
                &[
                    "plan.md",
                    "--quick",
                    "--seat-command",
                    &seat,
                    "--editor",
                    &editor,
                ],
                more,
            ]
            .concat(),
        )
    };
    assert!(
        ends(&sandbox, go("NEEDS_USER", &[]), "NEEDS_USER", 2).contains("Which database is it?")
    );
    ends(
        &sandbox,
        go("ACCEPT", &["--answer", "They must."]),
        "APPROVED",
        3,
    );
}

#[test]
fn only_a_plain_yes_is_consent() {
    for said in [
        "OK, no: remove that marker and fix it",
        "okay",
        "yes, if you remove it first",
    ] {
        let sandbox = with_defect();
        checks(&sandbox, &editor(MARK, "ACCEPT"), &[]).exits(5);
        let run = checks(&sandbox, &editor("true", "ACCEPT"), &["--answer", said]).exits(1);
        assert!(run.says("open", "The user refused an exemption"), "{said}");
    }
}

#[test]
fn the_next_command_runs_as_it_is_printed() {
    let sandbox = with_defect();
    let editor = format!("true --status --task x\n{}", editor(MARK, "ACCEPT"));
    let args = ["loop", "--checks-only", "--editor", &editor, "--task=job"];
    sandbox
        .run(&[&args[..], &["--", "store.py"]].concat())
        .exits(5);
    let printed = sandbox
        .run(&[&args[..], &["--status", "--", "store.py"]].concat())
        .exits(5)
        .stdout;
    let next = printed
        .lines()
        .find_map(|line| line.strip_prefix("  next: proofmark"))
        .unwrap();

    let echoed = Run::of(
        sandbox
            .command("sh")
            .args(["-c", &format!("printf '%s|' {next}")]),
    )
    .stdout;
    assert_eq!(
        echoed,
        format!("{}|--answer|YOUR ANSWER|--|store.py|", args.join("|"))
    );
    let line = format!(
        "{}{}",
        env!("CARGO_BIN_EXE_proofmark"),
        next.replace("YOUR ANSWER", "yes")
    );
    assert!(
        Run::of(sandbox.command("sh").args(["-c", &line]))
            .exits(0)
            .stdout
            .starts_with("APPROVED")
    );
}

#[test]
fn to_move_a_defect_where_no_check_looks_needs_the_users_consent() {
    let sandbox = with_defect();
    let hide =
        "mkdir fixtures; mv store.py fixtures; echo 'from fixtures.store import save' > store.py";
    let report = ends(
        &sandbox,
        checks(&sandbox, &editor(hide, "ACCEPT"), &[]),
        "NEEDS_USER",
        2,
    );
    assert!(report.contains("to fixtures/store.py"), "{report}");
}

#[test]
fn a_command_that_keeps_failing_is_never_approved() {
    for (command, decision, cycles) in [("sh new_test.sh", "STALLED", 3), ("false", "BLOCKED", 1)] {
        let sandbox = Sandbox::on_feature(&[]);
        sandbox.commit(&[("new_test.sh", "exit 1\n")]);
        ends(
            &sandbox,
            checks(&sandbox, &editor("true", "ACCEPT"), &["--verify", command]),
            decision,
            cycles,
        );
    }
}

#[test]
fn an_approval_does_not_cover_a_command_that_has_not_run() {
    let sandbox = Sandbox::with_average();
    ends(&sandbox, checks(&sandbox, "true", &[]), "APPROVED", 1);
    let editor = editor("true", "ACCEPT");
    checks(&sandbox, &editor, &["--verify", "! grep -qs len stats.py"]).exits(1);
    assert!(briefs(&sandbox).contains("The change makes `! grep -qs len stats.py` fail"));
}

#[test]
fn a_blocker_from_an_incomplete_pass_stays_open() {
    let editor = editor("true", "ACCEPT");
    for has_earlier_pass in [false, true] {
        let sandbox = Sandbox::with_average();
        let silent = Panel::finding(Vec::new());
        if has_earlier_pass {
            with_model(&sandbox, &silent, &editor, &[]).exits(0);
            sandbox.write("stats.py", format!("# One.\n{AVERAGE}"));
        }
        let failing = Panel::new(|asked| match asked.role {
            "refute" => Response::error(400, "bad", "No."),
            _ => asked.answer(
                &[finding("stats.py", DIVISION, "critical")],
                &ruling("confirmed"),
            ),
        });
        assert_eq!(
            with_model(&sandbox, &failing, &editor, &[]).json()["decision"],
            "BLOCKED"
        );
        sandbox.write("stats.py", format!("# Two.\n{AVERAGE}"));
        let run = with_model(&sandbox, &silent, &editor, &[]).exits(1);
        assert_eq!(run.column("open", "place"), ["stats.py:3"]);
    }
}

#[test]
fn a_loop_stays_on_its_branch_through_a_rename() {
    let sandbox = with_defect();
    let editor = editor("true", "ACCEPT");
    checks(&sandbox, &editor, &[]).exits(1);
    sandbox.git(&["branch", "-m", "renamed"]);
    checks(&sandbox, &editor, &[]).exits(1);
    sandbox.git(&["checkout", "-qb", "other"]);
    checks(&sandbox, &editor, &[]).assert_refused(&["belongs to the branch `renamed`"]);
}
