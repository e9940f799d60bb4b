//! What provers are told of the sandbox and of their earlier tries, and refuters of the probes.
//!
//! The output of a run and the tools of a machine differ from one time to the next. So they go among a
//! seat's observations, which are no part of the key that its reply is stored under.

use crate::code::finding::{Finding, Probe, ProbeRun, Proof, ProofOutcome};
use crate::seats::context::fenced;

/// What a refuter is told if any of its candidates has a probe.
pub const FOR_REFUTER: &str = include_str!("refute_probe.md");

/// The user's own commands, which tell how the project is built and tested.
pub fn commands(setup: Option<&str>, verify: Option<&str>) -> String {
    let mut text = String::new();
    if let Some(setup) = setup {
        text += &format!(
            "\nThis has been run in the copy, and what it made is there:\n{}",
            fenced("command", setup)
        );
    }
    if let Some(verify) = verify {
        text += &format!(
            "\nThis runs the project's tests, and must pass with a patch:\n{}",
            fenced("command", verify)
        );
    }
    text
}

/// What a probe finds installed.
pub fn machine(tools: &[&str], dependencies: &[&str], seconds: u64) -> String {
    let mut text = format!(
        "\nA probe may run for {seconds} seconds. Besides the usual commands, it has: {}. The programs in \
         `.venv/bin` and `node_modules/.bin`, if there are any, come first on `PATH`.\n",
        tools.join(", ")
    );
    if !dependencies.is_empty() {
        text += "These folders hold the project's dependencies, and may be read-only:\n";
        text += &fenced("paths", &dependencies.join("\n"));
    }
    text
}

/// The claims that a seat which explores need not probe.
pub fn claims_made(findings: &[&Finding]) -> String {
    let lines = findings
        .iter()
        .map(|it| format!("{}: {}\n", it.location, it.title));
    format!(
        "\nThe claims so far:\n{}",
        fenced("claims", &lines.collect::<String>())
    )
}

/// A seat's last try for a candidate, and what came of it.
pub fn last_try(number: usize, probe: &Probe, patch: Option<&str>, proof: &Proof) -> String {
    let mut text = format!("\nYour last probe for C{number}:\n{}", self::probe(probe));
    if let Some(patch) = patch {
        text += &fenced("patch", patch);
    }
    text += &match (&proof.reason, proof.is_proven()) {
        (Some(reason), true) => format!(
            "It shows the defect, but the patch is no fix:\n{}Give the same probe with a better patch.\n",
            fenced("reason", reason)
        ),
        (Some(reason), false) => {
            format!("It shows nothing:\n{}Mend it.\n", fenced("reason", reason))
        }
        (None, _) => {
            "It passes after the change. If its trigger was only nearly right, mend it. If the \
            candidate is wrong, answer \"cannot\".\n"
                .to_owned()
        }
    };
    text
}

/// What a run printed. `what` names the run.
pub fn output(what: &str, output: &str) -> String {
    format!("\nThe output of {what}:\n{}", fenced("output", output))
}

/// A candidate's probe and its outcome, for a refuter. It is empty if no probe ran to an end.
pub fn probe_for_refuter(proof: &Proof) -> String {
    let outcome = match proof.outcome {
        ProofOutcome::NotRun => return String::new(),
        ProofOutcome::NotReproduced => "passes after the change, so it does not show the defect",
        ProofOutcome::Predates => "shows its symptom both after the change and before it",
        ProofOutcome::Reproduced => {
            "shows its symptom after the change, and cannot be run before it"
        }
        ProofOutcome::Regression => "shows its symptom after the change, and passes before it",
    };
    format!("Its probe {outcome}:\n{}", probe(&proof.probe))
}

/// The outputs of that probe's runs.
pub fn runs_for_refuter(number: usize, proof: &Proof) -> String {
    let run = |when: &str, run: &Option<ProbeRun>| match run {
        Some(run) if proof.outcome != ProofOutcome::NotRun => {
            output(&format!("C{number}'s probe {when} the change"), &run.output)
        }
        _ => String::new(),
    };
    run("after", &proof.head) + &run("before", &proof.base)
}

fn probe(probe: &Probe) -> String {
    let mut text = format!("command: {}\nsymptom: {}\n", probe.command, probe.symptom);
    for (path, content) in &probe.files {
        text += &format!("\n==> {path} <==\n{content}\n");
    }
    fenced("probe", &text)
}
