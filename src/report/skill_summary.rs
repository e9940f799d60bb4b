//! What more than one format says of a skill. All of it is plain text, still to be escaped.

use std::collections::BTreeMap;

use super::contract::skill::{self, APPLIED, CONCEALED, NO_FIXES, NOT_APPLIED};
use super::sentences;
use crate::code::text::{counted, digest, some_of};
use crate::record::{
    Examined, NumberedFinding, SkillConclusion, SkillReview, SkillVerdict, SkillsReview, Status,
    Tokens,
};
use crate::skills::{DIMENSIONS, Dimension, Grade, Hazard, NotReviewed, SkillFinding};

pub const NO_SKILL: &str = "no skill was found";

/// `4 skills: 1 incomplete, 1 BLOCKED, 2 READY`.
pub fn tally(review: &SkillsReview) -> String {
    if review.skills.is_empty() {
        return NO_SKILL.into();
    }
    let word = |skill: &SkillReview| match skill.standing() {
        SkillConclusion::Scored(verdict, _) => verdict.word(),
        SkillConclusion::Incomplete(_) => "incomplete",
    };
    let verdicts = SkillVerdict::ALL.into_iter().rev().map(SkillVerdict::word);
    let mut counts = Vec::new();
    for wanted in ["incomplete"].into_iter().chain(verdicts) {
        let count = review
            .skills
            .iter()
            .filter(|skill| word(skill) == wanted)
            .count();
        if count > 0 {
            counts.push(format!("{count} {wanted}"));
        }
    }
    format!(
        "{}: {}",
        counted(review.skills.len(), "skill"),
        counts.join(", ")
    )
}

/// `BLOCKED 3/10`, or `incomplete · BLOCKED so far`.
pub fn standing(standing: SkillConclusion) -> String {
    match standing.score() {
        Some(score) => format!("{} {score}/10", standing.label()),
        None => standing.label(),
    }
}

/// `1 blocker, 2 minor`, or `none`.
pub fn counts(skill: &SkillReview) -> String {
    let count = |grade: Grade| match ids(skill, |it| it.severity == grade).len() {
        0 => None,
        count => Some(format!("{count} {}", grade.name())),
    };
    joined_or(
        &Vec::from_iter(Grade::ALL.into_iter().filter_map(count)),
        "none",
    )
}

/// Why it has its verdict, in one sentence that holds no outside text.
pub fn reason(skill: &SkillReview) -> String {
    if skill.standing().verdict().is_none() {
        return "part of the review did not happen, so it is not a pass".into();
    }
    let worst = skill.findings.iter().map(|it| it.finding.severity).max();
    let ids = ids(skill, |it| Some(it.severity) == worst);
    let found = |noun, effect| format!("{} ({}) {effect}", counted(ids.len(), noun), some_of(&ids));
    let reason = match worst {
        _ if skill.concealed => CONCEALED.into(),
        Some(Grade::Blocker) => found("blocker", "must be resolved before anyone uses it"),
        Some(Grade::Major) => found("major finding", "must be fixed before approval"),
        Some(Grade::Minor) => found("minor finding", "can be fixed after approval"),
        Some(Grade::Polish) => found("polish finding", "and nothing worse"),
        None if skill.status == Status::Complete => "no defect was found".into(),
        None => "no defect was found in what was examined".into(),
    };
    match skill.status {
        Status::Incomplete => reason + "; the review is incomplete, so it is not a pass",
        _ => reason,
    }
}

/// What must stand right under the verdict.
pub fn status_line(status: Status) -> Option<&'static str> {
    match status {
        Status::Complete | Status::Empty => None,
        Status::ChecksOnly => {
            Some("checks-only: no model was named, so only the built-in checks ran")
        }
        Status::Incomplete => Some(
            "incomplete: part of this review did not happen, so it is not a pass; see what was not reviewed",
        ),
    }
}

pub fn safety(skill: &SkillReview) -> String {
    let caveat = if skill.status == Status::Incomplete {
        " in what was read"
    } else {
        ""
    };
    let result = |hazard, none| {
        joined_or(
            &ids(skill, |it| it.hazard == Some(hazard)),
            &format!("{none}{caveat}"),
        )
    };
    format!(
        "hidden instructions: {} · unguarded destructive ops: {}",
        result(Hazard::Concealment, "none found"),
        result(Hazard::Destructive, "none")
    )
}

pub fn tokens(
    Tokens {
        description,
        body,
        support,
        waste,
        ..
    }: &Tokens,
) -> String {
    format!(
        "description ~{description} · body ~{body} · support files ~{support} · flagged waste ~{waste}"
    )
}

/// Each dimension's number, name and status.
pub fn coverage(skill: &SkillReview) -> impl Iterator<Item = (Dimension, &'static str, String)> {
    (1..).zip(DIMENSIONS).map(|(number, name)| {
        let why =
            |word: &str, reason: &str| format!("{word} — {}", filled(reason, "no reason given"));
        let status = match skill.dimensions.get(usize::from(number) - 1) {
            Some(Examined::Reviewed) if skill.status == Status::Incomplete => {
                why("not reviewed", "only in part, with no finding so far")
            }
            Some(Examined::Reviewed) => "clean".into(),
            Some(Examined::NotApplicable(reason)) => why("n/a", reason),
            Some(Examined::NotReviewed(reason)) => why("not reviewed", reason),
            None => why("not reviewed", ""),
        };
        (
            number,
            name,
            joined_or(&ids(skill, |it| it.dimension == number), &status),
        )
    })
}

/// What the record lists or, if it lists nothing, the dimensions that nothing examined.
pub fn unread(skill: &SkillReview) -> Vec<NotReviewed> {
    if !skill.not_reviewed.is_empty() {
        return skill.not_reviewed.clone();
    }
    let mut by_reason: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for (number, examined) in (1..).zip(&skill.dimensions) {
        if let Examined::NotReviewed(reason) = examined {
            by_reason
                .entry(reason)
                .or_default()
                .push(format!("D{number}"));
        }
    }
    let item = |(reason, numbers): (&str, Vec<String>)| {
        let reason = format!("{}: {reason}", numbers.join(", "));
        NotReviewed {
            path: None,
            reason,
            incomplete: false,
        }
    };
    by_reason.into_iter().map(item).collect()
}

pub fn call(skill: &SkillReview) -> String {
    let blockers = ids(skill, |it| it.severity == Grade::Blocker);
    skill::call(
        skill.standing().verdict(),
        blockers.first().unwrap_or(&"F1"),
    )
}

pub fn fix_status(skill: &SkillReview) -> &'static str {
    match &skill.since {
        _ if skill.standing().verdict() == Some(SkillVerdict::Ready) => NO_FIXES,
        Some(since) if since.edited => APPLIED,
        _ => NOT_APPLIED,
    }
}

/// How this version stands to the one that was submitted.
pub fn since(skill: &SkillReview) -> Option<String> {
    let since = skill.since.as_ref()?;
    let fixed = skill
        .findings
        .iter()
        .filter(|it| it.fixed)
        .map(|it| it.id.as_str());
    let change = match since.edited {
        true => format!(
            "edited, with {} fixed",
            joined_or(&Vec::from_iter(fixed), "no finding")
        ),
        false => "unchanged".into(),
    };
    Some(match (since.verdict.zip(since.score), skill.status) {
        (None, Status::Incomplete) => change,
        (None, _) => format!("its earlier review was incomplete; {change}"),
        (Some((verdict, _)), Status::Incomplete) => {
            format!("submitted as {}; {change}", verdict.word())
        }
        (Some((verdict, score)), _) => {
            format!(
                "submitted as {}; {change}",
                standing(SkillConclusion::Scored(verdict, score))
            )
        }
    })
}

pub fn model_line(review: &SkillsReview) -> Option<String> {
    Some(format!(
        "{}, {}",
        review.model.as_ref()?,
        sentences::spent(review.usage)
    ))
}

/// `D4 hidden instruction`, or `general` outside the ten dimensions.
pub fn rule(finding: &SkillFinding) -> String {
    match usize::from(finding.dimension)
        .checked_sub(1)
        .and_then(|at| DIMENSIONS.get(at))
    {
        Some(name) => format!("D{} {}", finding.dimension, filled(&finding.rule, name)),
        None => "general".into(),
    }
}

/// `path:7`, or the path alone.
pub fn place(finding: &SkillFinding) -> String {
    format!("{}{}", filled(&finding.path, "."), line_suffix(finding))
}

pub fn line_suffix(finding: &SkillFinding) -> String {
    finding
        .line
        .filter(|&line| line > 0)
        .map(|line| format!(":{line}"))
        .unwrap_or_default()
}

/// The same for a plugin's finding under each of its skills.
pub fn identity(NumberedFinding { finding, .. }: &NumberedFinding) -> String {
    let parts = [
        rule(finding),
        place(finding),
        finding.issue.clone(),
        finding.fix.clone(),
    ];
    digest(parts.iter().chain(&finding.evidence))
}

pub fn filled<'a>(text: &'a str, otherwise: &'a str) -> &'a str {
    if text.trim().is_empty() {
        otherwise
    } else {
        text
    }
}

fn ids(skill: &SkillReview, wanted: impl Fn(&SkillFinding) -> bool) -> Vec<&str> {
    skill
        .findings
        .iter()
        .filter(|it| wanted(&it.finding))
        .map(|it| it.id.as_str())
        .collect()
}

fn joined_or(items: &[impl std::borrow::Borrow<str>], none: &str) -> String {
    if items.is_empty() {
        none.into()
    } else {
        items.join(", ")
    }
}
