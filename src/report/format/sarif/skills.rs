//! A skill review as SARIF. A finding that several skills share is one result.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};

use super::log::{
    Alert, LogBuilder, MAX_RESULTS, MAX_RULE_ID_LENGTH, RuleDescription, RunNotice, gap_level,
    level_of, security_score, span,
};
use super::wire::{AlertProperties, RunProperties, WrittenLevel};
use crate::code::change::Lines;
use crate::code::text::{digest, printable, shortened, some_of, visible};
use crate::record::{SkillsReview, Status};
use crate::report::contract::skill::wording::{self, non_blank_or};
use crate::report::format::summary::brief;
use crate::skills::SkillFinding;

/// The log, as JSON.
pub fn render(review: &SkillsReview) -> String {
    let findings = open_findings(review);
    let mut log = LogBuilder::default();
    // Findings with the same fingerprint are told apart by a number.
    let mut occurrences: HashMap<String, usize> = HashMap::new();
    for &finding in findings.iter().take(MAX_RESULTS) {
        let fingerprint = fingerprint(finding);
        let occurrence = occurrences.entry(fingerprint.clone()).or_default();
        *occurrence += 1;
        let alert = alert(finding, format!("{fingerprint:.16}:{occurrence}"));
        log.add(alert, || describe_rule(finding));
    }

    let paths: Vec<&str> = review
        .skills
        .iter()
        .map(|skill| skill.path.as_str())
        .collect();
    let properties = RunProperties {
        contract: "skill".into(),
        status: review.status,
        verdict: verdict(review),
        scope: printable(&some_of(&paths)),
    };
    log.finish(properties, findings.len(), notices(review))
}

/// Each finding once, the worst first. A fixed one is left out, which closes its alert.
fn open_findings(review: &SkillsReview) -> Vec<&SkillFinding> {
    let mut seen = HashSet::new();
    let mut findings = Vec::new();
    for numbered in review.skills.iter().flat_map(|skill| &skill.findings) {
        if numbered.fixed {
            continue;
        }
        if seen.insert(wording::identity(&numbered.finding)) {
            findings.push(&numbered.finding);
        }
    }
    findings.sort_by_key(|finding| (Reverse(finding.severity), &finding.path, finding.line));
    findings
}

fn verdict(review: &SkillsReview) -> String {
    match review.incomplete_headline() {
        Some(headline) => headline,
        None if review.status == Status::ChecksOnly => {
            wording::tally(review) + " (checks only: no model read them)"
        }
        None => wording::tally(review),
    }
}

fn alert(finding: &SkillFinding, fingerprint: String) -> Alert {
    let mut paragraphs = vec![brief(non_blank_or(&finding.issue, &wording::rule(finding)))];
    for quote in &finding.evidence {
        paragraphs.push(format!("Evidence: {}", brief(&visible(quote))));
    }
    paragraphs.push(format!("Fix: {}", brief(&finding.fix)));

    let severity = finding.severity.severity();
    let mut properties = AlertProperties {
        tags: vec!["skill".into()],
        security_severity: None,
    };
    if finding.hazard.is_some() {
        properties.tags.push("security".into());
        properties.security_severity = Some(security_score(severity));
    }
    let line = finding.line.unwrap_or(1).max(1);
    Alert {
        rule_id: rule_id(finding),
        level: level_of(severity),
        message: paragraphs.join("\n\n"),
        span: span(&finding.path, Lines::one(line), 0),
        related: Vec::new(),
        fingerprint,
        properties,
    }
}

/// A digest with no line number in it, nor any other figure, so that an alert outlives nearby edits.
fn fingerprint(finding: &SkillFinding) -> String {
    let subject = if finding.evidence.is_empty() {
        finding
            .issue
            .replace(|character: char| character.is_ascii_digit(), "")
    } else {
        finding.evidence.join("\n")
    };
    digest([&rule_id(finding), &finding.path, &subject])
}

/// The id of the rule that a finding is filed under. A seat words its rules as it likes, so its
/// findings are filed by dimension alone.
fn rule_id(finding: &SkillFinding) -> String {
    let name = match finding.seat {
        Some(_) => "review".into(),
        None => finding.rule.to_lowercase(),
    };
    let words: Vec<&str> = name
        .split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let id = format!("skill/D{}/{}", finding.dimension, words.join("-"));
    shortened(&id, MAX_RULE_ID_LENGTH)
}

fn describe_rule(finding: &SkillFinding) -> RuleDescription {
    let summary = match finding.seat {
        Some(_) => format!("A model's finding in a skill, under D{}", finding.dimension),
        None => format!("Skill: {}", brief(&wording::rule(finding))),
    };
    RuleDescription {
        summary,
        advice: "Each result gives its own evidence and fix.",
        manual: None,
    }
}

/// What was not reviewed, and the notes. Each comes once, and the errors come first.
fn notices(review: &SkillsReview) -> Vec<RunNotice> {
    let mut notices = BTreeSet::new();
    for skill in &review.skills {
        for item in wording::not_reviewed(skill) {
            let subject = match &item.path {
                Some(path) => format!("{path}: "),
                None if item.incomplete => format!("{}: ", skill.path),
                None => String::new(),
            };
            let text = format!("Not reviewed: {subject}{}", item.reason);
            notices.insert((gap_level(item.incomplete), text));
        }
    }
    if review.status == Status::Incomplete {
        let text = format!("{}. This is not a pass.", wording::tally(review));
        notices.insert((WrittenLevel::Error, text));
    }
    for note in &review.notes {
        notices.insert((WrittenLevel::Warning, note.text.clone()));
    }
    notices.into_iter().collect()
}
