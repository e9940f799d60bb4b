//! Vetting: from what a seat claims to what counts.
//!
//! [`run`] takes each claim through these steps, and nothing vanishes on the way:
//!
//! 1. `placing` finds the code that the claim quotes, which makes it a candidate finding.
//! 2. `search` holds the rest of the claim against the repository.
//! 3. `merge` unites the candidates that describe one defect.
//! 4. Under `--prove`, `proof_stage` has each but the `low` ones reproduced. `prove` asks for their probes,
//!    and `explore` for probes of what nobody has claimed.
//! 5. `refute` has fresh seats try to disprove each but the `low` ones, `ruling` decides what
//!    follows, and `twins` unites those that the refuter calls one defect.

mod anchor;
mod anchorer;
mod candidate;
mod cited_code;
mod compact_text;
mod explore;
mod merge;
mod placing;
mod proof_stage;
mod prove;
mod quote;
mod refute;
mod replacement;
mod ruling;
mod run;
mod search;
mod subject;
mod twins;
mod vetted;

pub use self::anchorer::Anchorer;
pub use self::candidate::Candidate;
pub use self::compact_text::CompactText;
pub use self::merge::merge_duplicates;
pub use self::run::run;
pub use self::subject::{EarlierFindings, Proving, VetSubject};
pub use self::vetted::{Cleared, RemovedCandidate, Vetted};
