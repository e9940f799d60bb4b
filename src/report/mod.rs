//! The review record, and the formats that show it. A format adds no fact of its own.

mod contract;
pub mod evaluation;
mod format;
mod interim;
mod post;
#[cfg(test)]
pub mod sample;
mod sentences;
mod skill_summary;
mod summary;
mod validate;

pub use self::contract::editor_loop::{LoopReport, ReportTopic};
pub use self::contract::pr::archive::{SeatEvidence, report, stem};
pub use self::contract::pr::envelope::Envelope;
pub use self::contract::pr::plan::files;
pub use self::contract::skill::{SkillFormat, fix_removes_text};
pub use self::contract::staff::reword_banned_phrases;
pub use self::format::patch::OriginalFile;
pub use self::interim::DryRun;
pub use self::post::{PostMarker, is_quick_action};
pub use self::validate::{CitedCommits, CitedPlace, Validation, Violation, validate};

use crate::code::text::json;
use crate::record::{Playbook, Review, Status};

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

impl Format {
    /// Whether a contract fixes this format, so that [`validate`] can judge it.
    pub(crate) fn has_contract(self) -> bool {
        matches!(self, Self::Markdown | Self::Envelope)
    }
}

impl Review {
    /// The report, without colour.
    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Text => format::text::review::render(self, format::text::review::Colour::Never),
            Format::Markdown if self.status == Status::Empty && !self.files.is_empty() => {
                sentences::nothing_to_review(self)
            }
            Format::Markdown if let Some(round) = self.compact_round() => {
                contract::rereview::render(self, round)
            }
            Format::Markdown if self.contract == crate::record::Contract::Rules => {
                contract::rules::render(self)
            }
            Format::Markdown if let Some(playbook) = Playbook::of(self.contract) => {
                contract::staff::render(playbook, self)
            }
            Format::Markdown => contract::pr::render(self),
            Format::Json => json(self),
            Format::Sarif => format::sarif::render(self),
            Format::Html => format::html::render(self),
            Format::Github => format::github::render(self),
            Format::Patch => format::patch::render(self),
            Format::Vote => contract::staff::vote(self),
            Format::Envelope => contract::pr::envelope::render(self),
        }
    }

    /// The report for a terminal that takes colour.
    pub(crate) fn render_in_colour(&self, format: Format) -> String {
        match format {
            Format::Text => {
                format::text::review::render(self, format::text::review::Colour::Always)
            }
            other => self.render(other),
        }
    }
}
