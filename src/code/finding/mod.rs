//! A finding, whoever proposed it, and the words that describe one.

mod defect;
mod fingerprint;
mod location;
mod location_index;
mod proof;
mod scale;
mod source;

pub use self::defect::{Details, Finding, Lead, Override, Restatement};
pub use self::fingerprint::Fingerprints;
pub use self::location::{Location, Related};
pub use self::location_index::LocationIndex;
pub use self::proof::{FixStatus, Probe, ProbeRun, Proof, ProofOutcome};
pub use self::scale::{Category, Confidence, Gate, Severity};
pub use self::source::Source;
