//! The objects of SARIF 2.1.0 that a report writes.

use serde::Serialize;

use crate::record::Status;

/// Declares SARIF objects, whose keys are in camel case.
macro_rules! objects {
    ($($(#[$doc:meta])* $name:ident { $($(#[$note:meta])* $field:ident: $kind:ty),* $(,)? })*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Serialize)]
        #[serde(rename_all = "camelCase")]
        pub(super) struct $name { $($(#[$note])* pub $field: $kind,)* }
    )*};
}

objects! {
    /// The whole file.
    WrittenLog {
        #[serde(rename = "$schema")]
        schema: &'static str,
        version: &'static str,
        runs: [WrittenRun; 1],
    }
    /// One review.
    WrittenRun {
        tool: WrittenTool,
        invocations: [WrittenInvocation; 1],
        column_kind: &'static str,
        results: Vec<WrittenResult>,
        properties: RunProperties,
    }
    /// What a review says of itself, for which SARIF has no keys.
    RunProperties { contract: String, status: Status, verdict: String, scope: String }
    /// The program that made the run.
    WrittenTool { driver: WrittenDriver }
    /// Proofmark, and the rules that the results are filed under.
    WrittenDriver { name: &'static str, semantic_version: &'static str, rules: Vec<WrittenRule> }
    /// Whether the run succeeded, and what it has to say besides its results.
    WrittenInvocation {
        execution_successful: bool,
        tool_execution_notifications: Vec<WrittenNotification>,
    }
    /// One remark about the run.
    WrittenNotification { level: WrittenLevel, message: WrittenMessage }
    /// A kind of result.
    WrittenRule {
        id: String,
        short_description: WrittenMessage,
        full_description: WrittenMessage,
        help: WrittenHelp,
        default_configuration: WrittenConfiguration,
        properties: AlertProperties,
    }
    /// The documentation of a rule.
    WrittenHelp { text: String, markdown: String }
    /// The level of a rule.
    WrittenConfiguration { level: WrittenLevel }
    /// The properties of a rule or a result by which GitHub sorts alerts.
    AlertProperties {
        tags: Vec<String>,
        /// It makes GitHub list an alert as a vulnerability, so only a security finding has one.
        #[serde(rename = "security-severity", skip_serializing_if = "Option::is_none")]
        security_severity: Option<&'static str>,
    }
    /// One finding.
    WrittenResult {
        rule_id: String,
        rule_index: usize,
        level: WrittenLevel,
        message: WrittenMessage,
        locations: [WrittenLocation; 1],
        #[serde(skip_serializing_if = "Vec::is_empty")]
        related_locations: Vec<RelatedLocation>,
        partial_fingerprints: PartialFingerprints,
        properties: AlertProperties,
    }
    /// Plain text.
    WrittenMessage { text: String }
    /// What lets GitHub recognise an alert from one run to the next.
    PartialFingerprints { primary_location_line_hash: String }
    /// The place of a result.
    WrittenLocation { physical_location: WrittenSpan }
    /// Another place that bears on a result.
    RelatedLocation { id: usize, physical_location: WrittenSpan, message: WrittenMessage }
    /// Lines of a file.
    WrittenSpan { artifact_location: WrittenArtifact, region: WrittenRegion }
    /// A file.
    WrittenArtifact { uri: String }
    /// Lines and columns, counted from 1. The end column is exclusive.
    WrittenRegion { start_line: u32, start_column: usize, end_line: u32, end_column: usize }
}

/// How much a result or a notification matters, the most first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum WrittenLevel {
    Error,
    Warning,
    Note,
}

impl WrittenMessage {
    /// A message that links to nothing. In SARIF even plain text can hold a link, as `[words](target)`.
    pub fn plain(text: &str) -> Self {
        Self {
            text: text.replace("](", "] ("),
        }
    }
}
