//! One finding of a code review: its card, and its line in the index.

use maud::{Markup, html};

use super::markup::{code_line, literal, prose};
use super::parts::{badge, bullets, finding_label, is_empty, joined, place, preformatted};
use super::proof::proof_section;
use crate::code::change::Side;
use crate::code::finding::{Finding, Related};
use crate::record::AcceptedFinding;

const MAX_RELATED: usize = 10;
const MAX_SUGGESTED_LINES: usize = 60;

/// A finding, with its place in the ranking, which names it on the page.
#[derive(Debug, Clone, Copy)]
pub(super) struct FindingCard<'a> {
    pub rank: usize,
    pub accepted: &'a AcceptedFinding,
}

impl FindingCard<'_> {
    /// The kind of the finding's source: `check`, `seat`, `import` and so on.
    pub fn source_kind(self) -> String {
        let source = self.accepted.finding.source.to_string();
        source.split(':').next().unwrap_or_default().to_owned()
    }

    /// The line in the index, which links to the card.
    pub fn index_entry(self) -> Markup {
        let finding = &self.accepted.finding;
        html! {
            li data-card=(self.element_id()) {
                a href={ "#" (self.element_id()) } {
                    (self.label())
                    span { (self.proven_badge()) (prose(&finding.title)) }
                    (place(&finding.location.to_string()))
                }
            }
            "\n"
        }
    }

    /// The card itself.
    pub fn article(self) -> Markup {
        let finding = &self.accepted.finding;
        let severity = finding.severity.name();
        let impact = prose(&finding.impact);
        let fix = prose(&finding.fix);
        let related = bullets(finding.related.iter().map(related_place), MAX_RELATED);
        html! {
            article id=(self.element_id()) class={ "card " (severity) } data-severity=(severity)
                data-source=(self.source_kind()) tabindex="-1"
            {
                header { (self.label()) (self.proven_badge()) }
                h4 { (prose(&finding.title)) }
                @if !is_empty(&impact) { p { (impact) } }
                @if !is_empty(&fix) { p { b { "Fix" } " " (fix) } }
                @if let Some(proof) = &finding.proof { (proof_section(proof, &self.accepted.id)) }
                @if let Some(replacement) = &finding.replacement {
                    @if finding.verified_patch().is_none() { (suggestion(replacement)) }
                }
                @if let Some(related) = related { (related) }
                footer { (footer(finding)) }
            }
            "\n"
        }
    }

    fn element_id(self) -> String {
        format!("f{}", self.rank)
    }

    fn label(self) -> Markup {
        finding_label(self.accepted.severity().name(), &self.accepted.id)
    }

    fn proven_badge(self) -> Markup {
        html! { @if self.accepted.finding.is_proven() { (badge("proven", "proven")) " " } }
    }
}

fn related_place(related: &Related) -> Markup {
    html! { (place(&related.location.to_string())) " " (prose(&related.label)) }
}

/// Where a finding is, and where it comes from.
fn footer(finding: &Finding) -> Markup {
    let mut facts = vec![finding.location.to_string()];
    if finding.location.side == Side::Base {
        facts.push("removed by this change".into());
    }
    facts.push(finding.source.to_string());
    if let Some(rule) = &finding.details.rule {
        facts.push(format!("rule {rule}"));
    }
    if let Some(gate) = finding.gate {
        facts.push(format!("hard gate {gate}"));
    }
    if finding.predates_change {
        facts.push("predates the change".into());
    }
    joined(facts.iter().map(|fact| literal(fact)), html! { " · " })
}

/// The suggested replacement, without the indentation that all its lines share.
fn suggestion(replacement: &str) -> Markup {
    let indents = replacement
        .lines()
        .filter(|line| !line.trim().is_empty())
        .map(|line| line.len() - line.trim_start().len());
    let Some(indent) = indents.min() else {
        return html! { p { b { "Suggested" } " Delete these lines." } };
    };
    let mut lines: Vec<Markup> = replacement
        .lines()
        .take(MAX_SUGGESTED_LINES)
        .map(|line| code_line(line.get(indent..).unwrap_or(line), &[]))
        .collect();
    if replacement.lines().count() > MAX_SUGGESTED_LINES {
        lines.push(html! { "…" });
    }
    html! { figure { figcaption { "Suggested" } (preformatted(lines)) } }
}
