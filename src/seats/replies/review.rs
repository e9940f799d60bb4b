//! The reply of a reviewer, which reads files and proposes findings.

use schemars::JsonSchema;
use serde::Deserialize;

use super::claim::{Absence, Citation, Claim};
use super::{fields, reasoning};
use crate::code::finding::{Category, Confidence, Details, Gate, Severity};
use crate::code::text::Pattern;

/// Shorter text is found everywhere, so a claim that it is absent is not searched for.
const MIN_ABSENT_BYTES: usize = 3;

#[derive(Debug, Deserialize, JsonSchema)]
pub struct ReviewReply {
    #[serde(default, deserialize_with = "fields::optional")]
    pub summary: String,
    reviewed: Vec<String>,
    findings: Vec<Proposal>,
}

// One item of `findings`, as a model writes it. The first six fields are required.
#[derive(Debug, Deserialize, JsonSchema)]
pub(super) struct Proposal {
    #[serde(deserialize_with = "fields::not_blank")]
    path: String,
    #[serde(deserialize_with = "fields::nullable")]
    #[schemars(schema_with = "Option::<String>::json_schema")]
    quote: Option<String>,
    #[serde(deserialize_with = "fields::severity")]
    severity: Severity,
    #[serde(deserialize_with = "fields::not_blank")]
    title: String,
    impact: String,
    fix: String,
    #[serde(default, deserialize_with = "fields::optional_word")]
    line: Option<u32>,
    #[serde(default, deserialize_with = "fields::optional_word")]
    category: Option<Category>,
    #[serde(default, deserialize_with = "fields::optional_word")]
    confidence: Option<Confidence>,
    #[serde(default, deserialize_with = "fields::optional_word")]
    gate: Option<Gate>,
    #[serde(default, deserialize_with = "fields::optional_word")]
    predates_change: Option<bool>,
    #[serde(default, deserialize_with = "fields::optional")]
    replacement: Option<String>,
    #[serde(default, deserialize_with = "fields::optional")]
    related: Vec<Citation>,
    #[serde(default, deserialize_with = "fields::optional")]
    absent: Option<Absence>,
    #[serde(flatten, deserialize_with = "fields::optional")]
    details: Details,
}

/// A reply that says which files its seat read.
pub trait ListsFiles {
    /// The paths as the model wrote them.
    fn files_read(&self) -> &[String];
}

impl ListsFiles for ReviewReply {
    fn files_read(&self) -> &[String] {
        &self.reviewed
    }
}

/// Whether a message, valid or not, rates something `high` or `critical` outside its reasoning.
pub fn claims_a_blocker(message: &str) -> bool {
    static RATING: Pattern = Pattern::new(r#"(?i-u)"severity"\s*:\s*"(?:high|critical)""#);
    RATING.is_match(&reasoning::removed_from(message))
}

impl ReviewReply {
    /// Whether any of its findings is `high` or `critical`.
    pub fn lists_a_blocker(&self) -> bool {
        let mut findings = self.findings.iter();
        findings.any(|finding| finding.severity >= Severity::High)
    }

    /// The title and the severity of each finding.
    pub fn ratings(&self) -> Vec<(String, Severity)> {
        self.findings
            .iter()
            .map(|finding| (finding.title.clone(), finding.severity))
            .collect()
    }

    /// The findings, as claims of the seat with this name.
    pub fn into_claims(self, seat: &str) -> Vec<Claim> {
        let findings = self.findings.into_iter();
        findings.map(|finding| finding.into_claim(seat)).collect()
    }
}

impl Proposal {
    pub fn into_claim(self, seat: &str) -> Claim {
        Claim {
            seat: seat.to_owned(),
            path: self.path,
            quote: self.quote,
            line_hint: self.line,
            severity: self.severity,
            category: self.category.unwrap_or(Category::Bug),
            confidence: self.confidence.unwrap_or(Confidence::Medium),
            gate: self.gate,
            title: self.title,
            impact: self.impact,
            fix: self.fix,
            replacement: self.replacement,
            predates_change: self.predates_change,
            details: self.details,
            related: self.related,
            absence: self
                .absent
                .filter(|absence| absence.text.trim().len() >= MIN_ABSENT_BYTES),
        }
    }
}

#[cfg(test)]
mod tests {

    use serde_json::{Value, json};

    use super::*;

    fn parse(finding: &Value) -> Result<ReviewReply, String> {
        serde_json::from_value(json!({"reviewed": [], "findings": [finding], "unknown": 1}))
            .map_err(|error| error.to_string())
    }

    #[test]
    fn six_fields_are_required_and_the_rest_are_lenient() {
        let required = json!({"path": "a", "quote": null, "severity": "High", "title": "t", "impact": "i", "fix": "f"});
        for key in required.as_object().unwrap().keys() {
            let mut finding = required.clone();
            finding.as_object_mut().unwrap().remove(key);
            assert!(parse(&finding).unwrap_err().contains(key));
        }
        let mut finding = required;
        finding["line"] = json!("7");
        finding["category"] = json!("sec");
        finding["confidence"] = json!(0.9);
        let claim = parse(&finding).unwrap().into_claims("review").remove(0);
        assert_eq!(
            (claim.line_hint, claim.category, claim.confidence),
            (Some(7), Category::Sec, Confidence::Medium)
        );
    }
}
