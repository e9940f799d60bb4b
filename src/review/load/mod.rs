//! The load stage: pins the change, and reads the settings and the requirements that it is held to.

mod classify;
mod disclosures;
mod patch;
mod pin;
mod pinned;
mod requirements;
mod stage;
mod unshown;

pub use self::pin::pin_scope;
pub use self::pinned::{Origin, PinnedChange};
pub use self::stage::{LoadedReview, load};
pub use self::unshown::{Unshown, is_large_text, is_unreadable_text};
