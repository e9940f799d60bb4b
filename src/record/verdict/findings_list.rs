//! The verdict and the score of a bare list of findings, whoever made it: `proofmark tally`.

use std::iter::repeat_n;

use serde::Serialize;
use serde_json::Value;

use super::formula::{Conclusion, Grounds};
use super::recommendation::RecommendationFacts;
use super::tally::{MergeClass, Tally};
use super::vocabulary::Verdict;
use crate::checks::{Priority, PriorityCounts};
use crate::code::error::Error;
use crate::code::finding::Severity;
use crate::record::contract::Contract;

/// What counts besides the findings.
#[derive(Debug, Clone, Copy)]
pub struct TallyExtras {
    pub unverified: usize,
    /// How many acceptance criteria are unmet, but safe to ship without.
    pub unmet_safe: u16,
    /// How many acceptance criteria are unmet, and unsafe to ship without.
    pub unmet_unsafe: u16,
}

/// What a contract makes of a list of findings.
#[derive(Debug, Serialize)]
pub struct TallyResult {
    pub verdict: Option<Verdict>,
    pub score: Option<u8>,
    pub tally: Tally,
    /// The same result as lines of text.
    #[serde(skip)]
    pub lines: Vec<String>,
}

impl TallyResult {
    /// Judges a JSON array of findings. `name` is what an error calls that list.
    pub fn from_json(
        name: &str,
        findings: &Value,
        extras: TallyExtras,
        contract: Contract,
    ) -> Result<Self, Error> {
        let mut severities = read_severities(findings).map_err(|cause| unusable(name, &cause))?;
        severities.extend(repeat_n(Severity::High, extras.unmet_unsafe.into()));
        severities.extend(repeat_n(Severity::Medium, extras.unmet_safe.into()));

        let classes = severities.iter().copied().map(MergeClass::from);
        let grounds = Grounds {
            tally: Tally::new(classes, extras.unverified),
            priorities: severities.iter().copied().map(Priority::from).collect(),
            score_table: None,
            facts: RecommendationFacts {
                worst: severities.iter().copied().max(),
                ..RecommendationFacts::default()
            },
        };
        let conclusion = grounds.conclusion(contract);
        Ok(Self {
            verdict: conclusion.verdict(),
            score: conclusion.score(),
            tally: grounds.tally,
            lines: lines(conclusion, grounds.priorities),
        })
    }

    /// Like [`Self::of`], for JSON that is still text.
    pub fn parse(
        name: &str,
        text: &str,
        extras: TallyExtras,
        contract: Contract,
    ) -> Result<Self, Error> {
        let findings = serde_json::from_str(text)
            .map_err(|error| unusable(name, &format!("it is not JSON: {error}")))?;
        Self::from_json(name, &findings, extras, contract)
    }
}

fn lines(conclusion: Conclusion, priorities: PriorityCounts) -> Vec<String> {
    match conclusion {
        Conclusion::Tallied(tally) => tally.headline().to_vec(),
        Conclusion::Scored(Some(score)) => vec![format!("score {score}/5"), priorities.to_string()],
        Conclusion::Scored(None) => vec![priorities.to_string()],
        Conclusion::Recommended(verdict) => vec![verdict.to_string()],
    }
}

fn unusable(name: &str, cause: &str) -> Error {
    Error::usage(
        format!("{name}: {cause}"),
        "give a JSON array of findings, each with a `severity` (critical, high, medium, low) or a \
         `mergeClass` (must-fix, should-fix, nit)",
    )
}

fn read_severities(findings: &Value) -> Result<Vec<Severity>, String> {
    let findings = findings.as_array().ok_or("it is not an array")?;
    let mut severities = Vec::new();
    for (number, finding) in (1..).zip(findings) {
        let severity = read_severity(finding).map_err(|cause| format!("item {number} {cause}"))?;
        severities.push(severity);
    }
    Ok(severities)
}

/// Reads a finding's `severity` or its `mergeClass`. If it has both, they must agree.
fn read_severity(finding: &Value) -> Result<Severity, String> {
    let stated = read_key(finding, "severity", Severity::parse)?;
    let implied = read_key(finding, "mergeClass", mildest_severity_of_class)?;
    match (stated, implied) {
        (Some(stated), Some(implied)) if MergeClass::from(stated) != MergeClass::from(implied) => {
            Err("has a `severity` and a `mergeClass` that differ".into())
        }
        (Some(severity), _) | (None, Some(severity)) => Ok(severity),
        (None, None) => Err("has no `severity` or `mergeClass`".into()),
    }
}

/// Reads a key that may be absent, but must otherwise hold a word that `parse` knows.
fn read_key(
    finding: &Value,
    key: &str,
    parse: fn(&str) -> Option<Severity>,
) -> Result<Option<Severity>, String> {
    let value = &finding[key];
    if value.is_null() {
        return Ok(None);
    }
    match value.as_str().and_then(parse) {
        Some(severity) => Ok(Some(severity)),
        None => Err(format!("has the unknown `{key}` {value}")),
    }
}

fn mildest_severity_of_class(class: &str) -> Option<Severity> {
    let class = class.trim();
    [Severity::High, Severity::Medium, Severity::Low]
        .into_iter()
        .find(|&severity| class.eq_ignore_ascii_case(MergeClass::from(severity).name()))
}
