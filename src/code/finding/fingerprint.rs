//! Names for findings that survive moved lines.

use std::collections::HashMap;

use super::Finding;
use super::source::Source;
use crate::code::text::digest;

/// Hands out fingerprints. Ask in the order of the file, which is how equal code is numbered.
#[derive(Debug, Default)]
pub struct Fingerprints {
    occurrences: HashMap<String, u32>,
}

impl Fingerprints {
    /// From the path, the rule, the definition, the quoted code and its occurrence; never a line.
    pub fn next(&mut self, finding: &Finding, quote: Option<&str>) -> String {
        // Which seat reports a defect varies from run to run.
        let rule = match &finding.source {
            Source::Seat(_) => "seat".to_owned(),
            other => other.to_string(),
        };
        // A secret in an earlier commit or in a large file has no code to quote.
        let quote = quote
            .or(finding.secret_digest.as_deref())
            .unwrap_or_default();
        let code: String = quote.split_whitespace().collect();
        let definition = finding.definition.as_deref().unwrap_or_default();
        let identity = digest([&finding.location.path, &rule, definition, &code]);
        let occurrence = self.occurrences.entry(identity.clone()).or_default();
        *occurrence += 1;
        digest([identity, occurrence.to_string()])[..16].to_owned()
    }
}
