//! Finds a credential that the change writes into the repository.
//!
//! # Method
//!
//! The scanner that masks secrets, [`find_secrets`](crate::code::mask::find_secrets), reads the
//! whole of each changed file, and says how sure it is of each value. `scan` keeps the values on
//! changed lines, and grades each by that confidence and by its place: a guess does not count in
//! tests, examples or documentation. A push sends more than the head's files, so `exposure` applies
//! the same scan to earlier commits and their messages, and `large_file` to files that are too
//! large to review. A finding never holds the value, only its kind and a short digest.
//!
//! # Blind spots
//!
//! A secret is known only by its form, or by the name, URL or command beside it. One with neither
//! is missed, as is one that the program puts together from parts, and one in a binary file.
//! Nothing asks the issuer whether a token is live, so a revoked one is reported too.

mod exposure;
mod large_file;
mod scan;
#[cfg(test)]
mod tests;

pub use self::exposure::{Exposure, MESSAGE_PATH};
pub use self::large_file::LargeFiles;
pub use self::scan::CHECK;
