//! Tests of the engine, run with the real catalogue.

use std::collections::BTreeMap;

use proptest::prelude::*;

use super::engine::{self, ChangeView, Check, FileFilter, ManualPage, Method};
use super::fixtures::{first_lines, lines_found, outcome_of};
use super::*;
use crate::code::change::{Change, Edit, FileChange, FileClass, InMemory, Version};
use crate::code::finding::{Category, Gate, Severity};
use crate::code::text::Text;
use crate::testing::seeded;

const SWALLOW: &str = "try:\n    db.save(x)\nexcept Exception:\n    pass\n";

fn marked(comment: &str) -> String {
    SWALLOW.replace("except", &format!("# {comment}\nexcept"))
}

fn added(code: &str, settings: &CheckSettings) -> CheckResults {
    outcome_of(&[("a.py", "", code)], settings)
}

/// A patch that adds `hunk` at line 10 of a file.
fn lines_found_in_hunk(path: &str, hunk: &str) -> Vec<u32> {
    let text = Text::new("\n".repeat(9) + hunk).with_gaps(Vec::from_iter(Some(1..10)));
    let edits = vec![Edit {
        removed: 10..10,
        added: 10..text.line_count() + 1,
    }];
    let file = FileChange::with_edits(None, Some(Version::text_file(path, text)), edits);
    let outcome = run(
        &Change {
            files: Vec::from_iter(file),
        },
        None,
        &CheckSettings::default(),
    );
    assert!(outcome.gaps.is_empty());
    first_lines(&outcome)
}

#[test]
fn the_catalogue_is_sorted_and_documented() {
    assert!(catalogue().is_sorted_by(|one, next| one.id < next.id));
    for check in catalogue() {
        let manual = check.manual();
        assert!(
            check
                .id
                .bytes()
                .all(|byte| byte.is_ascii_lowercase() || byte == b'-')
        );
        assert!((10..80).contains(&check.summary.len()), "{}", check.id);
        assert!(manual.starts_with(&format!("# {}\n", check.id)));
        let sections: Vec<&str> = manual.split("\n## ").skip(1).collect();
        assert_eq!(sections.len(), 5, "{}", check.id);
        assert!(
            sections.iter().all(|section| section.len() > 40),
            "{}",
            check.id
        );
    }
}

#[test]
fn a_finding_names_its_gate_and_definition() {
    let code = format!(
        "class Store:\n  def put(x):\n    {}",
        SWALLOW.replace('\n', "\n    ")
    );
    let finding = &added(&code, &CheckSettings::default()).findings[0];
    assert_eq!(finding.location.to_string(), "a.py:5-6");
    assert_eq!(
        (finding.gate, finding.definition.as_deref()),
        (Some(Gate::G1), Some("Store.put"))
    );
}

#[test]
fn old_code_stays_quiet() {
    let indented = format!("if y:\n  {}", SWALLOW.replace('\n', "\n  "));
    let filler = "a()\nb()\nc()\nd()\ne()\n";
    assert!(lines_found("a.py", SWALLOW, &indented).is_empty());
    assert!(lines_found("a.py", SWALLOW, &SWALLOW.replace("(x)", "(x, y)")).is_empty());
    assert!(
        lines_found(
            "a.py",
            &[SWALLOW, filler].concat(),
            &[filler, SWALLOW].concat()
        )
        .is_empty()
    );
    let moved = outcome_of(
        &[("a.py", SWALLOW, ""), ("b.py", "", SWALLOW)],
        &CheckSettings::default(),
    );
    assert!(moved.findings.is_empty());
}

#[test]
fn what_the_change_causes_is_found() {
    let logged = SWALLOW.replace("pass\n", "pass\n    log(x)\n");
    assert_eq!(lines_found("a.py", &logged, SWALLOW), [3]);
    assert_eq!(
        lines_found("a.py", &SWALLOW.replace("db.save", "abs"), SWALLOW),
        [3]
    );
    assert_eq!(lines_found("a.py", SWALLOW, &SWALLOW.repeat(2)), [7]);
    assert_eq!(
        lines_found(
            "a.py",
            &marked("OVERRIDE: code-philosophy/6 - a cache"),
            SWALLOW
        ),
        [3]
    );
    let script = |body| format!("try {{\n  db.save(x)\n}} catch (e) {{\n{body}}}\n");
    assert_eq!(lines_found("a.js", &script("  log(e)\n"), &script("")), [3]);
}

#[test]
fn tests_and_generated_files_are_not_read() {
    assert!(lines_found("tests/a.py", "", SWALLOW).is_empty());
    let file = FileChange::for_test("a.py", "", SWALLOW);
    let mut change = Change { files: vec![file] };
    change.files[0].class = FileClass::Generated;
    assert!(
        run(&change, None, &CheckSettings::default())
            .findings
            .is_empty()
    );
}

#[test]
fn an_override_is_listed_and_silences_unless_strict() {
    for dash in [" —", " -", " --", ":"] {
        let text = format!("OVERRIDE: code-philosophy/6{dash} only a cache");
        let inside = SWALLOW.replace("pass", &format!("pass  # {text}"));
        for code in [marked(&text), inside] {
            let outcome = added(&code, &CheckSettings::default());
            assert_eq!(
                (outcome.findings.len(), &outcome.overrides[0].text),
                (0, &text)
            );
            let strict = CheckSettings {
                overrides: OverridePolicy::Strict,
                ..CheckSettings::default()
            };
            let outcome = added(&code, &strict);
            assert_eq!(
                (outcome.findings.len(), outcome.overrides[0].honoured),
                (1, false)
            );
        }
    }
    let ruby = "begin\n  db.save(x)\nrescue\n  # OVERRIDE: code-philosophy/6 - a cache\nend\n";
    assert!(lines_found("a.rb", "", ruby).is_empty());
}

#[test]
fn an_unsound_marker_silences_no_gate() {
    let in_string = SWALLOW.replace("(x)", "('# OVERRIDE: code-philosophy/6 - a cache')");
    assert_eq!(lines_found("a.py", "", &in_string), [3]);
    assert_eq!(
        lines_found(
            "a.py",
            "",
            &marked("OVERRIDE: code-philosophy/11 - the cause")
        ),
        [4]
    );
    for comment in [
        "OVERRIDE: code-philosophy/6",
        "OVERRIDE: code-philosophy/6 — <reason>",
        "OVERRIDE: code-philosophy/4 - one owner",
        "OVERRIDE: code-philosophy/66 - a cache",
        "proofmark: ignore[swallowed-error] a cache",
    ] {
        assert_eq!(
            lines_found("a.py", "", &marked(comment)),
            [3, 4],
            "{comment}"
        );
    }
}

#[test]
fn only_a_new_marker_that_answers_nothing_is_unused() {
    let marker = "x = 1  # OVERRIDE: code-philosophy/6 - a cache\n";
    assert_eq!(lines_found("a.py", "", marker), [1]);
    assert!(lines_found("a.py", marker, &format!("{marker}y = 2\n")).is_empty());
    assert!(
        lines_found(
            "a.py",
            SWALLOW,
            &marked("OVERRIDE: code-philosophy/6 - a cache")
        )
        .is_empty()
    );
    let outcome = added(&marker.replace("/6", "/11"), &CheckSettings::default());
    assert_eq!(
        (outcome.findings.len(), outcome.overrides[0].gate),
        (0, Some(Gate::G4))
    );
    let ignored = format!(
        "# proofmark: ignore[conflict-marker] a sample\n{} x\n",
        "<".repeat(7)
    );
    assert!(lines_found("a.yml", "", &ignored).is_empty());
}

#[test]
fn levels_change_or_remove_findings() {
    let at = |level| {
        let levels = BTreeMap::from([("swallowed-error".to_owned(), level)]);
        let findings = added(
            SWALLOW,
            &CheckSettings {
                levels,
                ..CheckSettings::default()
            },
        )
        .findings;
        findings
            .iter()
            .map(|finding| (finding.severity, finding.gate))
            .collect::<Vec<_>>()
    };
    assert!(at(CheckSeverity::Off).is_empty());
    assert_eq!(
        at(CheckSeverity::At(Severity::Low)),
        [(Severity::Low, None)]
    );
}

#[test]
fn a_hunk_is_enough_when_it_shows_the_whole_handler() {
    let braces = "    db.save(x);\n  } catch (Exception e) {\n  }\n}\n";
    let shown = [
        (
            "a.py",
            "        db.save(x)\n    except Exception:\n        pass\n    return 1\n",
        ),
        ("a.ts", "    await db.save(x);\n  } catch (e) {\n  }\n});\n"),
        ("A.java", braces),
        ("a.cs", braces),
        (
            "a.java",
            "  db.save(x);\n } catch (Exception e) {}\n}\n\npublic void g() {\n h();\n",
        ),
        (
            "a.php",
            "    $db->save($x);\n  } catch (Exception $e) {\n  }\n}\n",
        ),
        ("a.rb", "    db.save(x)\n  rescue\n  end\nend\n"),
        (
            "a.go",
            "\t}\n\t_ = os.WriteFile(p, b, 0)\n}\n\nfunc g() {\n",
        ),
        (
            "a.rs",
            "    }\n    let _ = fs::write(p, b);\n}\n\nfn g() {\n",
        ),
    ];
    for (path, hunk) in shown {
        assert_eq!(lines_found_in_hunk(path, hunk), [11], "{path}");
    }
    for (path, hunk) in [
        ("a.js", "  db.save(x);\n} catch (e) {\n"),
        ("a.py", "    db.save(x)\nexcept Exception:\n"),
        ("a.rb", "  db.save(x)\nrescue\n  # why\n"),
    ] {
        assert!(lines_found_in_hunk(path, hunk).is_empty(), "{path}");
    }
}

/// A check that reads every file with this method.
const fn broken(method: Method) -> Check {
    Check {
        id: "broken",
        summary: "",
        gate: None,
        category: Category::Bug,
        page: ManualPage {
            finds: "",
            matters: "",
            example: "",
            quiet: "",
        },
        files: FileFilter::Everything,
        method,
    }
}

#[test]
fn a_parse_error_or_a_panic_is_disclosed_and_stops_nothing() {
    static BROKEN: Check = broken(Method::Text(|_| panic!("broken")));
    let files = [FileChange::for_test(
        "a.py",
        "",
        &format!("{SWALLOW}def (:\n"),
    )];
    let outcome = engine::run(
        ChangeView {
            files: &files,
            repository: None,
        },
        &[&[&BROKEN], catalogue()].concat(),
        &CheckSettings::default(),
    );
    assert_eq!((first_lines(&outcome), outcome.gaps.len()), (vec![3, 5], 2));
    assert_eq!(outcome.gaps[0].kind, GapKind::Unchecked);
}

#[test]
fn a_panic_that_loses_a_files_markers_silences_nothing() {
    static BROKEN: Check = broken(Method::Markers(|_, _| panic!("broken")));
    let code = "// proofmark: ignore[declared-path-missing] the build writes it\n\
                const TEXT: &str = include_str!(\"absent.md\");\n";
    let files = [FileChange::for_test("a.rs", "", code)];
    let repository = InMemory::new([("a.rs", code)]);
    let run = |checks: &[&'static Check]| {
        let view = ChangeView {
            files: &files,
            repository: Some(&repository),
        };
        engine::run(view, checks, &CheckSettings::default())
    };
    let silenced = run(catalogue());
    assert_eq!((silenced.findings.len(), silenced.overrides.len()), (0, 1));
    let outcome = run(&[&[&BROKEN], catalogue()].concat());
    assert_eq!(first_lines(&outcome), [2]);
    assert_eq!(outcome.gaps[0].kind, GapKind::Unchecked);
}

#[test]
fn deep_nesting_overflows_no_stack() {
    let nested = format!("x = {}1{};\n", "f(".repeat(10_000), ")".repeat(10_000));
    for path in ["a.py", "a.js", "a.rb"] {
        let code = format!("{nested}{} x\n", "<".repeat(7));
        assert_eq!(lines_found(path, "", &code), [2], "{path}");
    }
}

#[test]
fn text_that_is_too_costly_to_parse_is_disclosed() {
    // Each `/*` sends the lexer to the end of the file, in search of its close.
    let outcome = outcome_of(
        &[("a.c", "", &"a /* ".repeat(20_000))],
        &CheckSettings::default(),
    );
    assert!(
        outcome.gaps[0].reason.contains("too complex"),
        "{:?}",
        outcome.gaps
    );
    assert_eq!(lines_found("a.py", "", SWALLOW), [3]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, ..seeded() })]

    #[test]
    fn findings_in_any_hunk_stay_within_it(
        code in r#"(try|catch|except:|rescue|end|pass|db\.save\(x\)|_ = |[{}()'"é;\\ ]|\n){1,40}"#,
    ) {
        let shown = 10..10 + Text::new(code.as_str()).line_count();
        for path in ["a.py", "a.ts", "a.go", "a.rb", "a.php", "a.sh"] {
            prop_assert!(lines_found_in_hunk(path, &code).iter().all(|line| shown.contains(line)));
        }
    }
}

#[test]
fn a_preamble_hides_no_error_and_no_marker() {
    let old = "// a\nimport a.B;\nclass A {\n}\n";
    assert!(lines_found("A.java", old, &old.replace("a.B", "a.C")).is_empty());
    assert_eq!(lines_found("A.java", old, &old.replace("a.B", "a..B")), [2]);
    assert_eq!(
        lines_found("A.java", old, &old.replace("class A {\n", "")),
        [3]
    );
    let marked = old.replace("// a", "// proofmark: ignore[debug-leftover] needless");
    assert_eq!(lines_found("A.java", old, &marked), [1]);
}

#[test]
fn methods_that_are_passed_over_change_no_finding() {
    let method = |name| format!("@Test\nvoid {name}() {{\n  assertEquals(1, f());\n}}\n");
    let [a, b, c] = ["a", "b", "c"].map(method);
    let old = format!("class ATest {{\n{a}{b}\n\n{c}}}\n");
    assert!(lines_found("ATest.java", &old, &old.replace(&b, "")).is_empty());
    let gutted = old.replace(&c, &c.replace("assertEquals(1, f())", "f()"));
    assert_eq!(lines_found("ATest.java", &old, &gutted), [13]);
    assert_eq!(
        lines_found("ATest.java", &old, &old.replace("c()", "c(")).len(),
        1
    );
}
