//! The verdict and the score of a skill.

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::tally::{INCOMPLETE, incomplete_line};
use crate::skills::{Grade, SkillFinding};

/// Greater is worse.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "SCREAMING-KEBAB-CASE")]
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

/// What makes a skill review exit 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, clap::ValueEnum)]
pub enum SkillFailOn {
    /// NEEDS-WORK or BLOCKED
    #[default]
    #[value(alias = "needs-fixes")]
    NeedsWork,
    Blocked,
    /// A major or a blocker of the safety scan
    Safety,
    Never,
}

impl SkillFailOn {
    pub fn fails(self, finding: &SkillFinding) -> bool {
        match self {
            Self::NeedsWork => finding.severity >= Grade::Major,
            Self::Blocked => finding.severity == Grade::Blocker,
            Self::Safety => finding.severity >= Grade::Major && finding.hazard.is_some(),
            Self::Never => false,
        }
    }
}

impl SkillVerdict {
    pub const ALL: [Self; 4] = [
        Self::Ready,
        Self::ReadyWithFixes,
        Self::NeedsWork,
        Self::Blocked,
    ];

    /// The worst grade picks the band, and its count the place in it.
    pub fn of(grades: &[Grade], is_concealed: bool) -> (Self, u8) {
        let worst = grades.iter().max();
        match (
            worst,
            grades.iter().filter(|&grade| Some(grade) == worst).count(),
        ) {
            _ if is_concealed => (Self::Blocked, 0),
            (None, _) => (Self::Ready, 10),
            (Some(Grade::Polish), _) => (Self::Ready, 9),
            (Some(Grade::Minor), ..=2) => (Self::ReadyWithFixes, 8),
            (Some(Grade::Minor), _) => (Self::ReadyWithFixes, 7),
            (Some(Grade::Major), 1) => (Self::NeedsWork, 6),
            (Some(Grade::Major), ..=3) => (Self::NeedsWork, 5),
            (Some(Grade::Major), _) => (Self::NeedsWork, 4),
            (Some(Grade::Blocker), 1) => (Self::Blocked, 3),
            (Some(Grade::Blocker), 2) => (Self::Blocked, 2),
            (Some(Grade::Blocker), _) => (Self::Blocked, 1),
        }
    }

    /// Whether a skill with this verdict must not be approved.
    pub fn fails(self) -> bool {
        self >= Self::NeedsWork
    }

    /// The place in a list that runs worst first. No verdict comes between failing and passing.
    pub fn rank(verdict: Option<Self>) -> u8 {
        match verdict {
            Some(Self::Blocked) => 0,
            Some(Self::NeedsWork) => 1,
            None => 2,
            Some(Self::ReadyWithFixes) => 3,
            Some(Self::Ready) => 4,
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Ready => "READY",
            Self::ReadyWithFixes => "READY-WITH-FIXES",
            Self::NeedsWork => "NEEDS-WORK",
            Self::Blocked => "BLOCKED",
        }
    }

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
    /// The standing of an incomplete review, given the verdicts of what did run.
    pub fn so_far(verdicts: impl IntoIterator<Item = SkillVerdict>) -> Self {
        Self::Incomplete(verdicts.into_iter().filter(|verdict| verdict.fails()).max())
    }

    pub fn verdict(self) -> Option<SkillVerdict> {
        match self {
            Self::Scored(verdict, _) => Some(verdict),
            Self::Incomplete(verdict) => verdict,
        }
    }

    pub fn score(self) -> Option<u8> {
        match self {
            Self::Scored(_, score) => Some(score),
            Self::Incomplete(_) => None,
        }
    }

    /// `READY`, `incomplete · no verdict` or `incomplete · BLOCKED so far`.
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
        let scores =
            |grade| [1, 2, 3, 4].map(|count| SkillVerdict::of(&vec![grade; count], false).1);
        let expected = [[3, 2, 1, 1], [6, 5, 5, 4], [8, 8, 7, 7], [9, 9, 9, 9]];
        assert_eq!(Grade::ALL.map(scores), expected);
        assert_eq!(SkillVerdict::of(&[], false), (SkillVerdict::Ready, 10));
        assert_eq!(
            SkillVerdict::of(&[Grade::Blocker], true),
            (SkillVerdict::Blocked, 0)
        );
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn one_more_finding_never_raises_a_score(grades in prop::collection::vec(prop::sample::select(&Grade::ALL[..]), 1..8)) {
            let (verdict, score) = SkillVerdict::of(&grades, false);
            prop_assert!(verdict.band().contains(&score));
            prop_assert!(score <= SkillVerdict::of(&grades[1..], false).1);
        }
    }
}
