//! The places where a mistake is a security problem.

use std::fmt;

use serde::{Deserialize, Serialize};

/// One sign that a file is sensitive.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Surface {
    pub kind: SurfaceKind,
    pub path: String,
    /// The line at the head. A match in the path, a removed line or an older import has none.
    pub line: Option<u32>,
    /// What matched. It is a token from triage's own tables, never text from the change.
    pub matched: String,
}

impl Surface {
    /// The sign that `matched` in the file at `path`.
    pub(super) fn new(
        kind: SurfaceKind,
        path: &str,
        matched: &'static str,
        line: Option<u32>,
    ) -> Self {
        Self {
            kind,
            path: path.to_owned(),
            line,
            matched: matched.to_owned(),
        }
    }
}

impl fmt::Display for Surface {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(
            out,
            "{} ({} in {}{line})",
            self.kind, self.matched, self.path
        )
    }
}

/// The area of security that a surface belongs to.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum SurfaceKind {
    Authentication,
    WebProtocol,
    Payments,
    /// Places where text becomes markup or code in a browser.
    ClientSink,
    /// Prompts, and calls to language models.
    Llm,
    SupplyChain,
    Infrastructure,
    PersonalData,
    /// The configuration names the path.
    Configured,
}
