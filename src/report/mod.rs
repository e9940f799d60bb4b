//! The review record, and the formats that show it. A format adds no fact of its own.

mod escape;
mod interim;
mod markdown;
mod record;
#[cfg(test)]
mod sample;
pub mod staff;
mod text;
mod wording;

pub use escape::{json, printable};
pub use interim::{DryRun, PendingSeat, SeatEstimate, Waiting};
pub use record::{
    AcceptedFinding, Coverage, FileRecord, GateStatus, Note, Rejected, Review, SCHEMA, Status,
    Unverified, Usage,
};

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
}

impl Review {
    /// The report, without colour.
    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Text => text::render(self, text::Colour::Never),
            Format::Markdown => markdown::render(self),
            Format::Json => json(self),
        }
    }

    /// The report for a terminal that takes colour.
    pub(crate) fn render_in_colour(&self, format: Format) -> String {
        match format {
            Format::Text => text::render(self, text::Colour::Always),
            other => self.render(other),
        }
    }
}
