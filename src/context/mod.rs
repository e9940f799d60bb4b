//! What a seat is shown.

mod fence;
mod listing;
mod shown;

pub use fence::fenced;
pub use listing::listing;
pub use shown::{is_withheld, masked};
