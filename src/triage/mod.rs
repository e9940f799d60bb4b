//! Decides how deep a review goes, who reads what, and what the report must declare.
//!
//! It runs on every review, so it parses nothing and compiles no regex.

mod cues;
mod domain;
mod lens;
mod manifest;
mod mechanical;
mod notes;
mod panel;
mod paths;
mod plan;
mod shape;
mod subject;
mod surface;
#[cfg(test)]
mod tests;
mod tier;
mod vocabulary;

pub use self::paths::pair_key;
pub use self::plan::{PlannedSeat, SeatJob};
pub use self::tier::{SizeBand, TierCap};

use serde::{Deserialize, Serialize};

use self::domain::Domain;
use self::lens::Lens;
use self::shape::Shape;
use self::surface::Surface;
use crate::code::change::Change;
use crate::code::text::{PathGlobs, counted, some_of};
use crate::record::Tier;

/// What the user and the configuration ask for.
#[derive(Debug, Clone, Copy)]
pub struct TriageOptions<'a> {
    pub tier: Option<Tier>,
    pub cap: Option<TierCap>,
    /// Paths that are sensitive whatever they hold.
    pub sensitive: &'a PathGlobs,
}

/// What kind of change this is, and the review that it gets.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Triage {
    pub tier: Tier,
    pub tier_reason: String,
    /// Added plus removed, in authored files that were not deleted whole.
    pub changed_lines: usize,
    pub band: SizeBand,
    pub shapes: Vec<Shape>,
    /// The largest first.
    pub domains: Vec<Domain>,
    pub surfaces: Vec<Surface>,
    pub lenses: Vec<Lens>,
    /// Empty when there is no authored text to read.
    pub seats: Vec<PlannedSeat>,
    /// Not repeated in `notes`.
    pub split_advice: Option<String>,
    pub notes: Vec<String>,
}

/// Sizes up a change and plans its review.
pub fn triage(change: &Change, asked: &TriageOptions) -> Triage {
    let subjects = subject::subjects(change);
    let changed_lines = subjects.iter().map(|subject| subject.changed_lines).sum();
    let band = SizeBand::of(changed_lines);
    let shapes = shape::shapes(change, &subjects);
    let groups = domain::groups(&subjects);
    let surfaces = surface::surfaces(change, &subjects, asked.sensitive);
    let domains: Vec<Domain> = groups.iter().map(domain::Group::to_domain).collect();
    let facts = tier::Facts {
        band,
        shapes: &shapes,
        domains: &domains,
        surfaces: &surfaces,
    };
    let choice = tier::choose(&facts, asked);
    Triage {
        tier: choice.tier,
        changed_lines,
        band,
        lenses: lens::lenses(&facts, &subjects),
        seats: plan::seats(choice.tier, &facts, &groups),
        split_advice: (band == SizeBand::TooLarge)
            .then(|| notes::split_advice(changed_lines, &shapes, &groups)),
        notes: notes::notes(&choice, &facts),
        tier_reason: choice.reason,
        shapes,
        domains,
        surfaces,
    }
}

impl Triage {
    /// Each decision with its cause, as labelled lines. They hold paths, so escape them to print.
    pub fn reasons(&self) -> Vec<(&'static str, String)> {
        let size = counted(self.changed_lines, "changed line");
        let shapes = self
            .shapes
            .iter()
            .map(|shape| format!("{} ({})", shape.name(), shape.why()));
        let domains = (self.domains.iter())
            .map(|domain| format!("{} ({})", domain.name, counted(domain.paths.len(), "file")));
        let lenses = self
            .lenses
            .iter()
            .map(|lens| format!("{} ({})", lens.name(), lens.why()));
        vec![
            (
                "size",
                format!("{size}: {} ({})", self.band.name(), self.band.bounds()),
            ),
            ("shapes", listed(shapes)),
            ("domains", listed(domains)),
            (
                "surfaces",
                listed(self.surfaces.iter().map(Surface::to_string)),
            ),
            ("lenses", listed(lenses)),
            ("tier", format!("{}: {}", self.tier, self.tier_reason)),
        ]
    }
}

fn listed(items: impl Iterator<Item = String>) -> String {
    let items: Vec<String> = items.collect();
    if items.is_empty() {
        "none".into()
    } else {
        some_of(&items)
    }
}
