//! The three kinds of package, and the files that mark a folder as one.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The main file of a skill.
pub const SKILL_FILE: &str = "SKILL.md";
/// The manifest of a plugin for Claude Code.
pub const CLAUDE_PLUGIN: &str = ".claude-plugin/plugin.json";
/// The manifest of a plugin for Codex.
pub const CODEX_PLUGIN: &str = ".codex-plugin/plugin.json";
/// The manifest of a marketplace for Claude Code.
pub const CLAUDE_MARKETPLACE: &str = ".claude-plugin/marketplace.json";
/// The manifest of a marketplace for Codex.
pub const CODEX_MARKETPLACE: &str = ".agents/plugins/marketplace.json";

/// What a folder is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Skill,
    Plugin,
    Marketplace,
}

impl Kind {
    /// The paths at which a package of this kind may have a manifest: Claude Code's, then Codex's.
    pub fn manifests(self) -> &'static [&'static str] {
        match self {
            Self::Skill => &[],
            Self::Plugin => &[CLAUDE_PLUGIN, CODEX_PLUGIN],
            Self::Marketplace => &[CLAUDE_MARKETPLACE, CODEX_MARKETPLACE],
        }
    }
}
