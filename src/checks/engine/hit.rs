//! What a check reports.

use crate::code::change::Lines;
use crate::code::finding::{Confidence, Severity};
use crate::code::syntax::Node;

/// A symptom that a check has seen. It becomes a finding if it is new and no marker silences it.
#[derive(Debug, Clone)]
pub struct Hit {
    pub severity: Severity,
    pub confidence: Confidence,
    pub message: HitMessage,
    /// The lines that the finding cites.
    pub lines: Lines,
    /// All the lines that make it a defect. An edit to any of them may have caused it.
    pub extent: Lines,
    /// The line where its statement starts. A marker for that line silences it too.
    pub statement_start: u32,
    /// Text by which it is recognised after the code round it is edited.
    pub identity: String,
    /// Its code without white space, by which it is recognised after it is moved.
    pub code: String,
    /// For a secret, a short digest that tells it from other secrets.
    pub secret_digest: Option<String>,
}

/// What a finding says. It never quotes source, which may hold a secret.
#[derive(Debug, Clone)]
pub struct HitMessage {
    pub title: String,
    /// What goes wrong if the code stays as it is.
    pub impact: &'static str,
    pub fix: &'static str,
}

impl Hit {
    /// A symptom in plain text, which is recognised elsewhere by `code`.
    pub fn in_text(lines: Lines, code: &str, severity: Severity, message: HitMessage) -> Self {
        let code: String = code.split_whitespace().collect();
        Self {
            severity,
            confidence: Confidence::High,
            message,
            lines,
            extent: lines,
            statement_start: lines.first,
            identity: code.clone(),
            code,
            secret_digest: None,
        }
    }

    /// A symptom at the node `site`. `whole` is all the code that makes it a defect, such as the
    /// `try` statement of an empty handler.
    pub fn in_syntax(site: Node, whole: Node, severity: Severity, message: HitMessage) -> Self {
        let hit = Self::in_text(site.lines(), &site.code(), severity, message);
        Self {
            extent: whole.lines(),
            code: whole.code() + &hit.code,
            ..hit
        }
    }
}
