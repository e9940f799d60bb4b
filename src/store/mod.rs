//! What Proofmark keeps on disk: its store in the git directory, and exchange folders.
//!
//! `root` has the [`Store`] itself, and `files` the ways in which its files are read, written and
//! locked. Most other files here add the methods for one kind of thing that it keeps. `input` reads
//! the files that the user names.
//!
//! The store's own files are JSON in UTF-8, and each has a `format` number. A file that a person or
//! another program may have saved, such as a reply in an exchange folder, may also be UTF-16.

mod archive;
mod backlog;
mod below;
mod dismissals;
mod exchange;
mod files;
mod input;
mod loops;
mod replies;
mod reviews;
mod root;
mod runs;
mod seats;
mod skills;
mod work_tree;
mod worktrees;

pub use self::archive::Archive;
pub use self::backlog::{Backlog, BacklogEntry, Deferred};
pub use self::below::{create_below, make_way_below, native_path, place_below, remove_all};
pub use self::exchange::{ExchangeFolder, PromptFile};
pub use self::files::{cannot_use, exists, try_lock};
pub use self::input::{SinceOption, input_name, read_bytes, read_document, read_text};
pub use self::loops::{LoopFiles, LoopLock};
pub use self::replies::{StoredReply, ToolUse};
pub use self::reviews::{SavedReview, review_in};
pub use self::root::{Saving, Store, today};
pub use self::runs::StoredRun;
pub use self::seats::{ReplyRetention, SeatFolder, SeatLock};
pub use self::skills::CurrentBranch;
pub use self::work_tree::write_all_or_none;
pub use self::worktrees::{Worktree, WorktreeClaim, WorktreeRemoval, remove_own_file};
