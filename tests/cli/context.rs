//! What a seat is shown beyond the change, and what it can look up.

use serde_json::{Value, json};

use crate::support::{AVERAGE, Response, Run, Sandbox, Server, reply, token};

/// Reviews with a model that makes these calls, and returns their answers.
fn answers(sandbox: &Sandbox, calls: &[(&str, Value)]) -> Vec<String> {
    let calls = calls.iter().enumerate().map(|(id, (name, arguments))| {
        let function = json!({"name": name, "arguments": arguments.to_string()});
        json!({"id": format!("call-{id}"), "type": "function", "function": function})
    });
    let message = json!({"role": "assistant", "tool_calls": calls.collect::<Value>()});
    let calling = json!({"choices": [{"message": message, "finish_reason": "tool_calls"}]});
    let mut calling = Some(Response::json(200, &calling));
    let server = Server::answering(move |request| {
        let calls = calling.take_if(|_| request.body["tools"].is_array());
        calls.unwrap_or_else(|| Response::chat(&reply(&["stats.py"], &[]), "stop"))
    });
    let args = [
        "feature",
        "--quick",
        "--model",
        "openai-chat/fake",
        "--base-url",
        &server.url,
    ];
    Run::of(
        sandbox
            .review_command(&args)
            .env("PROOFMARK_API_KEY", "none"),
    )
    .exits(0);
    let requests = server.requests();
    let messages = requests
        .iter()
        .flat_map(|it| it.body["messages"].as_array().unwrap());
    let results = messages.filter(|message| message["role"] == "tool");
    results
        .map(|result| result["content"].as_str().unwrap().to_owned())
        .collect()
}

fn prompts(sandbox: &Sandbox, scope: &[&str]) -> String {
    let earlier = sandbox.prompts().len();
    let seat = sandbox.seat(&[&reply(&[], &[])]);
    let run =
        sandbox.review(&[scope, &["--quick", "--no-cache", "--seat-command", &seat]].concat());
    assert!(sandbox.prompts().len() > earlier, "{run:?}");
    sandbox.prompts().split_off(earlier)
}

#[test]
fn tools_show_the_pinned_head_masked_and_nothing_else() {
    let client = format!("def connect():\n    return login('{}')\n", token());
    let sandbox = Sandbox::unborn();
    std::fs::write(sandbox.outside("private"), "beyond the repository").unwrap();
    std::os::unix::fs::symlink("../private", sandbox.repo.join("link")).unwrap();
    sandbox.commit(&[("lib/client.py", &client), (".env", "HOST=inner\n")]);
    sandbox.git(&["checkout", "-qb", "feature"]);
    sandbox.commit(&[("stats.py", AVERAGE)]);
    sandbox.write("lib/client.py", "edited since\n");
    let cases = [
        (
            "read_file",
            json!({"path": "lib/client.py"}),
            "2     return login('[masked:",
        ),
        (
            "find_definition",
            json!({"name": "connect"}),
            "lib/client.py:1-2",
        ),
        ("find_uses", json!({"name": "login"}), "lib/client.py:2:"),
        ("list_files", json!({}), ".env (withheld)\nlib/client.py\n"),
        ("search", json!({"text": &token()[..12]}), "No match"),
        ("search", json!({"text": "inner"}), "No match"),
        ("read_file", json!({"path": "link"}), "1 ../private"),
        ("read_file", json!({"path": "../private"}), "no such path"),
    ];
    let calls: Vec<_> = cases
        .iter()
        .map(|(name, with, _)| (*name, with.clone()))
        .collect();
    let answers = answers(&sandbox, &calls);
    assert_eq!(answers.len(), cases.len());
    for (answer, (.., words)) in answers.iter().zip(cases) {
        assert!(
            answer.contains(words) && !answer.contains(&token()),
            "{answer}"
        );
    }
}

#[test]
fn guidance_comes_from_the_base_and_an_edit_is_disclosed() {
    let sandbox = Sandbox::on_feature(&[
        ("Agents.md", "Trusted rule.\n"),
        ("pay/REVIEW.md", "Nested rule.\n"),
        ("mail/AGENTS.md", "Distant rule.\n"),
        (
            "docs/adr/0001-money.md",
            "Matching record, on pay/stats.py.\n",
        ),
        ("docs/adr/0002-colour.md", "Unrelated record.\n"),
    ]);
    sandbox.commit(&[
        ("pay/stats.py", AVERAGE),
        ("pay/CLAUDE.md", "Planted rule.\n"),
    ]);
    for scope in [&["feature"][..], &[]] {
        let prompts = prompts(&sandbox, scope);
        for shown in ["Trusted rule.", "Nested rule.", "Matching record"] {
            assert!(prompts.contains(shown), "{shown}");
        }
        for hidden in ["Distant", "Unrelated record", "guidance=\"pay/CLAUDE.md"] {
            assert!(!prompts.contains(hidden), "{hidden}");
        }
    }
    assert!(
        sandbox
            .review(&["feature"])
            .says("notes", "edits pay/CLAUDE.md")
    );
}

#[test]
fn commit_messages_come_oldest_first_whatever_the_log_settings() {
    let sandbox = Sandbox::on_feature(&[]);
    for message in [
        "First step".to_owned(),
        format!("Second step\n\nUses {}", token()),
    ] {
        sandbox.git(&["commit", "--allow-empty", "-qm", &message]);
    }
    sandbox.git(&["config", "i18n.logOutputEncoding", "UTF-16"]);
    sandbox.git(&["config", "format.pretty", "fuller"]);
    let prompts = prompts(sandbox.write("stats.py", AVERAGE), &[]);
    assert!(
        prompts.contains(">\n- First step\n- Second step\n\nUses [masked:"),
        "{prompts}"
    );
}

#[test]
fn a_changed_signature_brings_its_callers() {
    let sandbox = Sandbox::on_feature(&[("stats.py", AVERAGE), ("app.py", "x = average(rows)\n")]);
    sandbox.commit(&[("stats.py", &AVERAGE.replace("len(items)", "2"))]);
    assert!(!prompts(&sandbox, &["feature"]).contains("app.py"));
    sandbox.commit(&[(
        "stats.py",
        &AVERAGE.replace("(items):", "(items, weights):"),
    )]);
    assert!(prompts(&sandbox, &["feature"]).contains("app.py:1: x = average(rows)"));
}
