//! `--format sarif`: SARIF 2.1.0, within the limits of GitHub's code scanning.

mod log;
pub mod review;
pub mod skills;
mod wire;
