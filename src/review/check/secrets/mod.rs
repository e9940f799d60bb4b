//! Secrets that the change's own files do not show.
//!
//! A push sends every commit, so a secret is out once any commit or message holds it, even if the
//! head does not. This module looks there and in the files that are too large or cannot be decoded.
//! It then drops what the base already held and what the check reports in the change itself. Every
//! value that it sees is taught to the review's masker, reported or not.
//!
//! It recognises only what the check for secrets does. It does not open binary files, and cannot read
//! the versions that a partial clone lacks, though it says so.

mod exposures;
mod masker;
mod patch;
mod repository;
mod search;

pub use self::masker::{masker_before_search, masker_for};
pub use self::search::SecretSearch;
