//! Merges findings that describe one defect.
//!
//! Two findings are one when their lines overlap and they say the same thing. What a finding says is
//! reduced to weighted terms: word stems, whole names and operators (`terms`). Findings on one line
//! share its names, so it is not enough that their terms are alike. They must also share words that
//! are not code, and their titles must not name different kinds of defect or different subjects
//! (`description`). Each finding then joins the most alike of those that are already kept
//! (`grouping`), which takes the worse severity of the two (`duplicates`). A check's finding is never
//! merged away, except into an exact repeat. No refuter compares `low` findings, so two reviewers'
//! need only have like titles and lie near each other in one definition.
//!
//! The comparison takes any script, but knows no word's meaning, and only English endings. It misses a
//! repeat in wholly other words, and one defect that is reported at two places. It can join two defects
//! on one line that are worded alike. In doubt, findings stay apart: a repeat costs a reader seconds,
//! and a lost defect ships. The weights and the threshold were tuned on pairs that a model judged;
//! see `docs/internals/measurements.md`.

mod description;
mod duplicates;
mod grouping;
mod terms;
#[cfg(test)]
mod tests;

pub use self::duplicates::{absorb, are_listed_apart, merge_duplicates};
