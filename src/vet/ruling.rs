//! What becomes of a candidate once refuters have ruled. Vetting must be no way to a false pass.

use super::candidate::FindingIdentity;
use crate::code::finding::{Finding, Severity};

/// Below this worth, a `medium` finding can wait for a follow-up.
const MIN_WORTH_FIXING: u8 = 5;

/// A refuter's ruling, after the engine has checked its quote.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum VerifiedRuling {
    /// The finding holds. `worth` says how much it matters to users, from 0 to 10, and `same_as`
    /// names another candidate with the same cause.
    Confirmed {
        worth: Option<u8>,
        same_as: Option<FindingIdentity>,
    },
    /// The finding is wrong. The text gives the reason, and the code that shows it.
    Refuted(String),
    /// The finding was as true before the change. The text gives the reason, and the old code.
    Predates(String),
    /// The refuter could not tell, or ruled against the finding and showed no evidence.
    Unsure(String),
    /// The refuter failed, so there is no ruling.
    Missing,
}

/// What becomes of a candidate's finding. Each variant but the first also has the reason.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Fate {
    Accepted(Finding),
    Rejected(Finding, String),
    Predates(Finding, String),
    Unverified(Finding, String),
}

impl VerifiedRuling {
    /// Whether this ruling would drop a blocker, which takes a second refuter's agreement.
    pub fn needs_second(&self, finding: &Finding) -> bool {
        let is_against = matches!(self, Self::Refuted(_) | Self::Predates(_));
        is_against && finding.severity >= Severity::High
    }
}

/// Decides a finding's fate from its refuters' rulings. Only a blocker has a `second`.
pub(super) fn fate(
    finding: Finding,
    first: VerifiedRuling,
    second: Option<VerifiedRuling>,
) -> Fate {
    if finding.severity >= Severity::High {
        fate_of_blocker(finding, first, second.unwrap_or(VerifiedRuling::Missing))
    } else {
        fate_of_minor_finding(finding, first)
    }
}

/// A blocker keeps its severity, and stands unless both rulings are against it.
fn fate_of_blocker(mut finding: Finding, first: VerifiedRuling, second: VerifiedRuling) -> Fate {
    use VerifiedRuling::{Confirmed, Predates, Refuted};
    match (first, second) {
        (Refuted(reason), Refuted(_)) => Fate::Rejected(finding, reason),
        (Predates(reason), Refuted(_) | Predates(_)) | (Refuted(_), Predates(reason)) => {
            Fate::Predates(finding, reason)
        }
        (Confirmed { worth, .. }, _) | (_, Confirmed { worth, .. }) => {
            finding.worth = worth;
            Fate::Accepted(finding)
        }
        _ => Fate::Accepted(finding),
    }
}

/// Any other finding follows its one ruling.
fn fate_of_minor_finding(mut finding: Finding, ruling: VerifiedRuling) -> Fate {
    match ruling {
        VerifiedRuling::Refuted(reason) => Fate::Rejected(finding, reason),
        VerifiedRuling::Predates(reason) => Fate::Predates(finding, reason),
        VerifiedRuling::Unsure(reason) => Fate::Unverified(finding, reason),
        VerifiedRuling::Missing => Fate::Accepted(finding),
        VerifiedRuling::Confirmed { worth, .. } => {
            finding.worth = worth;
            // A repository's rule fixes the severity of whatever breaks it.
            let is_under_a_rule = finding.details.rule.is_some();
            if !is_under_a_rule && worth.is_some_and(|worth| worth < MIN_WORTH_FIXING) {
                finding.severity = Severity::Low;
            }
            Fate::Accepted(finding)
        }
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn a_blocker_is_never_demoted_and_falls_only_to_two_refutations() {
        let against = [
            VerifiedRuling::Refuted(String::new()),
            VerifiedRuling::Predates(String::new()),
        ];
        let all = [
            VerifiedRuling::Confirmed {
                same_as: None,
                worth: Some(0),
            },
            against[0].clone(),
            against[1].clone(),
            VerifiedRuling::Unsure(String::new()),
            VerifiedRuling::Missing,
        ];
        for first in &all {
            for second in all.iter().map(Some).chain([None]) {
                let fate = fate(
                    Finding::for_test("a", 1, Severity::High, "t"),
                    first.clone(),
                    second.cloned(),
                );
                let stands = matches!(
                    fate,
                    Fate::Accepted(Finding {
                        severity: Severity::High,
                        ..
                    })
                );
                assert_eq!(
                    stands,
                    !(against.contains(first)
                        && second.is_some_and(|second| against.contains(second))),
                    "{first:?} {second:?}"
                );
            }
        }
    }
}
