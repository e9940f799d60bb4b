//! Takes down what a validator finds.

use super::Violation;
use super::document::Document;
use super::json::JsonLines;

/// The violations so far.
#[derive(Default)]
pub struct Violations(Vec<Violation>);

/// The same for a JSON record, in which a place is a pointer.
pub struct RecordFaults {
    lines: JsonLines,
    faults: Violations,
}

impl Violations {
    pub fn add(&mut self, line: u32, rule: &'static str, message: impl Into<String>) {
        self.0.push(Violation::new(line, rule, message));
    }

    pub fn into_violations(self) -> Vec<Violation> {
        self.0
    }
}

impl RecordFaults {
    pub fn of(document: &Document) -> Self {
        Self {
            lines: JsonLines::of(document),
            faults: Violations::default(),
        }
    }

    pub fn require(&mut self, holds: bool, pointer: &str, rule: &'static str, message: &str) {
        if !holds {
            self.faults.add(self.lines.line(pointer), rule, message);
        }
    }

    pub fn into_violations(self) -> Vec<Violation> {
        self.faults.0
    }
}
