//! Runs the code under review, which only the user can ask for.
//!
//! The code runs in a fresh clone, without the user's credentials in its environment. That keeps an
//! honest command from touching the checkout. It does not confine a hostile one, which has the user's
//! files and network.

mod citation;
mod command;
mod environment;
mod run;
mod verify;

pub use self::command::VerifyCommand;
pub use self::environment::masker_of_environment;
pub use self::verify::{Verification, verify};
