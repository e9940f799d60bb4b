//! The verdict and the score of a bare list of findings, whoever made it.

use std::iter::repeat_n;

use serde::Serialize;
use serde_json::Value;

use super::contract::Contract;
use super::recommendation::{Playbook, RecommendationFacts};
use super::tally::{MergeClass, Tally, Verdict};
use crate::checks::{Priority, PriorityCounts, ScoreTable};
use crate::code::error::{Error, Result};
use crate::code::finding::Severity;

/// What counts besides the findings.
#[derive(Debug, Clone, Copy)]
pub struct TallyExtras {
    pub unverified: usize,
    /// Acceptance criteria that are unmet, but safe to ship without.
    pub unmet_safe: u16,
    pub unmet_unsafe: u16,
}

#[derive(Debug, Serialize)]
pub struct TallyResult {
    pub verdict: Option<Verdict>,
    pub score: Option<u8>,
    pub tally: Tally,
    /// The same, as the contract words it.
    #[serde(skip)]
    pub lines: Vec<String>,
}

impl TallyResult {
    /// An error calls the list `name`.
    pub fn of(
        name: &str,
        findings: &Value,
        extras: TallyExtras,
        contract: Contract,
    ) -> Result<Self> {
        let mut severities = severities(findings).map_err(|cause| unusable(name, &cause))?;
        severities.extend(repeat_n(Severity::High, extras.unmet_unsafe.into()));
        severities.extend(repeat_n(Severity::Medium, extras.unmet_safe.into()));
        let tally = Tally::of(severities.iter().map(|&it| it.into()), extras.unverified);
        let (verdict, score, lines) = if let Some(playbook) = Playbook::of(contract) {
            let worst = severities.iter().copied().max();
            let recommendation = playbook.recommend(RecommendationFacts {
                worst,
                ..RecommendationFacts::default()
            });
            (Some(recommendation), None, vec![recommendation.to_string()])
        } else if contract == Contract::Rules {
            let counts: PriorityCounts = severities.into_iter().map(Priority::from).collect();
            let score = ScoreTable::default().row_for(counts).map(|row| row.score);
            let lines = score
                .iter()
                .map(|it| format!("score {it}/5"))
                .chain([counts.to_string()]);
            (None, score, lines.collect())
        } else {
            (
                Some(tally.verdict()),
                Some(tally.score()),
                tally.headline().to_vec(),
            )
        };
        Ok(Self {
            verdict,
            score,
            tally,
            lines,
        })
    }

    pub fn of_text(
        name: &str,
        text: &str,
        extras: TallyExtras,
        contract: Contract,
    ) -> Result<Self> {
        let findings = serde_json::from_str(text)
            .map_err(|error| unusable(name, &format!("it is not JSON: {error}")))?;
        Self::of(name, &findings, extras, contract)
    }
}

fn unusable(name: &str, cause: &str) -> Error {
    Error::usage(
        format!("{name}: {cause}"),
        "give a JSON array of findings, each with a `severity` (critical, high, medium, low) or a \
         `mergeClass` (must-fix, should-fix, nit)",
    )
}

fn severities(findings: &Value) -> std::result::Result<Vec<Severity>, String> {
    let findings = findings.as_array().ok_or("it is not an array")?;
    let numbered =
        |(number, finding)| severity(finding).map_err(|cause| format!("item {number} {cause}"));
    (1..).zip(findings).map(numbered).collect()
}

fn severity(finding: &Value) -> std::result::Result<Severity, String> {
    let read = |key: &str, parse: fn(&str) -> Option<Severity>| match &finding[key] {
        Value::Null => Ok(None),
        word => word
            .as_str()
            .and_then(parse)
            .map(Some)
            .ok_or(format!("has the unknown `{key}` {word}")),
    };
    let of_class = |word: &str| {
        let mut mildest = [Severity::High, Severity::Medium, Severity::Low].into_iter();
        mildest.find(|&it| {
            word.trim()
                .eq_ignore_ascii_case(MergeClass::from(it).name())
        })
    };
    match (
        read("severity", Severity::parse)?,
        read("mergeClass", of_class)?,
    ) {
        (Some(one), Some(other)) if MergeClass::from(one) != other.into() => {
            Err("has a `severity` and a `mergeClass` that differ".into())
        }
        (one, other) => one
            .or(other)
            .ok_or("has no `severity` or `mergeClass`".into()),
    }
}
