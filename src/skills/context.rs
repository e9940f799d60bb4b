//! What a skill check is given, and what it reports.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::finding::{NotReviewed, SkillFinding};
use super::package::{Package, PackageFile};

/// Whose loading rules a skill is held to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum SkillClient {
    /// The Agent Skills specification
    Spec,
    /// Claude Code
    Claude,
    Codex,
    Opencode,
}

impl SkillClient {
    /// The client's name in the text of a finding.
    pub(super) fn title(self) -> &'static str {
        match self {
            Self::Spec => "the specification",
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
            Self::Opencode => "OpenCode",
        }
    }
}

/// The input of every check: a package, and a view of the tree round it.
#[derive(Clone, Copy)]
pub struct PackageContext<'a> {
    pub package: &'a Package,
    /// The client that the user named. With none, only what no client loads is a blocker.
    pub client: Option<SkillClient>,
    /// Tells whether a path from the package's folder, perhaps through `..`, exists. It gives
    /// `None` for a path that lies outside all that the user named.
    pub exists: &'a (dyn Fn(&str) -> Option<bool> + Sync),
    /// Reads a file of the tree by such a path.
    pub read: &'a (dyn Fn(&str) -> Option<PackageFile> + Sync),
    /// The folders of a plugin's skills, or of a marketplace's plugins, from the package's own.
    pub children: &'a [String],
}

impl PackageContext<'_> {
    /// Whether a path from the package's folder is known to exist.
    pub(super) fn has_path(self, path: &str) -> bool {
        (self.exists)(path) == Some(true)
    }

    /// Whether a path from the package's folder is known not to exist.
    pub(super) fn lacks_path(self, path: &str) -> bool {
        (self.exists)(path) == Some(false)
    }
}

/// The output of the checks for one package.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Inspection {
    pub findings: Vec<SkillFinding>,
    pub not_reviewed: Vec<NotReviewed>,
    /// Advice that is worth taking, but is about no defect.
    pub enhancements: Vec<String>,
}
