//! What is GitLab's own: positions, quick actions, and a review made of several writes.

use serde_json::{Value, json};

use crate::posting::{all_over, assert_inert, three_hunks, unruly};
use crate::pulls::{advance_main, division};
use crate::support::forge::{Fault, Forge, refusal};
use crate::support::{DIVISION, Run, Sandbox, finding, reply};

fn average() -> Forge {
    Forge::gitlab(Sandbox::with_average())
}

#[test]
fn added_removed_and_context_lines_each_get_their_position() {
    let forge = Forge::gitlab(three_hunks("old.py"));
    advance_main(&forge, &[("later.py", "a = 1\n")]);
    forge.review_with(&all_over(), &["--post"]).exits(1);
    assert_eq!(
        forge.places(),
        [
            "new.py LEFT 50-50",
            "new.py RIGHT 10-10",
            "new.py RIGHT 40-40",
            "new.py RIGHT 51-51"
        ]
    );

    // The fake takes nothing less.
    let context = forge
        .writes()
        .into_iter()
        .find(|it| it.body["position"]["new_line"] == 51)
        .unwrap()
        .body;
    let send = |body| {
        forge
            .ask(
                "POST",
                "/projects/o%2Fr/merge_requests/7/discussions",
                "",
                body,
            )
            .status
    };
    for key in context["position"].as_object().unwrap().keys() {
        let mut thread = context.clone();
        thread["position"][key] = Value::Null;
        assert_eq!(send(thread), 400, "{key}");
    }
    assert_eq!(
        send(json!({"body": "Fine.\n/merge", "position": context["position"]})),
        418
    );
}

#[test]
fn model_text_runs_no_quick_action() {
    let forge = average();
    forge.review_with(&unruly(), &["--post"]).exits(1);
    assert_inert(&forge);
}

#[test]
fn a_suggestion_says_how_many_lines_it_replaces() {
    let (forge, mut finding) = (
        average(),
        finding(
            "stats.py",
            &format!("def average(items):\n{DIVISION}"),
            "high",
        ),
    );
    finding["replacement"] = "from statistics import mean".into();
    forge
        .review_with(&reply(&["stats.py"], &[finding]), &["--post"])
        .exits(1);
    assert!(
        forge.inline()[0]
            .1
            .contains("```suggestion:-0+1\nfrom statistics import mean\n```")
    );
}

#[test]
fn a_post_that_breaks_off_is_finished_with_no_duplicate() {
    let forge = average();
    forge.state().faults.extend([
        Fault::AfterStoring(502),
        Fault::Refuse(refusal(403, "403 Forbidden")),
    ]);
    forge.review_with(&division(), &["--post"]).exits(3);
    forge.run(forge.sandbox.proofmark(&["post"])).exits(0);
    assert_eq!((forge.summaries().len(), forge.inline().len()), (1, 1));
}

#[test]
fn a_refused_position_costs_only_its_thread_and_is_counted() {
    let forge = average();
    forge
        .state()
        .faults
        .push_back(Fault::Refuse(refusal(400, "line_code")));
    let pull = forge.review_with(&division(), &["--post"]).exits(1).json()["pull"].clone();
    assert_eq!([&pull["inline_posted"], &pull["inline_attempted"]], [0, 1]);
    assert!(forge.summaries()[0].contains("Empty input divides by zero"));
}

#[test]
fn a_pipeline_names_its_request_even_with_no_token() {
    let forge = average();
    let clone = forge.clone_with(&["--depth=1"]);
    forge.state().is_private = true;
    let [trial, head] = ["main", "feature"].map(|name| forge.sandbox.git(&["rev-parse", name]));
    let run = Run::of(clone.review_command(&[]).envs([
        ("CI_MERGE_REQUEST_IID", "7"),
        ("CI_PROJECT_PATH", "o/r"),
        ("CI_SERVER_URL", &forge.origin),
        ("CI_COMMIT_SHA", &trial),
        ("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA", &head),
        ("CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "main"),
    ]));
    assert_eq!(run.exits(0).json()["scope"]["head"], head);
}
