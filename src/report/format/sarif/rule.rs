//! The rule that a finding is filed under.

use super::wire::{Configuration, Help, Level, Message, Properties, Rule};
use crate::code::finding::{Category, Finding, Severity, Source};
use crate::code::text::{markdown, printable, shortened};
use crate::record::Attachments;

/// GitHub takes ids of up to 255 characters.
pub(super) const ID_WIDTH: usize = 250;

/// The same from run to run, so it names no seat: which one reports a defect varies.
pub(super) fn id(finding: &Finding) -> String {
    let id = match &finding.source {
        Source::Check(id) if !id.trim().is_empty() => id.clone(),
        Source::Seat(_) => format!("review/{}", topic(finding.category)),
        other => other.to_string().replacen(':', "/", 1),
    };
    shortened(&printable(&id), ID_WIDTH)
}

/// `worst` is the rule's worst finding: GitHub reads a security severity only from the rule.
pub(super) fn describe(worst: &Finding, attachments: &Attachments) -> Rule {
    let id = id(worst);
    let manual = match &worst.source {
        Source::Check(check) => attachments.manuals.get(check.as_str()),
        _ => None,
    };
    let summary = match (manual, &worst.source) {
        (Some(manual), _) => manual.summary.to_owned(),
        (None, Source::Seat(_)) => format!("A model's finding: {}", topic(worst.category)),
        (None, Source::Rule(_)) => format!("The repository's {}", id.replacen('/', " ", 1)),
        (None, Source::Verify) => "The command given to --verify fails with the change".into(),
        (None, _) => format!("A finding of {id}"),
    };
    let advice = format!("{summary}. Each result gives its own impact and fix.");
    let help = match manual {
        Some(manual) => Help {
            text: manual.page.clone(),
            markdown: manual.page.clone(),
        },
        None => Help {
            markdown: markdown(&advice),
            text: Message::plain(&advice).text,
        },
    };
    Rule {
        id,
        short_description: Message::plain(&summary),
        full_description: Message::plain(&advice),
        help,
        default_configuration: Configuration {
            level: level(worst.severity),
        },
        properties: properties(worst),
    }
}

/// What a marker that silences a finding is filed under.
pub(super) fn for_markers() -> Rule {
    let summary = "A marker silences a finding";
    let advice = format!("{summary}. Check that its reason holds.");
    Rule {
        id: "review/marker".into(),
        short_description: Message::plain(summary),
        full_description: Message::plain(&advice),
        help: Help {
            text: advice.clone(),
            markdown: advice,
        },
        default_configuration: Configuration { level: Level::Note },
        properties: Properties {
            tags: vec!["suppression".into()],
            security_severity: None,
        },
    }
}

pub(super) fn level(severity: Severity) -> Level {
    match severity {
        Severity::Critical | Severity::High => Level::Error,
        Severity::Medium => Level::Warning,
        Severity::Low => Level::Note,
    }
}

/// A score makes GitHub list an alert as a vulnerability, so only security findings have one.
pub(super) fn properties(finding: &Finding) -> Properties {
    let gate = finding.gate.map(|gate| format!("hard-gate/{gate:?}"));
    Properties {
        tags: [topic(finding.category).to_owned()]
            .into_iter()
            .chain(gate)
            .collect(),
        security_severity: (finding.category == Category::Sec).then(|| score(finding.severity)),
    }
}

pub(super) fn score(severity: Severity) -> &'static str {
    match severity {
        Severity::Critical => "9.5",
        Severity::High => "8.0",
        Severity::Medium => "5.5",
        Severity::Low => "2.0",
    }
}

fn topic(category: Category) -> &'static str {
    match category {
        Category::Bug => "correctness",
        Category::Sec => "security",
        Category::Perf => "performance",
        Category::Test => "tests",
        Category::Debt => "maintainability",
        Category::Dep => "dependencies",
        Category::Dx => "tooling",
        Category::Docs => "documentation",
        Category::Dir => "direction",
    }
}
