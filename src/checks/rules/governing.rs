//! Which rows of several rules files govern a path.

use std::collections::HashSet;

use super::file::RulesFile;
use super::row::{Rule, RuleEffect};
use super::score::ScoreTable;
use crate::code::finding::{Finding, Severity};

/// The rules files that bear on a change.
#[derive(Debug, Default)]
pub struct Rules {
    /// The root's file comes first, and each file comes before those in the folders below it.
    files: Vec<RulesFile>,
}

impl Rules {
    /// Combines the files, which may be given in any order.
    pub fn new(mut files: Vec<RulesFile>) -> Self {
        files.sort_by(|one, other| (one.folder(), &one.path).cmp(&(other.folder(), &other.path)));
        Self { files }
    }

    /// The files, each before those in the folders below it.
    pub fn files(&self) -> &[RulesFile] {
        &self.files
    }

    /// The score table of the root's file, if it has one.
    pub fn score_table(&self) -> Option<&ScoreTable> {
        self.files.iter().find_map(|file| file.score_table.as_ref())
    }

    /// The rows in force for a path. A deeper file's row replaces those above it on the same subject.
    pub fn governing(&self, path: &str) -> Vec<&Rule> {
        let mut rules: Vec<&Rule> = Vec::new();
        for file in &self.files {
            let Some(path_below) = path.strip_prefix(file.folder()) else {
                continue;
            };
            let own: Vec<&Rule> = file
                .rules
                .iter()
                .filter(|rule| rule.covers(path_below))
                .collect();
            if !rules.is_empty() {
                let replaced: HashSet<&str> = own.iter().flat_map(|rule| rule.subjects()).collect();
                rules.retain(|above| !above.subjects().any(|subject| replaced.contains(subject)));
            }
            rules.extend(own);
        }
        rules
    }

    /// Gives a seat's finding the severity of the Flag row that it names. A name that is no such
    /// row for its file is dropped, so that a `rule` which remains always fixes the severity.
    pub fn apply_named_rule(&self, finding: &mut Finding) {
        let Some(named) = finding.details.rule.take() else {
            return;
        };
        let id = named
            .trim()
            .trim_matches(['`', '[', ']'])
            .trim_start_matches("rule:")
            .to_lowercase();
        let rules = self.governing(&finding.location.path);
        if let Some(rule) = rules.iter().rfind(|rule| rule.id == id)
            && let RuleEffect::Flag { severity, .. } = rule.effect
        {
            finding.severity = severity;
            finding.details.rule = Some(rule.id.clone());
            if severity < Severity::High {
                finding.gate = None;
            }
        }
    }
}
