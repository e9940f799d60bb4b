//! Linked work trees and their branches.
//!
//! Each is marked with a token when it is made, and only what bears that token is removed. Files
//! are checked out and compared with hooks and filters off.

mod branch;
mod commits;
mod trees;
mod unsaved_work;

pub use self::commits::WorktreeCommits;
pub use self::trees::{OwnTree, Worktrees};
pub use self::unsaved_work::Deletions;
