//! What a validator finds.

use serde::Serialize;

use super::rule::ContractRule;

/// A place where a report breaks its contract.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Violation {
    /// The line of the report, counted from 1.
    pub line: u32,
    /// The kind of fault, such as `order` or `arithmetic`.
    pub rule: &'static str,
    /// What is wrong. It may quote the report: escape it before showing it.
    pub message: String,
}

impl Violation {
    /// Describes a cited place that was looked up and found to be wrong.
    pub(crate) fn citation(line: u32, message: String) -> Self {
        Self::new(line, ContractRule::Citation, message)
    }

    fn new(line: u32, rule: ContractRule, message: String) -> Self {
        Self {
            line,
            rule: rule.into(),
            message,
        }
    }
}

/// The violations that have been found so far.
#[derive(Default)]
pub struct Violations(Vec<Violation>);

impl Violations {
    /// Notes that a line breaks a rule.
    pub fn add(&mut self, line: u32, rule: ContractRule, message: impl Into<String>) {
        self.0.push(Violation::new(line, rule, message.into()));
    }

    /// Returns them by line. Those of one line stay in the order in which they were found.
    pub(super) fn into_sorted(mut self) -> Vec<Violation> {
        self.0.sort_by_key(|violation| violation.line);
        self.0.dedup();
        self.0
    }
}
