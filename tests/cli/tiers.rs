//! Which seats sit, what fits in them, and what becomes of one that fails.

use serde_json::json;

use crate::support::{AVERAGE, DIVISION, Panel, Response, Sandbox, finding, ruling};

/// `stats.py`, and `files` more files of `functions` two-line functions each.
fn wide(files: usize, functions: usize) -> Sandbox {
    let sandbox = Sandbox::with_average();
    for file in 0..files {
        let code: String = (0..functions)
            .map(|at| format!("def f_{file}_{at}(value):\n    return value + {at}\n"))
            .collect();
        sandbox.write(format!("app/m{file:03}.py"), code);
    }
    sandbox
}

fn division() -> Vec<serde_json::Value> {
    vec![finding("stats.py", DIVISION, "high")]
}

#[test]
fn each_tier_has_its_seats_and_one_defect_is_one_finding() {
    for (args, tier, counts) in [
        (&["--quick"][..], "quick", [0, 1, 1]),
        (&[], "default", [0, 2, 1]),
        (&["--deep"], "deep", [2, 2, 1]),
    ] {
        let panel = Panel::finding(division());
        let run = panel.review(&Sandbox::with_average(), args).exits(1);
        assert_eq!(
            (&run.json()["tier"], panel.counts()),
            (&json!(tier), counts)
        );
        assert_eq!(
            (run.places(), &run.json()["rejected"]),
            (vec!["stats.py:2".into()], &json!([]))
        );
        let has_lead = panel
            .asked()
            .iter()
            .any(|it| it.prompt.contains("Mind the empty list."));
        assert_eq!(has_lead, tier == "deep");
    }
    assert_eq!(
        Sandbox::with_average().review(&["--quick", "--deep"]).code,
        Some(2)
    );
}

#[test]
fn a_dry_run_shows_the_plan_and_asks_nobody() {
    let (sandbox, panel) = (wide(4, 60), Panel::finding(Vec::new()));
    let plan = panel.review(&sandbox, &["--dry-run"]).exits(0);
    assert_eq!(
        (&plan.json()["tier"], panel.asked().len()),
        (&json!("deep"), 0)
    );
    panel.review(&sandbox, &[]).exits(0);
    assert_eq!(plan.column("seats", "name").len(), panel.asked().len());
    let sent: usize = panel
        .asked()
        .iter()
        .map(|asked| asked.prompt.len() / 4)
        .sum();
    assert!(
        plan.json()["estimated_tokens"]
            .as_u64()
            .unwrap()
            .abs_diff(sent as u64)
            < sent as u64 / 10
    );

    let text = sandbox
        .run(&["review", "--dry-run", "--max-tier", "quick"])
        .exits(0)
        .stdout;
    assert!(
        ["quick", "max_tier", "seat:", "tokens"]
            .iter()
            .all(|word| text.contains(word)),
        "{text}"
    );
    Sandbox::on_feature(&[]).review(&["--dry-run"]).exits(4);
}

#[test]
fn every_line_is_read_however_small_the_window() {
    let sandbox = wide(120, 2);
    sandbox.write(
        "big.py",
        (0..400)
            .map(|at| format!("def big_{at}():\n    return {at}\n"))
            .collect::<String>(),
    );
    let panel = Panel::finding(Vec::new());
    let run = panel
        .review(&sandbox, &["--quick", "--context-window", "6000"])
        .exits(0);
    assert_eq!(run.column("files", "coverage"), ["read"; 122]);
    assert!(
        panel
            .asked()
            .iter()
            .all(|asked| asked.prompt.len() < 6000 * 2)
    );
    let all: String = panel
        .asked()
        .into_iter()
        .map(|asked| asked.prompt)
        .collect();
    assert!((0..400).all(|at| all.contains(&format!(
        "def big_{at}():\n{} +     return {at}\n",
        2 * at + 2
    ))));
}

#[test]
fn a_prompt_that_overflows_is_split_and_asked_again() {
    let panel = Panel::new(|asked| match asked.prompt.len() {
        ..8000 => asked.answer(&division(), &ruling("confirmed")),
        _ => Response::error(400, "context_length_exceeded", "Too long."),
    });
    let sandbox = wide(2, 300);
    let run = panel.review(&sandbox, &["--deep"]).exits(1);
    assert_eq!(run.column("files", "coverage"), ["read"; 3]);
    assert_eq!(
        panel.review(&sandbox, &["--deep"]).exits(1).json()["usage"]["requests"],
        0
    );

    let never_fits = Panel::new(|_| Response::error(400, "context_length_exceeded", "Too long."));
    assert!(
        never_fits
            .review(&sandbox, &["--quick"])
            .exits(3)
            .says("unverified", "too long")
    );
}

#[test]
fn a_seat_that_hangs_leaves_its_files_unreviewed_and_the_other_findings_standing() {
    let sandbox = Sandbox::with_average();
    sandbox.write("web/slow.ts", "export const slow = 1;\n");
    let reply = json!({"reviewed": ["stats.py"], "findings": division()});
    let seat = format!("grep -qx web/slow.ts && sleep 60; echo '{reply}'");
    let run = sandbox
        .review(&[
            "--default",
            "--no-refute",
            "--seat-command",
            &seat,
            "--seat-timeout",
            "3",
        ])
        .exits(3);
    assert_eq!(run.places(), ["stats.py:2"]);
    assert_eq!(run.column("files", "coverage"), ["read", "partial"]);
    assert!(run.says("unverified", "Not reviewed: web/slow.ts"));
}

#[test]
fn a_file_passed_over_is_handed_to_a_seat_of_its_own() {
    let panel = Panel::new(|asked| {
        Response::chat(
            &json!({"reviewed": asked.files()[..1], "findings": []}).to_string(),
            "stop",
        )
    });
    assert_eq!(
        panel
            .review(&wide(1, 1), &["--quick"])
            .exits(0)
            .column("files", "coverage"),
        ["read"; 2]
    );
    assert!(
        panel
            .review(&wide(2, 1), &["--quick"])
            .exits(3)
            .says("unverified", "Not read by the model (1 file)")
    );
}

#[test]
fn a_cap_that_is_hit_names_every_file_left_unread() {
    for (flag, limit) in [("--max-requests", "2"), ("--max-tokens", "6000")] {
        let panel = Panel::finding(Vec::new());
        let run = panel
            .review(
                &wide(120, 2),
                &["--quick", "--context-window", "6000", flag, limit],
            )
            .exits(3);
        let coverage = run.column("files", "coverage");
        assert!(
            coverage.len() == 121
                && coverage.contains(&"read".into())
                && coverage.contains(&"partial".into())
        );
        assert!(run.says("unverified", flag) && panel.asked().len() <= 2);
    }
    let run = Sandbox::with_average().review_by("sleep 60", &["--max-time", "1"]);
    assert!(run.exits(3).says("unverified", "--max-time"));
}

#[test]
fn a_model_that_never_finishes_is_stopped_and_the_log_says_so() {
    let call =
        json!({"id": "1", "type": "function", "function": {"name": "list", "arguments": "{}"}});
    let turn = json!({"choices": [{"message": {"role": "assistant", "tool_calls": [call]}, "finish_reason": "tool_calls"}]});
    let panel = Panel::new(move |_| Response::json(200, &turn));
    let run = panel
        .review(&Sandbox::with_average(), &["--quick"])
        .exits(3);
    assert_eq!(panel.asked().len(), 22);
    assert!(
        run.stderr.contains("asking seat") && run.stderr.contains("never replied"),
        "{run:?}"
    );
}

#[test]
fn a_bad_key_stops_the_seats_that_have_not_begun() {
    let panel = Panel::new(|_| Response::error(401, "invalid_api_key", "No."));
    let run = panel.review(&wide(4, 60), &["--jobs", "1"]).exits(3);
    assert_eq!(
        (panel.asked().len(), run.column("unverified", "text").len()),
        (1, 1)
    );
}

#[test]
fn each_role_can_have_its_own_model() {
    let (sandbox, panel) = (Sandbox::on_feature(&[]), Panel::finding(division()));
    let roles = [
        "--deep",
        "--collect-model",
        "openai-chat/small",
        "--refute-model",
        "openai-chat/large",
    ];
    panel
        .review(sandbox.write("stats.py", AVERAGE), &roles)
        .exits(1);
    assert_eq!(panel.models(), ["small", "small", "m", "m", "large"]);
}

#[test]
fn on_request_one_reader_under_the_pr_contract_is_asked_for_nits() {
    let asked_for_nits = |sandbox: &Sandbox, args: &[&str]| {
        let panel = Panel::finding(Vec::new());
        panel.review(sandbox, args).exits(0);
        panel
            .asked()
            .iter()
            .filter(|it| it.prompt.contains("each small thing"))
            .count()
    };
    assert_eq!(asked_for_nits(&Sandbox::with_average(), &[]), 0);
    for tier in ["--quick", "--default", "--deep"] {
        assert_eq!(
            asked_for_nits(&Sandbox::with_average(), &[tier, "--nits"]),
            1
        );
    }
    assert_eq!(
        asked_for_nits(&Sandbox::with_average(), &["--contract", "rules", "--nits"]),
        0
    );

    let sandbox = Sandbox::with_average();
    sandbox.write("proofmark.toml", "nits = true\n");
    assert_eq!(asked_for_nits(&sandbox, &["uncommitted"]), 1);
    assert_eq!(asked_for_nits(&sandbox, &["uncommitted", "--no-nits"]), 0);
}

#[test]
fn a_reader_of_an_unedited_part_is_shown_the_edit() {
    let function = |at| format!("def f_{at}(value):\n    return value + {at}\n");
    let code = String::from_iter((0..900).map(function));
    let sandbox = Sandbox::on_feature(&[("long.py", &code)]);
    sandbox.write("long.py", code.replace("value + 7\n", "value - 7\n"));
    let panel = Panel::finding(Vec::new());
    panel
        .review(
            &sandbox,
            &[
                "--quick",
                "--whole-files",
                "--nits",
                "--context-window",
                "12000",
            ],
        )
        .exits(0);

    let asked = panel.asked();
    assert!(asked.len() > 1 && asked.iter().all(|it| it.prompt.contains("value - 7")));
    assert_eq!(
        asked
            .iter()
            .filter(|it| it.prompt.contains("each small thing"))
            .count(),
        1
    );
}
