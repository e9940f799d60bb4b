//! Everything that Proofmark asks of git. Only `pull` and `worktree` write to the repository.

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
mod messages;
mod objects;
mod position;
mod pull;
mod repo;
mod scope;
mod snapshot;
mod work_tree;
mod worktree;

pub use self::config_source::{ConfigSource, UncommittedConfigEdit};
pub use self::filters::encrypted_in;
pub use self::history::CommittedVersion;
pub use self::limits::SizeLimits;
pub use self::messages::MAX_MESSAGES;
pub use self::pull::{Fetch, PullEnds};
pub use self::repo::{ObjectId, Repo};
pub use self::scope::{FrozenScope, PinnedTrees, ScopeMode, ScopeRequest};
pub use self::worktree::{Deletions, OwnTree, WorktreeCommits, Worktrees};
