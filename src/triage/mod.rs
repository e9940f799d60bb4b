//! Decides how deep a review goes, who reads what, and what the report must declare.
//!
//! A change is measured by its size, its shapes (such as "docs only" or "schema"), its domains (the
//! stacks that it touches) and its sensitive surfaces. Those facts give the tier, and the tier gives
//! the seats.
//!
//! It runs on every review, so it parses nothing and compiles no regex. It goes by paths and by the
//! words on changed lines, and so misses sensitive code that uses none of the words in `vocabulary`.

mod cues;
mod decision;
mod domain;
mod facts;
mod file;
mod find_shapes;
mod find_surfaces;
mod lens;
mod manifest;
mod mechanical;
mod notes;
mod panel;
mod paths;
mod plan;
mod shape;
mod surface;
#[cfg(test)]
mod tests;
mod tier;
mod vocabulary;

pub use self::decision::Triage;
pub use self::facts::{MAX_SMALL_LINES, SizeBand};
pub use self::lens::Lens;
pub use self::manifest::is_manifest;
pub use self::paths::{is_test_data, pair_key};
pub use self::plan::{PlannedSeat, ReviewFocus, SeatJob};
pub use self::tier::TierCap;

use self::domain::{Domain, FileGroup};
use self::facts::ChangeFacts;
use crate::code::change::Change;
use crate::code::text::PathGlobs;
use crate::record::Tier;

/// What the user and the configuration ask for.
#[derive(Debug, Clone, Copy)]
pub struct TriageOptions<'a> {
    /// The tier to use, whatever the change is like.
    pub tier: Option<Tier>,
    pub cap: Option<TierCap>,
    /// Paths that are sensitive whatever they hold.
    pub sensitive: &'a PathGlobs,
}

/// Sizes up a change and plans its review.
pub fn triage(change: &Change, options: &TriageOptions) -> Triage {
    // Measure the change.
    let files = file::authored_files(change);
    let changed_lines = files.iter().map(|file| file.changed_lines).sum();
    let band = SizeBand::from_lines(changed_lines);
    let shapes = find_shapes::shapes(change, &files);
    let surfaces = find_surfaces::surfaces(change, &files, options.sensitive);
    let groups = domain::groups(&files);
    let domains: Vec<Domain> = groups.iter().map(FileGroup::to_domain).collect();
    let facts = ChangeFacts {
        band,
        shapes: &shapes,
        domains: &domains,
        surfaces: &surfaces,
    };

    // Plan its review.
    let choice = tier::choose(&facts, options.tier, options.cap);
    tracing::debug!(tier = %choice.tier, reason = choice.reason, changed_lines, "chose the tier");
    let split_advice = match band {
        SizeBand::TooLarge => Some(notes::split_advice(changed_lines, &shapes, &groups)),
        SizeBand::Small | SizeBand::Large => None,
    };
    Triage {
        tier: choice.tier,
        changed_lines,
        band,
        lenses: lens::lenses(&facts, &files),
        seats: plan::seats(choice.tier, &facts, &groups),
        split_advice,
        notes: notes::notes(&choice, &facts),
        tier_reason: choice.reason,
        shapes,
        domains,
        surfaces,
    }
}
