//! The record of a skill review, and the formats that show it.

pub(super) mod check;
mod contract;
mod markdown;
mod record;
#[cfg(test)]
mod sample;
#[cfg(test)]
mod tests;
mod text;
pub(super) mod words;

pub use markdown::says_to_cut;
pub use record::*;

use super::text::Colour;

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
    /// Only text takes colour.
    pub fn render(&self, format: SkillFormat, colour: bool) -> String {
        match format {
            SkillFormat::Text if colour => text::render(self, Colour::Always),
            SkillFormat::Text => text::render(self, Colour::Never),
            SkillFormat::Markdown => markdown::render(self),
            SkillFormat::Json => super::json(self),
            SkillFormat::Sarif => super::sarif::skills::render(self),
            SkillFormat::Html => super::html::skills::render(self),
        }
    }
}
