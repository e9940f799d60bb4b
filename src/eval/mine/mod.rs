//! Makes cases from a repository's own fix commits, for `eval --mine`.
//!
//! `blame` finds the fixes whose message names an earlier commit as the cause. `candidate` reads the
//! two changes, and `run` has a seat confirm each pair and write its label.

mod blame;
mod candidate;
mod run;

pub use self::run::{MineOutcome, MineRequest, MinedCases, mine};
