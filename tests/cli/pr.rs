//! The `pr` contract's archive and plans, and `validate` and `tally`.

use std::fs::{self, File};
use std::path::Path;

use serde_json::json;

use crate::support::{DIVISION, Run, SWALLOWED, Sandbox, finding, reply, token};

fn swallowing() -> Sandbox {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.commit(&[("app/store.py", SWALLOWED)]);
    sandbox
}

/// Sorted, and with `DATE` for a date at the start.
fn names(folder: &Path) -> Vec<String> {
    let name = |entry: std::io::Result<fs::DirEntry>| match entry
        .unwrap()
        .file_name()
        .into_string()
        .unwrap()
    {
        name if name.starts_with("20") => format!("DATE{}", &name[10..]),
        name => name,
    };
    let mut names: Vec<String> = fs::read_dir(folder).unwrap().map(name).collect();
    names.sort();
    names
}

#[test]
fn each_review_is_archived_with_its_envelope_and_evidence() {
    let sandbox = Sandbox::with_average();
    sandbox.git(&["checkout", "-qb", "Fix/$(x)#1"]);
    let mut claim = finding("stats.py", DIVISION, "high");
    claim["impact"] = token().into();
    for flags in [
        &["Fix/$(x)#1"][..],
        &["Fix/$(x)#1"],
        &["--no-save"],
        &["--contract", "staff"],
    ] {
        sandbox
            .review_with(&reply(&["stats.py"], &[claim.clone()]), flags)
            .exits(1);
    }
    let folder = sandbox.repo.join(".git/proofmark/reports");
    let (evidence, reports): (Vec<_>, Vec<_>) = names(&folder)
        .into_iter()
        .partition(|it| it.contains("-stage2-"));
    assert_eq!(
        reports,
        [
            "DATE-fix-x-1-r2.json",
            "DATE-fix-x-1-r2.md",
            "DATE-fix-x-1.json",
            "DATE-fix-x-1.md"
        ]
    );
    assert_eq!(
        evidence
            .iter()
            .map(|it| it.ends_with("-r2.md"))
            .collect::<Vec<_>>(),
        [true, false]
    );
    for path in fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        assert!(!fs::read_to_string(&path).unwrap().contains(&token()));
        sandbox.run(&["validate", path.to_str().unwrap()]).exits(0);
    }
}

#[test]
fn a_reports_folder_is_outside_the_scope_but_hides_nothing_else() {
    let sandbox = swallowing();
    for folder in ["out", "out", "app", "app"] {
        assert_eq!(
            sandbox.review(&["--reports-dir", folder]).exits(1).paths(),
            ["app/store.py"]
        );
    }
    assert!(names(&sandbox.repo.join("out")).contains(&"DATE-diff-r2.md".into()));
    assert!(
        sandbox
            .review(&["--reports-dir", "README.md/x"])
            .exits(1)
            .says("notes", "not saved")
    );
}

#[test]
fn citations_resolve_at_the_named_head_or_in_the_work_tree() {
    let sandbox = swallowing();
    let report = sandbox
        .run(&["review", "feature", "--format", "markdown"])
        .exits(1)
        .stdout;
    let judge = |text: &str| {
        let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let bytes: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
        fs::write(sandbox.outside("report"), bytes).unwrap();
        Run::of(
            sandbox
                .proofmark(&["validate", "-"])
                .stdin(File::open(sandbox.outside("report")).unwrap()),
        )
    };
    sandbox.commit(&[("app/store.py", "pass\n")]);
    assert_eq!(judge(&report).exits(0).stdout, "-: valid (pr)\n");
    let line = 1 + report
        .lines()
        .position(|line| line.contains("Evidence"))
        .unwrap();
    let beyond = judge(&report.replacen("store.py:4-5`", "store.py:4`, `:6`", 1))
        .exits(1)
        .stdout;
    assert!(
        beyond.starts_with(&format!(
            "-:{line}: [citation] `app/store.py` has no line 6"
        )),
        "{beyond}"
    );

    let unpinned = |place: &str| {
        judge(&format!(
            "ship it · 97%\nmust-fix=0 should-fix=0 nit=1 unverified=0\n- See {place}"
        ))
    };
    fs::remove_file(sandbox.write("new.py", "a\nb\n").repo.join("README.md")).unwrap();
    for (place, code) in [
        ("new.py:1-2", 0),
        ("store.py:1", 0),
        ("README.md:1", 0),
        ("new.py:2-3", 1),
        ("../repo/new.py:1", 1),
    ] {
        unpinned(place).exits(code);
    }
}

#[test]
fn validate_tells_invalid_from_unreadable() {
    let sandbox = Sandbox::folder();
    sandbox.write("a.md", "Looks good.\n");
    assert!(
        sandbox
            .run(&["validate", "a.md"])
            .exits(1)
            .stdout
            .starts_with("a.md:1: [contract] ")
    );
    sandbox
        .run(&["validate", "gone.md"])
        .assert_refused(&["gone.md"]);
    let both = sandbox
        .run(&["validate", "--format", "json", "gone.md", "a.md"])
        .exits(2);
    assert_eq!(both.column("files", "valid"), ["false"]);
}

#[test]
fn plans_overwrite_nothing_and_stay_out_of_later_reviews() {
    let sandbox = swallowing();
    sandbox
        .run(&["plan", "F1"])
        .assert_refused(&["no stored review"]);
    sandbox.review(&["feature"]).exits(1);
    sandbox
        .run(&["plan", "F1", "F9"])
        .assert_refused(&["F9", "F1"]);
    let [first, second] = [(); 2].map(|()| sandbox.run(&["plan", "f1"]).exits(0).stdout);
    assert!(
        first.starts_with("plans/audit-") && second.contains("-r2/001-empty-handler"),
        "{second}"
    );
    let plan = fs::read_to_string(sandbox.repo.join(first.lines().next().unwrap())).unwrap();
    assert!(plan.contains("- **Priority**: P1") && plan.contains("    except Exception:\n"));
    let command = plan.lines().find(|line| line.starts_with("git ")).unwrap();
    assert_eq!(
        Run::of(sandbox.command("sh").args(["-c", command]))
            .exits(0)
            .stdout,
        ""
    );

    sandbox
        .run(&["plan", "F1", "--output", "."])
        .assert_refused(&["README.md"]);
    sandbox.run(&["plan", "F1", "--output", "app"]).exits(0);
    assert_eq!(sandbox.review(&[]).paths(), ["app/store.py"]);
}

#[test]
fn tally_gives_the_nine_worked_rows() {
    let sandbox = Sandbox::folder();
    let tally = |findings: serde_json::Value, flags: &str| {
        let words = ["tally", "f.json"]
            .into_iter()
            .chain(flags.split_whitespace());
        sandbox
            .write("f.json", findings.to_string())
            .run(&words.collect::<Vec<_>>())
    };
    let (must, should, nit) = (
        &json!({"severity": "high"}),
        &json!({"mergeClass": "should-fix"}),
        &json!({"severity": "Low"}),
    );
    for (findings, flags, line) in [
        (json!([]), "--unmet-safe 1", "needs fixes · 85%"),
        (json!([]), "--unmet-unsafe 1", "blocked · 60%"),
        (json!([nit, nit]), "", "ship it · 94%"),
        (json!([]), "--unverified 2", "ship it · 80%"),
        (json!([should]), "", "needs fixes · 85%"),
        (json!([should, nit]), "", "needs fixes · 82%"),
        (json!([must]), "", "blocked · 60%"),
        (
            json!([must, should, should, nit]),
            "--unverified 1",
            "blocked · 17%",
        ),
        (json!([must, must, must]), "", "blocked · 0%"),
    ] {
        assert!(
            tally(findings, flags)
                .exits(0)
                .stdout
                .starts_with(&format!("{line}\nmust-fix="))
        );
    }
    assert_eq!(
        tally(json!([should]), "--contract staff").stdout,
        "Request changes\n"
    );
    assert!(
        tally(json!([]), "--contract rules")
            .stdout
            .starts_with("score 5/5\n")
    );
    assert_eq!(tally(json!([must]), "--format json").json()["score"], 60);
    tally(json!([must, {"mergeClass": "dire"}]), "").assert_refused(&["item 2", "dire"]);
    tally(json!([{"severity": "high", "mergeClass": "nit"}]), "")
        .assert_refused(&["item 1", "differ"]);
}

#[test]
fn schemas_require_what_is_always_there() {
    let sandbox = swallowing();
    let schema = |name: &str| sandbox.run(&["schema", name]).exits(0).json();
    for (name, format) in [("review", "json"), ("envelope", "envelope")] {
        let (schema, output) = (
            schema(name),
            sandbox.run(&["review", "--format", format]).json(),
        );
        let required = schema["required"].as_array().unwrap();
        assert!(
            required
                .iter()
                .all(|key| output.get(key.as_str().unwrap()).is_some())
        );
        assert!(
            output
                .as_object()
                .unwrap()
                .keys()
                .all(|key| schema["properties"].get(key).is_some())
        );
    }
    let required = json!(["path", "quote", "severity", "title", "impact", "fix"]);
    assert_eq!(schema("reply")["$defs"]["Proposal"]["required"], required);
}

#[test]
#[ignore = "needs check-jsonschema, which .ci/run provides"]
fn real_output_passes_its_schema() {
    let sandbox = Sandbox::with_average();
    let check = |name: &str, document: &str| {
        fs::write(
            sandbox.outside("schema"),
            sandbox.run(&["schema", name]).stdout,
        )
        .unwrap();
        fs::write(sandbox.outside("document"), document).unwrap();
        Run::of(sandbox.command("check-jsonschema").args([
            "--schemafile",
            "../schema",
            "../document",
        ]))
    };
    let reply = reply(&["stats.py"], &[finding("stats.py", DIVISION, "high")]);
    check("reply", &reply).exits(0);
    for contract in ["rules", "staff", "security", "pr"] {
        let record = sandbox
            .review_with(&reply, &["--contract", contract, "--since", "last"])
            .stdout;
        check("review", &record).exits(0);
        check("review", &record.replace("\"high\"", "\"dire\"")).exits(1);
    }
    check(
        "envelope",
        &sandbox.run(&["render", "--format", "envelope"]).stdout,
    )
    .exits(0);
}
