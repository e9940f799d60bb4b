//! The assemble stage: accounts for every file, ranks the findings, and has the verdict computed.

mod assessment;
mod contradictions;
mod coverage;
mod encodings;
mod findings;
mod gates;
mod markers;
mod notes;
mod rules;
mod shortfall;
mod sources;
mod stage;
mod status;

pub use self::sources::{FindingSources, ModelFindings};
pub use self::stage::assemble;
