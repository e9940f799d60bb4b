//! The page of a code review: the verdict, an index of the findings, the coverage and the diff.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::card::FindingCard;
use super::markup::{literal, prose};
use super::page::ReportPage;
use super::parts::{
    self, MAX_CARDS, ToneClass, badge, inline_code, paragraph, place, section_list,
};
use super::{coverage, files};
use crate::code::finding::{Gate, Override, Severity};
use crate::record::{GateStatus, Rejected, Review, Status};
use crate::report::contract::{Headline, wording_of};
use crate::report::format::summary;
use crate::report::sentences;

/// The whole page.
pub fn render(review: &Review) -> String {
    let cards: Vec<FindingCard> = (1..=MAX_CARDS)
        .zip(review.worst_first())
        .map(|(rank, accepted)| FindingCard { rank, accepted })
        .collect();
    let unverified = review.unverified.iter().map(|item| prose(&item.text));
    let page = ReportPage {
        title: summary::verdict(review),
        header: header(review),
        filters: filters(&cards),
        sections: vec![
            ("Unverified", section_list(unverified)),
            ("Findings", findings_index(review, &cards)),
            ("Coverage", coverage::chart(review)),
            (
                "Overridden",
                section_list(review.overrides.iter().map(marker)),
            ),
            (
                "Rejected",
                section_list(review.rejected.iter().map(rejected)),
            ),
            ("Notes", parts::notes(&review.notes)),
            ("Diff", files::diffs(review, &cards)),
        ],
    };
    page.render()
}

fn header(review: &Review) -> Markup {
    let Headline { verdict, counts } = match review.status {
        Status::Empty => Headline {
            verdict: "Nothing to review".into(),
            counts: sentences::why_empty(review),
        },
        _ => wording_of(review.contract).headline(review),
    };
    let lead = html! {
        h1 { (prose(&verdict)) }
        (paragraph("muted", Some(&counts)))
        (paragraph("status", sentences::status_line(review).as_deref()))
        (paragraph("summary", review.summary.as_deref()))
    };
    let kind = format!("{} contract", review.contract);
    parts::header(tone(review), &kind, lead, facts(review))
}

/// The header's colour, which goes by the worst finding.
fn tone(review: &Review) -> ToneClass {
    let worst = review
        .findings
        .iter()
        .map(|accepted| accepted.severity())
        .max();
    match (worst, review.status) {
        (Some(Severity::High | Severity::Critical), _) => ToneClass::High,
        (Some(Severity::Medium), _) | (_, Status::Incomplete) => ToneClass::Medium,
        (_, Status::Complete) => ToneClass::Passed,
        _ => ToneClass::Neutral,
    }
}

fn facts(review: &Review) -> Markup {
    let mut facts = vec![("Scope", Some(literal(&review.scope.to_string())))];
    if !review.files.is_empty() {
        facts.push(("Change", Some(literal(&sentences::coverage_line(review)))));
    }
    facts.push((
        "Model",
        sentences::model_line(review).as_deref().map(literal),
    ));
    if !review.gates.is_empty() {
        let badges =
            html! { @for (&gate, &status) in &review.gates { (gate_badge(gate, status)) " " } };
        facts.push(("Gates", Some(badges)));
    }
    parts::definitions(facts)
}

fn gate_badge(gate: Gate, status: GateStatus) -> Markup {
    match status {
        GateStatus::Triggered => badge(ToneClass::High, &format!("{gate} triggered")),
        GateStatus::Passed => badge(ToneClass::Passed, &format!("{gate} passed")),
        GateStatus::NotExamined => badge(ToneClass::Neutral, &format!("{gate} not examined")),
    }
}

/// The controls that filter the findings. They are hidden until the script runs, as nothing else
/// could make them work.
fn filters(cards: &[FindingCard]) -> Markup {
    if cards.is_empty() {
        return Markup::default();
    }
    let mut severities: BTreeMap<Severity, usize> = BTreeMap::new();
    let mut sources: BTreeMap<String, usize> = BTreeMap::new();
    for card in cards {
        *severities.entry(card.accepted.severity()).or_default() += 1;
        *sources.entry(card.source_kind()).or_default() += 1;
    }
    html! {
        form id="filters" role="search" hidden {
            fieldset aria-label="Severity" {
                @for (severity, &count) in severities.iter().rev() {
                    (checkbox("severity", severity.name(), count))
                }
            }
            fieldset aria-label="Source" {
                @for (source, &count) in &sources { (checkbox("source", source, count)) }
            }
            input type="search" name="text" aria-label="Filter findings" placeholder="Filter findings";
            output class="muted" {}
        }
    }
}

fn checkbox(name: &str, value: &str, count: usize) -> Markup {
    html! {
        label {
            input type="checkbox" name=(name) value=(value) checked;
            (value) " " span class="muted" { (count) }
        }
    }
}

fn findings_index(review: &Review, cards: &[FindingCard]) -> Markup {
    if cards.is_empty() {
        return match review.status {
            Status::Empty => Markup::default(),
            Status::Complete => html! { p { "None." } },
            Status::ChecksOnly | Status::Incomplete => {
                html! { p { "None in the part of the review that ran." } }
            }
        };
    }
    html! {
        ol class="index" { @for card in cards { (card.index_entry()) } }
        (parts::findings_left_out(review.findings.len(), "lesser finding"))
    }
}

fn marker(marker: &Override) -> Markup {
    html! {
        span class="place" { (literal(&marker.path)) ":" (marker.line) }
        " (" (literal(&sentences::marker_subject(marker))) ") "
        (inline_code(&marker.text))
    }
}

fn rejected(rejected: &Rejected) -> Markup {
    html! {
        (prose(&rejected.title)) " " (place(&rejected.path))
        small { "Proposed as " (rejected.severity.name()) " · " (prose(&rejected.reason)) }
    }
}
