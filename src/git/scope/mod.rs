//! Turns the user's words into pinned commits.
//!
//! There are two steps, since the trusted configuration sets the limits of a snapshot. `request`
//! resolves the words to commits and to the place that settings come from, and `resolved` then
//! pins the two trees.

mod ancestry;
mod frozen;
mod increments;
mod merge;
mod merge_lines;
mod paths;
mod request;
mod resolved;
mod revisions;
mod target;
mod whole;
mod words;

pub use self::frozen::FrozenScope;
pub use self::request::{ScopeMode, ScopeRequest};
