//! The reviewer: reads files, and proposes findings.

use schemars::JsonSchema;
use serde::Deserialize;

use super::claim::{Absence, Citation, Claim};
use super::{fields, reasoning};
use crate::code::finding::{Category, Confidence, Details, Gate, Severity};
use crate::code::text::Pattern;

#[derive(Debug, Deserialize, JsonSchema)]
pub struct ReviewReply {
    #[serde(default, deserialize_with = "fields::optional")]
    pub summary: String,
    pub reviewed: Vec<String>,
    findings: Vec<Proposal>,
}

#[derive(Debug, Deserialize, JsonSchema)]
struct Proposal {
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
    pub fn lists_a_blocker(&self) -> bool {
        self.findings.iter().any(|it| it.severity >= Severity::High)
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
        let claim = |proposal: Proposal| Claim {
            seat: seat.to_owned(),
            path: proposal.path,
            quote: proposal.quote,
            line_hint: proposal.line,
            severity: proposal.severity,
            category: proposal.category.unwrap_or(Category::Bug),
            confidence: proposal.confidence.unwrap_or(Confidence::Medium),
            gate: proposal.gate,
            title: proposal.title,
            impact: proposal.impact,
            fix: proposal.fix,
            replacement: proposal.replacement,
            predates_change: proposal.predates_change,
            details: proposal.details,
            related: proposal.related,
            absence: proposal
                .absent
                .filter(|absence| absence.text.trim().len() > 2),
        };
        self.findings.into_iter().map(claim).collect()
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
        (finding["line"], finding["category"], finding["confidence"]) =
            (json!("7"), json!("sec"), json!(0.9));
        let claim = parse(&finding).unwrap().into_claims("review").remove(0);
        assert_eq!(
            (claim.line_hint, claim.category, claim.confidence),
            (Some(7), Category::Sec, Confidence::Medium)
        );
    }
}
