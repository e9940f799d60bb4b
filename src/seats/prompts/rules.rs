//! What seats are told of the repository's rules, and of the `rules` contract.

use std::collections::BTreeMap;

use crate::checks::{Priority, Rule, RuleEffect, Rules};
use crate::code::mask::Masker;
use crate::code::text::shortened;
use crate::record::Contract;
use crate::seats::context::fenced;

const PLAYBOOK: &str = include_str!("rules.md");
/// Of one file's prose. Rows are never left out.
const MAX_PROSE: usize = 16_000;

/// The rules as one review's seats get them.
#[derive(Clone, Copy)]
pub struct RulesBriefing<'a> {
    pub rules: &'a Rules,
    pub contract: Contract,
    pub masker: &'a Masker,
}

impl RulesBriefing<'_> {
    /// For a reviewer of these files.
    pub fn for_reviewer(&self, paths: &[&str]) -> String {
        let heading = "The repository's rules, which beat your own taste. Report what breaks a Flag \
                       row, with the row's id as the finding's \"rule\". Do not report what a \
                       Leave-alone row covers.";
        let mut text = self.section(heading, "rules", &self.rows(paths, |_| true));
        for file in self.rules.files() {
            if paths.iter().any(|path| path.starts_with(file.folder())) {
                let heading = match file.folder() {
                    "" => "More from the repository's rules:",
                    _ => "More from the rules of one folder, for the files below it:",
                };
                let has_prose = file
                    .guidance
                    .lines()
                    .any(|it| !it.is_empty() && !it.starts_with('#'));
                if has_prose {
                    let prose = self
                        .masker
                        .mask(&format!("{}\n{}", file.path, file.guidance))
                        .into_owned();
                    text += &self.section(heading, "guidance", &shortened(&prose, MAX_PROSE));
                }
                let heading = "The repository's own severities, where P0 is \"critical\", P1 \
                               \"high\" and P2 \"low\":";
                text += &self.section(heading, "severities", &file.severities);
            }
        }
        if self.contract == Contract::Rules {
            text.extend(["\n", PLAYBOOK]);
        }
        text
    }

    /// For a refuter of candidates in these files.
    pub fn for_refuter(&self, paths: &[&str]) -> String {
        let heading = "The repository accepts what these rows cover. A candidate that one of them \
                       covers is refuted: name the row, and quote the code that it covers.";
        let leaves = |rule: &Rule| matches!(rule.effect, RuleEffect::LeaveAlone { .. });
        let flags = "A candidate that breaks one of these rows holds, however harmless it looks.";
        let mut text = self.section(heading, "rules", &self.rows(paths, leaves))
            + &self.section(flags, "rules", &self.rows(paths, |rule| !leaves(rule)));
        if self.contract == Contract::Rules {
            text += "\nWhole files are under review: that a defect is old does not refute it.\n";
        }
        text
    }

    /// One line for each wanted row, with its files unless it governs them all.
    fn rows(&self, paths: &[&str], is_wanted: impl Fn(&Rule) -> bool) -> String {
        let mut paths = paths.to_vec();
        paths.dedup();
        let mut governed: BTreeMap<(usize, &str), (&Rule, Vec<&str>)> = BTreeMap::new();
        for &path in &paths {
            for rule in self
                .rules
                .governing(path)
                .into_iter()
                .filter(|rule| is_wanted(rule))
            {
                let order = (rule.place.len(), rule.place.as_str());
                governed
                    .entry(order)
                    .or_insert((rule, Vec::new()))
                    .1
                    .push(path);
            }
        }
        let line = |(rule, own): (&Rule, Vec<&str>)| {
            let kind = match rule.effect {
                RuleEffect::Flag { severity, .. } => {
                    format!("Flag {}", Priority::from(severity).name())
                }
                RuleEffect::LeaveAlone { .. } => "Leave-alone".to_owned(),
            };
            let why = if rule.why.is_empty() {
                String::new()
            } else {
                format!(" Why: {}", rule.why)
            };
            let only = match own.len() < paths.len() {
                true => format!(" Only for: {}", own.join(", ")),
                false => String::new(),
            };
            format!("[{}] {kind}: {}{why}{only}\n", rule.id, rule.text)
        };
        governed.into_values().map(line).collect()
    }

    fn section(&self, heading: &str, kind: &str, body: &str) -> String {
        match body.trim() {
            "" => String::new(),
            body => format!("\n{heading}\n{}", fenced(kind, &self.masker.mask(body))),
        }
    }
}
