//! The fixed words of both templates, which the renderer writes and the validator expects.

use crate::code::finding::Gate;
use crate::record::{Aspect, Playbook};

pub(super) const CLOSING: &str = "Code review emitted (";
pub(super) const TREE_NOTE: &str = "Reviewed local working tree at this point in time — ";
pub(super) const DEGRADED: &str = "DEGRADED: single-reviewer (one-shot reviewer failed 2×)";
pub(super) const LGTM: &str = "LGTM - ";
pub(super) const LGTM_SECURITY: &str = "LGTM (security) - no security-relevant changes";
pub(super) const NOT_ASSESSED: &str = "not assessed";
pub(super) const OVERRIDES: &str = "Overrides Recognized";
/// The one bucket without a count.
pub(super) const PRAISE: &str = "Praise";
pub(super) const SCOPE_LABELS: [&str; 3] = ["Source", "Files changed", "Reference docs"];

pub(super) struct Template {
    pub banner: &'static str,
    pub sections: &'static [Section],
    /// Each bucket's heading, the worst first.
    pub buckets: &'static [&'static str],
    risk: &'static [Aspect],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Section {
    Summary,
    Scope,
    ThreatModel,
    Risk,
    Findings,
    Gates,
    Mitigations,
    Checklist,
    Recommendation,
    NextSteps,
}

impl Template {
    pub fn of(playbook: Playbook) -> Self {
        use Aspect::{BlastRadius, Confidence, DataSensitivity, Prerequisites, Rollback};
        use Section::*;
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
                    "Questions",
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
                buckets: &["Critical", "High", "Medium", "Low", "Info"],
                risk: &[BlastRadius, Prerequisites, DataSensitivity, Confidence],
            },
        }
    }

    /// The lines of the threat model, or of the risk assessment.
    pub fn aspects(&self, section: Section) -> &'static [Aspect] {
        match section {
            Section::ThreatModel => &[Aspect::Adversary, Aspect::Asset, Aspect::OutOfScope],
            _ => self.risk,
        }
    }
}

impl Section {
    pub fn title(self) -> &'static str {
        match self {
            Self::Summary => "Summary",
            Self::Scope => "Scope Reviewed",
            Self::ThreatModel => "Threat Model (assumed)",
            Self::Risk => "Risk Assessment",
            Self::Findings => "Findings",
            Self::Gates => "Hard Gates Triggered",
            Self::Mitigations => "Required Mitigations",
            Self::Checklist => "Dimension Checklist",
            Self::Recommendation => "Recommendation",
            Self::NextSteps => "Next Steps",
        }
    }
}

impl Aspect {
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

pub(super) fn gate_label(gate: Gate) -> String {
    let symptom = match gate {
        Gate::G1 => "swallowed error",
        Gate::G2 => "unguarded shared mutation",
        Gate::G3 => "unparsed boundary input",
        Gate::G4 => "surface-not-invariant patch",
        Gate::G5 => "unexecuted AC regex",
    };
    format!("**{gate:?} ({symptom}):**")
}
