//! A claim: a finding as a model gives it, before the engine has found its code.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::code::finding::{Category, Confidence, Details, Gate, Severity};

/// A defect that a seat reports. Nothing in it has been verified.
#[derive(Debug, Clone)]
pub struct Claim {
    /// The name of the seat that made it.
    pub seat: String,
    /// The path as the model wrote it.
    pub path: String,
    /// The code that it is about. `None` means the whole file.
    pub quote: Option<String>,
    /// The line that the model gave. It only chooses between places that match the quote.
    pub line_hint: Option<u32>,
    pub severity: Severity,
    pub category: Category,
    pub confidence: Confidence,
    pub gate: Option<Gate>,
    pub title: String,
    pub impact: String,
    pub fix: String,
    /// The code to put in place of the quote.
    pub replacement: Option<String>,
    /// Whether the seat thinks that the defect is older than the change, if it says.
    pub predates_change: Option<bool>,
    pub details: Details,
    /// Other code that is involved.
    pub related: Vec<Citation>,
    pub absence: Option<Absence>,
}

// Some code that a claim quotes besides its own.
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
    /// Whether `other` has the same path, quote, title and severity.
    pub fn is_repeated_by(&self, other: &Self) -> bool {
        self.path == other.path
            && self.quote == other.quote
            && self.title == other.title
            && self.severity == other.severity
    }

    /// This claim, with the path, the quote and the line of `other`.
    pub fn cited_as(&self, other: &Self) -> Self {
        Self {
            path: other.path.clone(),
            quote: other.quote.clone(),
            line_hint: other.line_hint,
            ..self.clone()
        }
    }
}
