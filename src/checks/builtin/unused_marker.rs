//! A marker that silences nothing.

use crate::checks::catalogue::catalogue;
use crate::checks::engine::{
    Check, FileFilter, Hit, ManualPage, Marker, Message, Method, ParsedSource,
};
use crate::code::change::Lines;
use crate::code::finding::{Category, Severity};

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
    reach: FileFilter::ProductCode,
    method: Method::Markers,
};

/// Whether it is a sound override of a gate that no check decides.
pub fn is_for_seats(marker: &Marker) -> bool {
    marker.has_reason && marker.gate().is_some() && !catalogue().iter().any(|it| marker.names(it))
}

/// What to report if `marker` answers none of the findings of the `running` checks.
pub fn if_unused(marker: &Marker, source: &ParsedSource, running: &[&Check]) -> Option<Hit> {
    let names_rule = marker.ids().iter().any(|id| id.starts_with("rule:"));
    let is_known = names_rule || catalogue().iter().any(|check| marker.names(check));
    let is_tried = !names_rule && running.iter().any(|check| marker.names(check));
    let is_judged = marker.is_added && running.iter().any(|check| check.id == CHECK.id);
    let (title, fix) = match marker.has_reason {
        _ if !is_judged || source.is_prose() => return None,
        false => (
            "Marker gives no reason",
            "Say after the marker why the finding does not apply.",
        ),
        true if !is_known => (
            "Marker names no check or gate",
            "Use an id that `proofmark explain` lists.",
        ),
        // In a patch, the finding may depend on lines that are not shown.
        true if !is_tried || !source.text.is_whole() => return None,
        true => (
            "Marker silences nothing",
            "Remove it, or put it on or directly above the finding. A gate needs an override.",
        ),
    };
    let impact = "It has no effect now, and misleads whoever reads it.";
    let message = Message {
        title: title.to_owned(),
        impact,
        fix,
    };
    Some(Hit::in_text(
        Lines::one(marker.line),
        &marker.text,
        Severity::Low,
        message,
    ))
}
