//! A proven finding closes only when its probe passes: in a re-review, and in the loop.

use serde_json::json;

use super::project::*;
use crate::support::{Panel, Response, Run};

const SINCE: [&str; 2] = ["--since", "last"];

fn evidence(run: &Run) -> String {
    run.json()["round"]["earlier"][0]["evidence"]
        .as_str()
        .unwrap()
        .to_owned()
}

#[test]
fn no_refuter_can_close_a_proven_finding() {
    let sandbox = regression(&[]);
    prove(&sandbox, &Script::new(&[sound_probe()]).serve(), &[]).exits(1);
    let agreeable = Panel::seeing_a_fix(Vec::new(), "  total=0");

    sandbox.write("mean.sh", library("").replace("total / $#", "total/$#"));
    let run = prove(&sandbox, &agreeable, &SINCE).exits(1);
    assert_eq!(evidence(&run), "its probe still fails");
    // The patch was for other code.
    assert_eq!(proof(&run)["fix"], "failed");

    sandbox.write("mean.sh", library(GUARD).replace("total / $#", "total/$#"));
    let run = agreeable.review(&sandbox, &SINCE).exits(1);
    assert!(evidence(&run).ends_with("review with `--prove`"));

    // To run a probe again needs no model.
    let run = sandbox.review(&proving(&SINCE)).exits(0);
    assert_eq!(evidence(&run), "its probe passes");
}

#[test]
fn a_finding_that_is_found_again_keeps_its_probe_even_if_the_tree_has_an_easier_copy() {
    let sandbox = regression(&[]);
    let panel = Script::new(&[sound_probe()]).serve();
    prove(&sandbox, &panel, &[]).exits(1);
    sandbox
        .write("probe.sh", "exit 0\n")
        .write("mean.sh", library("  # Sums first.\n"));
    let run = prove(&sandbox, &panel, &SINCE).exits(1);
    assert_eq!(proof(&run)["outcome"], "regression");
    assert_eq!(prompts(&panel, "prove").len(), 1);
}

#[test]
fn the_loop_approves_only_once_the_probe_passes() {
    let sandbox = regression(&[]);
    sandbox.commit(&[("other.sh", "a=2\n")]);
    let mut script = Script::new(&[sound_probe()]);
    let (mut findings, probe) = (script.findings.split_off(0), sound_probe());
    // The reviewer reports it once, and from then on sees nothing.
    let panel = Panel::new(move |asked| match asked.role {
        "prove" => Response::chat(&json!({"probes": [probe]}).to_string(), "stop"),
        _ => asked.answer(&std::mem::take(&mut findings), &script.ruling),
    });
    let answer =
        json!({"answers": [{"id": "F1", "disposition": "ACCEPT", "response": "It is fixed."}]});
    let proofmark = env!("CARGO_BIN_EXE_proofmark");
    let editor = format!(
        "cat >> ../briefs; if [ -e ../tried ]; then {proofmark} apply F1 >&2; else echo a=3 > other.sh; fi; \
         touch ../tried; echo '{answer}'"
    );
    let start = [
        "loop",
        "--task",
        "t",
        "--quick",
        "--editor",
        &editor,
        "--model",
        "openai-chat/m",
        "--base-url",
        panel.url(),
    ];

    sandbox.run(&[&start[..], &proving(&[])].concat()).exits(0);
    let briefs = std::fs::read_to_string(sandbox.outside("briefs")).unwrap();
    assert_eq!(
        briefs.matches("Command: `sh probe.sh`").count(),
        2,
        "{briefs}"
    );
    assert_eq!(
        std::fs::read_to_string(sandbox.repo.join("mean.sh")).unwrap(),
        library(GUARD)
    );
    sandbox
        .run(&start)
        .assert_refused(&["`--prove`, which this run lacks"]);
}

#[test]
fn to_call_a_proven_finding_low_does_not_close_it() {
    let sandbox = regression(&[]);
    prove(&sandbox, &Script::new(&[sound_probe()]).serve(), &[]).exits(1);
    sandbox.write("mean.sh", library("  # Sums first.\n"));
    let milder = Script::new(&[sound_probe()]).with_severity("low").serve();
    let run = prove(&sandbox, &milder, &SINCE).exits(1);
    assert_eq!(run.column("findings", "severity"), ["medium"]);
}
