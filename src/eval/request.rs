//! What a measurement is asked to do.

use std::path::PathBuf;

use crate::config::{ConfigLayer, UserSettings};
use crate::record::{Matching, Reviewer};
use crate::seats::SeatMode;

/// Everything about a measurement that its caller decides.
#[derive(Debug)]
pub struct EvalRequest {
    pub start: PathBuf,
    pub cases: PathBuf,
    pub repos: PathBuf,
    /// The ids or repositories to run; empty for all.
    pub only: Vec<String>,
    pub reviewer: Reviewer,
    pub matching: Matching,
    /// With none, the model under test judges too.
    pub judge: Option<ConfigLayer>,
    pub settings: UserSettings,
    pub mode: SeatMode,
    pub command: String,
}
