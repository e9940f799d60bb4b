//! A review says which settings shaped it, and what it left out or could not parse.

use crate::support::{SWALLOWED, Sandbox, reply};

const CHECK_OFF: &str = "checks.swallowed-error = \"off\"\n";

#[test]
fn an_uncommitted_configuration_is_named_even_outside_the_scope() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.write("a.py", SWALLOWED).git(&["add", "a.py"]);
    sandbox.write("proofmark.toml", CHECK_OFF);
    for scope in [&["staged"][..], &["a.py"], &["uncommitted", "--", "a.py"]] {
        assert_eq!(
            sandbox.review(scope).exits(0).column("notes", "text")[..2],
            [
                "Uncommitted work edits proofmark.toml, which configures reviews; this review used \
                 your uncommitted version.",
                "The configuration turns off 1 check: swallowed-error."
            ]
        );
    }
}

#[test]
fn touching_the_configuration_or_the_rules_does_not_make_the_branchs_count() {
    let rules = "| Kind | Rule | Check |\n|-|-|-|\n| Leave-alone | Fine | swallowed-error |\n";
    for (path, text) in [
        ("proofmark.toml", CHECK_OFF),
        ("CODE_REVIEW_RULES.md", rules),
    ] {
        let sandbox = Sandbox::on_feature(&[]);
        sandbox.commit(&[(path, text), ("a.py", SWALLOWED)]);
        let run = sandbox
            .write(path, format!("{text}\n"))
            .review(&[])
            .exits(1);
        assert!(run.says(
            "notes",
            "used the base's version and not your uncommitted one"
        ));
    }
}

#[test]
fn a_check_that_the_base_turns_off_is_named() {
    let sandbox = Sandbox::on_feature(&[("proofmark.toml", CHECK_OFF)]);
    sandbox.commit(&[("a.py", SWALLOWED)]);
    let run = sandbox.review(&["feature"]).exits(0);
    assert_eq!(
        run.column("notes", "text"),
        ["The configuration turns off 1 check: swallowed-error."]
    );
    assert_eq!(run.json()["gates"]["G1"], "not-examined");
}

#[test]
fn uncommitted_work_is_named_by_each_scope_that_ends_at_the_checkout() {
    let sandbox = Sandbox::with_average();
    sandbox.git(&["update-ref", "refs/remotes/origin/main", "main"]);
    let notes = |scope: &[&str]| sandbox.review(scope).column("notes", "text");
    assert!(notes(&["feature"]).is_empty());

    sandbox
        .write("staged.py", "a = 1\n")
        .git(&["add", "staged.py"]);
    sandbox
        .write("README.md", "Edited.\n")
        .write("new/a.py", SWALLOWED);
    for scope in ["feature", "main..feature", "HEAD", "unpushed"] {
        assert_eq!(
            notes(&[scope]),
            [
                "Uncommitted work is outside this scope, and was not reviewed (3 files): README.md, \
              new/a.py, staged.py."
            ]
        );
    }
    assert_eq!(
        notes(&["staged"]),
        [
            "Unstaged work is outside this scope, and was not reviewed (2 files): README.md, new/a.py."
        ]
    );
    for scope in [&[][..], &["HEAD~1"], &["feature", "--", "stats.py"]] {
        assert!(notes(scope).is_empty(), "{scope:?}");
    }
}

#[test]
fn a_dirty_submodule_is_named_and_its_filters_are_not_run() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.git(&["init", "-q", "lib"]);
    sandbox
        .write("lib/a.py", "a = 1\n")
        .write("lib/.gitattributes", "* filter=x\n");
    sandbox.git(&["-C", "lib", "add", "-A"]);
    sandbox.git(&["-C", "lib", "commit", "-qm", "Start"]);
    sandbox.commit(&[(
        ".gitmodules",
        "[submodule \"lib\"]\npath = lib\nurl = ./lib\n",
    )]);
    assert!(
        sandbox
            .review(&["uncommitted"])
            .exits(4)
            .column("notes", "text")
            .is_empty()
    );

    let mark = sandbox.outside("ran");
    sandbox.git(&[
        "-C",
        "lib",
        "config",
        "filter.x.clean",
        &format!("touch {}", mark.display()),
    ]);
    sandbox
        .write("lib/a.py", "a = 2\n")
        .write("lib/b.py", SWALLOWED);
    let note = "Uncommitted work inside a submodule was not reviewed (1 submodule): lib.";
    for scope in ["uncommitted", "staged", "feature"] {
        assert_eq!(sandbox.review(&[scope]).column("notes", "text"), [note]);
    }
    for format in ["text", "markdown", "github", "sarif", "html"] {
        let report = sandbox
            .run(&["review", "uncommitted", "--format", format])
            .exits(4)
            .stdout;
        assert!(report.contains(note), "{report}");
    }
    assert!(!mark.exists());
}

#[test]
fn source_that_no_code_check_parses_is_not_plainly_checked() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.commit(&[
        (
            "App.kt",
            "fun a() { try { b() } catch (e: Exception) {} }\n",
        ),
        ("App.swift", "let a = 1\n"),
        ("notes.md", "Text.\n"),
        ("tool", "#!/usr/bin/perl\nprint 1;\n"),
    ]);
    let run = sandbox.review(&[]).exits(0);
    assert_eq!(
        run.column("files", "coverage"),
        ["partial", "partial", "checked", "partial"]
    );
    assert_eq!(run.json()["gates"]["G1"], "not-examined");
    let line = "App.kt, App.swift, tool: no code check can parse it, so only the text checks ran";
    assert_eq!(sandbox.run(&["review"]).stdout.matches(line).count(), 1);

    let all = reply(&["App.kt", "App.swift", "notes.md", "tool"], &[]);
    assert_eq!(
        sandbox.review_with(&all, &[]).column("files", "coverage"),
        ["read"; 4]
    );
}

#[test]
fn the_scripts_of_components_are_checked() {
    let sandbox = Sandbox::on_feature(&[]);
    let code = "async function load() {\n  try { await fetch('/a'); } catch (e) {}\n}\n";
    sandbox.commit(&[
        (
            "A.vue",
            &format!("<template>\n  <p>debugger</p>\n</template>\n<script>\n{code}</script>\n"),
        ),
        (
            "B.svelte",
            "<script lang=\"ts\">\n  let a: number = 1;\n  debugger;\n</script>\n<p>{a}</p>\n",
        ),
    ]);
    let run = sandbox.review(&[]).exits(1);
    assert_eq!(run.places(), ["A.vue:6", "B.svelte:3"]);
    assert_eq!(run.column("files", "coverage"), ["checked"; 2]);
}
