//! A pull request as the user or a CI job names it.

use std::cmp::Reverse;

use super::interface::Pull;
use super::location::ProjectLocation;
use super::registry;
use crate::http::Environment;
use crate::record::ForgeKind;

/// A pull request's number, with its project if a URL named it.
#[derive(Debug, Clone, PartialEq)]
pub struct PullReference {
    pub number: u64,
    /// The URL's project, and the forge that the URL's form implies.
    pub(super) project: Option<(ProjectLocation, ForgeKind)>,
}

impl PullReference {
    /// Reads `123`, `#123`, `!123` or a URL.
    pub fn parse(word: &str) -> Option<Self> {
        if word.starts_with("http") {
            return Self::parse_url(word);
        }
        let digits = word.strip_prefix(['#', '!']).unwrap_or(word);
        // Rust would read these as numbers, but nobody writes a pull request's number so.
        if digits.starts_with(['0', '+']) {
            return None;
        }
        digits.parse().ok().map(Self::number)
    }

    /// The pull request with this number, in the project of the clone or the CI job.
    pub fn number(number: u64) -> Self {
        Self {
            number,
            project: None,
        }
    }

    fn parse_url(url: &str) -> Option<Self> {
        // A marker of one part could be the name of a group, so one of more parts is believed first.
        let (kind, forge) = registry::all()
            .filter(|(_, forge)| url.contains(forge.pull_url_marker))
            .min_by_key(|(_, forge)| Reverse(forge.pull_url_marker.matches('/').count()))?;
        let (project_url, rest) = url.rsplit_once(forge.pull_url_marker)?;
        let digits = rest.split(['/', '#', '?']).next()?;
        Some(Self {
            number: digits.parse().ok()?,
            project: Some((ProjectLocation::parse(project_url)?, kind)),
        })
    }
}

/// The pull request that this CI job was started for. It comes with what the event itself says of
/// it, which serves when the API will not answer.
pub fn ci_event(environment: Environment) -> Option<(PullReference, Option<Pull>)> {
    let event = registry::in_ci_order().find_map(|(_, forge)| (forge.ci_event)(environment))?;
    Some((PullReference::number(event.number), event.pull))
}
