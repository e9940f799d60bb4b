//! Snapshots of whole outputs: each contract in each format, the schemas, the tools and the prompts.
//!
//! `INSTA_UPDATE=always cargo test` rewrites them. A changed prompt voids every stored reply to it.

use std::fs;

use insta::assert_snapshot;
use serde_json::json;

use crate::mcp::client::Client;
use crate::support::{Run, Sandbox, sample};

/// The formats that every contract has.
const FORMATS: [&str; 7] = [
    "text", "markdown", "json", "sarif", "html", "github", "patch",
];

fn formats_of(contract: &str) -> Vec<&'static str> {
    let own: &[&str] = match contract {
        "pr" => &["envelope"],
        "staff" | "security" => &["vote"],
        _ => &[],
    };
    [&FORMATS[..], own].concat()
}

/// The exit code and the output, without what differs between machines, days and releases.
fn transcript(sandbox: &Sandbox, run: &Run) -> String {
    format!(
        "exit {}\n{}",
        run.code.unwrap(),
        portable(sandbox, &run.stdout)
    )
}

fn portable(sandbox: &Sandbox, text: &str) -> String {
    let today = jiff::tz::Offset::UTC
        .to_datetime(jiff::Timestamp::now())
        .date();
    text.replace(sandbox.outside("").to_str().unwrap(), "/sandbox/")
        .replace(&today.to_string(), "[today]")
        .replace(env!("CARGO_PKG_VERSION"), "[version]")
}

/// A page's style sheet and script are the same in every report.
pub fn without_assets(page: &str) -> String {
    let mut page = page.to_owned();
    for (opening, closing) in [("<style>", "</style>"), ("<script>", "</script>")] {
        if let (Some(start), Some(end)) = (page.find(opening), page.find(closing)) {
            page.replace_range(start + opening.len()..end, "…");
        }
    }
    page
}

/// Snapshots one review in each format of each contract.
fn assert_reports(name: &str, sandbox: &Sandbox, args: &[&str]) {
    for contract in ["pr", "rules", "staff", "security"] {
        let mut reports = String::new();
        for format in formats_of(contract) {
            let flags = [
                "review",
                "--no-save",
                "--contract",
                contract,
                "--format",
                format,
            ];
            let report = transcript(sandbox, &sandbox.run(&[&flags, args].concat()));
            reports += &format!("════ --format {format}: {}\n", without_assets(&report));
        }
        assert_snapshot!(format!("{name}_{contract}"), reports);
    }
}

#[test]
fn reports_with_findings() {
    let sandbox = sample::project();
    // The record holds a digest of the command, so that must not name the scratch folder.
    fs::write(sandbox.outside("reply.json"), sample::reply()).unwrap();
    let seat = "cat > /dev/null; cat ../reply.json";
    assert_reports(
        "findings",
        &sandbox,
        &["feature", "--quick", "--seat-command", seat],
    );
}

#[test]
fn reports_of_a_review_whose_model_failed() {
    let args = [
        "feature",
        "--quick",
        "--seat-command",
        "false",
        "--",
        "stats.py",
    ];
    assert_reports("incomplete", &sample::project(), &args);
}

#[test]
fn short_reports() {
    let sandbox = sample::project();
    let reviews = [
        ("checks_only", &["feature", "--", "stats.py"][..]),
        ("empty", &["staged"]),
        ("dry_run", &["feature", "--dry-run"]),
    ];
    for (name, args) in reviews {
        let report = |format| {
            let run = sandbox.run(&[&["review", "--format", format], args].concat());
            format!("════ --format {format}: {}\n", transcript(&sandbox, &run))
        };
        assert_snapshot!(name, ["text", "markdown", "json"].map(report).concat());
    }
}

#[test]
fn a_second_round() {
    let sandbox = sample::project();
    sandbox.run(&["review"]).exits(1);
    sandbox.commit(&[("store.py", "def save(db, row):\n    db.execute(row)\n")]);
    let run = sandbox.run(&["review", "--since", "last", "--format", "markdown"]);
    assert_snapshot!(transcript(&sandbox, &run));
}

#[test]
fn skill_reports() {
    let sandbox = sample::project();
    let report = |format| {
        let run = sandbox.run(&["skill", "skills/tax", "--format", format]);
        format!(
            "════ --format {format}: {}\n",
            without_assets(&transcript(&sandbox, &run))
        )
    };
    assert_snapshot!(
        ["text", "markdown", "json", "sarif", "html"]
            .map(report)
            .concat()
    );
}

#[test]
fn a_loops_brief_and_report() {
    let sandbox = sample::project();
    let answers = json!({"answers": [
        {"id": "F1", "disposition": "ACCEPT", "response": "The error now rises."},
        {"id": "F2", "disposition": "ACKNOWLEDGE"},
    ]});
    let editor = format!("cat > ../brief; echo 'import db' > store.py; echo '{answers}'");
    let run = sandbox.run(&[
        "loop",
        "--task",
        "job",
        "--checks-only",
        "--editor",
        &editor,
    ]);
    let [brief, report] = ["brief", "repo/reports/adversarial-review/job.md"].map(|name| {
        portable(
            &sandbox,
            &fs::read_to_string(sandbox.outside(name)).unwrap(),
        )
    });
    assert_snapshot!(format!(
        "{}════ brief\n{brief}\n════ report\n{report}",
        transcript(&sandbox, &run)
    ));
}

#[test]
fn schemas() {
    let documents = "review skills envelope reply collect-reply refute-reply loop editor-brief \
                     editor-reply eval";
    let sandbox = Sandbox::folder();
    for document in documents.split_whitespace() {
        let schema = sandbox.run(&["schema", document]).exits(0).stdout;
        assert_snapshot!(format!("schema_{document}"), schema);
    }
}

#[test]
fn mcp_tools() {
    let sandbox = sample::project();
    assert_snapshot!(serde_json::to_string_pretty(&Client::of(&sandbox, &[]).tools).unwrap());
}

#[test]
fn prompts() {
    let jobs = [
        ("deep", &["review", "feature", "--deep"][..]),
        (
            "rules",
            &[
                "review",
                "feature",
                "--quick",
                "--no-refute",
                "--contract",
                "rules",
            ],
        ),
        (
            "staff",
            &[
                "review",
                "feature",
                "--quick",
                "--no-refute",
                "--contract",
                "staff",
            ],
        ),
        (
            "security",
            &[
                "review",
                "feature",
                "--quick",
                "--no-refute",
                "--contract",
                "security",
            ],
        ),
        ("skill", &["skill", "skills/tax"]),
    ];
    for (name, args) in jobs {
        let sandbox = sample::project();
        let reply = match name {
            "skill" => json!({"reviewed": ["SKILL.md"], "findings": []}).to_string(),
            _ => sample::reply(),
        };
        let seat =
            sandbox.seat(&[&reply]) + "; echo \"════ end of $PROOFMARK_SEAT_ROLE\" >> prompts";
        sandbox.run(&[args, &["--jobs", "1", "--seat-command", &seat]].concat());
        assert_snapshot!(format!("prompts_{name}"), sandbox.prompts());
    }
}
