//! A checkout of a change for a person or an agent to read. A review itself needs none.
//!
//! A setup first records a claim in the store, with a token. It marks the tree and the branch with that
//! token, and copies the claim to a *sidecar* file beside the tree. A cleanup removes only what bears
//! the mark, so it cannot take a folder or a branch of the user's for its own.

mod build;
mod cleanup;
mod paths;
mod setup;

pub use self::cleanup::{ReportProof, WorktreeCleanup};
pub use self::setup::WorktreeSetup;
