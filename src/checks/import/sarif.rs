//! The part of SARIF 2.1.0 that an import reads. Tools write `null` freely, so all is optional.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;

/// Declares a SARIF object: its keys are in camel case, and any may be missing.
macro_rules! objects {
    ($($name:ident { $($(#[$note:meta])* $field:ident: $kind:ty),* $(,)? })*) => {$(
        #[derive(Debug, Deserialize)]
        #[serde(rename_all = "camelCase", expecting = "a SARIF object")]
        pub(super) struct $name { $($(#[$note])* pub $field: Option<$kind>,)* }
    )*};
}

objects! {
    Log { version: String, runs: Vec<Run> }
    Run {
        tool: Tool,
        invocations: Vec<Invocation>,
        original_uri_base_ids: HashMap<String, ArtifactLocation>,
        artifacts: Vec<Artifact>,
        results: Vec<Item>,
    }
    Tool { driver: Component, extensions: Vec<Component> }
    Component { name: String, rules: Vec<Rule>, global_message_strings: HashMap<String, Message> }
    Invocation { execution_successful: bool }
    Rule {
        id: String,
        short_description: Message,
        message_strings: HashMap<String, Message>,
        default_configuration: Configuration,
        help_uri: String,
        properties: Properties,
    }
    Configuration { level: Level }
    Properties { #[serde(rename = "security-severity")] security_severity: Value }
    Item {
        rule_id: String,
        rule_index: i64,
        rule: Reference,
        kind: String,
        level: Level,
        message: Message,
        locations: Vec<Location>,
        suppressions: Vec<Suppression>,
        baseline_state: String,
        fixes: Vec<Fix>,
        properties: Properties,
    }
    Reference { id: String, index: i64, tool_component: ComponentReference }
    ComponentReference { index: i64 }
    Message { text: String, id: String, arguments: Vec<String> }
    Location { physical_location: PhysicalLocation }
    PhysicalLocation { artifact_location: ArtifactLocation, region: Region }
    Artifact { location: ArtifactLocation }
    ArtifactLocation { uri: String, uri_base_id: String, index: i64 }
    Region { start_line: i64, end_line: i64, end_column: i64 }
    Suppression { status: String }
    Fix { description: Message }
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Level {
    None,
    Note,
    Warning,
    Error,
}

/// The items of a list that may be missing.
pub(super) fn all<T>(list: &Option<Vec<T>>) -> &[T] {
    list.as_deref().unwrap_or_default()
}

/// The item at an index, where -1 stands for none.
pub(super) fn nth<T>(list: &Option<Vec<T>>, index: Option<i64>) -> Option<&T> {
    all(list).get(usize::try_from(index?).ok()?)
}
