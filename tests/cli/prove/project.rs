//! A shell library with a regression, and a model that writes probes for it.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Panel, Response, Run, Sandbox, finding, ruling};

pub const GUARD: &str = "  if [ $# -eq 0 ]; then echo 0; return; fi\n";
pub const DIVISION: &str = "  echo $((total / $#))";
pub const PROBE: &str = ". ./mean.sh\ngot=$(mean 2>/dev/null)\n[ \"$got\" = 0 ] || { echo \"NO MEAN: got '$got'\"; exit 1; }\n";
/// The fix as a model would write it, with wrong counts and a wrong line.
pub const PATCH: &str = "--- a/mean.sh\n+++ b/mean.sh\n@@ -7,9 +7,1 @@\n mean() {\n\
    +  if [ $# -eq 0 ]; then echo 0; return; fi\n   total=0\n";

/// The library, with this guard before its sum.
pub fn library(guard: &str) -> String {
    format!(
        "mean() {{\n{guard}  total=0\n  for n in \"$@\"; do total=$((total + n)); done\n{DIVISION}\n}}\n"
    )
}

/// `main` has the guard and these other files, and `feature` drops the guard.
pub fn regression(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::reproducible();
    sandbox.write("mean.sh", library(GUARD)).commit(files);
    sandbox.git(&["checkout", "-qb", "feature"]);
    sandbox.commit(&[("mean.sh", &library(""))]);
    sandbox
}

/// The probe that shows the regression, with its patch.
pub fn sound_probe() -> Value {
    json!({"id": "C1", "files": {"probe.sh": PROBE}, "command": "sh probe.sh", "symptom": "NO MEAN", "patch": PATCH})
}

/// A probe that is only this command.
pub fn probe_of(command: &str, symptom: &str) -> Value {
    json!({"id": "C1", "command": command, "symptom": symptom})
}

/// What each kind of seat answers.
pub struct Script {
    pub findings: Vec<Value>,
    /// One for each prover in turn, and then the last again.
    pub probes: Vec<Value>,
    pub ruling: Value,
}

impl Script {
    /// A `medium` finding on the division, these probes, and a refuter that confirms.
    pub fn new(probes: &[Value]) -> Self {
        Self {
            findings: vec![finding("mean.sh", DIVISION, "medium")],
            probes: probes.to_vec(),
            ruling: ruling("confirmed"),
        }
    }

    pub fn with_severity(mut self, severity: &str) -> Self {
        self.findings[0]["severity"] = severity.into();
        self
    }

    pub fn serve(mut self) -> Panel {
        Panel::new(move |asked| {
            if asked.role != "prove" {
                return asked.answer(&self.findings, &self.ruling);
            }
            let probe = match self.probes.len() {
                1 => self.probes[0].clone(),
                _ => self.probes.remove(0),
            };
            Response::chat(&json!({"probes": [probe]}).to_string(), "stop")
        })
    }
}

/// The flags that turn proving on, and then these.
pub fn proving<'a>(args: &[&'a str]) -> Vec<&'a str> {
    let mut all = vec!["--prove"];
    if std::env::var_os("PROOFMARK_TEST_SANDBOX").is_none() {
        all.push("--no-sandbox");
    }
    [&all, args].concat()
}

/// A quick review under `--prove`, not yet run.
pub fn prove_command(sandbox: &Sandbox, panel: &Panel, args: &[&str]) -> Command {
    panel.command(sandbox, &proving(&[&["--quick"], args].concat()))
}

pub fn prove(sandbox: &Sandbox, panel: &Panel, args: &[&str]) -> Run {
    Run::of(&mut prove_command(sandbox, panel, args))
}

/// The proof of the first finding.
pub fn proof(run: &Run) -> Value {
    run.json()["findings"][0]["proof"].clone()
}

/// The prompts that seats of this role got.
pub fn prompts(panel: &Panel, role: &str) -> Vec<String> {
    let asked = panel.asked().into_iter();
    asked
        .filter(|it| it.role == role)
        .map(|it| it.prompt)
        .collect()
}
