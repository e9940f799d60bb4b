//! The reviewer: reads files, and proposes findings.

use serde::Deserialize;

use super::{Reply, Seat, fields};
use crate::change::FileChange;
use crate::checks;
use crate::context::{fenced, listing};
use crate::finding::{Category, Confidence, Finding, Gate, Severity};
use crate::vet::Claim;

const INSTRUCTIONS: &str = include_str!("review.md");

#[derive(Debug, Deserialize)]
pub struct ReviewReply {
    #[serde(default, deserialize_with = "fields::optional")]
    pub summary: String,
    pub reviewed: Vec<String>,
    findings: Vec<Proposal>,
}

#[derive(Debug, Deserialize)]
struct Proposal {
    #[serde(deserialize_with = "fields::not_blank")]
    path: String,
    #[serde(deserialize_with = "fields::nullable")]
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
}

impl Reply for ReviewReply {
    const ROLE: &'static str = "review";
    const KEYS: &'static [&'static str] = &["reviewed", "findings"];
}

impl ReviewReply {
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
        };
        self.findings.into_iter().map(claim).collect()
    }
}

/// `files` are masked; `others` names what else changed; `known` is what the checks found.
pub fn review_seat(
    name: &str,
    files: &[&FileChange],
    others: &[String],
    known: &[Finding],
) -> Seat {
    let mut material: String = files.iter().map(|file| listing(file)).collect();
    if !others.is_empty() {
        material += "\nAlso changed, but not shown:\n";
        material += &fenced("paths", &others.join("\n"));
    }
    if !known.is_empty() {
        let lines: Vec<String> =
            known.iter().map(|it| format!("{}: {}", it.location, it.title)).collect();
        material += "\nAlready reported, so do not repeat these:\n";
        material += &fenced("findings", &lines.join("\n"));
    }
    let leads = files.iter().flat_map(|file| checks::leads(file));
    let leads: Vec<String> =
        leads.map(|lead| format!("{}: {}", lead.location, lead.text)).collect();
    if !leads.is_empty() {
        material += "\nLeads, most of them harmless. If an edit hides a fault instead of fixing it, \
            report it as \"high\" with \"gate\": \"G4\".\n";
        material += &fenced("leads", &leads.join("\n"));
    }
    Seat { name: name.to_owned(), instructions: INSTRUCTIONS.to_owned(), material }
}

/// The one repair that a serious claim gets when its quote is not in the code.
pub fn requote_seat(name: &str, files: &[&FileChange], claims: &[Claim]) -> Seat {
    let mut seat = review_seat(name, files, &[], &[]);
    let describe = |claim: &Claim| {
        let quote = claim.quote.as_deref().unwrap_or_default();
        format!(
            "title: {}\npath: {}\nquote: {quote}\nimpact: {}\n\n",
            claim.title, claim.path, claim.impact
        )
    };
    seat.material += "\nThe quotes of these findings were not found in the files. Report only these \
        again, each under the same title and with an exact quote. Leave out any that does not hold.\n";
    seat.material += &fenced("findings", &claims.iter().map(describe).collect::<String>());
    seat
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn parse(finding: &Value) -> Result<ReviewReply, String> {
        ReviewReply::parse(
            &json!({"reviewed": [], "findings": [finding], "unknown": 1}).to_string(),
        )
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

    #[test]
    fn an_echo_of_the_instructions_is_no_reply() {
        assert!(ReviewReply::parse(INSTRUCTIONS).is_err());
    }
}
