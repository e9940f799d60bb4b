//! A skill review as SARIF. A finding that several skills share is one result.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};

use super::wire::{
    Configuration, Fingerprints, Help, Item, Level, Location, Message, Properties, Rule,
    RunProperties,
};
use super::{RESULTS, invocation, log, rule, span};
use crate::code::change::Lines;
use crate::code::text::{digest, markdown, printable, shortened, some_of, visible};
use crate::record::{SkillsReview, Status};
use crate::report::skill_summary;
use crate::report::summary::brief;
use crate::skills::SkillFinding;

pub fn render(review: &SkillsReview) -> String {
    let mut seen = HashSet::new();
    // A fixed finding is left out, which closes its alert.
    let open = review
        .skills
        .iter()
        .flat_map(|skill| &skill.findings)
        .filter(|it| !it.fixed);
    let mut findings: Vec<&SkillFinding> = open
        .filter(|it| seen.insert(skill_summary::identity(it)))
        .map(|it| &it.finding)
        .collect();
    findings.sort_by_key(|it| (Reverse(it.severity), &it.path, it.line));

    let (mut rules, mut indexes, mut results) = (Vec::new(), HashMap::new(), Vec::new());
    let mut twins: HashMap<String, usize> = HashMap::new();
    for finding in findings.iter().take(RESULTS) {
        let rule_index = *indexes.entry(rule_id(finding)).or_insert_with(|| {
            rules.push(describe(finding));
            rules.len() - 1
        });
        let fingerprint = fingerprint(finding);
        let nth = twins
            .entry(fingerprint.clone())
            .and_modify(|it| *it += 1)
            .or_insert(1);
        results.push(result(
            finding,
            rule_index,
            format!("{fingerprint:.16}:{nth}"),
        ));
    }
    let status = review.status;
    let verdict = match review.incomplete_headline() {
        Some(headline) => headline,
        None if status == Status::ChecksOnly => {
            skill_summary::tally(review) + " (checks only: no model read them)"
        }
        None => skill_summary::tally(review),
    };
    let paths: Vec<&str> = review
        .skills
        .iter()
        .map(|skill| skill.path.as_str())
        .collect();
    let scope = printable(&some_of(&paths));
    let run = RunProperties {
        contract: "skill".into(),
        status,
        verdict,
        scope,
    };
    log(
        rules,
        results,
        invocation(&run, findings.len(), unread(review)),
        run,
    )
}

/// Holds no line number, nor the issue's other figures, so an alert outlives edits around it.
fn fingerprint(finding: &SkillFinding) -> String {
    let subject = match finding.evidence.is_empty() {
        true => finding.issue.replace(|it: char| it.is_ascii_digit(), ""),
        false => finding.evidence.join("\n"),
    };
    digest([&rule_id(finding), &finding.path, &subject])
}

/// A seat words its rules as it likes, so its findings are filed by dimension alone.
fn rule_id(finding: &SkillFinding) -> String {
    let name = if finding.seat.is_some() {
        "review".into()
    } else {
        finding.rule.to_lowercase()
    };
    let words = name
        .split(|it: char| !it.is_alphanumeric())
        .filter(|word| !word.is_empty());
    let id = format!(
        "skill/D{}/{}",
        finding.dimension,
        words.collect::<Vec<_>>().join("-")
    );
    shortened(&id, rule::ID_WIDTH)
}

fn describe(worst: &SkillFinding) -> Rule {
    let summary = match worst.seat {
        Some(_) => format!("A model's finding in a skill, under D{}", worst.dimension),
        None => format!("Skill: {}", brief(&skill_summary::rule(worst))),
    };
    let advice = format!("{summary}. Each result gives its own evidence and fix.");
    Rule {
        id: rule_id(worst),
        short_description: Message::plain(&summary),
        full_description: Message::plain(&advice),
        help: Help {
            markdown: markdown(&advice),
            text: Message::plain(&advice).text,
        },
        default_configuration: Configuration {
            level: rule::level(worst.severity.severity()),
        },
        properties: properties(worst),
    }
}

fn result(finding: &SkillFinding, rule_index: usize, fingerprint: String) -> Item {
    let quotes = finding
        .evidence
        .iter()
        .map(|it| format!("Evidence: {}", brief(&visible(it))));
    let paragraphs = [brief(skill_summary::filled(
        &finding.issue,
        &skill_summary::rule(finding),
    ))]
    .into_iter()
    .chain(quotes)
    .chain([format!("Fix: {}", brief(&finding.fix))]);
    let line = Lines::one(finding.line.unwrap_or(1).max(1));
    Item {
        rule_id: rule_id(finding),
        rule_index,
        level: rule::level(finding.severity.severity()),
        message: Message::plain(&paragraphs.collect::<Vec<_>>().join("\n\n")),
        locations: [Location {
            physical_location: span(&finding.path, line, 0),
        }],
        related_locations: Vec::new(),
        partial_fingerprints: Fingerprints {
            primary_location_line_hash: fingerprint,
        },
        properties: properties(finding),
    }
}

fn properties(finding: &SkillFinding) -> Properties {
    let tags = ["skill"]
        .into_iter()
        .chain(finding.hazard.map(|_| "security"));
    Properties {
        tags: tags.map(String::from).collect(),
        security_severity: finding
            .hazard
            .map(|_| rule::score(finding.severity.severity())),
    }
}

/// With the notes. Each once, and those that make the review incomplete first.
fn unread(review: &SkillsReview) -> impl Iterator<Item = (Level, String)> {
    let mut notices = BTreeSet::new();
    for skill in &review.skills {
        for item in skill_summary::unread(skill) {
            let path = item
                .path
                .or_else(|| item.incomplete.then(|| skill.path.clone()));
            let path = path.map(|path| format!("{path}: ")).unwrap_or_default();
            notices.insert((
                !item.incomplete,
                format!("Not reviewed: {path}{}", item.reason),
            ));
        }
    }
    if review.status == Status::Incomplete {
        notices.insert((
            false,
            format!("{}. This is not a pass.", skill_summary::tally(review)),
        ));
    }
    notices.extend(review.notes.iter().map(|note| (true, note.text.clone())));
    let level = |is_minor| {
        if is_minor {
            Level::Warning
        } else {
            Level::Error
        }
    };
    notices
        .into_iter()
        .map(move |(is_minor, text)| (level(is_minor), text))
}
