//! SARIF, annotations and the page, from real reviews.

use std::process::Command;
use std::{env, fs};

use serde_json::json;

use crate::support::{Run, SWALLOWED, Sandbox, finding, one_seat, reply, token};

pub const MARKUP: &str = "\"'></script></pre><img src=x onerror=document.title='ran'><b id=mine>";
pub const ODD_PATH: &str = "<img src=x> é%,#\"/a.py";

/// A check's finding, and a seat's on an odd path, a removed line and a whole path.
pub fn hostile_change() -> (Sandbox, String) {
    let sandbox = Sandbox::on_feature(&[("guard.py", "a = 1\nb = 2\ncheck(a)\nrun(a)\n")]);
    let line = format!("show(\"\"\"{MARKUP}\"\"\")");
    sandbox.commit(&[
        ("store.py", SWALLOWED),
        (ODD_PATH, &format!("{line}\n")),
        ("guard.py", "a = 1\nb = 2\nrun(a)\n"),
        ("plain.py", "x = 1\n"),
    ]);
    let findings = [
        json!({"path": ODD_PATH, "quote": line, "severity": "critical", "category": "SEC",
               "title": format!("Markup {MARKUP}\n::error::x"), "impact": MARKUP, "fix": MARKUP,
               "replacement": format!("hide({MARKUP})")}),
        finding("guard.py", "check(a)", "medium"),
        json!({"path": "plain.py", "quote": null, "severity": "low", "title": "Unused module", "impact": "i", "fix": "f"}),
        json!({"path": MARKUP, "quote": "not there", "severity": "low", "title": MARKUP, "impact": "i", "fix": "f"}),
    ];
    let seat = sandbox.seat(&[&reply(
        &["store.py", ODD_PATH, "guard.py", "plain.py"],
        &findings,
    )]);
    (sandbox, seat)
}

pub fn review_as(sandbox: &Sandbox, format: &str, seat: &str) -> Command {
    sandbox.proofmark(&[vec!["review", "--format", format], one_seat(seat, &[])].concat())
}

#[test]
fn sarif_carries_the_manual_and_can_be_imported() {
    let (sandbox, seat) = hostile_change();
    let run = Run::of(&mut review_as(&sandbox, "sarif", &seat)).exits(1);
    let rules = run.json()["runs"][0]["tool"]["driver"]["rules"].take();
    assert_eq!(rules[0]["id"], "review/security");
    assert_eq!(rules[1]["id"], "swallowed-error");
    assert_eq!(
        rules[1]["help"]["markdown"],
        sandbox.run(&["explain", "swallowed-error"]).stdout
    );

    let file = sandbox.outside("own.sarif");
    fs::write(&file, &run.stdout).unwrap();
    let imported = sandbox
        .review(&["--import", file.to_str().unwrap()])
        .exits(1);
    for place in [format!("{ODD_PATH}:1"), "plain.py:1".into()] {
        assert!(imported.places().contains(&place), "{}", imported.stdout);
    }
}

#[test]
#[ignore = "needs check-jsonschema and SARIF_SCHEMA, which .ci/run provides"]
fn sarif_passes_the_official_schema() {
    let (sandbox, seat) = hostile_change();
    let is_valid = |files: &[&str]| {
        let mut check = sandbox.command("check-jsonschema");
        check.args(["--regex-variant", "python", "--schemafile"]);
        check.arg(env::var_os("SARIF_SCHEMA").unwrap());
        Run::of(check.args(files.iter().map(|name| sandbox.outside(name))))
    };
    let save = |name: &str, seat: &str, args: &[&str]| {
        let sarif = Run::of(review_as(&sandbox, "sarif", seat).args(args)).stdout;
        fs::write(sandbox.outside(name), &sarif).unwrap();
        sarif
    };
    let contracts = ["pr", "rules", "staff", "security"];
    for contract in contracts {
        save(contract, &seat, &["--contract", contract]);
    }
    save("empty", &seat, &["staged"]);
    let incomplete = save("incomplete", "false", &[]);
    is_valid(&[&contracts[..], &["empty", "incomplete"]].concat()).exits(0);

    fs::write(
        sandbox.outside("broken"),
        incomplete.replace("\"startLine\"", "\"line\""),
    )
    .unwrap();
    is_valid(&["broken"]).exits(1);
}

#[test]
fn github_annotates_and_appends_the_summary() {
    let (sandbox, seat) = hostile_change();
    let summary = sandbox.outside("summary.md");
    fs::write(&summary, "Earlier.").unwrap();
    let mut command = review_as(&sandbox, "github", &seat);
    let run = Run::of(command.env("GITHUB_STEP_SUMMARY", &summary)).exits(1);
    let starts: Vec<&str> = run
        .stdout
        .lines()
        .map(|it| it.split("title=").next().unwrap())
        .collect();
    assert_eq!(
        starts,
        [
            "::error file=<img src=x> é%25%2C#\"/a.py,line=1,endLine=1,",
            "::error file=store.py,line=4,endLine=5,",
            "::warning file=guard.py,line=3,endLine=3,",
            "::notice file=plain.py,line=1,endLine=1,",
            "::notice ",
        ]
    );
    let markdown = Run::of(&mut review_as(&sandbox, "markdown", &seat)).stdout;
    assert_eq!(
        fs::read_to_string(summary).unwrap(),
        format!("Earlier.\n\n{markdown}")
    );

    let run = Run::of(command.env("GITHUB_STEP_SUMMARY", sandbox.outside("no/folder"))).exits(3);
    assert!(run.stdout.starts_with("::error ") && run.stderr.contains("step summary"));
}

#[test]
fn the_page_shows_the_diff_but_no_secret_or_withheld_file() {
    let sandbox = Sandbox::on_feature(&[]);
    let code = format!("import visible\nkey = '{}'\n", token());
    sandbox.commit(&[("a.py", &code), (".env", "PRIVATE_NAME=abc\n")]);
    let page = sandbox.run(&["review", "--format", "html"]).exits(1).stdout;
    assert!(
        page.contains(r#"<span class="keyword">import</span> visible"#)
            && page.contains("[masked:")
    );
    assert!(!page.contains(&token()[4..]) && !page.contains("PRIVATE_NAME"));
}

#[test]
fn a_stored_review_has_its_diff_while_the_repository_does() {
    for scope in [&[][..], &["feature"], &["HEAD"]] {
        let (sandbox, seat) = hostile_change();
        let record = sandbox.outside("record.json");
        fs::write(&record, sandbox.review_by(&seat, scope).exits(1).stdout).unwrap();
        let render = |sandbox: &Sandbox, format| {
            sandbox
                .run(&["render", record.to_str().unwrap(), "--format", format])
                .exits(0)
        };
        assert!(
            render(&sandbox, "patch").stdout.contains("\n+hide("),
            "{scope:?}"
        );
        assert!(render(&sandbox, "html").stdout.contains("row added"));

        let elsewhere = Sandbox::folder();
        assert!(render(&elsewhere, "patch").stderr.contains("not at hand"));
        let page = render(&elsewhere, "html").stdout;
        assert!(page.contains("check(a)") && !page.contains("row added"));
        assert!(
            render(&elsewhere, "sarif")
                .stdout
                .contains("What stays quiet")
        );
    }
}
