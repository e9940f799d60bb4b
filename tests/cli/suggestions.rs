//! `--format patch`, applied by git.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

use serde_json::Value;

use crate::formats::review_as;
use crate::support::{Run, Sandbox, finding, reply, token};

fn suggestion(path: &str, quote: &str, replacement: &str) -> Value {
    let mut finding = finding(path, quote, "medium");
    finding["replacement"] = replacement.into();
    finding
}

/// Commits the files, applies the patch, and gives it with what was said on standard error.
fn apply(sandbox: &Sandbox, findings: &[Value]) -> (String, String) {
    sandbox.commit(&[]);
    let paths: Vec<&str> = findings
        .iter()
        .map(|it| it["path"].as_str().unwrap())
        .collect();
    let seat = sandbox.seat(&[&reply(&paths, findings)]);
    let output = review_as(sandbox, "patch", &seat).output().unwrap();
    let file = sandbox.outside("fix.patch");
    fs::write(&file, &output.stdout).unwrap();
    Run::of(sandbox.command("git").arg("apply").arg(file)).exits(0);
    [output.stdout, output.stderr]
        .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
        .into()
}

#[test]
fn every_way_to_save_a_file_is_kept() {
    let cases: [(&str, &[u8], &str, &[u8]); 12] = [
        (
            "crlf",
            b"a\r\n  old()\r\nb\r\n",
            "x()\ny()",
            b"a\r\n  x()\r\n  y()\r\nb\r\n",
        ),
        (
            "bom",
            b"\xef\xbb\xbfold()\nb\n",
            "x()",
            b"\xef\xbb\xbfx()\nb\n",
        ),
        (
            "bom-before",
            b"\xef\xbb\xbfold()\n",
            "x()\nold()",
            b"\xef\xbb\xbfx()\nold()\n",
        ),
        (
            "bom-delete",
            b"\xef\xbb\xbfold()\nb\n",
            "",
            b"\xef\xbb\xbfb\n",
        ),
        ("latin", b"\xe9\nold()\n", "café()", b"\xe9\ncaf\xe9()\n"),
        ("open", b"a\nold()", "x()", b"a\nx()"),
        (
            "open-after",
            b"a\r\nold()",
            "old()\nx()",
            b"a\r\nold()\r\nx()",
        ),
        ("open-delete", b"a\nold()", "", b"a"),
        ("open-context", b"old()\nb", "x()", b"x()\nb"),
        ("all", b"old()\n", "", b""),
        ("part", b"\ty = old() + 1\n", "x()", b"\ty = x() + 1\n"),
        ("a \"b\"\t\\é\n/-c", b"old()\n", "x()", b"x()\n"),
    ];
    let sandbox = Sandbox::on_feature(&[]);
    let mut findings = Vec::new();
    for (path, before, replacement, _) in cases {
        sandbox.write(path, before);
        findings.push(suggestion(path, "old()", replacement));
    }
    let (patch, _) = apply(&sandbox, &findings);
    for (path, _, _, after) in cases {
        assert_eq!(
            fs::read(sandbox.repo.join(path)).unwrap(),
            after,
            "{path}\n{patch}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_path_need_not_be_utf8() {
    let (sandbox, path) = (Sandbox::on_feature(&[]), OsStr::from_bytes(b"caf\xe9.txt"));
    apply(
        sandbox.write(path, "old()\n"),
        &[suggestion(r"caf\xe9.txt", "old()", "x()")],
    );
    assert_eq!(fs::read(sandbox.repo.join(path)).unwrap(), b"x()\n");
}

#[test]
fn no_secret_enters_the_patch_and_no_mask_the_code() {
    let sandbox = Sandbox::on_feature(&[]);
    let code = format!("login('{}')\nold()\nrest()\n", token());
    sandbox.write("a.py", &code).write("b.py", &code);
    let findings = [
        suggestion("a.py", "old()", "x()"),
        suggestion("b.py", "login(", "enter("),
    ];
    let (patch, said) = apply(&sandbox, &findings);
    assert!(
        !patch.contains(&token()) && !patch.contains("[masked"),
        "{patch}"
    );
    assert!(
        said.contains("(b.py:1) is left out: the patch would show a secret"),
        "{said}"
    );
    let read = |path| fs::read_to_string(sandbox.repo.join(path)).unwrap();
    assert_eq!(
        [read("a.py"), read("b.py")],
        [code.replace("old", "x"), code]
    );
}

#[test]
fn a_stored_suggestion_outlives_any_edit_but_that_of_its_file() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.write("a.py", "old()\n");
    sandbox.review_with(
        &reply(&["a.py"], &[suggestion("a.py", "old()", "new()")]),
        &[],
    );
    let render = || sandbox.run(&["render", "--format", "patch"]).exits(0);
    sandbox.write("fixes.patch", "");
    assert!(render().stdout.contains("\n+new()"));
    sandbox.write("a.py", "first()\nold()\n");
    assert!(render().stderr.contains("edited since"));
}
