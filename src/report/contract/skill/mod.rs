//! The record of a skill review, and the formats that show it.

mod render;
#[cfg(test)]
mod sample;
mod template;
#[cfg(test)]
mod tests;
mod validate;

pub use self::render::fix_removes_text;
pub use self::template::{APPLIED, CONCEALED, NO_FIXES, NOT_APPLIED, call};
pub use self::validate::{RECORD, REPORT};

use crate::record::SkillsReview;
use crate::report::format::text::review::Colour;
use crate::report::format::text::skills;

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
            SkillFormat::Text if colour => skills::render(self, Colour::Always),
            SkillFormat::Text => skills::render(self, Colour::Never),
            SkillFormat::Markdown => render::render(self),
            SkillFormat::Json => crate::code::text::json(self),
            SkillFormat::Sarif => crate::report::format::sarif::skills::render(self),
            SkillFormat::Html => crate::report::format::html::skills::render(self),
        }
    }
}
