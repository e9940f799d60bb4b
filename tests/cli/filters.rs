//! What a git filter encrypts reaches no model, and no filter is run to find that out.

use std::fs::{self, File};
use std::path::Path;
use std::time::{Duration, SystemTime};

use sha2::{Digest, Sha256};

use crate::support::{Run, SWALLOWED, Sandbox, token};

/// Stands in every plain text here, and in no ciphertext.
const PLAIN: &str = "marmalade";
const NOTES: &str = "private/notes.txt";

/// Defines a filter that garbles letters, and that leaves a mark each time it runs.
fn define_cipher(sandbox: &Sandbox, repository: &str) {
    let cipher = format!("touch {}; tr a-z n-za-m", sandbox.outside("ran").display());
    for key in ["filter.vault.clean", "filter.vault.smudge"] {
        sandbox.git(&["-C", repository, "config", key, &cipher]);
    }
}

/// On `feature`, with `private/` and `AGENTS.md` encrypted and `a.py` edited.
fn with_encrypted_files() -> Sandbox {
    let sandbox = Sandbox::unborn();
    define_cipher(&sandbox, ".");
    sandbox.commit(&[
        (
            ".gitattributes",
            "private/** filter=vault\nAGENTS.md filter=vault\n",
        ),
        ("AGENTS.md", &format!("Mind the {PLAIN}.\n")),
        ("a.py", "a = 1\n"),
        (NOTES, &format!("{PLAIN}\n")),
    ]);
    sandbox.git(&["checkout", "-qb", "feature"]);
    sandbox.write("a.py", "a = 2\n");
    sandbox
}

fn touch(sandbox: &Sandbox, path: &str) {
    let file = File::options()
        .write(true)
        .open(sandbox.repo.join(path))
        .unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(3600))
        .unwrap();
}

fn all_text_in(folder: &Path) -> String {
    let mut text = String::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            text += &all_text_in(&path);
        } else {
            text += &String::from_utf8_lossy(&fs::read(path).unwrap());
        }
    }
    text
}

/// The checks-only review, once the prompts and the export that look-ups read are seen to hold
/// `a.py` and no plain text.
#[track_caller]
fn review_without_a_leak(sandbox: &Sandbox, scope: &[&str]) -> Run {
    let (mark, exchange) = (sandbox.outside("ran"), sandbox.outside("exchange"));
    fs::write(&mark, "")
        .and_then(|()| fs::remove_file(&mark))
        .unwrap();
    sandbox
        .review(&[&["--exchange", exchange.to_str().unwrap()], scope].concat())
        .exits(5);
    let sent = all_text_in(&exchange);
    assert!(sent.contains("a = 2"), "{scope:?}");
    assert!(!sent.contains(PLAIN), "{scope:?}");
    fs::remove_dir_all(exchange).unwrap();
    let run = sandbox.review(scope);
    assert!(!mark.exists(), "a filter ran for {scope:?}");
    run
}

#[test]
fn an_unchanged_encrypted_file_is_no_part_of_the_change() {
    let sandbox = with_encrypted_files();
    let run = review_without_a_leak(&sandbox, &[]);
    assert_eq!(run.paths(), ["a.py"]);
    assert!(!run.says("notes", NOTES));

    touch(&sandbox, NOTES);
    let run = review_without_a_leak(&sandbox, &[]);
    assert_eq!(run.paths(), ["a.py"]);
    assert!(run.says("notes", "by size alone") && run.says("notes", NOTES));
    assert!(!sandbox.review(&["staged"]).says("notes", NOTES));
}

#[test]
fn an_edited_new_or_named_encrypted_file_is_listed_and_not_read() {
    let sandbox = with_encrypted_files();
    sandbox.write(NOTES, format!("{PLAIN} and toast\n"));
    sandbox.write("private/keys.py", format!("{PLAIN} = \"{}\"\n", token()));
    sandbox.write("AGENTS.md", format!("Mind the {PLAIN} jar.\n"));
    for scope in [
        &[][..],
        &["uncommitted"],
        &["."],
        &["a.py", NOTES, "private/keys.py"],
    ] {
        let run = review_without_a_leak(&sandbox, scope).exits(0);
        assert_eq!(
            run.file(NOTES)["reason"],
            "git's filter `vault` may encrypt it"
        );
        assert!(run.says("unverified", "so not reviewed (1 file): private/keys.py."));
        assert_eq!(run.json()["gates"]["G1"], "not-examined");
    }
}

#[test]
fn removing_the_attribute_reveals_nothing() {
    let sandbox = with_encrypted_files();
    sandbox
        .write(".gitattributes", "")
        .git(&["add", ".gitattributes"]);
    sandbox.write(NOTES, format!("{PLAIN} and toast\n"));
    assert_eq!(
        review_without_a_leak(&sandbox, &[]).file(NOTES)["coverage"],
        "skipped"
    );
}

#[test]
fn a_filter_that_the_change_attaches_hides_a_file_from_models_but_not_from_checks() {
    let sandbox = with_encrypted_files();
    sandbox.write("app/.gitattributes", "*.py filter=vault\n");
    sandbox.write("app/store.py", format!("{SWALLOWED}{PLAIN} = 1\n"));
    assert_eq!(
        review_without_a_leak(&sandbox, &[]).exits(1).places(),
        ["app/store.py:4"]
    );
}

#[test]
fn the_users_own_attributes_file_counts() {
    let sandbox = with_encrypted_files();
    sandbox.write("../home/.config/git/attributes", "*.diary filter=vault\n");
    sandbox.write("my.diary", PLAIN);
    assert_eq!(
        review_without_a_leak(&sandbox, &[]).file("my.diary")["coverage"],
        "skipped"
    );
}

#[test]
fn a_named_file_keeps_the_filter_of_the_repository_that_it_is_in() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.git(&["init", "-q", "inner"]);
    define_cipher(&sandbox, "inner");
    sandbox
        .write("inner/.gitattributes", "*.txt filter=vault\n")
        .write("inner/b.txt", PLAIN);
    sandbox.write("a.py", "a = 2\n");
    let run = review_without_a_leak(&sandbox, &["a.py", "inner/b.txt"]);
    assert_eq!(run.file("inner/b.txt")["coverage"], "skipped");
}

#[test]
fn a_decrypted_patch_or_spec_is_not_sent() {
    let sandbox = with_encrypted_files();
    let hunk = |path, line| format!("--- /dev/null\n+++ b/{path}\n@@ -0,0 +1 @@\n+{line}\n");
    sandbox.write(
        "../p.patch",
        hunk("b.py", "a = 2") + &hunk("private/new.txt", PLAIN),
    );
    review_without_a_leak(&sandbox, &["--diff", "../p.patch"]);
    sandbox
        .review(&["--spec", NOTES])
        .assert_refused(&[NOTES, "filter"]);
}

#[test]
fn a_skills_encrypted_file_is_not_sent() {
    let sandbox = with_encrypted_files();
    let page = "---\nname: jam\ndescription: Makes jam. Use when asked for jam.\n---\n\n\
        Follow [the recipe](recipe.md).\n";
    sandbox
        .write("jam/SKILL.md", page)
        .write("jam/recipe.md", PLAIN);
    sandbox.write("jam/.gitattributes", "recipe.md filter=vault\n");
    sandbox
        .run(&["skill", "jam", "--exchange", "../exchange"])
        .exits(5);
    let sent = all_text_in(&sandbox.outside("exchange"));
    assert!(sent.contains("Makes jam"));
    assert!(!sent.contains(PLAIN));
}

#[test]
fn git_crypts_ciphertext_is_not_taken_for_source() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox
        .write("settings.py", b"\0GITCRYPT\0\x8f(\xfe\n\x01:")
        .commit(&[("a.py", "a = 1\n")]);
    let run = sandbox.review(&["feature"]).exits(0);
    assert_eq!(run.file("settings.py")["reason"], "encrypted by git-crypt");
}

/// `main` has a pointer for each file, whose content is in the work tree, as after a clone.
fn with_lfs_files(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::unborn();
    let store = sandbox.outside("pointers");
    sandbox.git(&[
        "config",
        "filter.lfs.clean",
        &format!("cat >/dev/null; cat {}/%f", store.display()),
    ]);
    sandbox.commit(&[(".gitattributes", "*.ipynb filter=lfs\n*.png filter=lfs\n")]);
    for (path, content) in files {
        let digest: String = Sha256::digest(content)
            .iter()
            .map(|it| format!("{it:02x}"))
            .collect();
        let version = "version https://git-lfs.github.com/spec/v1";
        let pointer = format!("{version}\noid sha256:{digest}\nsize {}\n", content.len());
        sandbox.write(store.join(path), pointer);
    }
    sandbox.commit(files);
    sandbox
}

#[test]
fn an_lfs_pointer_is_not_read() {
    let sandbox = with_lfs_files(&[("a.ipynb", "{}\n"), ("b.png", "picture")]);
    sandbox.commit(&[("c.py", "c = 1\n")]);
    let run = sandbox.review(&["HEAD~2..HEAD"]).exits(0);
    assert_eq!(
        run.column("files", "coverage"),
        ["skipped", "skipped", "checked"]
    );
    assert!(run.says("unverified", "Git LFS, so not reviewed (1 file): a.ipynb."));
}

#[test]
fn an_lfs_file_is_part_of_the_change_only_if_its_content_differs() {
    let harmless = format!("{{\"key\": \"{}\"}}\n", "x".repeat(token().len()));
    let sandbox = with_lfs_files(&[("a.ipynb", &harmless), ("b.png", "picture")]);
    touch(&sandbox, "a.ipynb");
    assert!(
        sandbox
            .review(&[])
            .exits(4)
            .column("notes", "text")
            .is_empty()
    );

    sandbox.write("a.ipynb", format!("{{\"key\": \"{}\"}}\n", token()));
    assert_eq!(sandbox.review(&[]).exits(1).paths(), ["a.ipynb"]);
}

#[test]
fn a_moved_file_is_encrypted_until_git_holds_it_in_clear() {
    let sandbox = with_encrypted_files();
    sandbox.git(&["mv", NOTES, "notes.txt"]);
    touch(&sandbox, "notes.txt");
    review_without_a_leak(&sandbox, &[]);
    sandbox.git(&["commit", "-qm", "Move the notes"]);
    sandbox.write("notes.txt", format!("{PLAIN} and toast\n"));
    review_without_a_leak(&sandbox, &[]);

    sandbox.git(&["add", "notes.txt"]);
    assert_eq!(sandbox.review(&[]).file("notes.txt")["coverage"], "checked");
}

#[test]
fn a_file_that_git_holds_as_git_crypts_ciphertext_needs_no_attribute() {
    let sandbox = Sandbox::on_feature(&[("a.py", "a = 1\n"), ("notes.txt", "\0GITCRYPT\0noise")]);
    sandbox.git(&["config", "filter.git-crypt.clean", "false"]);
    sandbox.write("a.py", "a = 2\n").write("notes.txt", PLAIN);
    review_without_a_leak(&sandbox, &["uncommitted"]);
}
