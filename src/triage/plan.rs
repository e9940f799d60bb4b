//! The seats of each tier.

use serde::{Deserialize, Serialize};

use super::domain::{Group, changed_lines};
use super::tier::{Facts, SizeBand};
use crate::record::Tier;

/// One reading that a review asks for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PlannedSeat {
    /// `DOMAIN-SEAT`, unique in the plan, of `a-z`, `0-9` and `-`.
    pub name: String,
    pub job: SeatJob,
    pub paths: Vec<String>,
    /// On a panel, which one of a pair it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub peer: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SeatJob {
    /// Gathers leads for the reviewers.
    Collect,
    CollectSecurity,
    /// Reads files whole. Each authored text file has exactly one such seat, or a panel's two.
    Review,
    /// Reads the same files again, for security alone.
    ReviewSecurity,
    /// Looks for security problems between the other seats' files.
    CrossSecurity,
}

impl SeatJob {
    pub fn name(self) -> &'static str {
        match self {
            Self::Collect => "collect",
            Self::CollectSecurity => "collect-security",
            Self::Review => "review",
            Self::ReviewSecurity => "review-security",
            Self::CrossSecurity => "cross-security",
        }
    }
}

/// The seats in the order in which their stages run.
pub fn seats(tier: Tier, facts: &Facts, groups: &[Group]) -> Vec<PlannedSeat> {
    let all = match groups {
        [] => return vec![],
        [only] => only.clone(),
        _ => joined("all", groups),
    };
    let each = |groups: &[Group], job| groups.iter().map(|it| seat(it, job)).collect::<Vec<_>>();
    match (tier, groups.len()) {
        (Tier::Quick, _) => vec![seat(&all, SeatJob::Review)],
        (Tier::Default, 1) => vec![
            seat(&all, SeatJob::Review),
            seat(&all, SeatJob::ReviewSecurity),
        ],
        (Tier::Default, _) => each(&at_most(2, groups), SeatJob::Review),
        (Tier::Deep, domains) => {
            let parts = match (domains, facts.band) {
                (2.., _) => at_most(3, groups),
                (_, SizeBand::TooLarge) => cut(&all, 3),
                _ => cut(&all, 2),
            };
            let mut seats = if domains == 1 || facts.band == SizeBand::Small {
                vec![
                    seat(&all, SeatJob::Collect),
                    seat(&all, SeatJob::CollectSecurity),
                ]
            } else {
                each(&parts, SeatJob::Collect)
            };
            seats.extend(each(&parts, SeatJob::Review));
            if facts.is_large() || facts.is_sensitive() {
                seats.push(seat(&all, SeatJob::CrossSecurity));
            }
            seats
        }
    }
}

fn seat(group: &Group, job: SeatJob) -> PlannedSeat {
    PlannedSeat {
        name: format!("{}-{}", group.name, job.name()),
        job,
        paths: group.paths(),
        peer: None,
    }
}

fn joined<'a>(name: &str, groups: &[Group<'a>]) -> Group<'a> {
    Group {
        name: name.into(),
        units: groups.iter().flat_map(|it| it.units.clone()).collect(),
    }
}

/// The largest groups as they are, and the rest as one.
fn at_most<'a>(count: usize, groups: &[Group<'a>]) -> Vec<Group<'a>> {
    if groups.len() <= count {
        return groups.to_vec();
    }
    let (largest, rest) = groups.split_at(count - 1);
    largest
        .iter()
        .cloned()
        .chain([joined("other", rest)])
        .collect()
}

/// Cuts a group into runs of neighbouring paths, of about equal size. None is empty.
fn cut<'a>(group: &Group<'a>, count: usize) -> Vec<Group<'a>> {
    let count = count.min(group.units.len());
    if count <= 1 {
        return vec![group.clone()];
    }
    let weights: Vec<usize> = group
        .units
        .iter()
        .map(|unit| changed_lines(unit) + 1)
        .collect();
    let mut start = 0;
    let part = |number: usize| {
        let later_parts = count - number;
        let share = weights[start..].iter().sum::<usize>() / (later_parts + 1);
        let (mut end, mut weight) = (start + 1, weights[start]);
        while end < weights.len() - later_parts && weight + weights[end] / 2 <= share {
            weight += weights[end];
            end += 1;
        }
        let units = group.units[std::mem::replace(&mut start, end)..end].to_vec();
        Group {
            name: format!("{}-{number}", group.name),
            units,
        }
    };
    (1..=count).map(part).collect()
}
