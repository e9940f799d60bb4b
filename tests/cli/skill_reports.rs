//! The formats of a skill review, and `validate` on them.

use std::{env, fs};

use crate::support::{Run, Sandbox};

const REPORT: &str = include_str!("../../src/report/contract/skill/fixtures/blocked.md");

/// A skill with a broken link and an odd path, and a sound one.
fn two_skills() -> Sandbox {
    let sandbox = Sandbox::folder();
    let front = |name| {
        format!("---\nname: {name}\ndescription: Sorts notes. Use when asked to sort notes.\n---\n")
    };
    sandbox.write(
        "odd é|(1)/SKILL.md",
        front("odd") + "Read [the guide](<gone|b.md>).\n",
    );
    sandbox.write("neat/SKILL.md", front("neat") + "Sort the notes by date.\n");
    sandbox
}

fn save(sandbox: &Sandbox, path: &str, format: &str) -> String {
    let file = sandbox.outside(format);
    fs::write(
        &file,
        sandbox.run(&["skill", path, "--format", format]).stdout,
    )
    .unwrap();
    file.to_str().unwrap().to_owned()
}

#[test]
fn our_own_reports_validate_with_their_citations() {
    let sandbox = two_skills();
    for path in [".", "odd é|(1)"] {
        let [report, record] = ["markdown", "json"].map(|format| save(&sandbox, path, format));
        let run = sandbox.run(&["validate", &report, &record]).exits(0);
        assert_eq!(
            run.stdout,
            format!("{report}: valid (skill)\n{record}: valid (skill-record)\n")
        );
    }
    let schema = sandbox.run(&["schema", "skills"]).exits(0).json();
    assert_eq!(schema["properties"]["skills"]["type"], "array");
}

#[test]
fn locations_are_looked_up_on_the_disk() {
    for (sandbox, when_absent) in [(Sandbox::folder(), 0), (Sandbox::on_feature(&[]), 1)] {
        let validate = |report: &str, flags: &[&str]| {
            sandbox
                .write("report.md", report)
                .run(&[&["validate", "report.md"], flags].concat())
        };
        validate(REPORT, &[]).exits(when_absent);
        validate(REPORT, &["--no-citations"]).exits(0);

        sandbox
            .write(".gitignore", "tidy\n")
            .write("tidy/SKILL.md", "a\n".repeat(6));
        let faults = validate(REPORT, &[]).exits(1).stdout;
        assert!(
            faults.contains(":10: [citation] `tidy/SKILL.md` has no line 7: it has 6"),
            "{faults}"
        );
        assert!(
            faults.contains(":11: [citation] there is no file `tidy/my run.sh`"),
            "{faults}"
        );

        sandbox
            .write("tidy/SKILL.md", "a\n".repeat(7))
            .write("tidy/my run.sh", "a\nb\n");
        validate(REPORT, &[]).exits(0);
        let packed = REPORT.replace("(tidy/my%20run.sh:2)", "(tidy/a.zip!/run.sh:2)");
        validate(&packed, &[]).exits(1);
        sandbox.write("tidy/a.zip", "PK");
        validate(&packed, &[]).exits(0);
    }
}

mod formats {
    use super::*;

    #[test]
    #[ignore = "needs check-jsonschema and SARIF_SCHEMA, which .ci/run provides"]
    fn sarif_and_json_pass_their_schemas() {
        let (sandbox, sarif_schema) = (two_skills(), env::var("SARIF_SCHEMA").unwrap());
        sandbox.write("schema.json", sandbox.run(&["schema", "skills"]).stdout);
        for (format, schema) in [("sarif", sarif_schema.as_str()), ("json", "schema.json")] {
            let mut check = sandbox.command("check-jsonschema");
            check.args(["--regex-variant", "python", "--schemafile", schema]);
            Run::of(check.arg(save(&sandbox, ".", format))).exits(0);
        }
    }
}
