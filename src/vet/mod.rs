//! Vetting: from what a seat claims to what counts.

mod anchor;
mod anchorer;
mod candidate;
mod compact_text;
mod merge;
mod placing;
mod refute;
mod replacement;
mod ruling;
mod run;

pub use self::anchorer::Anchorer;
pub use self::candidate::Candidate;
pub use self::compact_text::CompactText;
pub use self::merge::merge_duplicates;
pub use self::refute::Refuter;
pub use self::run::{Cleared, RemovedCandidate, Vetted, Vetting};
