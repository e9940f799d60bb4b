//! The review of a change, from the scope to the record.

mod ask;
mod assemble;
mod check;
mod deliver;
mod load;
mod request;
mod requirements;
mod run;
mod work_digest;

pub use self::ask::{SeatReply, readable};
pub use self::assemble::PlaybookFlags;
pub use self::check::{ExternalFindings, masker};
pub use self::deliver::reattach;
pub use self::load::{Origin, PinnedChange, load};
pub use self::request::{LoopPass, ReviewOutcome, ReviewRequest};
pub use self::requirements::Requirements;
pub use self::run::run;
pub use self::work_digest::{WorkDigest, artifact};
