//! Size bands, tiers, and the ladder that leads from one to the other.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::TriageOptions;
use super::domain::Domain;
use super::shape::Shape;
use super::surface::{Surface, SurfaceKind};
use crate::code::text::some_of;
use crate::record::Tier;

/// The highest tier that may be inferred. A tier that was asked for is not capped.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TierCap {
    pub tier: Tier,
    /// What set it, to follow "capped by".
    pub why: &'static str,
}

/// The size of a change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SizeBand {
    Small,
    Large,
    TooLarge,
}

impl SizeBand {
    pub fn of(changed_lines: usize) -> Self {
        match changed_lines {
            0..=300 => Self::Small,
            301..=1000 => Self::Large,
            _ => Self::TooLarge,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Small => "small",
            Self::Large => "large",
            Self::TooLarge => "too-large",
        }
    }

    pub(super) fn bounds(self) -> &'static str {
        match self {
            Self::Small => "up to 300",
            Self::Large => "301 to 1000",
            Self::TooLarge => "over 1000",
        }
    }
}

/// What is known of a change before its tier is chosen.
pub struct Facts<'a> {
    pub band: SizeBand,
    pub shapes: &'a [Shape],
    pub domains: &'a [Domain],
    pub surfaces: &'a [Surface],
}

impl Facts<'_> {
    pub fn is_sensitive(&self) -> bool {
        !self.surfaces.is_empty()
    }

    pub fn is_large(&self) -> bool {
        self.band > SizeBand::Small || self.domains.len() > 1
    }

    pub fn is_tiny_and_mechanical(&self) -> bool {
        !self.is_large() && !self.is_sensitive() && self.shapes.iter().any(|it| it.is_mechanical())
    }

    /// The kinds of sensitive surface, in words.
    pub fn surface_kinds(&self) -> String {
        let kinds: BTreeSet<SurfaceKind> = self.surfaces.iter().map(|it| it.kind).collect();
        some_of(&kinds.into_iter().map(SurfaceKind::name).collect::<Vec<_>>())
    }
}

/// The tier of a review, and the one that the change alone would get.
pub struct Choice {
    pub tier: Tier,
    pub inferred: Tier,
    pub reason: String,
}

pub fn choose(facts: &Facts, asked: &TriageOptions) -> Choice {
    let (inferred, why) = infer(facts);
    let (tier, reason) = match (asked.tier, asked.cap) {
        (Some(tier), _) if tier == inferred => (tier, "asked for".into()),
        (Some(tier), _) => (tier, format!("asked for, in place of {inferred} for {why}")),
        (None, Some(cap)) if cap.tier < inferred => (
            cap.tier,
            format!("capped by {}, in place of {inferred} for {why}", cap.why),
        ),
        (None, _) => (inferred, why),
    };
    Choice {
        tier,
        inferred,
        reason,
    }
}

/// The first rung that fits wins.
fn infer(facts: &Facts) -> (Tier, String) {
    if facts.band == SizeBand::TooLarge {
        (Tier::Deep, "a change of over 1000 lines".into())
    } else if facts.is_sensitive() {
        (
            Tier::Deep,
            format!("a sensitive surface ({})", facts.surface_kinds()),
        )
    } else if facts.band == SizeBand::Large {
        (Tier::Deep, "a change of over 300 lines".into())
    } else if facts.is_large() {
        let names: Vec<&str> = facts
            .domains
            .iter()
            .map(|domain| domain.name.as_str())
            .collect();
        (
            Tier::Deep,
            format!("a change across domains ({})", some_of(&names)),
        )
    } else if facts.is_tiny_and_mechanical() {
        (Tier::Quick, "a small mechanical change".into())
    } else {
        (Tier::Default, "a small change on one surface".into())
    }
}
