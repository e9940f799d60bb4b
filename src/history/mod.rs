//! What a review knows of earlier ones: the round that `--since` follows, and the user's dismissals.
//!
//! A re-review matches findings by content, so it survives moved lines, a rebase and a force-push:
//!
//! 1. `last` finds the earlier review, `settled` says which files need no second reading, and
//!    `reread` which `passages` of the others do.
//! 2. `trace` finds each earlier finding's quoted code in the present code.
//! 3. `previous` tells vetting which of those findings a refuter should look at again.
//! 4. `matching` pairs the earlier findings with the new ones.
//! 5. `disposition` says of each earlier finding whether it is resolved, outstanding or back.
//! 6. `round` puts that in the record, and `memory` adds what the next round will need.

mod code_search;
mod dismissals;
mod disposition;
mod evidence;
mod ids;
mod last;
mod matching;
mod memory;
mod passages;
mod previous;
mod reread;
mod round;
mod settled;
mod trace;
mod traced;

pub use self::dismissals::{apply_dismissals, dismiss, undo_dismissal};
pub use self::disposition::carry;
pub use self::evidence::RoundEvidence;
pub use self::last::{LatestReview, PresentReview, last_round, latest};
pub use self::memory::{ContextDigests, remember_files_read, retain_unedited_files};
pub use self::previous::{EarlierRound, PreviousRound};
pub use self::reread::lines_to_reread;
pub use self::round::PendingRound;
pub use self::settled::settled_files;
pub use self::trace::{Tracer, quote};
