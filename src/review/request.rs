//! What a review is asked to do, and how it can end.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::assemble::PlaybookFlags;
use super::work_digest::WorkDigest;
use crate::config::ConfigLayer;
use crate::forge::ForgeChoice;
use crate::git::ScopeRequest;
use crate::record::{Review, Waiting};
use crate::report::{DryRun, Format};
use crate::sandbox::VerifyCommand;
use crate::seats::SeatMode;
use crate::store::SinceOption;
use crate::vet::RemovedCandidate;

/// All that a front end decides.
#[derive(Debug, Clone, Default)]
pub struct ReviewRequest {
    pub scope: ScopeRequest,
    /// A patch to review in place of a scope; `-` is standard input.
    pub patch: Option<PathBuf>,
    /// Other linters' SARIF files.
    pub imports: Vec<PathBuf>,
    /// Only the user may set this: it is run.
    pub verify: Option<VerifyCommand>,
    /// Settings that beat the repository's, strongest first.
    pub above: Vec<ConfigLayer>,
    /// Settings that the repository's beat.
    pub below: ConfigLayer,
    pub since: Option<SinceOption>,
    /// Set for a pass of a loop, in place of `since`.
    pub rejoinder: Option<LoopPass>,
    /// Only a measurement: it obeys no dismissal, and leaves nothing in the store but replies.
    pub is_trial: bool,
    /// A file of acceptance criteria.
    pub spec: Option<PathBuf>,
    pub forge: ForgeChoice,
    pub post: bool,
    pub playbook: PlaybookFlags,
    /// Where the `pr` contract's archive goes, if not in the store.
    pub reports_dir: Option<PathBuf>,
    pub mode: SeatMode,
    /// The formats that the review will be shown in.
    pub formats: Vec<Format>,
    /// The command line that repeats this review.
    pub command: String,
}

/// What a loop brings to a pass.
#[derive(Debug, Clone, Default)]
pub struct LoopPass {
    pub earlier: Option<Review>,
    /// The Editor's case against some findings, by their fingerprints.
    pub disputes: BTreeMap<String, String>,
}

/// What the record leaves out, and a measurement needs.
#[derive(Debug, Clone, Default)]
pub struct VettingTrace {
    pub removed: Vec<RemovedCandidate>,
    pub estimated_tokens: u64,
}

pub enum ReviewOutcome {
    /// With whether the findings fail `fail_on`.
    Reviewed {
        review: Box<Review>,
        fails: bool,
        /// For a pass of a loop, what was read.
        artifact: Option<Box<WorkDigest>>,
        trace: VettingTrace,
    },
    Waiting(Waiting),
    Planned(Box<DryRun>),
}
