//! The seats of each tier.

use serde::{Deserialize, Serialize};

use super::domain::FileGroup;
use super::facts::{ChangeFacts, SizeBand};
use crate::record::Tier;

/// The most reviewers of the default tier.
const MAX_DEFAULT_REVIEWERS: usize = 2;
/// The most reviewers of the deep tier.
const MAX_DEEP_REVIEWERS: usize = 3;

/// One reading that a review asks for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PlannedSeat {
    /// The name, as `DOMAIN-JOB`. It is unique in the plan, and made of `a-z`, `0-9` and `-`.
    pub name: String,
    pub job: SeatJob,
    /// The files that it answers for, sorted. A reviewer is shown the rest of the change too.
    pub paths: Vec<String>,
    /// Where it starts, if another general reviewer has the same files.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub focus: Option<ReviewFocus>,
    /// On a panel, which one of a pair it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub peer: Option<u32>,
}

/// What a seat is asked to do with its files.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum SeatJob {
    /// Gathers leads for the reviewers.
    Collect,
    /// Gathers leads on security alone.
    CollectSecurity,
    /// Reads the change for any defect. Each authored text file has at least one such seat.
    Review,
    /// Reads the same files again, starting from security. On a panel it reads for that alone.
    ReviewSecurity,
    /// Reads the whole change for security alone.
    CrossSecurity,
}

/// Where one of two reviewers of the same files starts, so that they do not read alike.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ReviewFocus {
    /// The unchanged code that relied on the old behaviour.
    Dependents,
    /// The new code, on unusual input and when things fail.
    Corners,
}

impl SeatJob {
    /// Whether the job gives leads, and not findings.
    pub fn collects(self) -> bool {
        matches!(self, Self::Collect | Self::CollectSecurity)
    }

    /// The job as it is spelt in a seat's name.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The seats in the order in which their stages run.
pub fn seats(tier: Tier, facts: &ChangeFacts, groups: &[FileGroup]) -> Vec<PlannedSeat> {
    let all = match groups {
        [] => return Vec::new(),
        [only] => only.clone(),
        _ => joined("all", groups),
    };
    match tier {
        Tier::Quick => vec![seat(&all, SeatJob::Review)],
        Tier::Default if groups.len() == 1 => {
            vec![
                seat(&all, SeatJob::Review),
                seat(&all, SeatJob::ReviewSecurity),
            ]
        }
        Tier::Default => seat_for_each(&at_most(MAX_DEFAULT_REVIEWERS, groups), SeatJob::Review),
        Tier::Deep => deep_seats(facts, groups, &all),
    }
}

/// Collectors, then a reviewer for each domain or two for a single one, then a seat for security.
fn deep_seats(facts: &ChangeFacts, groups: &[FileGroup], all: &FileGroup) -> Vec<PlannedSeat> {
    let domains = at_most(MAX_DEEP_REVIEWERS, groups);
    let mut seats = if domains.len() == 1 || facts.band == SizeBand::Small {
        vec![
            seat(all, SeatJob::Collect),
            seat(all, SeatJob::CollectSecurity),
        ]
    } else {
        seat_for_each(&domains, SeatJob::Collect)
    };
    if domains.len() == 1 {
        for (number, focus) in (1..).zip([ReviewFocus::Dependents, ReviewFocus::Corners]) {
            seats.push(PlannedSeat {
                name: format!("{}-{number}-{}", all.name, SeatJob::Review.name()),
                focus: Some(focus),
                ..seat(all, SeatJob::Review)
            });
        }
    } else {
        seats.extend(seat_for_each(&domains, SeatJob::Review));
    }
    if facts.is_large() || facts.is_sensitive() {
        seats.push(seat(all, SeatJob::CrossSecurity));
    }
    seats
}

fn seat(group: &FileGroup, job: SeatJob) -> PlannedSeat {
    PlannedSeat {
        name: format!("{}-{}", group.name, job.name()),
        job,
        paths: group.paths(),
        focus: None,
        peer: None,
    }
}

fn seat_for_each(groups: &[FileGroup], job: SeatJob) -> Vec<PlannedSeat> {
    groups.iter().map(|group| seat(group, job)).collect()
}

fn joined<'a>(name: &str, groups: &[FileGroup<'a>]) -> FileGroup<'a> {
    FileGroup {
        name: name.into(),
        units: groups
            .iter()
            .flat_map(|group| group.units.clone())
            .collect(),
    }
}

/// At most `count` groups: the largest as they are, and the rest as one.
fn at_most<'a>(count: usize, groups: &[FileGroup<'a>]) -> Vec<FileGroup<'a>> {
    if groups.len() <= count {
        return groups.to_vec();
    }
    let (largest, rest) = groups.split_at(count - 1);
    let mut kept = largest.to_vec();
    kept.push(joined("other", rest));
    kept
}
