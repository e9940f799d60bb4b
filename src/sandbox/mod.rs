//! Runs the code under review, which only the user can ask for.

mod citation;
mod environment;
mod verify;

pub use self::verify::{Verification, VerifyCommand, verify};
