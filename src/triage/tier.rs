//! Chooses the tier of a review.

use super::facts::{ChangeFacts, MAX_LARGE_LINES, MAX_SMALL_LINES, SizeBand};
use crate::code::text::some_of;
use crate::record::Tier;

/// The highest tier that may be inferred. A tier that was asked for is not capped.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TierCap {
    pub tier: Tier,
    /// What set the cap, in words that follow "capped by".
    pub why: &'static str,
}

/// The tier of a review, and why it has that one.
pub struct TierChoice {
    pub tier: Tier,
    /// The tier that the change alone would get.
    pub inferred: Tier,
    pub reason: String,
}

/// The tier that was asked for, or else the inferred one within the cap.
pub fn choose(facts: &ChangeFacts, asked: Option<Tier>, cap: Option<TierCap>) -> TierChoice {
    let (inferred, why) = infer(facts);
    let (tier, reason) = match (asked, cap) {
        (Some(tier), _) if tier == inferred => (tier, "asked for".into()),
        (Some(tier), _) => (tier, format!("asked for, in place of {inferred} for {why}")),
        (None, Some(cap)) if cap.tier < inferred => {
            let reason = format!("capped by {}, in place of {inferred} for {why}", cap.why);
            (cap.tier, reason)
        }
        (None, _) => (inferred, why),
    };
    TierChoice {
        tier,
        inferred,
        reason,
    }
}

/// The tier that a change calls for, with the reason.
fn infer(facts: &ChangeFacts) -> (Tier, String) {
    if let Some(reason) = reason_to_go_deep(facts) {
        (Tier::Deep, reason)
    } else if facts.is_tiny_and_mechanical() {
        (Tier::Quick, "a small mechanical change".into())
    } else {
        (Tier::Default, "a small change on one surface".into())
    }
}

/// The weightiest reason for the deep tier, if there is any.
fn reason_to_go_deep(facts: &ChangeFacts) -> Option<String> {
    if facts.band == SizeBand::TooLarge {
        Some(format!("a change of over {MAX_LARGE_LINES} lines"))
    } else if facts.is_sensitive() {
        Some(format!("a sensitive surface ({})", facts.surface_kinds()))
    } else if facts.band == SizeBand::Large {
        Some(format!("a change of over {MAX_SMALL_LINES} lines"))
    } else if facts.domains.len() > 1 {
        let names: Vec<&str> = facts
            .domains
            .iter()
            .map(|domain| domain.name.as_str())
            .collect();
        Some(format!("a change across domains ({})", some_of(&names)))
    } else {
        None
    }
}
