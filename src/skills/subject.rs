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

/// A package, and what lies round it.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub package: &'a Package,
    /// With none, only what no client loads is a blocker.
    pub client: Option<SkillClient>,
    /// Whether a path from the package's folder, perhaps through `..`, exists. `None` for one that
    /// lies outside all that the user named.
    pub exists: &'a (dyn Fn(&str) -> Option<bool> + Sync),
    /// Reads a file of the tree by such a path.
    pub read: &'a (dyn Fn(&str) -> Option<PackageFile> + Sync),
    /// The folders of a plugin's skills, or of a marketplace's plugins, from the package's own.
    pub children: &'a [String],
}

/// What the checks made of a package.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Inspection {
    pub findings: Vec<SkillFinding>,
    pub not_reviewed: Vec<NotReviewed>,
    pub enhancements: Vec<String>,
}
