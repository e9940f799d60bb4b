//! What seats are told of the repository's rules, and of the `rules` contract.

use std::collections::BTreeMap;

use crate::checks::{Priority, Rule, RuleEffect, Rules};
use crate::code::mask::Masker;
use crate::code::text::shortened;
use crate::record::Contract;
use crate::seats::context::fenced;

/// What the `rules` contract adds to a reviewer's task.
const RULES_CONTRACT: &str = include_str!("rules.md");
/// The most of one rules file's prose that is shown. Its rows are never left out.
const MAX_PROSE_CHARS: usize = 16_000;

const ROWS_FOR_REVIEWER: &str = "The repository's rules, which beat your own taste. Report what \
    breaks a Flag row, with the row's id as the finding's \"rule\". Do not report what a \
    Leave-alone row covers.";
const ROOT_PROSE: &str = "More from the repository's rules:";
const FOLDER_PROSE: &str = "More from the rules of one folder, for the files below it:";
const SEVERITIES: &str =
    "The repository's own severities, where P0 is \"critical\", P1 \"high\" and P2 \"low\":";
const LEAVE_ALONE_ROWS_FOR_REFUTER: &str = "The repository accepts what these rows cover. A \
    candidate that one of them covers is refuted: name the row, and quote the code that it covers.";
const FLAG_ROWS_FOR_REFUTER: &str =
    "A candidate that breaks one of these rows holds, however harmless it looks.";
const AGE_REFUTES_NOTHING: &str =
    "\nWhole files are under review: that a defect is old does not refute it.\n";

/// The rules as one review's seats get them.
#[derive(Clone, Copy)]
pub struct RulesBriefing<'a> {
    pub rules: &'a Rules,
    pub contract: Contract,
    pub masker: &'a Masker,
}

impl RulesBriefing<'_> {
    /// What a reviewer of these files is told of the rules.
    pub fn for_reviewer(&self, paths: &[&str]) -> String {
        let mut text = self.section(ROWS_FOR_REVIEWER, "rules", &self.rows(paths, |_| true));
        for file in self.rules.files() {
            if !paths.iter().any(|path| path.starts_with(file.folder())) {
                continue;
            }
            if has_prose(&file.guidance) {
                let heading = match file.folder() {
                    "" => ROOT_PROSE,
                    _ => FOLDER_PROSE,
                };
                let prose = format!("{}\n{}", file.path, file.guidance);
                let prose = shortened(&self.masker.mask(&prose), MAX_PROSE_CHARS);
                text += &self.section(heading, "guidance", &prose);
            }
            text += &self.section(SEVERITIES, "severities", &file.severities);
        }
        if self.contract == Contract::Rules {
            text += "\n";
            text += RULES_CONTRACT;
        }
        text
    }

    /// What a refuter of candidates in these files is told of the rules.
    pub fn for_refuter(&self, paths: &[&str]) -> String {
        let is_leave_alone = |rule: &Rule| matches!(rule.effect, RuleEffect::LeaveAlone { .. });
        let leave_alone_rows = self.rows(paths, is_leave_alone);
        let flag_rows = self.rows(paths, |rule| !is_leave_alone(rule));
        let mut text = self.section(LEAVE_ALONE_ROWS_FOR_REFUTER, "rules", &leave_alone_rows);
        text += &self.section(FLAG_ROWS_FOR_REFUTER, "rules", &flag_rows);
        if self.contract == Contract::Rules {
            text += AGE_REFUTES_NOTHING;
        }
        text
    }

    /// A line for each wanted rule that governs any of the paths.
    fn rows(&self, paths: &[&str], is_wanted: impl Fn(&Rule) -> bool) -> String {
        let mut paths = paths.to_vec();
        paths.dedup();
        // A place is `path:line`. With shorter ones first, a file's rules are in the order of its lines.
        let mut by_place: BTreeMap<(usize, &str), (&Rule, Vec<&str>)> = BTreeMap::new();
        for &path in &paths {
            for rule in self.rules.governing(path) {
                if is_wanted(rule) {
                    let place = (rule.place.len(), rule.place.as_str());
                    let (_, governed) = by_place.entry(place).or_insert((rule, Vec::new()));
                    governed.push(path);
                }
            }
        }

        let mut text = String::new();
        for (rule, governed) in by_place.into_values() {
            text += &describe(rule);
            if governed.len() < paths.len() {
                text += &format!(" Only for: {}", governed.join(", "));
            }
            text += "\n";
        }
        text
    }

    /// A heading and a masked body, fenced as data; nothing if the body is blank.
    fn section(&self, heading: &str, kind: &str, body: &str) -> String {
        match body.trim() {
            "" => String::new(),
            body => format!("\n{heading}\n{}", fenced(kind, &self.masker.mask(body))),
        }
    }
}

/// Whether Markdown has anything but headings.
fn has_prose(markdown: &str) -> bool {
    let mut lines = markdown.lines();
    lines.any(|line| !line.is_empty() && !line.starts_with('#'))
}

/// A rule's id, kind, text and reason, on one line.
fn describe(rule: &Rule) -> String {
    let kind = match rule.effect {
        RuleEffect::Flag { severity, .. } => format!("Flag {}", Priority::from(severity).name()),
        RuleEffect::LeaveAlone { .. } => "Leave-alone".to_owned(),
    };
    let mut text = format!("[{}] {kind}: {}", rule.id, rule.text);
    if !rule.why.is_empty() {
        text += &format!(" Why: {}", rule.why);
    }
    text
}
