//! Everything that Proofmark asks of git. Only `pull` and `worktree` write to the repository.

mod branches;
mod bulk;
mod checkout;
mod cited;
mod command;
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
mod trusted;
mod work_tree;
mod worktree;

pub use filters::encrypted_in;
pub use history::Written;
pub use limits::SizeLimits;
pub use messages::MOST_MESSAGES;
pub use pull::{Fetch, PullEnds};
pub use repo::{Id, Repo};
pub use scope::{Anchorage, Footing, Pinned, ScopeRequest};
pub use trusted::{OwnEdit, Trusted};
pub use worktree::{Deletions, Ends, OwnTree, Worktrees};
