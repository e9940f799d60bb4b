//! What was reviewed, in a form that can be checked afterwards.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

// How the change was chosen. A doc comment here would become part of the published schema.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ScopeKind {
    /// The commits above the merge base, and uncommitted work.
    Working,
    Uncommitted,
    Staged,
    Unpushed,
    PullRequest,
    Range,
    Branch,
    Commit,
    Paths,
    Diff,
}

/// The pinned ends of a change.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Scope {
    pub kind: ScopeKind,
    /// `feature against origin/main`.
    pub label: String,
    /// The branch under review, if it is known.
    #[serde(default)]
    pub branch: Option<String>,
    /// `None` where nothing came before, or it is not known.
    pub base: Option<String>,
    /// `None` for what is not a commit.
    pub head: Option<String>,
    /// The digest of what is not a commit: uncommitted work, or a patch.
    pub snapshot: Option<String>,
}

impl fmt::Display for Scope {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ends = [
            ("base", &self.base),
            ("head", &self.head),
            ("snapshot", &self.snapshot),
        ];
        let known: Vec<String> = ends
            .iter()
            .filter_map(|(end, id)| Some(format!("{end} {:.12}", id.as_ref()?)))
            .collect();
        write!(out, "{} ({})", self.label, known.join(", "))
    }
}
