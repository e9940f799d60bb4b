//! The arithmetic of the `pr` contract.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::vocabulary::{Verdict, incomplete_line};
use crate::code::finding::Severity;

const FULL_SCORE: usize = 100;
// What one of each takes off the score.
const MUST_FIX_COST: usize = 40;
const SHOULD_FIX_COST: usize = 15;
const NIT_COST: usize = 3;
const UNVERIFIED_COST: usize = 10;

/// A severity in the contract's words.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema, IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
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
    /// Counts the classes. An unmet criterion goes into `classes` as a finding does.
    pub fn new(classes: impl IntoIterator<Item = MergeClass>, unverified: usize) -> Self {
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

    /// The counts of the three classes, worst first, and then the count of what is unverified.
    pub fn counts(self) -> [usize; 4] {
        [self.must_fix, self.should_fix, self.nit, self.unverified]
    }

    /// The verdict, which the worst class alone decides.
    pub fn verdict(self) -> Verdict {
        if self.must_fix > 0 {
            Verdict::Blocked
        } else if self.should_fix > 0 {
            Verdict::NeedsFixes
        } else {
            Verdict::ShipIt
        }
    }

    /// The score, from 0 to 100. It never decides the verdict.
    pub fn score(self) -> u8 {
        let costs = [
            (self.must_fix, MUST_FIX_COST),
            (self.should_fix, SHOULD_FIX_COST),
            (self.nit, NIT_COST),
            (self.unverified, UNVERIFIED_COST),
        ];
        let mut score = FULL_SCORE;
        for (count, cost) in costs {
            score = score.saturating_sub(count.saturating_mul(cost));
        }
        score as u8
    }

    /// The two lines that state a tally: the verdict with the score, and the counts.
    pub fn headline(self) -> [String; 2] {
        let verdict = format!("{} · {}%", self.verdict(), self.score());
        [verdict, self.counts_line()]
    }

    /// The two lines that state the tally of an incomplete review, which cannot pass.
    pub fn incomplete_headline(self) -> [String; 2] {
        let failing = match self.verdict() {
            Verdict::ShipIt => None,
            verdict => Some(verdict),
        };
        [incomplete_line(failing), self.counts_line()]
    }

    /// The counts in one line, such as `must-fix=1 should-fix=0 nit=2 unverified=0`.
    pub fn counts_line(self) -> String {
        let [must_fix, should_fix, nit, unverified] = self.counts();
        format!("must-fix={must_fix} should-fix={should_fix} nit={nit} unverified={unverified}")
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
    /// The class as the contract spells it.
    pub fn name(self) -> &'static str {
        self.into()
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
        let unmet = ShouldFix;
        let unmet_and_unsafe = MustFix;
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
                Tally::new(classes.iter().copied(), unverified).headline()[0],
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
            let [fewer, all] = [1, 0].map(|skip| Tally::new(classes[skip..].iter().copied(), unverified));
            prop_assert!(all.verdict() >= fewer.verdict());
            prop_assert!(all.score() < fewer.score() || all.score() == 0);
        }
    }
}
