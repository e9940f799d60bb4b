//! Words a finding, an unmet criterion or an override marker as one item of a list, in Markdown.
//!
//! The fields of an item are parted by long dashes: the place, what is wrong, and the fix.

use crate::report::proof;
use std::collections::BTreeSet;

use super::prose::{citing_only, inline, overridden_principle, place};
use crate::code::change::Side;
use crate::code::finding::{Finding, Gate, Override, Severity};
use crate::code::text::{code, printable, shortened};
use crate::record::{AcceptedFinding, Assessment, Playbook, Review, blocking_gate};

/// The remark after a place that is not at the head.
pub(super) const REMOVED: &str = " (removed)";
/// The remark after a place in a file that the change breaks, but does not touch.
pub(super) const UNCHANGED: &str = " (unchanged file)";
const MAX_REGEX_LENGTH: usize = 200;

/// The items for a review's override markers, which go in two places of the report.
#[derive(Default)]
pub(super) struct MarkerItems {
    /// For the markers that answered a gate.
    pub recognized: Vec<String>,
    /// For all other markers.
    pub others: Vec<String>,
}

/// A finding as its bucket lists it.
pub(super) fn finding(
    playbook: Playbook,
    accepted: &AcceptedFinding,
    review: &Review,
    assessment: &Assessment,
) -> String {
    let finding = &accepted.finding;
    let mut site = site(finding);
    if !review.files.iter().any(|file| file.path == accepted.path()) {
        site += UNCHANGED;
    }
    let gate = blocking_gate(finding);
    let gate_name = gate.map_or(String::new(), |gate| format!("{gate}: "));
    let tags = tags(accepted, assessment);
    let problem = match playbook {
        Playbook::Staff => format!("{} ({tags})", symptom(finding)),
        Playbook::Security => format!("{} ({tags}) — {}", inline(&finding.title), threat(finding)),
    };
    citing_only(
        gate,
        &format!("{site} — {gate_name}{problem} — {}", fix(finding)),
    )
}

/// A finding as it is listed under its gate.
pub(super) fn gate_entry(accepted: &AcceptedFinding) -> String {
    let finding = &accepted.finding;
    let mut fields = vec![site(finding)];
    // Gate G5 is about a regex, and its entry must show it.
    if finding.gate == Some(Gate::G5)
        && let Some(regex) = &accepted.quote
    {
        fields.push(code(&shortened(&printable(regex), MAX_REGEX_LENGTH)));
    }
    fields.push(or_else(symptom(finding), "no symptom was stated"));
    fields.push(fix(finding));
    fields.join(" — ")
}

/// A finding as it is listed under Required Mitigations.
pub(super) fn mitigation(accepted: &AcceptedFinding) -> String {
    format!("{} — {}", site(&accepted.finding), fix(&accepted.finding))
}

/// The items for the unmet criteria that count in a bucket of either playbook.
pub(super) fn unmet_criteria(review: &Review, bucket: &str) -> Vec<String> {
    let severity = match bucket {
        "Blockers" | "High" => Severity::High,
        "Concerns" | "Medium" => Severity::Medium,
        _ => return Vec::new(),
    };
    let mut items = Vec::new();
    for criterion in &review.criteria {
        if criterion.severity() == Some(severity) {
            let id = code(&criterion.id);
            let problem = two_sentences(&criterion.text, &criterion.reason);
            let item = format!("{id} — Unmet criterion: {problem} — Meet it, or agree to cut it.");
            items.push(citing_only(None, &item));
        }
    }
    items
}

/// An item for each override marker of the review.
pub(super) fn markers(review: &Review) -> MarkerItems {
    let still_blocking: BTreeSet<_> = review
        .findings
        .iter()
        .map(|accepted| {
            (
                blocking_gate(&accepted.finding),
                accepted.path(),
                accepted.line(),
            )
        })
        .collect();
    let mut items = MarkerItems::default();
    for marker in &review.overrides {
        let place = place(&marker.path, Some(marker.line));
        let text = code(&marker.text);
        if let Some(gate) = overridden_gate(marker)
            && !still_blocking.contains(&(Some(gate), &marker.path, Some(marker.line)))
        {
            items.recognized.push(format!(
                "{place} — gate {gate} — {text} (operator decides whether the reason holds)"
            ));
        } else if marker.honoured {
            items.others.push(format!("Marker at {place}: {text}"));
        } else {
            items
                .others
                .push(format!("Marker at {place}, not honoured: {text}"));
        }
    }
    items
}

/// The gate that a marker overrides, if it is honoured and written as the contract asks.
fn overridden_gate(marker: &Override) -> Option<Gate> {
    let principle = overridden_principle(&code(&marker.text))?;
    marker
        .gate
        .filter(|gate| marker.honoured && gate.override_id() == principle)
}

/// The first line that a finding cites.
fn site(finding: &Finding) -> String {
    let location = &finding.location;
    let mut site = place(&location.path, location.lines().map(|lines| lines.first));
    if location.side == Side::Base {
        site += REMOVED;
    }
    site
}

fn symptom(finding: &Finding) -> String {
    two_sentences(&finding.title, &finding.impact)
}

fn threat(finding: &Finding) -> String {
    let threat = finding.details.threat.as_deref().unwrap_or_default();
    or_else(
        two_sentences(threat, &finding.impact),
        "no threat was stated",
    )
}

fn fix(finding: &Finding) -> String {
    or_else(inline(&finding.fix), "no fix was proposed")
}

/// What goes in brackets after a finding: its id, its confidence, and on a panel who raised it.
fn tags(accepted: &AcceptedFinding, assessment: &Assessment) -> String {
    let finding = &accepted.finding;
    let mut tags = vec![
        inline(&accepted.id),
        format!("{} confidence", finding.confidence),
    ];
    if finding.is_proven()
        && let Some((_, text)) = proof::markdown_field(accepted)
    {
        tags.push(format!("proven: {}", text.trim_end_matches('.')));
    }
    if !assessment.panel.is_empty() {
        tags.push(format!("raised by {}", inline(&finding.source.to_string())));
        for duplicate in &finding.duplicates {
            let mut tag = format!("also by {}", inline(&duplicate.source.to_string()));
            if duplicate.title != finding.title {
                tag += &format!(", as “{}”", inline(&duplicate.title));
            }
            tags.push(tag);
        }
    }
    tags.join("; ")
}

/// Escapes two texts and joins them, with a full stop between if they need one. Either may be empty.
fn two_sentences(first: &str, second: &str) -> String {
    let first = inline(first);
    let second = inline(second);
    if first.is_empty() || second.is_empty() {
        first + &second
    } else if first.ends_with(['.', '!', '?']) {
        format!("{first} {second}")
    } else {
        format!("{first}. {second}")
    }
}

/// The text, or the fallback if it is empty.
fn or_else(text: String, fallback: &str) -> String {
    if text.is_empty() {
        fallback.into()
    } else {
        text
    }
}
