//! Validates the JSON record of a skill review.

use std::cmp::Reverse;

use crate::code::change::Lines;
use crate::record::{
    NumberedFinding, SKILLS_SCHEMA, SkillReview, SkillVerdict, SkillsReview, Status,
};
use crate::report::contract::skill::render::fix_removes_text;
use crate::report::contract::skill::template::MAX_QUESTIONS;
use crate::report::validate::{
    CitedPlace, ContractRule, RecordViolations, ReportDocument, Validator, Violations,
};
use crate::skills::{DIMENSIONS, Grade, Hazard};

/// Validates what `skill --format json` prints.
pub const RECORD: Validator = Validator {
    contract: "skill-record",
    recognises,
    check,
    citations,
};

fn recognises(document: &ReportDocument) -> bool {
    let json = document.value();
    let schema = json["schema"].as_str().unwrap_or_default();
    let has_its_fields = json["skills"].is_array() && json["digest"].is_string();
    schema.starts_with("proofmark.skills/") || has_its_fields
}

fn check(document: &ReportDocument, violations: &mut Violations) {
    let violations = &mut RecordViolations::new(document, violations);
    let Some(review) = violations.parse::<SkillsReview>() else {
        return;
    };
    violations.check_schema(&review.schema, SKILLS_SCHEMA);
    let skills = &review.skills;
    let has_incomplete = skills
        .iter()
        .any(|skill| skill.status == Status::Incomplete);
    if has_incomplete && review.status != Status::Incomplete {
        let message = "the review of a skill is incomplete";
        violations.add("/status", ContractRule::Status, message);
    }
    if let [only] = &skills[..] {
        check_equal("/digest", &review.digest, &only.digest, violations);
    }

    let rank = |skill: &SkillReview| SkillVerdict::rank(skill.verdict);
    for (index, skill) in skills.iter().enumerate() {
        let pointer = format!("/skills/{index}");
        if skills[..index]
            .last()
            .is_some_and(|above| rank(skill) < rank(above))
        {
            let message = "the skills are listed worst first";
            violations.add(&pointer, ContractRule::Order, message);
        }
        check_verdict(skill, &pointer, violations);
        check_tokens(skill, &pointer, violations);
        check_lists(skill, &pointer, violations);
        check_findings(&skill.findings, &pointer, violations);
    }
}

fn check_equal(
    pointer: &str,
    stated: impl ToString,
    expected: impl ToString,
    violations: &mut RecordViolations,
) {
    let stated = stated.to_string();
    let expected = expected.to_string();
    if stated != expected {
        let message = format!("the rest of the record gives {expected}, not {stated}");
        violations.add(pointer, ContractRule::Arithmetic, message);
    }
}

/// Checks that a skill's verdict and score follow from its findings.
fn check_verdict(skill: &SkillReview, pointer: &str, violations: &mut RecordViolations) {
    let mut findings = skill.findings.iter().map(|numbered| &numbered.finding);
    let grades: Vec<Grade> = findings.clone().map(|finding| finding.severity).collect();
    let concealed = findings.any(|finding| finding.hazard == Some(Hazard::Concealment));
    check_equal(
        &format!("{pointer}/concealed"),
        skill.concealed,
        concealed,
        violations,
    );

    let (verdict, score) = SkillVerdict::from_grades(&grades, concealed);
    let may_state_none = skill.status == Status::Incomplete && !verdict.fails();
    if may_state_none && skill.verdict.is_none() && skill.score.is_none() {
        return;
    }
    let stated_verdict = skill.verdict.map_or("null", SkillVerdict::word);
    let stated_score = skill.score.map_or("null".into(), |score| score.to_string());
    check_equal(
        &format!("{pointer}/verdict"),
        stated_verdict,
        verdict.word(),
        violations,
    );
    check_equal(&format!("{pointer}/score"), stated_score, score, violations);
}

/// Checks that a skill's token counts add up.
fn check_tokens(skill: &SkillReview, pointer: &str, violations: &mut RecordViolations) {
    let tokens = &skill.tokens;
    let waste = skill.findings.iter().map(|numbered| numbered.finding.waste);
    let waste = waste.fold(0, usize::saturating_add);
    let support = tokens.files.iter().map(|file| file.tokens);
    let support = support.fold(0, usize::saturating_add);
    check_equal(
        &format!("{pointer}/tokens/waste"),
        tokens.waste,
        waste,
        violations,
    );
    check_equal(
        &format!("{pointer}/tokens/support"),
        tokens.support,
        support,
        violations,
    );
}

/// Checks a skill's lists of what was not reviewed, of dimensions and of questions.
fn check_lists(skill: &SkillReview, pointer: &str, violations: &mut RecordViolations) {
    let has_failed = skill.not_reviewed.iter().any(|item| item.incomplete);
    if has_failed != (skill.status == Status::Incomplete) {
        let message = "`status` does not follow from `not_reviewed`";
        violations.add(&format!("{pointer}/status"), ContractRule::Status, message);
    }
    if skill.dimensions.len() != DIMENSIONS.len() {
        let message = "there are ten dimensions";
        violations.add(
            &format!("{pointer}/dimensions"),
            ContractRule::Coverage,
            message,
        );
    }
    if skill.questions.len() > MAX_QUESTIONS {
        let message = "there are at most three open questions";
        violations.add(
            &format!("{pointer}/questions"),
            ContractRule::Decision,
            message,
        );
    }
}

fn check_findings(
    findings: &[NumberedFinding],
    skill_pointer: &str,
    violations: &mut RecordViolations,
) {
    let mut rank_above = None;
    for (index, NumberedFinding { id, finding, .. }) in findings.iter().enumerate() {
        let pointer = format!("{skill_pointer}/findings/{index}");
        let expected_id = format!("F{}", index + 1);
        if *id != expected_id {
            let message = format!("this is finding `{expected_id}`");
            violations.add(&pointer, ContractRule::Numbering, message);
        }
        if !(1..=DIMENSIONS.len()).contains(&finding.dimension.into()) {
            let message = "a dimension is from 1 to 10";
            violations.add(&pointer, ContractRule::Vocabulary, message);
        }
        let rank = (finding.dimension, Reverse(finding.severity));
        if rank_above.is_some_and(|above| rank < above) {
            let message = "findings go by dimension, then worst first";
            violations.add(&pointer, ContractRule::Order, message);
        }
        rank_above = Some(rank);
        if finding.waste == 0 && fix_removes_text(&finding.fix) {
            let message = "its fix cuts content, so its waste is not 0";
            violations.add(&pointer, ContractRule::Waste, message);
        }
    }
}

/// Finds the lines that the findings cite, apart from those of a skill that has been edited.
fn citations(document: &ReportDocument) -> Vec<CitedPlace> {
    let Ok(review) = document.parse::<SkillsReview>() else {
        return Vec::new();
    };
    let mut places = Vec::new();
    for (skill_index, skill) in review.skills.iter().enumerate() {
        if skill.since.as_ref().is_some_and(|since| since.edited) {
            continue;
        }
        for (index, NumberedFinding { finding, .. }) in skill.findings.iter().enumerate() {
            if let Some(line) = finding.line {
                places.push(CitedPlace {
                    line: document.line_of(&format!("/skills/{skill_index}/findings/{index}/path")),
                    path: finding.path.clone(),
                    lines: Some(Lines::one(line)),
                });
            }
        }
    }
    places
}
