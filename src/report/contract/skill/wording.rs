//! How the skill contract words a review, for every format. All of it is plain text, still to be
//! escaped.

use std::borrow::Borrow;
use std::collections::BTreeMap;

use super::template::{self, APPLIED, CONCEALED, NO_FIXES, NOT_APPLIED};
use crate::code::text::{counted, digest, some_of};
use crate::record::{
    Examined, INCOMPLETE, SkillConclusion, SkillReview, SkillVerdict, SkillsReview, Status, Tokens,
};
use crate::report::sentences;
use crate::skills::{DIMENSIONS, Dimension, Grade, Hazard, NotReviewed, SkillFinding};

/// Why a review has nothing in it.
pub const NO_SKILL: &str = "no skill was found";

/// One row of the table of dimensions.
pub struct DimensionStatus {
    pub number: Dimension,
    pub title: &'static str,
    /// The ids of its findings, or else how far it was examined.
    pub status: String,
}

/// How many skills have each verdict, such as `4 skills: 1 incomplete, 1 BLOCKED, 2 READY`.
pub fn tally(review: &SkillsReview) -> String {
    if review.skills.is_empty() {
        return NO_SKILL.into();
    }
    let verdicts = SkillVerdict::ALL.into_iter().rev().map(SkillVerdict::word);
    let mut counts = Vec::new();
    for word in [INCOMPLETE].into_iter().chain(verdicts) {
        let count = review
            .skills
            .iter()
            .filter(|skill| verdict_word(skill) == word)
            .count();
        if count > 0 {
            counts.push(format!("{count} {word}"));
        }
    }
    format!(
        "{}: {}",
        counted(review.skills.len(), "skill"),
        counts.join(", ")
    )
}

/// A skill's verdict in one word, which for an incomplete review is `incomplete`.
pub fn verdict_word(skill: &SkillReview) -> &'static str {
    match skill.conclusion() {
        SkillConclusion::Scored(verdict, _) => verdict.word(),
        SkillConclusion::Incomplete(_) => INCOMPLETE,
    }
}

/// A skill's score, such as `3/10`. It is empty for an incomplete review.
pub fn score(skill: &SkillReview) -> String {
    let score = skill.conclusion().score();
    score.map_or(String::new(), |score| format!("{score}/10"))
}

/// The verdict with its score, such as `BLOCKED 3/10` or `incomplete · BLOCKED so far`.
pub fn headline(conclusion: SkillConclusion) -> String {
    match conclusion.score() {
        Some(score) => format!("{} {score}/10", conclusion.label()),
        None => conclusion.label(),
    }
}

/// How many findings have each grade, such as `1 blocker, 2 minor`. It is empty if there are none.
pub fn counts(skill: &SkillReview) -> String {
    let mut counts = Vec::new();
    for grade in Grade::ALL {
        let count = ids_where(skill, |finding| finding.severity == grade).len();
        if count > 0 {
            counts.push(format!("{count} {}", grade.name()));
        }
    }
    counts.join(", ")
}

/// Why a skill has its verdict, in one sentence that holds no outside text.
pub fn reason(skill: &SkillReview) -> String {
    if skill.conclusion().verdict().is_none() {
        return "part of the review did not happen, so it is not a pass".into();
    }
    let worst = skill
        .findings
        .iter()
        .map(|numbered| numbered.finding.severity)
        .max();
    let ids = ids_where(skill, |finding| Some(finding.severity) == worst);
    let found = |noun, effect| format!("{} ({}) {effect}", counted(ids.len(), noun), some_of(&ids));
    let mut reason = match worst {
        _ if skill.concealed => CONCEALED.into(),
        Some(Grade::Blocker) => found("blocker", "must be resolved before anyone uses it"),
        Some(Grade::Major) => found("major finding", "must be fixed before approval"),
        Some(Grade::Minor) => found("minor finding", "can be fixed after approval"),
        Some(Grade::Polish) => found("polish finding", "and nothing worse"),
        None if skill.status == Status::Complete => "no defect was found".into(),
        None => "no defect was found in what was examined".into(),
    };
    if skill.status == Status::Incomplete {
        reason += "; the review is incomplete, so it is not a pass";
    }
    reason
}

/// The warning that stands right under the verdict of a review that is not complete.
pub fn status_line(status: Status) -> Option<String> {
    sentences::status_warning(status, "what was not reviewed")
}

/// The result of the safety scan.
pub fn safety(skill: &SkillReview) -> String {
    let caveat = match skill.status {
        Status::Incomplete => " in what was read",
        _ => "",
    };
    let hidden = ids_where(skill, |finding| finding.hazard == Some(Hazard::Concealment));
    let destructive = ids_where(skill, |finding| finding.hazard == Some(Hazard::Destructive));
    format!(
        "hidden instructions: {} · unguarded destructive ops: {}",
        joined_or(&hidden, &format!("none found{caveat}")),
        joined_or(&destructive, &format!("none{caveat}"))
    )
}

/// What a skill costs in tokens.
pub fn tokens(tokens: &Tokens) -> String {
    format!(
        "description ~{} · body ~{} · support files ~{} · flagged waste ~{}",
        tokens.description, tokens.body, tokens.support, tokens.waste
    )
}

/// The status of each dimension, in order.
pub fn dimensions(skill: &SkillReview) -> Vec<DimensionStatus> {
    let mut examined = skill.dimensions.iter();
    let mut rows = Vec::new();
    for (number, title) in (1..).zip(DIMENSIONS) {
        let ids = ids_where(skill, |finding| finding.dimension == number);
        let status = joined_or(&ids, &how_far_examined(examined.next(), skill.status));
        rows.push(DimensionStatus {
            number,
            title,
            status,
        });
    }
    rows
}

/// The status of a dimension that has no finding.
fn how_far_examined(examined: Option<&Examined>, status: Status) -> String {
    let (word, reason) = match examined {
        Some(Examined::Reviewed) if status == Status::Incomplete => {
            ("not reviewed", "only in part, with no finding so far")
        }
        Some(Examined::Reviewed) => return "clean".into(),
        Some(Examined::NotApplicable(reason)) => ("n/a", reason.as_str()),
        Some(Examined::NotReviewed(reason)) => ("not reviewed", reason.as_str()),
        None => ("not reviewed", ""),
    };
    format!("{word} — {}", non_blank_or(reason, "no reason given"))
}

/// What the record lists as not reviewed or, if it lists nothing, the dimensions that nothing examined.
pub fn not_reviewed(skill: &SkillReview) -> Vec<NotReviewed> {
    if !skill.not_reviewed.is_empty() {
        return skill.not_reviewed.clone();
    }
    let mut dimensions_by_reason: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for (number, examined) in (1..).zip(&skill.dimensions) {
        if let Examined::NotReviewed(reason) = examined {
            dimensions_by_reason
                .entry(reason)
                .or_default()
                .push(format!("D{number}"));
        }
    }
    dimensions_by_reason
        .into_iter()
        .map(|(reason, dimensions)| NotReviewed {
            path: None,
            reason: format!("{}: {reason}", dimensions.join(", ")),
            incomplete: false,
        })
        .collect()
}

/// The advice to the approver.
pub fn call(skill: &SkillReview) -> String {
    let blockers = ids_where(skill, |finding| finding.severity == Grade::Blocker);
    template::call(
        skill.conclusion().verdict(),
        blockers.first().unwrap_or(&"F1"),
    )
}

/// Whether fixes are needed, and whether they have been applied.
pub fn fix_status(skill: &SkillReview) -> &'static str {
    if skill.conclusion().verdict() == Some(SkillVerdict::Ready) {
        NO_FIXES
    } else if skill.since.as_ref().is_some_and(|since| since.edited) {
        APPLIED
    } else {
        NOT_APPLIED
    }
}

/// How this version of a skill stands to the one that was submitted, if `--since` named one.
pub fn since(skill: &SkillReview) -> Option<String> {
    let since = skill.since.as_ref()?;
    let change = if since.edited {
        let fixed = skill.findings.iter().filter(|numbered| numbered.fixed);
        let ids: Vec<&str> = fixed.map(|numbered| numbered.id.as_str()).collect();
        format!("edited, with {} fixed", joined_or(&ids, "no finding"))
    } else {
        "unchanged".into()
    };
    Some(match (since.verdict.zip(since.score), skill.status) {
        (None, Status::Incomplete) => change,
        (None, _) => format!("its earlier review was incomplete; {change}"),
        (Some((verdict, _)), Status::Incomplete) => {
            format!("submitted as {}; {change}", verdict.word())
        }
        (Some((verdict, score)), _) => {
            let submitted = headline(SkillConclusion::Scored(verdict, score));
            format!("submitted as {submitted}; {change}")
        }
    })
}

/// The model and what was spent, if a model was named.
pub fn model_line(review: &SkillsReview) -> Option<String> {
    let model = review.model.as_ref()?;
    Some(format!("{model}, {}", sentences::spent(review.usage)))
}

/// The rule that a finding breaks, such as `D4 hidden instruction`. Outside the ten dimensions it
/// is `general`.
pub fn rule(finding: &SkillFinding) -> String {
    match dimension_title(finding.dimension) {
        Some(title) => format!(
            "D{} {}",
            finding.dimension,
            non_blank_or(&finding.rule, title)
        ),
        None => "general".into(),
    }
}

fn dimension_title(dimension: Dimension) -> Option<&'static str> {
    let index = usize::from(dimension).checked_sub(1)?;
    DIMENSIONS.get(index).copied()
}

/// Where a finding is: `path:7`, or the path alone.
pub fn place(finding: &SkillFinding) -> String {
    format!(
        "{}{}",
        non_blank_or(&finding.path, "."),
        line_suffix(finding)
    )
}

/// What follows the path in a finding's place: `:7`, or nothing.
pub fn line_suffix(finding: &SkillFinding) -> String {
    match finding.line {
        Some(line) if line > 0 => format!(":{line}"),
        _ => String::new(),
    }
}

/// A digest of all that a report shows of a finding. It is the same for a plugin's finding under
/// each of the plugin's skills.
pub fn identity(finding: &SkillFinding) -> String {
    let parts = [
        rule(finding),
        place(finding),
        finding.issue.clone(),
        finding.fix.clone(),
    ];
    digest(parts.iter().chain(&finding.evidence))
}

/// The text, or the fallback if the text is blank.
pub fn non_blank_or<'a>(text: &'a str, fallback: &'a str) -> &'a str {
    if text.trim().is_empty() {
        fallback
    } else {
        text
    }
}

fn ids_where(skill: &SkillReview, is_wanted: impl Fn(&SkillFinding) -> bool) -> Vec<&str> {
    skill
        .findings
        .iter()
        .filter(|numbered| is_wanted(&numbered.finding))
        .map(|numbered| numbered.id.as_str())
        .collect()
}

fn joined_or(items: &[impl Borrow<str>], fallback: &str) -> String {
    if items.is_empty() {
        fallback.into()
    } else {
        items.join(", ")
    }
}
