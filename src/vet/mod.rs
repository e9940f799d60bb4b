//! Vetting: from what a seat claims to what counts.

mod anchor;
mod candidate;
mod claim;
mod merge;
mod replacement;
mod ruling;

pub use anchor::relocate;
pub use candidate::{Candidate, absent_names, merge_candidates, names_called_missing};
pub use claim::{Absence, Anchorer, Citation, Claim, Flaw, locate};
pub use merge::merge_duplicates;
pub use ruling::{Fate, Judgement, fate};
