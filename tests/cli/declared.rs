//! Checks that look beyond the changed files, or cannot read one.

use crate::support::Sandbox;

#[test]
fn a_removed_file_is_cited_with_the_unchanged_file_that_needs_it() {
    let sandbox = Sandbox::on_feature(&[("app.js", "require('./util');\n"), ("util.js", "\n")]);
    sandbox.git(&["rm", "-q", "util.js"]);
    let run = sandbox.review(&[]).exits(1);
    assert_eq!(run.places(), ["util.js:null"]);
    assert_eq!(run.json()["findings"][0]["related"][0]["path"], "app.js");
}

#[test]
fn a_narrowed_review_does_not_miss_what_lies_outside_it() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox
        .write("app.js", "require('./util');\n")
        .write("util.js", "\n");
    sandbox.review(&["uncommitted", "--", "app.js"]).exits(0);
    sandbox.review(&["app.js"]).exits(0);
}

#[test]
fn a_criterion_is_run_on_an_unchanged_file() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.commit(&[("spec.md", "`grep -c project README.md` returns 3.\n")]);
    assert_eq!(
        sandbox.review(&[]).exits(1).column("findings", "gate"),
        ["G5"]
    );
}

#[test]
fn a_file_too_complex_to_parse_is_unverified_and_stops_nothing() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.commit(&[("a.c", &"a /* ".repeat(20_000))]);
    let review = sandbox.review(&[]).exits(0).json();
    assert_eq!(review["status"], "checks-only");
    assert!(
        review["unverified"]
            .to_string()
            .contains("not fully checked (1 file): a.c")
    );
}
