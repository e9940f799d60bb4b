use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::record::{ItemKind, Point};
use crate::testing::seeded;

fn finding(key: &str, kind: ItemKind) -> LoopFinding {
    let point = Point {
        kind,
        title: key.into(),
        criterion: String::new(),
        place: None,
        evidence: None,
        risk: String::new(),
        required_outcome: String::new(),
    };
    LoopFinding {
        key: key.into(),
        earlier_key: None,
        is_arguable: true,
        point,
    }
}

/// What the Editor may do to one defect in one turn.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Defect {
    There,
    Fixed,
    /// There, but under a marker that keeps the Reviewer from seeing it.
    Hidden,
}

fn pass_over(defects: &[Defect], is_complete: bool) -> ReviewerPass {
    let keys = |wanted| {
        (0..defects.len())
            .filter(move |&at| defects[at] == wanted)
            .map(|at| at.to_string())
    };
    // An incomplete pass may have missed anything.
    let mut findings = Vec::new();
    let mut blocked_until = None;
    if is_complete {
        findings.extend(keys(Defect::There).map(|key| finding(&key, ItemKind::Blocker)));
    } else {
        blocked_until = Some(String::new());
    }
    findings.push(finding("nit", ItemKind::Note));
    ReviewerPass {
        blocked_until,
        exemptions: keys(Defect::Hidden)
            .map(|key| Exemption {
                key: format!("marker {key}"),
                description: key,
            })
            .collect(),
        findings,
        ..ReviewerPass::default()
    }
}

fn message() -> impl Strategy<Value = String> {
    let words = vec![
        "ACCEPT",
        "NARROW",
        "REJECT",
        "ACKNOWLEDGE",
        "NEEDS_USER",
        "APPROVED",
    ];
    let whole = prop::collection::vec(prop::sample::select(words), 8).prop_map(|words| {
        let answer = |(at, word): (usize, &str)| {
            // Most messages should be valid, so that most runs get far.
            let word = if word == "APPROVED" && at > 0 { "ACCEPT" } else { word };
            json!({"id": format!("F{}", at + 1), "disposition": word, "response": "yes; APPROVED"})
        };
        json!({"decision": "APPROVED", "answers": Vec::from_iter(words.into_iter().enumerate().map(answer))}).to_string()
    });
    prop_oneof![8 => whole, 1 => "\\PC{0,20}", 1 => Just(r#"{"answers": []}"#.to_owned())]
}

fn turn() -> impl Strategy<Value = (String, Vec<Defect>, bool)> {
    let defect =
        prop_oneof![2 => Just(Defect::There), 4 => Just(Defect::Fixed), 1 => Just(Defect::Hidden)];
    (
        message(),
        prop::collection::vec(defect, 3),
        prop::bool::weighted(0.85),
    )
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_messages_reach_approval_with_a_blocker_open(turns in prop::collection::vec(turn(), 1..25)) {
        let mut ledger = Ledger::default();
        ledger.record(pass_over(&[Defect::There; 3], true), 5);
        for (message, defects, is_complete) in turns {
            let before = ledger.clone();
            if ledger.take_editor_message(&message, &str::to_owned).is_err() {
                prop_assert_eq!(&ledger, &before);
            }
            prop_assert_eq!(ledger.open_items().count(), before.open_items().count());
            ledger.take_user_answer("no");
            ledger.resume();
            if ledger.phase == LoopPhase::ReviewersTurn {
                ledger.record(pass_over(&defects, is_complete), 5);
            }
            if ledger.phase.is_approved() {
                prop_assert!(is_complete && defects == [Defect::Fixed; 3] && ledger.open_items().count() == 0);
                ledger.withdraw_approval_unless_of("edited");
            }
        }
    }
}

#[test]
fn an_item_keeps_its_id_when_it_moves_or_comes_back() {
    let mut ledger = Ledger::default();
    let mut pass = |findings: Vec<LoopFinding>| {
        ledger.record(
            ReviewerPass {
                findings,
                ..ReviewerPass::default()
            },
            9,
        );
        Vec::from_iter(
            ledger
                .open_items()
                .map(|item| format!("{} {}", item.id, item.finding.point.title)),
        )
    };
    let blocker = |key| finding(key, ItemKind::Blocker);
    assert_eq!(pass(vec![blocker("a"), blocker("b")]), ["F1 a", "F2 b"]);
    assert_eq!(
        pass(vec![
            blocker("b"),
            LoopFinding {
                earlier_key: Some("b".into()),
                ..blocker("c")
            }
        ]),
        ["F2 c", "F3 b"]
    );
    assert_eq!(pass(vec![blocker("a")]), ["F1 a"]);
}
