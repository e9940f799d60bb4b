//! The engine loses no claim: a blocker leaves the verdict only on evidence against it.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::support::{Panel, Response, Run, Sandbox, finding, reply, ruling};

const SHOP: &str = "def price(item):\n    return item.cents\n\n\n\n\n\n\
                    def cheapest(items):\n    return min(price(it) for it in items)\n";
const BILL: &str = "from shop import price\n\n\ndef bill(item):\n    return price(item) * 2\n";
const RULES: &str =
    "| Kind | Severity | Subject | Rule |\n|-|-|-|-|\n| Flag | P2 | style | Keep it tidy |\n";
const EDIT: &str = "def price(item, currency):";
const UNTOUCHED: &str = "return min(price(it) for it in items)";
const CALLER: &str = "return price(item) * 2";

/// `price` gains a parameter, which breaks a caller in its own file and one in `bill.py`.
fn shop() -> Sandbox {
    let files = [
        ("shop.py", SHOP),
        ("bill.py", BILL),
        ("CODE_REVIEW_RULES.md", RULES),
    ];
    let sandbox = Sandbox::on_feature(&files);
    sandbox.commit(&[("shop.py", &SHOP.replace("def price(item):", EDIT))]);
    sandbox
}

fn with(mut object: Value, more: Value) -> Value {
    object
        .as_object_mut()
        .unwrap()
        .extend(more.as_object().unwrap().clone());
    object
}

/// A model whose reviewers say `message`, and whose refuters give these rulings in turn.
fn model(message: String, rulings: Vec<Value>) -> Panel {
    let mut turn = 0;
    Panel::new(move |asked| {
        if asked.role != "refute" {
            return Response::chat(&message, "stop");
        }
        turn += 1;
        match &rulings[turn.min(rulings.len()) - 1] {
            Value::Null => Response::error(400, "bad", "No."),
            ruling => asked.answer(&[], ruling),
        }
    })
}

fn review(sandbox: &Sandbox, claim: Value, rulings: &[Value]) -> (Run, Panel) {
    let panel = model(reply(&["shop.py", "views.py"], &[claim]), rulings.to_vec());
    (panel.review(sandbox, &["--quick", "--no-save"]), panel)
}

fn confirmed(sandbox: &Sandbox, claim: Value) -> Run {
    review(sandbox, claim, &[ruling("confirmed")]).0
}

#[test]
fn a_blocker_on_untouched_code_counts_until_refuters_show_that_it_is_old() {
    let sandbox = shop();
    let old = |quote: &str| json!({"ruling": "predates", "reason": "It was so.", "quote": quote});
    for said in [json!({}), json!({"predates_change": true})] {
        let claim = with(finding("shop.py", UNTOUCHED, "critical"), said);
        assert_eq!(
            confirmed(&sandbox, claim.clone()).exits(1).places(),
            ["shop.py:9"]
        );
        for rulings in [
            vec![old(EDIT)],
            vec![old("made_up()")],
            vec![old(UNTOUCHED), ruling("unsure")],
        ] {
            review(&sandbox, claim.clone(), &rulings).0.exits(1);
        }
        let (run, panel) = review(&sandbox, claim, &[old(UNTOUCHED)]);
        assert_eq!(panel.counts()[2], 2);
        assert!(run.exits(0).says("notes", "so not counted: shop.py:9"));
    }
}

#[test]
fn a_deleted_decorator_makes_its_function_part_of_the_change() {
    let view = "def wipe(request):\n    User.objects.all().delete()\n";
    let sandbox = Sandbox::on_feature(&[("views.py", &format!("@login_required\n{view}"))]);
    sandbox.commit(&[("views.py", view)]);
    for severity in ["medium", "critical"] {
        let run = confirmed(
            &sandbox,
            finding("views.py", "def wipe(request):", severity),
        );
        assert_eq!(run.exits(1).places(), ["views.py:1"]);
    }
}

#[test]
fn a_broken_caller_in_an_unchanged_file_counts() {
    let sandbox = shop();
    for severity in ["medium", "critical"] {
        let claim = finding("bill.py", CALLER, severity);
        let (run, panel) = review(&sandbox, claim.clone(), &[ruling("confirmed")]);
        let run = run.exits(1);
        assert_eq!(run.places(), ["bill.py:5"]);
        assert_eq!(run.column("findings", "quote"), [format!("    {CALLER}")]);
        let refuter = panel.asked().pop().unwrap().prompt;
        assert!(
            refuter.contains(&format!("bill.py:5:     {CALLER}")),
            "{refuter}"
        );
        assert!(refuter.contains(EDIT), "{refuter}");

        let cause = json!({"related": [{"path": "shop.py", "quote": EDIT}]});
        let run = confirmed(&sandbox, with(claim, cause)).exits(1);
        assert_eq!(run.places(), ["shop.py:1"]);
        assert_eq!(run.json()["findings"][0]["related"][0]["path"], "bill.py");
    }
    assert_eq!(
        confirmed(&sandbox, finding("shop.py", CALLER, "high")).places(),
        ["bill.py:5"]
    );
}

#[test]
fn a_finding_in_an_unchanged_file_is_in_every_report() {
    let sandbox = shop();
    let claims = [
        finding("bill.py", CALLER, "high"),
        finding("shop.py", EDIT, "high"),
    ];
    let seat = sandbox.seat(&[&reply(&["shop.py"], &claims)]);
    for contract in ["pr", "rules", "staff", "security"] {
        for format in ["text", "markdown", "sarif", "html", "github"] {
            let report = sandbox
                .report_by(&seat, format, &["--contract", contract])
                .exits(1)
                .stdout;
            assert!(report.contains("bill.py"), "{report}");
            if format == "markdown" {
                std::fs::write(sandbox.outside("report.md"), report).unwrap();
                sandbox.run(&["validate", "../report.md"]).exits(0);
            }
        }
    }
}

#[test]
fn a_near_miss_is_placed_and_a_useless_fix_is_only_dropped() {
    let sandbox = shop();
    let claim = finding("shop.py", "def price(item, curency):", "critical");
    let (run, panel) = review(&sandbox, claim, &[ruling("confirmed")]);
    assert_eq!(run.exits(1).column("findings", "quote"), [EDIT]);
    assert!(
        panel.asked()[1]
            .prompt
            .contains("misquoted these lines as: def price(item, curency)")
    );

    let claim = with(
        finding("shop.py", EDIT, "critical"),
        json!({"replacement": EDIT}),
    );
    assert_eq!(
        confirmed(&sandbox, claim)
            .exits(1)
            .column("findings", "replacement"),
        ["null"]
    );
}

#[test]
fn a_blocker_that_cannot_be_placed_leaves_this_round_and_the_next_incomplete() {
    let sandbox = shop();
    for (path, quote) in [
        ("shop.py", "charge(card, total)"),
        ("till.py", "charge(card, total)"),
    ] {
        let panel = model(
            reply(&["shop.py"], &[finding(path, quote, "high")]),
            Vec::new(),
        );
        for args in [&["--quick"][..], &["--quick", "--since", "last"]] {
            let run = panel.review(&sandbox, args).exits(3);
            assert_eq!(run.json()["verdict"], Value::Null);
            assert!(run.says("unverified", &format!("(claimed high): cites {path}")));
        }
        sandbox.run(&["history", "prune", "--keep", "0"]).exits(0);
    }
}

#[test]
fn a_draft_in_the_reasoning_is_never_the_reply() {
    let sandbox = shop();
    let clean = with(
        serde_json::from_str(&reply(&["shop.py"], &[])).unwrap(),
        json!({"summary": "Fine. ".repeat(99)}),
    );
    let blocking = reply(&["shop.py"], &[finding("shop.py", EDIT, "high")]);
    let brief = reply(&["shop.py"], &[]);
    for (message, exit) in [
        (format!("{clean}\n</think>\n{blocking}"), 1),
        (format!("{blocking}\n</think>\n{brief}"), 0),
        (format!("<thought>{blocking}</thought>{brief}"), 0),
        (format!("<think>{clean}"), 3),
    ] {
        sandbox.review_with(&message, &[]).exits(exit);
    }
}

/// A claim of `high` or worse, with any of the fields that could let it slip away.
fn any_blocker() -> impl Strategy<Value = Value> {
    let place = select(vec![
        json!({"path": "shop.py", "quote": EDIT}),
        json!({"path": "shop.py", "quote": "def price(item):"}),
        json!({"path": "shop.py", "quote": UNTOUCHED}),
        json!({"path": "./shop.py", "quote": "def price(item, curency):"}),
        json!({"path": "shop.py", "quote": "charge(card, total)"}),
        json!({"path": "shop.py", "quote": null}),
        json!({"path": "bill.py", "quote": CALLER}),
        json!({"path": "bill.py", "quote": null}),
        json!({"path": "till.py", "quote": CALLER}),
        json!({"path": "till.py", "quote": null}),
    ]);
    let extras = vec![
        json!({"predates_change": true}),
        json!({"predates_change": false}),
        json!({"replacement": EDIT}),
        json!({"fix": UNTOUCHED}),
        json!({"absent": {"text": "def bill"}}),
        json!({"rule": "style"}),
        json!({"confidence": "low", "gate": "G4", "line": 99}),
        json!({"related": [{"path": "shop.py", "quote": EDIT}]}),
    ];
    let extras = prop::sample::subsequence(extras, 0..=3);
    (select(vec!["high", "critical"]), place, extras).prop_map(|(severity, place, extras)| {
        extras
            .into_iter()
            .fold(with(finding("", "", severity), place), with)
    })
}

/// A ruling, or null for a refuter that fails; with whether it has a quote that the engine can verify.
fn any_ruling() -> impl Strategy<Value = (Value, bool)> {
    let cites = |word, quote| with(ruling(word), json!({"path": "shop.py", "quote": quote}));
    let verified = [cites("refuted", EDIT), cites("predates", UNTOUCHED)];
    let unverified = [
        with(ruling("confirmed"), json!({"worth": 0})),
        ruling("unsure"),
        ruling("refuted"),
        cites("refuted", "def price(item, curency):"),
        cites("predates", EDIT),
        Value::Null,
    ];
    prop_oneof![
        select(verified.to_vec()).prop_map(|it| (it, true)),
        select(unverified.to_vec()).prop_map(|it| (it, false)),
    ]
}

#[test]
fn no_reply_with_a_blocker_exits_0_without_two_verified_quotes() {
    let sandbox = shop();
    let twin = select(vec![
        None,
        Some(json!({"severity": "low", "rule": "style", "predates_change": true})),
    ]);
    let reasoning = select(vec![
        "",
        "{\"reviewed\": [\"shop.py\"], \"findings\": []}</think>",
    ]);
    let flags = select(vec![
        vec!["--quick"],
        vec!["--quick", "--no-refute"],
        vec!["--quick", "--contract", "staff"],
        vec!["--quick", "--contract", "security"],
        vec!["--default"],
    ]);
    let cases = (
        any_blocker(),
        twin,
        reasoning,
        flags,
        any_ruling(),
        any_ruling(),
    );
    let config = Config {
        cases: 96,
        rng_seed: RngSeed::Fixed(14),
        failure_persistence: None,
        ..Config::default()
    };
    let passes = Cell::new(0);
    let outcome =
        TestRunner::new(config).run(&cases, |(claim, twin, reasoning, flags, first, second)| {
            let mut claims = Vec::from_iter(twin.map(|twin| with(claim.clone(), twin)));
            claims.push(claim);
            let message = format!("{reasoning}{}", reply(&["shop.py"], &claims));
            let panel = model(message, vec![first.0, second.0]);
            let run = panel.review(&sandbox, &[&flags[..], &["--no-save"]].concat());
            if run.code == Some(0) {
                passes.set(passes.get() + 1);
                prop_assert!(
                    first.1 && second.1 && panel.counts()[2] == 2,
                    "{}",
                    run.stdout
                );
            } else {
                prop_assert!(matches!(run.code, Some(1 | 3)), "{:?}", run);
            }
            Ok(())
        });
    outcome.unwrap();
    assert!(
        passes.get() > 5,
        "only {} cases show that evidence does count",
        passes.get()
    );
}

#[test]
fn a_guard_that_the_change_deletes_refutes_nothing() {
    let guarded =
        "def mean(all):\n    if not all:\n        return 0\n    return sum(all) / len(all)\n";
    let sandbox = Sandbox::on_feature(&[("shop.py", guarded)]);
    sandbox.commit(&[(
        "shop.py",
        &guarded.replace("    if not all:\n        return 0\n", ""),
    )]);
    let claim = finding("shop.py", "return sum(all) / len(all)", "critical");
    for (quote, exit) in [("if not all:", 1), ("def mean(all):", 0)] {
        let refuted = json!({"ruling": "refuted", "reason": "It is guarded.", "quote": quote});
        review(&sandbox, claim.clone(), &[refuted]).0.exits(exit);
    }
}

#[test]
fn a_blocker_beside_the_list_or_dropped_in_a_repair_is_no_pass() {
    let sandbox = shop();
    let (clear, claim) = (
        reply(&["shop.py"], &[]),
        finding("shop.py", EDIT, "critical"),
    );
    let mut unfinished = claim.clone();
    unfinished.as_object_mut().unwrap().remove("fix");
    let firsts = [
        (reply(&["shop.py"], &[unfinished]), 3),
        (format!("{clear} Also: {claim}"), 3),
        (
            json!({"reviewed": ["shop.py"], "findings": [], "issues": [claim]}).to_string(),
            3,
        ),
        (format!("<think>{claim}</think> I lost my place."), 0),
    ];
    for (first, exit) in firsts {
        let mut messages = vec![clear.clone(), first];
        let panel = Panel::new(move |_| Response::chat(&messages.pop().unwrap(), "stop"));
        let run = panel
            .review(&sandbox, &["--quick", "--no-save"])
            .exits(exit);
        assert_eq!(
            run.says("unverified", "left out a high or critical finding"),
            exit == 3
        );
    }
}

#[test]
fn two_blockers_that_one_seat_lists_apart_fall_one_by_one() {
    let sandbox = shop();
    let titles = [
        "SQL injection through `name`",
        "`name` is put into the SQL, allowing injection",
    ];
    let claims =
        titles.map(|title| with(finding("shop.py", EDIT, "high"), json!({"title": title})));
    let refuted = json!({"ruling": "refuted", "reason": "No.", "quote": EDIT});
    let message = reply(&["shop.py"], &claims);

    let run = model(message.clone(), vec![ruling("confirmed")]).review(&sandbox, &["--no-save"]);
    assert_eq!(run.column("findings", "title"), [titles[0]]);
    assert!(run.column("findings", "impact")[0].contains(titles[1]));

    let panel = model(message, vec![refuted.clone(), refuted, ruling("confirmed")]);
    let run = panel.review(&sandbox, &["--quick", "--no-save"]).exits(1);
    assert_eq!(run.column("findings", "title"), [titles[1]]);
}
