use std::collections::BTreeSet;

use super::*;
use crate::skills::capabilities::capabilities;

fn listed(set: &BTreeSet<String>) -> Vec<&str> {
    set.iter().map(String::as_str).collect()
}

#[test]
fn hosts_are_those_that_something_connects_to() {
    let body = "See https://docs.test. Fetch https://rules.test/a.\n\n\
                ```sh\ncurl https://me@API.test:8/x \"https://$ID.wild.test\"\n```";
    let script =
        "# https://licence.test\nNS = 'http://www.w3.org/2000/svg'\nget('wss://live.test')";
    let found = capabilities(&Package::skill_with(
        body,
        &[("a.py", script), ("run", "#!/bin/sh")],
    ));
    assert_eq!(
        listed(&found.hosts),
        ["api.test", "live.test", "rules.test", "wild.test"]
    );
    assert_eq!(listed(&found.executables), ["a.py", "run"]);
}

#[test]
fn tools_are_read_in_every_form() {
    for tools in [
        "Read Bash(git add *)",
        "Read, Bash(git add *)",
        "\n- Read\n- Bash(git add *)",
    ] {
        let found = capabilities(&with_keys(&format!("allowed-tools: {tools}")));
        assert_eq!(listed(&found.tools), ["Bash(git add *)", "Read"]);
    }
    let settings = [("settings.json", r#"{"permissions": {"allow": ["Edit"]}}"#)];
    assert_eq!(
        listed(&capabilities(&Package::for_test(Kind::Plugin, &settings)).tools),
        ["Edit"]
    );
}

#[test]
fn moving_a_line_changes_nothing() {
    let of = |body| capabilities(&Package::skill_with(body, &[]));
    assert_eq!(listed(&of("!`date`").hooks), ["`!` command: date"]);
    assert_eq!(of("!`date`"), of("Hello\n\n!`date`"));
}
