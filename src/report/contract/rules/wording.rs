//! How the `rules` contract words a review for the shared formats.

use super::render;
use crate::checks::Priority;
use crate::code::finding::Finding;
use crate::code::text::printable;
use crate::record::{Review, Status};
use crate::report::contract::interface::{ContractWording, Headline, VerdictTone};

/// The wording of the `rules` contract.
pub struct RulesWording;

impl ContractWording for RulesWording {
    fn role(&self) -> &'static str {
        "rules"
    }

    fn label(&self, finding: &Finding) -> &'static str {
        Priority::from(finding.severity).name()
    }

    fn headline(&self, review: &Review) -> Headline {
        let counts = review.priority_counts();
        match review.rules_score() {
            Some(score) if review.status != Status::Incomplete => {
                let table = score.table.as_deref().unwrap_or("the default table");
                let source = format!("{counts} (\"{}\" in {table})", score.row.counts);
                let verdict = format!("score {}/5", score.row.score);
                Headline::new(review, verdict, printable(&source))
            }
            // The review is incomplete or empty, and its headline says so in place of a score.
            _ => Headline::new(review, String::new(), counts.to_string()),
        }
    }

    fn report(&self, review: &Review) -> String {
        render::render(review)
    }

    fn tone(&self, review: &Review) -> VerdictTone {
        match review.rules_score().map(|score| score.row.score) {
            Some(..=2) => VerdictTone::Blocking,
            Some(5..) if review.status != Status::Incomplete => VerdictTone::Passing,
            _ => VerdictTone::Cautious,
        }
    }
}
