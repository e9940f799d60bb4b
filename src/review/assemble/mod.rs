//! The assemble stage: accounts for every file, ranks the findings, and has the verdict computed.

mod assessment;
mod coverage;
mod gates;
mod markers;
mod rules;
mod stage;

pub use self::stage::{Findings, ModelFindings, assemble};
