//! What vetting is given.

use super::candidate::Candidate;
use crate::code::change::FileChange;
use crate::code::finding::{Finding, Proof};
use crate::process::Progress;
use crate::sandbox::Sandbox;
use crate::seats::prompts::RulesBriefing;
use crate::seats::{Claim, ContextSize, ShownChange, Toolbox};

/// The claims about one change or one skill package, with all that they are held against.
pub struct VetSubject<'a> {
    pub claims: &'a [Claim],
    /// The files that the claims' seats were shown.
    pub shown: &'a ShownChange<'a>,
    /// The rest of the repository, if there is one.
    pub toolbox: Option<&'a Toolbox<'a>>,
    /// What the checks found.
    pub known: &'a [Finding],
    /// The repository's rules, and the contract.
    pub rules: RulesBriefing<'a>,
    /// The text that every seat of this subject gets.
    pub shared: &'a str,
    /// How many bytes of code a seat has room for.
    pub budget: usize,
    /// How much code round a candidate its refuter is shown.
    pub context: ContextSize,
    /// Whether refuters judge the claims. It is `false` under `--no-refute`.
    pub refute: bool,
    /// How findings are reproduced, under `--prove`.
    pub proving: Option<Proving<'a>>,
    /// The findings of the round before, in a re-review.
    pub earlier: Option<&'a dyn EarlierFindings>,
}

/// What vetting needs in order to reproduce findings.
#[derive(Clone, Copy)]
pub struct Proving<'a> {
    pub sandbox: &'a Sandbox<'a>,
    /// Whether a seat also probes what nobody has claimed.
    pub explores: bool,
    pub progress: &'a dyn Progress,
}

/// What a re-review's vetting needs to know of the round before it.
pub trait EarlierFindings: Sync {
    /// What a loop's Editor holds against the earlier finding that this one restates.
    fn dispute(&self, finding: &Finding) -> Option<&str>;

    /// The proof of the earlier finding that this one restates, if its probe still shows the defect.
    fn standing_proof(&self, finding: &Finding) -> Option<&Proof>;

    /// The earlier findings that `fresh` does not repeat, and that may no longer hold.
    fn doubtful(&self, fresh: &[Finding]) -> Vec<Candidate>;
}

impl VetSubject<'_> {
    /// A masked file of the head, without edits.
    pub(super) fn read_head(&self, path: &str) -> Option<FileChange> {
        self.toolbox?.file(path)
    }

    /// Whether the contract counts a defect here even if it predates the change.
    pub(super) fn counts_old_code(&self, finding: &Finding) -> bool {
        self.rules
            .contract
            .counts_old_code(&finding.location.path, self.shown.change)
    }

    /// Whether the finding predates the change, and so the contract does not count it.
    pub(super) fn is_too_old(&self, finding: &Finding) -> bool {
        self.rules
            .contract
            .ignores_as_old(finding, self.shown.change)
    }
}
