//! The review of a change, from the scope to the record. [`run`] calls the stages in order, and each
//! stage has its own file or folder here.

mod ask;
mod assemble;
mod check;
mod deliver;
mod load;
mod plan;
mod prove;
mod request;
mod run;
mod skip;
mod vet;
mod work_digest;

pub use self::check::masker_for;
pub use self::deliver::reattach;
pub use self::load::pin_scope;
pub use self::request::{LoopPass, PlaybookFlags, Purpose, ReviewOutcome, ReviewRequest};
pub use self::run::run;
pub use self::skip::change_for_seats;
pub use self::work_digest::{WorkDigest, digest_work};
