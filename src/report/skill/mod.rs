//! The record of a skill review, and the formats that show it.

mod record;

pub use record::*;

/// A way to show a skill review.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, clap::ValueEnum)]
pub enum SkillFormat {
    /// For a terminal
    #[default]
    Text,
    /// The contract's report
    Markdown,
    /// The whole record
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// One self-contained page
    Html,
}

impl SkillsReview {
    pub fn render(&self, _format: SkillFormat, _colour: bool) -> String {
        super::json(self)
    }
}
