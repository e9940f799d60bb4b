//! Searches and refuters, and the limits on what they can take away.

use serde_json::{Value, json};

use crate::support::{
    AVERAGE, DIVISION, Panel, Response, Run, SWALLOWED, Sandbox, finding, ruling,
};

const GUARD: &str = "    if not rows:";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::on_feature(&[(
        "caller.py",
        &format!("def mean_of(rows):\n{GUARD}\n        return 0\n"),
    )]);
    sandbox.commit(&[("stats.py", AVERAGE)]);
    sandbox
}

fn refuted(path: &str, quote: &str) -> Value {
    json!({"ruling": "refuted", "reason": "The caller guards it.", "path": path, "quote": quote})
}

/// Refuters give these rulings in turn, then the last again.
fn review(claim: Value, rulings: Vec<Value>) -> (Run, Panel) {
    let mut refuters = 0;
    let panel = Panel::new(move |asked| {
        refuters += usize::from(asked.role == "refute");
        asked.answer(
            std::slice::from_ref(&claim),
            &rulings[refuters.clamp(1, rulings.len()) - 1],
        )
    });
    (panel.review(&sandbox(), &[]), panel)
}

#[test]
fn each_ruling_has_its_outcome() {
    let (real, invented) = (
        refuted("caller.py", GUARD),
        refuted("caller.py", "assert rows"),
    );
    let trivial = json!({"ruling": "Confirmed", "worth": 2});
    let cases = [
        (
            "medium",
            vec![ruling("confirmed")],
            (Some("medium"), 0, 0, 1),
        ),
        ("medium", vec![trivial.clone()], (Some("low"), 0, 0, 1)),
        ("medium", vec![real.clone()], (None, 1, 0, 1)),
        ("medium", vec![invented.clone()], (None, 0, 1, 1)),
        (
            "medium",
            vec![refuted("../repo/caller.py", GUARD)],
            (None, 0, 1, 1),
        ),
        ("medium", vec![ruling("refuted")], (None, 0, 1, 1)),
        ("medium", vec![ruling("unsure")], (None, 0, 1, 1)),
        ("low", vec![ruling("unsure")], (Some("low"), 0, 0, 0)),
        ("high", vec![trivial], (Some("high"), 0, 0, 1)),
        ("high", vec![ruling("unsure")], (Some("high"), 0, 0, 1)),
        (
            "high",
            vec![real.clone(), ruling("confirmed")],
            (Some("high"), 0, 0, 2),
        ),
        (
            "critical",
            vec![real.clone(), invented],
            (Some("critical"), 0, 0, 2),
        ),
        ("high", vec![real], (None, 1, 0, 2)),
    ];
    for (severity, rulings, expected) in cases {
        let (run, panel) = review(finding("stats.py", DIVISION, severity), rulings.clone());
        let [accepted, rejected, unverified] =
            ["findings", "rejected", "unverified"].map(|list| run.column(list, "severity"));
        let outcome = (
            accepted.first().map(String::as_str),
            rejected.len(),
            unverified.len(),
            panel.counts()[2],
        );
        assert_eq!(outcome, expected, "{severity} {rulings:?}");
        assert_eq!(
            run.says("rejected", "The caller guards it. (see caller.py:2)"),
            !rejected.is_empty()
        );
    }
}

#[test]
fn when_the_refuter_fails_the_candidates_stand_and_the_review_is_incomplete() {
    for failure in [
        Response::chat(r#"{"rulings": []}"#, "stop"),
        Response::error(400, "bad", "No."),
    ] {
        let claims = [finding("stats.py", DIVISION, "medium")];
        let panel = Panel::new(move |it| {
            if it.role == "refute" {
                failure.clone()
            } else {
                it.answer(&claims, &json!({}))
            }
        });
        let run = panel.review(&sandbox(), &[]).exits(3);
        assert!(run.places() == ["stats.py:2"] && run.says("unverified", "refuter failed"));
        assert!(
            panel
                .review(&sandbox(), &["--no-refute"])
                .exits(1)
                .says("notes", "--no-refute")
        );
    }
}

#[test]
fn a_claim_that_something_is_missing_is_searched() {
    let claim = |severity, text: &str| {
        let mut claim = finding("stats.py", DIVISION, severity);
        claim["absent"] = json!({"text": text});
        claim
    };
    let (run, panel) = review(claim("medium", "def mean_of"), vec![ruling("confirmed")]);
    assert!(run.exits(0).says("rejected", "caller.py:1") && panel.counts()[2] == 0);

    let refuter_is_told = |claim, words: &str| {
        let (run, panel) = review(claim, vec![ruling("confirmed")]);
        run.exits(1);
        assert!(
            panel.asked().last().unwrap().prompt.contains(words),
            "{words}"
        );
    };
    refuter_is_told(claim("medium", "def median_of"), "is nowhere else");
    refuter_is_told(claim("high", "def mean_of"), "caller.py:1");
    let mut in_prose = finding("stats.py", DIVISION, "medium");
    in_prose["title"] = "`mean_of` is never defined".into();
    refuter_is_told(in_prose, "caller.py:1");
}

#[test]
fn findings_rank_by_severity_and_then_worth() {
    let mut other = finding("stats.py", "def average(items):", "high");
    other["title"] = "The name hides a built-in".into();
    other["related"] = json!([{"path": "caller.py", "quote": GUARD}, {"path": "caller.py", "quote": "invented()"}]);
    let claims = [other, finding("stats.py", DIVISION, "high")];
    let rulings = json!({"rulings": [{"id": "C1", "ruling": "confirmed", "worth": 5}, {"id": "C2", "ruling": "confirmed", "worth": 9}]});
    let panel = Panel::new(move |it| {
        if it.role == "refute" {
            Response::chat(&rulings.to_string(), "stop")
        } else {
            it.answer(&claims, &json!({}))
        }
    });
    let run = panel.review(&sandbox(), &[]);
    assert_eq!(run.places(), ["stats.py:2", "stats.py:1"]);
    assert_eq!(
        run.json()["findings"][1]["related"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
}

#[test]
fn a_checks_finding_skips_the_refuter_even_when_a_seat_repeats_it() {
    let sandbox = Sandbox::on_feature(&[]);
    let mut repeat = finding("a.py", "except Exception:\n    pass", "high");
    repeat["title"] = "The storage error is swallowed by an empty handler".into();
    let panel = Panel::finding(vec![repeat]);
    let run = panel.review(sandbox.write("a.py", SWALLOWED), &[]).exits(1);
    assert_eq!(
        (run.column("findings", "source"), panel.counts()[2]),
        (vec!["check:swallowed-error".into()], 0)
    );
    assert!(panel.asked()[0].prompt.contains("a.py:4-5: Empty handler"));
}

#[test]
fn the_refuter_unites_what_two_reviewers_found_but_never_one_reviewers_two() {
    let mut at_signature = finding("stats.py", "def average(items):", "high");
    at_signature["title"] = "Callers may pass nothing".into();
    let both = [finding("stats.py", DIVISION, "medium"), at_signature];
    for (is_one_each, places) in [
        (true, &["stats.py:1"][..]),
        (false, &["stats.py:1", "stats.py:2"]),
    ] {
        let both = both.clone();
        let panel = Panel::new(move |asked| {
            let own = usize::from(asked.prompt.contains("Start from security"));
            let findings = if is_one_each {
                &both[own..=own]
            } else {
                &both[..]
            };
            asked.answer(
                findings,
                &json!({"ruling": "confirmed", "worth": 8, "same_as": "C1"}),
            )
        });
        let run = panel.review(&sandbox(), &[]).exits(1);
        assert_eq!(run.places(), places);
        let first = &run.json()["findings"][0];
        assert_eq!(first["severity"], "high");
        assert_eq!(first["related"][0]["line"] == 2, is_one_each);
    }
}
