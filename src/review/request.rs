//! What a review is asked to do, and how it can end.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::work_digest::WorkDigest;
use crate::code::error::{Error, Result};
use crate::config::UserSettings;
use crate::forge::ForgeChoice;
use crate::git::ScopeRequest;
use crate::record::{Contract, Playbook, Review, Waiting};
use crate::report::{DryRun, Format};
use crate::sandbox::{ProveOptions, VerifyCommand};
use crate::seats::SeatMode;
use crate::store::SinceOption;
use crate::vet::RemovedCandidate;

/// Everything about a review that its caller decides.
#[derive(Debug, Clone, Default)]
pub struct ReviewRequest {
    pub scope: ScopeRequest,
    /// A patch to review in place of a scope; `-` is standard input.
    pub patch: Option<PathBuf>,
    pub settings: UserSettings,
    pub purpose: Purpose,
    /// Who answers the seats.
    pub mode: SeatMode,
    /// The SARIF files of other linters, whose results join the findings.
    pub imports: Vec<PathBuf>,
    /// The command for `--verify`. Only the user may set it, since it is run.
    pub verify: Option<VerifyCommand>,
    /// How findings are reproduced, under `--prove`. Only the user may set it, too.
    pub prove: Option<ProveOptions>,
    /// A file of acceptance criteria.
    pub spec: Option<PathBuf>,
    pub forge: ForgeChoice,
    /// Whether to post the review on its pull request.
    pub post: bool,
    pub playbook: PlaybookFlags,
    /// Where the `pr` contract's archive goes, if not in the store.
    pub reports_dir: Option<PathBuf>,
    /// The formats that the review will be shown in.
    pub formats: Vec<Format>,
    /// The command line that repeats this review.
    pub command: String,
}

/// What a review is run for.
#[derive(Debug, Clone)]
pub enum Purpose {
    /// For its own sake. With `since`, it is a further round of an earlier review.
    Review { since: Option<SinceOption> },
    /// As the Reviewer's turn in a loop.
    LoopPass(Box<LoopPass>),
    /// To be measured. It obeys no dismissal, and leaves nothing in the store but replies.
    Eval,
}

/// What a loop brings to a pass.
#[derive(Debug, Clone, Default)]
pub struct LoopPass {
    /// The review of the pass before.
    pub earlier: Option<Review>,
    /// The Editor's case against some findings, by their fingerprints.
    pub disputes: BTreeMap<String, String>,
}

/// The flags that only the `staff` and `security` contracts take.
#[derive(Debug, Clone, Copy, Default)]
pub struct PlaybookFlags {
    /// Whether two reviewers are to read each file.
    pub panel: bool,
    /// Whether the author confirms that a large change cannot be split.
    pub cohesive: bool,
    /// The format that was asked for. `vote` is for these contracts only.
    pub format: Format,
}

/// How a run of a review ended.
pub enum ReviewOutcome {
    Reviewed(Box<FinishedReview>),
    /// Seats await their replies in the exchange folder.
    Waiting(Waiting),
    /// It was a dry run.
    Planned(Box<DryRun>),
}

/// A review, with what its record leaves out.
pub struct FinishedReview {
    pub review: Review,
    /// For a pass of a loop, the work that was read.
    pub work: Option<WorkDigest>,
    /// The claims that vetting removed, for `eval`.
    pub removed: Vec<RemovedCandidate>,
    /// The tokens that the prompts and the replies come to by their size, for `eval`.
    pub estimated_tokens: u64,
}

impl Default for Purpose {
    fn default() -> Self {
        Self::Review { since: None }
    }
}

impl Purpose {
    /// Whether an Editor will answer the review.
    pub fn is_loop_pass(&self) -> bool {
        matches!(self, Self::LoopPass(_))
    }

    /// Whether the review is only a measurement.
    pub(super) fn is_eval(&self) -> bool {
        matches!(self, Self::Eval)
    }
}

impl PlaybookFlags {
    /// Refuses the flags under any contract but `staff` and `security`.
    pub fn refuse_unless_playbook(self, contract: Contract) -> Result<()> {
        if Playbook::of(contract).is_some() {
            return Ok(());
        }
        let flag = if self.format == Format::Vote {
            "--format vote"
        } else if self.panel {
            "--panel"
        } else if self.cohesive {
            "--cohesive"
        } else {
            return Ok(());
        };
        let cause = format!("`{flag}` does not apply to the `{contract}` contract");
        Err(Error::usage(
            cause,
            "add `--contract staff` or `--contract security`",
        ))
    }
}
