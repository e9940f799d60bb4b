//! When a patch is a verified fix, and when a change's tests can fail.

use serde_json::Value;

use super::project::*;
use crate::support::Sandbox;

fn with_patch(patch: &str) -> Value {
    let mut probe = sound_probe();
    probe["patch"] = patch.into();
    probe
}

#[test]
fn a_patch_may_span_files_and_is_recorded_as_git_would_write_it() {
    let patch = "--- mean.sh\n+++ mean.sh\n@@\n mean() {\n+  . ./lib/guard.sh\n+  is_empty \"$@\" && return\n\
        --- /dev/null\n+++ b/lib/guard.sh\n@@ -0,0 +1 @@\n+is_empty() { [ $# -eq 0 ] && echo 0; }\n";
    let sandbox = regression(&[]);
    let run = prove(&sandbox, &Script::new(&[with_patch(patch)]).serve(), &[]).exits(1);
    let proof = proof(&run);
    assert_eq!(proof["fix"], "verified");

    let printed = sandbox
        .run(&["render", "--format", "patch"])
        .exits(0)
        .stdout;
    assert!(
        printed.ends_with(proof["patch"].as_str().unwrap()),
        "{printed}"
    );
    std::fs::write(sandbox.outside("fix.patch"), printed).unwrap();
    sandbox.git(&["apply", "../fix.patch"]);
    assert!(
        sandbox
            .command("sh")
            .args(["-c", PROBE])
            .status()
            .unwrap()
            .success()
    );
}

#[test]
fn a_patch_that_is_no_fix_gets_one_more_try() {
    let cases = [
        (
            PATCH.replace("echo 0", "echo 1"),
            "with the patch, the probe fails",
        ),
        (
            PATCH.replace(" mean() {", " average() {"),
            "mean.sh does not have the lines",
        ),
        (
            "--- a/probe.sh\n+++ b/probe.sh\n@@\n+exit 0\n . ./mean.sh\n".into(),
            "probe.sh is not a file that it may edit",
        ),
        (
            "--- /dev/null\n+++ b/../x\n@@\n+x\n".into(),
            "not a file that it may edit",
        ),
        (
            "--- a/tests/a.sh\n+++ b/tests/a.sh\n@@\n-false\n+true\n".into(),
            "it edits only tests",
        ),
        (
            format!("{PATCH}--- /dev/null\n+++ b/mean.sh/x\n@@\n+x\n"),
            "needs mean.sh/x",
        ),
        ("Add the guard back.".into(), "not a unified diff"),
    ];
    let sandbox = regression(&[("tests/a.sh", "false\n")]);
    for (patch, reason) in cases {
        let panel = Script::new(&[with_patch(&patch)]).serve();
        let proof = proof(&prove(&sandbox, &panel, &[]).exits(1));
        assert_eq!(
            (&proof["outcome"], &proof["fix"]),
            (&"regression".into(), &"failed".into())
        );
        assert!(
            proof["reason"].as_str().unwrap().contains(reason),
            "{proof}"
        );
        assert_eq!(prompts(&panel, "prove").len(), 2);
    }
    let panel = Script::new(&[with_patch("nonsense"), sound_probe()]).serve();
    assert_eq!(proof(&prove(&sandbox, &panel, &[]))["fix"], "verified");
}

#[test]
fn a_fix_must_pass_the_users_command_too() {
    let verify = ["--verify", ". ./mean.sh; [ $(mean 2 4) = 3 ]"];
    let always_zero = with_patch(&PATCH.replace("[ $# -eq 0 ]", "true"));
    let proof = proof(&prove(
        &regression(&[]),
        &Script::new(&[always_zero]).serve(),
        &verify,
    ));
    assert_eq!(
        proof["reason"],
        "with the patch, the command of `--verify` fails"
    );
    let run = prove(
        &regression(&[]),
        &Script::new(&[sound_probe()]).serve(),
        &verify,
    );
    assert_eq!(super::project::proof(&run)["fix"], "verified");
}

/// A change that adds the guard and this test, in a commit with this message.
fn fix_with_test(test: &str, message: &str) -> Sandbox {
    let sandbox = Sandbox::on_feature(&[
        ("mean.sh", &library("")),
        ("tests/mean.sh", ". ./mean.sh\n"),
    ]);
    sandbox
        .write("mean.sh", library(GUARD))
        .write("tests/mean.sh", format!(". ./mean.sh\n{test}\n"));
    sandbox.git(&["commit", "-qam", message]);
    sandbox
}

#[test]
fn tests_that_pass_without_the_change_are_reported_with_no_model() {
    let args = proving(&["--verify", "sh tests/mean.sh"]);
    let weak = "[ $(mean 2 4) = 3 ]";
    let sandbox = fix_with_test(weak, "Fix the mean of nothing");
    let run = sandbox.review(&args).exits(1);
    assert_eq!(run.column("findings", "severity"), ["medium"]);
    assert_eq!(run.places(), ["tests/mean.sh:2"]);
    sandbox
        .review(&["--verify", "sh tests/mean.sh", "--since", "last"])
        .exits(1);
    sandbox
        .run(&["dismiss", "F1", "--reason", "It guards the usual case."])
        .exits(0);
    sandbox.review(&args).exits(0);

    let run = fix_with_test(weak, "Allow the mean of nothing")
        .review(&args)
        .exits(0);
    assert_eq!(run.column("findings", "severity"), ["low"]);
    let run = fix_with_test("[ \"$(mean)\" = 0 ]", "Fix the mean of nothing")
        .review(&args)
        .exits(0);
    assert!(run.places().is_empty());
}

#[test]
fn under_prove_the_users_command_still_blames_only_the_change() {
    let sandbox = regression(&[]);
    let run = sandbox.review(&proving(&["--verify", PROBE])).exits(1);
    assert_eq!(run.column("findings", "source"), ["verify:command"]);
    sandbox.review(&proving(&["--verify", "false"])).exits(3);
}

#[test]
fn a_test_that_lacks_a_withheld_file_is_not_blamed_on_the_change() {
    let sandbox = Sandbox::on_feature(&[("test.sh", "true\n"), ("tests/.env", "MODE=test\n")]);
    sandbox.write("test.sh", "cat tests/.env\n");
    let run = sandbox
        .review(&proving(&["--verify", "sh test.sh"]))
        .exits(3);
    assert!(run.says("unverified", "the sandbox withholds tests/.env"));
}

#[test]
fn a_patch_cannot_pass_by_weakening_a_test() {
    let test = ". ./mean.sh\n[ $(mean 2 4) = 3 ]\n";
    let weakening = "--- a/tests/a.sh\n+++ b/tests/a.sh\n@@\n . ./mean.sh\n+exit 0\n";
    let cases = [
        (PATCH.replace("[ $# -eq 0 ]", "true"), "failed"),
        (PATCH.to_owned(), "verified"),
    ];
    for (patch, status) in cases {
        let panel = Script::new(&[with_patch(&(patch + weakening))]).serve();
        let proof = proof(&prove(
            &regression(&[("tests/a.sh", test)]),
            &panel,
            &["--verify", "sh tests/a.sh"],
        ));
        assert_eq!(proof["fix"], status);
        assert!(!proof["patch"].to_string().contains("tests/a.sh"));
    }
}
