//! The ask stage: seats read the change and make claims.

mod panel;
mod prompt_builder;
mod read;

pub use self::panel::{Panel, Sitting, readable};
pub use self::read::{SeatReply, SeatResults};
