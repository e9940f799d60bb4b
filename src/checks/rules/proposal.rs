//! Rows written out to be pasted into a rules file.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::row::RuleKind;
use super::score::Priority;
use crate::code::finding::{Finding, Severity, Source};

/// A row that a seat would add.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Proposal")]
pub struct RuleProposal {
    /// The severity of a Flag row; `None` for a Leave-alone row.
    pub flag: Option<Priority>,
    pub rule: String,
    /// The evidence for it.
    pub why: String,
}

impl RuleProposal {
    /// Reads an item of a reply's `rule_rows`. Returns `None` unless it has a kind, a rule and evidence.
    pub fn from_reply(row: &Value) -> Option<Self> {
        let text = |key: &str| {
            let value = row[key].as_str();
            value.filter(|text| text.contains(char::is_alphanumeric))
        };
        let flag = match RuleKind::parse(text("kind")?)? {
            RuleKind::Flag => Some(text("severity").and_then(priority).unwrap_or(Priority::P1)),
            RuleKind::LeaveAlone => None,
        };
        Some(Self {
            flag,
            rule: text("rule")?.to_owned(),
            why: text("why")?.to_owned(),
        })
    }
}

/// Reads a priority, which a reply may also give as a severity such as `high`.
fn priority(word: &str) -> Option<Priority> {
    Priority::parse(word.trim()).or(Severity::parse(word).map(Priority::from))
}

/// Writes the proposals as a table, with its header.
pub fn pasteable(proposals: &[RuleProposal]) -> String {
    let mut table = header(&["Kind", "Severity", "Rule", "Why"]);
    for proposal in proposals {
        let (kind, severity) = match proposal.flag {
            Some(priority) => ("Flag", priority.name()),
            None => ("Leave-alone", ""),
        };
        let rule = rule_cell(&proposal.rule);
        table += &row(&[kind, severity, &rule, &cell(&proposal.why)]);
    }
    table
}

/// Writes a table of one row, with its header, for the root's rules file. The row silences the
/// finding's check on that path or, for a seat's finding, tells the seats to leave it alone.
pub fn leave_alone_row(finding: &Finding, reason: &str) -> String {
    let cells: [&str; 5] = [
        "Leave-alone",
        &rule_cell(&finding.title),
        &cell(reason),
        &format!("`/{}`", glob_for(&finding.location.path)),
        &check_cell(&finding.source),
    ];
    header(&["Kind", "Rule", "Why", "Paths", "Check"]) + &row(&cells)
}

fn header(names: &[&str]) -> String {
    format!("{}|{}\n", row(names), "---|".repeat(names.len()))
}

fn row(cells: &[&str]) -> String {
    format!("| {} |\n", cells.join(" | "))
}

/// Makes any text fit in one cell.
fn cell(text: &str) -> String {
    let words: Vec<&str> = text
        .split(|character: char| character.is_whitespace() || character.is_control())
        .filter(|word| !word.is_empty())
        .collect();
    words.join(" ").replace('|', "\\|")
}

/// Writes the `Rule` cell, which must not read as blank.
fn rule_cell(text: &str) -> String {
    let text = cell(text);
    if text.contains(char::is_alphanumeric) && !text.eq_ignore_ascii_case("n/a") {
        return text;
    }
    format!("Untitled {text}").trim_end().to_owned()
}

/// Writes the `Check` cell. It is empty for a seat, and for an id that a cell could not hold.
fn check_cell(source: &Source) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || " :/._-@".contains(character);
    match source {
        Source::Check(id) => format!("`{id}`"),
        Source::Rule(_) | Source::Import(_) if source.to_string().chars().all(is_plain) => {
            format!("`{source}`")
        }
        _ => String::new(),
    }
}

/// Writes a glob for one path. What a code span in a cell cannot hold is matched by a `?` for each byte.
fn glob_for(path: &str) -> String {
    let mut glob = String::new();
    for (offset, character) in path.char_indices() {
        let is_inner_space = character == ' ' && offset + 1 < path.len();
        if character.is_alphanumeric() || "/._-".contains(character) || is_inner_space {
            glob.push(character);
        } else if character.is_ascii_punctuation() && !"`|\\".contains(character) {
            glob.push('\\');
            glob.push(character);
        } else {
            glob.push_str(&"?".repeat(character.len_utf8()));
        }
    }
    glob
}
