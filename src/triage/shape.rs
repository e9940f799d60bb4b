//! The shapes that a change can have.

use serde::{Deserialize, Serialize};

/// A kind of change. The first four, the mechanical ones, hold only when every file has one of
/// them. For the others, one file is enough.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum ChangeShape {
    DocsOnly,
    Rename,
    Formatting,
    PureDeletion,
    Schema,
    ApiContract,
    NewDependency,
    PerformancePath,
    Ui,
    Refactor,
}

impl ChangeShape {
    /// Whether a change of this shape alters no logic.
    pub fn is_mechanical(self) -> bool {
        matches!(
            self,
            Self::DocsOnly | Self::Rename | Self::Formatting | Self::PureDeletion
        )
    }

    /// Whether the shape calls for closer reading. It raises neither the tier nor a severity.
    pub fn escalates(self) -> bool {
        matches!(
            self,
            Self::Schema | Self::ApiContract | Self::NewDependency | Self::PerformancePath
        )
    }

    /// What gives a change this shape, in words for the user.
    pub(super) fn why(self) -> &'static str {
        match self {
            Self::DocsOnly => "only documentation changes",
            Self::Rename => "files move with their text unchanged",
            Self::Formatting => "only the layout of code changes",
            Self::PureDeletion => "whole files or definitions are removed",
            Self::Schema => "a migration or a table definition changes",
            Self::ApiContract => "an interface definition or a route changes",
            Self::NewDependency => "a manifest gains a package",
            Self::PerformancePath => "code that is tuned for speed changes",
            Self::Ui => "a component, template or style sheet changes",
            Self::Refactor => "much of the changed code only moves",
        }
    }
}
