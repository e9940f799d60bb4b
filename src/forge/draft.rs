//! A review that is ready to be posted.

use crate::record::Anchor;

#[derive(Debug, Clone)]
pub struct PostDraft {
    pub commit: String,
    pub body: String,
    pub inline: Vec<InlineComment>,
}

#[derive(Debug, Clone)]
pub struct InlineComment {
    pub anchor: Anchor,
    pub body: String,
}
