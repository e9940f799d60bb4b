//! Vetting: from what a seat claims to what counts.

mod anchor;
mod claim;
mod merge;

pub use claim::{Anchorer, Claim, Flaw};
pub use merge::{Merged, merge_duplicates};
