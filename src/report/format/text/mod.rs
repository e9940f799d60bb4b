//! The report for a terminal.

pub mod review;
pub mod skills;
