//! The seats of each tier.

use serde::{Deserialize, Serialize};

use super::domain::FileGroup;
use super::facts::{ChangeFacts, SizeBand};
use crate::record::Tier;

/// The most reviewers of the default tier.
const MAX_DEFAULT_REVIEWERS: usize = 2;
/// The most reviewers of the deep tier.
const MAX_DEEP_REVIEWERS: usize = 3;
/// How many reviewers of the deep tier share one domain that is not too large.
const DEEP_REVIEWERS_OF_ONE_DOMAIN: usize = 2;

/// One reading that a review asks for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PlannedSeat {
    /// The name, as `DOMAIN-JOB`. It is unique in the plan, and made of `a-z`, `0-9` and `-`.
    pub name: String,
    pub job: SeatJob,
    pub paths: Vec<String>,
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
    /// Reads files whole. Each authored text file has exactly one such seat, or a panel's two.
    Review,
    /// Reads the same files again, for security alone.
    ReviewSecurity,
    /// Looks for security problems between the other seats' files.
    CrossSecurity,
}

impl SeatJob {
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

/// Collectors, then reviewers who share the files, then one seat that looks across them.
fn deep_seats(facts: &ChangeFacts, groups: &[FileGroup], all: &FileGroup) -> Vec<PlannedSeat> {
    let parts = if groups.len() > 1 {
        at_most(MAX_DEEP_REVIEWERS, groups)
    } else if facts.band == SizeBand::TooLarge {
        split(all, MAX_DEEP_REVIEWERS)
    } else {
        split(all, DEEP_REVIEWERS_OF_ONE_DOMAIN)
    };
    let mut seats = if groups.len() == 1 || facts.band == SizeBand::Small {
        vec![
            seat(all, SeatJob::Collect),
            seat(all, SeatJob::CollectSecurity),
        ]
    } else {
        seat_for_each(&parts, SeatJob::Collect)
    };
    seats.extend(seat_for_each(&parts, SeatJob::Review));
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

/// Splits a group into at most `count` runs of neighbouring paths, of about equal size. None is
/// empty.
fn split<'a>(group: &FileGroup<'a>, count: usize) -> Vec<FileGroup<'a>> {
    let count = count.min(group.units.len());
    if count <= 1 {
        return vec![group.clone()];
    }
    // A file with no changed line still takes some reading.
    let weights: Vec<usize> = group
        .units
        .iter()
        .map(|unit| unit.changed_lines() + 1)
        .collect();
    let mut parts = Vec::new();
    let mut start = 0;
    for number in 1..=count {
        let end = start + first_part_length(&weights[start..], count - number);
        parts.push(FileGroup {
            name: format!("{}-{number}", group.name),
            units: group.units[start..end].to_vec(),
        });
        start = end;
    }
    parts
}

/// How many of the weights make a fair first part, leaving at least one for each later part.
fn first_part_length(weights: &[usize], later_parts: usize) -> usize {
    let fair_share = weights.iter().sum::<usize>() / (later_parts + 1);
    let mut length = 1;
    let mut taken = weights[0];
    // The next one is taken if at least half of it fits.
    while length < weights.len() - later_parts && taken + weights[length] / 2 <= fair_share {
        taken += weights[length];
        length += 1;
    }
    length
}
