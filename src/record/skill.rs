//! The record of a skill review: what `skill --format json` prints, and all that any format knows.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::finding::Rejected;
use super::note::Note;
use super::review::Status;
use super::usage::Usage;
use super::verdict::{SkillConclusion, SkillVerdict};
use crate::skills::{Kind, NotReviewed, SkillFinding};

/// The name and version of the record's format.
pub const SKILLS_SCHEMA: &str = "proofmark.skills/v1";

// The review of all the skills that one command found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SkillsReview {
    pub schema: String,
    /// `incomplete` too if a skill may lie where none could be looked for; a note then says where.
    pub status: Status,
    /// Stands for all the skills together. Of one skill, it is that skill's.
    pub digest: String,
    pub model: Option<String>,
    /// Worst first.
    pub skills: Vec<SkillReview>,
    pub notes: Vec<Note>,
    pub usage: Usage,
}

/// A skill with its plugin's findings; or a plugin or marketplace that no skill answers for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SkillReview {
    pub name: String,
    pub kind: Kind,
    /// Its folder, from the working folder.
    pub path: String,
    /// Of its files and its plugin's.
    pub digest: String,
    pub plugin_version: Option<String>,
    pub status: Status,
    /// Null if the review is incomplete and no finding fails it.
    pub verdict: Option<SkillVerdict>,
    /// Null when the verdict is.
    pub score: Option<u8>,
    pub concealed: bool,
    /// By dimension, and worst first within one.
    pub findings: Vec<NumberedFinding>,
    pub tokens: Tokens,
    /// Ten, in order. One that has findings reads as those, whatever stands here.
    pub dimensions: Vec<Examined>,
    /// Worth doing, but no defect.
    pub enhancements: Vec<String>,
    pub done_well: Option<String>,
    pub not_reviewed: Vec<NotReviewed>,
    /// For the approver; at most three.
    pub questions: Vec<String>,
    /// What a seat proposed and vetting removed.
    pub rejected: Vec<Rejected>,
    pub capabilities: Capabilities,
    pub since: Option<Since>,
}

// A finding as the review of a skill lists it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NumberedFinding {
    /// `F1`, `F2`, … within its skill.
    pub id: String,
    #[serde(flatten)]
    pub finding: SkillFinding,
    /// With `--since`: the submitted version had it, and this one no longer shows it.
    pub fixed: bool,
}

/// Bytes ÷ 4, rounded up.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize, JsonSchema)]
pub struct Tokens {
    pub description: usize,
    pub body: usize,
    /// The sum over `files`.
    pub support: usize,
    /// The sum over the findings.
    pub waste: usize,
    pub files: Vec<SupportFile>,
    /// The files that are not text, and so cost no tokens.
    pub binary: Vec<String>,
}

// A text file of a skill, other than its `SKILL.md`, and what it costs to load.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SupportFile {
    pub path: String,
    pub tokens: usize,
}

/// How far a dimension was looked at.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "status", content = "reason", rename_all = "kebab-case")]
pub enum Examined {
    Reviewed,
    NotApplicable(String),
    NotReviewed(String),
}

/// What a skill can do.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize, JsonSchema)]
pub struct Capabilities {
    /// That its commands, scripts, hooks and servers name.
    pub hosts: BTreeSet<String>,
    /// All that runs by itself, each with what it runs.
    pub hooks: BTreeSet<String>,
    /// That it grants itself without a prompt.
    pub tools: BTreeSet<String>,
    /// The scripts and programs that it ships, from its own folder.
    pub executables: BTreeSet<String>,
}

/// How this version stands to the one that `--since` names.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Since {
    /// Of the version that was submitted.
    pub digest: String,
    /// Null if that review or this one is incomplete, unless that one failed.
    pub verdict: Option<SkillVerdict>,
    /// Null when the verdict is.
    pub score: Option<u8>,
    /// Whether any file differs from that version's.
    pub edited: bool,
    /// The capabilities that it did not have.
    pub added: Capabilities,
}

impl SkillsReview {
    /// The line that opens an incomplete review in every format. Any other review has none.
    pub fn incomplete_headline(&self) -> Option<String> {
        if self.status != Status::Incomplete {
            return None;
        }
        let verdicts = self.skills.iter().filter_map(|skill| skill.verdict);
        Some(SkillConclusion::so_far(verdicts).label())
    }

    /// The skill, if there is just one and its review is all that there is to report.
    pub fn only_skill(&self) -> Option<&SkillReview> {
        match &self.skills[..] {
            [skill] if skill.status == self.status => Some(skill),
            _ => None,
        }
    }

    /// Whether `approved` has the digest of the whole, or that of every skill.
    pub fn has_digest_among(&self, approved: &[String]) -> bool {
        let is_approved = |skill: &SkillReview| approved.contains(&skill.digest);
        approved.contains(&self.digest)
            || (!self.skills.is_empty() && self.skills.iter().all(is_approved))
    }
}

impl SkillReview {
    /// What a report may say of the skill, which is never a pass if the review is incomplete.
    pub fn conclusion(&self) -> SkillConclusion {
        match (self.verdict, self.score) {
            (Some(verdict), Some(score)) if self.status != Status::Incomplete => {
                SkillConclusion::Scored(verdict, score)
            }
            _ => SkillConclusion::so_far(self.verdict),
        }
    }

    /// Marks the review incomplete, and takes back a verdict that would pass.
    pub fn mark_incomplete(&mut self) {
        self.status = Status::Incomplete;
        if !self.verdict.is_some_and(SkillVerdict::fails) {
            self.verdict = None;
            self.score = None;
        }
    }
}

impl From<SkillFinding> for NumberedFinding {
    /// The id stays empty until all the findings are in order.
    fn from(finding: SkillFinding) -> Self {
        Self {
            id: String::new(),
            finding,
            fixed: false,
        }
    }
}

impl Capabilities {
    /// The name of the list of hooks. A hook is a whole command, so reports give each its own line.
    pub const HOOKS: &str = "hooks";

    /// Each list of capabilities, with its name.
    pub fn lists(&self) -> [(&'static str, &BTreeSet<String>); 4] {
        [
            ("hosts", &self.hosts),
            (Self::HOOKS, &self.hooks),
            ("tools", &self.tools),
            ("executables", &self.executables),
        ]
    }

    /// Adds the capabilities of `other`.
    pub fn extend(&mut self, other: Self) {
        self.hosts.extend(other.hosts);
        self.hooks.extend(other.hooks);
        self.tools.extend(other.tools);
        self.executables.extend(other.executables);
    }

    /// The capabilities that `earlier` does not have.
    pub fn beyond(&self, earlier: &Self) -> Self {
        Self {
            hosts: &self.hosts - &earlier.hosts,
            hooks: &self.hooks - &earlier.hooks,
            tools: &self.tools - &earlier.tools,
            executables: &self.executables - &earlier.executables,
        }
    }
}
