//! Files that pass through a git filter, such as git-crypt's or Git LFS's.
//!
//! No filter is ever run: a change can attach one to any file, and can edit the script that a
//! filter starts. So the work tree holds such a file in a form that git does not store, and for an
//! encrypting filter that form is the secret. What a filter does cannot be told from outside, so
//! every filter is taken to encrypt, except a few that are known not to.
//!
//! Without running the filter, an edit is known only by a file's size and time. So an edit to an
//! encrypted file that keeps its size goes unseen, and the report names the files where that may be.

mod attributes;
mod classify;
mod drivers;
mod encryption;
mod index_stats;
mod lfs;

pub(super) use self::classify::FilteredFiles;
pub(super) use self::drivers::{FilterDrivers, without_filters};
pub use self::encryption::encrypted_in;
