//! A repository's own rules: its `CODE_REVIEW_RULES.md` files, and which row governs which path.

mod file;
mod header;
mod markdown;
mod proposal;
mod regex_cell;
mod row;
mod score;
mod stray;
#[cfg(test)]
mod tests;

pub use self::file::RulesFile;
pub use self::proposal::{Proposal, leave_alone_row, pasteable};
pub use self::row::{Detector, Rule, RuleEffect};
pub use self::score::{Condition, Priority, PriorityCounts, ScoreRow, ScoreTable, number};

use crate::code::finding::{Finding, Severity};
use crate::code::text::file_name;

pub const FILE_NAME: &str = "CODE_REVIEW_RULES.md";

pub fn is_rules_file(path: &str) -> bool {
    file_name(path).eq_ignore_ascii_case(FILE_NAME)
}

/// The rules files that bear on a change.
#[derive(Debug, Default)]
pub struct Rules {
    /// The root's first, and each before those below it.
    files: Vec<RulesFile>,
}

impl Rules {
    pub fn new(mut files: Vec<RulesFile>) -> Self {
        files.sort_by(|one, other| (one.folder(), &one.path).cmp(&(other.folder(), &other.path)));
        Self { files }
    }

    pub fn files(&self) -> &[RulesFile] {
        &self.files
    }

    /// The root's own table, if it has one.
    pub fn score_table(&self) -> Option<&ScoreTable> {
        self.files.iter().find_map(|file| file.score_table.as_ref())
    }

    /// The rows in force for a path. A deeper file's row replaces those above on its subject.
    pub fn governing(&self, path: &str) -> Vec<&Rule> {
        let mut rules: Vec<&Rule> = Vec::new();
        for file in &self.files {
            let Some(below) = path.strip_prefix(file.folder()) else {
                continue;
            };
            let own: Vec<&Rule> = file
                .rules
                .iter()
                .filter(|rule| rule.covers(below))
                .collect();
            if !rules.is_empty() {
                let subjects: std::collections::HashSet<&str> =
                    own.iter().flat_map(|rule| rule.subjects()).collect();
                rules.retain(|above| !above.subjects().any(|it| subjects.contains(it)));
            }
            rules.extend(own);
        }
        rules
    }

    /// Gives a seat's finding the severity of the Flag row that it names. A name that is no such
    /// row for its file is dropped, so that a `rule` which remains always fixes the severity.
    pub fn assign(&self, finding: &mut Finding) {
        let Some(named) = finding.details.rule.take() else {
            return;
        };
        let named = named
            .trim()
            .trim_matches(['`', '[', ']'])
            .trim_start_matches("rule:");
        let rules = self.governing(&finding.location.path);
        if let Some(rule) = rules.iter().rfind(|rule| rule.id == named.to_lowercase())
            && let RuleEffect::Flag { severity, .. } = rule.effect
        {
            finding.severity = severity;
            finding.gate = finding.gate.filter(|_| severity >= Severity::High);
            finding.details.rule = Some(rule.id.clone());
        }
    }
}
