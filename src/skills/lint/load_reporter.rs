//! Grades each defect of a skill's main file by which clients refuse to load it.

use crate::skills::context::SkillClient;
use crate::skills::context::SkillClient::{Claude, Codex, Opencode, Spec};
use crate::skills::dimension;
use crate::skills::finding::{Grade, SkillFinding};

/// Every client.
pub(super) const ALL_CLIENTS: &[SkillClient] = &[Spec, Claude, Codex, Opencode];

/// A rule of loading, with what comes of breaking it.
#[derive(Clone, Copy)]
pub(super) struct LoadRule {
    name: &'static str,
    /// The clients that will not load the skill. For them, the defect is a blocker.
    refused_by: &'static [SkillClient],
    /// The grade for any other client.
    grade: Grade,
}

impl LoadRule {
    /// A rule whose breach is minor for the clients that still load the skill.
    pub fn minor(name: &'static str, refused_by: &'static [SkillClient]) -> Self {
        Self {
            name,
            refused_by,
            grade: Grade::Minor,
        }
    }

    /// A rule whose breach is major for the clients that still load the skill.
    pub fn major(name: &'static str, refused_by: &'static [SkillClient]) -> Self {
        Self {
            name,
            refused_by,
            grade: Grade::Major,
        }
    }
}

/// Collects the D1 findings of one file.
pub(super) struct LoadReporter<'a> {
    /// The client that the user named, if any.
    pub client: Option<SkillClient>,
    pub path: &'a str,
    pub findings: &'a mut Vec<SkillFinding>,
}

impl LoadReporter<'_> {
    /// Adds a finding.
    pub fn report(&mut self, rule: LoadRule, line: Option<u32>, issue: &str, fix: &str) {
        self.findings.push(self.finding(rule, line, issue, fix));
    }

    /// Makes a finding that names the clients that refuse the skill.
    pub fn finding(
        &self,
        rule: LoadRule,
        line: Option<u32>,
        issue: &str,
        fix: &str,
    ) -> SkillFinding {
        let is_refused = match self.client {
            Some(client) => rule.refused_by.contains(&client),
            None => rule.refused_by == ALL_CLIENTS,
        };
        let grade = if is_refused {
            Grade::Blocker
        } else {
            rule.grade
        };
        let titles: Vec<&str> = rule
            .refused_by
            .iter()
            .map(|client| client.title())
            .collect();
        let issue = match titles.as_slice() {
            [] => issue.to_owned(),
            [one] => format!("{issue}; {one} refuses that"),
            [first @ .., last] => format!("{issue}; {} and {last} refuse that", first.join(", ")),
        };
        let rule = (dimension::LOADING, rule.name);
        SkillFinding::new(rule, grade, (self.path, line), issue, fix)
    }
}
