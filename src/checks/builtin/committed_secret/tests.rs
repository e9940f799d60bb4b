use crate::checks::fixtures::{lines_found, outcome_of};
use crate::checks::{CheckSettings, run};
use crate::code::change::{Change, FileChange, FileClass};
use crate::code::finding::Severity;

const RANDOM: [&str; 4] = ["x7Kq2mVz9", "Lp4Rt8Wn3", "Yb6Hd1Fj5", "Gs0Ce7UaQ"];

fn token_line() -> String {
    format!("client = connect('{}_{}')\n", "ghp", RANDOM.concat())
}

#[test]
fn a_token_is_critical_anywhere_and_never_quoted() {
    for (path, class) in [
        ("tests/a.py", FileClass::Authored),
        ("a.txt", FileClass::Excluded),
    ] {
        let mut file = FileChange::for_test(path, "a\n", &format!("a\n{}", token_line()));
        file.class = class;
        let findings = run(
            &Change { files: vec![file] },
            None,
            &CheckSettings::default(),
        )
        .findings;
        assert_eq!(findings[0].location.to_string(), format!("{path}:2"));
        assert_eq!(
            (findings.len(), findings[0].severity),
            (1, Severity::Critical)
        );
        assert!(!format!("{findings:?}").contains(RANDOM[1]));
    }
}

#[test]
fn a_private_key_blocks_unless_it_is_for_tests() {
    let armour = |edge| format!("-----{edge} PRIVATE {}-----\n", "KEY");
    let key = format!(
        "{}{}\n{}",
        armour("BEGIN"),
        RANDOM.concat().repeat(2),
        armour("END")
    );
    let severity =
        |path| outcome_of(&[(path, "", &key)], &CheckSettings::default()).findings[0].severity;
    assert_eq!(
        ["deploy/a.pem", "test/a.pem"].map(severity),
        [Severity::Critical, Severity::Low]
    );
}

#[test]
fn a_guess_is_medium_and_only_in_product_code() {
    let line = format!("{} = \"{}\"\n", "api_secret", RANDOM.concat());
    let outcome = outcome_of(&[("a.py", "", &line)], &CheckSettings::default());
    assert_eq!(outcome.findings[0].severity, Severity::Medium);
    for path in ["tests/a.py", "docs/a.py", "README.md"] {
        assert!(lines_found(path, "", &line).is_empty(), "{path}");
    }
}

#[test]
fn an_old_or_ignored_secret_stays_quiet() {
    let line = token_line();
    assert!(lines_found("a.py", &line, &format!("{line}b = 1\n")).is_empty());
    assert!(lines_found("a.py", &line, &line.replace("client", "github")).is_empty());
    let ignored = format!("# proofmark: ignore[committed-secret] revoked\n{line}");
    let marker = ignored.lines().next().unwrap();
    assert!(lines_found("a.py", &format!("{marker}\na = 1\n"), &ignored).is_empty());
    assert_eq!(lines_found("a.py", "", &ignored), [2]);
}

#[test]
fn a_marker_speaks_of_the_next_line_even_if_that_starts_like_a_comment() {
    let token = |tail: &str| format!("{}_{}{tail}", "ghp", RANDOM.concat());
    for (path, leader, name) in [
        ("a.py", "#", "REMOTE ="),
        ("a.c", "//", "#define A"),
        ("a.ini", ";", "REMOTE ="),
    ] {
        let marker = format!("{leader} proofmark: ignore[committed-secret] revoked");
        let code = format!(
            "{marker}\n{name} \"{}\"\nb = \"{}\";\n",
            token("a"),
            token("b")
        );
        assert_eq!(
            lines_found(path, &format!("{marker}\n"), &code),
            [3],
            "{path}"
        );
    }
}

#[test]
fn a_manifest_in_a_text_file_is_no_documentation() {
    let line = format!(
        "--index-url https://deploy:{}@pkgs.corp.io\n",
        RANDOM.concat()
    );
    assert_eq!(lines_found("dev-requirements.txt", "", &line), [1]);
    assert!(lines_found("notes.txt", "", &line).is_empty());
}
