//! The recommendation of the `staff` and `security` contracts, and the rows of their checklists.

use super::vocabulary::Verdict;
use crate::code::finding::{Finding, Gate, Severity};
use crate::record::contract::Contract;

/// No two rows of a checklist start with the same letters, if this many are compared.
const ROW_PREFIX_LENGTH: usize = 4;

/// The two contracts that end in a recommendation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Playbook {
    Staff,
    Security,
}

/// All that a recommendation follows from.
#[derive(Debug, Clone, Copy, Default)]
pub struct RecommendationFacts {
    /// The worst severity among the findings and the unmet criteria.
    pub worst: Option<Severity>,
    /// The change is too wide for one review.
    pub needs_split: bool,
    /// A seat has questions for the author.
    pub has_questions: bool,
    /// The review is not `complete`, or its panel lost a member.
    pub has_gaps: bool,
}

impl Playbook {
    /// The playbook of a contract, if it has one.
    pub fn of(contract: Contract) -> Option<Self> {
        match contract {
            Contract::Staff => Some(Self::Staff),
            Contract::Security => Some(Self::Security),
            Contract::Pr | Contract::Rules => None,
        }
    }

    /// The recommendation for these facts. The first rule that fits wins.
    pub fn recommend(self, facts: RecommendationFacts) -> Verdict {
        match (self, facts.worst) {
            (Self::Staff, Some(Severity::High | Severity::Critical)) => Verdict::Block,
            (Self::Security, Some(Severity::High | Severity::Critical)) => Verdict::BlockSecurity,
            _ if facts.needs_split => Verdict::SplitRequired,
            (Self::Staff, Some(Severity::Medium)) => Verdict::RequestChanges,
            (_, Some(_)) => Verdict::ApproveWithFollowUp,
            _ if facts.has_gaps => Verdict::ApproveWithFollowUp,
            (Self::Staff, None) if facts.has_questions => Verdict::ApproveWithFollowUp,
            (Self::Staff, None) => Verdict::Approve,
            (Self::Security, None) => Verdict::ApproveSecurity,
        }
    }

    /// All that the playbook may recommend, the plain approval first.
    pub fn recommendations(self) -> &'static [Verdict] {
        use Verdict::*;
        match self {
            Self::Staff => &[
                Approve,
                ApproveWithFollowUp,
                RequestChanges,
                Block,
                SplitRequired,
            ],
            Self::Security => &[
                ApproveSecurity,
                ApproveWithFollowUp,
                BlockSecurity,
                SplitRequired,
            ],
        }
    }

    /// The rows of the playbook's checklist.
    pub fn dimensions(self) -> &'static [&'static str] {
        match self {
            Self::Staff => &[
                "Architecture",
                "Security (general)",
                "Operations",
                "Performance",
                "Code Quality (12 principles)",
                "Testing",
            ],
            Self::Security => &[
                "Authn / Authz",
                "Input validation & encoding",
                "Secret handling",
                "Cryptography",
                "Trust boundaries",
                "Supply chain",
                "Sandbox / isolation",
                "Logging / observability",
                "Denial of service",
            ],
        }
    }

    /// The row of the checklist that a model means by `name`, however it spells the rest.
    pub fn dimension(self, name: &str) -> Option<&'static str> {
        let mut prefix = name.trim().get(..ROW_PREFIX_LENGTH).unwrap_or(name);
        // "DoS" is short for "Denial of service".
        if prefix.eq_ignore_ascii_case("dos") {
            prefix = "deni";
        }
        self.dimensions()
            .iter()
            .copied()
            .find(|row| row[..ROW_PREFIX_LENGTH].eq_ignore_ascii_case(prefix))
    }
}

/// The gate that a finding blocks on. It has none if the configuration has lowered its severity.
pub fn blocking_gate(finding: &Finding) -> Option<Gate> {
    if finding.severity >= Severity::High {
        finding.gate
    } else {
        None
    }
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::code::finding::Severity::{Critical, High, Low, Medium};

    #[test]
    fn the_first_rule_that_fits_wins() {
        let worst = |severity| RecommendationFacts {
            worst: Some(severity),
            ..RecommendationFacts::default()
        };
        let split = |facts| RecommendationFacts {
            needs_split: true,
            ..facts
        };
        let clean = RecommendationFacts::default();
        let follow_up = "Approve with follow-up";
        for (facts, expected) in [
            (split(worst(Critical)), ["Block", "Block (security)"]),
            (worst(High), ["Block", "Block (security)"]),
            (split(worst(Medium)), ["Split required"; 2]),
            (
                split(RecommendationFacts {
                    has_gaps: true,
                    ..clean
                }),
                ["Split required"; 2],
            ),
            (worst(Medium), ["Request changes", follow_up]),
            (worst(Low), [follow_up; 2]),
            (
                RecommendationFacts {
                    has_questions: true,
                    ..clean
                },
                [follow_up, "Approve (security)"],
            ),
            (
                RecommendationFacts {
                    has_gaps: true,
                    ..clean
                },
                [follow_up; 2],
            ),
            (clean, ["Approve", "Approve (security)"]),
        ] {
            for (playbook, word) in [Playbook::Staff, Playbook::Security]
                .into_iter()
                .zip(expected)
            {
                let verdict = playbook.recommend(facts);
                assert!(playbook.recommendations().contains(&verdict));
                assert_eq!(verdict.to_string(), word);
                assert_eq!(serde_json::to_value(verdict).unwrap(), word);
            }
        }
    }

    #[test]
    fn each_row_is_known_by_its_start() {
        for playbook in [Playbook::Staff, Playbook::Security] {
            for &row in playbook.dimensions() {
                assert_eq!(
                    playbook.dimension(&row.to_lowercase().replace(' ', "_")),
                    Some(row)
                );
            }
            assert_eq!(playbook.dimension("é"), None);
        }
    }
}
