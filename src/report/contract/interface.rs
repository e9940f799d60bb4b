//! What the shared formats ask of a contract.

use crate::code::finding::Finding;
use crate::record::{Review, Status, Verdict, incomplete_line};
use crate::report::sentences;

/// All that differs between contracts in how a code review is shown.
pub trait ContractWording {
    /// The name under which the contract's reviewer signs a re-review.
    fn role(&self) -> &'static str;

    /// A finding's severity in the contract's words.
    fn label(&self, finding: &Finding) -> &'static str;

    /// The two lines that open a report.
    fn headline(&self, review: &Review) -> Headline;

    /// The contract's full report, in Markdown.
    fn report(&self, review: &Review) -> String;

    /// How good the headline's news is.
    fn tone(&self, review: &Review) -> VerdictTone {
        VerdictTone::from_verdict(review)
    }

    /// What the contract reports beyond the parts that every review has, as labels and plain texts.
    fn remarks(&self, _review: &Review) -> Vec<(&'static str, String)> {
        Vec::new()
    }

    /// How many `low` findings a terminal shows in full. The rest get a line each.
    fn nits_in_full(&self) -> usize {
        usize::MAX
    }

    /// The line with which the contract ends a report, if it has one.
    fn closing_line(&self, _verdict: Verdict) -> Option<String> {
        None
    }
}

/// The two lines that open a report, as plain text.
pub struct Headline {
    /// The verdict or the score, or what stands in for it.
    pub verdict: String,
    /// The counts behind it.
    pub counts: String,
}

/// Whether a verdict is bad news, good news or in between.
#[derive(Debug, Clone, Copy)]
pub enum VerdictTone {
    Blocking,
    Cautious,
    Passing,
}

impl Headline {
    /// Takes a contract's own lines. An incomplete or empty review says so in the verdict's place.
    pub fn new(review: &Review, verdict: String, counts: String) -> Self {
        let verdict = match review.status {
            Status::Complete | Status::ChecksOnly => verdict,
            Status::Incomplete => incomplete_line(review.computed_verdict()),
            Status::Empty => format!("nothing to review: {}", sentences::why_empty(review)),
        };
        Self { verdict, counts }
    }
}

impl VerdictTone {
    /// The tone of a review's verdict. An incomplete review is never good news.
    pub fn from_verdict(review: &Review) -> Self {
        match review.verdict {
            Some(Verdict::Blocked | Verdict::Block | Verdict::BlockSecurity) => Self::Blocking,
            _ if review.status == Status::Incomplete => Self::Cautious,
            Some(Verdict::ShipIt | Verdict::Approve | Verdict::ApproveSecurity) => Self::Passing,
            _ => Self::Cautious,
        }
    }
}
