//! Shows a record, and validates what others have written. A report adds no fact of its own.
//!
//! `format` has the output formats, and [`Review::render`](crate::Review::render) picks among them.
//! `contract` has what each contract words in its own way. `post` fits a review to a pull request,
//! and `validate` holds any report to its contract. Nothing here does I/O.

mod contract;
mod evaluation;
mod format;
mod interim;
mod post;
mod proof;
#[cfg(test)]
pub mod sample;
mod sentences;
mod validate;

pub use self::contract::editor_loop::{LoopReport, ReportTopic};
pub use self::contract::pr::archive::{SeatEvidence, archive_report, archive_stem};
pub use self::contract::pr::envelope::Envelope;
pub use self::contract::pr::plan::fix_plans;
pub use self::contract::skill::fix_removes_text;
pub use self::contract::staff::reword_banned_phrases;
pub use self::format::{Format, SkillFormat};
pub use self::interim::DryRun;
pub use self::post::{PostMarker, is_quick_action};
pub use self::proof::proof_in_sentences;
pub use self::validate::{CitedCommits, CitedPlace, Validation, Violation, validate};
