//! Rows written out to be pasted into a rules file.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::row::Kind;
use super::score::Priority;
use crate::code::finding::{Finding, Severity, Source};

/// A row that a seat would add.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Proposal {
    /// The severity of a Flag row; `None` for a Leave-alone row.
    pub flag: Option<Priority>,
    pub rule: String,
    /// The evidence for it.
    pub why: String,
}

impl Proposal {
    /// Reads an item of a reply's `rule_rows`. One that shows no evidence is none.
    pub fn from_reply(row: &Value) -> Option<Self> {
        let text = |key: &str| {
            row[key]
                .as_str()
                .filter(|it| it.contains(char::is_alphanumeric))
        };
        let priority = text("severity").and_then(|word| {
            Priority::parse(word.trim()).or(Severity::parse(word).map(Priority::from))
        });
        let flag =
            (Kind::parse(text("kind")?)? == Kind::Flag).then(|| priority.unwrap_or(Priority::P1));
        Some(Self {
            flag,
            rule: text("rule")?.to_owned(),
            why: text("why")?.to_owned(),
        })
    }
}

/// A table, with its header.
pub fn pasteable(proposals: &[Proposal]) -> String {
    let rows = proposals.iter().map(|Proposal { flag, rule, why }| {
        let kind = if flag.is_some() {
            "Flag"
        } else {
            "Leave-alone"
        };
        [
            kind.into(),
            flag.map_or("", Priority::name).into(),
            statement(rule),
            cell(why),
        ]
    });
    table(["Kind", "Severity", "Rule", "Why"], rows)
}

/// A table, with its header, for the root's rules file. Its row silences the finding's check on
/// that path or, for a seat's finding, tells the seats to let it be.
pub fn leave_alone_row(finding: &Finding, reason: &str) -> String {
    let check = match &finding.source {
        Source::Check(id) => format!("`{id}`"),
        source @ (Source::Rule(_) | Source::Import(_)) => {
            let id = source.to_string();
            let is_plain = id
                .chars()
                .all(|it| it.is_alphanumeric() || " :/._-@".contains(it));
            if is_plain {
                format!("`{id}`")
            } else {
                String::new()
            }
        }
        _ => String::new(),
    };
    let paths = format!("`/{}`", glob_for(&finding.location.path));
    let row = [
        "Leave-alone".into(),
        statement(&finding.title),
        cell(reason),
        paths,
        check,
    ];
    table(["Kind", "Rule", "Why", "Paths", "Check"], [row])
}

fn table<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows = rows
        .into_iter()
        .map(|row| format!("| {} |\n", row.join(" | ")));
    format!(
        "| {} |\n|{}\n{}",
        header.join(" | "),
        "---|".repeat(N),
        rows.collect::<String>()
    )
}

fn cell(text: &str) -> String {
    let words = text.split(|it: char| it.is_whitespace() || it.is_control());
    words
        .filter(|it| !it.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
        .replace('|', "\\|")
}

/// The `Rule` cell, which must say something.
fn statement(text: &str) -> String {
    match cell(text) {
        text if text.contains(char::is_alphanumeric) && !text.eq_ignore_ascii_case("n/a") => text,
        text => format!("Untitled {text}").trim_end().to_owned(),
    }
}

/// What a code span in a cell cannot hold is matched by `?`, byte for byte.
fn glob_for(path: &str) -> String {
    let piece = |(at, letter): (usize, char)| match letter {
        '/' | '.' | '_' | '-' => letter.to_string(),
        ' ' if at + 1 < path.len() => letter.to_string(),
        _ if letter.is_alphanumeric() => letter.to_string(),
        _ if letter.is_ascii_punctuation() && !"`|\\".contains(letter) => format!("\\{letter}"),
        _ => "?".repeat(letter.len_utf8()),
    };
    path.char_indices().map(piece).collect()
}
