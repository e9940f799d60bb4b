//! `--exchange` and `proofmark seat`.

use std::fs;
use std::path::Path;

use crate::support::{
    AVERAGE, Asked, DIVISION, Panel, Run, Sandbox, finding, reply, ruling, token,
};

fn answer_all(waiting: &Run) {
    for (prompt, reply) in waiting
        .column("pending", "prompt")
        .iter()
        .zip(waiting.column("pending", "reply"))
    {
        let asked = Asked::of(fs::read_to_string(prompt).unwrap());
        assert!(asked.prompt.contains(&reply));
        let text = asked.reply(
            &[finding("stats.py", DIVISION, "high")],
            &ruling("confirmed"),
        );
        fs::write(reply, format!("\u{feff}{text}\r\n")).unwrap();
    }
}

#[test]
fn the_same_command_goes_on_stage_by_stage() {
    let sandbox = Sandbox::with_average();
    let review = || sandbox.review(&["--deep", "--exchange", "my seats"]);
    for roles in [
        &["collect", "collect"][..],
        &["review", "review"],
        &["refute"],
    ] {
        let waiting = review().exits(5);
        assert_eq!(waiting.column("pending", "role"), roles);
        assert_eq!(waiting.json()["waiting_for"], "replies");
        assert_eq!(
            waiting.json()["next"],
            "proofmark review --format json --deep --exchange 'my seats'"
        );
        answer_all(&waiting);
    }
    let run = review().exits(1);
    assert_eq!(
        (run.paths(), run.places()),
        (vec!["stats.py".into()], vec!["stats.py:2".into()])
    );
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
}

#[test]
fn an_invalid_reply_stays_pending_with_its_error() {
    let sandbox = Sandbox::with_average();
    let args = ["review", "--quick", "--exchange", "../x"];
    fs::write(
        &sandbox.review(&args[1..]).column("pending", "reply")[0],
        r#"{"findings": []}"#,
    )
    .unwrap();
    let text = sandbox.run(&args).exits(5).stdout;
    assert!(
        text.contains("missing field `reviewed`") && text.contains("proofmark review --quick"),
        "{text}"
    );
}

#[test]
fn a_reply_to_a_stale_prompt_is_never_used() {
    let sandbox = Sandbox::with_average();
    let review = || sandbox.review(&["--quick", "--exchange", "../x"]).exits(5);
    answer_all(&review());
    let refuter = review().column("pending", "prompt");
    sandbox.write("stats.py", format!("{AVERAGE}# edited\n"));
    assert_eq!(review().column("pending", "role"), ["review"]);
    assert!(!Path::new(&refuter[0]).exists());
}

#[test]
fn a_prompt_points_to_a_masked_export() {
    let sandbox = Sandbox::on_feature(&[
        ("old.py", &format!("key = \"{}\"\n", token())),
        (".env", "A=b\n"),
    ]);
    let waiting = sandbox
        .write("stats.py", AVERAGE)
        .review(&["--exchange", "../x"])
        .exits(5);
    let prompt = fs::read_to_string(&waiting.column("pending", "prompt")[0]).unwrap();
    let code = Path::new(
        prompt
            .split(" is in ")
            .last()
            .unwrap()
            .split(". Read")
            .next()
            .unwrap(),
    );
    assert!(
        fs::read_to_string(code.join("old.py"))
            .unwrap()
            .contains("[masked:")
    );
    assert!(code.join("stats.py").exists() && !code.join(".env").exists());
}

#[test]
fn prompts_can_be_answered_elsewhere_by_the_seat_command() {
    let (sandbox, runner) = (Sandbox::with_average(), Sandbox::folder());
    let panel = Panel::finding(vec![finding("stats.py", DIVISION, "high")]);
    let review = || sandbox.review(&["--exchange", "../x"]);
    for _stage in ["review", "refute"] {
        let prompts = review().exits(5).column("pending", "prompt");
        fs::rename(sandbox.outside("x"), runner.repo.join("x")).unwrap();
        for name in prompts
            .iter()
            .map(|path| format!("x/{}", path.rsplit('/').next().unwrap()))
        {
            runner
                .run(&["seat", &name, "--seat-command", "echo prose"])
                .exits(3);
            for _twice in 0..2 {
                runner
                    .run(&[
                        "seat",
                        &name,
                        "--model",
                        "openai-chat/m",
                        "--base-url",
                        panel.url(),
                    ])
                    .exits(0);
            }
        }
        fs::rename(runner.repo.join("x"), sandbox.outside("x")).unwrap();
    }
    assert_eq!(
        (review().exits(1).places(), panel.counts()),
        (vec!["stats.py:2".into()], [0, 2, 1])
    );
    runner
        .run(&["seat", "nothing.prompt.md", "--seat-command", "cat"])
        .assert_refused(&["nothing.prompt.md"]);
    runner
        .run(&["seat", "nothing.prompt.md"])
        .assert_refused(&["--model"]);
}

#[test]
fn a_folder_that_holds_work_hides_none_of_it() {
    for folder in ["src", "."] {
        let sandbox = Sandbox::on_feature(&[("src/stats.py", "a = 1\n")]);
        sandbox
            .write("src/stats.py", AVERAGE)
            .write("src/notes.prompt.md", "Be brief.\n");
        let review = || sandbox.review(&["--quick", "--exchange", folder]);
        let paths = ["src/notes.prompt.md", "src/stats.py"];
        for path in review().exits(5).column("pending", "reply") {
            fs::write(path, reply(&paths, &[])).unwrap();
        }
        assert_eq!(review().exits(0).paths(), paths);
    }
}
