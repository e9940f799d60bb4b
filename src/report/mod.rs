//! The review record, and the formats that show it. A format adds no fact of its own.

mod attachments;
mod conclusion;
mod counted;
mod criterion;
mod escape;
pub mod evaluation;
mod github;
pub mod handoff;
mod html;
mod interim;
mod patch;
mod post;
mod pr;
mod record;
mod round;
mod rules;
#[cfg(test)]
pub(crate) mod sample;
mod sarif;
pub mod skill;
pub mod staff;
mod standing;
mod text;
mod validate;
mod wording;

pub use attachments::{Attachments, Manual};
pub use conclusion::conclude;
pub use counted::{Counted, Extras};
pub use criterion::{Criterion, CriterionStatus};
pub use escape::{json, printable, visible};
pub use interim::{DryRun, PendingSeat, SeatEstimate, Waiting};
pub use patch::{Original, Suggestions};
pub use post::{Anchor, Draft, ForgeKind, Inline, Marker, Posting, PullRecord, is_quick_action};
pub use pr::envelope::Envelope;
pub use pr::{archive, plan};
pub use record::{
    AcceptedFinding, Coverage, FileRecord, GateStatus, Note, Rejected, Review, SCHEMA, Status,
    Unverified, Usage,
};
pub use round::{Dismissal, Disposition, Earlier, Memory, Round, Seen};
pub use rules::{RulesRecord, Scoring};
pub use validate::{Cited, Ends, Validation, Violation, validate};

use crate::verdict::Playbook;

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
            Format::Text => text::render(self, text::Colour::Never),
            Format::Markdown if self.status == Status::Empty && !self.files.is_empty() => {
                wording::nothing_to_review(self)
            }
            Format::Markdown if let Some(round) = self.compact_round() => {
                round::render(self, round)
            }
            Format::Markdown if self.contract == crate::verdict::Contract::Rules => {
                rules::render(self)
            }
            Format::Markdown if let Some(playbook) = Playbook::of(self.contract) => {
                staff::render(playbook, self)
            }
            Format::Markdown => pr::body::render(self),
            Format::Json => json(self),
            Format::Sarif => sarif::render(self),
            Format::Html => html::render(self),
            Format::Github => github::render(self),
            Format::Patch => patch::render(self),
            Format::Vote => staff::vote(self),
            Format::Envelope => pr::envelope::render(self),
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
