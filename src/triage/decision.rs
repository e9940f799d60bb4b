//! The result of triage, and its explanation.

use serde::{Deserialize, Serialize};

use super::domain::Domain;
use super::facts::SizeBand;
use super::lens::Lens;
use super::plan::PlannedSeat;
use super::shape::ChangeShape;
use super::surface::Surface;
use crate::code::text::{counted, some_of};
use crate::record::Tier;

/// What kind of change this is, and the review that it gets.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Triage {
    pub tier: Tier,
    pub tier_reason: String,
    /// The lines added plus those removed, in authored files that are no test data and were not
    /// deleted whole.
    pub changed_lines: usize,
    pub band: SizeBand,
    pub shapes: Vec<ChangeShape>,
    /// The stacks that the change touches, the largest first.
    pub domains: Vec<Domain>,
    pub surfaces: Vec<Surface>,
    pub lenses: Vec<Lens>,
    /// The readings to ask for. There are none when there is no authored text to read.
    pub seats: Vec<PlannedSeat>,
    /// How to split a change that is too large. It is not repeated in `notes`.
    pub split_advice: Option<String>,
    /// What the report must say about its own depth.
    pub notes: Vec<String>,
}

impl Triage {
    /// Each decision with its cause, as labelled lines. They hold paths, so escape them to print.
    pub fn reasons(&self) -> Vec<(&'static str, String)> {
        let lines = counted(self.changed_lines, "changed line");
        let size = format!("{lines}: {} ({})", self.band, self.band.bounds());
        let shape = |shape: &ChangeShape| format!("{shape} ({})", shape.why());
        let domain =
            |domain: &Domain| format!("{} ({})", domain.name, counted(domain.paths.len(), "file"));
        let lens = |lens: &Lens| format!("{lens} ({})", lens.why());
        vec![
            ("size", size),
            ("shapes", listed(&self.shapes, shape)),
            ("domains", listed(&self.domains, domain)),
            ("surfaces", listed(&self.surfaces, Surface::to_string)),
            ("lenses", listed(&self.lenses, lens)),
            ("tier", format!("{}: {}", self.tier, self.tier_reason)),
        ]
    }
}

/// The first few items in words, or "none".
fn listed<T>(items: &[T], describe: impl Fn(&T) -> String) -> String {
    if items.is_empty() {
        return "none".into();
    }
    let descriptions: Vec<String> = items.iter().map(describe).collect();
    some_of(&descriptions)
}
