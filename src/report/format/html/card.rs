//! One finding: its card, and its line in the index.

use super::markup::{bounded, code, literal, prose};
use crate::code::change::Side;
use crate::record::AcceptedFinding;

const RELATED: usize = 10;
const SUGGESTED_LINES: usize = 60;

/// A finding, with its place in the ranking, which names it on the page.
#[derive(Debug, Clone, Copy)]
pub(super) struct Card<'a> {
    pub rank: usize,
    pub accepted: &'a AcceptedFinding,
}

impl Card<'_> {
    /// `check`, `seat`, `import` and so on.
    pub fn source(self) -> String {
        let source = self.accepted.finding.source.to_string();
        source.split(':').next().unwrap_or_default().to_owned()
    }

    pub fn entry(self) -> String {
        let finding = &self.accepted.finding;
        format!(
            "<li data-card=f{rank}><a href=#f{rank}>{}<span>{}</span>\
             <span class=place>{}</span></a></li>\n",
            self.label(),
            prose(&finding.title),
            literal(&finding.location.to_string()),
            rank = self.rank,
        )
    }

    pub fn article(self) -> String {
        let finding = &self.accepted.finding;
        let paragraph = |label: &str, text: &str| match prose(text) {
            text if text.is_empty() => text,
            text => format!("<p>{label}{text}</p>"),
        };
        let related = finding.related.iter().map(|other| {
            let place = literal(&other.location.to_string());
            format!(
                "<li><span class=place>{place}</span> {}</li>",
                prose(&other.label)
            )
        });
        let related = match bounded(related, RELATED) {
            items if items.is_empty() => items,
            items => format!("<ul>{items}</ul>"),
        };
        let facts = [
            Some(finding.location.to_string()),
            (finding.location.side == Side::Base).then(|| "removed by this change".into()),
            Some(finding.source.to_string()),
            finding
                .details
                .rule
                .as_ref()
                .map(|rule| format!("rule {rule}")),
            finding.gate.map(|gate| format!("hard gate {gate:?}")),
            finding
                .predates_change
                .then(|| "predates the change".into()),
        ];
        let facts: Vec<String> = facts.iter().flatten().map(|fact| literal(fact)).collect();
        format!(
            "<article id=f{rank} class=\"card {severity}\" data-severity={severity} \
             data-source=\"{}\" tabindex=-1><header>{}</header><h4>{}</h4>{}{}{}{related}\
             <footer>{}</footer></article>\n",
            literal(&self.source()),
            self.label(),
            prose(&finding.title),
            paragraph("", &finding.impact),
            paragraph("<b>Fix</b> ", &finding.fix),
            finding
                .replacement
                .as_deref()
                .map(suggestion)
                .unwrap_or_default(),
            facts.join(" · "),
            rank = self.rank,
            severity = finding.severity.name(),
        )
    }

    fn label(self) -> String {
        let (id, severity) = (literal(&self.accepted.id), self.accepted.severity().name());
        format!("<span class=\"badge {severity}\">{severity}</span> <span class=id>{id}</span> ")
    }
}

fn suggestion(replacement: &str) -> String {
    let written = replacement.lines().filter(|line| !line.trim().is_empty());
    let Some(margin) = written
        .map(|line| line.len() - line.trim_start().len())
        .min()
    else {
        return "<p><b>Suggested</b> Delete these lines.</p>".into();
    };
    let lines = replacement
        .lines()
        .map(|line| code(line.get(margin..).unwrap_or(line), &[]));
    let mut lines: Vec<String> = lines.take(SUGGESTED_LINES + 1).collect();
    lines
        .iter_mut()
        .skip(SUGGESTED_LINES)
        .for_each(|line| *line = "…".into());
    format!(
        "<figure><figcaption>Suggested</figcaption><pre>{}</pre></figure>",
        lines.join("<br>")
    )
}
