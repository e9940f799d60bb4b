//! Fingerprints: names for findings that stay the same when their lines move.

use std::collections::HashMap;

use super::defect::Finding;
use super::source::Source;
use crate::code::text::digest;

const FINGERPRINT_DIGITS: usize = 16;

/// Hands out fingerprints. Ask in the order of the file, which is how equal code is numbered.
#[derive(Debug, Default)]
pub struct Fingerprints {
    /// How many findings have had each identity so far.
    occurrences: HashMap<String, u32>,
}

impl Fingerprints {
    /// Makes a finding's fingerprint from its path, rule, definition and quoted code, and from how
    /// often those have come before. No line number goes into it.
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
        digest([identity, occurrence.to_string()])[..FINGERPRINT_DIGITS].to_owned()
    }
}
