//! What each result of a probe means for its finding.

use std::fs;

use serde_json::json;

use super::project::*;
use crate::support::{Asked, Panel, Response, Run, Sandbox, finding, ruling, token};

#[test]
fn a_regression_stands_and_ranks_first_in_its_class() {
    let sandbox = regression(&[]);
    sandbox.commit(&[("a.sh", "sleep_for=$1\n")]);
    let mut other = finding("a.sh", "sleep_for=$1", "medium");
    other["title"] = "The delay is never used".into();
    let mut probe = sound_probe();
    probe["id"] = "C2".into();
    let mut script = Script::new(&[probe]);
    script.findings.insert(0, other);
    // A refuter's doubt does not outweigh a run.
    script.ruling = ruling("unsure");
    script.findings[0]["severity"] = "high".into();
    script.findings[1]["severity"] = "high".into();

    let run = prove(&sandbox, &script.serve(), &[]).exits(1);
    assert_eq!(run.column("findings", "path"), ["mean.sh", "a.sh"]);
    let proof = proof(&run);
    assert_eq!(proof["outcome"], "regression");
    assert_eq!(
        proof["head"],
        json!({"exit": 1, "output": "NO MEAN: got ''"})
    );
    assert_eq!(proof["base"], json!({"exit": 0, "output": ""}));
    assert_eq!(proof["files"]["probe.sh"], PROBE);
    assert_eq!(run.json()["findings"][1]["proof"]["outcome"], "not-run");
    assert_eq!(sandbox.git(&["status", "--porcelain", "--ignored"]), "");
}

#[test]
fn a_defect_in_new_code_is_reproduced() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.write("mean.sh", library(""));
    let mut script = Script::new(&[sound_probe()]);
    script.ruling = ruling("unsure");
    let proof = proof(&prove(&sandbox, &script.serve(), &[]).exits(1));
    assert_eq!(proof["outcome"], "reproduced");
    assert_ne!(proof["base"]["exit"], 0);
    assert_eq!(proof["fix"], "verified");
}

#[test]
fn what_the_base_shows_too_goes_to_the_refuter_with_both_outputs() {
    let probe = probe_of(". ./mean.sh; echo HALF $(mean 1 2); exit 1", "HALF 1");
    let panel = Script::new(std::slice::from_ref(&probe)).serve();
    let run = prove(&regression(&[]), &panel, &[]).exits(1);
    assert_eq!(proof(&run)["outcome"], "predates");
    let prompt = &prompts(&panel, "refute")[0];
    assert!(
        prompt.contains("probe after the change") && prompt.contains("probe before the change")
    );

    let mut script = Script::new(&[probe]);
    script.ruling = ruling("predates");
    let run = prove(&regression(&[]), &script.serve(), &[]).exits(0);
    assert!(run.says("notes", "its probe fails at the base too"));
}

#[test]
fn a_probe_that_passes_unverifies_a_medium_finding_and_only_marks_a_high_one() {
    let passing = [probe_of(". ./mean.sh; mean 2 4", "division")];
    let panel = Script::new(&passing).serve();
    let run = prove(&regression(&[]), &panel, &[]).exits(0);
    assert!(run.says("unverified", "it was not reproduced"));
    assert_eq!(prompts(&panel, "prove").len(), 4);
    assert!(prompts(&panel, "refute").is_empty());

    let panel = Script::new(&passing).with_severity("high").serve();
    let run = prove(&regression(&[]), &panel, &[]).exits(1);
    assert_eq!(proof(&run)["outcome"], "not-reproduced");
    assert!(prompts(&panel, "refute")[0].contains("passes after the change"));
}

#[test]
fn with_no_probe_a_finding_is_as_without_proving() {
    let panel = Script::new(&[json!({"id": "C1", "cannot": "It needs Windows."})]).serve();
    let sandbox = regression(&[]);
    let proof = proof(&prove(&sandbox, &panel, &[]).exits(1));
    assert_eq!(proof["outcome"], "not-run");
    assert_eq!(
        proof["reason"],
        "the model could not write a probe: It needs Windows."
    );
    assert_eq!(prompts(&panel, "prove").len(), 1);

    prove(&sandbox, &panel, &["--fail-on", "proven"]).exits(0);
    let panel = Script::new(&[sound_probe()]).serve();
    prove(&sandbox, &panel, &["--fail-on", "proven", "--no-cache"]).exits(1);
}

#[test]
fn a_probe_that_lies_about_its_symptom_goes_back_with_its_output() {
    let lying = probe_of("echo no such module; exit 1", "NO MEAN");
    let panel = Script::new(std::slice::from_ref(&lying)).serve();
    let sandbox = regression(&[]);
    let proof = proof(&prove(&sandbox, &panel, &[]).exits(1));
    assert_eq!(proof["outcome"], "not-run");
    assert_eq!(proof["reason"], "the probe failed without its symptom");
    let text = sandbox.run(&["render"]).exits(0).stdout;
    assert!(text.contains("= head: exit 1: no such module"), "{text}");
    assert_eq!(prompts(&panel, "prove").len(), 4);

    let panel = Script::new(&[lying, sound_probe()]).serve();
    let run = prove(&regression(&[]), &panel, &[]).exits(1);
    assert_eq!(super::project::proof(&run)["outcome"], "regression");
    assert!(prompts(&panel, "prove")[1].contains(" output>\nno such module\n"));
}

#[test]
fn a_probe_cannot_overwrite_a_tracked_file_or_leave_the_tree() {
    let with_file = |path: &str| {
        let mut probe = sound_probe();
        probe["files"][path] = "mean() { :; }\n".into();
        probe
    };
    let cases = [
        (with_file("mean.sh"), "would overwrite mean.sh"),
        (with_file("link/x"), "would overwrite link/x"),
        (with_file("../x"), "not a plain path"),
        (with_file("/tmp/x"), "not a plain path"),
        (with_file(".git/hooks/x"), "not a plain path"),
        (
            probe_of(
                "echo 'mean() { echo BROKEN; }' > mean.sh; . ./mean.sh; mean; false",
                "BROKEN",
            ),
            "changed mean.sh",
        ),
    ];
    let sandbox = regression(&[]);
    std::os::unix::fs::symlink(sandbox.outside("home"), sandbox.repo.join("link")).unwrap();
    sandbox.commit(&[]);
    for (probe, reason) in cases {
        let proof = proof(&prove(&sandbox, &Script::new(&[probe]).serve(), &[]).exits(1));
        assert_eq!(proof["outcome"], "not-run", "{reason}");
        assert!(
            proof["reason"].as_str().unwrap().contains(reason),
            "{proof}"
        );
    }
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
    assert!(!sandbox.outside("home/x").exists());
}

#[test]
fn a_probe_that_only_reads_the_source_proves_nothing_once_the_refuter_says_so() {
    let mut script = Script::new(&[probe_of("grep -q 'eq 0' mean.sh || ! echo GONE", "GONE")]);
    script.ruling["probe_is_sound"] = false.into();
    let run = prove(&regression(&[]), &script.serve(), &["--fail-on", "proven"]).exits(0);
    assert_eq!(proof(&run)["outcome"], "not-run");
}

#[test]
fn a_probe_is_stopped_at_its_time_and_what_it_prints_is_masked() {
    let sandbox = regression(&[("keys.sh", &format!("key={}\n", token()))]);
    let give_up = json!({"id": "C1", "cannot": "It hangs."});
    let panel = Script::new(&[probe_of("cat keys.sh; sleep 60", "key="), give_up]).serve();
    let run = prove(&sandbox, &panel, &["--verify-timeout", "1"]).exits(1);
    let retry = &prompts(&panel, "prove")[1];
    assert!(retry.contains("ran for over 1 s") && retry.contains("key=[masked:"));
    let stored = sandbox
        .command("grep")
        .args(["-r", &token(), ".git/proofmark", "../home", "../tmp"])
        .output();
    assert_eq!(stored.unwrap().stdout, b"");
    assert!(!run.stdout.contains(&token()));
}

#[test]
fn a_failed_prover_is_no_pass() {
    let findings = [finding("mean.sh", DIVISION, "medium")];
    let panel = Panel::new(move |asked| match asked.role {
        "prove" => Response::error(400, "bad", "No."),
        _ => asked.answer(&findings, &ruling("confirmed")),
    });
    let run = prove(&regression(&[]), &panel, &["--fail-on", "proven"]).exits(3);
    assert!(run.says("unverified", "Some findings were not probed"));
}

#[test]
fn at_deep_what_nobody_claimed_can_be_shown() {
    let mut shows = sound_probe();
    shows["finding"] = finding("mean.sh", "a misquoted line that is nowhere", "medium");
    let mut passes = probe_of("true", "never");
    passes["finding"] = finding("mean.sh", DIVISION, "high");
    for (probe, count) in [(shows, 1), (passes, 0)] {
        let script = Script {
            findings: Vec::new(),
            ..Script::new(&[probe])
        };
        let run = script
            .serve()
            .review(&regression(&[]), &proving(&["--deep"]))
            .exits(count);
        assert_eq!(
            run.column("findings", "source"),
            vec!["seat:prove-unclaimed"; count as usize]
        );
    }
}

#[test]
fn an_exchange_ends_though_each_run_prints_something_else() {
    let sandbox = regression(&[]);
    let folder = sandbox.outside("exchange");
    let mut probes = vec![
        sound_probe(),
        probe_of("od -N8 -x /dev/urandom; false", "NO MEAN"),
    ];
    let args = proving(&[
        "--quick",
        "--no-save",
        "--exchange",
        folder.to_str().unwrap(),
    ]);
    let mut roles = Vec::new();
    let mut run = sandbox.review(&args);
    while run.code == Some(5) && roles.len() < 9 {
        let pending = &run.json()["pending"][0];
        let asked = Asked::of(fs::read_to_string(pending["prompt"].as_str().unwrap()).unwrap());
        let reply = match asked.role {
            "prove" => json!({"probes": [probes.pop()]}).to_string(),
            _ => asked.reply(&Script::new(&[]).findings, &ruling("confirmed")),
        };
        fs::write(pending["reply"].as_str().unwrap(), reply).unwrap();
        roles.push(pending["role"].as_str().unwrap().to_owned());
        run = sandbox.review(&args);
    }
    assert_eq!(roles, ["review", "prove", "prove", "refute"]);
    assert_eq!(proof(&run.exits(1))["outcome"], "regression");
}

#[test]
fn proving_is_refused_where_it_cannot_be_done_and_no_repository_can_ask_for_it() {
    let sandbox = regression(&[]);
    let programs = sandbox.outside("programs");
    fs::create_dir(&programs).unwrap();
    let git = Run::of(sandbox.command("sh").args(["-c", "command -v git"])).stdout;
    std::os::unix::fs::symlink(git.trim(), programs.join("git")).unwrap();
    if cfg!(target_os = "linux") {
        let mut command = sandbox.review_command(&["--prove"]);
        Run::of(command.env("PATH", programs)).assert_refused(&["bubblewrap", "--no-sandbox"]);
    }

    fs::write(
        sandbox.outside("change.patch"),
        sandbox.git(&["diff", "main"]) + "\n",
    )
    .unwrap();
    sandbox
        .review(&proving(&["--diff", "../change.patch"]))
        .assert_refused(&["a patch has no checkout"]);
    sandbox
        .review(&proving(&["--setup", " "]))
        .assert_refused(&["`--setup` is blank"]);
    sandbox.review(&["--setup", "true"]).exits(2);
    regression(&[("proofmark.toml", "prove = true\n")])
        .review(&[])
        .assert_refused(&["prove"]);
}
