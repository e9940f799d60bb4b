//! A model's claim.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::code::finding::{Category, Confidence, Details, Gate, Severity};

/// What a seat says. Nothing in it has been verified.
#[derive(Debug, Clone)]
pub struct Claim {
    pub seat: String,
    pub path: String,
    /// `None` means the whole path.
    pub quote: Option<String>,
    pub line_hint: Option<u32>,
    pub severity: Severity,
    pub category: Category,
    pub confidence: Confidence,
    pub gate: Option<Gate>,
    pub title: String,
    pub impact: String,
    pub fix: String,
    pub replacement: Option<String>,
    pub predates_change: Option<bool>,
    pub details: Details,
    pub related: Vec<Citation>,
    pub absence: Option<Absence>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct Citation {
    pub path: String,
    pub quote: String,
}

/// Text that a claim says is missing, from a file or folder or from everywhere.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct Absence {
    pub text: String,
    pub path: Option<String>,
}

impl Claim {
    pub fn is_repeated_by(&self, other: &Self) -> bool {
        (&self.path, &self.quote, &self.title, self.severity)
            == (&other.path, &other.quote, &other.title, other.severity)
    }

    /// This claim, with another's evidence.
    pub fn cited_as(&self, other: &Self) -> Self {
        Self {
            path: other.path.clone(),
            quote: other.quote.clone(),
            line_hint: other.line_hint,
            ..self.clone()
        }
    }
}
