//! The arithmetic of the `pr` contract.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::code::finding::Severity;

/// What a review concludes.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[non_exhaustive]
pub enum Verdict {
    /// Nothing above `low` was found.
    #[serde(rename = "ship it")]
    ShipIt,
    /// The worst finding is `medium`.
    #[serde(rename = "needs fixes")]
    NeedsFixes,
    /// A finding is `high` or `critical`.
    #[serde(rename = "blocked")]
    Blocked,
    /// `staff`: a complete review found and asked nothing.
    #[serde(rename = "Approve")]
    Approve,
    /// `security`: a complete review found nothing.
    #[serde(rename = "Approve (security)")]
    ApproveSecurity,
    /// `staff`, `security`: something minor is open, or the review is not complete.
    #[serde(rename = "Approve with follow-up")]
    ApproveWithFollowUp,
    /// `staff`: the worst finding is `medium`.
    #[serde(rename = "Request changes")]
    RequestChanges,
    /// `staff`, `security`: nothing blocks, but the change is too wide for one review.
    #[serde(rename = "Split required")]
    SplitRequired,
    /// `staff`: a finding is `high` or `critical`.
    #[serde(rename = "Block")]
    Block,
    /// `security`: a finding is `high` or `critical`.
    #[serde(rename = "Block (security)")]
    BlockSecurity,
}

/// Stands where an incomplete review's verdict would.
pub const INCOMPLETE: &str = "incomplete";

/// The first line of an incomplete review, with the failing verdict of what did run, if any.
pub fn incomplete_line(failing: Option<Verdict>) -> String {
    match failing {
        Some(verdict) => format!("{INCOMPLETE} · {verdict} so far"),
        None => format!("{INCOMPLETE} · no verdict"),
    }
}

/// A severity in the contract's words.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum MergeClass {
    MustFix,
    ShouldFix,
    Nit,
}

/// How many findings each class has, and how many things remain unverified.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, JsonSchema)]
pub struct Tally {
    pub must_fix: usize,
    pub should_fix: usize,
    pub nit: usize,
    pub unverified: usize,
}

impl Tally {
    /// An unmet criterion goes into `classes` as a finding does.
    pub fn of(classes: impl IntoIterator<Item = MergeClass>, unverified: usize) -> Self {
        let mut tally = Self {
            unverified,
            ..Self::default()
        };
        for class in classes {
            match class {
                MergeClass::MustFix => tally.must_fix += 1,
                MergeClass::ShouldFix => tally.should_fix += 1,
                MergeClass::Nit => tally.nit += 1,
            }
        }
        tally
    }

    /// The three classes, worst first, and then what is unverified.
    pub fn counts(self) -> [usize; 4] {
        [self.must_fix, self.should_fix, self.nit, self.unverified]
    }

    pub fn verdict(self) -> Verdict {
        match self {
            Self { must_fix: 1.., .. } => Verdict::Blocked,
            Self {
                should_fix: 1.., ..
            } => Verdict::NeedsFixes,
            _ => Verdict::ShipIt,
        }
    }

    /// From 0 to 100. It never decides the verdict.
    pub fn score(self) -> u8 {
        let costs = [
            (self.must_fix, 40),
            (self.should_fix, 15),
            (self.nit, 3),
            (self.unverified, 10),
        ];
        let deduct = |left: usize, (count, cost): (usize, usize)| {
            left.saturating_sub(count.saturating_mul(cost))
        };
        costs.into_iter().fold(100, deduct) as u8
    }

    /// The two lines that open the report of an incomplete review.
    pub fn incomplete_headline(self) -> [String; 2] {
        let [_, counts] = self.headline();
        let failing = Some(self.verdict()).filter(|&verdict| verdict != Verdict::ShipIt);
        [incomplete_line(failing), counts]
    }

    /// The two lines that open a report.
    pub fn headline(self) -> [String; 2] {
        let Self {
            must_fix,
            should_fix,
            nit,
            unverified,
        } = self;
        [
            format!("{} · {}%", self.verdict(), self.score()),
            format!(
                "must-fix={must_fix} should-fix={should_fix} nit={nit} unverified={unverified}"
            ),
        ]
    }
}

impl From<Severity> for MergeClass {
    fn from(severity: Severity) -> Self {
        match severity {
            Severity::Critical | Severity::High => Self::MustFix,
            Severity::Medium => Self::ShouldFix,
            Severity::Low => Self::Nit,
        }
    }
}

impl MergeClass {
    pub fn name(self) -> &'static str {
        match self {
            Self::MustFix => "must-fix",
            Self::ShouldFix => "should-fix",
            Self::Nit => "nit",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::ShipIt => "ship it",
            Self::NeedsFixes => "needs fixes",
            Self::Blocked => "blocked",
            Self::Approve => "Approve",
            Self::ApproveSecurity => "Approve (security)",
            Self::ApproveWithFollowUp => "Approve with follow-up",
            Self::RequestChanges => "Request changes",
            Self::SplitRequired => "Split required",
            Self::Block => "Block",
            Self::BlockSecurity => "Block (security)",
        })
    }
}

#[cfg(test)]
mod tests {

    use proptest::prelude::*;

    use super::MergeClass::{MustFix, Nit, ShouldFix};
    use super::*;
    use crate::testing::seeded;

    #[test]
    fn the_nine_worked_rows_of_the_contract() {
        let (unmet, unmet_and_unsafe) = (ShouldFix, MustFix);
        let rows: [(&[MergeClass], usize, &str); 9] = [
            (&[unmet], 0, "needs fixes · 85%"),
            (&[unmet_and_unsafe], 0, "blocked · 60%"),
            (&[Nit, Nit], 0, "ship it · 94%"),
            (&[], 2, "ship it · 80%"),
            (&[ShouldFix], 0, "needs fixes · 85%"),
            (&[ShouldFix, Nit], 0, "needs fixes · 82%"),
            (&[MustFix], 0, "blocked · 60%"),
            (&[MustFix, ShouldFix, ShouldFix, Nit], 1, "blocked · 17%"),
            (&[MustFix, MustFix, MustFix], 0, "blocked · 0%"),
        ];
        for (classes, unverified, line) in rows {
            assert_eq!(
                Tally::of(classes.iter().copied(), unverified).headline()[0],
                line
            );
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn one_more_finding_never_helps(
            classes in prop::collection::vec(prop::sample::select(vec![MustFix, ShouldFix, Nit]), 1..8),
            unverified in prop_oneof![0..4usize, Just(usize::MAX)],
        ) {
            let [fewer, all] = [1, 0].map(|skip| Tally::of(classes[skip..].iter().copied(), unverified));
            prop_assert!(all.verdict() >= fewer.verdict());
            prop_assert!(all.score() < fewer.score() || all.score() == 0);
        }
    }
}
