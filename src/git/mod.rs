//! Everything that Proofmark asks of git, which it runs as a program.
//!
//! A [`ScopeRequest`] is resolved to commits and then pinned as [`PinnedTrees`], from which the
//! change and the rest of the repository are read. Uncommitted work is first frozen as a tree, so
//! it is read exactly as a commit is.
//!
//! The change under review may be hostile, and the user's repository must stay as it was. Each of
//! these rules is held in one place, whose documentation says how:
//!
//! | Rule | Held by |
//! |---|---|
//! | No hook, file-system monitor or external diff runs | `command` |
//! | No filter runs, and no encrypted file is read in the clear | `filters` |
//! | No name can act as an option, as revisions are passed as ids | `object_id` |
//! | New objects and index entries are written only to a scratch folder | `scratch` |
//! | No symlink in the work tree is followed | `work_tree` |
//! | The change does not configure its own review | `config_source` |
//!
//! Only `pull` and `worktree` write to the repository, and only what is marked as Proofmark's.

mod branches;
mod bulk;
mod checkout;
mod cited;
mod command;
mod config_source;
mod diff;
mod filters;
mod head;
mod history;
mod hooks;
mod left_out;
mod limits;
mod listing;
mod log;
mod messages;
mod object_id;
mod objects;
mod pinned;
mod pull;
mod repo;
mod scope;
mod scratch;
mod snapshot;
mod tree_files;
mod work_tree;
mod worktree;

pub use self::config_source::{ConfigSource, UncommittedConfigEdit};
pub use self::filters::encrypted_in;
pub use self::history::CommittedVersion;
pub use self::limits::SizeLimits;
pub use self::listing::TreeEntry;
pub use self::log::LoggedCommit;
pub use self::messages::MAX_MESSAGES;
pub use self::object_id::ObjectId;
pub use self::pinned::PinnedTrees;
pub use self::pull::{Fetch, PullEnds};
pub use self::repo::Repo;
pub use self::scope::{FrozenScope, ScopeMode, ScopeRequest};
pub use self::tree_files::TreeFiles;
pub use self::worktree::{Deletions, OwnTree, WorktreeCommits, Worktrees};
