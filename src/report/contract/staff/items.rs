//! A finding or an override as one item of a list.

use std::collections::BTreeSet;

use super::prose::{citing_only, inline, overridden_principle, place};
use crate::code::change::Side;
use crate::code::finding::{Finding, Gate, Override, Severity};
use crate::code::text::{code, printable, shortened};
use crate::record::{AcceptedFinding, Assessment, Playbook, Review, blocking_gate};

/// Follows a place that is not at the head.
pub(super) const REMOVED: &str = " (removed)";
/// Follows a place in a file that the change breaks, but does not touch.
pub(super) const UNCHANGED: &str = " (unchanged file)";

pub(super) fn finding(
    playbook: Playbook,
    accepted: &AcceptedFinding,
    review: &Review,
    said: &Assessment,
) -> String {
    let finding = &accepted.finding;
    let gate = blocking_gate(finding);
    let cited = gate.map_or(String::new(), |gate| format!("{gate:?}: "));
    let (title, tags) = (inline(&finding.title), tags(accepted, said));
    let middle = match playbook {
        Playbook::Staff => format!("{cited}{} ({tags})", symptom(finding)),
        Playbook::Security => {
            let threat = finding
                .details
                .threat
                .iter()
                .chain([&finding.impact])
                .map(|it| inline(it));
            let threat: Vec<String> = threat.filter(|it| !it.is_empty()).collect();
            format!(
                "{cited}{title} ({tags}) — {}",
                or(sentences(&threat), "no threat was stated")
            )
        }
    };
    let is_changed = review.files.iter().any(|file| file.path == accepted.path());
    let site = site(finding) + if is_changed { "" } else { UNCHANGED };
    citing_only(gate, &format!("{site} — {middle} — {}", fix(finding)))
}

/// Under its gate.
pub(super) fn gate_entry(accepted: &AcceptedFinding) -> String {
    let finding = &accepted.finding;
    let regex = accepted
        .quote
        .as_ref()
        .filter(|_| finding.gate == Some(Gate::G5));
    let regex = regex.map(|line| format!("{} — ", code(&shortened(&printable(line), 200))));
    let symptom = or(symptom(finding), "no symptom was stated");
    format!(
        "{} — {}{symptom} — {}",
        site(finding),
        regex.unwrap_or_default(),
        fix(finding)
    )
}

pub(super) fn mitigation(accepted: &AcceptedFinding) -> String {
    format!("{} — {}", site(&accepted.finding), fix(&accepted.finding))
}

/// The unmet criteria that count under a bucket of either ladder.
pub(super) fn unmet(review: &Review, bucket: &str) -> Vec<String> {
    let severity = match bucket {
        "Blockers" | "High" => Severity::High,
        "Concerns" | "Medium" => Severity::Medium,
        _ => return Vec::new(),
    };
    let own = review
        .criteria
        .iter()
        .filter(|it| it.severity() == Some(severity));
    own.map(|it| {
        let (id, said) = (
            code(&it.id),
            sentences(&[inline(&it.text), inline(&it.reason)]),
        );
        citing_only(
            None,
            &format!("{id} — Unmet criterion: {said} — Meet it, or agree to cut it."),
        )
    })
    .collect()
}

/// The markers that answered a gate, and all others.
pub(super) fn overrides(review: &Review) -> (Vec<String>, Vec<String>) {
    let standing = review
        .findings
        .iter()
        .map(|it| (blocking_gate(&it.finding), it.path(), it.line()));
    let standing: BTreeSet<_> = standing.collect();
    let answered = |marker: &Override| {
        marker.gate.filter(|&gate| {
            marker.honoured
                && overridden_principle(&code(&marker.text)) == Some(gate.override_id())
                && !standing.contains(&(Some(gate), &*marker.path, Some(marker.line)))
        })
    };
    let (mut recognized, mut others) = (Vec::new(), Vec::new());
    for marker in &review.overrides {
        let (place, text) = (place(&marker.path, Some(marker.line)), code(&marker.text));
        match answered(marker) {
            Some(gate) => recognized.push(format!(
                "{place} — gate {gate:?} — {text} (operator decides whether the reason holds)"
            )),
            None if marker.honoured => others.push(format!("Marker at {place}: {text}")),
            None => others.push(format!("Marker at {place}, not honoured: {text}")),
        }
    }
    (recognized, others)
}

fn site(finding: &Finding) -> String {
    let location = &finding.location;
    let removed = if location.side == Side::Base {
        REMOVED
    } else {
        ""
    };
    place(&location.path, location.lines().map(|lines| lines.first)) + removed
}

fn symptom(finding: &Finding) -> String {
    sentences(&[inline(&finding.title), inline(&finding.impact)])
}

fn fix(finding: &Finding) -> String {
    or(inline(&finding.fix), "no fix was proposed")
}

/// Its id, its confidence, and on a panel who raised it.
fn tags(accepted: &AcceptedFinding, said: &Assessment) -> String {
    let finding = &accepted.finding;
    let confidence = format!("{:?} confidence", finding.confidence).to_lowercase();
    let mut tags = vec![inline(&accepted.id), confidence];
    if !said.panel.is_empty() {
        tags.push(format!("raised by {}", inline(&finding.source.to_string())));
        tags.extend(finding.duplicates.iter().map(|other| {
            let source = inline(&other.source.to_string());
            if other.title == finding.title {
                format!("also by {source}")
            } else {
                format!("also by {source}, as “{}”", inline(&other.title))
            }
        }));
    }
    tags.join("; ")
}

fn sentences(parts: &[String]) -> String {
    parts
        .iter()
        .filter(|part| !part.is_empty())
        .fold(String::new(), |text, part| match text.chars().last() {
            None => part.clone(),
            Some('.' | '!' | '?') => format!("{text} {part}"),
            Some(_) => format!("{text}. {part}"),
        })
}

fn or(text: String, instead: &str) -> String {
    if text.is_empty() {
        instead.into()
    } else {
        text
    }
}
