//! Every kind of path is accounted for.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::support::{AVERAGE, SWALLOWED, Sandbox, reply, token};

/// Runs `check` on the uncommitted work, and again once it is committed.
fn before_and_after_commit(sandbox: &Sandbox, check: impl Fn(&[&str])) {
    check(&["uncommitted"]);
    sandbox.commit(&[]);
    check(&["HEAD"]);
}

#[test]
fn odd_paths_are_exact() {
    let sandbox = Sandbox::on_feature(&[]);
    let names = [
        "--flag.py",
        "[a].py",
        "a.py",
        "café.py",
        "dir b/f.py",
        "line\nend.py",
        "q\"uote.py",
        "tab\tname.py",
    ];
    for name in names {
        sandbox.write(name, SWALLOWED);
    }
    before_and_after_commit(&sandbox, |scope| {
        let run = sandbox.review(scope);
        assert_eq!(run.paths(), names);
        assert_eq!(run.column("findings", "path"), names);
        assert_eq!(
            sandbox.review(&[scope, &["--", "[a].py"]].concat()).paths(),
            ["[a].py"]
        );
    });
}

#[test]
#[cfg(target_os = "linux")]
fn names_that_are_not_utf8_stay_apart() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox
        .write(OsStr::from_bytes(b"\xfe.py"), "a = 1\n")
        .write(OsStr::from_bytes(b"\xff.py"), "b = 1\n");
    before_and_after_commit(&sandbox, |scope| {
        assert_eq!(sandbox.review(scope).paths(), [r"\xfe.py", r"\xff.py"])
    });
}

#[test]
fn a_rename_keeps_both_paths_and_only_its_edit_is_new() {
    let old = format!("{SWALLOWED}\n\n{AVERAGE}");
    let sandbox = Sandbox::on_feature(&[("old.py", &old)]);
    fs::remove_file(sandbox.repo.join("old.py")).unwrap();
    sandbox.write("new.py", old.replace("sum(", "total("));
    before_and_after_commit(&sandbox, |scope| {
        let file = sandbox.review(scope).exits(0).file("new.py");
        assert_eq!(
            (&file["change"], &file["old_path"], &file["added"]),
            (&"renamed".into(), &"old.py".into(), &1.into())
        );
    });
}

#[test]
fn deletions_tests_modes_and_symlinks_reach_the_seat() {
    let sandbox = Sandbox::on_feature(&[("gone.py", "check_access()\n"), ("run.sh", "true\n")]);
    fs::remove_file(sandbox.repo.join("gone.py")).unwrap();
    fs::set_permissions(
        sandbox.repo.join("run.sh"),
        fs::Permissions::from_mode(0o755),
    )
    .unwrap();
    sandbox
        .write(sandbox.outside("private"), "outside the repository\n")
        .write("a_test.go", "package a\n");
    symlink(sandbox.outside("private"), sandbox.repo.join("link.py")).unwrap();
    let paths = ["a_test.go", "gone.py", "link.py", "run.sh"];
    before_and_after_commit(&sandbox, |scope| {
        let run = sandbox.review_with(&reply(&paths, &[]), scope).exits(0);
        assert_eq!(run.paths(), paths);
        assert_eq!(run.column("files", "coverage"), ["read"; 4]);
        let prompts = sandbox.prompts();
        assert!(
            ["- check_access()", "now executable", "/private"]
                .iter()
                .all(|text| prompts.contains(text))
        );
        assert!(!prompts.contains("outside the repository"));
    });
}

#[test]
fn a_folder_replaced_by_a_symlink_is_not_followed() {
    let sandbox = Sandbox::on_feature(&[("app/a.py", "a = 1\n")]);
    sandbox.write(sandbox.outside("elsewhere/a.py"), SWALLOWED);
    fs::remove_dir_all(sandbox.repo.join("app")).unwrap();
    symlink(sandbox.outside("elsewhere"), sandbox.repo.join("app")).unwrap();
    assert_eq!(
        sandbox.review(&[]).exits(0).column("files", "change"),
        ["added", "deleted"]
    );
}

#[test]
fn a_submodule_is_a_pointer() {
    let sandbox = Sandbox::on_feature(&[]);
    for digit in ["1", "2"] {
        sandbox.git(&[
            "update-index",
            "--add",
            "--cacheinfo",
            &format!("160000,{},lib", digit.repeat(40)),
        ]);
        sandbox.git(&["commit", "-qm", "Point at lib"]);
    }
    sandbox.write(
        ".gitmodules",
        "[submodule \"lib\"]\npath = lib\nurl = ./x\nignore = all\n",
    );
    let file = sandbox.review(&["HEAD"]).exits(0).file("lib");
    assert!(
        file["reason"]
            .as_str()
            .unwrap()
            .contains("from 111111111111 to 222222222222")
    );

    sandbox.git(&["init", "-q", "nested"]);
    assert_eq!(
        sandbox.review(&["uncommitted"]).exits(0).file("nested")["coverage"],
        "skipped"
    );
}

#[test]
fn text_gives_the_same_finding_however_it_was_saved() {
    let sandbox = Sandbox::on_feature(&[]);
    let utf16: Vec<u8> = format!("\u{feff}{SWALLOWED}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    sandbox
        .write("bom.py", format!("\u{feff}{SWALLOWED}"))
        .write("crlf.py", SWALLOWED.replace('\n', "\r\n"));
    sandbox.write(
        "latin.py",
        [SWALLOWED.as_bytes(), b"# caf\xe9 \xff\n"].concat(),
    );
    sandbox
        .write("nul.py", format!("{SWALLOWED}# \0\n"))
        .write("upper.PY", SWALLOWED)
        .write("wide.py", utf16);
    before_and_after_commit(&sandbox, |scope| {
        let run = sandbox.review(scope);
        assert_eq!(run.column("findings", "line"), ["4"; 6]);
        assert!(run.says("notes", "latin.py (as "));
    });
}

#[test]
fn autocrlf_is_no_change() {
    let sandbox = Sandbox::on_feature(&[("a.py", AVERAGE)]);
    sandbox.git(&["config", "core.autocrlf", "true"]);
    sandbox
        .write("a.py", AVERAGE.replace('\n', "\r\n"))
        .review(&[])
        .exits(4);
}

#[test]
fn files_skipped_by_design_leave_the_review_complete() {
    let header = "# Code generated by a tool. DO NOT EDIT.\n";
    let sandbox = Sandbox::on_feature(&[
        (".gitattributes", "marked.py linguist-generated\n"),
        ("gen.py", header),
        ("marked.py", "a = 1\n"),
        ("vendor/lib/LICENSE", "Theirs.\n"),
        ("vendor/lib/a.py", "b = 1\n"),
    ]);
    sandbox
        .write("logo.png", b"\x89PNG\0\0")
        .write("Cargo.lock", "version = 4\n");
    sandbox.commit(&[
        ("gen.py", &format!("{header}{SWALLOWED}")),
        ("marked.py", SWALLOWED),
        ("vendor/lib/a.py", SWALLOWED),
    ]);
    let run = sandbox.review_with("never asked", &["feature"]).exits(0);
    assert_eq!(
        run.column("files", "reason"),
        ["lock file", "generated", "binary", "generated", "vendored"]
    );
    assert_eq!(run.json()["status"], "complete");
    assert!(run.says("unverified", "Every file is skipped"));
}

#[test]
fn a_change_cannot_exempt_its_own_files() {
    let header = "# @generated\n";
    let moved = format!(
        "{AVERAGE}\n{}",
        AVERAGE.replace("average", "mean").repeat(4)
    );
    let sandbox = Sandbox::on_feature(&[("a.py", "a = 1\n"), ("moved.py", &moved)]);
    fs::remove_file(sandbox.repo.join("moved.py")).unwrap();
    sandbox.commit(&[
        ("a.py", &format!("{header}{SWALLOWED}")),
        ("new.py", &format!("{header}key = \"{}\"\n", token())),
        ("vendor/moved.py", &format!("{SWALLOWED}{moved}")),
    ]);
    let run = sandbox.review(&["feature"]);
    assert_eq!(run.places(), ["new.py:2", "a.py:5", "vendor/moved.py:4"]);
    assert!(run.says("unverified", "new.py"));
}

#[test]
fn a_source_file_over_the_limit_is_named_and_never_passes_as_read() {
    let sandbox = Sandbox::on_feature(&[("grown.py", "a = 1\n")]);
    let large = "x = 1\n".repeat(400_000);
    sandbox
        .write("grown.py", &large)
        .write("new.py", format!("y = 2\n{large}"));
    before_and_after_commit(&sandbox, |scope| {
        let run = sandbox.review(scope).exits(0);
        assert_eq!(run.column("files", "change"), ["modified", "added"]);
        assert!(run.says("files", "too large") && run.says("unverified", "grown.py, new.py"));
        sandbox.review_with("never asked", scope).exits(3);
    });
}

#[test]
fn hidden_edits_are_reviewed_and_ignored_files_only_when_named() {
    let sandbox = Sandbox::on_feature(&[
        (".gitignore", "ignored.py\n"),
        ("a.py", "a = 1\n"),
        ("sparse.py", "b = 1\n"),
    ]);
    sandbox.git(&["update-index", "--assume-unchanged", "a.py"]);
    sandbox.git(&["update-index", "--skip-worktree", "sparse.py"]);
    fs::remove_file(sandbox.repo.join("sparse.py")).unwrap();
    sandbox
        .write("a.py", SWALLOWED)
        .write("ignored.py", SWALLOWED);
    assert_eq!(sandbox.review(&[]).exits(1).paths(), ["a.py"]);
    assert_eq!(
        sandbox.review(&["ignored.py"]).exits(1).paths(),
        ["ignored.py"]
    );
}

#[test]
fn a_long_file_that_is_read_whole_has_not_grown() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.commit(&[("long.py", &"step()\n".repeat(1001))]);
    assert_eq!(sandbox.review(&[]).places(), ["long.py:1"]);
    assert!(sandbox.review(&["long.py"]).places().is_empty());
}
