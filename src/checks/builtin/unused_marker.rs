//! Finds a marker that the change adds and that silences nothing.

use crate::checks::engine::{
    Check, FileFilter, Hit, HitMessage, ManualPage, Marker, MarkerContext, Method,
};
use crate::code::change::Lines;
use crate::code::finding::{Category, Severity};

/// The `unused-marker` check.
pub static CHECK: Check = Check {
    id: "unused-marker",
    summary: "An override or ignore marker that silences nothing",
    gate: None,
    category: Category::Debt,
    page: ManualPage {
        finds: "A marker that the change adds and that answers no finding: nothing is found at \
                its place, it gives no reason, or it names another gate or no known check.",
        matters: "Its author believes that something is silenced. Left in place, it may hide a \
                  real defect later.",
        example: "```python\ntotal = a + b  # proofmark: ignore[swallowed-error] cannot fail\n```",
        quiet: "Older markers, examples in documentation, markers for a check that does not run \
                on the file, and overrides of a gate that only a model judges, which are listed.",
    },
    files: FileFilter::ProductCode,
    method: Method::Markers(hit_if_unused),
};

/// The hit to report if `marker` turns out to answer no other hit.
fn hit_if_unused(marker: &Marker, context: &MarkerContext) -> Option<Hit> {
    if !marker.is_added || context.source.is_prose() {
        return None;
    }
    let names_rule = marker.ids().iter().any(|id| id.starts_with("rule:"));
    let names_any = |checks: &[&Check]| checks.iter().any(|check| check.is_named_by(marker));
    // Rules run apart from the checks. And in a patch, a hit may depend on lines that are not
    // shown.
    let would_see_its_hit =
        !names_rule && names_any(context.running) && context.source.text.is_whole();
    let (title, fix) = if !marker.has_reason {
        (
            "Marker gives no reason",
            "Say after the marker why the finding does not apply.",
        )
    } else if !names_rule && !names_any(context.catalogue) {
        (
            "Marker names no check or gate",
            "Use an id that `proofmark explain` lists.",
        )
    } else if would_see_its_hit {
        (
            "Marker silences nothing",
            "Remove it, or put it on or directly above the finding. A gate needs an override.",
        )
    } else {
        return None;
    };
    let message = HitMessage {
        title: title.to_owned(),
        impact: "It has no effect now, and misleads whoever reads it.",
        fix,
    };
    let lines = Lines::one(marker.line);
    Some(Hit::in_text(lines, &marker.text, Severity::Low, message))
}
