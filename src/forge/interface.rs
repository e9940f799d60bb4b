//! What can be asked of a pull request, in terms that are the same on every forge.

use std::collections::HashMap;

use super::error::ForgeResult;
use crate::code::change::{Lines, Side};
use crate::record::Anchor;

/// A client for one pull request on a forge.
pub trait Forge {
    /// The pull request as it is now.
    fn pull(&self) -> ForgeResult<Pull>;

    /// The title and text of an issue of the same project.
    fn issue(&self, number: u64) -> ForgeResult<String>;

    /// The name and state of each CI job of a commit.
    fn jobs(&self, commit: &str) -> ForgeResult<Vec<(String, JobState)>>;

    /// Reviews, inline comments and the conversation, oldest first.
    fn comments(&self) -> ForgeResult<Vec<PullComment>>;

    /// The name that the token posts under.
    fn account(&self) -> ForgeResult<String>;

    /// Whether the author may push to the project.
    fn can_write(&self, author: &Author) -> ForgeResult<bool>;

    /// The forge's own hunks of each file, if it says. A comment outside them would be refused.
    fn hunks(&self) -> ForgeResult<Option<ForgeHunks>> {
        Ok(None)
    }

    /// Posts one review that neither approves nor blocks.
    fn post(&self, draft: &PostDraft) -> ForgeResult<Receipt>;
}

/// The lines that a forge shows in its diff, by the path of their file.
pub type ForgeHunks = HashMap<String, Vec<(Side, Lines)>>;

/// What a forge says about a pull request.
#[derive(Debug, Clone, Default)]
pub struct Pull {
    pub url: String,
    pub title: String,
    pub description: String,
    /// The id of the newest commit.
    pub head: String,
    pub branch: String,
    pub base_branch: String,
    /// The base commit of a pull request that is closed. By now the base branch may hold the change.
    pub closed_base: Option<String>,
    /// Where the base repository can be fetched from.
    pub clone_url: Option<String>,
}

/// How far a CI job has got.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum JobState {
    Passed,
    Failed,
    Pending,
}

/// A review, an inline comment or a remark in the conversation.
#[derive(Debug, Clone, Default)]
pub struct PullComment {
    pub author: Author,
    pub body: String,
    pub url: String,
    /// When it was made, as an RFC 3339 time.
    pub made_at: String,
    /// The file of an inline comment.
    pub path: Option<String>,
    /// The line of an inline comment, unless that line has changed since.
    pub line: Option<u32>,
}

/// The account that wrote a comment.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Author {
    pub name: String,
    pub id: u64,
}

/// A review that is ready to be posted.
#[derive(Debug, Clone)]
pub struct PostDraft {
    /// The id of the commit that was reviewed.
    pub commit: String,
    pub body: String,
    pub inline: Vec<InlineComment>,
}

/// A comment to post on some lines of the change.
#[derive(Debug, Clone)]
pub struct InlineComment {
    pub anchor: Anchor,
    pub body: String,
}

/// What a forge answers when it has taken a review.
pub struct Receipt {
    /// The page of the posted review.
    pub url: String,
    /// How many of the inline comments were taken.
    pub inline: usize,
}
