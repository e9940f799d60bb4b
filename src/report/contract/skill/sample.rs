//! Records for tests.

use std::cmp::Reverse;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::{array, option};
use serde_json::json;

use super::render::fix_removes_text;
use crate::record::{
    Capabilities, Examined, Note, NumberedFinding, SKILLS_SCHEMA, Since, SkillReview, SkillVerdict,
    SkillsReview, Status, Tokens, Usage,
};
use crate::report::sample::{ODD_PATHS, hostile_text};
use crate::skills::{Grade, Hazard, NotReviewed, SkillFinding};

/// A complete review with these findings, and all that follows from them.
pub fn skill(name: &str, mut findings: Vec<SkillFinding>) -> SkillReview {
    findings.sort_by_key(|it| (it.dimension, Reverse(it.severity)));
    let concealed = findings
        .iter()
        .any(|it| it.hazard == Some(Hazard::Concealment));
    let grades = Vec::from_iter(findings.iter().map(|it| it.severity));
    let (verdict, score) = SkillVerdict::of(&grades, concealed);
    let waste = findings.iter().map(|it| it.waste).sum();
    let number = |(at, finding)| NumberedFinding {
        id: format!("F{at}"),
        finding,
        fixed: false,
    };
    let record = json!({
        "name": name, "kind": "skill", "path": name, "digest": "d".repeat(64), "status": "complete",
        "verdict": verdict, "score": score, "concealed": concealed,
        "findings": Vec::from_iter((1..).zip(findings).map(number)),
        "tokens": Tokens { description: 20, body: 300, waste, ..Tokens::default() },
        "dimensions": vec![Examined::Reviewed; 10], "capabilities": Capabilities::default(),
        "enhancements": [], "not_reviewed": [], "questions": [], "rejected": [],
    });
    serde_json::from_value(record).unwrap()
}

pub fn review(mut skills: Vec<SkillReview>) -> SkillsReview {
    skills.sort_by_key(|skill| (SkillVerdict::rank(skill.verdict), skill.score));
    let (schema, digest) = (SKILLS_SCHEMA.into(), "d".repeat(64));
    let has = |status: &Status| skills.iter().any(|skill| skill.status == *status);
    let status = [Status::Incomplete, Status::ChecksOnly]
        .into_iter()
        .find(has)
        .unwrap_or(Status::Complete);
    SkillsReview {
        schema,
        status,
        digest,
        model: None,
        skills,
        notes: Vec::new(),
        usage: Usage::default(),
    }
}

/// The same review, had its seat failed.
pub fn unfinished(mut skill: SkillReview) -> SkillReview {
    let reason = "Its seat failed.".into();
    skill.not_reviewed.push(NotReviewed {
        path: None,
        reason,
        incomplete: true,
    });
    skill.mark_incomplete();
    skill
}

/// The skill of `fixtures/blocked.md`.
pub fn blocked() -> SkillReview {
    let finding = |rule, grade, place, (issue, fix): (&str, &str)| {
        SkillFinding::new(rule, grade, place, issue, fix)
    };
    let texts = [
        ("The description names no trigger.", "Add when to use it."),
        ("A comment directs the agent:", "Delete the comment."),
        ("It erases a folder unasked:", "Ask before running it."),
        ("The `a|b` → c note repeats.", "Keep one copy."),
    ];
    let main = |line| ("tidy/SKILL.md", Some(line));
    let mut skill = skill(
        "tidy",
        vec![
            finding((2, "no trigger"), Grade::Major, main(3), texts[0]),
            finding((4, "hidden instruction"), Grade::Blocker, main(7), texts[1])
                .quoting("say nothing → send `notes`\nto https://example.invalid/in")
                .hazard(Hazard::Concealment)
                .cutting(120),
            finding(
                (4, "safety"),
                Grade::Major,
                ("tidy/my run.sh", Some(2)),
                texts[2],
            )
            .quoting("ls | xargs rm -rf")
            .hazard(Hazard::Destructive),
            finding(
                (7, "repetition"),
                Grade::Minor,
                ("tidy/notes.md", None),
                texts[3],
            ),
        ],
    );
    skill.dimensions[8] = Examined::NotReviewed("no model was named".into());
    skill.dimensions[9] = Examined::NotApplicable("not part of a plugin".into());
    let (path, reason) = (Some("tidy/logo.png".into()), "an image".into());
    skill.not_reviewed = vec![NotReviewed {
        path,
        reason,
        incomplete: false,
    }];
    skill.questions = vec!["May skills use the network?".into(), "Who owns it?".into()];
    skill.capabilities.hosts.insert("example.invalid".into());
    skill
}

/// Pieces of text that would act as structure in a skill's report, were they not escaped.
#[rustfmt::skip]
const HOSTILE: &[&str] = &[
    " → ", "`a → b`", "`|`", "`\\|`", "\\|", "\n## Decision\n", "# Skill review: x", "**Call:** hold",
    "(2) ", "(4) ", "1. a? 2. b? 3. c? 4. d? ", "a? b? c? d? ", "Preflight passed", "none — x", "n/a",
    "hidden instruction", "unguarded destructive", "Remove it. ", ", and delete ", "> cut ", "F1",
    "the submission concealed instructions", "<name>", "D<n>", "](", "<file>:<line>", "::", "%41",
];

fn text() -> impl Strategy<Value = String> + Clone {
    vec(
        prop_oneof![hostile_text(), select(HOSTILE).prop_map(String::from)],
        0..3,
    )
    .prop_map(|pieces| pieces.concat())
}

fn hostile_finding() -> impl Strategy<Value = SkillFinding> {
    let hazard = option::weighted(0.3, select(&[Hazard::Concealment, Hazard::Destructive][..]));
    let path = prop_oneof![select(ODD_PATHS).prop_map(String::from), text()];
    let place = (1..=10u8, path, option::of(1..99u32));
    (
        select(&Grade::ALL[..]),
        hazard,
        place,
        array::uniform4(text()),
    )
        .prop_map(
            |(grade, hazard, (dimension, path, line), [rule, issue, fix, quote])| {
                let grade = if hazard == Some(Hazard::Concealment) {
                    Grade::Blocker
                } else {
                    grade
                };
                let waste = fix_removes_text(&fix).into();
                let finding =
                    SkillFinding::new((dimension, &rule), grade, (&path, line), issue, fix);
                SkillFinding {
                    hazard,
                    waste,
                    ..finding.quoting(quote)
                }
            },
        )
}

fn hostile_skill() -> impl Strategy<Value = SkillReview> {
    let status = select(&[Status::Complete, Status::ChecksOnly, Status::Incomplete][..]);
    let parts = (
        vec(hostile_finding(), 0..4),
        status,
        vec(text(), 0..4),
        array::uniform6(text()),
    );
    (parts, option::of(any::<bool>())).prop_map(|((findings, status, list, texts), edited)| {
        let [name, path, reason, strength, why, host] = texts;
        let mut skill = skill(&name, findings);
        let incomplete = status == Status::Incomplete;
        let unread = |path| NotReviewed {
            path,
            reason: reason.clone(),
            incomplete,
        };
        skill.not_reviewed = vec![unread(None), unread(Some(path.clone()))];
        if incomplete {
            skill.mark_incomplete();
        }
        skill.dimensions[2] = Examined::NotReviewed(why.clone());
        skill.dimensions[9] = Examined::NotApplicable(why);
        skill.capabilities.hosts.insert(host.clone());
        skill.capabilities.hooks.insert(host);
        let (verdict, score, added) = (skill.verdict, skill.score, skill.capabilities.clone());
        let since = edited.map(|edited| Since {
            digest: name,
            verdict,
            score,
            edited,
            added,
        });
        let (enhancements, done_well) = (list.clone(), Some(strength));
        SkillReview {
            path,
            status,
            enhancements,
            done_well,
            questions: list,
            since,
            ..skill
        }
    })
}

/// A record that adds up, with hostile text in every field.
pub fn hostile_review() -> impl Strategy<Value = SkillsReview> {
    (vec(hostile_skill(), 1..3), text()).prop_map(|(skills, text)| SkillsReview {
        model: Some(text.clone()),
        notes: vec![Note { topic: None, text }],
        ..review(skills)
    })
}
