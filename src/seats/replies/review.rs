//! The reviewer: reads files, and proposes findings.

use schemars::JsonSchema;
use serde::Deserialize;

use super::fields;
use crate::code::finding::{Category, Confidence, Details, Gate, Severity};
use crate::code::text::Pattern;
use crate::seats::context::fenced;
use crate::seats::replies::claim::{Absence, Citation, Claim};
use crate::seats::replies::reasoning;
use crate::triage::Triage;

pub const INSTRUCTIONS: &str = include_str!("../prompts/review.md");
const NITS: &str = include_str!("../prompts/nits.md");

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

/// What a reviewer looks for.
#[derive(Debug, Clone, Copy)]
pub enum ReviewFocus {
    Defects,
    /// Also the small points, which never block.
    DefectsAndNits,
    Security,
    /// It is shown an outline and hunks, and not whole files.
    SecurityAcrossFiles,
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

/// The last paragraph of a reviewer's prompt, after all that it shares with others.
pub fn review_task(focus: ReviewFocus, triage: &Triage) -> String {
    const SECURITY: &str = "Report only what an attacker can use: name them, what they send and \
        what they gain, and trace the input to the quoted line.";
    let defects = || {
        let hints: Vec<&str> = triage.lenses.iter().map(|lens| lens.hint()).collect();
        format!(
            "\nReview these files. Mind security too, and: {}.\n",
            hints.join("; ")
        )
    };
    let security = |task: &str| format!("\n{task} {SECURITY}\n");
    match focus {
        ReviewFocus::Defects => defects(),
        ReviewFocus::DefectsAndNits => defects() + NITS,
        ReviewFocus::Security => {
            security("Another reviewer covers the rest, so review these files for security.")
        }
        ReviewFocus::SecurityAcrossFiles => {
            security("Others read each file whole, so look for security holes between them.")
        }
    }
}

/// The one repair that serious claims get when their quotes are not in the code.
pub fn requote_task(claims: &[&Claim]) -> String {
    let describe = |claim: &&Claim| {
        let Claim {
            title,
            path,
            quote,
            impact,
            ..
        } = claim;
        let quote = quote.as_deref().unwrap_or_default();
        format!("title: {title}\npath: {path}\nquote: {quote}\nimpact: {impact}\n\n")
    };
    format!(
        "\nThe quotes of these findings were not found in the files. Report only these again, each \
         under the same title and with the right path and an exact quote, or a null quote if no \
         line shows it.\n{}",
        fenced("findings", &claims.iter().map(describe).collect::<String>())
    )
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
