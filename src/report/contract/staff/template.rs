//! The fixed words of both templates, which the renderer writes and the validator expects.

use crate::code::finding::{Finding, Gate, Severity};
use crate::record::{Aspect, Playbook};
pub(super) use crate::report::sentences::DEGRADED;

/// How the last line of a report starts. The recommendation follows.
pub(super) const CLOSING: &str = "Code review emitted (";
/// How the note on a work tree that may have moved on starts.
pub(super) const TREE_NOTE: &str = "Reviewed local working tree at this point in time — ";
/// How the one-line `staff` report starts. The summary follows.
pub(super) const LGTM: &str = "LGTM - ";
/// The one-line `security` report.
pub(super) const LGTM_SECURITY: &str = "LGTM (security) - no security-relevant changes";
/// What stands for an aspect of the risk that no seat stated.
pub(super) const NOT_ASSESSED: &str = "not assessed";
/// The `staff` bucket of questions for the author.
pub(super) const QUESTIONS: &str = "Questions";
/// The `staff` bucket of what was done well. It is the one bucket without a count.
pub(super) const PRAISE: &str = "Praise";
/// The `staff` bucket of markers that answered a gate.
pub(super) const OVERRIDES: &str = "Overrides Recognized";
/// The `security` bucket of all that is not a finding.
pub(super) const INFO: &str = "Info";
/// The labels of the bullets under Scope Reviewed, in order.
pub(super) const SCOPE_LABELS: [&str; 3] = ["Source", "Files changed", "Reference docs"];

/// The layout of one playbook's report.
pub(super) struct PlaybookTemplate {
    /// The report's heading.
    pub banner: &'static str,
    pub sections: &'static [PlaybookSection],
    /// The heading of each list under Findings, the worst first.
    pub buckets: &'static [&'static str],
    /// The lines of the risk assessment.
    risk: &'static [Aspect],
}

/// A section of a report.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
pub(super) enum PlaybookSection {
    Summary,
    #[strum(serialize = "Scope Reviewed")]
    Scope,
    #[strum(serialize = "Threat Model (assumed)")]
    ThreatModel,
    #[strum(serialize = "Risk Assessment")]
    Risk,
    Findings,
    #[strum(serialize = "Hard Gates Triggered")]
    Gates,
    #[strum(serialize = "Required Mitigations")]
    Mitigations,
    #[strum(serialize = "Dimension Checklist")]
    Checklist,
    Recommendation,
    #[strum(serialize = "Next Steps")]
    NextSteps,
}

impl PlaybookTemplate {
    /// The template of a playbook.
    pub fn of(playbook: Playbook) -> Self {
        use Aspect::{BlastRadius, Confidence, DataSensitivity, Prerequisites, Rollback};
        use PlaybookSection::*;
        match playbook {
            Playbook::Staff => Self {
                banner: "## Review (general — @staff-engineer)",
                sections: &[
                    Summary,
                    Scope,
                    Risk,
                    Findings,
                    Gates,
                    Checklist,
                    Recommendation,
                    NextSteps,
                ],
                buckets: &[
                    "Blockers",
                    "Concerns",
                    "Suggestions",
                    QUESTIONS,
                    PRAISE,
                    OVERRIDES,
                ],
                risk: &[BlastRadius, Rollback, Confidence],
            },
            Playbook::Security => Self {
                banner: "## Review (security — @security-engineer)",
                sections: &[
                    Summary,
                    Scope,
                    ThreatModel,
                    Risk,
                    Findings,
                    Mitigations,
                    Checklist,
                    Recommendation,
                    NextSteps,
                ],
                buckets: &["Critical", "High", "Medium", "Low", INFO],
                risk: &[BlastRadius, Prerequisites, DataSensitivity, Confidence],
            },
        }
    }

    /// The lines of the threat model, or of the risk assessment.
    pub fn aspects(&self, section: PlaybookSection) -> &'static [Aspect] {
        match section {
            PlaybookSection::ThreatModel => &[Aspect::Adversary, Aspect::Asset, Aspect::OutOfScope],
            _ => self.risk,
        }
    }
}

impl PlaybookSection {
    /// The section's heading, without its hashes.
    pub fn title(self) -> &'static str {
        self.into()
    }
}

impl Aspect {
    /// The label before the aspect in a report.
    pub fn label(self) -> &'static str {
        match self {
            Self::Adversary => "Adversary",
            Self::Asset => "Asset under defense",
            Self::OutOfScope => "Out of scope",
            Self::BlastRadius => "Blast radius",
            Self::Rollback => "Rollback complexity",
            Self::Prerequisites => "Exploit prerequisites",
            Self::DataSensitivity => "Data sensitivity",
            Self::Confidence => "Confidence",
        }
    }
}

/// The bold label before a gate's entries.
pub(super) fn gate_label(gate: Gate) -> String {
    let symptom = match gate {
        Gate::G1 => "swallowed error",
        Gate::G2 => "unguarded shared mutation",
        Gate::G3 => "unparsed boundary input",
        Gate::G4 => "surface-not-invariant patch",
        Gate::G5 => "unexecuted AC regex",
    };
    format!("**{gate} ({symptom}):**")
}

/// The last line of a report.
pub(super) fn closing_line(recommendation: &str) -> String {
    format!("{CLOSING}{recommendation}).")
}

/// A finding's severity in the playbook's words.
pub(super) fn severity_label(playbook: Playbook, finding: &Finding) -> &'static str {
    match (playbook, finding.severity) {
        (Playbook::Staff, Severity::Critical | Severity::High) => "Blocker",
        (Playbook::Staff, Severity::Medium) => "Concern",
        (Playbook::Staff, Severity::Low) => "Suggestion",
        (Playbook::Security, Severity::Critical) => "Critical",
        (Playbook::Security, Severity::High) if finding.gate.is_some() => "Critical",
        (Playbook::Security, Severity::High) => "High",
        (Playbook::Security, Severity::Medium) => "Medium",
        (Playbook::Security, Severity::Low) => "Low",
    }
}

/// Whether a finding is listed in a bucket. A bucket is named for its label, or that label's plural.
pub(super) fn is_in_bucket(playbook: Playbook, finding: &Finding, bucket: &str) -> bool {
    bucket.starts_with(severity_label(playbook, finding))
}
