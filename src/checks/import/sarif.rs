//! The part of SARIF 2.1.0 that an import reads. Tools write `null` freely, so every field is
//! optional.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;

/// Declares a struct for each SARIF object, with every field wrapped in `Option`. The keys in the
/// file are in camel case. Each struct is named after the object in the standard.
macro_rules! objects {
    ($($name:ident { $($(#[$note:meta])* $field:ident: $kind:ty),* $(,)? })*) => {$(
        #[derive(Debug, Deserialize)]
        #[serde(rename_all = "camelCase", expecting = "a SARIF object")]
        pub(super) struct $name { $($(#[$note])* pub $field: Option<$kind>,)* }
    )*};
}

objects! {
    ImportedLog { version: String, runs: Vec<ImportedRun> }
    ImportedRun {
        tool: ImportedTool,
        invocations: Vec<ImportedInvocation>,
        original_uri_base_ids: HashMap<String, ImportedArtifactLocation>,
        artifacts: Vec<ImportedArtifact>,
        results: Vec<ImportedResult>,
    }
    ImportedTool { driver: ImportedComponent, extensions: Vec<ImportedComponent> }
    ImportedComponent {
        name: String,
        rules: Vec<ImportedRule>,
        global_message_strings: HashMap<String, ImportedMessage>,
    }
    ImportedInvocation { execution_successful: bool }
    ImportedRule {
        id: String,
        short_description: ImportedMessage,
        message_strings: HashMap<String, ImportedMessage>,
        default_configuration: ImportedConfiguration,
        help_uri: String,
        properties: ImportedProperties,
    }
    ImportedConfiguration { level: ImportedLevel }
    ImportedProperties { #[serde(rename = "security-severity")] security_severity: Value }
    ImportedResult {
        rule_id: String,
        rule_index: i64,
        rule: ImportedRuleReference,
        kind: String,
        level: ImportedLevel,
        message: ImportedMessage,
        locations: Vec<ImportedLocation>,
        suppressions: Vec<ImportedSuppression>,
        baseline_state: String,
        fixes: Vec<ImportedFix>,
        properties: ImportedProperties,
    }
    ImportedRuleReference { id: String, index: i64, tool_component: ImportedComponentReference }
    ImportedComponentReference { index: i64 }
    ImportedMessage { text: String, id: String, arguments: Vec<String> }
    ImportedLocation { physical_location: ImportedPhysicalLocation }
    ImportedPhysicalLocation { artifact_location: ImportedArtifactLocation, region: ImportedRegion }
    ImportedArtifact { location: ImportedArtifactLocation }
    ImportedArtifactLocation { uri: String, uri_base_id: String, index: i64 }
    ImportedRegion { start_line: i64, end_line: i64, end_column: i64 }
    ImportedSuppression { status: String }
    ImportedFix { description: ImportedMessage }
}

/// How severe a tool holds a result to be.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum ImportedLevel {
    None,
    Note,
    Warning,
    Error,
}

/// The items of a list that may be missing.
pub(super) fn items<T>(list: &Option<Vec<T>>) -> &[T] {
    list.as_deref().unwrap_or_default()
}

/// The item at an index, where -1 stands for none.
pub(super) fn nth<T>(list: &Option<Vec<T>>, index: Option<i64>) -> Option<&T> {
    items(list).get(usize::try_from(index?).ok()?)
}
