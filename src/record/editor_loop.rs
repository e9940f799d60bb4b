//! What the Editor–Reviewer loop tells the Editor and the user.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

// Why a loop has ended or paused.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, IntoStaticStr)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum Decision {
    Approved,
    NeedsUser,
    Blocked,
    Stalled,
    UserStop,
    Superseded,
}

// What a point of the Reviewer is: a defect, a question or a remark.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum ItemKind {
    Blocker,
    Question,
    Note,
}

/// What the Reviewer raises.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Point {
    pub kind: ItemKind,
    pub title: String,
    /// What it is held against.
    pub criterion: String,
    /// `path:line`.
    pub place: Option<String>,
    pub evidence: Option<String>,
    pub risk: String,
    pub required_outcome: String,
}

// A point that is not yet closed, with the last that was said about it.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct OpenItem {
    pub id: String,
    #[serde(flatten)]
    pub point: Point,
    /// Whether evidence can close it. If not, only an edit can.
    pub arguable: bool,
    /// In reply to the Editor's last answer.
    pub reviewer_said: Option<String>,
    pub user_said: Option<String>,
}

/// What the Editor is given.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "schema", rename = "proofmark.editor/v1")]
pub struct Brief {
    pub task: String,
    /// The Reviewer pass that it answers.
    pub pass: u32,
    pub instructions: String,
    pub items: Vec<OpenItem>,
    /// Why the last message could not be used.
    pub error: Option<String>,
}

/// Who speaks in a turn of the loop.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Speaker {
    Editor,
    Reviewer,
}

/// What the Editor showed a pass, or what that pass replied.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LoopTurn {
    pub speaker: Speaker,
    pub pass: u32,
    pub text: String,
}

/// Where a loop stands.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "schema", rename = "proofmark.loop/v1")]
pub struct Handoff {
    pub task: String,
    /// `None` while the rounds are active.
    pub decision: Option<Decision>,
    pub outcome: String,
    /// The question for the user, or the condition on which the loop can resume.
    pub remaining: Option<String>,
    /// From the working folder.
    pub report: Option<String>,
    pub review_cycles: u32,
    pub open: Vec<OpenItem>,
    /// `user`, under NEEDS_USER.
    pub waiting_for: Option<String>,
    /// The command that brings the user's answer.
    pub next: Option<String>,
}

impl Decision {
    /// Every decision, in the order in which the contract lists them.
    pub const ALL: [Self; 6] = [
        Self::Approved,
        Self::NeedsUser,
        Self::Blocked,
        Self::Stalled,
        Self::UserStop,
        Self::Superseded,
    ];

    /// The decision as records and reports spell it.
    pub fn word(self) -> &'static str {
        self.into()
    }
}

impl LoopTurn {
    /// The same turn, renumbered for a report that already has `passes` earlier passes.
    pub fn after(&self, passes: u32) -> Self {
        Self {
            pass: self.pass.saturating_add(passes),
            ..self.clone()
        }
    }
}
