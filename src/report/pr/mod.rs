//! The documents of the `pr` contract, and their validators.

pub mod archive;
pub(super) mod body;
mod chat;
pub(super) mod check;
pub mod envelope;
pub mod plan;
mod words;
