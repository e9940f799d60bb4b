//! What becomes of a candidate once refuters have ruled. Vetting must not be a way to a false green.

use crate::code::finding::{Finding, Severity};

/// Below this worth, a `medium` finding is only a nit.
const WORTH_FIXING: u8 = 5;

/// A refuter's ruling, after the engine has checked its quote.
#[derive(Debug, Clone, PartialEq)]
pub enum VerifiedRuling {
    Confirmed {
        worth: Option<u8>,
    },
    /// With the reason, and where the code shows it.
    Refuted(String),
    /// True, but as true before the change. With the reason, and the old code that shows it.
    Predates(String),
    /// Also a refutation that could not show its evidence.
    Unsure(String),
    /// The refuter failed.
    Unheard,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Fate {
    Accepted(Finding),
    Rejected(Finding, String),
    Predates(Finding, String),
    Unverified(Finding, String),
}

impl VerifiedRuling {
    /// A blocker falls only if a second refuter agrees.
    pub fn needs_second(&self, finding: &Finding) -> bool {
        self.is_against() && finding.severity >= Severity::High
    }

    fn is_against(&self) -> bool {
        matches!(self, Self::Refuted(_) | Self::Predates(_))
    }
}

pub fn fate(mut finding: Finding, first: VerifiedRuling, second: Option<VerifiedRuling>) -> Fate {
    let blocks = finding.severity >= Severity::High;
    let may_fall = !blocks || second.as_ref().is_some_and(VerifiedRuling::is_against);
    match (first, second) {
        (VerifiedRuling::Predates(reason), _)
        | (VerifiedRuling::Refuted(_), Some(VerifiedRuling::Predates(reason)))
            if may_fall =>
        {
            Fate::Predates(finding, reason)
        }
        (VerifiedRuling::Refuted(reason), _) if may_fall => Fate::Rejected(finding, reason),
        (VerifiedRuling::Unsure(reason), _) if !blocks => Fate::Unverified(finding, reason),
        (VerifiedRuling::Confirmed { worth }, _)
        | (_, Some(VerifiedRuling::Confirmed { worth })) => {
            finding.worth = worth;
            let is_ours_to_rate = !blocks && finding.details.rule.is_none();
            if is_ours_to_rate && worth.is_some_and(|worth| worth < WORTH_FIXING) {
                finding.severity = Severity::Low;
            }
            Fate::Accepted(finding)
        }
        _ => Fate::Accepted(finding),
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
            VerifiedRuling::Confirmed { worth: Some(0) },
            against[0].clone(),
            against[1].clone(),
            VerifiedRuling::Unsure(String::new()),
            VerifiedRuling::Unheard,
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
                    !(against.contains(first) && second.is_some_and(|it| against.contains(it))),
                    "{first:?} {second:?}"
                );
            }
        }
    }
}
