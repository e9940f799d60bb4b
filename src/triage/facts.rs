//! The measurements of a change that its tier depends on.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::domain::Domain;
use super::shape::ChangeShape;
use super::surface::{Surface, SurfaceKind};
use crate::code::text::some_of;

/// The most changed lines of a small change.
pub const MAX_SMALL_LINES: usize = 300;
/// The most changed lines of a change that is large, but not too large for one review.
pub const MAX_LARGE_LINES: usize = 1000;

/// The size of a change.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum SizeBand {
    Small,
    Large,
    TooLarge,
}

impl SizeBand {
    /// The band of a change with this many changed lines.
    pub(super) fn from_lines(changed_lines: usize) -> Self {
        if changed_lines <= MAX_SMALL_LINES {
            Self::Small
        } else if changed_lines <= MAX_LARGE_LINES {
            Self::Large
        } else {
            Self::TooLarge
        }
    }

    /// The band's range of changed lines, in words.
    pub(super) fn bounds(self) -> String {
        match self {
            Self::Small => format!("up to {MAX_SMALL_LINES}"),
            Self::Large => format!("{} to {MAX_LARGE_LINES}", MAX_SMALL_LINES + 1),
            Self::TooLarge => format!("over {MAX_LARGE_LINES}"),
        }
    }
}

/// What is known of a change before its tier is chosen.
pub struct ChangeFacts<'a> {
    pub band: SizeBand,
    pub shapes: &'a [ChangeShape],
    pub domains: &'a [Domain],
    pub surfaces: &'a [Surface],
}

impl ChangeFacts<'_> {
    /// Whether the change touches any sensitive surface.
    pub fn is_sensitive(&self) -> bool {
        !self.surfaces.is_empty()
    }

    /// Whether the change has many lines, or spans several domains.
    pub fn is_large(&self) -> bool {
        self.band > SizeBand::Small || self.domains.len() > 1
    }

    /// Whether the change is small, is not sensitive, and alters no logic.
    pub fn is_tiny_and_mechanical(&self) -> bool {
        let is_mechanical = self.shapes.iter().any(|shape| shape.is_mechanical());
        is_mechanical && !self.is_large() && !self.is_sensitive()
    }

    /// The kinds of sensitive surface, in words.
    pub fn surface_kinds(&self) -> String {
        let kinds: BTreeSet<SurfaceKind> =
            self.surfaces.iter().map(|surface| surface.kind).collect();
        let names: Vec<String> = kinds.iter().map(SurfaceKind::to_string).collect();
        some_of(&names)
    }
}
