//! What a review knows of earlier ones: the round that `--since` follows, and the user's dismissals.
//!
//! A re-review matches findings by content, so it survives moved lines, a rebase and a force-push:
//!
//! 1. `last` finds the earlier review, and `memory` says which files need no second reading.
//! 2. `trace` finds each earlier finding's quoted code in the present code.
//! 3. `matching` pairs the earlier findings with the new ones.
//! 4. `disposition` says of each earlier finding whether it is resolved, outstanding or back.

mod dismissals;
mod disposition;
mod ids;
mod last;
mod matching;
mod memory;
mod previous;
mod trace;

pub use self::dismissals::{dismiss, set_aside, undo_dismissal};
pub use self::disposition::Evidence;
pub use self::ids::keep_ids;
pub use self::last::{LatestReview, last_round, latest};
pub use self::memory::{Contexts, keep_as_read, remember, settled_files};
pub use self::previous::{EarlierRound, PreviousRound};
pub use self::trace::{Tracer, quote};
