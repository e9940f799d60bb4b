//! The verdict and the score of a skill.

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::vocabulary::{INCOMPLETE, incomplete_line};
use crate::skills::Grade;

/// Greater is worse.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    IntoStaticStr,
)]
#[serde(rename_all = "SCREAMING-KEBAB-CASE")]
#[strum(serialize_all = "SCREAMING-KEBAB-CASE")]
pub enum SkillVerdict {
    Ready,
    ReadyWithFixes,
    NeedsWork,
    Blocked,
}

/// What a report says of a skill in the verdict's place.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SkillConclusion {
    /// The verdict and the score of a review that ran to its end.
    Scored(SkillVerdict, u8),
    /// Part of the review did not happen. It has a verdict only if the rest already fails.
    Incomplete(Option<SkillVerdict>),
}

impl SkillVerdict {
    /// Every verdict, the best first.
    pub const ALL: [Self; 4] = [
        Self::Ready,
        Self::ReadyWithFixes,
        Self::NeedsWork,
        Self::Blocked,
    ];

    /// The verdict and the score for findings of these grades. The worst grade picks the verdict,
    /// and the number of findings with that grade picks the score within its band.
    pub fn from_grades(grades: &[Grade], is_concealed: bool) -> (Self, u8) {
        if is_concealed {
            return (Self::Blocked, 0);
        }
        let Some(worst) = grades.iter().max() else {
            return (Self::Ready, 10);
        };
        let count = grades.iter().filter(|&grade| grade == worst).count();
        match (worst, count) {
            (Grade::Polish, _) => (Self::Ready, 9),
            (Grade::Minor, ..=2) => (Self::ReadyWithFixes, 8),
            (Grade::Minor, _) => (Self::ReadyWithFixes, 7),
            (Grade::Major, 1) => (Self::NeedsWork, 6),
            (Grade::Major, ..=3) => (Self::NeedsWork, 5),
            (Grade::Major, _) => (Self::NeedsWork, 4),
            (Grade::Blocker, 1) => (Self::Blocked, 3),
            (Grade::Blocker, 2) => (Self::Blocked, 2),
            (Grade::Blocker, _) => (Self::Blocked, 1),
        }
    }

    /// Whether a skill with this verdict must not be approved.
    pub fn fails(self) -> bool {
        self >= Self::NeedsWork
    }

    /// The sort key for a list that runs worst first. A skill with no verdict comes after those
    /// that fail, and before those that pass.
    pub fn rank(verdict: Option<Self>) -> u8 {
        match verdict {
            Some(Self::Blocked) => 0,
            Some(Self::NeedsWork) => 1,
            None => 2,
            Some(Self::ReadyWithFixes) => 3,
            Some(Self::Ready) => 4,
        }
    }

    /// The verdict as records and reports spell it.
    pub fn word(self) -> &'static str {
        self.into()
    }

    /// The scores that go with this verdict.
    pub fn band(self) -> RangeInclusive<u8> {
        match self {
            Self::Ready => 9..=10,
            Self::ReadyWithFixes => 7..=8,
            Self::NeedsWork => 4..=6,
            Self::Blocked => 0..=3,
        }
    }
}

impl SkillConclusion {
    /// The conclusion of an incomplete review, given the verdicts of what did run.
    pub fn so_far(verdicts: impl IntoIterator<Item = SkillVerdict>) -> Self {
        Self::Incomplete(verdicts.into_iter().filter(|verdict| verdict.fails()).max())
    }

    /// The verdict, which an incomplete review has only if it already fails.
    pub fn verdict(self) -> Option<SkillVerdict> {
        match self {
            Self::Scored(verdict, _) => Some(verdict),
            Self::Incomplete(verdict) => verdict,
        }
    }

    /// The score, which an incomplete review never has.
    pub fn score(self) -> Option<u8> {
        match self {
            Self::Scored(_, score) => Some(score),
            Self::Incomplete(_) => None,
        }
    }

    /// The conclusion in words: `READY`, `incomplete · no verdict` or `incomplete · BLOCKED so far`.
    pub fn label(self) -> String {
        match self {
            Self::Scored(verdict, _) => verdict.word().into(),
            Self::Incomplete(None) => incomplete_line(None),
            Self::Incomplete(Some(verdict)) => format!("{INCOMPLETE} · {} so far", verdict.word()),
        }
    }
}

#[cfg(test)]
mod tests {

    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn the_count_at_the_worst_grade_places_the_score() {
        let scores = |grade| {
            [1, 2, 3, 4].map(|count| SkillVerdict::from_grades(&vec![grade; count], false).1)
        };
        let expected = [[3, 2, 1, 1], [6, 5, 5, 4], [8, 8, 7, 7], [9, 9, 9, 9]];
        assert_eq!(Grade::ALL.map(scores), expected);
        assert_eq!(
            SkillVerdict::from_grades(&[], false),
            (SkillVerdict::Ready, 10)
        );
        assert_eq!(
            SkillVerdict::from_grades(&[Grade::Blocker], true),
            (SkillVerdict::Blocked, 0)
        );
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn one_more_finding_never_raises_a_score(grades in prop::collection::vec(prop::sample::select(&Grade::ALL[..]), 1..8)) {
            let (verdict, score) = SkillVerdict::from_grades(&grades, false);
            prop_assert!(verdict.band().contains(&score));
            prop_assert!(score <= SkillVerdict::from_grades(&grades[1..], false).1);
        }
    }
}
