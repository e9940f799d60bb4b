//! `--setup`, and the dependencies that the user has installed.

use std::fs;

use serde_json::json;

use super::project::*;
use crate::support::{Run, Sandbox};

/// The sides that a review set up.
fn sides_set_up(run: &Run) -> Vec<&str> {
    let lines = run.stderr.lines();
    lines
        .filter_map(|line| line.strip_prefix("proofmark: setting up the "))
        .collect()
}

#[test]
fn a_setup_runs_once_for_each_side_and_again_when_a_manifest_changes() {
    let sandbox = regression(&[("requirements.txt", "one\n")]);
    let mut probe = sound_probe();
    probe["command"] = "test -f deps/one && rm -r deps && sh probe.sh".into();
    let panel = Script::new(&[probe]).serve();
    let args = [
        "--setup",
        "mkdir deps && touch deps/$(cat requirements.txt)",
    ];

    let run = prove(&sandbox, &panel, &args).exits(1);
    assert_eq!(sides_set_up(&run), ["head", "base"]);
    assert_eq!(proof(&run)["fix"], "verified");

    sandbox.write("mean.sh", library("  # Sums first.\n"));
    let run = prove(&sandbox, &panel, &args).exits(1);
    assert_eq!(proof(&run)["outcome"], "regression");
    assert_eq!(
        sides_set_up(&run),
        if keeps_access_times(&sandbox) {
            vec![]
        } else {
            vec!["head"]
        }
    );

    sandbox.write("requirements.txt", "two\n");
    let run = prove(&sandbox, &panel, &args).exits(1);
    assert_eq!(sides_set_up(&run), ["head"]);
    assert_eq!(proof(&run)["outcome"], "not-run");
}

fn keeps_access_times(sandbox: &Sandbox) -> bool {
    let line = "echo x > ../f; touch -a -t 200001010000 ../f; cat ../f";
    Run::of(sandbox.command("sh").args(["-c", line])).exits(0);
    let accessed = fs::metadata(sandbox.outside("f"))
        .unwrap()
        .accessed()
        .unwrap();
    accessed.elapsed().is_ok_and(|age| age.as_secs() < 3600)
}

#[test]
fn a_build_is_never_stale_after_an_edit_or_a_patch() {
    let sandbox = regression(&[]);
    let mut probe = sound_probe();
    probe["files"]["probe.sh"] = PROBE.replace("mean.sh", "built.sh").into();
    let panel = Script::new(&[probe]).serve();
    let args = ["--setup", "cat mean.sh > built.sh"];
    let proof = proof(&prove(&sandbox, &panel, &args).exits(1));
    assert_eq!(
        (&proof["outcome"], &proof["fix"]),
        (&"regression".into(), &"verified".into())
    );

    sandbox.write("mean.sh", library(&format!("{GUARD}  # Sums first.\n")));
    let run = prove(&sandbox, &panel, &args).exits(0);
    assert_eq!(sides_set_up(&run), ["head"]);
}

#[test]
fn a_setup_that_fails_makes_the_review_incomplete_and_costs_no_prover() {
    let panel = Script::new(&[sound_probe()]).serve();
    let run = prove(
        &regression(&[]),
        &panel,
        &["--setup", "echo no such package; false"],
    )
    .exits(3);
    assert!(run.says("unverified", "no such package"));
    assert_eq!(proof(&run)["reason"], "the setup failed");
    assert!(prompts(&panel, "prove").is_empty());
}

#[test]
fn an_editable_install_leads_to_the_side_under_test_and_not_to_the_checkout() {
    let sandbox = regression(&[(".gitignore", ".venv\n")]);
    let checkout = sandbox.repo.canonicalize().unwrap();
    sandbox.write(".venv/pyvenv.cfg", "home = /usr/bin\n");
    sandbox.write(
        ".venv/lib/python3.11/site-packages/mean.pth",
        format!("{}\n", checkout.display()),
    );
    let import = ". \"$(cat .venv/lib/*/site-packages/mean.pth)/mean.sh\"";
    let mut probe = sound_probe();
    probe["files"]["probe.sh"] = PROBE.replace(". ./mean.sh", import).into();
    let proof = proof(&prove(&sandbox, &Script::new(&[probe]).serve(), &[]).exits(1));
    assert_eq!(
        (&proof["outcome"], &proof["fix"]),
        (&"regression".into(), &"verified".into())
    );
}

#[test]
fn a_run_has_submodules_and_uncommitted_work_but_no_withheld_file_or_secret_variable() {
    let library = Sandbox::on_feature(&[("lib.sh", "echo FROM THE LIBRARY\n")]);
    let sandbox = regression(&[(".env", "DB_PASSWORD=plain\n"), (".gitignore", "notes\n")]);
    let origin = library.repo.to_str().unwrap();
    sandbox.git(&[
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "-q",
        "add",
        origin,
        "third",
    ]);
    sandbox.write("new.txt", "x").write("notes", "x");
    let command = "sh third/lib.sh; ls -A | xargs; echo \"[$UNREMARKABLE]\"; false";
    let panel = Script::new(&[
        probe_of(command, "FROM THE"),
        json!({"id": "C1", "cannot": "No."}),
    ])
    .serve();
    let run = Run::of(prove_command(&sandbox, &panel, &[]).env("UNREMARKABLE", "hunter2"));
    assert_eq!(
        proof(&run)["head"]["output"],
        "FROM THE LIBRARY\n.gitignore .gitmodules mean.sh new.txt third\n[]"
    );
}

#[test]
fn what_does_not_build_is_not_judged_by_the_old_build() {
    // The patch cures the probe, and breaks the build.
    let setup = "cat mean.sh tests/mean.sh > all && ! grep UNBUILDABLE all && mv all built.sh";
    let args = ["--setup", setup, "--verify", "sh built.sh"];
    let mut probe = sound_probe();
    probe["patch"] = PATCH.replace("; fi", "; fi # UNBUILDABLE").into();
    let sandbox = regression(&[("tests/mean.sh", "true\n")]);
    let run = prove(&sandbox, &Script::new(&[probe]).serve(), &args).exits(1);
    assert_eq!(proof(&run)["fix"], "failed");

    // The new test cannot be built with the old code.
    let setup = "cat mean.sh tests/mean.sh > all && sh all && mv all built.sh";
    sandbox.commit(&[
        ("mean.sh", "median() { :; }\n"),
        ("tests/mean.sh", "median\n"),
    ]);
    let run = sandbox
        .review(&proving(&["--setup", setup, "--verify", "sh built.sh"]))
        .exits(0);
    assert!(run.places().is_empty());
}

#[test]
fn a_base_that_cannot_be_set_up_is_disclosed() {
    let sandbox = regression(&[]);
    sandbox.write("requirements.txt", "one\n");
    let run = prove(
        &sandbox,
        &Script::new(&[sound_probe()]).serve(),
        &["--setup", "cat requirements.txt"],
    )
    .exits(1);
    assert_eq!(proof(&run)["outcome"], "reproduced");
    assert!(run.says("unverified", "at the base, the setup failed"));
}

#[test]
fn an_environments_own_credentials_stay_hidden() {
    let sandbox = regression(&[(".gitignore", ".venv\n")]);
    sandbox
        .write(".venv/pyvenv.cfg", "home\n")
        .write(".venv/pip.conf", "plain words\n");
    let probe = probe_of(
        "cat .venv/pyvenv.cfg .venv/pip.conf 2>/dev/null; false",
        "home",
    );
    for args in [&[][..], &["--setup", "true"]] {
        let run = prove(
            &sandbox,
            &Script::new(std::slice::from_ref(&probe)).serve(),
            args,
        );
        assert_eq!(proof(&run)["head"]["output"], "home");
    }
    assert!(sandbox.repo.join(".venv/pip.conf").exists());
}
