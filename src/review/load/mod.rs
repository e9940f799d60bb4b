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
pub use self::pinned::PinnedChange;
pub use self::requirements::Requirements;
pub use self::stage::{LoadedReview, load};
pub use self::unshown::{UnshownFile, is_large_text, is_unreadable_text};
