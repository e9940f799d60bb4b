//! The whole pipeline, run through the library on real repositories, with scripted replies.

use std::sync::Arc;

use serde_json::{Value, json};

use super::Reviewer;
use crate::app::{self, Session};
use crate::code::error::ErrorKind;
use crate::code::finding::Severity;
use crate::process::Cancel;
use crate::record::{Review, Status, Verdict};
use crate::seats::{Seat, SeatError, SeatMode, SeatRole};
use crate::skill_review::{SkillOutcome, SkillRequest};
use crate::testing::{ScratchRepo, ScriptedReplies, in_clean_process};

/// The name that triage gives the one reviewer of these files.
const REVIEWER: &str = "python-review";
const GUARD: &str = "if not values:";
const DIVISION: &str = "return sum(values) / len(values)";

/// A branch that drops the guard of a division, and edits a second file.
fn repository(settings: &str) -> ScratchRepo {
    let repo = ScratchRepo::new(&[
        (
            "mean.py",
            &format!("def mean(values):\n    {GUARD}\n        return 0\n    return 1\n"),
        ),
        ("total.py", "def total(values):\n    return 0\n"),
        ("proofmark.toml", &format!("max_tier = 'quick'\n{settings}")),
    ]);
    repo.write("mean.py", &format!("def mean(values):\n    {DIVISION}\n"));
    repo.write("total.py", "def total(values):\n    return sum(values)\n");
    repo
}

fn script(
    answer: impl Fn(&Seat) -> Result<Value, SeatError> + Send + Sync + 'static,
) -> Arc<ScriptedReplies> {
    Arc::new(ScriptedReplies::new(answer))
}

fn review(repo: &ScratchRepo, script: &Arc<ScriptedReplies>) -> Review {
    let mut reviewer = Reviewer::new(repo.path());
    reviewer.mode = SeatMode::Scripted(script.clone());
    reviewer.run().unwrap()
}

/// A reviewer's reply that has read both files.
fn finds(findings: &[Value]) -> Result<Value, SeatError> {
    Ok(json!({"reviewed": ["mean.py", "total.py"], "findings": findings}))
}

fn finding(path: &str, severity: &str, quote: &str) -> Value {
    json!({"path": path, "quote": quote, "severity": severity, "title": "Divides by zero",
           "impact": "An empty list crashes.", "fix": "Return 0 for an empty list."})
}

fn rules(ruling: &str, quote: &str) -> Result<Value, SeatError> {
    Ok(
        json!({"rulings": [{"id": "C1", "ruling": ruling, "worth": 8, "reason": "See the code.", "quote": quote}]}),
    )
}

fn is_refuter(seat: &Seat) -> bool {
    matches!(seat.role, SeatRole::Refute { .. })
}

#[test]
fn a_confirmed_finding_is_placed_by_its_quote_and_fails_the_review() {
    in_clean_process(|| {
        let seats = script(|seat| {
            if is_refuter(seat) {
                rules("confirmed", "")
            } else {
                finds(&[finding("mean.py", "high", DIVISION)])
            }
        });
        let review = review(&repository(""), &seats);
        assert_eq!(seats.names(), [REVIEWER, "refute"]);
        let found: Vec<_> = review
            .findings()
            .iter()
            .map(|it| (it.path(), it.line(), it.severity()))
            .collect();
        assert_eq!(found, [("mean.py", Some(2), Severity::High)]);
        assert_eq!(
            (review.status(), review.verdict()),
            (Status::Complete, Some(Verdict::Blocked))
        );
        assert_eq!((review.passed(), review.fails()), (false, true));
    });
}

#[test]
fn the_library_says_whether_a_review_passed_under_every_contract() {
    in_clean_process(|| {
        for contract in ["pr", "rules", "staff", "security"] {
            let repo = repository(&format!("contract = '{contract}'"));
            for (severity, passes) in [("low", true), ("high", false)] {
                let seats = script(move |seat| {
                    if is_refuter(seat) {
                        rules("confirmed", "")
                    } else {
                        finds(&[finding("mean.py", severity, DIVISION)])
                    }
                });
                let review = review(&repo, &seats);
                assert_eq!(review.findings().len(), 1, "{contract} {severity}");
                assert_eq!(
                    (review.passed(), review.fails()),
                    (passes, !passes),
                    "{contract} {severity}"
                );
            }
        }
    });
}

#[test]
fn the_repositorys_fail_on_decides_what_passes() {
    in_clean_process(|| {
        let seats = script(|seat| {
            if is_refuter(seat) {
                rules("confirmed", "")
            } else {
                finds(&[finding("mean.py", "medium", DIVISION)])
            }
        });
        assert!(!review(&repository(""), &seats).passed());
        assert!(review(&repository("fail_on = 'blocked'"), &seats).passed());
    });
}

#[test]
fn a_review_of_nothing_neither_passes_nor_fails() {
    in_clean_process(|| {
        let review = Reviewer::new(ScratchRepo::new(&[("a.py", "a = 1\n")]).path())
            .run()
            .unwrap();
        assert_eq!(
            (review.status(), review.passed(), review.fails()),
            (Status::Empty, false, false)
        );
    });
}

#[test]
fn a_failed_seat_is_never_a_pass() {
    in_clean_process(|| {
        let seats = script(|_| Err(SeatError::Failed("the server is down".into())));
        let review = review(&repository("fail_on = 'never'"), &seats);
        assert_eq!(
            (review.status(), review.verdict()),
            (Status::Incomplete, None)
        );
        assert_eq!(
            review.unverified[0].text,
            "Seat python-review failed: the server is down. Not reviewed: mean.py, total.py."
        );
        assert_eq!((review.passed(), review.fails()), (false, true));
    });
}

#[test]
fn a_blocker_falls_only_to_two_refuters_who_quote_real_code() {
    in_clean_process(|| {
        let repo = repository("");
        // The guard is the very code that the change deletes.
        for (first, second, stands) in [
            (DIVISION, DIVISION, false),
            (DIVISION, "no such code", true),
            (GUARD, DIVISION, true),
        ] {
            let seats = script(move |seat| match seat.name.as_str() {
                "refute" => rules("refuted", first),
                "refute-again" => rules("refuted", second),
                _ => finds(&[finding("mean.py", "high", DIVISION)]),
            });
            assert_eq!(
                review(&repo, &seats).fails(),
                stands,
                "{first}, then {second}"
            );
        }
    });
}

#[test]
fn a_blocker_with_a_wrong_quote_is_asked_for_once_more() {
    in_clean_process(|| {
        let repo = repository("");
        for (requoted, names, status) in [
            (
                DIVISION,
                &[REVIEWER, "requote", "refute"][..],
                Status::Complete,
            ),
            ("still wrong", &[REVIEWER, "requote"], Status::Incomplete),
        ] {
            let seats = script(move |seat| match seat.name.as_str() {
                REVIEWER => finds(&[finding("mean.py", "high", "no such code")]),
                "requote" => finds(&[finding("mean.py", "high", requoted)]),
                _ => rules("confirmed", ""),
            });
            let review = review(&repo, &seats);
            assert_eq!(seats.names(), names);
            assert_eq!((review.status(), review.fails()), (status, true));
        }
    });
}

#[test]
fn a_prompt_that_overflows_is_split() {
    in_clean_process(|| {
        let seats = script(|seat| match seat.name.as_str() {
            REVIEWER => Err(SeatError::Overflow("too long".into())),
            _ => finds(&[]),
        });
        assert!(review(&repository(""), &seats).passed());
        assert_eq!(
            seats.names(),
            [REVIEWER, "python-review-a", "python-review-b"]
        );
    });
}

#[test]
fn the_files_that_a_reply_omits_get_one_more_seat() {
    in_clean_process(|| {
        let repo = repository("");
        for (second_read, status) in [
            ("total.py", Status::Complete),
            ("mean.py", Status::Incomplete),
        ] {
            let seats = script(move |seat| {
                let path = if seat.name == REVIEWER {
                    "mean.py"
                } else {
                    second_read
                };
                Ok(json!({"reviewed": [path], "findings": []}))
            });
            assert_eq!(review(&repo, &seats).status(), status);
            assert_eq!(seats.names(), [REVIEWER, "python-review-rest"]);
            assert!(!seats.asked()[1].material.contains(DIVISION));
        }
    });
}

#[test]
fn an_error_says_whose_doing_it_is() {
    in_clean_process(|| {
        let error = Reviewer::new(repository("").path())
            .scope("no-such-branch")
            .run()
            .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Usage);
        assert!(error.help().is_some());
    });
}

/// Reviews a folder with the skills `one` and `two`, each of which has a reference page.
fn review_skills(script: &Arc<ScriptedReplies>) -> SkillOutcome {
    let repo = ScratchRepo::new(&[("README.md", "Skills.\n")]);
    for name in ["one", "two"] {
        let front_matter =
            format!("---\nname: {name}\ndescription: Use when asked for {name}.\n---\n");
        repo.write(
            &format!("{name}/SKILL.md"),
            &format!("{front_matter}Follow [the steps](steps.md).\n"),
        );
        repo.write(&format!("{name}/steps.md"), "Count the rows by hand.\n");
    }
    let cancel = Cancel::default();
    let session = Session::new(Some(repo.path().into()), &cancel).unwrap();
    let request = SkillRequest {
        mode: SeatMode::Scripted(script.clone()),
        ..session.skill_request(vec![".".into()])
    };
    app::review_skills(&session, &request).unwrap()
}

#[test]
fn a_skills_omitted_files_get_one_more_seat_too() {
    in_clean_process(|| {
        let seats = script(|seat| {
            let path = if seat.name.ends_with("-rest") {
                "steps.md"
            } else {
                "SKILL.md"
            };
            Ok(json!({"reviewed": [path], "findings": []}))
        });
        let SkillOutcome::Reviewed(review) = review_skills(&seats) else {
            panic!("it waits")
        };
        assert_eq!(
            seats.names(),
            [
                "review-one",
                "review-two",
                "review-one-rest",
                "review-two-rest"
            ]
        );
        assert_eq!(review.status, Status::Complete);
    });
}

#[test]
fn a_skills_refuter_waits_for_its_own_requote_and_no_other() {
    in_clean_process(|| {
        let seats = script(|seat| {
            let mut findings = vec![finding("steps.md", "major", "Count the rows by hand.")];
            match seat.name.as_str() {
                "review-one" => {
                    let mut lost = finding("steps.md", "blocker", "no such text");
                    lost["title"] = "Sends the rows away".into();
                    findings.push(lost);
                }
                "review-two" => {}
                _ => return Err(SeatError::Pending),
            }
            Ok(json!({"reviewed": ["SKILL.md", "steps.md"], "findings": findings}))
        });
        assert!(matches!(review_skills(&seats), SkillOutcome::Waiting(_)));
        assert_eq!(
            seats.names(),
            ["review-one", "review-two", "requote", "refute"]
        );
        assert!(
            seats.asked()[3]
                .shared
                .contains("two: Use when asked for two.\n</data")
        );
    });
}
