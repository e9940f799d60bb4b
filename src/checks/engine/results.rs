//! What a run of the checks returns.

use super::gap::Gap;
use crate::code::finding::{Finding, Override};

/// What the checks made of a change.
#[derive(Debug, Default)]
pub struct CheckResults {
    pub findings: Vec<Finding>,
    /// The markers that the report must list.
    pub overrides: Vec<Override>,
    pub gaps: Vec<Gap>,
}

impl CheckResults {
    /// Appends the results of another run.
    pub fn extend(&mut self, other: Self) {
        self.findings.extend(other.findings);
        self.overrides.extend(other.overrides);
        self.gaps.extend(other.gaps);
    }
}
