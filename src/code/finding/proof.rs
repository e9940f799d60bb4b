//! A probe, and what came of running it on both sides of a change.
//!
//! The doc comments here are part of the published schemas.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A small program that a model wrote to show a defect.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize, JsonSchema)]
pub struct Probe {
    /// The shell command, which exits 0 where the behaviour is right. It is empty if there is no probe.
    pub command: String,
    /// The text of each file that it adds, by its path from the root.
    pub files: BTreeMap<String, String>,
    /// What its output holds when it fails because of the defect.
    pub symptom: String,
}

/// What the engine saw when it ran a finding's probe.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Proof {
    pub outcome: ProofOutcome,
    #[serde(flatten)]
    pub probe: Probe,
    /// Whether the patch cures the defect. It is null if none was tried.
    pub fix: Option<FixStatus>,
    /// The fix, as a unified diff of the head.
    pub patch: Option<String>,
    pub head: Option<ProbeRun>,
    pub base: Option<ProbeRun>,
    /// Why the probe was not run, why it shows nothing, or why the fix failed.
    pub reason: Option<String>,
}

/// How a probe did at the head and at the base, from the weakest evidence to the strongest.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum ProofOutcome {
    /// There was no probe, or it failed for a reason of its own.
    NotRun,
    /// It passes at the head.
    NotReproduced,
    /// It shows the defect at the head and at the base.
    Predates,
    /// It shows the defect at the head, and the base cannot run it.
    Reproduced,
    /// It shows the defect at the head, and passes at the base.
    Regression,
}

/// What came of trying a fix.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum FixStatus {
    /// With the patch the probe passes, and so does the command of `--verify`.
    Verified,
    /// The patch does not apply, or one of those fails with it.
    Failed,
}

/// One run of a probe.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ProbeRun {
    /// It is null if the run was stopped at a limit.
    pub exit: Option<i32>,
    /// What it printed, masked. A long output is cut to its symptom and its end.
    pub output: String,
}

impl Proof {
    /// A proof with no run yet.
    pub fn new(outcome: ProofOutcome, probe: Probe) -> Self {
        Self {
            outcome,
            probe,
            fix: None,
            patch: None,
            head: None,
            base: None,
            reason: None,
        }
    }

    /// The proof of a finding that has no probe, for this reason.
    pub fn without_probe(reason: impl Into<String>) -> Self {
        Self {
            reason: Some(reason.into()),
            ..Self::new(ProofOutcome::NotRun, Probe::default())
        }
    }

    /// Whether the probe shows a defect that the base is not known to have.
    pub fn is_proven(&self) -> bool {
        self.outcome >= ProofOutcome::Reproduced
    }

    /// The patch, if it was seen to cure the defect.
    pub fn verified_patch(&self) -> Option<&str> {
        if self.fix != Some(FixStatus::Verified) {
            return None;
        }
        self.patch.as_deref()
    }

    /// Whether it is better evidence than `other`, or as good and with a better fix.
    pub fn is_better_than(&self, other: &Self) -> bool {
        let worth = |proof: &Self| (proof.outcome, proof.verified_patch().is_some());
        worth(self) > worth(other)
    }

    /// What the runs show, as a clause.
    pub fn summary(&self) -> String {
        let clause = match (self.outcome, &self.reason) {
            (ProofOutcome::NotRun, Some(reason)) => reason,
            (ProofOutcome::NotRun, None) => "no probe was run",
            (ProofOutcome::NotReproduced, _) => {
                "not reproduced, as its probe passes with the change"
            }
            (ProofOutcome::Predates, _) => "its probe fails both with the change and before it",
            (ProofOutcome::Reproduced, _) => {
                "its probe fails with the change, and cannot run before it"
            }
            (ProofOutcome::Regression, _) => {
                "its probe passes before the change, and fails with it"
            }
        };
        clause.to_owned()
    }

    /// Drops the patch and what the runs printed.
    pub fn keep_only_probe(&mut self) {
        self.patch = None;
        self.fix = None;
        for run in self.head.iter_mut().chain(&mut self.base) {
            run.output.clear();
        }
    }

    /// Makes the runs count for nothing, for this reason.
    pub fn discredit(&mut self, reason: String) {
        self.outcome = ProofOutcome::NotRun;
        self.fix = None;
        self.patch = None;
        self.reason = Some(reason);
    }
}
