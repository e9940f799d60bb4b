//! The part of SARIF 2.1.0 that a report writes.

use serde::Serialize;

/// Declares SARIF objects, whose keys are in camel case.
macro_rules! objects {
    ($($name:ident { $($(#[$note:meta])* $field:ident: $kind:ty),* $(,)? })*) => {$(
        #[derive(Debug, Serialize)]
        #[serde(rename_all = "camelCase")]
        pub(super) struct $name { $($(#[$note])* pub $field: $kind,)* }
    )*};
}

objects! {
    Log { #[serde(rename = "$schema")] schema: &'static str, version: &'static str, runs: [Run; 1] }
    Run {
        tool: Tool,
        invocations: [Invocation; 1],
        column_kind: &'static str,
        results: Vec<Item>,
        properties: RunProperties,
    }
    RunProperties { contract: String, status: crate::record::Status, verdict: String, scope: String }
    Tool { driver: Driver }
    Driver { name: &'static str, semantic_version: &'static str, rules: Vec<Rule> }
    Invocation { execution_successful: bool, tool_execution_notifications: Vec<Notification> }
    Notification { level: Level, message: Message }
    Rule {
        id: String,
        short_description: Message,
        full_description: Message,
        help: Help,
        default_configuration: Configuration,
        properties: Properties,
    }
    Help { text: String, markdown: String }
    Configuration { level: Level }
    Properties {
        tags: Vec<String>,
        #[serde(rename = "security-severity", skip_serializing_if = "Option::is_none")]
        security_severity: Option<&'static str>,
    }
    Item {
        rule_id: String,
        rule_index: usize,
        level: Level,
        message: Message,
        locations: [Location; 1],
        #[serde(skip_serializing_if = "Vec::is_empty")] related_locations: Vec<Related>,
        partial_fingerprints: Fingerprints,
        properties: Properties,
    }
    Message { text: String }
    Fingerprints { primary_location_line_hash: String }
    Location { physical_location: PhysicalLocation }
    Related { id: usize, physical_location: PhysicalLocation, message: Message }
    PhysicalLocation { artifact_location: ArtifactLocation, region: Region }
    ArtifactLocation { uri: String }
    Region { start_line: u32, start_column: usize, end_line: u32, end_column: usize }
}

#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Level {
    Note,
    Warning,
    Error,
}

impl Message {
    /// In SARIF even plain text can hold a link, as `[words](target)`.
    pub fn plain(text: &str) -> Self {
        Self {
            text: text.replace("](", "] ("),
        }
    }
}
