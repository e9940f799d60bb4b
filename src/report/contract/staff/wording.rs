//! How the `staff` and `security` contracts word a review for the shared formats.

use super::template::{self, DEGRADED, INFO, PlaybookTemplate, QUESTIONS, is_in_bucket};
use super::{items, remarks, render};
use crate::code::finding::Finding;
use crate::record::{Playbook, Review, Verdict};
use crate::report::contract::interface::{ContractWording, Headline};

/// The wording of the `staff` or the `security` contract.
pub struct PlaybookWording(pub Playbook);

impl ContractWording for PlaybookWording {
    fn role(&self) -> &'static str {
        match self.0 {
            Playbook::Staff => "staff-engineer",
            Playbook::Security => "security-engineer",
        }
    }

    fn label(&self, finding: &Finding) -> &'static str {
        template::severity_label(self.0, finding)
    }

    fn headline(&self, review: &Review) -> Headline {
        let mut parts = Vec::new();
        if let Some(recommendation) = review.computed_verdict() {
            parts.push(recommendation.to_string());
        }
        if review.is_degraded() {
            parts.push(DEGRADED.into());
        }
        Headline::new(review, parts.join(" · "), counts(self.0, review))
    }

    fn report(&self, review: &Review) -> String {
        render::render(self.0, review)
    }

    fn remarks(&self, review: &Review) -> Vec<(&'static str, String)> {
        remarks::labelled(review)
    }

    fn closing_line(&self, verdict: Verdict) -> Option<String> {
        Some(template::closing_line(&verdict.to_string()))
    }
}

/// The size of each bucket of findings, such as `blockers=1 concerns=0 suggestions=2 unverified=0`.
fn counts(playbook: Playbook, review: &Review) -> String {
    let mut line = String::new();
    // The buckets of findings come first, and the first of the others ends them.
    let buckets = PlaybookTemplate::of(playbook).buckets.iter();
    for bucket in buckets.take_while(|bucket| ![QUESTIONS, INFO].contains(bucket)) {
        let findings = review.findings.iter();
        let found = findings.filter(|accepted| is_in_bucket(playbook, &accepted.finding, bucket));
        let count = found.count() + items::unmet_criteria(review, bucket).len();
        line += &format!("{}={count} ", bucket.to_lowercase());
    }
    line + &format!("unverified={}", review.unverified.len())
}
