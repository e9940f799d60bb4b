//! Merges findings that describe one defect.
//!
//! Two findings are one when their lines overlap and they say the same thing. What a finding says is
//! reduced to weighted terms: word stems, whole names and operators (`terms`). Findings on one line
//! share its names, so it is not enough that their terms are alike. They must also share words that
//! are not code, and their titles must not name different kinds of defect or different subjects
//! (`description`). Each finding then joins the most alike of those that are already kept
//! (`grouping`), which takes the worse severity of the two (`duplicates`). A check's finding is never
//! merged away, except into an exact repeat.
//!
//! The comparison knows English words, and not their meaning. It misses a repeat in wholly other
//! words or another language, and one defect that is reported at two places. It can join two defects
//! on one line that are worded alike. In doubt, findings stay apart: a repeat costs a reader seconds,
//! and a lost defect ships. The weights and the threshold were tuned on pairs that a model judged;
//! see `docs/internals/measurements.md`.

mod description;
mod duplicates;
mod grouping;
mod terms;
#[cfg(test)]
mod tests;

pub use self::duplicates::{are_listed_apart, merge_duplicates};
