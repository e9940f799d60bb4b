//! The review of a change, from the scope to the record.

mod archive;
mod artifact;
mod assessment;
mod attach;
mod backlog;
mod bare;
mod citations;
mod coverage;
mod criteria;
mod criteria_list;
mod desk;
mod disclosures;
mod ending;
mod gates;
mod load;
mod markers;
mod outside;
mod panel;
mod pull;
mod reading;
mod record;
mod rounds;
mod rules;
mod run;
mod secrets;
mod setting;
mod validation;
mod verify;
mod worktree;

use std::collections::BTreeMap;
use std::path::PathBuf;

pub use self::artifact::{Artifact, artifact};
pub use self::assessment::PlaybookFlags;
pub use self::attach::reattach;
pub use self::backlog::{PullName, batch_key, not_yet_waiting};
pub use self::bare::bare;
pub use self::pull::{post_stored, repository};
pub use self::rounds::{Latest, latest};
pub use self::run::run;
pub use self::validation::{Lookup, judge_report};
pub use self::verify::Verify;
pub use self::worktree::{Cleanup, Report, Setup};
use crate::config::Layer;
use crate::forge::ForgeChoice;
use crate::git::ScopeRequest;
use crate::pipeline::{Mode, Removal, Since};
use crate::report::{DryRun, Format, Review, Waiting};

/// All that a front end decides.
#[derive(Debug, Clone, Default)]
pub struct Request {
    pub scope: ScopeRequest,
    /// A patch to review in place of a scope; `-` is standard input.
    pub patch: Option<PathBuf>,
    /// Other linters' SARIF files.
    pub imports: Vec<PathBuf>,
    /// Only the user may set this: it is run.
    pub verify: Option<Verify>,
    /// Settings that beat the repository's, strongest first.
    pub above: Vec<Layer>,
    /// Settings that the repository's beat.
    pub below: Layer,
    pub since: Option<Since>,
    /// Set for a pass of a loop, in place of `since`.
    pub rejoinder: Option<Rejoinder>,
    /// Only a measurement: it obeys no dismissal, and leaves nothing in the store but replies.
    pub is_trial: bool,
    /// A file of acceptance criteria.
    pub spec: Option<PathBuf>,
    pub forge: ForgeChoice,
    pub post: bool,
    pub playbook: PlaybookFlags,
    /// Where the `pr` contract's archive goes, if not in the store.
    pub reports_dir: Option<PathBuf>,
    pub mode: Mode,
    /// The formats that the review will be shown in.
    pub formats: Vec<Format>,
    /// The command line that repeats this review.
    pub command: String,
}

/// What a loop brings to a pass.
#[derive(Debug, Clone, Default)]
pub struct Rejoinder {
    pub earlier: Option<Review>,
    /// The Editor's case against some findings, by their fingerprints.
    pub disputes: BTreeMap<String, String>,
}

/// What the record leaves out, and a measurement needs.
#[derive(Debug, Clone, Default)]
pub struct Trace {
    pub removed: Vec<Removal>,
    pub estimated_tokens: u64,
}

pub enum Outcome {
    /// With whether the findings fail `fail_on`.
    Reviewed {
        review: Box<Review>,
        fails: bool,
        /// For a pass of a loop, what was read.
        artifact: Option<Box<Artifact>>,
        trace: Trace,
    },
    Waiting(Waiting),
    Planned(Box<DryRun>),
}
