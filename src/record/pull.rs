//! What the record keeps of a pull request, and of the post made on it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{EnumMessage, IntoStaticStr, VariantArray};

use crate::code::change::Side;

// The kind of server that hosts a pull request.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    JsonSchema,
    EnumMessage,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum ForgeKind {
    Github,
    Gitlab,
    #[strum(to_string = "gitea", serialize = "forgejo")]
    Gitea,
}

/// The pull request that was reviewed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PullRecord {
    pub forge: ForgeKind,
    pub api_url: String,
    /// Whether the user named that URL, and so let a token go to it.
    pub api_was_given: bool,
    /// The base repository, as `owner/name`.
    pub project: String,
    pub number: u64,
    pub url: String,
    pub base_branch: String,
    /// Where each finding that can be an inline comment goes.
    pub anchors: Vec<Anchor>,
    #[serde(flatten)]
    pub posting: Posting,
}

/// Lines inside one hunk of the change.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Anchor {
    /// The finding's id.
    pub finding: String,
    pub path: String,
    pub old_path: Option<String>,
    pub side: Side,
    pub first: u32,
    pub last: u32,
    /// Where `first` was at the base, if it is a line of context.
    pub first_at_base: Option<u32>,
    /// Whole lines to put in place of these, with which the file still parses.
    pub suggestion: Option<String>,
}

// Whether the review was posted on the pull request.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "comments", rename_all = "lowercase")]
pub enum Posting {
    /// `--post` was not given.
    Skipped,
    Posted {
        review_url: String,
        inline_posted: usize,
        inline_attempted: usize,
    },
    Failed {
        error: String,
    },
}
