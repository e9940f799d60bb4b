//! Validates the record of a skill review.

use std::cmp::Reverse;

use crate::code::change::Lines;
use crate::record::{
    NumberedFinding, SKILLS_SCHEMA, SkillReview, SkillVerdict, SkillsReview, Status,
};
use crate::report::contract::skill::render::fix_removes_text;
use crate::report::contract::skill::template::MAX_QUESTIONS;
use crate::report::validate::{
    CitedPlace, Document, JsonLines, RecordFaults, Validator, Violation,
};
use crate::skills::{DIMENSIONS, Grade, Hazard};

pub const RECORD: Validator = Validator {
    contract: "skill-record",
    recognises: |document| {
        let json = document.value();
        json["schema"]
            .as_str()
            .is_some_and(|schema| schema.starts_with("proofmark.skills/"))
            || json["skills"].is_array() && json["digest"].is_string()
    },
    violations,
    citations,
};

fn violations(document: &Document) -> Vec<Violation> {
    let review: SkillsReview = match document.parse() {
        Ok(review) => review,
        Err(violation) => return vec![violation],
    };
    let mut faults = RecordFaults::of(document);
    let message = format!("`schema` must be `{SKILLS_SCHEMA}`");
    faults.require(
        review.schema == SKILLS_SCHEMA,
        "/schema",
        "literal",
        &message,
    );
    let has_failed = review
        .skills
        .iter()
        .any(|skill| skill.status == Status::Incomplete);
    let is_honest = !has_failed || review.status == Status::Incomplete;
    faults.require(
        is_honest,
        "/status",
        "status",
        "the review of a skill is incomplete",
    );
    if let [only] = &review.skills[..] {
        equal("/digest", &review.digest, &only.digest, &mut faults);
    }
    for (at, skill) in review.skills.iter().enumerate() {
        let pointer = format!("/skills/{at}");
        let rank = |skill: &SkillReview| SkillVerdict::rank(skill.verdict);
        let is_in_order = review.skills[..at]
            .last()
            .is_none_or(|it| rank(it) <= rank(skill));
        faults.require(
            is_in_order,
            &pointer,
            "order",
            "the skills are listed worst first",
        );
        sums(skill, &pointer, &mut faults);
        findings(&skill.findings, &pointer, &mut faults);
    }
    faults.into_violations()
}

fn equal(pointer: &str, stated: impl ToString, due: impl ToString, faults: &mut RecordFaults) {
    let (stated, due) = (stated.to_string(), due.to_string());
    let message = format!("the rest of the record gives {due}, not {stated}");
    faults.require(stated == due, pointer, "arithmetic", &message);
}

fn sums(skill: &SkillReview, pointer: &str, faults: &mut RecordFaults) {
    let (at, findings) = (|field| format!("{pointer}/{field}"), skill.findings.iter());
    let grades: Vec<Grade> = findings.clone().map(|it| it.finding.severity).collect();
    let concealed = findings
        .clone()
        .any(|it| it.finding.hazard == Some(Hazard::Concealment));
    let (verdict, score) = SkillVerdict::of(&grades, concealed);
    equal(&at("concealed"), skill.concealed, concealed, faults);
    let may_have_none = skill.status == Status::Incomplete && !verdict.fails();
    if !may_have_none || skill.verdict.is_some() || skill.score.is_some() {
        let stated_score = skill.score.map_or("null".into(), |score| score.to_string());
        equal(
            &at("verdict"),
            skill.verdict.map_or("null", |it| it.word()),
            verdict.word(),
            faults,
        );
        equal(&at("score"), stated_score, score, faults);
    }

    let waste = findings
        .map(|it| it.finding.waste)
        .fold(0, usize::saturating_add);
    let support = skill
        .tokens
        .files
        .iter()
        .map(|it| it.tokens)
        .fold(0, usize::saturating_add);
    equal(&at("tokens/waste"), skill.tokens.waste, waste, faults);
    equal(&at("tokens/support"), skill.tokens.support, support, faults);

    let has_failed = skill.not_reviewed.iter().any(|it| it.incomplete);
    let is_honest = has_failed == (skill.status == Status::Incomplete);
    faults.require(
        is_honest,
        &at("status"),
        "status",
        "`status` does not follow from `not_reviewed`",
    );
    let has_ten = skill.dimensions.len() == DIMENSIONS.len();
    faults.require(
        has_ten,
        &at("dimensions"),
        "coverage",
        "there are ten dimensions",
    );
    let are_few = skill.questions.len() <= MAX_QUESTIONS;
    faults.require(
        are_few,
        &at("questions"),
        "decision",
        "there are at most three open questions",
    );
}

fn findings(findings: &[NumberedFinding], pointer: &str, faults: &mut RecordFaults) {
    let rank = |it: &NumberedFinding| (it.finding.dimension, Reverse(it.finding.severity));
    for (at, numbered @ NumberedFinding { id, finding, .. }) in findings.iter().enumerate() {
        let (pointer, due) = (format!("{pointer}/findings/{at}"), format!("F{}", at + 1));
        faults.require(
            *id == due,
            &pointer,
            "numbering",
            &format!("this is finding `{due}`"),
        );
        let is_known = (1..=DIMENSIONS.len()).contains(&finding.dimension.into());
        faults.require(
            is_known,
            &pointer,
            "vocabulary",
            "a dimension is from 1 to 10",
        );
        let is_in_order = findings[..at]
            .last()
            .is_none_or(|it| rank(it) <= rank(numbered));
        faults.require(
            is_in_order,
            &pointer,
            "order",
            "findings go by dimension, then worst first",
        );
        let is_measured = finding.waste > 0 || !fix_removes_text(&finding.fix);
        faults.require(
            is_measured,
            &pointer,
            "waste",
            "its fix cuts content, so its waste is not 0",
        );
    }
}

fn citations(document: &Document) -> Vec<CitedPlace> {
    let (lines, mut all) = (JsonLines::of(document), Vec::new());
    let skills = document
        .parse::<SkillsReview>()
        .map(|it| it.skills)
        .unwrap_or_default();
    let is_as_submitted = |skill: &SkillReview| skill.since.as_ref().is_none_or(|it| !it.edited);
    for (at, skill) in skills
        .iter()
        .enumerate()
        .filter(|(_, skill)| is_as_submitted(skill))
    {
        for (index, NumberedFinding { finding, .. }) in skill.findings.iter().enumerate() {
            all.extend(finding.line.map(|line| CitedPlace {
                line: lines.line(&format!("/skills/{at}/findings/{index}/path")),
                path: finding.path.clone(),
                lines: Some(Lines::one(line)),
            }));
        }
    }
    all
}
