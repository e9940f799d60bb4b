//! A finding, and its two relatives: a lead, which never counts, and an override, which silences
//! one.
//!
//! The doc comments of the types that derive `JsonSchema` are part of the published schemas.

use super::proof::Proof;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::location::{Location, Related};
use super::scale::{Category, Confidence, Gate, Severity};
use super::source::Source;

/// A defect at a place that the engine has verified.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub source: Source,
    /// Set only when the finding trips a hard gate.
    pub gate: Option<Gate>,
    pub severity: Severity,
    pub category: Category,
    pub confidence: Confidence,
    #[serde(flatten)]
    pub location: Location,
    /// The name of the enclosing function or type.
    pub definition: Option<String>,
    pub title: String,
    pub impact: String,
    pub fix: String,
    /// Whole lines, with their indentation, to put in place of the cited ones.
    pub replacement: Option<String>,
    pub related: Vec<Related>,
    pub predates_change: bool,
    /// A refuter's estimate, from 0 to 10, of whether the author would act on it.
    pub worth: Option<u8>,
    #[serde(flatten)]
    pub details: Details,
    /// The other findings that were merged into this one.
    pub duplicates: Vec<Restatement>,
    /// The commit that holds the defect, where the head does not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// Of a secret: four hexadecimal digits that tell it from another, since both quotes are masked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub secret_digest: Option<String>,
    /// What came of trying to reproduce it, under `--prove`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proof: Option<Box<Proof>>,
}

impl Finding {
    /// Starts a finding as a bug of high confidence, with no impact, fix or other detail yet.
    pub fn new(source: Source, severity: Severity, location: Location, title: String) -> Self {
        Self {
            source,
            gate: None,
            severity,
            category: Category::Bug,
            confidence: Confidence::High,
            location,
            definition: None,
            title,
            impact: String::new(),
            fix: String::new(),
            replacement: None,
            related: Vec::new(),
            predates_change: false,
            worth: None,
            details: Details::default(),
            duplicates: Vec::new(),
            commit: None,
            secret_digest: None,
            proof: None,
        }
    }

    /// Whether it says that the command of `--verify` fails, and not that the command's tests are weak.
    pub fn is_failing_command(&self) -> bool {
        self.source == Source::Verify && self.category != Category::Test
    }

    /// Its proof, if that shows the defect.
    pub fn proven(&self) -> Option<&Proof> {
        self.proof.as_deref().filter(|proof| proof.is_proven())
    }

    /// Whether a probe that the engine ran shows the defect.
    pub fn is_proven(&self) -> bool {
        self.proven().is_some()
    }

    /// The patch that was seen to cure it, if there is one.
    pub fn verified_patch(&self) -> Option<&str> {
        self.proof.as_ref()?.verified_patch()
    }

    /// Takes this proof, unless it has one that is as good.
    pub fn offer_proof(&mut self, proof: &Proof) {
        if self
            .proof
            .as_ref()
            .is_none_or(|own| proof.is_better_than(own))
        {
            self.proof = Some(Box::new(proof.clone()));
        }
    }

    /// The seat's claim on which its severity rests, if a check found something milder.
    pub fn raised_by(&self) -> Option<&Restatement> {
        self.duplicates.iter().rfind(|duplicate| duplicate.raised)
    }
}

/// What only some contracts ask of a finding.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize, JsonSchema)]
pub struct Details {
    /// The id of the repository's rule that it breaks. Once vetted, that rule fixes its severity.
    pub rule: Option<String>,
    /// The checklist row that it belongs to.
    pub dimension: Option<String>,
    /// Of the fix: `XS` to `XL`.
    pub effort: Option<String>,
    /// Of the fix: `LOW`, `MED` or `HIGH`.
    pub risk: Option<String>,
    /// Who could exploit it, and to what gain.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub threat: Option<String>,
}

/// Another source's words for the same defect.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Restatement {
    pub source: Source,
    pub title: String,
    /// Whether it is a seat's, and gave a check's finding a worse severity.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub raised: bool,
}

/// A place worth a seat's attention. It is a question, and never counts.
#[derive(Debug, Clone, PartialEq)]
pub struct Lead {
    pub location: Location,
    pub text: String,
}

/// A comment that silenced a finding. It is always listed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Override {
    /// The gate that it names; `None` for an `ignore` marker.
    pub gate: Option<Gate>,
    /// The check whose finding it answers.
    pub check: String,
    pub path: String,
    pub line: u32,
    /// The marker as written.
    pub text: String,
    /// False when the finding stands all the same: it is critical, or `--strict-overrides` is on.
    pub honoured: bool,
    /// Whether the change itself adds it.
    #[serde(default)]
    pub added: bool,
}

#[cfg(test)]
impl Finding {
    /// A seat's finding on one line.
    pub fn for_test(path: &str, line: u32, severity: Severity, title: &str) -> Self {
        Self::new(
            Source::Seat("review".into()),
            severity,
            Location::at(path, crate::code::text::Lines::one(line)),
            title.into(),
        )
    }
}
