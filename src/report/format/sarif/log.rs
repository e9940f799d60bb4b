//! Builds a SARIF log out of alerts, for a code review and a skill review alike.

use std::collections::HashMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

use super::wire::{
    AlertProperties, PartialFingerprints, RelatedLocation, RunProperties, WrittenArtifact,
    WrittenConfiguration, WrittenDriver, WrittenHelp, WrittenInvocation, WrittenLevel,
    WrittenLocation, WrittenLog, WrittenMessage, WrittenNotification, WrittenRegion, WrittenResult,
    WrittenRule, WrittenRun, WrittenSpan, WrittenTool,
};
use crate::code::change::Lines;
use crate::code::finding::Severity;
use crate::code::text::{counted, json, markdown, path_to_bytes};
use crate::record::Status;
use crate::report::format::summary::brief;

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";
/// GitHub keeps no more results of a run.
pub(super) const MAX_RESULTS: usize = 5000;
/// GitHub takes rule ids of up to 255 characters.
pub(super) const MAX_RULE_ID_LENGTH: usize = 250;
const MAX_NOTIFICATIONS: usize = 200;
/// The bytes of a path that are percent-encoded.
const NOT_IN_A_URI: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

/// A finding or a marker, as code scanning will show it.
pub(super) struct Alert {
    pub rule_id: String,
    pub level: WrittenLevel,
    pub message: String,
    pub span: WrittenSpan,
    pub related: Vec<RelatedLocation>,
    pub fingerprint: String,
    pub properties: AlertProperties,
}

/// The words that describe a rule.
pub(super) struct RuleDescription {
    /// What the rule finds, with no full stop.
    pub summary: String,
    /// The sentence that follows the summary in the full description.
    pub advice: &'static str,
    /// The rule's own documentation in Markdown, if it has any.
    pub manual: Option<String>,
}

/// A remark about the run as a whole, with its level.
pub(super) type RunNotice = (WrittenLevel, String);

/// The results so far, and their rules.
#[derive(Default)]
pub(super) struct LogBuilder {
    rules: Vec<WrittenRule>,
    rule_indexes: HashMap<String, usize>,
    results: Vec<WrittenResult>,
}

impl LogBuilder {
    /// Adds an alert, if there is room. `describe` is called for the first alert under each rule.
    ///
    /// Add the worst alerts first. A rule takes the level and the properties of its first alert,
    /// and GitHub reads a security severity only from the rule.
    pub fn add(&mut self, alert: Alert, describe: impl FnOnce() -> RuleDescription) {
        let rule_index = match self.rule_indexes.get(&alert.rule_id) {
            Some(&index) => index,
            None => self.add_rule(&alert, describe()),
        };
        if self.results.len() == MAX_RESULTS {
            return;
        }
        self.results.push(WrittenResult {
            rule_id: alert.rule_id,
            rule_index,
            level: alert.level,
            message: WrittenMessage::plain(&alert.message),
            locations: [WrittenLocation {
                physical_location: alert.span,
            }],
            related_locations: alert.related,
            partial_fingerprints: PartialFingerprints {
                primary_location_line_hash: alert.fingerprint,
            },
            properties: alert.properties,
        });
    }

    /// Adds the rule of an alert, and returns its index.
    fn add_rule(&mut self, alert: &Alert, description: RuleDescription) -> usize {
        let full = format!("{}. {}", description.summary, description.advice);
        let help = match description.manual {
            Some(page) => WrittenHelp {
                text: page.clone(),
                markdown: page,
            },
            None => WrittenHelp {
                text: WrittenMessage::plain(&full).text,
                markdown: markdown(&full),
            },
        };
        let index = self.rules.len();
        self.rule_indexes.insert(alert.rule_id.clone(), index);
        self.rules.push(WrittenRule {
            id: alert.rule_id.clone(),
            short_description: WrittenMessage::plain(&description.summary),
            full_description: WrittenMessage::plain(&full),
            help,
            default_configuration: WrittenConfiguration { level: alert.level },
            properties: alert.properties.clone(),
        });
        index
    }

    /// The log as JSON. `finding_count` includes the findings for which there was no room.
    pub fn finish(
        self,
        properties: RunProperties,
        finding_count: usize,
        notices: Vec<RunNotice>,
    ) -> String {
        let driver = WrittenDriver {
            name: "Proofmark",
            semantic_version: env!("CARGO_PKG_VERSION"),
            rules: self.rules,
        };
        let run = WrittenRun {
            tool: WrittenTool { driver },
            invocations: [invocation(&properties, finding_count, notices)],
            column_kind: "utf16CodeUnits",
            results: self.results,
            properties,
        };
        json(&WrittenLog {
            schema: SCHEMA,
            version: "2.1.0",
            runs: [run],
        })
    }
}

/// Whether the run succeeded, with the verdict as its first notification.
fn invocation(
    run: &RunProperties,
    finding_count: usize,
    notices: Vec<RunNotice>,
) -> WrittenInvocation {
    // A run that read nothing has not succeeded either: its lack of results would close alerts.
    let has_succeeded = matches!(run.status, Status::Complete | Status::ChecksOnly);
    let level = if has_succeeded {
        WrittenLevel::Note
    } else {
        WrittenLevel::Error
    };
    let mut all_notices = vec![(level, run.verdict.clone())];
    if finding_count > MAX_RESULTS {
        let left_out = counted(finding_count - MAX_RESULTS, "finding");
        let text = format!("{left_out} left out after the worst {MAX_RESULTS}.");
        all_notices.push((WrittenLevel::Warning, text));
    }
    all_notices.extend(notices);
    all_notices.truncate(MAX_NOTIFICATIONS);
    WrittenInvocation {
        execution_successful: has_succeeded,
        tool_execution_notifications: all_notices.into_iter().map(notification).collect(),
    }
}

fn notification((level, text): RunNotice) -> WrittenNotification {
    WrittenNotification {
        level,
        message: WrittenMessage::plain(&brief(&text)),
    }
}

/// Whole lines of a file, of which the last has `last_width` columns.
pub(super) fn span(path: &str, lines: Lines, last_width: usize) -> WrittenSpan {
    let path = match path.trim_start_matches('/') {
        "" => ".",
        relative => relative,
    };
    let uri = percent_encode(&path_to_bytes(path), NOT_IN_A_URI).to_string();
    WrittenSpan {
        artifact_location: WrittenArtifact { uri },
        region: WrittenRegion {
            start_line: lines.first,
            start_column: 1,
            end_line: lines.last,
            // The end is exclusive, so at column 1 it would take nothing of the last line.
            end_column: last_width.max(1) + 1,
        },
    }
}

/// The level of a finding with this severity.
pub(super) fn level_of(severity: Severity) -> WrittenLevel {
    match severity {
        Severity::Critical | Severity::High => WrittenLevel::Error,
        Severity::Medium => WrittenLevel::Warning,
        Severity::Low => WrittenLevel::Note,
    }
}

/// The level of a notice that something was not settled or not reviewed.
pub(super) fn gap_level(makes_incomplete: bool) -> WrittenLevel {
    if makes_incomplete {
        WrittenLevel::Error
    } else {
        WrittenLevel::Warning
    }
}

/// A severity on the scale from 0 to 10 by which GitHub ranks vulnerabilities.
pub(super) fn security_score(severity: Severity) -> &'static str {
    match severity {
        Severity::Critical => "9.5",
        Severity::High => "8.0",
        Severity::Medium => "5.5",
        Severity::Low => "2.0",
    }
}
