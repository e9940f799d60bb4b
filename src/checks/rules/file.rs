//! One rules file, and what it holds.

use std::collections::HashMap;

use super::markdown::line_forms;
use super::mistake::RulesMistake;
use super::reader::RulesReader;
use super::row::Rule;
use super::score::ScoreTable;
use super::stray;
use crate::code::error::{Error, Result};
use crate::code::text::{Text, file_name};

/// The name of a rules file, in any folder.
pub const FILE_NAME: &str = "CODE_REVIEW_RULES.md";

/// Whether a path names a rules file, in any letter case.
pub fn is_rules_file(path: &str) -> bool {
    file_name(path).eq_ignore_ascii_case(FILE_NAME)
}

/// The rules and the guidance of one `CODE_REVIEW_RULES.md`.
#[derive(Debug, Default)]
pub struct RulesFile {
    pub path: String,
    pub rules: Vec<Rule>,
    /// The text that says what P0 to P2 mean here. It is empty for any file but the root's.
    pub severities: String,
    /// The file's own score table. Only the root's file can have one.
    pub score_table: Option<ScoreTable>,
    /// All the other text of the file.
    pub guidance: String,
}

impl RulesFile {
    /// Reads a rules file. `is_check` tells whether an id is that of a built-in check.
    pub fn parse(path: &str, text: &Text, is_check: &dyn Fn(&str) -> bool) -> Result<Self> {
        if let Err(why) = text.clone().legible() {
            return Err(Error::usage(format!("{path}: {why}"), "save it as UTF-8"));
        }
        let lines: Vec<&str> = text
            .lines()
            .flat_map(|(_, line)| line.split('\r'))
            .collect();
        let forms = line_forms(&lines);
        let mut content = RulesReader::new(path, &lines, &forms, is_check).read()?;

        // What remains to be refused can only be told once the whole file has been read.
        if let Some((index, mistake)) = stray::find(&lines, &forms, !content.rules.is_empty()) {
            return Err(mistake.at(path, index + 1));
        }
        if let Some(counts) = content.score_table.as_ref().and_then(ScoreTable::gap) {
            let mistake = RulesMistake::new(
                format!("no row of the score table matches {counts}"),
                "end the table with an `Otherwise` row",
            );
            return Err(mistake.at(path, content.last_score_line));
        }

        number_repeated_ids(&mut content.rules);
        Ok(Self {
            path: path.to_owned(),
            rules: content.rules,
            severities: content.severities,
            score_table: content.score_table,
            guidance: content.guidance,
        })
    }

    /// The file's folder, with its closing `/`. It is empty for the root.
    pub fn folder(&self) -> &str {
        &self.path[..self.path.len() - file_name(&self.path).len()]
    }
}

/// Makes the ids unique: the second `printing` becomes `printing.2`.
fn number_repeated_ids(rules: &mut [Rule]) {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for rule in rules {
        let count = counts.entry(rule.id.clone()).or_default();
        *count += 1;
        if *count > 1 {
            rule.id = format!("{}.{count}", rule.id);
        }
    }
}
