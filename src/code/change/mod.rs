//! The change under review: its files, their text before and after, and the edits between.
//!
//! A [`Change`] is read once and never touches the disk again, so every stage sees the same bytes.

mod attributes;
mod changed_files;
mod classifier;
mod edits;
mod file;
mod file_types;
mod generated;
mod patch;
mod repository;
mod scope;
mod vendored;
mod version;

pub use self::attributes::Attributes;
pub use self::changed_files::Change;
pub use self::classifier::{Classifier, is_lock_file};
pub use self::edits::{Edit, Side};
pub use self::file::{ChangeKind, FileChange, FileClass};
pub use self::file_types::{is_binary_path, is_source_path, is_text_path, lfs_digest};
pub use self::patch::{Patch, unquoted_path};
#[cfg(test)]
pub use self::repository::InMemory;
pub use self::repository::{Matches, PinnedExtent, Repository, TextSearch, TreeIndex};
pub use self::scope::{Scope, ScopeKind};
pub use self::vendored::VendoredTrees;
pub use self::version::{Content, FileMode, Version};
pub use crate::code::text::Lines;
