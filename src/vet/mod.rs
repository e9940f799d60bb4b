//! Vetting: from what a seat claims to what counts.

mod anchor;
mod anchorer;
mod candidate;
mod claim;
mod merge;
mod replacement;
mod ruling;
mod squeezed;

pub use anchorer::{Anchorer, Flaw, predates};
pub use candidate::{Candidate, absent_names, merge_candidates, names_called_missing};
pub use claim::{Absence, Citation, Claim};
pub use merge::merge_duplicates;
pub use ruling::{Fate, Judgement, fate};
pub use squeezed::Squeezed;
