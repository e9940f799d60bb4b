//! The deliver stage: posts a finished review, stores it, and attaches what its formats need.

mod archive;
mod attach;
mod stage;

pub use self::attach::reattach;
pub use self::stage::deliver;
