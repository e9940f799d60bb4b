//! What a measurement is asked to do, and what it gives back.

use crate::sandbox::ProveOptions;
use std::path::PathBuf;

use crate::config::{ConfigLayer, UserSettings};
use crate::record::{EvalReviewer, Evaluation, Matching, Waiting};
use crate::seats::SeatMode;

/// Everything about a measurement that its caller decides.
#[derive(Debug)]
pub struct EvalRequest {
    /// The folder that the other paths count from.
    pub start: PathBuf,
    /// The file of cases.
    pub cases: PathBuf,
    /// The folder that holds a clone of each case's repository. With none, every case is from the
    /// repository at `start`.
    pub repos: Option<PathBuf>,
    /// The ids or repositories to run; empty for all.
    pub only: Vec<String>,
    pub reviewer: EvalReviewer,
    pub matching: Matching,
    /// The settings in which the judge differs. With none, the model under test judges too.
    pub judge: ConfigLayer,
    pub settings: UserSettings,
    pub mode: SeatMode,
    /// How findings are reproduced, under `--prove`.
    pub prove: Option<ProveOptions>,
    /// What the user is told to run once the awaited replies are there.
    pub command: String,
}

/// How a measurement ends.
pub enum EvalOutcome {
    Done(Box<Evaluation>),
    /// Replies are awaited in the exchange folder.
    Waiting(Waiting),
}
