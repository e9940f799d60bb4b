//! Fixes: the replacements and the patches that models write, fitted to files as they were saved.
//!
//! `unified` reads a patch and finds where its hunks belong, `splice` turns new lines into a file's
//! own bytes, and `hunks` writes the result as a diff that git can apply. [`FixedFiles`] puts those
//! together for any number of fixes.

mod fixed_files;
mod hunks;
mod obstacle;
mod splice;
#[cfg(test)]
mod tests;
mod unified;

pub use self::fixed_files::{FixedFiles, Originals};
pub use self::obstacle::Obstacle;
pub use self::splice::OriginalFile;
pub use self::unified::{FixPatch, HunkPlacement};
