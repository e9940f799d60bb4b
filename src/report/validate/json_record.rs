//! What the validators of Proofmark's own JSON records share.

use serde::de::DeserializeOwned;

use super::document::{ReportDocument, line_of_json_error};
use super::rule::ContractRule;
use super::violations::Violations;

/// Adds violations to a JSON record, in which a place is given by its pointer.
pub struct RecordViolations<'a> {
    document: &'a ReportDocument<'a>,
    violations: &'a mut Violations,
}

impl<'a> RecordViolations<'a> {
    /// Starts on a document that is JSON.
    pub fn new(document: &'a ReportDocument<'a>, violations: &'a mut Violations) -> Self {
        Self {
            document,
            violations,
        }
    }

    /// Reads the document as a record. If its shape is wrong, reports where and returns `None`.
    pub fn parse<T: DeserializeOwned>(&mut self) -> Option<T> {
        match self.document.parse() {
            Ok(record) => Some(record),
            Err(error) => {
                let line = line_of_json_error(&error);
                self.violations
                    .add(line, ContractRule::Shape, error.to_string());
                None
            }
        }
    }

    /// Reports a record whose `schema` is not the current one.
    pub fn check_schema(&mut self, stated: &str, current: &str) {
        if stated != current {
            let message = format!("`schema` must be `{current}`");
            self.add("/schema", ContractRule::Literal, message);
        }
    }

    /// Notes that the value at a pointer breaks a rule.
    pub fn add(&mut self, pointer: &str, rule: ContractRule, message: impl Into<String>) {
        let line = self.document.line_of(pointer);
        self.violations.add(line, rule, message);
    }
}
