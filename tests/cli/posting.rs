//! `--post` and `proofmark post`, on GitHub.

use std::fs;

use serde_json::{Value, json};

use crate::pulls::{average, division, in_actions};
use crate::support::forge::{Fault, Forge, Place, TOKEN, refusal};
use crate::support::{
    AVERAGE, DIVISION, Panel, Response, Run, SWALLOWED, Sandbox, finding, one_seat, reply,
};

/// `feature` has 60 lines of `old_path` in `new.py`, with lines 10 and 40 rewritten and 50 removed.
pub fn three_hunks(old_path: &str) -> Sandbox {
    let old: String = (1..=60)
        .map(|number| format!("step_{number:02}()\n"))
        .collect();
    let sandbox = Sandbox::on_feature(&[(old_path, &old)]);
    sandbox.git(&["rm", "-q", old_path]);
    let new = old
        .replace("step_10", "early")
        .replace("step_40", "late")
        .replace("step_50()\n", "");
    sandbox.commit(&[("new.py", &new)]);
    sandbox
}

/// On an added line, on context, over a hunk's edge, outside the hunks, and on a removed line.
pub fn all_over() -> String {
    let findings = [
        ("early()", "Runs before the lock is taken"),
        ("step_52()", "Needs the cache that was warmed"),
        (
            "late()\nstep_41()\nstep_42()\nstep_43()\nstep_44()",
            "Writes twice",
        ),
        ("step_25()", "Reads a stale total"),
        ("step_50()", "Nothing closes the socket now"),
    ];
    reply(
        &["new.py"],
        &findings.map(|(quote, title)| titled("new.py", quote, "high", title)),
    )
}

/// A reply that tries to mention, act and embed from each of its fields.
pub fn unruly() -> String {
    let text = "/merge\n/approve\n@octocat @_team ![x](https://example.invalid/x.png) <img src=x>";
    let finding = json!({"path": "stats.py", "quote": DIVISION, "severity": "high", "title": text, "impact": text,
                         "fix": text, "replacement": "    return '''\n/merge\n'''"});
    json!({"summary": text, "reviewed": ["stats.py"], "findings": [finding]}).to_string()
}

#[track_caller]
pub fn assert_inert(forge: &Forge) {
    let posts = forge.state().posts.clone();
    assert_eq!(posts.len(), 2);
    for body in posts.iter().map(|post| &post.body) {
        assert!(body.contains("octocat"), "{body}");
        assert!(
            !["@octocat", "@\\_", "![x]", "<img", "\n/"]
                .iter()
                .any(|it| body.contains(it)),
            "{body}"
        );
    }
}

fn titled(path: &str, quote: &str, severity: &str, title: &str) -> Value {
    json!({"path": path, "quote": quote, "severity": severity, "title": title, "impact": title, "fix": title})
}

/// A request with a finding in each of `count` files; every fourth is a blocker.
fn crowded(count: usize, text: impl Fn(usize) -> String) -> Forge {
    let (sandbox, mut findings) = (Sandbox::on_feature(&[]), Vec::new());
    let paths: Vec<String> = (0..count).map(|number| format!("f{number}.py")).collect();
    for (number, path) in paths.iter().enumerate() {
        sandbox.write(path, format!("call_{number}()\n"));
        findings.push(titled(
            path,
            &format!("call_{number}()"),
            if number % 4 == 3 { "high" } else { "medium" },
            &text(number),
        ));
    }
    sandbox.commit(&[]);
    let forge = Forge::github(sandbox);
    forge
        .run(
            Panel::finding(findings)
                .command(&forge.sandbox, &["7", "--post", "--quick", "--no-refute"]),
        )
        .exits(1);
    forge
}

fn posting(run: &Run) -> (Value, Value, Value) {
    let pull = &run.json()["pull"];
    (
        pull["comments"].clone(),
        pull["inline_posted"].clone(),
        pull["inline_attempted"].clone(),
    )
}

fn posted(inline: usize, attempted: usize) -> (Value, Value, Value) {
    (json!("posted"), json!(inline), json!(attempted))
}

#[test]
fn the_fake_refuses_what_github_does() {
    let forge = Forge::github(three_hunks("old.py"));
    let send = |review| forge.ask("POST", "/repos/o/r/pulls/7/reviews", "", review);
    let on = |first: Option<u32>, line: u32, side: &str| {
        let comment = json!({"path": "new.py", "body": "b", "start_line": first, "start_side": side, "line": line, "side": side});
        json!({"event": "COMMENT", "body": "b", "comments": [comment]})
    };
    for review in [
        on(None, 14, "RIGHT"),
        on(None, 11, "LEFT"),
        on(Some(10), 40, "RIGHT"),
        on(Some(10), 10, "RIGHT"),
        json!({"event": "COMMENT", "body": "x".repeat(65_537)}),
        json!({"event": "COMMENT", "body": "b", "commit_id": "0".repeat(40)}),
        json!({"event": "REQUEST_CHANGES", "body": "b"}),
    ] {
        assert_eq!(send(review).status, 422);
    }
    assert!(forge.state().posts.is_empty());
    assert_eq!(
        [on(Some(7), 13, "RIGHT"), on(None, 50, "LEFT")].map(|it| send(it).status),
        [200; 2]
    );
}

#[test]
fn one_comment_review_lands_on_the_reviewed_commit_even_of_ones_own_request() {
    let forge = average();
    let run = forge.review_with(&division(), &["--post"]).exits(1);
    assert_eq!(
        (posting(&run), forge.places()),
        (posted(1, 1), vec!["stats.py RIGHT 2-2".into()])
    );
    let [write] = &forge.writes()[..] else {
        panic!("{:?}", forge.writes())
    };
    assert_eq!(
        [&write.body["event"], &write.body["commit_id"]],
        [&json!("COMMENT"), &run.json()["scope"]["head"]]
    );
    assert!(forge.summaries()[0].contains("`blocked`"));
    assert_eq!(
        run.json()["pull"]["review_url"],
        format!("{}/o/r/pull/7#post-0", forge.origin)
    );
}

#[test]
fn anchors_stay_inside_one_hunk_and_the_rest_goes_in_the_body() {
    let forge = Forge::github(three_hunks("old.py"));
    forge.review_with(&all_over(), &["--post"]).exits(1);
    assert_eq!(
        forge.places(),
        [
            "new.py LEFT 50-50",
            "new.py RIGHT 10-10",
            "new.py RIGHT 40-43",
            "new.py RIGHT 51-51"
        ]
    );
    assert!(forge.writes().len() == 1 && forge.summaries()[0].contains("Reads a stale total"));
}

#[test]
fn a_422_is_answered_once_by_folding_the_comments_into_the_body() {
    let unresolved = || {
        Fault::Refuse(Response::json(
            422,
            &json!({"errors": ["Line could not be resolved"]}),
        ))
    };
    let forge = average();
    forge
        .state()
        .faults
        .extend([unresolved(), unresolved(), unresolved()]);
    forge.review_with(&division(), &["--post"]).exits(3);
    assert_eq!(forge.writes().len(), 2);
    assert_eq!(
        posting(&forge.review_with(&division(), &["--post"]).exits(1)),
        posted(0, 1)
    );
    assert!(
        forge.inline().is_empty() && forge.summaries()[0].contains("Empty input divides by zero")
    );
}

#[test]
fn a_502_is_resent_only_if_nothing_was_stored() {
    for (fault, writes) in [
        (Fault::AfterStoring(502), 1),
        (Fault::Refuse(refusal(502, "Bad Gateway")), 2),
    ] {
        let forge = average();
        forge.state().faults.push_back(fault);
        assert_eq!(
            posting(&forge.review_with(&division(), &["--post"]).exits(1)),
            posted(1, 1)
        );
        assert_eq!(
            (
                forge.writes().len(),
                forge.summaries().len(),
                forge.inline().len()
            ),
            (writes, 1, 1)
        );
    }
}

#[test]
fn a_rate_limit_is_waited_out_but_never_for_ever() {
    let limited = |status, seconds| {
        Fault::Refuse(
            refusal(status, "You have exceeded a secondary rate limit")
                .with_header("retry-after", seconds),
        )
    };
    let spent = refusal(403, "API rate limit exceeded").with_header("x-ratelimit-remaining", "0");
    for (faults, exit, writes) in [
        (vec![limited(429, "0"), limited(403, "1")], 1, 3),
        (vec![limited(429, "3600")], 3, 1),
        (
            vec![Fault::Refuse(
                spent.with_header("x-ratelimit-reset", "99999999999"),
            )],
            3,
            1,
        ),
        ((0..9).map(|_| limited(429, "0")).collect(), 3, 4),
    ] {
        let forge = average();
        forge.state().faults = faults.into();
        let run = forge.review_with(&division(), &["--post"]).exits(exit);
        assert_eq!(
            (
                forge.writes().len(),
                run.stderr.contains("rate limit resets")
            ),
            (writes, exit == 3)
        );
    }
}

#[test]
fn a_pending_review_is_left_alone() {
    let forge = average();
    forge.state().has_pending_review = true;
    assert!(
        forge
            .review_with(&division(), &["--post"])
            .exits(3)
            .stderr
            .contains("submit or discard it")
    );
    assert_eq!(forge.writes().len(), 1);
}

#[test]
fn nothing_is_posted_once_the_head_has_moved() {
    let forge = average();
    let sandbox = &forge.sandbox;
    sandbox.commit(&[("later.py", "a = 1\n")]);
    let seat = format!(
        "git -C {} push -q origin HEAD:refs/pull/7/head; {}",
        sandbox.repo.display(),
        sandbox.seat(&[&division()])
    );
    let run = forge.check(&one_seat(&seat, &["--post"])).exits(3);
    assert!(
        run.stderr.contains("the head has moved") && forge.writes().is_empty(),
        "{run:?}"
    );
}

#[test]
fn a_failed_post_keeps_the_report_and_is_made_later_with_no_model() {
    let forge = average();
    forge.state().faults.push_back(Fault::Refuse(refusal(
        403,
        "Resource not accessible by integration",
    )));
    let (sandbox, seat) = (&forge.sandbox, forge.sandbox.seat(&[&division()]));
    let mut command = in_actions(&forge, sandbox, &one_seat(&seat, &["--post"]));
    let run = Run::of(command.env("GITHUB_TOKEN", TOKEN)).exits(3);
    assert_eq!(
        (posting(&run).0, run.places()),
        (json!("failed"), vec!["stats.py:2".into()])
    );
    assert!(
        run.stderr.contains("\n::error file=stats.py,line=2")
            && run.stderr.contains("proofmark post"),
        "{run:?}"
    );

    let prompts = sandbox.prompts();
    for _ in 0..2 {
        let again = Run::of(sandbox.proofmark(&["post"]).env("GITHUB_TOKEN", TOKEN)).exits(0);
        assert_eq!(
            again.stdout,
            format!("{}/o/r/pull/7#post-0\n", forge.origin)
        );
    }
    assert_eq!(
        (
            sandbox.prompts(),
            forge.summaries().len(),
            forge.inline().len()
        ),
        (prompts, 1, 1)
    );
    assert!(
        !forge.summaries()[0].contains("failed"),
        "{}",
        forge.summaries()[0]
    );
    assert_eq!(
        posting(&sandbox.run(&["render", "--format", "json"])).0,
        "posted"
    );
}

#[test]
fn a_record_from_elsewhere_cannot_say_where_the_token_goes() {
    let (forge, record) = (average(), "../record.json");
    let clone = forge.clone_with(&[]);
    fs::write(
        clone.repo.join(record),
        forge.review_with(&division(), &[]).stdout,
    )
    .unwrap();
    let seen = forge.requests().len();
    for _ in 0..2 {
        Run::of(
            clone
                .proofmark(&["post", record])
                .env("GITHUB_TOKEN", TOKEN),
        )
        .exits(3);
    }
    assert!(
        forge.requests()[seen..]
            .iter()
            .all(|it| it.header("authorization").is_none())
    );
    forge.run(clone.proofmark(&["post", record])).exits(0);
    assert_eq!(forge.places(), ["stats.py RIGHT 2-2"]);
}

#[test]
fn at_most_thirty_comments_are_inline_by_rank_and_no_nit() {
    let forge = crowded(40, |number| format!("Fault {number}"));
    assert_eq!(forge.inline().len(), 30);
    assert!(
        (3..40)
            .step_by(4)
            .all(|number| forge.places().contains(&format!("f{number}.py RIGHT 1-1")))
    );
    assert!((0..40).all(|number| forge.summaries()[0].contains(&format!("`f{number}.py:1`"))));

    let forge = average();
    forge
        .review_with(
            &reply(&["stats.py"], &[finding("stats.py", DIVISION, "low")]),
            &["--post"],
        )
        .exits(0);
    assert!(
        forge.inline().is_empty() && forge.summaries()[0].contains("Empty input divides by zero")
    );
}

#[test]
fn a_huge_body_is_cut_to_fit_and_keeps_every_blocker() {
    let forge = crowded(200, |number| {
        format!("Fault {number} {}", "<é> ".repeat(150))
    });
    let body = &forge.summaries()[0];
    assert!(
        body.contains("`proofmark render`") && body.contains("`blocked`"),
        "{body}"
    );
    assert!(
        (3..200)
            .step_by(4)
            .all(|number| body.contains(&format!("`f{number}.py:1`")))
    );
}

#[test]
fn a_suggestion_is_offered_only_where_it_parses() {
    for (replacement, block) in [
        (
            "    return mean(items)",
            Some("```suggestion\n    return mean(items)\n```"),
        ),
        (
            "    return '```'",
            Some("````suggestion\n    return '```'\n````"),
        ),
        ("    return mean(items", None),
        ("    return 1  # \u{202e}", None),
        ("", Some("```suggestion\n```")),
    ] {
        let (forge, mut finding) = (average(), finding("stats.py", DIVISION, "high"));
        forge.push(&[("stats.py", &format!("{AVERAGE}    pass\n"))]);
        finding["replacement"] = replacement.into();
        forge
            .review_with(&reply(&["stats.py"], &[finding]), &["--post"])
            .exits(1);
        let body = &forge.inline()[0].1;
        assert!(
            block.map_or(!body.contains("suggestion"), |block| body.contains(block)),
            "{body}"
        );
    }
}

#[test]
fn later_pushes_get_a_delta_from_a_fresh_clone_with_no_duplicate() {
    let workflow = average();
    workflow.state().account = "github-actions[bot]";
    for forge in [workflow, Forge::gitlab(Sandbox::with_average())] {
        let round = |findings: &[Value]| {
            forge
                .run(
                    Panel::seeing_a_fix(findings.to_vec(), "import mean")
                        .command(&forge.clone_with(&[]), &["7", "--post"]),
                )
                .exits(1)
        };
        let division = [finding("stats.py", DIVISION, "high")];
        round(&division);
        forge.push(&[("stats.py", &format!("import os\n\n{AVERAGE}"))]);
        assert_eq!(
            round(&division).json()["round"]["earlier"][0]["disposition"],
            "outstanding"
        );
        assert!(forge.summaries()[1].starts_with("## Re-Review Round-2"));
        assert_eq!(forge.places(), ["stats.py RIGHT 2-2"]);

        forge.push(&[
            ("stats.py", "from statistics import mean\n"),
            ("save.py", SWALLOWED),
        ]);
        let third = round(&[]).json()["round"].clone();
        assert_eq!(
            [&third["number"], &third["earlier"][0]["disposition"]],
            [&json!(3), &json!("resolved")]
        );
        assert_eq!((forge.summaries().len(), forge.inline().len()), (3, 2));

        forge.push(&[("stats.py", AVERAGE)]);
        round(&division);
        round(&division);
        assert_eq!((forge.summaries().len(), forge.inline().len()), (4, 3));
    }
}

#[test]
fn a_rerun_on_the_same_head_posts_nothing_however_long_the_thread() {
    let forge = average();
    (0..230).for_each(|_| {
        forge.say(
            "stranger",
            "Nice.",
            Place::Review {
                commit: String::new(),
            },
        )
    });
    let urls = [(); 2].map(|()| {
        forge.review_with(&division(), &["--post"]).exits(1).json()["pull"]["review_url"].clone()
    });
    assert_eq!((forge.writes().len(), &urls[0]), (1, &urls[1]));
}

#[test]
fn a_marker_from_another_account_is_not_believed() {
    let forge = average();
    forge.review_with(&division(), &["--post"]).exits(1);
    forge
        .state()
        .posts
        .iter_mut()
        .for_each(|post| post.author = "stranger");
    assert_eq!(
        forge.review_with(&division(), &["--post"]).exits(1).json()["round"],
        Value::Null
    );
    assert_eq!((forge.summaries().len(), forge.inline().len()), (1, 1));
}

#[test]
fn model_text_cannot_mention_act_or_embed() {
    let forge = average();
    forge.review_with(&unruly(), &["--post"]).exits(1);
    assert_inert(&forge);
}
