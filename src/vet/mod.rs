//! Vets the findings that checks and seats propose.

mod merge;

pub use merge::{Duplicate, Merged, merge_duplicates};
