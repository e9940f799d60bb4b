//! `proofmark apply`.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use super::project::*;
use crate::support::{Panel, Sandbox, finding};

fn read(sandbox: &Sandbox, path: &str) -> String {
    fs::read_to_string(sandbox.repo.join(path)).unwrap()
}

fn suggestion(path: &str, quote: &str, title: &str, replacement: &str) -> Value {
    let mut finding = finding(path, quote, "medium");
    finding["title"] = title.into();
    finding["replacement"] = replacement.into();
    finding
}

/// A review whose F1 and F2 suggest edits in `a.sh`, and whose F3 suggests one in `b.sh`.
fn three_suggestions() -> Sandbox {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.commit(&[
        ("a.sh", "\u{feff}rate=1\r\nx=0\r\ndelay=2"),
        ("b.sh", "limit=3\n"),
    ]);
    let findings = vec![
        suggestion(
            "a.sh",
            "rate=1",
            "The rate lacks its unit",
            "rate=1\nunit=ms",
        ),
        suggestion("a.sh", "delay=2", "Too short a delay", "delay=20"),
        suggestion("b.sh", "limit=3", "Too low a limit", "limit=30"),
    ];
    Panel::finding(findings)
        .review(&sandbox, &["--quick"])
        .exits(1);
    sandbox
}

#[test]
fn a_verified_fix_and_its_probe_are_written_and_the_index_is_left_alone() {
    let sandbox = regression(&[]);
    prove(&sandbox, &Script::new(&[sound_probe()]).serve(), &[]).exits(1);
    let file = sandbox.repo.join("mean.sh");
    sandbox.write("mean.sh", format!("# Above.\n{}", library("")));
    fs::set_permissions(&file, fs::Permissions::from_mode(0o750)).unwrap();
    let index = fs::read(sandbox.repo.join(".git/index")).unwrap();

    let run = sandbox.run(&["apply", "f1", "--with-test"]).exits(0);
    assert_eq!(
        run.stdout,
        "F1: made the verified fix in mean.sh\nF1: added its probe, probe.sh\nF1: the probe's command is: sh probe.sh\n"
    );
    assert_eq!(
        read(&sandbox, "mean.sh"),
        format!("# Above.\n{}", library(GUARD))
    );
    assert_eq!(read(&sandbox, "probe.sh"), PROBE);
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o750);
    assert_eq!(fs::read(sandbox.repo.join(".git/index")).unwrap(), index);
    sandbox
        .run(&["apply"])
        .assert_refused(&["mean.sh has it already"]);
}

#[test]
fn suggestions_are_written_one_after_another_as_the_file_was_saved() {
    let sandbox = three_suggestions();
    let run = sandbox.run(&["apply", "F1"]).exits(0);
    assert_eq!(
        run.stdout,
        "F1: made the suggested fix in a.sh; it has not been tested\n"
    );
    sandbox
        .run(&["apply", "F1"])
        .assert_refused(&["a.sh has it already"]);
    sandbox.run(&["apply", "F2,F3"]).exits(0);
    assert_eq!(
        read(&sandbox, "a.sh"),
        "\u{feff}rate=1\r\nunit=ms\r\nx=0\r\ndelay=20"
    );
    assert_eq!(read(&sandbox, "b.sh"), "limit=30\n");
}

#[test]
fn nothing_is_written_if_any_of_the_code_has_moved_on() {
    let sandbox = three_suggestions();
    sandbox.write("b.sh", "limit=4\n");
    sandbox
        .run(&["apply"])
        .assert_refused(&["F3 cannot be applied", "moved on"]);
    sandbox
        .run(&["apply", "F9"])
        .assert_refused(&["no finding `F9`"]);
    assert_eq!(sandbox.git(&["status", "--porcelain"]), " M b.sh");
}

#[test]
fn a_forged_record_cannot_write_outside_the_work_tree_or_over_a_file() {
    let sandbox = regression(&[("kept.txt", "mine\n")]);
    let record = prove(&sandbox, &Script::new(&[sound_probe()]).serve(), &[]).json();
    std::os::unix::fs::symlink(sandbox.outside("home"), sandbox.repo.join("link")).unwrap();
    for path in [
        "../home/x",
        "link/x",
        "link",
        ".git/hooks/x",
        ".GIT/x",
        "kept.txt",
        ".env",
    ] {
        let (mut by_probe, mut by_patch) = (record.clone(), record.clone());
        by_probe["findings"][0]["proof"]["files"] = json!({path: "theirs\n"});
        by_patch["findings"][0]["proof"]["patch"] =
            format!("{PATCH}--- /dev/null\n+++ b/{path}\n@@\n+theirs\n").into();
        for forged in [by_probe, by_patch] {
            fs::write(sandbox.outside("forged.json"), forged.to_string()).unwrap();
            sandbox
                .run(&["apply", "--with-test", "--from", "../forged.json"])
                .assert_refused(&["nothing was written"]);
        }
    }
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "?? link");
    assert!(!sandbox.outside("home/x").exists());
}
