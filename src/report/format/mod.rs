//! The output formats, and the choice among them.
//!
//! No format branches on the contract: each asks [`wording_of`](super::contract::wording_of). The
//! doc comments of the variants below are their text in `--help`.

mod github;
mod html;
pub mod markdown;
pub mod patch;
mod sarif;
mod summary;
#[cfg(test)]
mod tests;
pub mod text;

use self::text::Colour;
use super::contract::{pr, skill, staff};
use crate::code::text::json;
use crate::record::{Review, SkillsReview};

/// A way to show a review.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, clap::ValueEnum)]
#[non_exhaustive]
pub enum Format {
    /// For a terminal
    #[default]
    Text,
    /// The contract's report
    Markdown,
    /// The whole review record
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// One self-contained page
    Html,
    /// Annotations and a step summary for GitHub Actions
    Github,
    /// The suggested replacements, for `git apply`
    Patch,
    /// The recommendation of `staff` or `security`, as a vote
    Vote,
    /// The `pr` contract's `mstar.review/v1` envelope
    Envelope,
}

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

impl Format {
    /// Whether a contract fixes this format, so that a validator can judge it.
    pub(crate) fn has_contract(self) -> bool {
        matches!(self, Self::Markdown | Self::Envelope)
    }

    /// Whether this format shows code that the record does not hold.
    pub(crate) fn shows_code(self) -> bool {
        match self {
            Self::Sarif | Self::Github | Self::Patch | Self::Html => true,
            Self::Text | Self::Markdown | Self::Json | Self::Vote | Self::Envelope => false,
        }
    }
}

impl Review {
    /// The review in one format, without colour.
    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Text => text::review::render(self, Colour::Never),
            Format::Markdown => markdown::render(self),
            Format::Json => json(self),
            Format::Sarif => sarif::review::render(self),
            Format::Html => html::review::render(self),
            Format::Github => github::render(self),
            Format::Patch => patch::render(self),
            Format::Vote => staff::vote(self),
            Format::Envelope => pr::envelope::render(self),
        }
    }

    /// Like [`Self::render`], for a terminal that takes colour. Only text has any.
    pub(crate) fn render_in_colour(&self, format: Format) -> String {
        match format {
            Format::Text => text::review::render(self, Colour::Always),
            other => self.render(other),
        }
    }
}

impl SkillsReview {
    /// The review in one format. Only text takes colour.
    pub fn render(&self, format: SkillFormat, colour: bool) -> String {
        match format {
            SkillFormat::Text if colour => text::skills::render(self, Colour::Always),
            SkillFormat::Text => text::skills::render(self, Colour::Never),
            SkillFormat::Markdown => skill::render(self),
            SkillFormat::Json => json(self),
            SkillFormat::Sarif => sarif::skills::render(self),
            SkillFormat::Html => html::skills::render(self),
        }
    }
}
